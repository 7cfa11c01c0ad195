"""The defaults of a Transformer's run, which depend on where it starts and on how much text it has."""

from dataclasses import replace
from pathlib import Path

from nmt.training import adaptation, corpus
from nmt.training.corpus import Source
from nmt.training.loop import Schedule
from nmt.training.transformer_recipe import TransformerOptions, TransformerRecipe, read_start

_FROM_NOTHING = Schedule(steps=10_000, rate=3e-3, validate_every=500)
_FURTHER = replace(_FROM_NOTHING, rate=1e-3)


def plan(sources: list[Source], options: TransformerOptions, run: Path) -> tuple[TransformerRecipe, Schedule]:
    """Return the recipe and default schedule for a new model, for more training, or for adapting to a few phrases."""
    if options.start is None:
        return TransformerRecipe(*corpus.split(sources), options, run), _FROM_NOTHING
    read_start(options.start, options.languages)
    adaptation.check_columns(sources, options.languages)
    pairs = sum(len(source.pairs) for source in sources)
    if pairs >= adaptation.FEW_PAIRS:
        return TransformerRecipe(*corpus.split(sources), options, run), _FURTHER
    # Every phrase is there to be learnt, so none is held out.
    sources = adaptation.with_rehearsal(sources, options.start, options.languages, options.seed)
    options = replace(options, batch_tokens=options.batch_tokens or adaptation.BATCH_TOKENS)
    return TransformerRecipe(sources, [], options, run), Schedule(adaptation.steps_for(pairs), adaptation.RATE)
