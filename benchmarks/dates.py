"""Date speed beside dateparser and dateutil: `python -m benchmarks.dates`."""

import json
import random
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from datetime import date, timedelta

from babel.dates import format_date

from tests.cluster import NMT

COUNT = 20_000
LANGUAGES = ["en", "es", "fr", "de", "it", "pt", "nl", "pl", "ru", "tr", "sv", "fi", "cs", "uk", "ja", "zh"]
ENGLISH = ["%Y-%m-%d", "%d %B %Y", "%B %d, %Y", "%a, %d %b %Y", "%d-%b-%Y", "%A %d %B %Y", "%b %d %Y"]
# Each reader is timed in a fresh process, after its imports but with no cache warmed and no model loaded.
READERS = {
    "nmt": ("from nmt import normalize_dates", "[r.iso for r in normalize_dates(texts)]"),
    "dateparser": ("from dateparser import parse", "[d and str(d.date()) for d in map(parse, texts)]"),
    "dateutil": ("from dateutil.parser import parse", "[str(parse(text).date()) for text in texts]"),
}
PROGRAM = """
import json, sys, time
texts = json.load(sys.stdin)
{}
{}
start = time.perf_counter()
found = {}
json.dump([time.perf_counter() - start, found], sys.stdout)
"""
FILTER = "import sys; {}; texts = sys.stdin.read().splitlines(); print(*{}, sep=chr(10))"


def distinct(write: Callable[[date, random.Random], str]) -> dict[str, str]:
    """Return COUNT different texts, each with its date."""
    rng, cases = random.Random(7), {}
    while len(cases) < COUNT:
        day = date(1950, 1, 1) + timedelta(rng.randrange(75 * 365))
        cases[write(day, rng)] = str(day)
    return cases


def run(reader: str, cases: dict[str, str]) -> tuple[float, float]:
    """Return a reader's seconds, and its share of right answers."""
    imports, call = READERS[reader]
    program = PROGRAM.format(imports, "import nmt.dates.reader" if reader == "nmt" else "", call)
    done = subprocess.run(
        [sys.executable, "-c", program], input=json.dumps([*cases]), capture_output=True, text=True, check=True
    )
    seconds, found = json.loads(done.stdout)
    return seconds, statistics.mean(ours == right for ours, right in zip(found, cases.values(), strict=True))


def median_seconds(call: Callable[[str], object], texts: list[str]) -> float:
    """Return the median time of a call."""
    times = []
    for text in texts:
        start = time.perf_counter()
        call(text)
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def process_seconds(command: list[str], cases: dict[str, str]) -> float:
    """Return the time that a whole process takes to answer its standard input, which it must do rightly."""
    start = time.perf_counter()
    done = subprocess.run(command, input="\n".join(cases), capture_output=True, encoding="utf-8", check=True)
    seconds = time.perf_counter() - start
    assert done.stdout.split() == [*cases.values()]
    return seconds


def main() -> None:
    """Print the table."""
    import dateparser

    from nmt import normalize_date

    mixed = distinct(lambda day, rng: format_date(day, rng.choice(("long", "full")), rng.choice(LANGUAGES)))
    english = distinct(lambda day, rng: day.strftime(rng.choice(ENGLISH)))
    print("| Dates | nmt | Peer | Ratio |\n|---|--:|--:|--:|")
    for title, cases, peer in (("in 16 languages", mixed, "dateparser"), ("in 7 English formats", english, "dateutil")):
        (ours, our_share), (theirs, their_share) = run("nmt", cases), run(peer, cases)
        print(
            f"| `normalize_dates`, {COUNT:,} distinct {title} | {ours:.3f} s, {our_share:.1%} right "
            f"| {peer} {theirs:.2f} s, {their_share:.1%} right | {theirs / ours:.1f}× |"
        )
    ours, theirs = (median_seconds(call, [*mixed][:500]) for call in (normalize_date, dateparser.parse))
    print(
        f"| `normalize_date`, one call, median of 500 | {ours * 1e3:.2f} ms "
        f"| dateparser {theirs * 1e3:.2f} ms | {theirs / ours:.1f}× |"
    )
    for title, inputs, peer in (
        ("one date", [{text: mixed[text]} for text in [*mixed][:9]], "dateparser"),
        (f"the {COUNT:,} English ones", [english] * 3, "dateutil"),
    ):
        commands = [NMT, "date"], [sys.executable, "-c", FILTER.format(*READERS[peer])]
        times = [[process_seconds(command, cases) for command in commands] for cases in inputs]
        ours, theirs = map(statistics.median, zip(*times, strict=True))
        print(f"| `nmt date`, {title} | {ours:.2f} s | {peer} {theirs:.2f} s | {theirs / ours:.1f}× |")


if __name__ == "__main__":
    main()
