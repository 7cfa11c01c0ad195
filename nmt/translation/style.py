"""Make chat spelling ordinary for the model, then give the translation the writer's capitals and punctuation."""

import re
import unicodedata

from nmt.translation import words

_WORD = re.compile(r"[^\W\d_]+(?:['’][^\W\d_]+)?")
_CAPITALS = re.compile(r"\b[A-ZÀ-ÞА-ЯЁ][A-ZÀ-ÞА-ЯЁ'’]+(?:,? [A-ZÀ-ÞА-ЯЁ'’]+\b)*\b")
_STRETCH = re.compile(r"([^\W\d_])\1\1+")
_NOT_STRETCHED = re.compile(r"(.)\1+|[ivxlc]{3,6}", re.IGNORECASE)  # www, a Roman numeral
_REPEATED_STOPS = re.compile(r"[?!]{2,}$")
_PADDING = re.compile(r"([?!¿¡])[?!¿¡]+|(\.\.\.)\.+")
_TRIPLES_ARE_SPELLING = {"de", "et", "ro", "ru"}  # Schifffahrt, copiii
_LONGEST_ACRONYM = 4
_CAPITALISES_NOUNS = {"de", "lb"}


def tidy(sentence: str, language: str) -> str:
    """Return the sentence without shouting, stretched words or shorthand."""
    text = unicodedata.normalize("NFC", sentence)
    if _is_shouted(text):
        text = text.capitalize()
    else:
        text = _CAPITALS.sub(lambda run: run[0].lower() if _is_stress(run[0], language) else run[0], text)
    if _STRETCH.search(text):
        text = _WORD.sub(lambda word: _unstretch(word[0], language), text)
    text = _PADDING.sub(r"\1\2", text)
    shorthand = words.shorthand(language)
    return " ".join(
        [
            word.replace(bare, shorthand[bare]) if (bare := word.strip("¿¡,.?!")) in shorthand else word
            for word in text.split()
        ]
    )


def imitate(sentence: str, translation: str, language: str) -> str:
    """Return the translation, which is in `language`, written as casually or as loudly as the sentence."""
    if not sentence.rstrip().endswith((".", "…", "。", '"', "”", "»", "।", "։", "።", "۔")):
        if translation.endswith((".", "。")) and not re.search(r"\.\w?\.$", translation):
            translation = translation[:-1].rstrip()
        if stops := _REPEATED_STOPS.search(sentence):
            translation = translation.rstrip("?!") + stops[0]
    if _is_shouted(sentence):
        return translation.upper()
    # A long acronym is taken for shouting, and the model copies it in lower case.
    if long := {word for run in _CAPITALS.findall(sentence) for word in run.split() if len(word) > _LONGEST_ACRONYM}:
        translation = _WORD.sub(lambda word: word[0].upper() if word[0].upper() in long else word[0], translation)
    if sentence[:1].islower() and language not in _CAPITALISES_NOUNS and (first := _WORD.match(translation)):
        is_name = first[0] in sentence or re.fullmatch("I(['’].*)?", first[0]) or first[0][1:] != first[0][1:].lower()
        if not is_name:
            translation = translation[0].lower() + translation[1:]
    return translation


def _is_shouted(sentence: str) -> bool:
    return sentence.isupper() and bool(re.search(r"[^\W\d_]{2}", sentence))


def _is_stress(run: str, language: str) -> bool:
    """Tell words in capitals from acronyms, such as US and WHO."""
    found, common = _WORD.findall(run.lower()), words.common(language)
    if len(found) == 1 and found[0] in ("am", "id", "it", "la", "un", "us", "who"):
        return False
    return any(word in common or len(word) > _LONGEST_ACRONYM for word in found)


def _unstretch(word: str, language: str) -> str:
    """Turn "holaaaa" into "hola" and "goooood" into "good"."""
    shortest = 4 if language in _TRIPLES_ARE_SPELLING else 3
    if (
        _NOT_STRETCHED.fullmatch(word)
        or word.isupper()
        or all(len(run[0]) < shortest for run in _STRETCH.finditer(word))
    ):
        return word
    single, double = _STRETCH.sub(r"\1", word), _STRETCH.sub(r"\1\1", word)
    return double if double.lower() in words.common(language) else single
