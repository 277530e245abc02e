"""The admin site, and its pages for lobbies, presets, reports and workers."""

from lobbies.admin import history, index, lobby_pages, preset_pages, report_pages, worker_pages  # noqa: F401
