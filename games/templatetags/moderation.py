"""Filters for reviewers' pages. Only the admin's templates may show evidence."""

from django import template
from django.utils.html import format_html

from games.moderation.decisions import concerning
from games.moderation.evidence import Weight, of_game
from games.moderation.pages import evidence_in_words
from games.moderation.removals import why_no_undo

register = template.Library()
register.filter("weight", of_game)


@register.filter
def evidence_figure(weight: Weight | None) -> str:
    if weight is None:
        return "\N{EM DASH}"
    if weight.flagged:
        return format_html('<b class="flag">{}, flagged</b>', evidence_in_words(weight.evidence))
    return evidence_in_words(weight.evidence)


register.filter(concerning)
register.filter(why_no_undo)
