"""`nmt date`: read one date, or standard input as a column."""

import json
import sys
from dataclasses import asdict
from datetime import date
from pathlib import Path

import click

from nmt.checkpoint import BUNDLED_DATES, Manifest
from nmt.dates import reasons
from nmt.dates.hints import Hints
from nmt.dates.normalize import explain
from nmt.dates.result import DateResult
from nmt_worker.cli import EXIT_REJECTED, options
from nmt_worker.cli.lines import input_lines, name_lines
from nmt_worker.client import connect

_REMEDIES = {
    reasons.WHICH_ORDER: "--order or --locale",
    reasons.WHICH_MONTH: "--locale",
    reasons.WHICH_CENTURY: "--years-from",
    reasons.NEEDS_TODAY: "--today",
}


@click.command("date")
@click.argument("text", required=False)
@options.locale
@options.order
@options.today
@options.years_from
@options.as_json
@click.option("--explain", "explained", is_flag=True, help="Also show the format as read, and each field's token.")
@click.option(
    "--plot", type=click.Path(dir_okay=False, path_type=Path), metavar="FILE", help="Draw the attention map, as a PNG."
)
@options.model
def command(
    text: str | None,
    locale: str | None,
    order: str | None,
    today: date | None,
    years_from: int | None,
    as_json: bool,
    explained: bool,
    plot: Path | None,
    model: Path | None,
) -> None:
    """Turn TEXT into ISO 8601, or else each line of standard input, read as one column.

    \b
    nmt date "21st of August 2016"
    nmt date --order DMY < dates.txt
    """
    if text is None and (explained or plot):
        raise click.UsageError("--explain and --plot need a TEXT.")
    hints = Hints(locale, order, today, years_from)
    with connect(model=model) as client:
        results = client.dates(list(input_lines()), hints) if text is None else [client.date(text, hints)]
        fields = explain(text, hints, client.read_shapes, results[0]) if explained and text is not None else []
    if plot and text is not None:
        _plot(text, locale, model or BUNDLED_DATES, plot)

    if as_json:
        extra = {"fields": [asdict(field) for field in fields]} if explained else {}
        lines = [json.dumps(asdict(result) | extra, ensure_ascii=False) for result in results]
    else:
        lines = [result.iso or "" for result in results if result.iso or text is None]
        if explained and results[0].format:
            lines.append(f"{'format':14}{results[0].format}")
        lines += [f"{field.role:14}{field.text}" for field in fields]
    sys.stdout.buffer.write("".join(f"{line}\n" for line in lines).encode())
    sys.stdout.buffer.flush()
    if _report_rejected(results, alone=text is not None):
        sys.exit(EXIT_REJECTED)


def _plot(text: str, locale: str | None, model: Path, picture: Path) -> None:
    if Manifest.read(model).kind == "attention":
        from nmt.reference.attention import AttentionReader

        AttentionReader(model).attention(text).save(picture)
    else:
        from nmt.dates.reader import DateReader

        DateReader(model).attention(text, locale).save(picture)


def _report_rejected(results: list[DateResult], *, alone: bool) -> bool:
    rejected: dict[str, list[int]] = {}
    for number, result in enumerate(results, start=1):
        if result.reason and result.reason != reasons.MISSING:
            rejected.setdefault(result.reason, []).append(number)
    for reason, numbers in rejected.items():
        remedy = f" Give {_REMEDIES[reason]}." if reason in _REMEDIES else ""
        if alone:
            readings = f" It can be {' or '.join(results[0].alternatives)}." if results[0].alternatives else ""
            click.echo(f"{'Ambiguous' if readings else 'Refused'}: {reason}{readings}{remedy}", err=True)
        else:
            click.echo(f"{name_lines(numbers)}: {reason}{remedy}", err=True)
    return bool(rejected)
