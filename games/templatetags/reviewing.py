from django import template

from games.moderation.removals import why_no_undo

register = template.Library()
register.filter(why_no_undo)
