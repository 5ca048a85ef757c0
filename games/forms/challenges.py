"""What the forms for making and entering a challenge send."""

from uuid import UUID

from django.http import QueryDict

from games.forms.play import Malformed, keyword


def parse_id(data: QueryDict, name: str) -> UUID | None:
    try:
        return UUID(keyword(data, name)) if keyword(data, name) else None
    except ValueError:
        raise Malformed(problem=f"The field “{name}” does not hold an id.") from None
