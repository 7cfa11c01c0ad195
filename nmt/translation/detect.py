"""Tell a text's language: rank all languages, and favour the ones that models were installed for."""

import math
import re
import threading
from collections import Counter
from collections.abc import Collection
from functools import cache, cached_property
from typing import Any, NamedTuple

from nmt.translation import words

# Evidence is measured in natural logarithms of odds.
# For a language that a model was installed for, in a text of one, two, and more words.
_FAVOUR = (math.log(30), math.log(10), math.log(5))
_RARITY = math.log(8)  # against a language that few people chat in, and that short texts match by chance
_COMMON_WORD = math.log(20)  # for each everyday word
_MAX_COMMON_WORDS = 3  # a larger lead would mostly show which list is longer
_DOUBTFUL = math.log(2)
_OVERWHELMING = math.log(1000)
_TRUSTED_BELOW_WORDS = 5
_SAMPLE_CHARACTERS = 1000

_WIDESPREAD = frozenset(
    "ar bg bn cs da de el en es fa fi fr he hi hu id it ja ko nl no pl pt ro ru sv th tr uk ur vi zh".split()  # noqa: SIM905
)
# Varieties that the detector tells apart and the models do not.
_PARENTS = {"ary": "ar", "arz": "ar", "grc": "el", "hbo": "he", "nn": "no", "uzs": "uz", "wuu": "zh", "yue": "zh"}
_NO_LANGUAGE = "zxx"
_WORD = re.compile(r"[¿¡]|[^\W\d_]+(?:'[^\W\d_]+)?")
_STRETCH = re.compile(r"(.)\1\1+")
_UNSPACED = re.compile("[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]")  # scripts that are written without spaces
_LOADING = threading.Lock()


class Guess(NamedTuple):
    """The likeliest language, and whether another is nearly as likely."""

    language: str
    doubtful: bool


class Detector:
    """Detects the language of prose that has been cleared of markup."""

    def __init__(self, favoured: Collection[str]) -> None:
        self._favoured = favoured

    def load(self) -> None:
        """Load the statistics now, and not when they are first needed."""
        _identifier()

    def guess(self, prose: str) -> Guess:
        """Return the likeliest language."""
        scores = self._scores(prose)
        first, second = sorted(scores, key=scores.__getitem__, reverse=True)[:2]
        return Guess(first, scores[first] - scores[second] < _DOUBTFUL)

    def confirm(self, prose: str, stated: str) -> str:
        """Return the language that the user stated, which only a whole sentence can overrule."""
        length = prose.count(" ") + 1 + len(_UNSPACED.findall(prose)) // 2
        return stated if length < _TRUSTED_BELOW_WORDS else self.overrule(prose, stated)

    def overrule(self, prose: str, expected: str) -> str:
        """Return `expected`, unless the text is plainly in another language."""
        scores = self._scores(prose)
        best = max(scores, key=scores.__getitem__)
        return best if scores[best] - scores.get(expected, math.inf) > _OVERWHELMING else expected

    def _scores(self, prose: str) -> dict[str, float]:
        first, *rest = prose[:_SAMPLE_CHARACTERS].replace("’", "'").split(" ")
        # Names and titles are often in another language than their sentence.
        uncapitalised = [word for word in rest if not word.istitle()]
        text = _STRETCH.sub(r"\1", " ".join([first, *(uncapitalised if len(uncapitalised) > 2 else rest)]).lower())
        padded = f" {text} "  # so that the first and last words show their edges
        ranking = _identifier().rank(padded)
        # Letter sequences are far from independent, so their summed evidence is scaled down as the text grows.
        top, scale = ranking[0][1], len(padded.encode()) ** -0.5
        priors = self._priors[min(len(rest), len(_FAVOUR) - 1)]
        scores = {language: (score - top) * scale + priors[language] for language, score in ranking}
        del scores[_NO_LANGUAGE]
        for variety, parent in _PARENTS.items():
            scores[parent] = max(scores[parent], scores.pop(variety))
        by_word = words.languages_by_word()
        votes = Counter(language for word in set(_WORD.findall(text)) for language in by_word.get(word, ()))
        excess = max([_MAX_COMMON_WORDS, *votes.values()]) - _MAX_COMMON_WORDS
        for language, count in votes.items():
            scores[language] += _COMMON_WORD * max(0, count - excess)
        return scores

    @cached_property
    def _priors(self) -> list[dict[str, float]]:
        def prior(language: str, favour: float) -> float:
            return favour if language in self._favoured else 0.0 if language in _WIDESPREAD else -_RARITY

        labels = _identifier().labels
        return [{label: prior(_PARENTS.get(label, label), favour) for label in labels} for favour in _FAVOUR]


def _identifier() -> Any:
    with _LOADING:  # or each thread of a bulk run would unpack its own copy
        return _load_identifier()


@cache
def _load_identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE)
