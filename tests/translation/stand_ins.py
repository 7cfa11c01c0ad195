"""Engines that behave as no trained model can be made to on demand."""

import random
import re
import zlib

from nmt.checkpoint import Manifest
from nmt.translation.engine import Decoded


class Echo:
    """Writes each word backwards and copies the rest, or gives the answers that a test has put in `script`."""

    script = {}  # noqa: RUF012  (sentence, beam) -> text or Decoded
    calls = []  # noqa: RUF012

    def __init__(self, folder, threads):
        self.max_words = Manifest.read(folder).max_input

    def fits(self, sentence):
        return len(sentence.split()) <= self.max_words and len(sentence) <= 10 * self.max_words

    def translate(self, sentences, direction, beam=1):
        assert all(map(self.fits, sentences))
        self.calls.extend((sentence, direction, beam) for sentence in sentences)
        outputs = [self.script.get((sentence, beam), self.answer(sentence, beam)) for sentence in sentences]
        return [output if isinstance(output, Decoded) else Decoded(output, 0.9) for output in outputs]

    def answer(self, sentence, beam):
        return backwards(sentence)


class Unruly(Echo):
    """Shuffles, drops and repeats words and placeholders, and makes up markup."""

    def answer(self, sentence, beam):
        rng = random.Random(zlib.crc32(f"{beam}{sentence}".encode()))
        words = backwards(sentence).split()
        if rng.random() < 0.5:
            rng.shuffle(words)
        for _ in range(rng.choice([0, 0, 1, 2])):
            made_up = ["{0}", "{7}", "||", "**", "`", "\n", "<@1>", "@everyone", "> ", "{", "\U00040000", *words]
            place = rng.randrange(len(words) + 1)
            words[place : place + rng.randrange(2)] = rng.sample(made_up, rng.randrange(2))
        return rng.choice([" ", " ", " ", ""]).join(words)


def backwards(text):
    return re.sub(r"[^\W\d_]+", lambda word: word[0][::-1].lower(), text)
