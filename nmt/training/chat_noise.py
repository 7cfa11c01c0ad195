"""Make clean sentence pairs look like chat: sloppy sources, and names, numbers and placeholders to copy."""

import random
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from functools import cache

from faker import Faker

from nmt.training.corpus import Pair

PLACEHOLDERS = [f"{{{index}}}" for index in range(10)]

_WORD = re.compile(r"[^\W\d_]{3,}")
_NUMBER = re.compile(r"\b\d+\b")
_PUNCTUATION = re.compile(r"[¿¡!?]|[,.;](?!\d)")
_NAME_LOCALES = [
    "en_US",
    "es_MX",
    "es_ES",
    "de_DE",
    "fr_FR",
    "it_IT",
    "pt_BR",
    "tr_TR",
    "fi_FI",
    "en_IN",
    "sw",
    "pl_PL",
]
_LAUGHTER = {"es": ["jaja", "jajaja", "jeje"], "en": ["haha", "hahaha", "hehe"]}
_SHORTHAND = {
    "es": {
        "que": "q k ke", "qué": "q k ke", "porque": "pq xq porq", "por qué": "pq xq", "también": "tb tmb",
        "por favor": "porfa xfa porfis", "para": "pa", "por": "x", "de": "d", "bien": "bn", "mucho": "muxo",
        "gracias": "grax grs", "estoy": "toy", "está": "ta", "mensaje": "msj", "fin de semana": "finde",
        "nada": "na nd", "quiero": "kiero", "no sé": "nose ns", "verdad": "vdd", "favor": "fa", "dónde": "dnd",
    },
    "en": {
        "you": "u ya", "your": "ur", "you're": "ur youre", "are": "r", "please": "pls plz", "thanks": "thx ty",
        "thank you": "ty thx", "because": "bc cuz", "going to": "gonna", "want to": "wanna", "people": "ppl",
        "i don't know": "idk dunno", "right now": "rn", "by the way": "btw", "tomorrow": "tmrw", "about": "abt",
        "really": "rly", "sorry": "sry", "though": "tho", "have to": "gotta", "message": "msg", "okay": "ok k",
        "in my opinion": "imo", "never mind": "nvm", "as soon as possible": "asap", "to be honest": "tbh",
    },
}  # fmt: skip
_SHORTENABLE = {
    language: re.compile(rf"\b({'|'.join(sorted(table, key=len, reverse=True))})\b(?!')", re.IGNORECASE)
    for language, table in _SHORTHAND.items()
}


