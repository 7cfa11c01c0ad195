"""Read one date, or a column of them."""

from collections.abc import Iterable
from datetime import date

from nmt.dates.atoms import fold
from nmt.dates.column import Column
from nmt.dates.hints import Hints
from nmt.dates.plan import ReadShapes
from nmt.dates.resolve import cautious, clock_of, narrow, resolve
from nmt.dates.result import DateResult, Field
from nmt.dates.shapes import Shapes, plain_digits


def normalize_date(
    text: str, locale: str | None = None, order: str | None = None, today: date | None = None
) -> DateResult:
    """Turn a human-written date into ISO 8601, or say why it is ambiguous or invalid.

    >>> normalize_date("3 de mayo de 1979").iso
    '1979-05-03'
    """
    return normalize_one(text, Hints(locale, order, today), _bundled())


def normalize_dates(
    texts: Iterable[str | None],
    locale: str | None = None,
    order: str | None = None,
    today: date | None = None,
    years_from: int | None = None,
) -> list[DateResult]:
    """Read a column of dates, whose values share their evidence. None and NaN are blanks.

    >>> [result.iso for result in normalize_dates(["03.05.2021", "27.04.2021"])]
    ['2021-05-03', '2021-04-27']
    """
    if isinstance(texts, str):
        raise TypeError("normalize_dates takes a list of texts. For one text, call normalize_date.")
    cells = [text if isinstance(text, str) else "" if text is None else str(text) for text in texts]
    return normalize_column(cells, Hints(locale, order, today, years_from), _bundled())


def normalize_one(text: str, hints: Hints, read: ReadShapes) -> DateResult:
    """Read one date with the given reader."""
    batch = Shapes.of_texts([text])
    [reading] = read(batch.shapes, hints.locale)
    return resolve(batch, [cautious(narrow(reading, hints))], clock_of(hints)).results()[0]


def normalize_column(texts: list[str], hints: Hints, read: ReadShapes) -> list[DateResult]:
    """Read a column with the given reader."""
    batch, column = Shapes.of_texts(texts), Column(hints, read)
    column.observe(batch)
    column.settle()
    return column.resolve(batch).results()


def explain(text: str, hints: Hints, read: ReadShapes, result: DateResult) -> list[Field]:
    """Return the piece of `text` behind each field of its `result`, in lower case and without accents."""
    [reading] = read(Shapes.of_texts([text]).shapes, hints.locale)
    plans = sorted(reading["plans"], key=lambda plan: plan["format"] != result.format)
    if not plans:
        return []
    folded, fields, digits = fold(plain_digits(text)), [], 0
    names = {source[1]: name for name, source in plans[0]["fields"].items() if source[2] and result.format}
    for start, end, role in plans[0]["roles"]:
        piece = folded[start:end]
        fields.append(Field(piece, names.get(digits, "number").removeprefix("short ") if role == "bare" else role))
        digits += len(piece) * piece.isdigit()
    return fields


def _bundled() -> ReadShapes:
    from nmt.dates.reader import bundled_reader  # a client whose workers read the shapes never loads the network

    return bundled_reader().read
