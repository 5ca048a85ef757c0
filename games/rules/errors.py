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
    sentence = "The game had already moved on, so that was not played. This is the board now."


class GameOver(Refusal):
    sentence = "This game has ended. Start a new one to keep playing."


class TimeUp(GameOver):
    sentence = "Time is up. Only points banked before zero count."


class Paused(Refusal):
    sentence = "The game is paused. Resume it first."


class NotInThisMode(Refusal):
    sentence = "You cannot {action} in {mode}."
    wordings = {"action": ("pick a category", "bank", "take a hint", "pause", "resume a clock")}


class UnknownMode(Refusal):
    sentence = "There is no such mode. Choose one of: {modes}."


class UnknownCard(Refusal):
    sentence = "There is no such card. Choose {cards}."
    wordings = {"cards": ("traditional or classic",)}


class TooFewSeats(Refusal):
    sentence = "A game on one device needs at least {fewest} players."


class TooManySeats(Refusal):
    sentence = "The table seats at most {most} players."


class NotRolledYet(Refusal):
    sentence = "Roll the dice before you {action}."
    wordings = {"action": ("hold any", "score", "bank", "ask for a hint")}


class NoRollsLeft(Refusal):
    sentence = "You have used all three rolls of this turn."


class HoldTooLate(Refusal):
    sentence = "There is no roll left to hold dice for."


class AllHeld(Refusal):
    sentence = "All five dice are held. Release one to roll again."


class UnknownDie(Refusal):
    sentence = "There is no such die. They are numbered 0 to 4."


class UnknownCategory(Refusal):
    sentence = "There is no such category on the {card} card."


class CategoryUsed(Refusal):
    sentence = "{category} is already filled. Pick an open category."


class NewDay(Refusal):
    sentence = "A new Daily came out while this page was open. Here it is."


class NoSuchDaily(Refusal):
    sentence = "There is no Daily for that date. They run from {first} to today, in UTC."


class UnknownPeriod(Refusal):
    sentence = "There is no such week or month. Write a week like 2026-W52, a month like 2026-12."


class PeriodNotBegun(Refusal):
    sentence = "That {span} has no table yet. It begins on {first}, in UTC."
    wordings = {"span": ("week", "month")}


class PeriodTooEarly(Refusal):
    sentence = "That {span} has no table. It ended before the first Daily, on {first}."
    wordings = PeriodNotBegun.wordings


class Unconfirmed(Refusal):
    """The commit is legal, but this mode asks before making it."""

    sentence = "Score {points} in {category}?"


class SameNames(Refusal):
    sentence = "Two players are both called {name}. Give each a name of their own."
