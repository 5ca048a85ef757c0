from django import template

from games.policies.removing import why_no_undo

register = template.Library()
register.filter(why_no_undo)
