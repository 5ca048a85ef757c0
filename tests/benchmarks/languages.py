"""What a language costs a move and a first load, against English or against another commit."""

import os
import re
import subprocess
import sys

from tests.benchmarks.measure import endless_moves, report, report_ratio, side_by_side
from tests.site import ROOT, Site
from tests.visitor import whole_game


def run(folder):
    commit = os.environ.get("AGAINST")
    other = checked_out(commit, folder / "then") if commit else Site(folder / "then")
    with Site(folder / "now") as site, other:
        theirs = other.visitor().sign_up("player")
        their_moves, their_sizes = endless_moves(theirs, whole_game()), sizes(theirs)
        for language in ("en", "de", "es", "pt-br", "ko"):
            ours, name = site.visitor().sign_up(language), f"{language} / {commit or 'en'}"
            ours.cookies["yacht_language"] = language
            moves = endless_moves(ours, whole_game())
            turns = [lambda each=each: next(each)() for each in (their_moves, moves)]
            side_by_side(*turns, rounds=500)  # until both have drawn most pieces
            report_ratio(f"{name}: a move", *side_by_side(*turns, rounds=1_000), at_most=1.05)
            for what, now, then in zip(
                ("first load", "reply"), sizes(ours), their_sizes, strict=True
            ):
                detail = f"{now:,} against {then:,} bytes"
                report(f"{name}: {what}", now / then, at_most=1.1, detail=detail)


def checked_out(commit, folder):
    (code := folder / "code").mkdir(parents=True)
    archive = subprocess.check_output(["git", "archive", commit], cwd=ROOT)
    subprocess.run(["tar", "--extract"], input=archive, cwd=code, check=True)
    return Site(folder, [sys.executable, str(code / "manage.py")])


def sizes(visitor):
    """The compressed bytes of a board with its files, and of a game's middling reply."""

    def size(method, path, body, headers):
        visitor.connection.request(method, path, body, headers | {"Accept-Encoding": "gzip"})
        return len(visitor.connection.getresponse().read())

    page, game = "/?mode=traditional", visitor.start("daily")
    paths = [page, *(each for each in visitor.static_files(page) if re.search("css|js|svg", each))]
    replies = sorted(
        size("POST", game + route, *visitor.form(fields, HX_Request="true"))
        for route, fields in whole_game()
    )
    return sum(size("GET", path, None, visitor.headers()) for path in paths), replies[
        len(replies) // 2
    ]
