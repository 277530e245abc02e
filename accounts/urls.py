from django.urls import include, path
from django.views.generic import TemplateView

page = TemplateView.as_view(template_name="base.html")
urlpatterns = [
    path("leaderboard", page, name="leaderboard"),
    path("stats", page, name="stats"),
    path("profile", page, name="profile_edit"),
    path("not-you", page, name="not_you"),
    path("matches/<str:key>", page, name="match"),
    path("accounts/", include("allauth.urls")),
]
