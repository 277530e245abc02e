from django.contrib import admin
from django.urls import include, path

urlpatterns = [
    path("admin/", admin.site.urls),
    path("", include("accounts.urls")),
    path("", include("lobbies.urls")),
    path("", include("lobbies.scenes.urls")),
]
