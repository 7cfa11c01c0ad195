"""Read shapes: find their language, have the network label their tokens, and make plans of the labels."""

import threading
from collections.abc import Generator
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from nmt.checkpoint import BUNDLED_DATES, Manifest
from nmt.dates import reasons
from nmt.dates.atoms import Atom, fold, split
from nmt.dates.chance import is_convincing
from nmt.dates.labelled import RefusedError
from nmt.dates.lexicon import COMMON, Lexicon, Locale
from nmt.dates.network import Network
from nmt.dates.plan import Plan, Reading, ReadShapes, refusal
from nmt.dates.planning import make_plans
from nmt.dates.shapes import SCRIPT_TAG, Shapes, plain_digits
from nmt.dates.tokens import FEATURES, MAX_TOKENS, ROLES, Label, Token
from nmt.errors import NmtError

if TYPE_CHECKING:
    from nmt.attention_map import AttentionMap

__all__ = ["DateReader", "ReadShapes", "Reading", "bundled_reader"]

Features = tuple[int, ...]

_CACHED = 50_000


class DateReader:
    """A loaded date checkpoint. It remembers the shapes that it has read, and threads may share it."""

    def __init__(self, folder: Path = BUNDLED_DATES) -> None:
        manifest = Manifest.read(folder)
        if manifest.kind != "date-reader":
            raise NmtError(f"{folder} holds a {manifest.kind} checkpoint, not a date reader.")
        if manifest.settings != {"features": list(FEATURES), "roles": list(ROLES)}:
            raise NmtError(f"The date reader in {folder} has features or roles that this release does not know.")
        self._lexicon, self._network = Lexicon(folder), Network(folder)
        self._readings: dict[tuple[str, str | None], Reading] = {}
        self._labels: dict[Features, list[Label]] = {}
        self._lock = threading.Lock()

    def read(self, shapes: list[str], locale: str | None) -> list[Reading]:
        """Return the reading of each shape."""
        with self._lock:
            if len(self._readings) > _CACHED:
                self._readings.clear()
                self._labels.clear()
            known = self._lexicon.locale(locale) if locale else None
            # Each search pauses when it needs labels, so that the network runs on all of them at once.
            searches = {shape: self._search(shape, known) for shape in shapes if (shape, locale) not in self._readings}
            while searches:
                wanted: set[Features] = set()
                for shape, search in list(searches.items()):
                    try:
                        wanted.update(next(search))
                    except StopIteration as done:
                        self._readings[shape, locale] = done.value
                        del searches[shape]
                self._labels |= self._network.label(sorted(wanted))
            return [self._readings[shape, locale] for shape in shapes]

    def attention(self, text: str, locale: str | None = None) -> "AttentionMap":
        """Return where the decoder looked as it labelled `text`."""
        from nmt.attention_map import AttentionMap

        [shape] = Shapes.of_texts([text]).shapes
        [reading] = self.read([shape], locale)
        if not reading["plans"]:
            raise NmtError(f"There is nothing to plot. {reading['reason']}")
        atoms, language = split(fold(shape.partition(SCRIPT_TAG)[0])), reading["plans"][0]["languages"][0]
        tokens = self._lexicon.tokens(atoms, language) or self._lexicon.tokens(
            self._lexicon.mend(atoms) or [], language
        )
        labels, weights = self._network.attend(_features(tokens or []))
        folded = fold(plain_digits(text))
        return AttentionMap([folded[t.start : t.end] for t in tokens or []], [role for _, role in labels], weights)

    def _search(self, shape: str, locale: Locale | None) -> Generator[list[Features], None, Reading]:
        written = shape.partition(SCRIPT_TAG)[0]
        if len(written) > reasons.MAX_CHARACTERS:
            return refusal(reasons.TOO_LONG)
        folded = fold(written)
        atoms = split(folded)
        # Folding makes digits of superscripts and fractions, which must not join a date's own.
        if sum(map(str.isdigit, folded)) != written.count("9"):
            return refusal(reasons.NO_DATE)
        reading = yield from self._search_languages(atoms, locale, shape, mended=False)
        if (
            reading["reason"] == reasons.UNKNOWN_WORDS
            and written.count("9") > 2
            and (mended := self._lexicon.mend(atoms))
        ):
            second = yield from self._search_languages(mended, locale, shape, mended=True)
            return second if second["plans"] else reading
        return reading

    def _search_languages(
        self, atoms: list[Atom], locale: Locale | None, shape: str, *, mended: bool
    ) -> Generator[list[Features], None, Reading]:
        written, _, script = shape.partition(SCRIPT_TAG)
        reason, hinted = reasons.UNKNOWN_WORDS, locale.language if locale else None
        trusted = {COMMON, "en", hinted} if hinted else {COMMON, *self._lexicon.main_languages}
        for languages in self._lexicon.tiers(atoms, hinted):
            views = [(name, tokens) for name in languages if (tokens := self._lexicon.tokens(atoms, name))]
            if any(_names_a_calendar(tokens, written) for _, tokens in views):
                return refusal(reasons.OTHER_CALENDAR)
            views = [(name, tokens) for name, tokens in views if len(tokens) <= MAX_TOKENS]
            if unlabelled := [features for _, tokens in views if (features := _features(tokens)) not in self._labels]:
                yield unlabelled
            plans: list[Plan] = []
            for language, tokens in views:
                reason = reasons.NO_DATE if reason == reasons.UNKNOWN_WORDS else reason
                try:
                    found = make_plans(tokens, self._labels[_features(tokens)], language, locale, script)
                except RefusedError as refused:
                    reason = str(refused) if reason == reasons.NO_DATE else reason
                    continue
                for plan in found:
                    if is_convincing(plan, tokens, trusted=language in trusted, mended=mended, hinted=hinted):
                        _add(plans, plan)
            if plans:
                return {"plans": plans, "reason": None}
            saw_month = languages == [hinted] and any("month" in token.senses for _, own in views for token in own)
            if saw_month or reason not in (reasons.UNKNOWN_WORDS, reasons.NO_DATE):
                break  # one language has understood it, and others would only twist it
        return refusal(
            reason if any(atom.kind == "word" for atom in atoms) or reason == reasons.RANGE else reasons.NO_DATE
        )


@cache
def bundled_reader() -> DateReader:
    """Return the reader that comes with the package."""
    return DateReader()


def _names_a_calendar(tokens: list[Token], written: str) -> bool:
    """Say whether a word names another calendar. Vietnamese "âm" does, but a leading "am" with no accent is German."""
    is_german = bool(tokens) and tokens[0].text == "am" and "am" in written.lower()
    return any("other_calendar" in token.senses for token in tokens[is_german:])


def _features(tokens: list[Token]) -> Features:
    return tuple(token.features for token in tokens)


def _add(plans: list[Plan], plan: Plan) -> None:
    for other in plans:
        if other["fields"] == plan["fields"]:
            other["languages"] += plan["languages"]
            return
    plans.append(plan)
