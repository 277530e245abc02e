"""The real settings, kept away from the developer's data folder, `.env` and services."""

import atexit
import os
import shutil
import tempfile

for _name in [name for name in os.environ if name.startswith("ORBGAME_")]:
    del os.environ[_name]
os.environ.pop("DATABASE_URL", None)
os.environ.pop("REDIS_URL", None)
os.environ["PYTHON_DOTENV_DISABLED"] = "1"
os.environ["ORBGAME_DATA_DIR"] = _folder = tempfile.mkdtemp(prefix="orbgame-test-")
atexit.register(shutil.rmtree, _folder, ignore_errors=True)

from orbgame.settings import *  # noqa: E402, F403
from orbgame.settings import DATABASES  # noqa: E402

# A file, because threads share the database and SQLite's in-memory one locks whole tables.
DATABASES["default"]["TEST"] = {"NAME": f"{_folder}/test.sqlite3"}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
