"""`nmt csv` on published files, and timed as a whole process beside Polars, pandas and qsv.

    python -m benchmarks.csv_files [FOLDER] [--rows N] [--repeats N]

FOLDER holds columns.jsonl and files/. Every output is compared with the right dates.
"""

import argparse
import csv
import io
import json
import shutil
import subprocess
import sys
import tempfile
from datetime import date, timedelta
from pathlib import Path

import numpy as np
import polars as pl
from babel.dates import format_date

from tests.cluster import NMT, Cluster

DAYS = [date(1990, 1, 1) + timedelta(day) for day in range(35 * 365)]
ENGLISH = ["y-MM-dd", "MM/dd/y", "MMM d, y", "d MMMM y", "dd-MMM-y", "EEEE, MMMM d, y", "y/MM/dd"]
LANGUAGES = ["en", "es", "fr", "de", "it", "pt", "nl", "sv", "pl", "ru", "tr", "el", "ar", "hi", "ja", "zh"]
POLARS = """import sys, polars as pl
dates = pl.col("date").str.to_date("%d/%m/%Y")
pl.scan_csv(sys.argv[1], infer_schema=False).with_columns(dates).sink_csv(sys.argv[2])"""
PANDAS = """import sys, pandas as pd
table = pd.read_csv(sys.argv[1], dtype=str)
table["date"] = pd.to_datetime(table["date"], format="mixed", errors="coerce")
table.to_csv(sys.argv[2], index=False)"""
# A child's peak memory starts from its parent's, so a small process stands between.
MEASURE = """import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stderr=subprocess.DEVNULL)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
print(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, megabytes)"""


def spelled(spellings, rows):
    """Draw random days, each in one of the (pattern, locale) spellings. Return their texts and ISO values."""
    texts = pl.Series([format_date(day, pattern, locale=locale) for pattern, locale in spellings for day in DAYS])
    drawn = np.random.default_rng(0).integers(len(texts), size=rows)
    return texts.gather(drawn), pl.Series([day.isoformat() for day in DAYS]).gather(drawn % len(DAYS))


def timestamps(rows):
    """Draw distinct times. Return their texts and ISO values."""
    seconds = np.random.default_rng(0).permutation(rows) * 37 + 1_500_000_000
    times = pl.from_epoch(pl.Series(seconds), time_unit="s")
    return times.dt.strftime("%m/%d/%Y %H:%M:%S"), times.dt.strftime("%Y-%m-%dT%H:%M:%S")


def measure(command, output, expected, repeats, env=None):
    """Give the table cells of a command's fastest run: seconds, CPU seconds, peak memory and right dates."""
    output.unlink(missing_ok=True)
    wrapped = [sys.executable, "-c", MEASURE, *map(str, command)]
    runs = [[*map(float, subprocess.check_output(wrapped, env=env).split())] for _ in range(repeats)]
    seconds, cpu_seconds, megabytes = min(runs)
    got = pl.read_csv(output, columns=["date"], infer_schema=False)["date"]
    right = (got == expected).sum()
    return f"{seconds:.2f} | {cpu_seconds:.2f} | {megabytes:.0f} | {right:,} of {len(expected):,}"


