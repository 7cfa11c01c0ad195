"""Random labelled pieces of text in one language: the parts that generated dates are made of."""

import random
from collections import defaultdict
from collections.abc import Callable

import babel

from nmt.dates.tokens import Senses, word_features

Piece = tuple[str, str | None]  # folded text with its digits hidden, and its role if it has one
Text = list[Piece]

SPACE: Text = [(" ", None)]


class MissingWordError(Exception):
    """The language has no word of the sense that a form needs."""


def plain(text: str) -> Text:
    """Return text that plays no role."""
    return [(text, None)] if text else []


def digits(length: int, role: str | None = None) -> Text:
    """Return a run of hidden digits."""
    return [("9" * length, role)]


def spaced(*parts: Text) -> Text:
    """Join the parts that are not empty with spaces."""
    return [piece for part in parts if part for piece in (*SPACE, *part)][1:]


class Writer:
    """Draws words of one language."""

    def __init__(
        self, language: str, table: dict[str, Senses], locales: list[babel.Locale], rng: random.Random
    ) -> None:
        self.language, self.table, self.locales, self.rng = language, table, locales, rng
        self._words: dict[str, list[str]] = defaultdict(list)
        by_features: dict[str, dict[int, str]] = defaultdict(dict)
        for key, senses in table.items():
            for sense in sorted(senses.keys() - {"period"} if "day" in senses else senses):  # "tonight" is a day first
                self._words[sense].append(key)
                by_features[sense][word_features(*senses)] = key
        self._unlike = {sense: list(keys.values()) for sense, keys in by_features.items()}

    def has(self, sense: str) -> bool:
        """Say whether any word has this sense."""
        return sense in self._words

    def chance(self, probability: float) -> bool:
        """Return True with this probability."""
        return self.rng.random() < probability

    def pick(self, *forms: tuple[float, Callable[[], Text]]) -> Text:
        """Write one of the weighted forms."""
        weights, writers = zip(*forms, strict=True)
        text: Text = self.rng.choices(writers, weights)[0]()
        return text

    def mark(self, *choices: str) -> Text:
        """Return one of the given separators."""
        return plain(self.rng.choice(choices))

    def word(self, sense: str, role: str | None = None) -> Text:
        """Return a word of this sense. Words with several senses are few but hard, so they are favoured."""
        if not self.has(sense):
            raise MissingWordError
        return [(self.rng.choice((self._unlike if self.chance(0.35) else self._words)[sense]), role)]

    def maybe(self, probability: float, sense: str = "filler", role: str | None = None) -> Text:
        """Return a word of this sense, or nothing."""
        return self.word(sense, role) if self.has(sense) and self.chance(probability) else []

    def fillers(self, probability: float) -> Text:
        """Return up to three words that change nothing."""
        if not self.chance(probability):
            return []
        return spaced(self.maybe(1), self.maybe(0.25), self.maybe(0.04))

    def small(self, role: str | None = None, spelled: float = 0) -> Text:
        """Return a number below 100, in digits or spelled out."""
        return self.maybe(spelled, "number", role) or digits(self.rng.choice((1, 2, 2)), role)

    def either_way(self, first: Text, second: Text, probability: float = 0.5) -> Text:
        """Join two parts, in the given order with this probability."""
        return spaced(first, second) if self.chance(probability) else spaced(second, first)
