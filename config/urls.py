from django.conf import settings
from django.contrib import admin
from django.urls import include, path

urlpatterns = [
    path("", include("games.urls")),
    path("accounts/", include("allauth.account.urls")),
    path("admin/", admin.site.urls),
]

if settings.SINGLE_SIGN_ON:
    from games.accounts import single_sign_on  # only here, since it needs the extra

    urlpatterns.append(path("accounts/", include(single_sign_on.urlpatterns)))

handler400 = "games.web.errors.bad_request"
handler403 = "games.web.errors.forbidden"
handler404 = "games.web.errors.not_found"
handler429 = "games.web.errors.too_many_requests"  # allauth looks for this one
handler500 = "games.web.errors.server_error"