def time_tools(folder, rows, repeats):
    """Print each tool's time on each kind of column."""
    source, output = folder / "in.csv", folder / "out.csv"
    nmt = [NMT, "csv", source, "-o", output, "--column", "date"]

    def qsv(pattern):
        return ["qsv", "datefmt", "date", "--formatstr", pattern, source, "-o", output]

    def run(case, column, peers, cluster=None):
        texts, expected = column
        numbers = pl.int_range(len(texts), eager=True)
        pl.DataFrame({"id": numbers, "date": texts, "amount": numbers * 7919 % 100_000 / 100}).write_csv(source)
        print(f"| {case} | nmt csv | {measure(nmt, output, expected, repeats)} |")
        if cluster:
            print(f"| | nmt csv, through Redis | {measure(nmt, output, expected, repeats, cluster.env())} |")
        for peer, command in peers.items():
            times = 1 if peer.startswith("pandas") else repeats
            cells = measure(command, output, expected, times) if shutil.which(command[0]) else "not installed | | |"
            print(f"| | {peer} | {cells} |", flush=True)

    print("| Column | Tool | Seconds | CPU seconds | Peak MB | Right |\n|---|---|--:|--:|--:|--:|")
    one_format = [("dd/MM/y", "en")]
    polars = {"Polars, told the format": [sys.executable, "-c", POLARS, source, output]}
    pandas = {'pandas, format="mixed"': [sys.executable, "-c", PANDAS, source, output]}
    days, times = {"qsv datefmt": qsv("%Y-%m-%d")}, {"qsv datefmt": qsv("%Y-%m-%dT%H:%M:%S")}
    with Cluster(folder) as cluster:
        cluster.start_worker()
        run("1,000 rows", spelled([(pattern, "en") for pattern in ENGLISH], 1000), pandas | days, cluster)
        run("one format", spelled(one_format, rows), polars, cluster)
        run("7 English formats", spelled([(pattern, "en") for pattern in ENGLISH], rows), pandas | days, cluster)
        run("distinct timestamps", timestamps(rows), times, cluster)
        run("16 languages", spelled([("long", language) for language in LANGUAGES], rows), days, cluster)
    run("one format, ten times the rows", spelled(one_format, 10 * rows), {})


def check_files(data, folder):
    """Print how many cells of each published file are right, given only the column's name."""
    print("| File | Right | Wrong date | Left unconverted |\n|---|--:|--:|--:|")
    for answers in sorted((data / "files").glob("*.expected.json")):
        known = json.loads(answers.read_text("utf-8"))
        source, output = answers.with_name(answers.name.replace(".expected.json", ".csv")), folder / "out.csv"
        shutil.copyfile(source, output)
        subprocess.run([NMT, "csv", source, "-o", output, "--column", known["column"]], capture_output=True)
        before, after = (published_column(path, known) for path in (source, output))
        cells = list(zip(before, after, known["values"], strict=True))
        right = sum(new == (value or old) for old, new, value in cells)
        wrong = sum(new not in (old, value) for old, new, value in cells)
        print(f"| {source.name} | {right:,} | {wrong} | {len(cells) - right - wrong} |")


def published_column(path, known):
    """Read the column that a file's answers are about."""
    with path.open(encoding=known["encoding"], newline="") as file:
        header, *rows = list(csv.reader(file, delimiter=known["delimiter"]))[known["header_row"] :]
    index = header.index(known["column"])
    return [row[index] if index < len(row) else "" for row in rows]


def check_columns(data):
    """Print how many of the small, tricky columns are right."""
    cases = [json.loads(line) for line in (data / "columns.jsonl").read_text("utf-8").splitlines()]
    failed = []
    for case in cases:
        csv.writer(text := io.StringIO()).writerows([cell] for cell in ["date", *case["cells"]])
        flags = [f"--{name.replace('_', '-')}={value}" for name, value in case["flags"].items()]
        command = [NMT, "csv", "--column", "date", *flags]
        result = subprocess.run(command, input=text.getvalue(), capture_output=True, encoding="utf-8")
        if case["expected"] == "stop":
            right = not result.stdout and case.get("asks", "--order") in result.stderr
        else:
            cells = [iso or cell for iso, cell in zip(case["expected"], case["cells"], strict=True)]
            right = list(csv.reader(io.StringIO(result.stdout)))[1:] == [[cell] for cell in cells]
        if not right:
            failed.append(case["why"])
    print(f"\ncolumns.jsonl: {len(cases) - len(failed)} of {len(cases)} right", *failed, sep="\n- ", end="\n\n")


def main():
    """Run the checks, if there is data for them, and then the timings."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", metavar="FOLDER", type=Path, nargs="?")
    parser.add_argument("--rows", type=int, default=2_000_000, help="0 skips the timings")
    parser.add_argument("--repeats", type=int, default=2)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if arguments.data:
            check_files(arguments.data, Path(folder))
            check_columns(arguments.data)
        if arguments.rows:
            time_tools(Path(folder), arguments.rows, arguments.repeats)


if __name__ == "__main__":
    main()
