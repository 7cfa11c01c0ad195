"""A message as the sentences to translate and the frame around them, which is copied."""

from collections.abc import Sequence

import regex
import sentencex

from nmt.translation.markup import ADDRESS, BREAK, CLOSE, LAUGHTER, NOUN, OPEN, ORNAMENT, TOKENS, Mask, Role

LETTER = regex.compile(r"\p{L}")

_LAUGHTER = regex.compile(LAUGHTER)
_TOKEN = regex.compile(f"[{TOKENS}|]")
_SPOILER = regex.compile(r"\|\|(.+?)\|\|", regex.DOTALL)
_BREAKS = regex.compile(f"([{BREAK}|]+)")
_INNER_STOP = regex.compile(r"\P{Sentence_Terminal}*+.\P{L}*+\p{L}")
_MARK = regex.compile(f"[{OPEN}{CLOSE}]")
# What is trimmed from the start and the end of a sentence: first with all its marks, then with only those that
# belong to its neighbours.
_EDGES = [
    (regex.compile(rf"^[\s{ORNAMENT}{first}]*"), regex.compile(rf"(?r)[\s{ORNAMENT}{last}]*\Z"))
    for first, last in ((OPEN + CLOSE, OPEN + CLOSE), (CLOSE, OPEN))
]
# Where a span would merge with what a model put beside it.
_JOINT = regex.compile(
    rf"[\w{NOUN}{ADDRESS}{CLOSE}](?=[{NOUN}{ADDRESS}{OPEN}])|[{NOUN}{CLOSE}](?=\w)"
    rf"|[{ADDRESS}](?![.,;:!?)\"”»]*(?:[\s|{CLOSE}{BREAK}]|$))"
)

Frame = list[str | int]  # text to copy, and the indices of sentences


class Message:
    """One text. Its spans appear in its sentences as tokens."""

    def __init__(self, text: str) -> None:
        self._mask = Mask(text)
        self._frame: Frame = []
        self._spoilers: dict[int, Frame] = {}
        self.prose = words_of(self._mask.text)
        self.sentences: list[str] = []

    def split(self, language: str) -> None:
        """Find the sentences. A spoiler's text is translated apart, so that no word of it can be moved out."""

        def take_spoiler(match: regex.Match[str]) -> str:
            token = self._mask.token(Role.NOUN, match[0])
            self._spoilers[ord(token)] = ["||", *self._split(match[1], language), "||"]
            return token

        text = self._mask.text
        self._frame = self._split(_SPOILER.sub(take_spoiler, text) if "||" in text else text, language)

    def render(self, translations: Sequence[str], language: str) -> str:
        """Return the text with each sentence replaced by its translation, which must hold the same tokens."""
        spans = {token: _laugh_in(language, span) for token, span in self._mask.spans.items()}
        spans |= {token: self._join(frame, translations).translate(spans) for token, frame in self._spoilers.items()}
        text = self._join(self._frame, translations)
        return text.translate(spans) if spans else text

    def _split(self, text: str, language: str) -> Frame:
        frame: Frame = []
        for line in _BREAKS.split(text):
            for sentence in sentencex.segment(language, line) if _INNER_STOP.match(line) else [line]:
                if LETTER.search(sentence):
                    start, end = _core(sentence)
                    frame += [sentence[:start], len(self.sentences), sentence[end:]]
                    self.sentences.append(sentence[start:end])
                else:
                    frame.append(sentence)
        return frame

    def _join(self, frame: Frame, translations: Sequence[str]) -> str:
        text = "".join(part if isinstance(part, str) else translations[part] for part in frame)
        if not self._mask.spans:
            return text
        source = "".join(part if isinstance(part, str) else self.sentences[part] for part in frame)
        touched = {source[match.start() : match.end() + 1] for match in _JOINT.finditer(source)}
        return _JOINT.sub(lambda match: match[0] + " " * (text[match.start() : match.end() + 1] not in touched), text)


def words_of(masked: str) -> str:
    """Return a masked text without its tokens."""
    return " ".join(_TOKEN.sub(" ", masked).split())


def _laugh_in(language: str, span: str) -> str:
    """Respell a span that is laughter. Models loop on it, so they are not asked."""
    if not _LAUGHTER.fullmatch(span):
        return span
    return span.translate(str.maketrans("hH", "jJ") if language == "es" else str.maketrans("jJ", "hH"))


def _core(sentence: str) -> tuple[int, int]:
    """Return where the part that a model needs to see starts and ends."""
    for leading, trailing in _EDGES:
        start, end = len(leading.findall(sentence)[0]), len(sentence) - len(trailing.findall(sentence)[0])
        if not _MARK.search(sentence, start, end):
            break
    return start, end
