"""Among 300 languages almost any short word means something. Tell a reading from such a match by chance."""

import re

from nmt.dates.lexicon import COMMON
from nmt.dates.plan import Plan, has_day
from nmt.dates.tokens import SPACED, Token

# Letters that some language may put beside a year, but that more often make it a code, a measure or a guess:
# v2020, No. 2020, 1950 m, c. 1950.
_NOT_A_YEAR = re.compile(r"(?:(?:[a-z]|no|at) |[a-z]{1,3}(?:\. ?)?)9[9/.-]*|9[9/.-]* ?[a-z]{1,2}")
# The same beside a small number: A3, ch. 3, 3 in, 12.30 m. Only kl, h and u are likelier to mark a time, and 1.25 h
# is as likely to be an amount of hours.
_NOT_A_DAY_OR_HOUR = re.compile(
    r"(?!kl)[a-z]{1,2}\.?[ -]?99?(?:\.9)?|99?(?:[./]99?)?[ -]?(?!kl|h|u)[a-z]{1,2}\.?|9\.99 ?(?:h|hrs?|u)\.?"
)


def is_convincing(plan: Plan, tokens: list[Token], *, trusted: bool, mended: bool, hinted: str | None) -> bool:
    """Ask more of a text that gives little. A `trusted` language is one that the text is likely to be in."""
    fields, [language] = plan["fields"], plan["languages"]
    has_year = "year" in fields or "short year" in fields
    if mended:
        return has_year and "day" in fields
    written = "".join(" " * bool(token.features & SPACED) + token.text for token in tokens)
    if language not in (hinted, "en", COMMON) and _NOT_A_DAY_OR_HOUR.fullmatch(written):
        return False
    if (
        plan["layout"].startswith("99")
        and not has_day(fields)  # a year, or a month in digits
        and (any(map(_marks_a_time, tokens)) or (language not in (hinted, "en") and _NOT_A_YEAR.fullmatch(written)))
    ):
        return False
    letters = "".join(token.text for token in tokens if token.senses)
    if not trusted:
        may_be_english = letters.isascii() and 0 < len(letters) <= (2 if "day" in fields else 4)  # Est. 1950
        return (has_year and "month" in fields and not may_be_english) or "direction" in fields or len(letters) > 5
    is_alone = sum(bool(token.senses) or token.digit >= 0 for token in tokens) == 1
    return language == hinted or not (is_alone and letters.isascii() and letters.isalpha() and len(letters) < 3)


def _marks_a_time(token: Token) -> bool:
    """Say whether a word goes only with a time of day. Beside it, 2030 is half past eight."""
    senses = token.senses.keys()
    return bool(senses & {"at", "oclock", "time_mark"}) and not senses & {"filler", "unit year"}
