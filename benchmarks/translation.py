"""Translation: speed beside an OPUS-MT-sized model and transformers, the cost of our own steps, and detection.

    python -m benchmarks.translation CORPORA [--model FOLDER] [--scale X] [--only PART]...
    python -m benchmarks.translation CORPORA --calibrate

CORPORA holds eval/*.es-en.tsv and, for --calibrate, the training files in es-en/. The part "t5" needs the hub extra
and downloads google-t5/t5-small; the scores need sacreBLEU. On a busy machine, set NMT_BENCHMARK_CPU=1 to count CPU
time, and OMP_NUM_THREADS=1 so that PyTorch's threads do not spend it waiting for each other.
"""

import argparse
import json
import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from unittest.mock import patch

import numpy as np
import sacrebleu
from sentencepiece import SentencePieceProcessor

from benchmarks.opus_sized import CORES, PEER_BATCH, force_lengths, opus_sized
from nmt.checkpoint import BUNDLED_TRANSLATION
from nmt.training import corpus
from nmt.translation import Translation, Translator
from nmt.translation.decoder import UNSURE_BELOW
from nmt.translation.engine import load_engine
from nmt.translation.transformer_engines import SUBWORDS_NAME, TransformerEngine
from nmt_worker.batching import chunks
from tests.cluster import NMT

T5 = "google-t5/t5-small"


def timed(function, *arguments):
    """Return the seconds that a call takes, on the clock or else of CPU time, and its result."""
    start = clock()
    result = function(*arguments)
    return clock() - start, result


def clock():
    """Read the wall clock, or the CPU time of this process and its children if NMT_BENCHMARK_CPU is set."""
    return time.process_time() + sum(os.times()[2:4]) if os.environ.get("NMT_BENCHMARK_CPU") else time.perf_counter()


def table(*rows):
    """Print the rows, the first being the heading, as Markdown."""
    for row in (rows[0], ["---"] * len(rows[0]), *rows[1:]):
        print("|", " | ".join(map(str, row)), "|")
    print(flush=True)


