from django.urls import include, path, re_path

from lobbies import views

urlpatterns = [
    path("", views.home, name="home"),
    path("lobbies.json", views.lobby_list, name="lobby_list"),
    path("play/<str:code>/qr.svg", views.lobby_qr, name="lobby_qr"),
    re_path(r"^play/(?P<code>[^/]{1,40})/?$", views.home, name="play"),
    path("matches/<slug:key>/replay", views.replay, name="replay"),
    path("sets/", include("lobbies.content.views")),
]
