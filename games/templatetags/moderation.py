"""Filters for reviewers' pages. Only the admin's templates may show evidence."""

from datetime import date

from django import template
from django.utils.html import format_html

from games.core.games import first_attempt, games_of
from games.lib import time
from games.models import Identity
from games.moderation.decisions import concerning
from games.moderation.evidence import Weight, of_game
from games.moderation.pages import evidence_in_words
from games.moderation.rights import why_no_undo
from games.rules import Status, daily

register = template.Library()
register.filter("weight", of_game)


@register.filter
def evidence_figure(weight: Weight | None) -> str:
    return evidence_in_words(weight.evidence) if weight else "\N{EM DASH}"


@register.filter
def flag(weight: Weight | None) -> str:
    """A mark for beside a flagged name, which opens to give the reason."""
    if not (weight and weight.reasons):
        return ""
    html = '<details class="why"><summary class="flag">Flagged</summary> {}</details>'
    return format_html(html, weight.why)


@register.simple_block_tag(takes_context=True)
def spoiler(context: template.Context, content: str, day: date | None) -> str:
    """Folds a Daily's dice behind a warning, while this reviewer could still rank on them."""
    if day is None or daily.is_closed(day, time.now()):
        return content
    own = first_attempt(games_of(Identity(context["user"].pk)), day)
    if own and own.logged_status != Status.PLAYING:
        return content
    html = (
        '<details class="spoiler"><summary>You haven’t finished this Daily. '
        "Show its dice anyway</summary>{}</details>"
    )
    return format_html(html, content)


register.filter(concerning)
register.filter(why_no_undo)
