"""The Friends page's record against each person played."""

from collections import Counter
from datetime import datetime
from typing import NamedTuple, TypedDict

from django.core.paginator import Page, Paginator

from games.models import Identity
from games.queries.rivals import Person, Record, club_mates, in_challenges, in_dailies

_PAGE_SIZE = 20  # people, which bounds the Dailies that are read


class Rival(NamedTuple):
    person: Person
    overall: Record
    challenges: Record
    dailies: Record


class Rivals(TypedDict):
    rivals: list[Rival]
    page: Page[Person]


def rivals(who: Identity, number: int, now: datetime) -> Rivals:
    challenges = in_challenges(who)
    most_played = sorted(challenges, key=lambda each: (-challenges[each].total(), each))
    people = list(dict.fromkeys([*most_played, *club_mates(who)]))
    page = Paginator(people, _PAGE_SIZE).get_page(number)
    dailies = in_dailies(who, [person.player_id for person in page], now) if people else {}
    found = []
    for person in page:
        parts = challenges.get(person, Counter()), dailies.get(person.player_id, Counter())
        if overall := sum(parts, Counter[int]()):
            found.append(Rival(person, Record.of(overall), *map(Record.of, parts)))
    return {"rivals": sorted(found, key=lambda rival: -sum(rival.overall)), "page": page}
