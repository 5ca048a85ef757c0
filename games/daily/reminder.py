"""A daily reminder to play, as a file for any calendar."""

from datetime import datetime, time, timedelta
from uuid import NAMESPACE_URL, uuid5

from django.utils import timezone
from django.utils.translation import gettext as _

_ZONE_KNOWN_FOR = timedelta(days=20 * 365)  # the file lists each change of clocks


def calendar_file(address: str, hour: int, now: datetime) -> bytes:
    """Writes an event that repeats at this hour, from today, in the visitor's time zone."""
    from icalendar import Alarm, Calendar, Event  # here, since loading it would slow every start

    local = timezone.localtime(now)
    today = local.date()
    summary = _("Play today’s Yacht Daily")
    calendar, event, alarm = Calendar(), Event(), Alarm()
    properties = {
        "uid": str(uuid5(NAMESPACE_URL, address)),  # so that a second file can replace the first
        "sequence": int(now.timestamp()) // 60,
        "dtstamp": now,
        "dtstart": datetime.combine(today, time(hour), local.tzinfo),
        "duration": timedelta(minutes=10),
        "rrule": {"freq": "daily"},
        "transp": "TRANSPARENT",  # it makes nobody look busy
        "summary": summary,
        "description": address,
        "url": address,
    }
    for component, values in (
        (calendar, {"version": "2.0", "prodid": "-//Yacht Dice//Reminder//EN"}),
        (event, properties),
        (alarm, {"action": "DISPLAY", "description": summary, "trigger": timedelta()}),
    ):
        for name, value in values.items():
            component.add(name, value)
    event.add_component(alarm)
    calendar.add_component(event)
    calendar.add_missing_timezones(today, today + _ZONE_KNOWN_FOR)
    return bytes(calendar.to_ical())
