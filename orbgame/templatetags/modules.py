"""Tells a page the versioned addresses of the JavaScript modules that it will need."""

import posixpath
import re
from functools import cache
from pathlib import Path

from django import template
from django.conf import settings
from django.templatetags.static import static
from django.utils.html import format_html_join, json_script

register = template.Library()

_IMPORT = re.compile(r'^import [^;]* from "(.+)";', re.MULTILINE)
_STATIC: Path = settings.STATICFILES_DIRS[0]


@register.simple_tag
@cache
def renderer_addresses() -> str:
    """For static/games/view.js, which loads a renderer by its name."""
    names = sorted(module.parent.name for module in _STATIC.glob("games/*/index.js"))
    addresses = {
        name: {
            "module": static(f"games/{name}/index.js"),
            "styles": [
                static(sheet.relative_to(_STATIC).as_posix())
                for sheet in sorted(_STATIC.glob(f"games/{name}/**/*.css"))
            ],
        }
        for name in names
    }
    return json_script(addresses, "renderers")


@register.simple_tag
@cache
def preload(renderer: str) -> str:
    """Has the browser ask for all that Play needs for this game at once, not import by import."""
    modules = ["main.js", f"games/{renderer}/index.js"] if renderer else ["main.js"]
    for module in modules:  # the list grows as it is read
        for relative in _IMPORT.findall((_STATIC / module).read_text("utf-8")):
            name = posixpath.normpath(posixpath.join(posixpath.dirname(module), relative))
            if name not in modules:
                modules.append(name)
    link = '<link rel="modulepreload" href="{}">'
    return format_html_join("\n", link, ([static(module)] for module in modules))
