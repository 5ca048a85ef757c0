from django.db import models

from games.models.player import User


class SignOn(models.Model):
    """Who an account is at the provider of single sign-on.

    allauth's own table would outlive the setting, and then stop these accounts being deleted.
    """

    user = models.OneToOneField(User, models.CASCADE, primary_key=True, related_name="sign_on")
    issuer = models.TextField()
    subject = models.TextField()

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint("issuer", "subject", name="one_account_a_subject")]

    def __str__(self) -> str:
        return f"{self.subject} at {self.issuer}"
