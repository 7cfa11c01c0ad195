"""Text that looks like a date and is not one. Only its verdict is labelled."""

import re
from collections.abc import Callable

from nmt.dates.tokens import FEATURES
from nmt.training.dates import days, times
from nmt.training.dates.writer import SPACE, Text, Writer, digits, plain, spaced

# Phone numbers, addresses, versions, amounts, scores and codes. Each `n` is a run of one or two digits.
_IDENTIFIERS = """
999-999-9999|(999) 999-9999|+n 999 999 9999|999-99-9999|99999-9999|99 99 99 99 99|999 999 999|9999-9999|n.n.n.n
999.999.n.n|9.9.9|9.99.9|n.n.999|999/n/n|999-n-n|n/n/999|n/9999/n|n_n_n|n_n|n-n|n n|n|n.n, n.n, n.n|n, n, n|n,999
n,999.99|999.99|9999.99999|9999.999|9999,99|n.9999.n|$9999|9999%|-9999|+9999|#9999|9999+|9999?|9999-999|9999-n-n-n
9999.n.n.n|9999/9999|999999999|9999999999|99999999999|9999999999999|n:n:n:n:n|9999-99-99-99:99|n/n-n|n.n-n|n-n/n
n.n n|n n/n|n.n/n|n/n.n|n:9|9999 n|n 9999|99999999-n|999999-9999|99999999.99|<9999|9999 9999 9999 9999|99.99.99.99.99
999|99999|n.n|n,n|9999999
"""
_IDENTIFIER_PATTERNS = re.split(r"[|\n]", _IDENTIFIERS.strip())
_SENSES = [
    name for name in FEATURES if name[0].isalpha() and not name.startswith(("digits", "start", "spaced", "other"))
]


def write(w: Writer, date: Callable[[], Text]) -> tuple[Text, str]:
    """Return a text with its verdict. `date` writes a real date, to be spoiled."""
    if w.chance(0.2):
        return _range(w, date), "range"
    if w.chance(0.05):
        return days.amounts(w), "duration"
    text = w.pick(
        (2, lambda: plain(re.sub("n", lambda _: "9" * w.rng.choice((1, 2)), w.rng.choice(_IDENTIFIER_PATTERNS)))),
        (4, lambda: spaced(*(_anything(w) for _ in range(w.rng.choice((1, 2, 2, 3, 3, 4, 5, 7)))))),
        (1.5, lambda: [p for _ in range(w.rng.randint(2, 6)) for p in _number(w) + w.mark(*"-./,: ")][:-1]),
        (3, lambda: w.either_way(date(), _stray(w))),
        (2, lambda: _interrupted(w, date())),
        (0.7, lambda: spaced(w.maybe(0.5), w.small(), w.maybe(0.6, "ordinal_ending"), w.maybe(0.3, "weekday"))),
        (
            0.5,
            lambda: spaced(w.word(w.rng.choice(("next", "last", "this"))), w.rng.choice([w.small(), days.amounts(w)])),
        ),
        (
            0.4,
            lambda: w.either_way(
                w.word(w.rng.choice(("ago", "ahead"))), w.word(f"unit {w.rng.choice(('year', 'day'))}")
            ),
        ),
    )
    return text, "no date"


def _range(w: Writer, date: Callable[[], Text]) -> Text:
    link = (
        SPACE + w.word("range") + SPACE if w.has("range") and w.chance(0.4) else w.mark("-", " - ", " - ", "~", " ~ ")
    )
    form = w.rng.choice((date, lambda: days.numeric(w), lambda: days.partial(w), lambda: days.yearless(w)))
    day, month, year = w.small(), w.word("month"), digits(4) if w.chance(0.7) else []
    clock = w.small() + plain(":") + digits(2)
    return w.pick(
        (4, lambda: spaced(w.maybe(0.15, "range"), form() + link + form())),
        (0.7, lambda: date() + w.mark(" ", ", ", "/", " / ") + date()),
        (2, lambda: spaced(w.small() + link + day, w.maybe(0.2), month, year)),
        (2, lambda: spaced(month, w.small() + link + day + plain("," * w.chance(0.6)), digits(4))),
        (0.7, lambda: spaced(month + link + w.word("month"), year)),
        (0.5, lambda: digits(4) + link + digits(4)),
        (0.5, lambda: w.small() + link + days.numeric(w)),
        (2, lambda: spaced(days.full(w) if w.chance(0.7) else [], clock + link + clock)),
        (1, lambda: spaced(days.relative(w) if w.chance(0.5) else [], w.small() + link + times.alone(w))),
        (0.5, lambda: w.word("weekday") + link + w.word("weekday")),
        (0.5, lambda: w.small() + link + days.counted(w)),
    )


def _number(w: Writer) -> Text:
    return digits(w.rng.choice((1, 1, 2, 2, 2, 3, 3, 4, 4, 5, 6, 7, 8)))


def _anything(w: Writer) -> Text:
    return w.maybe(0.7, w.rng.choice(_SENSES)) or (_number(w) if w.chance(0.85) else w.mark(*"-/.:+#"))


def _stray(w: Writer) -> Text:
    sense = w.rng.choice(("number", "month", "ago", "ahead", "range", "next", "ordinal", "to"))
    return w.maybe(0.45, sense) or (_number(w) if w.chance(0.85) else w.mark("?", "<", "%", "~"))


def _interrupted(w: Writer, text: Text) -> Text:
    cut = w.rng.randrange(len(text))
    return [*text[:cut], *SPACE, *digits(w.rng.choice((1, 2, 3, 3, 5))), *w.mark(" ", "-", "/", "."), *text[cut:]]
