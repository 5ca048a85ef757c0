"""The routes of clubs."""

from django.urls import include, path

from games.clubs import tool_views, views

club_patterns = [
    path("", views.page, name="club"),
    path("club.json", views.as_json, name="club_json"),
    path("compare/<str:day>/", views.compare, name="club_compare"),
    path("leave/", tool_views.leave, name="club_leave"),
    path("rename/", tool_views.rename, name="club_rename"),
    path("renew/", tool_views.renew, name="club_renew"),
    path("remove/", tool_views.remove, name="club_remove"),
    path("hand-over/", tool_views.hand_over, name="club_hand_over"),
    path("set-aside/", tool_views.set_aside, name="club_set_aside"),
    path("put-back/", tool_views.put_back, name="club_put_back"),
    path("delete/", tool_views.delete, name="club_delete"),
]

urlpatterns = [
    path("clubs/", views.make, name="clubs"),
    path("clubs/join/<slug:code>/", views.invite, name="club_invite"),
    path("clubs/<uuid:uuid>/", include(club_patterns)),
]
