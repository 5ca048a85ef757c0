import pytest
from django.contrib.auth.models import Permission

from games.lib import time
from games.models import Clearance, DailyBoard, Game, Move, Removal, User
from games.moderation import removals
from games.moderation.attempts import SORTS
from tests.factories import UserFactory, abandon, everything_stored, finished, start
from tests.pages import count_queries, csv_rows, text
from tests.strategies import best

pytestmark = pytest.mark.usefixtures("clock")
GAMES = "/admin/games/game/"


@pytest.fixture
def attempt(ann):
    return finished(ann, "daily", best)


@pytest.fixture
def day(attempt):
    return f"/admin/games/dailyboard/{DailyBoard.objects.get().pk}/"


@pytest.fixture
def as_reviewer(reviewer, client_of):
    return client_of(reviewer)


def staff_with(*codenames):
    user = UserFactory(is_staff=True)
    user.user_permissions.set(Permission.objects.filter(codename__in=codenames))
    return user


def test_each_role_reaches_exactly_what_it_may(attempt, day, bob, reviewer, admin_user, client_of):
    removals.hide_player(start(bob).player, reviewer, "A test")
    removal = f"/admin/games/removal/{Removal.objects.get().pk}/"
    game, player = f"{GAMES}{attempt.pk}/", f"/admin/games/player/{attempt.player_id}/"
    boards = {"/admin/games/dailyboard/", f"{day}change/", f"{day}csv/"}
    reading = {GAMES, "/admin/games/player/", "/admin/games/removal/"}
    reading |= {f"{each}change/" for each in (game, player)}
    deciding = {f"{game}remove/", f"{player}hide/", f"{removal}undo/"}
    accounts = {"/admin/games/user/add/", f"{player}password_link/", "/admin/auth/group/"}
    nobody = {f"{each}delete/" for each in (game, player, removal, day)} | {f"{GAMES}add/"}
    views = ("view_dailyboard", "view_game", "view_player", "view_removal")
    for user, allowed in [
        (bob, set()),
        (staff_with(), set()),
        (staff_with("view_dailyboard"), boards),
        (staff_with(*views), boards | reading),
        (reviewer, boards | reading | deciding),
        (admin_user, boards | reading | deciding | accounts),
    ]:
        client, pages = client_of(user), boards | reading | deciding | accounts | nobody
        assert {page for page in pages if client.get(page).status_code == 200} == allowed
        stored = everything_stored()
        for page in (deciding | nobody) - allowed:
            assert client.post(page, {"reason": "x", "post": "yes"}).status_code in (302, 403)
        assert everything_stored() == stored


def test_the_day_list_sums_up_each_day(attempt, ann, bob, guest, reviewer, as_reviewer):
    plain = finished(bob, "daily")
    removals.remove_result(finished(ann, "daily"), reviewer, "A test")
    start(guest, "daily")
    median = (198 + plain.score) / 2
    page = text(as_reviewer.get("/admin/games/dailyboard/?date__year=2026&date__month=12"))
    [board] = as_reviewer.get("/admin/games/dailyboard/").context["cl"].result_list
    assert board.summary == (3, 4, 3, median, 198, 1)
    assert f"25 Dec 2026343{median:g}1981982991" in page


def test_a_day_shows_its_streams_and_attempts(day, ann, bob, guest, as_reviewer):
    finished(bob, "daily")
    abandon(start(ann, "daily"))
    finished(guest, "daily", best)
    page = as_reviewer.get(f"{day}change/")
    assert "Die 03 3 32 1 36 1 6" in text(page)
    assert "small gap to perfect with many points lost to choices" in text(page)
    assert [(*each[1:4], each.gap) for each in page.context["attempts"]] == [
        (1, 1, "", 101),
        (None, None, "guest", 101),
        (2, 2, "", 299 - Game.objects.get(player__user=bob).score),
        (None, None, "abandoned", None),
    ]
    by_cost = as_reviewer.get(f"{day}change/?sort=-cost").context["attempts"]
    assert by_cost[0].game.player.user == bob
    assert len(as_reviewer.get(f"{day}change/?only=first").context["attempts"]) == 3
    for sort in [*SORTS, "seed"]:
        assert len(as_reviewer.get(f"{day}change/?sort={sort}").context["attempts"]) == 4


def test_a_days_csv_keeps_names_as_text(day, as_reviewer):
    finished(UserFactory(username="-Cy"), "daily")
    rows = csv_rows(as_reviewer.get(f"{day}csv/"))
    assert [(row["player"], row["first_rank"]) for row in rows] == [("Ann", "1"), ("'-Cy", "2")]
    assert rows[0]["luck"] == str(round(198 - 229.64))


