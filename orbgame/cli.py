"""The `orbgame` command, which is also manage.py."""

import argparse
import errno
import gc
import importlib
import os
import sys

from django.core.exceptions import ImproperlyConfigured

from orbgame.environment import Environment

# These act before Django loads, or without it. The rest are Django management commands.
_OWN_COMMANDS = {
    "serve": ("orbgame.server.command", "migrate, then serve the site and its games"),
    "loadtest": ("orbgame.loadtest", "play against a server with many real clients"),
}
# Starting makes objects that last. At Python's own 700, looking through them is a sixth of it.
_GC_THRESHOLD = 50_000


def main() -> None:
    gc.set_threshold(_GC_THRESHOLD)
    common = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    common.add_argument("--data-dir", help="where the database and the secret key are kept")
    common.add_argument("--settings", help="a Django settings module that extends ours")
    known, arguments = common.parse_known_args()
    # Django's own variable, which the processes that `runserver` starts must inherit.
    default_settings = os.environ.get("DJANGO_SETTINGS_MODULE", "orbgame.settings")
    os.environ["DJANGO_SETTINGS_MODULE"] = known.settings or default_settings
    try:
        environment = Environment.load()
        if known.data_dir:
            environment.override("ORBGAME_DATA_DIR", known.data_dir)
        if arguments and arguments[0] in _OWN_COMMANDS:
            module, summary = _OWN_COMMANDS[name := arguments[0]]
            parser = argparse.ArgumentParser(
                f"orbgame {name}", description=summary, parents=[common]
            )
            command = importlib.import_module(module)
            command.add_arguments(parser)
            command.run(parser.parse_args(arguments[1:]), environment)
        else:
            _run_django(arguments, environment)
    except ImproperlyConfigured as error:
        sys.exit(f"orbgame: {error}")
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT):
            raise
        sys.exit(
            "orbgame: The disk is full. Free some space for the data folder (ORBGAME_DATA_DIR)."
        )
    except KeyboardInterrupt:
        sys.exit(130)


def _run_django(arguments: list[str], environment: Environment) -> None:
    import django
    from django.core.management import execute_from_command_line

    with environment.applied():
        django.setup()  # Django's own start would hide a bad setting behind "unknown command"
    if arguments in ([], ["help"], ["--help"], ["-h"]):
        for name, (_, summary) in _OWN_COMMANDS.items():
            print(f"orbgame {name:<9} {summary}")
    execute_from_command_line([sys.argv[0], *arguments])
