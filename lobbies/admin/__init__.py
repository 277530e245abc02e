"""The admin's pages for lobbies, presets and workers, and the site that holds every page."""

from lobbies.admin import history, index, lobby_pages, preset_pages, worker_pages  # noqa: F401
