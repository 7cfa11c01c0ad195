"""What becomes of one text."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Translation:
    """A translated text, or the text as it was if it needed no translating."""

    text: str
    source: str  # the language that it was read as; "und" for a text without words when none was stated
    model: str  # "a + b" when several were used, and "" when none was
    unsure: bool


@dataclass(frozen=True)
class Refusal:
    """Why a text was not translated, in a user's words."""

    reason: str
