"""`nmt translate`: translate one text, or standard input line for line."""

import json
import shutil
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO

import click

from nmt.translation import Refusal, Translation
from nmt.translation.translator import MAX_BEAM
from nmt_worker.cli import EXIT_REJECTED, options
from nmt_worker.cli.lines import input_lines, name_lines
from nmt_worker.client import connect

_SPOOL_BYTES = 2**24
_UNSURE = "The translation is unsure, and may be wrong."


@click.command("translate")
@click.argument("text", required=False)
@click.option("--from", "source", metavar="L", help="The text's language, such as es. Detected if left out.")
@click.option("--to", "target", metavar="L", required=True, help="The language to translate into, such as en.")
@click.option(
    "--beam",
    type=click.IntRange(1, MAX_BEAM),
    default=1,
    metavar="N",
    help="Search N candidates at once: a little better, and slower. 4 is usual.",
)
@options.model
@options.as_json
def command(text: str | None, source: str | None, target: str, beam: int, model: Path | None, as_json: bool) -> None:
    """Translate TEXT, or else each line of standard input.

    \b
    nmt translate "No nos gusta la lluvia." --to en
    nmt translate --from en --to es < lines.txt
    """
    with connect(model=model) as client:
        if text is not None:
            tally = _write(client.translate([text], source, target, beam), sys.stdout.buffer, as_json)
        elif sys.stdin.isatty():
            answers = (client.translate([line], source, target, beam)[0] for line in input_lines())
            tally = _write(answers, sys.stdout.buffer, as_json)
        else:
            results = _with_progress(client.translate_bulk(input_lines(), source, target, beam))
            with SpooledTemporaryFile(_SPOOL_BYTES) as spool:  # so that a failure half-way writes nothing
                tally = _write(results, spool, as_json)
                spool.seek(0)
                shutil.copyfileobj(spool, sys.stdout.buffer)
                sys.stdout.buffer.flush()
    for note, lines in tally.items():
        if note != _UNSURE or not as_json:
            click.echo(note if text is not None else f"{name_lines(lines)}: {note}", err=True)
    if tally.keys() - {_UNSURE}:
        sys.exit(EXIT_REJECTED)


def _with_progress(results: Iterator[Translation | Refusal]) -> Iterable[Translation | Refusal]:
    if not sys.stderr.isatty():
        return results
    from tqdm import tqdm

    bar: Iterable[Translation | Refusal] = tqdm(results, unit=" lines", delay=1, leave=False)
    return bar


def _write(results: Iterable[Translation | Refusal], out: IO[bytes], as_json: bool) -> dict[str, list[int]]:
    """Write a line for each result, empty for a refusal, and return each note with the lines that it is about."""
    tally = defaultdict(list)
    for number, result in enumerate(results, start=1):
        if isinstance(result, Refusal):
            tally[result.reason].append(number)
        elif result.unsure:
            tally[_UNSURE].append(number)
        plain = result.text if isinstance(result, Translation) else ""
        line = json.dumps(asdict(result), ensure_ascii=False) if as_json else plain
        out.write(line.encode(errors="surrogateescape") + b"\n")
        out.flush()
    return tally
