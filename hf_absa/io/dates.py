"""Dates as exports write them."""

import re
from datetime import date
from functools import lru_cache

from dateutil import parser

_TIME = r"(?:(?:T|,? +(?:at )?)\d\d?:\d\d.{0,30})?"
_NUMERIC = re.compile(rf"(\d\d?)([/.-]) ?(\d\d?)\2 ?(\d{{4}}|\d\d){_TIME}")
_YEAR_FIRST = re.compile(rf"(\d{{4}})([/.-])(\d\d?)(?:\2(\d\d?){_TIME})?")
_MONTH_AND_YEAR = re.compile(r"(\d\d?)[/.-](\d{4})")
_SPELT = re.compile(r"\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)", re.IGNORECASE)
_VERSION = re.compile(r"\d\.\d\d?\.\d\d|\d\d\.\d\.\d\d|\d{4}\.\d")


def needs_order(text: str) -> bool:
    """Whether it is written with two small numbers and then the year."""
    return bool(_NUMERIC.fullmatch(text)) and not _VERSION.fullmatch(text)


@lru_cache(maxsize=1 << 14)
def read_date(text: str, day_first: bool) -> date | None:
    """None for anything that does not give at least a month and a year. A missing day is the first."""
    try:
        if _VERSION.fullmatch(text):
            return None
        if match := _NUMERIC.fullmatch(text):
            day, month = (match[1], match[3]) if day_first else (match[3], match[1])
            return date(parser.parserinfo().convertyear(int(match[4])), int(month), int(day))
        if match := _YEAR_FIRST.fullmatch(text):
            return date(int(match[1]), int(match[3]), int(match[4] or 1))
        if match := _MONTH_AND_YEAR.fullmatch(text):
            return date(int(match[2]), int(match[1]), 1)
        if len(text) < 60 and _SPELT.search(text):
            # A spreadsheet shows a month as Nov-24. What dateutil lacks it takes from the default.
            text = re.sub(r"^([A-Za-z]+)-(\d\d)$", r"1-\1-\2", text)
            found = parser.parse(text, default=parser.isoparse("0004-01-01"), dayfirst=True, ignoretz=True)
            return found.date() if found.year > 4 else None
    except (ValueError, OverflowError):
        pass
    return None