def test_removing_and_undoing_need_a_reason_and_are_recorded(attempt, as_reviewer):
    remove = f"{GAMES}{attempt.pk}/remove/"
    assert "required" in text(as_reviewer.post(remove, {"reason": "  "}))
    as_reviewer.post(remove, {"reason": "Rehearsed"})
    assert "changed nothing" in text(as_reviewer.post(remove, {"reason": "Twice"}, follow=True))
    undo = f"/admin/games/removal/{Removal.objects.get().pk}/undo/"
    page = text(as_reviewer.post(undo, {"reason": "It was luck"}, follow=True))
    assert "12:00: Rehearsed Undone by Rae, 25 Dec 2026, 12:00: It was luck" in page


def test_the_audit_action_reports_and_needs_its_permission(attempt, as_reviewer, client_of):
    def audit(client):
        fields = {"action": "audit", "_selected_action": attempt.pk}
        return text(client.post(GAMES, fields, follow=True))

    assert "Games audited: 1. Faults: 0." in audit(as_reviewer)
    Move.objects.filter(sequence=0).update(dice="66666")
    assert "move 0 has dice 66666" in audit(as_reviewer)
    assert "audited" not in audit(client_of(staff_with("view_game")))


def test_games_and_players_can_be_searched_and_filtered(attempt, bob, as_reviewer):
    other = start(bob)

    def found(query):
        return list(as_reviewer.get(query).context["cl"].result_list)

    assert found(f"{GAMES}?q=ANN") == found(f"{GAMES}?q={attempt.uuid}") == [attempt]
    assert found(f"{GAMES}?status=playing") == found(f"{GAMES}?mode__exact=classic") == [other]
    assert found(f"{GAMES}?player={other.player_id}") == [other]
    assert found("/admin/games/player/?q=bo&listed__exact=1") == [other.player]


def test_every_filter_link_works(attempt, as_reviewer):
    for page in (GAMES, "/admin/games/player/"):
        changelist = as_reviewer.get(page).context["cl"]
        links = [c["query_string"] for f in changelist.filter_specs for c in f.choices(changelist)]
        assert {as_reviewer.get(page + link).status_code for link in links} == {200}


def test_an_open_games_seed_cannot_be_seen_or_searched_for(ann, admin_client):
    game = start(ann, seed="ab" * 32, roll=True)
    for page in (GAMES, f"{GAMES}{game.pk}/change/", f"/admin/games/user/{ann.pk}/delete/"):
        assert game.seed not in admin_client.get(page).text
    assert not admin_client.get(f"{GAMES}?q={game.seed}").context["cl"].result_list
    for query in (f"{GAMES}?seed", "/admin/games/player/?games__seed"):
        assert admin_client.get(f"{query}__startswith=ab").status_code == 400
    assert abandon(game).seed in admin_client.get(f"{GAMES}{game.pk}/change/").text


def test_the_log_is_read_only_yet_an_account_can_be_deleted(attempt, ann, admin_client):
    assert admin_client.post(f"{GAMES}{attempt.pk}/change/", {"score": 1}).status_code == 403
    assert admin_client.get("/admin/games/move/").status_code == 404
    admin_client.post(f"/admin/games/user/{ann.pk}/delete/", {"post": "yes"})
    assert not User.objects.filter(pk=ann.pk).exists()
    assert not Move.objects.exists()


@pytest.mark.parametrize("name", ["ZOË", "BOB", "Bob"])
def test_the_admin_cannot_make_two_names_that_differ_only_in_case(bob, admin_client, name):
    UserFactory(username="Zoë")
    fields = {"username": name, "password1": "a long phrase", "password2": "a long phrase"}
    assert "username is taken" in text(admin_client.post("/admin/games/user/add/", fields))


def test_queries_do_not_grow_with_entrants(day, reviewer, as_reviewer):
    pages = [f"{day}change/", GAMES]
    pages += [f"/admin/games/{name}/" for name in ("dailyboard", "player", "removal")]

    def counts_after(entrants):
        for user in UserFactory.create_batch(entrants):
            removals.remove_result(finished(user, "daily"), reviewer, "A test")
        return [count_queries(lambda page=page: as_reviewer.get(page)) for page in pages]

    as_reviewer.get("/admin/games/player/")  # which first makes the reviewer a player
    assert counts_after(1) == counts_after(4)


def test_removals_and_clearances_are_one_log(clock, attempt, bob, reviewer, as_reviewer, client_of):
    removals.remove_result(attempt, reviewer, "Rehearsed")
    Clearance.objects.create(player=start(bob).player, made_by="Rae", made_at=time.now())

    def logged(client, address):
        return {
            entry.about[:3] for entry in client.get(f"/admin/games/{address}").context["decisions"]
        }

    assert logged(as_reviewer, "removal/") == logged(as_reviewer, "clearance/") == {"Ann", "Bob"}
    assert logged(as_reviewer, "removal/?q=rehearsed") == {"Ann"}
    assert logged(client_of(staff_with("view_clearance")), "clearance/") == {"Bob"}
