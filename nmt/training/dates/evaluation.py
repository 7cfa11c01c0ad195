"""Score a date reader on labelled cases."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from datetime import date
from pathlib import Path
from typing import Any

from nmt.dates.hints import Hints
from nmt.dates.result import DateResult
from nmt.errors import NmtError

Normalize = Callable[[str, Hints], DateResult]
_FEW_CASES = 10  # languages with fewer are reported together


def judge(path: Path, normalize: Normalize) -> Iterator[tuple[dict[str, Any], DateResult, str]]:
    """Yield each case of a JSON Lines file with its result and verdict: "right", "refused" or "wrong"."""
    for number, line in enumerate(path.read_bytes().splitlines(), start=1):
        if not line.strip():
            continue
        try:
            case = json.loads(line)
            today = date.fromisoformat(case["today"]) if case.get("today") else None
            text, expected, hints = (
                str(case["text"]),
                case["expected"],
                Hints(case.get("locale"), case.get("order"), today),
            )
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise NmtError(f'{path}, line {number}: expected a JSON object with "text" and "expected".') from error
        result = normalize(text, hints)
        day, _, time = (result.iso or "").partition("T")
        right = (day or None) == expected and time.startswith(case.get("time") or "")
        yield case, result, "right" if right else "wrong" if result.iso else "refused"


def report(path: Path, normalize: Normalize) -> str:
    """Return a table of scores: in all, by kind and by language."""
    verdicts = [(case, verdict) for case, _, verdict in judge(path, normalize)]
    if not verdicts:
        raise NmtError(f"{path} is empty.")
    sizes = Counter(case.get("language") for case, _ in verdicts)
    groups: dict[tuple[int, str], Counter[str]] = defaultdict(Counter)
    for case, verdict in verdicts:
        language = case.get("language") if sizes[case.get("language")] >= _FEW_CASES else None
        for group in (
            (0, "all"),
            (1, f"kind {case.get('kind', 'unstated')}"),
            (2, f"language {language or '(other)'}"),
        ):
            groups[group][verdict] += 1
    lines = [f"{'':20}{'cases':>7}{'right':>9}{'refused':>9}{'wrong':>9}"]
    for (_, name), counts in sorted(groups.items()):
        shares = "".join(f"{counts[verdict] / counts.total():9.1%}" for verdict in ("right", "refused", "wrong"))
        lines.append(f"{name:20}{counts.total():7}{shares}")
    return "\n".join(lines)
