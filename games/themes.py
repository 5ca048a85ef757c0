"""The visitor's choice of a light or a dark look, which a cookie remembers."""

from django.http import HttpRequest

THEME_COOKIE = "yacht_theme"
THEMES = ("device", "light", "dark")


def chosen_theme(request: HttpRequest) -> dict[str, str]:
    """Context processor that gives every page the visitor's theme."""
    chosen = request.COOKIES.get(THEME_COOKIE, "")
    return {"theme": chosen if chosen in THEMES else THEMES[0]}
