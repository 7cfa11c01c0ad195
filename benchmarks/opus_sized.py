"""The peer in translation speed: a model of OPUS-MT's size on CTranslate2, which is LibreTranslate's engine."""

import os
import statistics

import ctranslate2
import numpy as np

CORES = os.cpu_count()
PEER_BATCH = 32


def opus_sized(folder):
    """Return an int8 Transformer of OPUS-MT's size with random weights: 6+6 layers, width 512, 65,000 subwords."""
    width, words, rng = 512, ["<unk>", "<s>", "</s>", *map(str, range(64_997))], np.random.default_rng(0)

    def fill(layers, *shapes):
        layers.layer_norm.gamma, layers.layer_norm.beta = np.ones(width, "f"), np.zeros(width, "f")
        linears = layers.linear if hasattr(layers, "linear") else [layers.linear_0, layers.linear_1]
        for linear, (outputs, inputs) in zip(linears, shapes, strict=True):
            linear.weight = 0.02 * rng.standard_normal((outputs * width, inputs * width), "f")
            linear.bias = np.zeros(outputs * width, "f")

    spec = ctranslate2.specs.TransformerSpec.from_config((6, 6), 8, pre_norm=False)
    embeddings = 0.02 * rng.standard_normal((len(words), width), "f")
    spec.encoder.embeddings[0].weight = spec.decoder.embeddings.weight = spec.decoder.projection.weight = embeddings
    for layer in [*spec.encoder.layer, *spec.decoder.layer]:
        fill(layer.self_attention, (3, 1), (1, 1))
        fill(layer.ffn, (4, 1), (1, 4))
    for layer in spec.decoder.layer:
        fill(layer.attention, (1, 1), (2, 1), (1, 1))
    spec.register_source_vocabulary(words)
    spec.register_target_vocabulary(words)
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(folder)
    return ctranslate2.Translator(folder, inter_threads=CORES, intra_threads=1, max_queued_batches=-1)


def force_lengths(peer, lengths):
    """Decode greedily in sorted batches, each for the mean of its (input, output) lengths."""
    lengths, pending = sorted(lengths, key=lambda pair: pair[::-1], reverse=True), []
    for start in range(0, len(lengths), PEER_BATCH):
        batch = lengths[start : start + PEER_BATCH]
        read, written = (round(statistics.mean(side)) + 1 for side in zip(*batch, strict=True))
        limits = {"min_decoding_length": written, "max_decoding_length": written}
        results = peer.translate_batch([["7"] * read] * len(batch), beam_size=1, asynchronous=True, **limits)
        pending += [(result, written) for result in results]
    assert all(len(result.result().hypotheses[0]) == written for result, written in pending)
