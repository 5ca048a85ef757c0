"""The parts that pages are built from. Their styles are in styles/parts.css."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import lru_cache
from html import escape
from string import Template
from zlib import crc32

from django import template
from django.conf import settings
from django.template.loader import render_to_string
from django.templatetags.static import static
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from games.core.addresses import absolute
from games.rules.translation import StandIn, translated
from games.solver import Position
from games.stats.badges import badge
from games.web import words

register = template.Library()
register.filter(translated)
register.simple_tag(badge)
register.filter(words.card_name)
register.filter(words.daily_title)

_HUES = 8


@register.filter
def isolated(name: object) -> SafeString:
    """Wraps a name so that one written from right to left cannot reorder its sentence."""
    return format_html("<bdi>{}</bdi>", name)


@register.simple_tag
def mark(name: object) -> SafeString:
    """Draws a player's mark: a die whose face and colour follow from their name."""
    known_as = name.english if isinstance(name, StandIn) else str(name)
    hue, face = divmod(crc32(known_as.casefold().encode()) % (6 * _HUES), 6)
    attributes = f'data-face="{face + 1}" data-hue="{hue}"'
    return SafeString(f'<span class="die mark" {attributes} aria-hidden="true"></span>')


@register.simple_tag
def person(name: object) -> SafeString:
    """Draws a player's mark and name."""
    return format_html('<span class="person">{}<bdi>{}</bdi></span>', mark(name), name)


@register.simple_tag
def small_card(position: Position, scores: Sequence[tuple[str, int | None]] = ()) -> SafeString:
    """Draws which categories are open, and any `scores` in the filled ones, in the card's order."""
    rows, is_open = [], format_html('<span class="sr"> {}</span>', _("(open)"))
    for index, (category, name) in enumerate(words.category_names(position.card).items()):
        name = escape(name)
        if category.face:
            name = f'<i class="die" data-face="{category.face}"></i><span class="sr">{name}</span>'
        if category in position.turn.open:
            rows.append(f'<li class="open">{name}{is_open}</li>')
        else:
            points = f" <b>{scores[index][1]}</b>" if scores else ""
            rows.append(f"<li><s>{name}</s>{points}</li>")
    # A review draws some forty of these, too many for a template's loop.
    label = escape(_("The card at the time"))
    return SafeString(f'<ul class="small-card" aria-label="{label}">{"".join(rows)}</ul>')


@register.simple_block_tag
def fold(content: str, label: str, name: str = "", *, shown: object = False) -> SafeString:
    """Folds its content under a label. `name` is its id."""
    return format_html(
        '<details class="fold"{}{}><summary>{}</summary><div>{}</div></details>',
        format_html(' id="{}"', name) if name else "",
        " open" if shown else "",
        label,
        content,
    )


@register.simple_block_tag
def explanation(content: str) -> SafeString:
    """Folds the method behind a page's figures."""
    return fold(content, _("How is this worked out?"))


@register.inclusion_tag("web/share_button.html")
def share_button(
    label: str, text: str, name: str = "", *, main: object = False
) -> dict[str, object]:
    """Draws a button that shares or copies the text. Without scripts, the text shows instead."""
    return {"label": label, "text": text, "name": name, "main": main}


@lru_cache(maxsize=4096)
def _drawn(template_name: str, piece: Hashable, language: str | None) -> str:
    return render_to_string(template_name, {"piece": piece})


@register.simple_tag
def draw(template_name: str, pieces: Iterable[Hashable]) -> SafeString:
    """Renders the template once for each piece and language, and remembers the results.

    Pieces are most of every move's reply, and the same few thousand recur in every game.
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


@register.inclusion_tag("web/preview.html", takes_context=True)
def preview(context: template.Context, title: str, description: str) -> dict[str, str]:
    request = context.get("request")  # error pages are rendered without one
    image = absolute(request, static("games/icons/preview-1200.png")) if request else ""
    return {"title": title, "description": description, "image": image}
