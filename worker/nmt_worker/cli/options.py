"""Options that several subcommands share."""

from pathlib import Path

import click

from nmt.dates.hints import ORDERS

locale = click.option("--locale", metavar="L", help="The dates' language and region, such as es or en_GB.")
order = click.option(
    "--order",
    type=click.Choice(ORDERS, case_sensitive=False),
    metavar="DMY|MDY|YMD",
    help="The order of day, month and year in all-numeric dates.",
)
today = click.option(
    "--today",
    type=click.DateTime(["%Y-%m-%d"]),
    callback=lambda _context, _option, value: value and value.date(),
    metavar="YYYY-MM-DD",
    help="The day that relative and yearless dates count from.",
)
years_from = click.option(
    "--years-from", type=int, metavar="Y", help="Two-digit years fall in the hundred years that start with Y."
)
model = click.option(
    "--model",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    metavar="FOLDER",
    help="Run this checkpoint, in this process.",
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON object per result.")
