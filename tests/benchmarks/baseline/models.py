from django.conf import settings
from django.db import models


class Card(models.Model):
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE)
    step = models.IntegerField(default=0)

    def __str__(self):
        return f"Card {self.pk}"


class Line(models.Model):
    card = models.ForeignKey(Card, models.CASCADE)
    step = models.IntegerField()

    def __str__(self):
        return f"Line {self.step}"
