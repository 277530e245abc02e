from django.contrib import admin
from django.urls import include, path

from orbgame import health, metrics, outages
from orbgame.languages import choosing

handler500 = outages.server_error

urlpatterns = [
    path("health", health.health),
    path("metrics", metrics.metrics),
    path("language", choosing.pick, name="language"),
    path("admin/", admin.site.urls),
    path("", include("accounts.urls")),
    path("", include("lobbies.urls")),
    path("", include("lobbies.scenes.urls")),
]
