"""The routes of accounts. Ours come before allauth's, and so take the place of some."""

from django.conf import settings
from django.urls import include, path, re_path

from games.accounts import device_link_views, guest_games, switching, views

_reset_link = re_path(
    r"^password/reset/key/(?P<uidb36>[0-9A-Za-z]+)-(?P<key>.+)/$",
    views.follow_reset_link,
    name="account_reset_password_from_key",
)

urlpatterns = [
    path("accounts/", views.overview, name="account"),
    path("accounts/listing/", views.listing, name="account_listing"),
    path("accounts/delete/", views.delete, name="account_delete"),
    path("accounts/link/", device_link_views.make, name="account_link"),
    path("continue/<str:code>/", device_link_views.follow, name="continue"),
    path("accounts/logout/everywhere/", views.sign_out_everywhere, name="account_logout_all"),
    path("accounts/guest-games/", guest_games.ask, name="account_guest_games"),
    path("accounts/switch/", switching.switch, name="account_switch"),
    path("accounts/name/", views.rename, name="account_name"),
    path("accounts/signup/", views.SignupView.as_view(), name="account_signup"),
    path("accounts/password/set/", views.set_password, name="account_set_password"),
    # allauth's own two cannot work without a mail server.
    path("accounts/email/", views.email),
    path("accounts/password/reset/", views.reset_password, name="account_reset_password"),
    path("accounts/", include([_reset_link])),
    path("accounts/", include("allauth.account.urls")),
]
if settings.SINGLE_SIGN_ON:  # only then, since it needs the extra
    urlpatterns.append(path("accounts/", include("games.accounts.single_sign_on")))
