"""Links that keep a cookieless guest's token, which `url` would drop, and where a link may lead."""

from typing import Any

from django import template
from django.conf import settings
from django.shortcuts import resolve_url
from django.utils.html import format_html

from games.core.addresses import Addresses
from games.core.membership import invited_by_path, may_sign_up
from games.solver import Position

register = template.Library()


@register.simple_tag(takes_context=True)
def link(context: template.Context, to: Any, *args: object, **fields: object) -> str:
    """The address of a named route, a path or a model. Non-empty keywords make its query."""
    # The board that answers a move is rendered without its request.
    token = context["board"].token if "board" in context else context.get("link_token")
    fields = {name: value for name, value in fields.items() if value != ""}
    return Addresses(token=token or "").link(resolve_url(to, *args), **fields)


@register.simple_tag(takes_context=True)
def menu_link(context: template.Context, to: str, **fields: object) -> str:
    """The address of a menu entry. `visitors.link_tokens` decides if it carries a token."""
    return Addresses(token=context.get("menu_token") or "").page(to, **fields)


@register.simple_tag(takes_context=True)
def analysis_link(context: template.Context, position: Position) -> str:
    return Addresses(token=context.get("link_token") or "").analysis(position)


@register.inclusion_tag("web/contact.html")
def contact() -> dict[str, str]:
    """Says how to reach the site's admin, if YACHT_CONTACT does."""
    shown = settings.CONTACT.removeprefix("mailto:")
    return {"link": format_html('<a href="{}">{}</a>', settings.CONTACT, shown) if shown else ""}


register.simple_tag(invited_by_path, name="invited_club")
register.simple_tag(may_sign_up)
