"""Dates as instructors type and read them. nbgrader stores every time as UTC, with no zone."""

import re
from datetime import datetime, timezone, tzinfo

from dateutil import parser, tz
from tzlocal import get_localzone_name

from ..errors import CourseError

_EXAMPLE = 'Write it like "2027-03-15 17:00", or "15 March 2027 5pm Europe/London".'
_ZONE = re.compile(
    r"(?P<date>.*?) *(?:(?<= )(?P<named>[A-Za-z_]+/[\w/+-]+|UTC|GMT)|(?<=\d)(?P<utc>Z))"
    r"|(?P<timed>.*(?::\d\d|[ap]m)) *(?:UTC|GMT)?(?P<offset>[+-](?:0?\d|1[0-4])(?::?[0-5]\d)?)",
    re.IGNORECASE,
)


def local_zone() -> str:
    """This computer's, by name. An empty name also stands for it."""
    try:
        return get_localzone_name() or ""
    except LookupError:
        return ""


def _zone(name: str) -> tzinfo:
    if (found := tz.gettz(name or None)) is None:
        raise CourseError(f"There is no time zone {name!r}. Use a name such as Europe/London.")
    return found


def to_utc(time: datetime, zone: str) -> datetime:
    """An hour that the clocks repeat is taken as its first pass."""
    return time.replace(tzinfo=_zone(zone)).astimezone(timezone.utc).replace(tzinfo=None)


def in_words(utc: datetime, zone: str) -> str:
    time = utc.replace(tzinfo=timezone.utc).astimezone(_zone(zone))
    clock, offset = f"{time:%H:%M:%S}".removesuffix(":00"), f"{time:%z}"
    offset = f"UTC{offset[:3]}:{offset[3:5]}"
    place = offset if zone in ("", offset) else "UTC" if zone == "UTC" else f"{zone} ({offset})"
    return f"{time:%A} {time.day} {time:%B %Y}, {clock} {place}"


def read_time(text: str, usual_zone: str) -> tuple[datetime, str]:
    """The time in UTC, and the zone that it was given in. A date alone means that day's end."""
    date, zone = text.strip(), usual_zone
    if found := _ZONE.fullmatch(date):
        date, named = found["date"] or found["timed"] or "", found["named"] or ""
        zone = named if "/" in named else f"UTC{found['offset'] or ''}"
    time = _read_date(date, text)
    if not tz.datetime_exists(time, _zone(zone)) or tz.datetime_ambiguous(time, _zone(zone)):
        raise CourseError(f"The clocks change at {text!r}. Choose another time, or give it in UTC.")
    return to_utc(time, zone), zone


def _read_date(date: str, text: str) -> datetime:
    def refuse_zone(name: str | None, offset: int | None) -> None:
        if name or offset is not None:
            raise CourseError(f"The time zone of {text!r} is unclear. {_EXAMPLE}")

    def read(default: datetime, day_first: bool = False) -> datetime:
        return parser.parse(date, default=default, dayfirst=day_first, tzinfos=refuse_zone)

    try:
        # Whatever was left out is taken from the default, and so differs between two of them.
        time, other = read(datetime(2000, 1, 1)), read(datetime(2004, 3, 3, 1))
        swapped = time if re.match(r"\d{4}", date) else read(datetime(2000, 1, 1), day_first=True)
    except (ValueError, OverflowError):
        raise CourseError(f"{text!r} cannot be read as a date. {_EXAMPLE}") from None
    if time.date() != other.date() or f"{time:%Y}" not in date or not 2000 <= time.year < 2200:
        raise CourseError(f"{text!r} needs a day, a month and a year in full. {_EXAMPLE}")
    if swapped != time:
        raise CourseError(f"{text!r} could be in {time:%B} or {swapped:%B}. {_EXAMPLE}")
    return time if time == other else time.replace(hour=23, minute=59, second=59)


def read_timestamp(text: str) -> datetime | None:
    """In UTC, or None if it or its zone cannot be read. nbgrader's reader misreads "+0200"."""

    def known_offset(name: str | None, offset: int | None) -> int:
        if name and offset is None:
            raise ValueError(f"{name} is no zone that is known here.")
        return offset or 0

    date, _, last = text.strip().rpartition(" ")
    try:
        zone = tz.gettz(last) if date and re.fullmatch(r"[A-Za-z][\w/+-]*", last) else None
        time = parser.parse(date if zone else text, tzinfos=known_offset)
        time = time.replace(tzinfo=zone or time.tzinfo or timezone.utc)
        return time.astimezone(timezone.utc).replace(tzinfo=None)
    except (ValueError, OverflowError):
        return None
