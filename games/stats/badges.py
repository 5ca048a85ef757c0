"""Draws a trophy's badge: a medal, with a picture or a number on it."""

from django.utils.html import format_html
from django.utils.safestring import SafeString

from games.solver.trophies import Trophy

_BOAT = "M5 16h14l-3 4H8zM12 3v13M12 4l6 9h-6M10 7l-4 6h4"
_EYE = "M2 12q10-12 20 0-10 12-20 0zM12 9a3 3 0 100 6 3 3 0 000-6"
# By a trophy's key: its medal's hue, and either a path in a square of 24 or a number.
_DESIGNS: dict[str, tuple[int, str | int]] = {
    "first_game": (4, "M7 21V3M7 4l12 4.5L7 13"),
    "full_house": (4, "M3 12l9-8 9 8M6 10v10h12V10M10 20v-6h4v6"),
    "both_straights": (4, "M3 20h4v-4h5v-4h4V8h5M3 12h4V8h5V4h4"),
    "daily": (4, "M4 6h16v14H4zM8 3v5M16 3v5M9 14l2 2 4-4"),
    "table_win": (4, "M4 18h16l1-11-5 4-4-7-4 7-5-4z"),
    "yacht": (3, _BOAT),
    "first_roll_yacht": (3, "M14 2L5 14h6l-1 8 9-12h-6z"),
    "lucky": (3, "M3 9h11a3 3 0 10-3-3M3 13h15a3 3 0 11-3 3M3 17h7"),
    "no_zeros": (1, "M12 4c-7 0-7 16 0 16s7-16 0-16M4 20L20 4"),
    "traditional_200": (1, 200),
    "classic_300": (1, 300),
    "rush_300": (1, "M12 6a7.5 7.5 0 100 15 7.5 7.5 0 000-15M9 3h6M12 14l3-4"),
    "sharp": (6, _EYE),
    "storm": (6, "M7 15a4 4 0 010-8 5 5 0 0110 0 4 4 0 010 8M13 11l-3 5h4l-3 6"),
    "beat_best_play": (6, "M2 20L10 8l4 6 2-3 6 9zM10 8V2l5 2-5 2"),
    "flawless": (6, "M7 4h10l4 6-9 11-9-11zM3 10h18M9 10l3 11 3-11"),
    "streak_7": (5, 7),
    "streak_30": (5, 30),
    "streak_100": (5, 100),
    "yachts_25": (2, f"{_BOAT}M2 22h4M18 22h4"),
    "sharp_50": (2, "M12 7v14M12 3a2 2 0 100 4 2 2 0 000-4M8 10h8M4 14c1 9 15 9 16 0"),
}


def badge(trophy: Trophy) -> SafeString:
    hue, picture = _DESIGNS[trophy.key]
    if isinstance(picture, str):
        picture = format_html('<svg class="icon" viewBox="0 0 24 24"><path d="{}"/></svg>', picture)
    return format_html('<i class="medal" data-hue="{}" aria-hidden="true">{}</i>', hue, picture)
