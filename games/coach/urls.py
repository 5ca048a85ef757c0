"""The routes of Improve and practice."""

from django.urls import path

from games.coach import views

urlpatterns = [
    path("improve/", views.improve, name="improve"),
    path("practice/", views.next_puzzle, name="practice"),
    path("practice/sets/", views.start_set, name="practice_sets"),
    path("practice/sets/<uuid:uuid>/", views.practice_set, name="practice_set"),
    path("practice/sets/<uuid:uuid>/<int:number>/", views.exercise, name="exercise"),
    path("practice/<int:number>/answer/", views.puzzle_answer, name="puzzle_answer"),
    path("practice/<int:number>/", views.puzzle, name="puzzle"),
]