def sample(options, name, count):
    """Return the Spanish and the English side of evenly spaced pairs of an evaluation set."""
    pairs = corpus.read_pairs(options.corpora / "eval" / f"{name}.es-en.tsv")
    count = max(1, round(count * options.scale))
    return [list(side) for side in zip(*pairs[:: max(1, len(pairs) // count)][:count], strict=True)]


def nmt_translate(options, *arguments, lines=()):
    """Run the command as a whole process, and return its lines."""
    command = [NMT, "translate", "--model", options.model, *arguments]
    done = subprocess.run(command, input="\n".join(lines), capture_output=True, encoding="utf-8", check=True)
    return done.stdout.removesuffix("\n").split("\n")


def bleu(outputs, references):
    """Return corpus BLEU, to one decimal."""
    assert len(outputs) == len(references)
    return f"{sacrebleu.corpus_bleu(outputs, [references]).score:.1f}"


def speed(options):
    """Time `nmt translate`, start-up included, and the loaded library, beside an OPUS-MT-sized model's decoding."""
    subwords = SentencePieceProcessor(model_file=str(options.model / SUBWORDS_NAME))
    (translator := Translator([options.model])).load()
    rows = [("Spanish to English", "Lines", "BLEU", "OPUS-MT size, lines/s", "`nmt translate`", "Library")]
    with tempfile.TemporaryDirectory() as folder:
        peer = opus_sized(folder)
    force_lengths(peer, [(5, 5)] * PEER_BATCH * CORES)
    for name, count in (("tatoeba", 8000), ("ntrex", 1997)):
        texts, references = sample(options, name, count)
        library, results = timed(translator.translate, texts, "es", "en")
        pairs = [[text, result.text] for text, result in zip(texts, results, strict=True)]
        lengths = [tuple(map(len, subwords.encode(pair))) for pair in pairs[::6]]
        before, _ = timed(force_lengths, peer, lengths)  # and again after, since a shared machine's speed drifts
        command, outputs = timed(lambda texts=texts: nmt_translate(options, "--from", "es", "--to", "en", lines=texts))
        theirs = 2 * len(lengths) / (before + timed(force_lengths, peer, lengths)[0])
        ours = [f"{len(texts) / each:.0f} ({len(texts) / each / theirs:.1f}x)" for each in (command, library)]
        rows.append((name, len(texts), bleu(outputs, references), f"{theirs:.0f}", *ours))
    table(*rows)


def latency(options):
    """Time one short sentence, in a warm process and as a whole process."""
    text, translator = "No nos gusta la lluvia.", Translator([options.model])
    rows = [("One short sentence", "Warm, ms", "Whole process, s", "Output")]
    for name, source in (("Language stated", "es"), ("Language detected", None)):
        warm = statistics.median(timed(translator.translate, [text], source, "en")[0] for _ in range(101))
        arguments = [text, "--to", "en", *(["--from", source] if source else [])]
        whole, [output] = sorted(timed(nmt_translate, options, *arguments) for _ in range(3))[1]
        rows.append((name, f"{warm * 1000:.1f}", f"{whole:.2f}", output))
    table(*rows)


def steps(options):
    """Show what the steps around decoding cost, in CPU time and in BLEU, with the language detected."""
    translator, engine = Translator([options.model], threads=1), load_engine(options.model)
    translator.load()
    decode, spent = TransformerEngine.translate, {}

    def counted(self, sentences, direction, beam=1):
        start = time.process_time()
        outputs = decode(self, sentences, direction, beam)
        spent[beam > 1] += time.process_time() - start
        return outputs

    rows = [("Text", "Lines", "BLEU, model alone", "BLEU", "Unsure", "Time: around decoding", "Time: second tries")]
    for name, count in (("tatoeba", 1000), ("ntrex", 150), ("chat", 200)):
        sides = dict(zip(("es", "en"), sample(options, name, count), strict=True))
        for source, target in (("es", "en"), ("en", "es")):
            alone = [output.text for output in engine.translate(sides[source], f"{source}-{target}")]
            spent.update({False: 0, True: 0})
            with patch.object(TransformerEngine, "translate", counted):
                start = time.process_time()
                results = [
                    each for chunk in chunks(sides[source]) for each in translator.translate(chunk, None, target)
                ]
                total = time.process_time() - start
            outputs = [getattr(result, "text", "") for result in results]
            unsure = statistics.mean(getattr(result, "unsure", True) for result in results)
            shares = [f"{share:.0%}" for share in (unsure, 1 - sum(spent.values()) / total, spent[True] / total)]
            scores = bleu(alone, sides[target]), bleu(outputs, sides[target])
            rows.append((f"{name} {source}-{target}", len(outputs), *scores, *shares))
    table(*rows)


def detection(options):
    """Count the Tatoeba lines of up to four words whose language is found."""
    translator, rows = Translator([options.model]), [("Lines of up to four words", "Lines", "Detected", "Refused")]
    for language, texts in zip(("es", "en"), sample(options, "tatoeba", 10**9), strict=True):
        results = translator.translate([text for text in texts if len(text.split()) <= 4], None, language)
        found = [result.source if isinstance(result, Translation) else None for result in results]
        rows.append((language, len(found), *(f"{found.count(each) / len(found):.2%}" for each in (language, None))))
    table(*rows)


def chat(options):
    """Check the chat cases: each `keep` string survives, and the translation holds one of `any_of`."""
    translator, failed = Translator([options.model]), []
    path = options.chat_cases or options.corpora.parent / "reference" / "chat-cases.jsonl"
    cases = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    for case in cases:
        [result] = translator.translate([case["text"]], case["source"], "es" if case["source"] == "en" else "en")
        text = getattr(result, "text", "")
        understood = not case["any_of"] or any(word in text.lower() for word in case["any_of"])
        if not understood or not all(span in text for span in case["keep"]):
            failed.append(f"{case['text']!r} → {text!r}")
    table(("Chat cases", "Passed", "Failed"), (len(cases), len(cases) - len(failed), "<br>".join(failed)))


def t5(options):
    """Time t5-small through our whole path beside transformers' greedy decoding, both loaded and on all cores."""
    import transformers

    from nmt.hub import install

    [added] = install.add(T5)
    translator, (_, texts) = Translator(), sample(options, "tatoeba", 192)
    tokenizer = transformers.AutoTokenizer.from_pretrained(T5)
    model = transformers.AutoModelForSeq2SeqLM.from_pretrained(T5)
    prompt = added.manifest.directions["en-de"]

    def theirs(batch):
        inputs = tokenizer([f"{prompt} {text}" for text in batch], return_tensors="pt", padding=True)
        return tokenizer.batch_decode(model.generate(**inputs, num_beams=1, max_new_tokens=200), True)

    def ours(batch):
        return [result.text for result in translator.translate(batch, "en", "de")]

    def run(function, lines, size):
        function(texts[:8])
        batches = [lines[start : start + size] for start in range(0, len(lines), size)]
        return timed(lambda: [output for batch in batches for output in function(batch)])

    rows = [("t5-small, English to German", "Ours, lines/s", "transformers, lines/s", "Ratio", "chrF between them")]
    for name, lines, size in (("One at a time", texts[::4], 1), ("In batches", sorted(texts, key=len), 64)):
        (our_time, our_texts), (their_time, their_texts) = run(ours, lines, size), run(theirs, lines, size)
        rates = [f"{len(lines) / seconds:.1f}" for seconds in (our_time, their_time)]
        likeness = sacrebleu.corpus_chrf(our_texts, [their_texts]).score
        rows.append((name, *rates, f"{their_time / our_time:.1f}x", f"{likeness:.1f}"))
    table(*rows)


def calibrate(options):
    """Show what each value of UNSURE_BELOW would mark, on the pairs that training holds out."""
    _, held_out = corpus.split(corpus.load([options.corpora / "es-en"]))
    pairs = [pair for pair in held_out if len(pair[0].split()) > 1]
    engine, confidences, scores = load_engine(options.model), [], []
    for side, direction in enumerate(("es-en", "en-es")):
        for pair, output in zip(pairs, engine.translate([pair[side] for pair in pairs], direction), strict=True):
            confidences.append(output.confidence)
            scores.append(sacrebleu.sentence_chrf(output.text, [pair[1 - side]]).score)
    poor = np.array(scores) < 30
    rows = [("UNSURE_BELOW", "Marked", "Marked that are poor (chrF < 30)", "Poor that are marked")]
    for threshold in sorted({UNSURE_BELOW, *(hundredths / 100 for hundredths in range(20, 70, 5))}):
        marked = np.array(confidences) < threshold
        hits = (marked & poor).sum()
        shares = marked.mean(), hits / max(1, marked.sum()), hits / max(1, poor.sum())
        rows.append((f"{threshold}{' (now)' * (threshold == UNSURE_BELOW)}", *(f"{share:.0%}" for share in shares)))
    table(*rows)


def main():
    """Run the chosen parts, with no added model and no queue."""
    parts = {part.__name__: part for part in (speed, latency, steps, detection, chat, t5)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--model", type=Path, default=BUNDLED_TRANSLATION)
    parser.add_argument("--scale", type=float, default=1, help="multiplies the number of lines")
    parser.add_argument("--only", action="append", choices=parts)
    parser.add_argument("--chat-cases", type=Path, help="default: reference/chat-cases.jsonl beside CORPORA")
    parser.add_argument("--calibrate", action="store_true")
    options = parser.parse_args()
    for part in [calibrate] if options.calibrate else [parts[name] for name in options.only or parts]:
        with tempfile.TemporaryDirectory() as folder, patch.dict(os.environ, NMT_MODELS_DIR=folder):
            part(options)


if __name__ == "__main__":
    main()
