"""Tiny random Marian, M2M-100 and T5 models, saved with the files that the published ones have."""

import io
import json
import random

import sentencepiece
import torch
import transformers

from nmt.hub.recommended import M2M_LANGUAGES

_WORDS = "the a dog cat house runs sees big small red and in with my der die das hund katze haus und ist groß X1 X2"
SENTENCES = [" ".join(random.Random(seed).choices(_WORDS.split(), k=2 + seed % 7)) + "." for seed in range(300)]
_SIZE = {
    "d_model": 32, "encoder_layers": 2, "decoder_layers": 2, "encoder_attention_heads": 2, "decoder_attention_heads": 2,
    "encoder_ffn_dim": 64, "decoder_ffn_dim": 64, "max_position_embeddings": 64, "init_std": 0.3,
    "scale_embedding": True,
}  # fmt: skip


def marian(folder):
    """English to German or Portuguese, chosen by a token, with pickled weights as the older models have."""
    pieces = _subwords(folder / "source.spm", 50) + _subwords(folder / "target.spm", 45)
    vocabulary = _vocabulary(folder, ["</s>", "<unk>", ">>deu<<", ">>por<<", ">>por_BR<<", *pieces, "<pad>"])
    pad = vocabulary["<pad>"]
    ids = {"pad_token_id": pad, "decoder_start_token_id": pad, "eos_token_id": 0, "forced_eos_token_id": None}
    config = transformers.MarianConfig(vocab_size=len(vocabulary), activation_function="swish", **ids, **_SIZE)
    model = _model(transformers.MarianMTModel, config)
    model.get_input_embeddings().weight.data[pad] = 0
    config.save_pretrained(folder)
    torch.save(model.state_dict(), folder / "pytorch_model.bin")
    _write(folder / "tokenizer_config.json", {"source_lang": "en", "target_lang": "mul"})
    (folder / "README.md").write_text("---\ntags:\n- translation\nlicense: cc-by-4.0\n---\n")
    return model, transformers.MarianTokenizer.from_pretrained(folder)


def m2m_100(folder):
    pieces = _subwords(folder / "sentencepiece.bpe.model", 50)
    vocabulary = _vocabulary(folder, ["<s>", "<pad>", "</s>", "<unk>", *pieces])
    _write(folder / "special_tokens_map.json", {"additional_special_tokens": [f"__{c}__" for c in M2M_LANGUAGES]})
    config = transformers.M2M100Config(vocab_size=len(vocabulary) + 108, **_SIZE)
    model = _model(transformers.M2M100ForConditionalGeneration, config)
    model.get_input_embeddings().weight.data[len(vocabulary) :] *= 0.3  # or it would write little but language tokens
    model.save_pretrained(folder)
    return model, transformers.M2M100Tokenizer.from_pretrained(folder, src_lang="en")


def t5(folder):
    prefix = "translate English to German: "
    pieces = _subwords(folder / "spiece.model", 60, [prefix] * 20, pad_id=0, eos_id=1, unk_id=2, bos_id=-1)
    _write(folder / "tokenizer_config.json", {"extra_ids": 0})
    config = transformers.T5Config(
        vocab_size=len(pieces) + 3,
        **{"d_model": 32, "d_kv": 16, "d_ff": 64, "num_layers": 2, "num_heads": 2, "initializer_factor": 3.0},
        decoder_start_token_id=0,
        task_specific_params={"translation_en_to_de": {"prefix": prefix}, "summarization": {"prefix": "summarize: "}},
    )
    model = _model(transformers.T5ForConditionalGeneration, config)
    model.save_pretrained(folder)
    return model, transformers.T5Tokenizer.from_pretrained(folder)


def _model(model_class, config):
    torch.manual_seed(0)
    torch.set_num_threads(1)
    return model_class(config).eval()


def _subwords(path, size, more_text=(), **ids):
    """Train and save a SentencePiece model, and return its ordinary pieces."""
    proto = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter([*SENTENCES, *more_text]),
        model_writer=proto,
        vocab_size=size,
        hard_vocab_limit=False,
        character_coverage=1,
        num_threads=1,
        minloglevel=2,
        **ids,
    )
    path.write_bytes(proto.getvalue())
    subwords = sentencepiece.SentencePieceProcessor(model_proto=proto.getvalue())
    return subwords.id_to_piece([*range(3, len(subwords))])


def _vocabulary(folder, tokens):
    vocabulary = {token: index for index, token in enumerate(dict.fromkeys(tokens))}
    _write(folder / "vocab.json", vocabulary)
    return vocabulary


def _write(path, value):
    path.write_text(json.dumps(value))
