from django.apps import AppConfig


class LobbiesConfig(AppConfig):
    name = "lobbies"

    def ready(self) -> None:
        from lobbies.scenes import loading

        loading.load()
