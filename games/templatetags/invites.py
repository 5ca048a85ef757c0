from django import template

from games.queries.clubs import invited_by_path

register = template.Library()

register.simple_tag(invited_by_path, name="invited_club")
