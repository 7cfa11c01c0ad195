"""`nmt evaluate`: score a model on a test file, through the same path that serves users."""

import re
from pathlib import Path

import click
from tqdm import tqdm

from nmt.checkpoint import Manifest
from nmt.errors import NmtError
from nmt.extras import needs_extra
from nmt.training.corpus import Pair, read_pairs
from nmt.translation.results import Translation
from nmt_worker.cli import options
from nmt_worker.cli.train import check_languages
from nmt_worker.client import Client, connect
from nmt_worker.jobs import DATE_KINDS

_NAMED_LANGUAGES = re.compile(r"(?:^|[._])([a-z]{2,3})-([a-z]{2,3})\.tsv")


@click.command("evaluate")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@options.model
@click.option(
    "--languages",
    nargs=2,
    callback=check_languages,
    metavar="L L",
    help="Those of the two columns, unless the file has a name like test.es-en.tsv.",
)
@click.option("--beam", type=click.IntRange(1, 16), default=1, metavar="N", help="Search with a beam this wide.")
def command(file: Path, model: Path | None, languages: tuple[str, str] | None, beam: int) -> None:
    """Print BLEU and chrF for a .tsv of sentence pairs, or accuracy for a .jsonl of date cases."""
    manifest = Manifest.read(model) if model else None
    of_dates = file.suffix.lower() == ".jsonl"
    if manifest and (manifest.kind in DATE_KINDS) != of_dates:
        raise NmtError(f"{model} is scored on a {'.tsv of sentence pairs' if of_dates else '.jsonl of date cases'}.")
    with connect(model=model) as client:
        if of_dates:
            with needs_extra("train"):
                from nmt.training.dates.evaluation import report
            click.echo(report(file, client.date))
            return
        first, second = languages or _languages_in_name(file)
        pairs = read_pairs(file)
        ways = {(first, second): pairs, (second, first): [(b, a) for a, b in pairs]}
        # A direction that the given checkpoint lacks would be answered by another model.
        served = manifest.directions if manifest else client.directions()
        if not (scored := [way for way in ways if "-".join(way) in served]):
            raise NmtError(f"{model or 'No model'} {'does not translate' if model else 'translates'} {first}-{second}.")
        for way in scored:
            click.echo(_score(client, ways[way], *way, beam))


def _languages_in_name(file: Path) -> tuple[str, str]:
    if not (named := _NAMED_LANGUAGES.search(file.name)):
        raise click.UsageError("Name the languages of the file's two columns, such as: --languages es en")
    return named[1], named[2]


def _score(client: Client, pairs: list[Pair], source: str, target: str, beam: int) -> str:
    """Return one direction's line of scores. A refused sentence counts as translated into nothing."""
    with needs_extra("train"):
        from nmt.training.scores import bleu, chrf

    texts, references = zip(*pairs, strict=True)
    results = list(
        tqdm(client.translate_bulk(texts, source, target, beam), total=len(texts), leave=False, disable=None)
    )
    outputs = [result.text if isinstance(result, Translation) else "" for result in results]
    refused = sum(not isinstance(result, Translation) for result in results)
    counts = f"{len(texts):,} sentences" + (f", {refused:,} refused" if refused else "")
    return f"{source}-{target}  BLEU {bleu(outputs, references)}  chrF {chrf(outputs, references)}  ({counts})"
