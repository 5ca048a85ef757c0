"""Any mix of guests, links, switches, claims, imports, sign-ins and deletions, on three browsers.

Beside the site runs a model of who has accepted which games. A game goes by its seed's hash, which
its copies share.
"""

from random import Random

import pytest
from django.test import Client

from games.history.services import finish_imports
from games.lib import time
from games.maintenance.audit import run_audit
from games.models import Claim, Game, Identity, Player, User
from games.stats.audit import audit_subtotals
from games.stats.services import add_up
from tests.accounts.test_device_links import link_of, name_of
from tests.factories import abandon, play_on
from tests.history.test_import import send
from tests.pages import exported
from tests.visitor import PASSWORD

STEPS = 60


class Browser(Client):
    def __init__(self):
        super().__init__()
        self.guest, self.account, self.kept = set(), "", set()

    def switch(self, player):
        self.kept |= {self.account} - {""}
        self.post("/accounts/switch/", {"player": player})
        self.account = ""


class Household:
    def __init__(self, random):
        self.random, self.accounts, self.signed_up = random, {}, 0
        self.browsers = [Browser() for _ in range(3)]

    def games(self, browser):
        return self.accounts[browser.account] if browser.account else browser.guest

    def joins_account(self, guest, name):
        self.accounts[name] |= guest
        for browser in self.browsers:
            if browser.guest is guest:
                browser.guest = set()

    def answers(self, here):
        is_mine = self.random.random() < 0.5
        here.get("/accounts/guest-games/")
        here.post("/accounts/guest-games/", {"mine": int(is_mine)})
        if is_mine and here.guest:
            self.joins_account(here.guest, here.account)

    def play(self, here, there, mode="classic", end=abandon):
        path = here.post("/games/", {"mode": mode, "roll": 1}).url
        game = end(Game.objects.get(uuid=path.split("/")[2]))
        seed = here.get(f"{path}record.json").json()["seed_sha256"]
        self.games(here).add(seed)
        return game, seed

    def claim(self, here, there):
        game, seed = self.play(here, there, "two_player", play_on)
        here.post(f"{game.get_absolute_url()}seats/1/link/")
        link = Claim.objects.get(game=game).get_absolute_url()
        for browser in (there, there, *self.browsers):
            browser.get(link)
            browser.post(link)
            if self.games(browser) is not self.games(here):
                self.games(browser).add(seed)
                break
        for browser in self.browsers:  # too late
            browser.post(link)

    def sign_up(self, here, there):
        here.switch("new")
        self.signed_up += 1
        here.account, leaves = f"player{self.signed_up}", self.random.random() < 0.5
        fields = {"username": here.account, "password1": PASSWORD}
        here.post("/accounts/signup/", fields | ({"leave_games": 1} if leaves else {}))
        self.accounts[here.account] = set()
        if not leaves:
            self.joins_account(here.guest, here.account)

    def sign_in(self, here, there):
        if self.accounts:
            here.switch("new")
            here.account = self.random.choice(sorted(self.accounts))
            here.post("/accounts/login/", {"login": here.account, "password": PASSWORD})
            self.answers(here)

    def sign_out(self, here, there):
        here.post("/accounts/logout/")
        here.kept.discard(here.account)
        here.account = ""

    def switch(self, here, there):
        name = self.random.choice(["", *sorted(here.kept)])
        here.switch(User.objects.get(username=name).pk if name else "guest")
        here.account = name

    def link(self, here, there):
        if here.account:
            there.switch("guest")
        there.post(link_of(here))
        if here.account:
            there.account = here.account
            self.answers(there)
        elif there.account:
            self.joins_account(here.guest, there.account)
        else:
            joining = there.guest
            here.guest |= joining
            for browser in self.browsers:
                if browser.guest is joining:
                    browser.guest = here.guest

    def import_(self, here, there):
        if there.account:
            send(there, exported(here))
            list(finish_imports())
            self.games(there).update(self.games(here))

    def delete(self, here, there):
        if name := here.account:
            here.post("/accounts/delete/", {"password": PASSWORD})
            del self.accounts[name]
            for browser in self.browsers:
                browser.kept.discard(name)
                browser.account = "" if browser.account == name else browser.account

    def check(self, story):
        for browser in self.browsers:
            assert name_of(browser) == browser.account, story
            shown = [game["seed_sha256"] for game in exported(browser)["games"]]
            assert sorted(shown) == sorted(self.games(browser)), story
        for name, games in self.accounts.items():
            assert Game.objects.filter(player__user__username=name).count() == len(games), story


WEIGHTS = {
    **{"play": 5, "claim": 1, "sign_up": 2, "sign_in": 3, "sign_out": 2},
    **{"switch": 3, "link": 3, "import_": 2, "delete": 1},
}


@pytest.mark.parametrize("seed", [0, *(pytest.param(n, marks=pytest.mark.slow) for n in (1, 2, 3))])
@pytest.mark.usefixtures("frequent_subtotals")
def test_each_game_is_held_once_by_everyone_who_accepted_it_and_nobody_else(db, clock, seed):
    household, story = Household(random := Random(seed)), ""
    for step in random.choices(list(WEIGHTS), list(WEIGHTS.values()), k=STEPS):
        clock.shift(600)  # so that no limit on forms is reached
        pair = random.sample(household.browsers, 2)
        story += f"{step} {[*map(household.browsers.index, pair)]}, "
        getattr(household, step)(*pair)
        household.check(story)
        assert list(audit_subtotals(None, repair=False)) == [], story
        for user_id, guest_key in Player.objects.values_list("user", "guest_key"):
            add_up(Identity(user_id, guest_key or ""), time.now())  # for the next step to outdate
    assert run_audit().faults == []
