from datetime import timedelta

from games.rules import CLASSIC, seated
from tests.factories import finished
from tests.pages import text, url
from tests.strategies import best


def test_a_date_range_narrows_every_figure(clock, ann, as_ann):
    high = finished(ann, choose=best)
    clock.shift(timedelta(days=2))
    low = finished(ann)
    for query, scores in {
        "": [high.score, low.score],
        "since=2026-12-26": [low.score],
        "until=2026-12-25": [high.score],
    }.items():
        page = as_ann.get(f"/stats/?mode=classic&{query}")
        figures = page.context["figures"]
        assert (figures["played"], figures["best"]) == (len(scores), max(scores))
        assert page.context["choices"]["games"] == len(scores)
    empty = as_ann.get("/stats/?mode=classic&since=2026-12-26&until=2026-12-26")
    assert "You didn’t start any of these games between those dates" in text(empty)


def test_a_backward_range_is_named(as_ann):
    page = as_ann.get("/stats/?since=2026-02-02&until=2026-02-01")
    assert page.status_code == 400
    assert "To: That’s before the start date." in text(page)


def test_each_category_stands_beside_best_plays(ann, as_ann):
    game = finished(ann, "traditional")
    page = text(as_ann.get("/stats/?mode=traditional"))
    assert f"Choice {game.points['choice']}.0 23.4 0%" in page
    assert "Games with hints can’t be your best." in page


def test_a_chart_waits_for_enough_games_and_then_each_point_opens_its_game(clock, ann, as_ann):
    games = []
    for _ in range(5):
        assert 'class="point"' not in as_ann.get("/stats/?mode=classic").text
        games.append(finished(ann))
        clock.shift(timedelta(days=2))
    chart = as_ann.get("/stats/?mode=classic").context["scores"].chart
    assert [point.address for point in chart.points] == [url(game) for game in games]
    assert {label.text for label in chart.x_labels} == {"25 Dec", "29 Dec", "2 Jan"}
    assert chart.line_key == "Average of your last 5 games"
    assert [group.key for group, _ in as_ann.get("/stats/").context["bests"]] == ["classic"]


def test_your_bests_has_one_row_for_each_mode(clock, ann, as_ann):
    for mode in ("daily", "daily", "two_player", seated(CLASSIC, 3)):
        finished(ann, mode)
    rows = [group.key for group, _ in as_ann.get("/stats/").context["bests"]]
    assert sorted(rows) == ["daily", "two_player"]
    assert "mode=party_classic" in as_ann.get("/stats/?mode=two_player").text
