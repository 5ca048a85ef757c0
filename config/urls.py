from django.contrib import admin
from django.urls import include, path

urlpatterns = [path("", include("games.urls")), path("admin/", admin.site.urls)]

handler400 = "games.web.errors.bad_request"
handler403 = "games.web.errors.forbidden"
handler404 = "games.web.errors.not_found"
handler429 = "games.web.errors.too_many_requests"  # allauth looks for this one
handler500 = "games.web.errors.server_error"
