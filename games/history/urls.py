"""The routes of History, the exports and shared scorecards."""

from django.urls import path

from games.history import views

urlpatterns = [
    path("history/", views.page, name="history"),
    path("history/export.csv", views.export_csv, name="export_csv"),
    path("history/export.json", views.export_json, name="export_json"),
    path("history/import/", views.import_games, name="import"),
    path("games/<uuid:uuid>/record.json", views.record, name="record"),
    path("shared/<str:token>/", views.shared, name="shared"),
]
