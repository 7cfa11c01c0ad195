"""Generate labelled examples, as the network sees them."""

import random
from collections import Counter, defaultdict
from dataclasses import dataclass

from nmt.dates.atoms import split
from nmt.dates.lexicon import Lexicon
from nmt.dates.tokens import MAX_TOKENS, Label, to_symbol
from nmt.training.dates import cldr, days, non_dates, times
from nmt.training.dates.writer import MissingWordError, Text, Writer, plain, spaced

_UNSPACED_LANGUAGES = ("zh", "yue", "ja", "th", "ko")
_NON_DATE_SHARE = 0.22


@dataclass(frozen=True)
class Example:
    """A sequence of token features, the symbols to emit for it, and how often it was generated."""

    features: tuple[int, ...]
    symbols: tuple[int, ...]
    count: int


def generate(lexicon: Lexicon, count: int, seed: int) -> list[Example]:
    """Write `count` texts and return the distinct examples among them."""
    rng = random.Random(seed)
    locales = cldr.locales_by_language()
    writers = [Writer(language, lexicon.table(language), group, rng) for language, group in locales.items()]
    weights = [
        200
        if w.language == "en"
        else 60
        if w.language in ("zh", "ja", "ko")
        else 20
        if w.language in lexicon.main_languages
        else 1
        for w in writers
    ]

    readings: dict[tuple[int, ...], Counter[tuple[int, ...]]] = defaultdict(Counter)
    for w in rng.choices(writers, weights, k=count):
        try:
            text, verdict = non_dates.write(w, lambda: _date(w)) if w.chance(_NON_DATE_SHARE) else (_date(w), "end")  # noqa: B023
        except MissingWordError:
            continue
        if labelled := _label(lexicon, w, _respace(w, text), verdict):
            readings[labelled[0]][tuple(map(to_symbol, labelled[1]))] += 1

    examples = []
    for features, counts in readings.items():
        # Spoiling a date sometimes makes another one, so a date outvotes several refusals.
        symbols = max(counts, key=lambda s: counts[s] * (4 if len(s) > 1 else 1))
        examples.append(Example(features, symbols, counts[symbols]))
    return examples


def _date(w: Writer) -> Text:
    rich = 1 if w.has("ordinal_ending") or w.has("next") else 0.25  # the language has a table of our own
    text = w.pick(
        (16 * rich, lambda: days.full(w)),
        (8, lambda: days.standard(w)),
        (5 * rich, lambda: days.partial(w)),
        (6 * rich, lambda: days.yearless(w)),
        (12 * rich, lambda: days.relative(w)),
        (9, lambda: days.counted(w)),
        (4 * rich, lambda: times.alone(w)),
        (9 * rich, lambda: times.machine(w)),
        (22 * rich, lambda: times.beside(w, days.full(w), complete=True)),
        (3, lambda: times.beside(w, _full_standard(w), complete=True)),
        (4 * rich, lambda: times.beside(w, days.yearless(w), complete=False)),
        (6 * rich, lambda: times.beside(w, days.relative(w), complete=False)),
        (6 * rich, lambda: times.beside(w, w.word("day", "anchor"), complete=False)),
        (1.5 * rich, lambda: times.beside(w, days.counted(w), complete=False)),
    )
    if lead := w.fillers(0.14) or w.maybe(0.02, "at"):
        text = lead + w.mark(" ", " ", " ", " ", "'", ". ", ": ") + text
    if w.chance(0.1):
        text += w.mark(" ", " ", "", "'", "-", ". ") + (w.fillers(1) or plain("."))
    if w.chance(0.02):
        opening, closing = w.rng.choice(("()", "''"))
        text = plain(opening) + text + plain(closing)
    return text + plain(w.rng.choice("....,") * w.chance(0.07))


def _full_standard(w: Writer) -> Text:
    text = days.standard(w)
    if sum(role in ("bare", "year", "month", "day") for _, role in text) < 3:
        raise MissingWordError
    return text


def _respace(w: Writer, text: Text) -> Text:
    """Drop spaces as the script or a hasty writer would, and add stray ones."""
    drop = (0.6 if w.language in ("ko", "th") else 0.92) if w.language in _UNSPACED_LANGUAGES else 0.04
    result: Text = []
    for index, (piece, role) in enumerate(text):
        if piece == " " and 0 < index < len(text) - 1:
            before, after = text[index - 1][0][-1], text[index + 1][0][0]
            if before.isalpha() != after.isalpha() or (drop > 0.5 and before.isalpha()):
                if w.chance(drop):
                    continue
            elif before == "," and w.chance(0.1):
                continue
        result = spaced(result, [(piece, role)]) if w.chance(0.004) else [*result, (piece, role)]
    return result


def _label(lexicon: Lexicon, w: Writer, text: Text, verdict: str) -> tuple[tuple[int, ...], list[Label]] | None:
    """Tokenise a text as serving would. Return None if its pieces ran together into other tokens."""
    tokens = lexicon.tokens(split("".join(piece for piece, _ in text)), w.language)
    if not tokens or len(tokens) > MAX_TOKENS:
        return None
    indexes = {(token.start, token.end): index for index, token in enumerate(tokens)}
    labels, start = [], 0
    for piece, role in text if verdict == "end" else ():
        if role:
            if (index := indexes.get((start, start + len(piece)))) is None:
                return None
            labels.append((index, role))
        start += len(piece)
    return tuple(token.features for token in tokens), [*labels, (-1, verdict)]
