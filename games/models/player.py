from typing import Any, ClassVar

from django.contrib.auth.models import AbstractUser, UserManager
from django.core.exceptions import ValidationError
from django.db import models
from django.db.models import Q
from django.utils.crypto import salted_hmac

from games.lib import names, time
from games.rules import Refusal
from games.rules.translation import translatable, translated

NAME_TAKEN = translatable("That username is taken.")
NAME_TOO_ALIKE = translatable("That’s too close to someone else’s username.")
NAME_RESERVED = translatable("That name could be mistaken for the site or its staff. Try another.")
NAME_RETIRED = translatable("That name can’t be used on this site. Try another.")


class FoldingUserManager(UserManager["User"]):
    """Finds accounts by name, however the name is typed."""

    def named(self, typed: str) -> "User | None":
        """Returns the account with this name, in any case or spacing, or None.

        Where two stored names are spelt alike, each answers to its own. So does a retired name.
        """
        if exact := self.filter(folded_username=names.folded(typed)).first():
            return exact
        alike = self.filter(look=names.skeletons(typed)[0]).order_by("pk")
        matches = (
            user
            for spelt in (names.spelling, names.loose_spelling)
            for user in alike
            if spelt(user.username) == spelt(typed)
        )
        retired = self.filter(retired_names__spelling=names.digests(typed)[0])
        return next(matches, None) or retired.first()

    def get_by_natural_key(self, username: str | None) -> "User":
        if user := self.named(username or ""):
            return user
        raise self.model.DoesNotExist

    def why_refused(
        self, name: str, own: "User | None" = None, *, by_admin: bool = False
    ) -> str | None:
        """Why a tidy name cannot go to a new account, or to this one in place of its own."""
        if own and name == names.tidy(own.username):
            return None
        if fault := names.fault_in(name):
            return fault
        if why := _why_barred(name, for_staff=by_admin or bool(own and own.is_staff)):
            return why
        if self.named(name) not in (None, own):
            return translated(NAME_TAKEN)
        alike = self._passing_for(name)
        if own:  # itself, and any stored name that it already passes for
            alike = alike.exclude(pk__in=self._passing_for(own.username))
        return translated(NAME_TOO_ALIKE) if alike.exists() else None

    def _passing_for(self, name: str) -> models.QuerySet["User"]:
        looks = names.skeletons(name)
        return self.filter(Q(look__in=looks) | Q(written_look__in=looks))


class User(AbstractUser):
    # With no validator: `clean` checks a name only when it changes, so that stored ones stay.
    username = models.CharField(
        max_length=150,
        unique=True,
        help_text=f"Up to {names.MAX_LENGTH} characters, in any script.",
        error_messages={"unique": NAME_TAKEN},
    )
    folded_username = models.TextField(unique=True, editable=False)
    # Not unique, since stored names may pass for each other.
    look = models.TextField(db_index=True, editable=False, default="")
    written_look = models.TextField(db_index=True, editable=False, default="")

    sign_outs = models.PositiveIntegerField(default=0, editable=False)  # everywhere at once
    # Why they have been asked for a new name. Until they give one, `username` is a stand-in.
    rename_reason = models.TextField(blank=True, editable=False, default="")

    objects: ClassVar[FoldingUserManager] = FoldingUserManager()

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.folded_username = names.folded(self.username)
        self.look, self.written_look = names.skeletons(self.username)
        super().save(*args, **kwargs)

    def clean(self) -> None:
        """Checks the name for the admin's forms. A player's forms ask `why_refused` themselves."""
        super().clean()
        stored = User.objects.filter(pk=self.pk).first()
        refusal = User.objects.why_refused(self.username or "", stored, by_admin=True)
        if self.username and refusal:
            raise ValidationError({"username": refusal})

    def get_session_auth_hash(self) -> str:
        """Returns what each of the account's sessions and links must hold to stay good.

        It changes with the password, and with each Sign out everywhere.
        """
        of_password = super().get_session_auth_hash()
        if not self.sign_outs:  # as older sessions hold it
            return of_password
        return salted_hmac(of_password, str(self.sign_outs), algorithm="sha256").hexdigest()

    @classmethod
    def normalize_username(cls, username: Any) -> Any:
        return names.tidy(username) if isinstance(username, str) else username


class RetiredName(models.Model):
    """A name that a reviewer took away. It still signs its owner in, and nobody can take it.

    It holds only `names.digests`, since it outlives the account.
    """

    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="retired_names")
    spelling = models.CharField(max_length=64, db_index=True)
    look = models.CharField(max_length=64, db_index=True)
    written_look = models.CharField(max_length=64, db_index=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Retired name {self.pk}"


def _why_barred(name: str, *, for_staff: bool) -> str | None:
    """Why a name is barred: it passes for the site's staff, or for one that was taken away."""
    if names.is_reserved(name) and not for_staff:
        return translated(NAME_RESERVED)
    looks = names.digests(name)[1:]
    retired = RetiredName.objects.filter(Q(look__in=looks) | Q(written_look__in=looks))
    return translated(NAME_RETIRED) if retired.exists() else None


class NameRefused(Refusal):
    sentence = "{reason}"


def check_name(name: str, *, for_staff: bool = False) -> None:
    """Raises NameRefused if a club or a guest may not go by this name."""
    if name and (why := _why_barred(name, for_staff=for_staff)):
        raise NameRefused(reason=why)


class Player(models.Model):
    """The owner of games: an account, or a guest known by a hashed cookie or token."""

    user = models.OneToOneField(User, models.CASCADE, null=True, blank=True)
    guest_key = models.CharField(  # noqa: DJ001 (accounts have none, and it is unique)
        max_length=64, unique=True, null=True, editable=False, help_text="A hash of their secret."
    )
    last_seen = models.DateField(default=time.today, help_text="Kept up for guests only.")
    listed = models.BooleanField(default=True, help_text="The player's choice to be on boards.")
    is_demo = models.BooleanField("demo", default=False)
    deleted_at = models.DateTimeField(
        null=True, editable=False, help_text="Set while their games are deleted in steps."
    )

    class Meta:
        verbose_name, verbose_name_plural = "person", "people"
        indexes = [
            models.Index(
                fields=["deleted_at"], condition=Q(deleted_at__isnull=False), name="player_deleted"
            )
        ]
        constraints = [
            models.CheckConstraint(
                name="player_is_account_or_guest",
                condition=Q(user__isnull=False, guest_key__isnull=True)
                | Q(user__isnull=True, guest_key__isnull=False) & ~Q(guest_key=""),
            )
        ]

    def __str__(self) -> str:
        return self.user.username if self.user else f"Guest {self.pk}"
