"""What each word can be, in which languages. It is built at training time and kept in the checkpoint."""

import json
import zipfile
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from nmt.dates.atoms import Atom
from nmt.dates.tokens import SPACED, Senses, Token, digit_features, mark_features, word_features
from nmt.errors import NmtError

LEXICON_NAME = "lexicon.zip"
COMMON = "common"  # the table of words that belong to no language: T, UTC, pm
MENDED_LETTERS = 6  # shorter month names are too like other words to be mended
_INSIDE_PHRASES = ".-'\"/·"
_LONGEST_PHRASE = 32  # in atoms
_LANGUAGE_ALIASES = {"no": "nb", "tl": "fil", "iw": "he", "in": "id"}

Piece = tuple[str, int, int]  # a text or a key, its first atom, and the atom after its last


class Locale(NamedTuple):
    """How a locale writes dates."""

    language: str
    numeric_orders: list[str]  # the likeliest first
    worded_order: str


class Lexicon:
    """A zip of JSON tables, each read when first needed."""

    def __init__(self, folder: Path) -> None:
        self._archive = zipfile.ZipFile(folder / LEXICON_NAME)
        self._tables: dict[str, Any] = {}

    def table(self, name: str) -> Any:
        """Return a language's words, or one of the tables that span languages."""
        if name not in self._tables:
            self._tables[name] = json.loads(self._archive.read(f"{name}.json"))
        return self._tables[name]

    def locale(self, name: str) -> Locale:
        """Look up a locale, falling back from an unknown region to its language."""
        language, *rest = name.partition(".")[0].lower().replace("-", "_").split("_")
        language = _LANGUAGE_ALIASES.get(language, language)
        locales = self.table("locales")
        for parts in (rest, rest[:2], rest[:1], []):
            if found := locales.get("_".join([language, *parts])):
                return Locale(language, *found)
        raise NmtError(f"The locale {name} is not known. A locale looks like es, en_GB or pt-BR.")

    def tiers(self, atoms: list[Atom], hinted: str | None) -> Iterator[list[str]]:
        """Yield the languages that a text may be in, the likeliest group first."""
        yield [COMMON]
        if all(atom.kind != "word" for atom in atoms):
            return
        if hinted:
            yield [hinted]
        if hinted != "en":
            yield ["en"]
        index, common = self.table("index"), self.table(COMMON)
        words = [atom.text for atom in atoms if atom.kind == "word"]
        words = [word for word in words if word not in common] or words
        languages = set.intersection(*(set(index.get(word, "").split()) for word in words)) - {COMMON, hinted, "en"}
        yield sorted(languages & self.main_languages)
        yield sorted(languages - self.main_languages)

    @cached_property
    def main_languages(self) -> set[str]:
        """The languages that have word tables of our own beside CLDR's."""
        return set(self.table("main"))

    def tokens(self, atoms: list[Atom], language: str) -> list[Token] | None:
        """Group atoms into the phrases of `language`, longest first. Return None if it lacks a word."""
        table: dict[str, Senses] = self.table(language)
        if (pieces := _segment(atoms, 0, table, set())) is None:
            return None
        tokens: list[Token] = []
        digits = 0
        for text, first, after in pieces:
            kind, _, start, _ = atoms[first]
            spaced, end = SPACED if first and atoms[first - 1].end < start else 0, atoms[after - 1].end
            if text == "." and tokens and tokens[-1].senses.keys() - {"oclock"} == {"at"}:
                continue  # it only ends the abbreviation in "kl. 15"
            if kind == "word":
                tokens.append(Token(text, start, end, word_features(*table[text]) | spaced, table[text]))
            elif kind == "mark":
                tokens.append(Token(text, start, end, mark_features(text) | spaced, {}))
            else:
                tokens.append(Token(text, start, end, digit_features(len(text)) | spaced, {}, digits))
                digits += len(text)
        return tokens

    def mend(self, atoms: list[Atom]) -> list[Atom] | None:
        """Replace the one word that no language has with the month name that is one slip away, if there is one."""
        index = self.table("index")
        unknown = [atom for atom in atoms if atom.kind == "word" and atom.text not in index]
        if len(unknown) != 1 or not MENDED_LETTERS - 1 <= len(word := unknown[0].text) <= 20:
            return None
        near = {found for variant in _without_a_letter(word) for found in self._month_slips.get(variant, ())}
        near = {(month, name) for month, name in near if _one_slip_apart(word, name)}
        if len({month for month, _ in near}) != 1:
            return None
        english = self.table("en")
        _, name = min(near, key=lambda found: (found[1] not in english, found))
        return [atom._replace(text=name) if atom is unknown[0] else atom for atom in atoms]

    @cached_property
    def _month_slips(self) -> dict[str, list[tuple[int, str]]]:
        slips: dict[str, list[tuple[int, str]]] = {}
        for name, month in self.table("mendable").items():
            for variant in _without_a_letter(name):
                slips.setdefault(variant, []).append((month, name))
        return slips


def _segment(atoms: list[Atom], first: int, table: dict[str, Senses], dead: set[int]) -> list[Piece] | None:
    """Cover the atoms from `first` on, or return None. `dead` collects the places from which that cannot be done."""
    pieces = []
    while first < len(atoms) and atoms[first].kind != "word":
        pieces.append((atoms[first].text, first, first + 1))
        first += 1
    if first == len(atoms):
        return pieces
    if first not in dead:
        for phrase in _phrases_at(atoms, first, table):
            if (rest := _segment(atoms, phrase[2], table, dead)) is not None:
                return [*pieces, phrase, *rest]
        dead.add(first)
    return None


def _phrases_at(atoms: list[Atom], first: int, table: dict[str, Senses]) -> list[Piece]:
    """Return the phrases that start at an atom, the likeliest first."""
    key, phrases = "", []
    for after, atom in enumerate(atoms[first : first + _LONGEST_PHRASE], start=first + 1):
        if atom.kind == "word":
            key += atom.text
            if key in table:
                phrases.append((key, first, after))
        elif atom.text not in _INSIDE_PHRASES:
            break
    phrases.reverse()
    if (
        len(phrases) > 1
        and first
        and (atoms[first - 1].kind == "digits" or "number" in table.get(atoms[first - 1].text, ()))
    ):
        # A unit clings to its number: "4 bulan lalu" is not 4 and "last month", nor "29일 월" 29 and "January".
        units = {sense for key, _, _ in phrases[1:] for sense in table[key] if sense.startswith("unit")}
        swallowing = {"day", "shifted", *["month"] * ("unit day" in units)} if units else set()
        phrases.sort(key=lambda phrase: not swallowing.isdisjoint(table[phrase[0]]))
    return phrases


def _without_a_letter(word: str) -> set[str]:
    return {word[:index] + word[index + 1 :] for index in range(len(word) + 1)}


def _one_slip_apart(word: str, name: str) -> bool:
    """Of two words that are equal once each may lose a letter: is it one letter added, lost, changed or swapped?"""
    if len(word) != len(name):
        return True
    differing = [index for index, (ours, theirs) in enumerate(zip(word, name, strict=True)) if ours != theirs]
    return len(differing) == 1 or (differing[-1] - differing[0] == 1 and sorted(word) == sorted(name))
