"""The routes of the Daily's leaderboards."""

from django.urls import path

from games.daily import views

urlpatterns = [
    path("daily/", views.day_leaderboard, name="daily"),
    path("daily/reminder.ics", views.reminder, name="reminder"),
    path("daily/<str:day>/", views.day_leaderboard, name="daily_board"),
    path("daily/<str:day>/compare/", views.beside_best_play, name="daily_compare"),
    path("daily/<str:day>/board.json", views.day_json, name="daily_json"),
    path("tables/<str:period>/", views.period_leaderboard, name="table"),
    path("tables/<str:period>/table.json", views.period_json, name="table_json"),
    path("tables/<str:period>/table.csv", views.period_csv, name="table_csv"),
]
