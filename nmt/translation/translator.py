"""Translate whole messages with whichever models there are."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path

from nmt.errors import NmtError
from nmt.translation.catalog import Catalog, installed_folders
from nmt.translation.decoder import Output, decode
from nmt.translation.detect import Detector, Guess
from nmt.translation.languages import PIVOT, UNDETERMINED, language_code, language_name, no_model, route
from nmt.translation.message import LETTER, Message, words_of
from nmt.translation.placement import translate_masked
from nmt.translation.results import Refusal, Translation

MAX_CHARACTERS = 100_000
MAX_BEAM = 16
DEFAULT_MEMORY_MB = 2048
# A model with more directions than this says nothing about which languages its users write.
_FEW_DIRECTIONS = 12
# Among texts of a stated language, a foreign one this short is a saying or a title. It is kept, and not refused.
_QUOTATION_CHARACTERS = 40


@dataclass
class _Work:
    """A message that needs a model, and the language of each of its sentences."""

    message: Message
    guess: Guess
    languages: list[str]


class Translator:
    """Serves the `extra` checkpoints, the installed ones and the bundled one, in that order. It is thread-safe."""

    def __init__(
        self, extra: Sequence[Path] = (), *, threads: int | None = None, memory_mb: int = DEFAULT_MEMORY_MB
    ) -> None:
        self._catalog = Catalog(extra, threads, memory_mb)
        chosen = [model.manifest.directions for model in self._catalog.models]
        self._detector = Detector(
            {code for ways in chosen if len(ways) <= _FEW_DIRECTIONS for way in ways for code in way.split("-")}
        )
        self._targets = {direction.split("-")[1] for direction in self._catalog.serving}

    def load(self) -> None:
        """Load the detector and as many models as the memory budget holds, so that no request waits for them."""
        self._catalog.preload()
        self._detector.load()

    def directions(self) -> dict[str, str]:
        """Return each direction that has a model, such as "es-en", with an id that changes when the model does."""
        return {direction: model.id for direction, model in self._catalog.serving.items()}

    def translate(
        self, texts: Sequence[str], source: str | None, target: str, beam: int = 1
    ) -> list[Translation | Refusal]:
        """Translate each text, or say why not. Raise NmtError if no text could be translated as asked."""
        source, target = source and language_code(source), language_code(target)
        self._check_request(texts, source, target, beam)
        prepared = [self._prepare(text, source, target) for text in texts]

        sentences: dict[str, list[str]] = defaultdict(list)
        for work in prepared:
            if isinstance(work, _Work):
                for sentence, language in zip(work.message.sentences, work.languages, strict=True):
                    sentences[language].append(sentence)
        outputs = {
            language: translate_masked(masked, partial(self._decode, way, beam))
            for language, masked in sentences.items()
            if (way := self._route(language, target))
        }
        return [self._finish(work, outputs, target) if isinstance(work, _Work) else work for work in prepared]

    def _check_request(self, texts: Sequence[str], source: str | None, target: str, beam: int) -> None:
        if isinstance(texts, str):
            raise NmtError("Give a list of texts, even for one text.")
        if not 1 <= beam <= MAX_BEAM:
            raise NmtError(f"The beam size must be from 1 to {MAX_BEAM}, not {beam}.")
        possible = (source == target or self._route(source, target)) if source else target in self._targets
        if not possible:
            raise NmtError(no_model(self._catalog.serving, source or PIVOT, target))

    def _prepare(self, text: str, source: str | None, target: str) -> _Work | Translation | Refusal:
        if len(text) > MAX_CHARACTERS:
            return Refusal(f"The text has {len(text):,} characters, and the limit is {MAX_CHARACTERS:,}.")
        message = Message(text)
        if source == target or not LETTER.search(message.prose):
            return Translation(text, source or UNDETERMINED, "", unsure=False)
        guess = Guess(source, doubtful=False) if source else self._detector.guess(message.prose)
        message.split(guess.language)
        if source or len(message.sentences) > 1:
            check = self._detector.confirm if source else self._detector.overrule
            languages = [check(words_of(sentence), guess.language) for sentence in message.sentences]
        else:
            languages = [guess.language]
        # The message is in the language that most of it is in, of those that can be translated if there are any.
        lengths = dict.fromkeys(languages, 0)
        for sentence, language in zip(message.sentences, languages, strict=True):
            lengths[language] += len(sentence)
        main = max(lengths, key=lambda language: (bool(self._route(language, target)), lengths[language]))
        if main == target:
            return Translation(text, main, "", unsure=guess.doubtful or len(lengths) > 1)
        if not self._route(main, target):
            if source and lengths[main] <= _QUOTATION_CHARACTERS:
                return Translation(text, main, "", unsure=True)
            return Refusal(f"This looks like {language_name(main)}. {no_model(self._catalog.serving, main, target)}")
        return _Work(message, Guess(main, guess.doubtful), languages)

    def _route(self, source: str, target: str) -> list[str] | None:
        return None if source == target else route(self._catalog.serving, source, target)

    def _decode(self, way: list[str], beam: int, sentences: list[str]) -> list[Output]:
        outputs = [Output(sentence, unsure=False) for sentence in sentences]
        for direction in way:
            engine = self._catalog.engine(self._catalog.serving[direction])
            hop = decode(engine, [output.text for output in outputs], direction, beam)
            outputs = [Output(new.text, new.unsure or old.unsure) for old, new in zip(outputs, hop, strict=True)]
        return outputs

    def _finish(self, work: _Work, outputs: dict[str, dict[str, Output]], target: str) -> Translation:
        # A sentence in the target language stays, and so, unsure, does a stray one that no model reads.
        done = [
            outputs[language][sentence] if language in outputs else Output(sentence, unsure=language != target)
            for sentence, language in zip(work.message.sentences, work.languages, strict=True)
        ]
        ways = [self._route(language, target) or [] for language in dict.fromkeys(work.languages)]
        models = dict.fromkeys(self._catalog.serving[direction].manifest.name for way in ways for direction in way)
        return Translation(
            text=work.message.render([output.text for output in done], target),
            source=work.guess.language,
            model=" + ".join(models),
            unsure=work.guess.doubtful or any(output.unsure for output in done),
        )


def translate(texts: Sequence[str], source: str | None = None, target: str = "en") -> list[Translation]:
    """Translate each text into `target`, detecting its language if there is no `source`. A refusal raises NmtError."""
    installed = tuple((folder, folder.stat().st_mtime_ns) for folder in installed_folders())
    translations = []
    for result in _shared_translator(installed).translate(texts, source, target):
        if isinstance(result, Refusal):
            raise NmtError(result.reason)
        translations.append(result)
    return translations


@lru_cache(maxsize=1)
def _shared_translator(_installed: object) -> Translator:
    """Keep the models loaded between calls, for as long as the same ones are installed."""
    return Translator()
