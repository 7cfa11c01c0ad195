"""Run every benchmark. The argument is the folder of public data, which holds corpora/ and dates/."""

import subprocess
import sys
from pathlib import Path

import click


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(data: Path) -> None:
    """Print each benchmark's tables."""
    tatoeba = data / "corpora" / "eval" / "tatoeba.es-en.tsv"
    benchmarks = {
        "dates": [],
        "csv_files": [data / "dates"],
        "translation": [data / "corpora"],
        "workers": [tatoeba],
        "discord_bot": [tatoeba],
    }
    for name, arguments in benchmarks.items():
        print(f"\n## {name}\n", flush=True)
        subprocess.run([sys.executable, "-m", f"benchmarks.{name}", *arguments], check=True)


main()
