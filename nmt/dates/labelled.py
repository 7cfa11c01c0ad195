"""A text's tokens with the network's labels, and the check that every token is accounted for."""

import re
from collections import defaultdict
from itertools import product

from nmt.dates import reasons
from nmt.dates.plan import Fields, Source, constant
from nmt.dates.tokens import Label, Token

# A word of one of these senses needs no role.
_PASSIVE = {"filler", "ordinal_ending", "ordinal_prefix", "at", "oclock", "time_mark", "past"}
_HARMLESS_MARKS = "/-.,:()'@_\\·;|[]\""
_SYMBOLS = {
    "month": "M", "day": "D", "weekday": "Weekday", "hour": "hh", "minute": "mm", "second": "ss", "fraction": "f",
    "period": "am", "zone": "Zone", "offset": "hhmm", "offset hour": "hh", "offset minute": "mm", "sign": "±",
    "amount": "N", "week": "ww", "day of week": "d", "day and year": "DDYYYY",
}  # fmt: skip


class RefusedError(Exception):
    """The labels do not make a date. The argument is the reason."""

    def __init__(self, reason: str = reasons.NO_DATE) -> None:
        super().__init__(reason)


class Labelled:
    """Hands out each role's tokens once, so that a role that no rule took is noticed."""

    def __init__(self, tokens: list[Token], labels: list[Label]) -> None:
        self.tokens = tokens
        self.roles = dict(labels)
        self._left: dict[str, list[Token]] = defaultdict(list)
        for index, role in labels:
            self._left[role].append(tokens[index])
        marked = {"unit hour" if role == "clock" else f"unit {role}" for role in self._left}  # as in "19h30" and "3日"
        for index, token in enumerate(tokens):
            harmless = token.senses.keys() & (_PASSIVE | marked) or (not token.senses and token.text in _HARMLESS_MARKS)
            if index not in self.roles and not harmless:
                raise RefusedError

    def take(self, role: str) -> Token | None:
        """Take the token of a role that may appear once."""
        found = self.take_all(role)
        if len(found) > 1:
            raise RefusedError
        return found[0] if found else None

    def take_all(self, role: str) -> list[Token]:
        """Take all tokens of a role."""
        return self._left.pop(role, [])

    def peek(self, role: str) -> list[Token]:
        """Return the tokens of a role that are not yet taken."""
        return self._left.get(role, [])

    def finish(self) -> None:
        """Refuse the text if any role is left."""
        if self._left:
            raise RefusedError

    def between(self, first: Token, second: Token) -> list[Token]:
        """Return the tokens between two tokens."""
        return [token for token in self.tokens if first.end <= token.start < second.start]

    def format(self, symbols: dict[int, str]) -> str:
        """Describe the text, such as "D de Month de YYYY". `symbols` names some tokens, by their start."""
        parts, end = [], self.tokens[0].start
        for index, token in enumerate(self.tokens):
            role = self.roles.get(index)
            if token.start in symbols:
                symbol = symbols[token.start]
            elif role is None:
                symbol = "th" if token.senses.keys() == {"ordinal_ending"} else re.sub("^t$", "T", token.text)
            elif role == "year":
                symbol = "Year" if token.senses else "Y" * len(token.text)
            elif role == "clock":
                symbol = "hhmmss"[: len(token.text)]
            else:
                symbol = "Month" if role == "month" and token.senses else _SYMBOLS.get(role, role.title())
            parts.append(" " * (token.start > end) + symbol)
            end = token.end
        return "".join(parts)


def numbers(token: Token, *senses: str, lengths: tuple[int, ...] = (1, 2)) -> list[Source]:
    """Return what a token can stand for: its digits, or the values of the first of `senses` that it has."""
    if token.digit >= 0 and len(token.text) in lengths:
        return [[0, token.digit, len(token.text)]]
    for sense in senses:
        if sense in token.senses:
            return [constant(value) for value in token.senses[sense]]
    raise RefusedError


def cut(token: Token, *widths: tuple[str, int]) -> dict[str, Source]:
    """Cut a run of digits into as many of the named fields as it holds."""
    fields, used = {}, 0
    for name, width in widths:
        if used < len(token.text):
            fields[name] = [0, token.digit + used, width]
            used += width
    if token.digit < 0 or used != len(token.text):
        raise RefusedError
    return fields


def each(**options: list[Source]) -> list[Fields]:
    """Return every combination of the options. An underscore in a name stands for a space."""
    names = [name.replace("_", " ") for name in options]
    return [dict(zip(names, sources, strict=True)) for sources in product(*options.values())]


def combine(*parts: list[Fields]) -> list[Fields]:
    """Return every way to take one alternative from each part. No two parts may give the same field."""
    telling = [part for part in parts if part != [{}]]
    if len(telling) == 1:
        return telling[0]
    combined = []
    for choice in product(*telling):
        merged = {name: source for fields in choice for name, source in fields.items()}
        if len(merged) < sum(map(len, choice)):
            raise RefusedError
        combined.append(merged)
    return combined
