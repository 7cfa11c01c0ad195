"""What a caller knows about dates beyond their text."""

import re
from dataclasses import dataclass
from datetime import date

from nmt.errors import NmtError

ORDERS = ("DMY", "MDY", "YMD")
_LOCALE = re.compile(r"[A-Za-z]{2,3}([-_][A-Za-z0-9]{2,8}){0,3}(\.[\w-]+)?")


@dataclass(frozen=True)
class Hints:
    """Optional knowledge that settles what the text leaves open."""

    locale: str | None = None  # a preference, such as "es", "en_GB" or "pt-BR"
    order: str | None = None  # strict: one of ORDERS
    today: date | None = None  # a datetime also lets "in 2 hours" be read
    years_from: int | None = None  # the first of the hundred years in which two-digit years fall

    def __post_init__(self) -> None:
        if self.locale is not None and not _LOCALE.fullmatch(self.locale):
            raise NmtError("A locale looks like es, en_GB or pt-BR.")
        if self.order is not None and self.order not in ORDERS:
            raise NmtError("The order must be DMY, MDY or YMD.")
        if self.today is not None and not (isinstance(self.today, date) and 1000 <= self.today.year <= 2999):
            raise NmtError("`today` must be a date between the years 1000 and 2999.")
        if self.years_from is not None and not 1000 <= self.years_from <= 2900:
            raise NmtError("The first year for two-digit years must be between 1000 and 2900.")
