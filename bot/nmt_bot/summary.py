"""A CSV job's report, as a message."""

from collections import Counter

from nmt_bot.texts import Texts, literal
from nmt_worker.csv_job import ColumnReport, CsvReport

_MOST_LISTED = 5


def summarize(report: CsvReport, texts: Texts) -> tuple[str, str]:
    """Return a heading and the details."""
    lines = [line for column in report.columns for line in _describe(column, texts)]
    lines += [literal(texts.relay(note)) for note in report.notes]
    if report.rejected:
        lines.append(texts("see_rejects"))
    encoding, delimiter = texts.relay(report.encoding), repr(report.delimiter)[1:-1]
    return texts("file_done", rows=report.rows, encoding=encoding, delimiter=delimiter), "\n".join(lines)


def _describe(column: ColumnReport, texts: Texts) -> list[str]:
    name = " → ".join(map(literal, filter(None, (column.name, column.new_name))))
    counts = {"converted": column.converted, "missing": column.missing, "rejected": column.rejected}
    details = _tally(column.formats, "read_as" if column.kind == "dates" else "translated", texts)
    details += [literal(texts.relay(evidence)) for evidence in column.evidence]
    details += _tally(column.reasons, "rejected_for", texts)
    return [texts(f"column_{column.kind}", name=name, **counts), *(f"- {detail}" for detail in details)]


def _tally(counts: Counter[str], key: str, texts: Texts) -> list[str]:
    listed = counts.most_common(_MOST_LISTED)
    lines = [texts(key, count=count, what=literal(texts.relay(what))) for what, count in listed]
    if rest := counts.total() - sum(count for _, count in listed):
        lines.append(texts(f"{key}_others", count=rest))
    return lines
