"""What a chat app shows for a link to a page."""

from django import template
from django.templatetags.static import static

from games.core.addresses import absolute

register = template.Library()


@register.inclusion_tag("parts/preview.html", takes_context=True)
def preview(context: template.Context, title: str, description: str) -> dict[str, str]:
    request = context.get("request")  # error pages are rendered without one
    image = absolute(request, static("games/icons/preview-1200.png")) if request else ""
    return {"title": title, "description": description, "image": image}
