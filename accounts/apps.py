from django.apps import AppConfig


class AccountsConfig(AppConfig):
    name = "accounts"
    verbose_name = "Players and moderation"

    def ready(self) -> None:
        from accounts import receivers  # noqa: F401
