"""What the forms for making and entering a challenge send."""

from uuid import UUID

from django.http import QueryDict
from django.utils.translation import gettext as _

from games.forms.play import Malformed, keyword


def parse_id(data: QueryDict, name: str) -> UUID | None:
    try:
        return UUID(keyword(data, name)) if keyword(data, name) else None
    except ValueError:
        sentence = _("The field “%(name)s” does not hold an id.")
        raise Malformed(problem=sentence % {"name": name}) from None
