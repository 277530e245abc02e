from allauth.account import views as allauth_views
from django.urls import include, path, re_path
from django.views.generic import RedirectView

from accounts.views import own, records, signing_in
from accounts.views.evening import evening
from accounts.views.leaderboard import leaderboard

urlpatterns = [
    re_path(r"^leaderboard/?$", leaderboard, name="leaderboard"),
    path("leaderboard.json", leaderboard, name="leaderboard_json"),
    re_path(r"^stats/?$", records.stats, name="stats"),
    path("players/<int:pk>", records.profile, name="profile"),
    path("matches/<slug:key>", records.match, name="match"),
    path("matches/<slug:key>/results.csv", records.match_download, name="match_download"),
    path("evenings/<slug:key>", evening, name="evening"),
    path("profile", own.profile_edit, name="profile_edit"),
    path("profile/data.json", own.download, name="profile_download"),
    path("profile/delete", own.delete, name="profile_delete"),
    path("not-you", own.not_you, name="not_you"),
    path("accounts/keep-games/", own.keep_games, name="keep_games"),
    path("accounts/email/", own.with_mail_only(allauth_views.email)),
    path("accounts/password/reset/", own.with_mail_only(signing_in.ResetPassword.as_view())),
    path("accounts/signup/", signing_in.SignUp.as_view()),
    # allauth's pages for outcomes that this site reports on the sign-in page, or never has.
    re_path(
        r"^accounts/(?:3rdparty/login/(?:cancelled|error)|password/reset/key/done)/$",
        RedirectView.as_view(pattern_name="account_login"),
    ),
    path("accounts/", include("allauth.urls")),
]
