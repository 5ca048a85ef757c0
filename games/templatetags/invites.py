from django import template

from games.core.membership import invited_by_path, may_sign_up

register = template.Library()

register.simple_tag(invited_by_path, name="invited_club")
register.simple_tag(may_sign_up)
