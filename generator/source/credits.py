"""The types of an artwork's `date` and `language`."""

import datetime
import re
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator

from generator.errors import NokenError

LONGEST_DATE = 80  # characters
LANGUAGE_TAG = re.compile(r"[a-z]{2,3}(-[a-z0-9]{1,8})*", re.IGNORECASE | re.ASCII)


def _date(given: object) -> str:
    """As it is to be printed."""
    if isinstance(given, datetime.date):
        return datetime.date.isoformat(given)  # without any time of day
    written = str(given).strip() if type(given) in (int, str) else ""
    if not 0 < len(written) <= LONGEST_DATE:
        raise NokenError(
            f"{given!r:.60} is not a date.",
            f'Write 1862-05-01, 1862, or up to {LONGEST_DATE} characters such as "about 1862".',
        )
    return written


def _language(tag: str) -> str:
    if not LANGUAGE_TAG.fullmatch(tag):
        raise NokenError(
            f"{tag!r:.60} is not a language tag.", 'Write one such as "fr", "pt-BR" or "zh-Hant".'
        )
    return tag


Date = Annotated[str, BeforeValidator(_date)]
Language = Annotated[str, AfterValidator(_language)]
