"""`nmt models`: list, add and remove translation models."""

import json
import os
import signal
import sys
from collections.abc import Collection

import click

from nmt.checkpoint import BUNDLED_TRANSLATION
from nmt.hub import install
from nmt.translation.catalog import Catalog, models_folder
from nmt_worker.cli import options

_PAIRS_SHOWN = 12


@click.group("models")
def command() -> None:
    """List, add and remove the translation models on this machine."""


@command.command("list")
@options.as_json
def list_models(as_json: bool) -> None:
    """Show each model, and the language pairs that it is used for."""
    catalog = Catalog()
    table = [("NAME", "KIND", "SIZE", "LICENCE", "USED FOR")]
    for model in catalog.models:
        manifest, bundled = model.manifest, model.folder == BUNDLED_TRANSLATION
        used = [direction for direction in manifest.directions if catalog.serving[direction] is model]
        if as_json:
            fields = {"name": manifest.name, "kind": manifest.kind, "licence": manifest.licence, "bundled": bundled}
            click.echo(json.dumps({**fields, "folder": str(model.folder), "directions": used}))
        name = manifest.name + " (bundled)" * bundled
        table.append((name, manifest.kind, f"{model.megabytes:.0f} MB", manifest.licence, _summary(used)))
    if not as_json:
        widths = [max(map(len, column)) for column in zip(*table, strict=True)]
        for row in table:
            click.echo("  ".join(map(str.ljust, row, widths)).rstrip())


@command.command()
@click.argument("wanted", nargs=-1, metavar="[PAIR|NAME|FOLDER]...")
@click.option(
    "--pair",
    "pairs",
    multiple=True,
    metavar="de-en[=PROMPT]",
    help="A pair to use the model for, if it names none or you want only some. Repeatable.",
)
def add(wanted: tuple[str, ...], pairs: tuple[str, ...]) -> None:
    """Add models: by language pair, by Hugging Face name, or from a folder.

    With no argument, add those that NMT_MODELS lists.

    \b
    nmt models add de-en en-de
    nmt models add google-t5/t5-small
    """
    if not wanted and "NMT_MODELS" not in os.environ:
        raise click.UsageError("Name a language pair, a Hugging Face model or a folder.")
    if pairs and len(wanted) != 1:
        raise click.UsageError("--pair describes one model. Add that one alone.")
    prompts = {pair: prompt for pair, _, prompt in (text.partition("=") for text in pairs)}
    # Being told to stop, as by `docker stop`, must delete the unfinished files as Ctrl-C does.
    earlier = signal.signal(signal.SIGTERM, lambda number, _frame: sys.exit(128 + number))
    try:
        for each in wanted or os.environ["NMT_MODELS"].replace(",", " ").split():
            for model in install.add(each, prompts, lambda step: click.echo(f"{step}...", err=True)):
                name, licence = model.manifest.name, model.manifest.licence
                click.echo(f"{name} is installed: {_summary(model.manifest.directions)} (licence: {licence})")
    finally:
        signal.signal(signal.SIGTERM, earlier)
    click.echo(f"Models are kept in {models_folder()}. A running worker or bot finds them when it restarts.", err=True)


@command.command()
@click.argument("names", nargs=-1, required=True, metavar="NAME...")
def remove(names: tuple[str, ...]) -> None:
    """Delete added models, named as `nmt models list` shows them."""
    for name in names:
        click.echo(f"Removed {install.remove(name)}")


def _summary(directions: Collection[str]) -> str:
    if len(directions) <= _PAIRS_SHOWN:
        return " ".join(directions) or "nothing"
    languages = {code for direction in directions for code in direction.split("-")}
    return f"{len(directions):,} pairs of {len(languages)} languages"
