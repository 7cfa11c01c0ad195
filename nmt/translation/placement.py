"""Translate sentences that hold tokens, so that each token comes back once whatever the model writes.

Each sentence is a generator that yields plain text for the model and is sent the output, so that a sentence can try
one way after another while the model still works on whole batches.
"""

import re
from collections.abc import Callable, Generator, Iterable
from itertools import pairwise

import regex

from nmt.translation.decoder import Output
from nmt.translation.engine import MAX_PLACEHOLDERS, PLACEHOLDER
from nmt.translation.markup import ADDRESS, CLOSE, NOUN, OPEN, ORNAMENT, TOKENS
from nmt.translation.message import LETTER

Steps = Generator[list[str], list[Output], Output | None]

_THING = f"[{NOUN}{ADDRESS}{ORNAMENT}]"
_THINGS = f"{_THING}(?: *+{_THING})*+"
_GROUP = regex.compile(f"([{OPEN}]++{_THINGS}[{CLOSE}]++|{_THINGS}|[{OPEN}]++|[{CLOSE}]++)")  # takes one placeholder
_MARK = regex.compile(f"[{OPEN}{CLOSE}]")
_EMPHASIS = regex.compile(f"([{OPEN}]++)([^{TOKENS}]++)([{CLOSE}]++)")
_NEEDS_SPACE = regex.compile(rf"[\w{TOKENS}]")
_INSIDE_MARKS = regex.compile(f"(?<=[{OPEN}]) +| +(?=[{CLOSE}])")
_EMPTY_MARKS = regex.compile(rf"[{OPEN}][^\w{TOKENS}]*[{CLOSE}]")
_PIECE = regex.compile(r"([\s,;:.!?)]*)(.*\S)(\s*)", regex.DOTALL)


def translate_masked(sentences: Iterable[str], decode: Callable[[list[str]], list[Output]]) -> dict[str, Output]:
    """Return each sentence's translation. `decode` is called on as few batches as the slowest sentence allows."""
    results: dict[str, Output] = {}
    running = {sentence: _translate(sentence) for sentence in sentences}
    requests = {sentence: next(steps) for sentence, steps in running.items()}
    while requests:
        texts = list(dict.fromkeys(text for request in requests.values() for text in request))
        outputs = dict(zip(texts, decode(texts), strict=True))
        for sentence, request in list(requests.items()):
            try:
                requests[sentence] = running[sentence].send([outputs[text] for text in request])
            except StopIteration as finished:
                results[sentence] = finished.value
                del requests[sentence]
    return results


def _translate(sentence: str) -> Steps:
    if not _GROUP.search(sentence):
        return (yield [sentence])[0]
    return (
        (yield from _finding_emphasis(sentence))
        or (yield from _with_placeholders(sentence))
        or (yield from _in_pieces(sentence))
    )


def _finding_emphasis(sentence: str) -> Steps:
    """Translate without the marks, which upset a model's grammar, then look for each marked phrase's translation."""
    plain, emphases = _EMPHASIS.sub(r"\2", sentence), _EMPHASIS.findall(sentence)
    if not emphases or _MARK.search(plain):
        return None
    whole = yield from _with_placeholders(plain)
    if whole is None:
        return None
    phrases = yield [phrase for _, phrase, _ in emphases]
    places = []
    for (opening, _, closing), phrase in zip(emphases, phrases, strict=True):
        wanted = phrase.text.strip(" ¿¡.,:!?")
        found = list(re.finditer(rf"(?<!\w){re.escape(wanted)}(?![\w'’])", whole.text, re.IGNORECASE))
        if not wanted or len(found) != 1:
            return None
        places.append((*found[0].span(), opening, closing))
    places.sort(reverse=True)
    if any(earlier[1] >= later[0] for later, earlier in pairwise(places)):
        return None
    text = whole.text
    for start, end, opening, closing in places:
        text = text[:start] + opening + text[start:end] + closing + text[end:]
    return Output(text, whole.unsure)


def _with_placeholders(sentence: str) -> Steps:
    """Let the model place the tokens. Accept that only if each is there once, and the marks still wrap something."""
    groups: list[str] = []

    def placeholder(match: regex.Match[str]) -> str:
        before, after = sentence[match.start() - 1 : match.start()], sentence[match.end() : match.end() + 1]
        left = _NEEDS_SPACE.match(before) or regex.match(f"[{CLOSE}]", match[0])
        right = _NEEDS_SPACE.match(after) or regex.match(f"[{OPEN}]", match[0][-1])
        groups.append(match[0])
        return f"{' ' if left else ''}{{{len(groups) - 1}}}{' ' if right else ''}"

    plain = _GROUP.sub(placeholder, sentence)
    if len(groups) > MAX_PLACEHOLDERS:
        return None
    [output] = yield [plain]
    if sorted(map(int, PLACEHOLDER.findall(output.text))) != list(range(len(groups))):
        return None
    text = _INSIDE_MARKS.sub("", PLACEHOLDER.sub(lambda match: groups[int(match[1])], output.text))
    if _MARK.findall(text) != _MARK.findall(sentence) or _EMPTY_MARKS.findall(text) != _EMPTY_MARKS.findall(sentence):
        return None
    return Output(text, output.unsure)


def _in_pieces(sentence: str) -> Steps:
    """Leave the tokens where they are, and translate the runs of words between them. This cannot fail."""
    parts = _GROUP.split(sentence)
    pieces = {index: piece for index, part in enumerate(parts) if LETTER.search(part) and (piece := _PIECE.match(part))}
    outputs = yield [piece[2] for piece in pieces.values()]
    for (index, piece), output in zip(pieces.items(), outputs, strict=True):
        # The model took the piece for a sentence, and may have punctuated it as one.
        added = "".join(sign for sign, cause in ("??", "!!", "¿?", "¡!") if cause not in piece[2])
        parts[index] = piece[1] + (output.text.strip(added + " ") or piece[2]) + piece[3]
    return Output("".join(parts), any(output.unsure for output in outputs))
