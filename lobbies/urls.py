from django.urls import include, path, re_path

from lobbies import views
from lobbies.content import uploads

urlpatterns = [
    path("", views.home, name="home"),
    path("lobbies.json", views.lobby_list, name="lobby_list"),
    path("play/<str:code>/qr.svg", views.lobby_qr, name="lobby_qr"),
    re_path(r"^play/(?P<code>[^/]{1,40})/?$", views.home, name="play"),
    path("matches/<slug:key>/replay", views.replay, name="replay"),
    path("sets/", include("lobbies.content.views")),
    re_path(r"^uploads/(?P<node>[0-9]{1,10})$", uploads.upload),
    re_path(r"^uploads/(?P<key>[0-9a-f]{32})\.jpg$", uploads.picture),
]
