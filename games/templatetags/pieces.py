"""Draws dice, rows and the other pieces of a board, each distinct one only once.

They are most of every move's reply, and the same few thousand recur in every game.
"""

from collections.abc import Hashable, Iterable, Mapping
from functools import lru_cache
from html import escape
from string import Template

from django import template
from django.conf import settings
from django.template.loader import render_to_string
from django.utils.safestring import SafeString
from django.utils.translation import get_language

register = template.Library()


@lru_cache(maxsize=4096)
def _drawn(template_name: str, piece: Hashable, language: str | None) -> str:
    return render_to_string(template_name, {"piece": piece})


@register.simple_tag
def draw(template_name: str, pieces: Iterable[Hashable]) -> SafeString:
    """Renders the template once for each piece and language, and remembers the results.

    The template sees only `piece`, so nothing of one request can reach another's page.
    """
    if settings.DEBUG:
        _drawn.cache_clear()  # an edited template shows at once
    language = get_language()
    return SafeString("".join([_drawn(template_name, piece, language) for piece in pieces]))


@register.simple_tag
def draw_at(template_name: str, pieces: Iterable[Hashable], urls: Mapping[str, str]) -> SafeString:
    """Draws the pieces, then fills in the addresses that they name as `$roll`.

    The pieces must hold no text of a player's, which could contain a `$`.
    """
    escaped = {name: escape(url) for name, url in urls.items()}
    return SafeString(Template(draw(template_name, pieces)).substitute(escaped))
