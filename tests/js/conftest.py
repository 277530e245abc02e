import json
import subprocess
from pathlib import Path

import pytest

from tests.support.tools import need


@pytest.fixture
def run_js():
    """Call an exported function of a module in this folder under Node, with JSON both ways."""
    node = need("node", "nodejs")
    here = Path(__file__).parent

    def run(module, function, *arguments):
        command = [node, here / "call.js", module, function]
        done = subprocess.run(command, input=json.dumps(arguments), capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    return run
