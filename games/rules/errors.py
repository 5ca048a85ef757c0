"""Every way the rules say no, each with the sentence that the player reads."""

from collections.abc import Mapping, Sequence
from datetime import date
from typing import ClassVar

from games.rules.translation import translated, translated_day


class Refusal(Exception):
    """A refusal, whose text is in the language of the request that met it."""

    sentence: str
    # The details that are English words, with all that each can be. They go into the sentence
    # before it is translated, so that a translator sees it whole.
    wordings: ClassVar[Mapping[str, Sequence[str]]] = {}

    def __init__(self, **details: object) -> None:
        whole = self.worded({name: details[name] for name in self.wordings})
        written = {name: _written(detail) for name, detail in details.items()}
        super().__init__(translated(whole).format(**written))

    @classmethod
    def worded(cls, words: Mapping[str, object]) -> str:
        sentence = cls.sentence
        for name, word in words.items():
            sentence = sentence.replace(f"{{{name}}}", str(word))
        return sentence


def _written(detail: object) -> object:
    return translated_day(detail) if isinstance(detail, date) else detail


class StaleStep(Refusal):
    sentence = "The game had already moved on, so that didn’t count. Here it is now."


class GameOver(Refusal):
    sentence = "This game is over. Start a new one to keep playing."


class TimeUp(GameOver):
    sentence = "Time’s up. Only points you banked in time count."


class Paused(Refusal):
    sentence = "The game is paused. Resume it first."


class NotInThisMode(Refusal):
    sentence = "You can’t {action} in {mode}."
    wordings = {"action": ("pick a category", "bank", "take a hint", "pause", "resume a clock")}


class UnknownMode(Refusal):
    sentence = "There’s no such mode. Choose one of: {modes}."


class UnknownCard(Refusal):
    sentence = "There’s no such card. Choose {cards}."
    wordings = {"cards": ("traditional or classic",)}


class TooFewSeats(Refusal):
    sentence = "A game on one device needs at least {fewest} players."


class TooManySeats(Refusal):
    sentence = "Up to {most} can play on one device."


class NotRolledYet(Refusal):
    sentence = "Roll the dice before you {action}."
    wordings = {"action": ("hold any", "score", "bank", "ask for a hint")}


class NoRollsLeft(Refusal):
    sentence = "You’ve used all three rolls this turn."


class HoldTooLate(Refusal):
    sentence = "There are no rolls left, so there’s nothing to hold."


class AllHeld(Refusal):
    sentence = "All five dice are held. Release one to roll again."


class UnknownDie(Refusal):
    sentence = "There’s no such die. They’re numbered 0 to 4."


class UnknownCategory(Refusal):
    sentence = "There’s no such category on the {card} card."


class CategoryUsed(Refusal):
    sentence = "{category} is already filled. Pick an open category."


class NewDay(Refusal):
    sentence = "A new Daily came out while this page was open. Here it is."


class NoSuchDaily(Refusal):
    sentence = "There’s no Daily for that date. They run from {first} to today (UTC)."


class UnknownPeriod(Refusal):
    sentence = "There’s no such week or month. Enter a week like 2026-W52, or a month like 2026-12."


class PeriodNotBegun(Refusal):
    sentence = "That {span} has no leaderboard yet. It starts on {first} (UTC)."
    wordings = {"span": ("week", "month")}


class PeriodTooEarly(Refusal):
    sentence = "That {span} has no leaderboard. It ended before the first Daily, on {first}."
    wordings = PeriodNotBegun.wordings


class Unconfirmed(Refusal):
    """The commit is legal, but this mode asks before making it."""

    sentence = "Score {points} in {category}?"


class SameNames(Refusal):
    sentence = "Two players are called {name}. Give them different names."
