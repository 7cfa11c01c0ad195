"""Corpus scores, with sacreBLEU's default settings so that they compare with published ones."""

from collections.abc import Sequence

import sacrebleu


def bleu(outputs: Sequence[str], references: Sequence[str]) -> float:
    """Return BLEU, from 0 to 100."""
    return round(float(sacrebleu.corpus_bleu(outputs, [references], force=True).score), 1)


def chrf(outputs: Sequence[str], references: Sequence[str]) -> float:
    """Return chrF, from 0 to 100."""
    return round(float(sacrebleu.corpus_chrf(outputs, [references]).score), 1)
