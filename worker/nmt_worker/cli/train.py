"""`nmt train`: one subcommand for each network. Keras is imported only once one of them runs."""

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from nmt.checkpoint import BUNDLED_TRANSLATION
from nmt.extras import needs_extra
from nmt.training import backend, corpus

_SAMPLES = 10
_LANGUAGE = re.compile(r"[a-z]{2,3}")
_POSITIVE, _ABOVE_ZERO = click.IntRange(min=1), click.FloatRange(0, 1e6, min_open=True)


def check_languages(_context: click.Context, _option: click.Parameter, codes: tuple[str, str] | None) -> Any:
    """Accept two different language codes, or none."""
    if codes and (codes[0] == codes[1] or not all(map(_LANGUAGE.fullmatch, codes))):
        raise click.BadParameter("give two different lower-case codes, such as: es en")
    return codes


def _number(name: str, default: float | None, text: str, kind: Any = _POSITIVE) -> Callable[[Any], Any]:
    return click.option(name, type=kind, default=default, metavar="N", help=text, show_default=default is not None)


_data = click.argument("data", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
_languages = click.option(
    "--languages", nargs=2, required=True, callback=check_languages, metavar="L L", help="Those of the two columns."
)
_out = click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    required=True,
    metavar="RUN",
    help="The run's folder. The model is written to RUN/checkpoint.",
)
_licence = click.option("--licence", default="unspecified", metavar="ID", help="The licence to record for the weights.")
_seed = _number("--seed", 101, "Seeds the data and the first weights.", click.IntRange(0, 2**31))


@click.group("train")
def command() -> None:
    """Train a model. Ctrl-C saves, and the same command continues a run that was stopped or killed."""


@command.command()
@_data
@_languages
@_out
@click.option("--start", metavar="bundled|FOLDER", help="Continue from this checkpoint, with its size and subwords.")
@click.option(
    "--mix",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A TOML file that says how often an epoch shows each file.",
)
@_number("--steps", None, "The length of the run. [default: 10000, or a few hundred to adapt a model]")
@_number("--rate", None, "The peak learning rate. [default: 0.003, or less with --start]", _ABOVE_ZERO)
@_number("--batch-tokens", None, "Subwords in a batch. [default: 5000, or less to adapt a model]", click.IntRange(128))
@_number("--dropout", 0, "Try 0.1 only for far more than ten passes.", click.FloatRange(0, 0.9))
@_number("--vocabulary", None, "Subwords shared by both languages. [default: 8000]")
@_number("--width", None, "The size of each subword's vector. [default: 256]")
@_number("--heads", None, "Attention heads. [default: 4]")
@_number("--encoder-layers", None, "[default: 6]")
@_number("--decoder-layers", None, "[default: 3]")
@_licence
@_seed
def translation(
    data: tuple[Path, ...],
    languages: tuple[str, str],
    out: Path,
    start: str | None,
    mix: Path | None,
    steps: int | None,
    rate: float | None,
    batch_tokens: int | None,
    dropout: float,
    licence: str,
    seed: int,
    **sizes: int | None,
) -> None:
    """Train a Transformer for both directions of a language pair.

    DATA is files with a text, a tab and its translation on each line, or folders of such .tsv or .tsv.xz files.
    To teach the bundled model your own phrases:

    \b
        nmt train translation phrases.tsv --languages es en --start bundled --out runs/mine
    """
    given_sizes = {name: value for name, value in sizes.items() if value}
    if start and given_sizes:
        raise click.UsageError("With --start, the model keeps that checkpoint's size.")
    folder = BUNDLED_TRANSLATION if start == "bundled" else Path(start) if start else None
    sources = corpus.load(data, mix)
    for source in sources:
        click.echo(f"{source.name}: {len(source.pairs):,} pairs, {source.dropped:,} dropped", err=True)
    if any(source.dropped for source in sources):
        click.echo(f"Pairs are dropped when they {corpus.WHY_DROPPED}.", err=True)
    with needs_extra("train"):
        backend.configure(seed, mixed_precision=True)
        from nmt.models.transformer import TransformerSize
        from nmt.training import translation_plan
        from nmt.training.transformer_recipe import TransformerOptions

    options = TransformerOptions(
        languages, TransformerSize(**given_sizes), folder, batch_tokens, dropout, seed, licence
    )
    recipe, schedule = translation_plan.plan(sources, options, out)
    _train(recipe, replace(schedule, steps=steps or schedule.steps, rate=rate or schedule.rate), out)


