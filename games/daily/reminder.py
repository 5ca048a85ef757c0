"""A daily reminder to play, as a file for any calendar."""

from datetime import date, datetime, time, timedelta
from uuid import NAMESPACE_URL, uuid5

from django.utils.translation import gettext as _


def calendar_file(address: str, first_day: date, hour: int, now: datetime) -> bytes:
    """Writes an event that repeats at this hour, in whichever time zone its reader is."""
    from icalendar import Alarm, Calendar, Event  # here, since loading it would slow every start

    summary = _("Play today’s Yacht Daily")
    calendar, event, alarm = Calendar(), Event(), Alarm()
    properties = {
        "uid": str(uuid5(NAMESPACE_URL, address)),  # so that a second file can replace the first
        "sequence": int(now.timestamp()) // 60,
        "dtstamp": now,
        "dtstart": datetime.combine(first_day, time(hour)),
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
    return bytes(calendar.to_ical())
