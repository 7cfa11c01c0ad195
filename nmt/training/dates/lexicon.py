"""Build the lexicon from CLDR and our own word tables."""

import json
import tomllib
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import babel

from nmt.dates.atoms import words
from nmt.dates.lexicon import COMMON, LEXICON_NAME, MENDED_LETTERS
from nmt.dates.tokens import Senses
from nmt.training.dates import cldr
from nmt.training.dates.cldr import Entry

_TABLES = Path(__file__).parent / "words"
_ALSO_USES = {"yue": "zh", "nn": "nb", "no": "nb", "bs": "hr"}  # languages that share another's table


def build(folder: Path) -> None:
    """Write the lexicon into `folder`."""
    locales = cldr.locales_by_language()
    main = sorted(path.stem for path in _TABLES.glob("*.toml") if path.stem != COMMON)

    index: dict[str, set[str]] = defaultdict(set)
    tables: dict[str, Any] = {}
    for language in (COMMON, *locales):
        own = list(_own_entries(_ALSO_USES.get(language, language)))
        standard = [entry for locale in locales.get(language, ()) for entry in cldr.entries(locale)]
        standard += cldr.numbers(language, years=language in main)
        standard += cldr.zone_names() if language == "en" else ()
        tables[language] = _merge(own, standard, tables.get(COMMON, {}), language, index)

    full_names = {
        ("".join(words(name)), month, language)
        for language, group in locales.items()
        for locale in group
        for name, month in cldr.month_names(locale, ("wide",))
        if not any(character.isdigit() for character in name)
    }
    tables["main"] = main
    tables["index"] = {word: " ".join(sorted(languages)) for word, languages in index.items()}
    tables["mendable"] = {
        n: m for n, m, language in sorted(full_names) if language in main and len(n) >= MENDED_LETTERS
    }
    tables["locales"] = {}
    for locale in (locale for group in locales.values() for locale in group):
        tables["locales"][str(locale).lower()] = orders = _orders(locale)
        if locale.territory:  # zh_HK stands for zh_Hant_HK
            tables["locales"].setdefault(f"{locale.language}_{locale.territory}".lower(), orders)

    with zipfile.ZipFile(folder / LEXICON_NAME, "w") as archive:
        for name, table in tables.items():
            text = json.dumps(table, ensure_ascii=False, separators=(",", ":"), sort_keys=True)
            archive.writestr(zipfile.ZipInfo(f"{name}.json"), text, zipfile.ZIP_DEFLATED)


def _own_entries(language: str) -> Iterator[Entry]:
    path = _TABLES / f"{language}.toml"
    for sense, content in (tomllib.loads(path.read_text(encoding="utf-8")) if path.exists() else {}).items():
        for key, phrases in content.items() if isinstance(content, dict) else [("0", content)]:
            for phrase in phrases.split("|"):
                yield (phrase, f"unit {key}", 0) if sense == "unit" else (phrase, sense, _value(sense, key))


def _value(sense: str, key: str) -> Any:
    if sense == "period":
        return cldr.PERIOD_STARTS[key]
    if sense in ("span", "shifted"):
        amount, unit = key.split()
        return [int(amount), unit]
    if sense == "zone":
        return key
    return int(key)


def _merge(
    own: list[Entry], standard: list[Entry], common: dict[str, Senses], language: str, index: dict[str, set[str]]
) -> dict[str, Senses]:
    """Return a language's table, and note its words in `index`."""
    table: dict[str, Senses] = defaultdict(dict)
    for source in (own, standard):
        # Our tables know better than a rule which hours a period holds, and that "mañana" alone is a day.
        settled = {(key, "period") for key, senses in table.items() if senses.keys() & {"period", "day"}}
        settled |= {(key, "zone") for key in common}
        for phrase, sense, value in dict.fromkeys((p, s, json.dumps(v)) for p, s, v in source):
            parts = words(phrase)
            if not parts or any(map(str.isdigit, phrase)) or ((key := "".join(parts)), sense) in settled:
                continue
            if json.loads(value) not in (values := table[key].setdefault(sense, [])):
                values.append(json.loads(value))
            for word in (*parts, key):
                index[word].add(language)
    for senses in table.values():
        if "month" in senses and not own:  # a month that passed for a filler would be lost
            senses.pop("filler", None)
    for key, senses in common.items():
        known = table[key]
        if not known.keys() & {"month", "weekday"}:
            # German "am" is a preposition, but a zone name is a zone name anywhere.
            small_word = known.keys() & {"filler", "at"}
            table[key] = {s: v for s, v in senses.items() if s == "zone" or not small_word} | known
    return table


def _orders(locale: babel.Locale) -> tuple[list[str], str]:
    numeric = [cldr.field_order(locale.date_formats["short"].pattern)]
    if numeric == ["YMD"] and cldr.field_order(locale.datetime_skeletons["Md"].pattern) == "DM":
        numeric.append("DMY")  # Swedish writes 2015-03-04, but also 4/3 2015
    return numeric, cldr.field_order(locale.date_formats["long"].pattern)
