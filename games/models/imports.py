"""An account's latest import, and the part of its file that is still to be done."""

from django.db import models

from games.models.player import User


class Import(models.Model):
    user = models.OneToOneField(User, models.CASCADE, primary_key=True)
    digest = models.CharField(max_length=64, help_text="The file's SHA-256.")
    games = models.PositiveIntegerField(help_text="How many the file lists.")
    outcomes = models.JSONField(default=dict, help_text="How many games came to each, so far.")
    asks_about = models.TextField(
        blank=True,
        help_text="Whose it seems, while it waits for an answer.",
    )

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Import of {self.games:,} games"

    @property
    def done(self) -> int:
        return int(sum(self.outcomes.values()))

    @property
    def is_under_way(self) -> bool:
        return self.done < self.games and not self.asks_about


class ImportBatch(models.Model):
    """A few games of the file, unchecked. The step that adds them deletes this row."""

    part_of = models.ForeignKey(Import, models.CASCADE, related_name="batches")
    number = models.PositiveIntegerField(db_index=True, help_text="Its place in the file.")
    records = models.BinaryField(help_text="A JSON list, compressed.")

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Batch {self.number}"
