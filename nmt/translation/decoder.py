"""Run one model on plain sentences: cut those that are too long, check the output, and decode again what is bad."""

from collections.abc import Sequence
from typing import NamedTuple

import regex

from nmt.translation import checks, style
from nmt.translation.engine import Decoded, Engine

# A translation whose tokens were on average less likely than this is unsure. To choose it for a new bundled model,
# run `python -m benchmarks.translation CORPORA --calibrate`.
UNSURE_BELOW = 0.35
RETRY_BEAM = 2

# Where to cut a sentence that is too long, the best places first.
_CUTS = [
    regex.compile(pattern)
    for pattern in (r"\p{Sentence_Terminal}[\"”»)]* |[。！？]", r"[;:] |；| (?=[—–-] )", r", |[，、]", " ")
]


class Output(NamedTuple):
    """A translation that holds no markup, and no placeholder that its source lacks."""

    text: str
    unsure: bool


def decode(engine: Engine, sentences: Sequence[str], direction: str, beam: int) -> list[Output]:
    """Translate each sentence, of any length."""
    source, target = direction.split("-")
    cut = [_cut_to_fit(engine, style.tidy(sentence, source)) for sentence in sentences]
    outputs = iter(_decode_checked(engine, [part for parts in cut for part in parts], direction, beam))
    results = []
    for sentence, parts in zip(sentences, cut, strict=True):
        texts, doubts = zip(*(next(outputs) for _ in parts), strict=True)
        if len(parts) > 1:
            texts = tuple(style.imitate(part, text, target) for part, text in zip(parts, texts, strict=True))
        results.append(Output(style.imitate(sentence, " ".join(texts), target), any(doubts)))
    return results


def _decode_checked(engine: Engine, sentences: list[str], direction: str, beam: int) -> list[Output]:
    def attempt(texts: list[str], beam: int) -> list[tuple[int, Decoded]]:
        outputs = zip(texts, engine.translate(texts, direction, beam) if texts else [], strict=True)
        return [(checks.count_faults(text, output), output) for text, output in outputs]

    best = attempt(sentences, beam)
    bad = [index for index, (faults, _) in enumerate(best) if faults and beam < RETRY_BEAM]
    for index, second in zip(bad, attempt([sentences[index] for index in bad], RETRY_BEAM), strict=True):
        if second[0] <= best[index][0]:
            best[index] = second
    return [
        Output(checks.mend(sentence, text), True)
        if faults
        else Output(checks.without_markup(sentence, text), confidence < UNSURE_BELOW)
        for sentence, (faults, (text, confidence)) in zip(sentences, best, strict=True)
    ]


def _cut_to_fit(engine: Engine, sentence: str) -> list[str]:
    """Halve the sentence, at the best place that is not near an end, until every part fits."""
    if len(sentence) < 2 or engine.fits(sentence):
        return [sentence]
    middle = len(sentence) // 2
    places = ([match.end() for match in cut.finditer(sentence, middle // 3, middle * 5 // 3)] for cut in _CUTS)
    place = min(next(filter(None, places), [middle]), key=lambda place: abs(place - middle))
    halves = sentence[:place].strip(), sentence[place:].strip()
    return [part for half in halves if half for part in _cut_to_fit(engine, half)]
