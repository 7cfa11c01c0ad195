"""`nmt csv`: fix a file's date columns, or add a translated column."""

import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

import click

from nmt.dates.hints import Hints
from nmt.errors import NmtError
from nmt_worker.cli import EXIT_REJECTED, options

if TYPE_CHECKING:
    from nmt_worker.csv_job import Progress

_STANDARD = (None, Path("-"), Path("/dev/stdout"))
_NAMED_DELIMITERS = {"comma": ",", "semicolon": ";", "tab": "\t", "\\t": "\t", "pipe": "|", "space": " "}
_FILE = click.Path(dir_okay=False, readable=False, path_type=Path)


@click.command("csv")
@click.argument(
    "source",
    metavar="IN",
    required=False,
    type=click.Path(exists=True, dir_okay=False, allow_dash=True, path_type=Path),
)
@click.option("-o", "--output", metavar="OUT", type=_FILE, help="Write here, not to standard output.")
@click.option("--in-place", is_flag=True, help="Replace IN.")
@click.option("--dry-run", is_flag=True, help="Show what would change, and write nothing.")
@click.option("--rejects", metavar="FILE", type=_FILE, help="List rejected cells here.  [default: OUT.rejects.csv]")
@click.option(
    "--column", "columns", metavar="NAME", multiple=True, help="A date column's header or number. Repeatable."
)
@click.option("--suffix", metavar="TEXT", help="Keep the date columns, and add new ones with this after their names.")
@click.option("--date-only", is_flag=True, help="Drop times of day.")
@options.locale
@options.order
@options.today
@options.years_from
@click.option("--translate", metavar="NAME", multiple=True, help="Add a translation of this column. Repeatable.")
@click.option("--from", "source_language", metavar="L", help="The column's language.  [default: detected per row]")
@click.option("--to", "target_language", metavar="L", help="The language to translate into.")
@click.option("--encoding", metavar="E", help="Such as utf-8, cp1252 or utf-16.  [default: detected]")
@click.option(
    "--delimiter",
    metavar="D",
    callback=lambda _context, _option, value: _NAMED_DELIMITERS.get(value, value),
    help='A character, or "tab".  [default: detected]',
)
@click.option(
    "--header-row", metavar="N", type=click.IntRange(0), help="The header's row, or 0 for none.  [default: detected]"
)
def command(
    source: Path | None,
    output: Path | None,
    rejects: Path | None,
    dry_run: bool,
    locale: str | None,
    order: str | None,
    today: date | None,
    years_from: int | None,
    target_language: str | None,
    **fields: Any,
) -> None:
    """Rewrite the dates in a CSV file as ISO 8601, or add a translated column. Every other byte stays as it is.

    With no IN, or with -, read standard input. With neither --column nor --translate, find the date columns.
    The exit status is 3 if some cells were rejected and left as they were.

    \b
    nmt csv orders.csv -o fixed.csv
    nmt csv orders.csv -o english.csv --translate comment --to en
    """
    if source is None and sys.stdin.isatty():
        raise click.UsageError("Name a CSV file, or pipe one in.")
    if bool(fields["translate"]) != bool(target_language) or (fields["source_language"] and not target_language):
        raise click.UsageError("A translation needs both --translate NAME and --to L.")
    if fields["in_place"] and (output is not None or source in _STANDARD):
        raise click.UsageError("--in-place needs an input file, and no --output.")
    output = source if fields["in_place"] else output
    if rejects is None and output and output not in _STANDARD and (output.is_file() or not output.exists()):
        rejects = output.with_suffix(".rejects.csv")

    _reuse_memory()
    from nmt_worker.client import connect
    from nmt_worker.csv_job import ColumnError, CsvRequest, UnsettledError, run_csv

    request = CsvRequest(
        source=_file_or(source, sys.stdin),
        output=None if dry_run else _file_or(output, sys.stdout),
        rejects=rejects,
        hints=Hints(locale, order, today, years_from),
        target_language=target_language or "en",
        **fields,
    )
    signal.signal(signal.SIGTERM, lambda number, _frame: sys.exit(128 + number))  # so that partial files are removed
    try:
        with connect() as client, _progress_bar() as progress:
            report = run_csv(request, client, progress)
    except UnsettledError as error:
        flag = "--" + error.question.hint.replace("_", "-")
        answers = " or ".join(f"{flag} {choice}" for choice in error.question.choices)
        raise NmtError(f"{error} Nothing was written. Run again with {answers or flag}.") from error
    except ColumnError as error:
        advice = "If these are misread, give --header-row, --delimiter or --encoding."
        raise NmtError(f"{error}\n{advice}") from error

    click.echo(report.summary(preview=dry_run), err=True)
    if dry_run:
        click.echo("Dry run: nothing was written.", err=True)
    elif report.rejected:
        advice = f"They are listed in {rejects}." if rejects else "To list them all, add --rejects FILE."
        click.echo(f"Rejected cells were left as they were. {advice}", err=True)
    if report.rejected:
        sys.exit(EXIT_REJECTED)


def _reuse_memory() -> None:
    """Keep freed blocks for the next ones: otherwise a third of a big job's time goes on page faults."""
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")  # read when Arrow is imported
    bytes(30 << 20)  # once glibc has freed this much at a time, it stops handing smaller pieces back


def _file_or(path: Path | None, standard: Any) -> Path | IO[bytes]:
    return standard.buffer if path is None or path in _STANDARD else path


@contextmanager
def _progress_bar() -> "Iterator[Progress | None]":
    if not sys.stderr.isatty():
        yield None
        return
    from tqdm import tqdm

    with tqdm(total=1, leave=False, bar_format="{desc} {percentage:3.0f}% {bar} {remaining} left") as bar:

        def show(stage: str, share: float) -> None:
            if stage != bar.desc or share < bar.n:
                bar.desc = stage
                bar.reset()
            bar.update(share - bar.n)

        yield show
