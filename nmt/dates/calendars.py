"""Years that belong to other calendars, although nothing in the text says so."""

from nmt.dates.plan import Fields, constant

# The years that each calendar's dates have in living use.
_HIJRI, _BUDDHIST, _NEPALI = (1200, 1499), (2400, 2699), (2050, 2199)
_BY_LANGUAGE = {
    **dict.fromkeys(("ar", "fa", "ps", "ur", "ckb", "mzn", "lrc"), _HIJRI),
    **dict.fromkeys(("th", "lo", "km"), _BUDDHIST),
    "ne": _NEPALI,
}
_SHORT_YEARS_TOO = ("th", "fa")  # the other calendar is the everyday one
# With no locale, these years are far likelier to be recent Hijri or Buddhist ones than Gregorian.
_HIJRI_TODAY, _BUDDHIST_TODAY = (1350, 1460), (2510, 2590)
_ISO_LAYOUTS = ("9999-99-99", "9999-99", "9999")


def foreign_years(languages: set[str], layout: str, *, has_locale: bool, month_is_named: bool) -> Fields:
    """Return the fields that rule out other calendars' years. `languages` are those of the words, digits and locale."""
    spans = {_BY_LANGUAGE[language] for language in languages & _BY_LANGUAGE.keys()}
    if not has_locale and not spans and layout not in _ISO_LAYOUTS:
        spans = {_HIJRI_TODAY, _BUDDHIST_TODAY}
    if month_is_named:
        spans &= {_BUDDHIST, _BUDDHIST_TODAY}  # only that calendar shares the Gregorian months
    fields: Fields = {}
    for index, (first, last) in enumerate(sorted(spans)):
        fields |= {f"foreign from {index}": constant(first), f"foreign to {index}": constant(last)}
    return fields


def doubts_short_years(languages: set[str]) -> bool:
    """Say whether a two-digit year in these languages is as likely to be of another calendar."""
    return not languages.isdisjoint(_SHORT_YEARS_TOO)
