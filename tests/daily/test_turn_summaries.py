from games.accounts import services as account_services
from games.daily.leaderboards import Leaderboard
from games.daily.turn_summaries import turn_summaries
from games.models import Standing
from tests.factories import finished
from tests.strategies import best


def test_the_field_follows_its_players_even_where_the_scores_stay_the_same(clock, ann, bob):
    games = {ann: finished(ann, "daily", best), bob: finished(bob, "daily")}
    Standing.objects.update(first_score=150)
    for shown, game in games.items():
        for user in games:
            account_services.set_listed(user, user == shown)
        turns = turn_summaries(Leaderboard(game.date, "first_score"))
        assert sum(turn.average for turn in turns) == game.score
