"""A practice position on a board, and the answer to a try."""

from django.utils.translation import gettext as _

from games.rules.translation import translatable

WILL_RETURN = translatable("It returns on a later day, as a repeat at the end of a set.")


def fate_of_mistake(*, missed: bool, is_solved: bool, will_return: bool) -> str:
    """Says whether a practised mistake will return.

    It goes by what is stored now, since an answer's page can be opened again at any time.
    """
    if will_return:
        return (
            _(WILL_RETURN)
            if missed
            else " ".join([_("Only your first answer counted."), _(WILL_RETURN)])
        )
    if is_solved and missed:
        return _("You have solved this position on another try, so it is retired.")
    if is_solved:
        return _("You have solved this position, so it is retired.")
    return _("This position is still among your unsolved ones.")