class ChatNoise:
    """Rewrites a share of the pairs of one direction. Only the source is ever made sloppy."""

    def __init__(self, source: str, target: str, pairs: Iterable[Pair]) -> None:
        self._source, self._target = source, target
        self._dictionary: dict[str, set[str]] = defaultdict(set)  # from the pairs that are single words
        self._common: set[str] = set()  # words seen in lower case, which are therefore not names
        for text, translation in pairs:
            self._common.update(text.split())
            if text.isalpha() and translation.isalpha():
                self._dictionary[text].add(translation)
        self._names = _names()

    def __call__(self, pair: Pair, rng: random.Random) -> Pair:
        """Return the pair, often unchanged."""
        pair = self._swap_numbers(pair, rng)
        if rng.random() < 0.4:
            pair = self._swap_name(pair, rng)
        if len(pair[0]) < 90 and rng.random() < 0.04:
            pair = self._swap_word(pair, rng)
        if rng.random() < 0.08:
            pair = self._add_placeholders(pair, rng)
        if rng.random() < 0.004 and self._source in _LAUGHTER and self._target in _LAUGHTER:
            laughs = rng.choice(list(zip(_LAUGHTER[self._source], _LAUGHTER[self._target], strict=True)))
            pair = _attach(pair, laughs, rng)
        text, translation = pair
        if rng.random() < (0.2 if len(text) < 90 else 0.04):
            text = self._sloppy(text, rng)
        elif rng.random() < 0.1:
            text = _curl_quotes(text, rng)
        return text, translation

    def _swap_numbers(self, pair: Pair, rng: random.Random) -> Pair:
        def redraw(digits: str) -> str:  # 1 is kept, since it sets the grammatical number
            return digits if digits == "1" else str(rng.randrange(max(2, 10 ** (len(digits) - 1)), 10 ** len(digits)))

        numbers = _NUMBER.findall(pair[0])
        if not numbers or rng.random() < 0.5 or sorted(numbers) != sorted(_NUMBER.findall(pair[1])):
            return pair
        swaps = {number: redraw(number) for number in numbers}
        return _NUMBER.sub(lambda m: swaps[m[0]], pair[0]), _NUMBER.sub(lambda m: swaps[m[0]], pair[1])

    def _shared_names(self, pair: Pair) -> list[str]:
        words = (word for word in _WORD.findall(pair[0]) if word.istitle() and word.lower() not in self._common)
        return [word for word in words if _once_in_each(pair, (word, word))]

    def _swap_name(self, pair: Pair, rng: random.Random) -> Pair:
        if not (names := self._shared_names(pair)):
            return pair
        old, new = rng.choice(names), self._made_up(rng) if rng.random() < 0.3 else rng.choice(self._names)
        return _replace(pair, (old, old), (new, new))

    def _swap_word(self, pair: Pair, rng: random.Random) -> Pair:
        """Put a lower-case name in a word's place, since chat writes games and brands so."""
        if not (aligned := self._aligned_words(pair)):
            return pair
        new = self._made_up(rng).lower()
        return _replace(pair, rng.choice(aligned), (new, new))

    def _made_up(self, rng: random.Random) -> str:
        """Return a name that nobody has, as user names and games are."""
        return rng.choice(self._names)[: rng.randint(2, 5)] + rng.choice(self._names)[rng.randint(1, 3) :]

    def _aligned_words(self, pair: Pair) -> list[Pair]:
        aligned, target_words = [], set(_WORD.findall(pair[1]))
        for word in _WORD.findall(pair[0]):
            matches = sorted(self._dictionary.get(word, set()) & target_words)
            aligned += [(word, match) for match in matches[:1] if _once_in_each(pair, (word, match))]
        return aligned

    def _add_placeholders(self, pair: Pair, rng: random.Random) -> Pair:
        """Put placeholders where markup goes: for a name or a noun, around a word, or at either end."""
        mark = "\0"
        aligned = [(name, name) for name in self._shared_names(pair)] + self._aligned_words(pair)
        rng.shuffle(aligned)
        marks = (f"{mark}{index}" for index in range(len(PLACEHOLDERS)))
        for words in aligned[: rng.choice([1, 1, 2, 3])]:
            if words[0].istitle() or rng.random() < 0.3:
                pair = _replace(pair, words, (next(marks),) * 2)
            elif _once_in_each(pair, words):
                before, after = next(marks), next(marks)
                pair = _replace(pair, words, (f"{before} {words[0]} {after}", f"{before} {words[1]} {after}"))
        if not aligned or rng.random() < 0.25:
            pair = _attach(pair, (next(marks),) * 2, rng)
        # Serving numbers its placeholders from left to right.
        found = re.compile(mark + r"\d")
        names = dict(zip(found.findall(pair[0]), PLACEHOLDERS, strict=False))
        return found.sub(lambda m: names.get(m[0], ""), pair[0]), found.sub(lambda m: names.get(m[0], ""), pair[1])

    def _sloppy(self, text: str, rng: random.Random) -> str:
        if self._source in _SHORTHAND and rng.random() < 0.3:
            table = _SHORTHAND[self._source]
            text = _SHORTENABLE[self._source].sub(lambda m: rng.choice(table.get(m[0].lower(), m[0]).split()), text)
        if rng.random() < 0.6:
            text = "".join(c if c in "ñÑ" else unicodedata.normalize("NFD", c)[0] for c in text)
        if rng.random() < 0.3:
            text = text.replace("'", "")
        text = _PUNCTUATION.sub("", text) if rng.random() < 0.5 else text.replace("¿", "").replace("¡", "").rstrip(".")
        case = rng.random()
        return text.lower() if case < 0.7 else text.upper() if case < 0.73 else text


@cache
def _names() -> list[str]:
    fakers = [Faker(locale) for locale in _NAME_LOCALES]
    for faker in fakers:
        faker.seed_instance(0)
    return sorted({word for faker in fakers for _ in range(1500) for word in _WORD.findall(faker.name())})


def _once_in_each(pair: Pair, words: tuple[str, ...]) -> bool:
    return all(text.count(word) == 1 and word in _WORD.findall(text) for text, word in zip(pair, words, strict=True))


def _replace(pair: Pair, old: tuple[str, ...], new: tuple[str, ...]) -> Pair:
    return pair[0].replace(old[0], new[0]), pair[1].replace(old[1], new[1])


def _attach(pair: Pair, extra: tuple[str, ...], rng: random.Random) -> Pair:
    if rng.random() < 0.5:
        return f"{extra[0]} {pair[0]}", f"{extra[1]} {pair[1]}"
    return f"{pair[0]} {extra[0]}", f"{pair[1]} {extra[1]}"


def _curl_quotes(text: str, rng: random.Random) -> str:
    opening, closing = rng.choice([("“", "”"), ("«", "»")])
    return re.sub(r'(?<![^\s(¿¡])"', opening, text).replace('"', closing).replace("'", "’")
