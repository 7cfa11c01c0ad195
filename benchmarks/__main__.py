"""Run every benchmark. The argument is the folder of public data, which holds corpora/ and dates/."""

import subprocess
import sys
from pathlib import Path

import click

from tests.cluster import NMT


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(data: Path) -> None:
    """Print the bundled models' scores, then each benchmark's tables."""
    for file in (data / "dates" / "cases.jsonl", *sorted(data.glob("corpora/eval/*.es-en.tsv"))):
        print(f"\n## {file.name}\n", flush=True)
        subprocess.run([NMT, "evaluate", file], check=True)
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
