"""Why a text is refused, in a user's words. No reason quotes the text."""

from enum import IntEnum

MAX_CHARACTERS = 200

MISSING = "It is blank, or a placeholder."
TOO_LONG = f"The text is longer than {MAX_CHARACTERS} characters."
UNKNOWN_WORDS = "It has words that are not part of a date."
NO_DATE = "It does not read as a date."
RANGE = "It is a range or a list, not one date."
DOTTED_PAIR = "Two numbers around a dot can be a time, a day or a decimal. Write a time as 12:10, or a day as 12/10."
HOUR_OR_DAY = "The number can be an hour or a day. Write a time as 12:00, or give the month."
DURATION = "It is a length of time, not a date."
WHOLE_WEEK = "It names a week, not a day."
OTHER_CALENDAR = "It is in another calendar than the Gregorian one."
NEEDS_TODAY = "It has no year, or counts from the day when it was written, and that day was not given."
NEEDS_CLOCK = "It counts hours or minutes from a time of day that was not given."
AGAINST_ORDER = "It does not fit the stated order."
SEASON = "The column's values are spans of two years, not months."

WHICH_ORDER = "The order of day, month and year is not clear."
WHICH_CENTURY = "Its two-digit year may be in the past or in the future."
WHICH_MONTH = "Its month's name means different months in different languages."
WHICH_ZONE = "Its time zone's name has several meanings."
WHICH_MEANING = "It has several meanings."


class Fault(IntEnum):
    """Why a plan fails on a text's digits, in the order of checking."""

    MONTH = 0
    DAY = 1
    YEAR = 2
    CALENDAR = 3
    NO_SUCH_DAY = 4
    WEEKDAY = 5
    TIME = 6
    OFFSET = 7
    UNVOUCHED = 8
    NONE = 9


FAULTS = {
    Fault.MONTH: "There is no such month.",
    Fault.DAY: "No month has such a day.",
    Fault.YEAR: "The year is out of range.",
    Fault.CALENDAR: "The year looks Buddhist, Hijri or Nepali. If it is Gregorian, give a locale such as en.",
    Fault.NO_SUCH_DAY: "That month has no such day.",
    Fault.WEEKDAY: "The weekday does not agree with the date.",
    Fault.TIME: "There is no such time of day.",
    Fault.OFFSET: "The offset from UTC is impossible, or given twice with different values.",
    Fault.UNVOUCHED: "It may be a serial number or a Unix time, but nothing in the column vouches for it.",
}