@command.command()
@_out
@_number("--steps", None, "The length of the run. [default: the bundled reader's]")
@_number("--rate", None, "The peak learning rate. [default: the bundled reader's]", _ABOVE_ZERO)
@_seed
def dates(out: Path, steps: int | None, rate: float | None, seed: int) -> None:
    """Train the date reader, on text that is generated as it goes."""
    with needs_extra("train"):
        backend.configure(seed)
        from nmt.training import loop
        from nmt.training.dates.recipe import SCHEDULE, DateRecipe

    schedule = replace(SCHEDULE, steps=steps or SCHEDULE.steps, rate=rate or SCHEDULE.rate)
    click.echo(loop.train(DateRecipe(seed), schedule, out))


@command.command()
@_data
@_languages
@_out
@_number("--epochs", 25, "Passes over the data.", _ABOVE_ZERO)
@_number("--rate", 0.001, "The peak learning rate.", _ABOVE_ZERO)
@_number("--pairs", 110_000, "The most pairs to use, a tenth of them for validation.")
@_number("--embedding", 256, "The size of each word's vector.")
@_number("--units", 1024, "The size of each GRU.")
@_licence
@_seed
def gru(data: tuple[Path, ...], out: Path, epochs: float, rate: float, **options: Any) -> None:
    """Train the reference GRU encoder-decoder, from DATA's first column to its second."""
    pairs = [pair for file in corpus.find_files(data) for pair in corpus.read_pairs(file)]
    with needs_extra("train"):
        backend.configure(options["seed"], mixed_precision=True)
        from nmt.training.gru_recipe import GruOptions, GruRecipe
        from nmt.training.loop import Schedule

    recipe = GruRecipe(pairs, GruOptions(**options))
    _train(recipe, Schedule(max(1, round(epochs * recipe.steps_per_epoch)), rate, validate_every=2000), out)


@command.command()
@_out
@_number("--epochs", 30, "Passes over the data.", _ABOVE_ZERO)
@_number("--rate", 0.005, "The peak learning rate.", _ABOVE_ZERO)
@_number("--dates", 30_000, "How many dates to generate.", click.IntRange(1, 300_000))
@_number("--encoder-units", 32, "The size of the Bi-LSTM, in each direction.")
@_number("--decoder-units", 64, "The size of the decoder's LSTM.")
@_seed
def attention(out: Path, epochs: float, rate: float, **options: int) -> None:
    """Train the reference date model, which turns English dates into YYYY-MM-DD character by character."""
    with needs_extra("train"):
        backend.configure(options["seed"])
        from nmt.training.attention_recipe import AttentionRecipe
        from nmt.training.loop import Schedule

    recipe = AttentionRecipe(**options)
    _train(recipe, Schedule(max(1, round(epochs * recipe.steps_per_epoch)), rate, validate_every=3000), out)


def _train(recipe: Any, schedule: Any, out: Path) -> None:
    """Train, show some validation samples, and print the checkpoint's folder."""
    from nmt.training import loop

    checkpoint = loop.train(recipe, schedule, out)
    samples = recipe.validation[:: max(1, len(recipe.validation) // _SAMPLES)][:_SAMPLES]
    predictions = recipe.predict(checkpoint, [text for text, _ in samples])
    for (text, reference), prediction in zip(samples, predictions, strict=True):
        click.echo(f"\ninput       {text}\nprediction  {prediction}\nreference   {reference}", err=True)
    click.echo(checkpoint)
