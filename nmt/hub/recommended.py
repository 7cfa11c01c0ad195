"""The published model that we recommend for each language pair."""

import re

from nmt.errors import NmtError
from nmt.translation.languages import hops, is_language, language_code, language_name

M2M_100 = "facebook/m2m100_418M"
_M2M_CODES = """
af am ar ast az ba be bg bn br bs ca ceb cs cy da de el en es et fa ff fi fr fy ga gd gl gu ha he hi hr ht hu hy id ig
ilo is it ja jv ka kk km kn ko lb lg ln lo lt lv mg mk ml mn mr ms my ne nl no ns oc or pa pl ps pt ro ru sd si sk sl
so sq sr ss su sv sw ta th tl tn tr uk ur uz vi wo xh yi yo zh zu
"""
M2M_LANGUAGES = _M2M_CODES.split()
_BOTH_WAYS = ["ar", "cs", "da", "de", "es", "fi", "fr", "hi", "hu", "id", "it", "nl", "ru", "sv", "uk", "vi", "zh"]
_PLAIN = [*(f"en-{code}" for code in _BOTH_WAYS), *(f"{code}-en" for code in [*_BOTH_WAYS, "ja", "ko", "pl", "tr"])]

# Each OPUS-MT model's directions, with the token that asks for the target where it has several. Those from English
# to Japanese and Korean are known to write nonsense, so M2M-100 takes their place.
OPUS_MT = {
    f"Helsinki-NLP/opus-mt-{name}": directions
    for name, directions in {
        **{pair: {pair: ""} for pair in _PLAIN},
        "en-ar": {"en-ar": ">>ara<<"},
        "en-vi": {"en-vi": ">>vie<<"},
        "en-zh": {"en-zh": ">>cmn_Hans<<"},
        "en-zlw": {"en-pl": ">>pol<<"},
        "gmq-en": {"no-en": ""},
        "ROMANCE-en": {"pt-en": "", "ro-en": ""},
        "tc-big-el-en": {"el-en": ""},
        "tc-big-en-gmq": {"en-no": ">>nob<<"},
        "tc-big-en-pt": {"en-pt": ">>por<<"},
        "tc-big-en-tr": {"en-tr": ""},
    }.items()
}

PAIR = re.compile(r"([A-Za-z]{2,3})-([A-Za-z]{2,3})")


def parse_pair(pair: str) -> tuple[str, str]:
    """Return the two languages of a pair such as "de-en"."""
    codes = [language_code(code) for code in match.groups()] if (match := PAIR.fullmatch(pair)) else []
    if len(set(codes)) != 2 or not all(is_language(code) or code in M2M_LANGUAGES for code in codes):
        raise NmtError(f"{pair!r} is not a pair of two languages, such as de-en.")
    return codes[0], codes[1]


def recommend(pair: str) -> list[str]:
    """Return the hub names of the models for a pair: OPUS-MT's, through English if need be, or else M2M-100."""
    source, target = parse_pair(pair)
    names = {direction: name for name, directions in OPUS_MT.items() for direction in directions}
    if all(direction in names for direction in hops(source, target)):
        return [names[direction] for direction in hops(source, target)]
    if source in M2M_LANGUAGES and target in M2M_LANGUAGES:
        return [M2M_100]
    raise NmtError(
        f"We know of no model from {language_name(source)} to {language_name(target)}. "
        "If you find a Marian, M2M-100 or T5 model that has the pair, give its Hugging Face name."
    )
