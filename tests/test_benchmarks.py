import subprocess
import sys

from tests.support.tools import ROOT


def test_every_benchmark_can_be_imported():
    """In a process of its own, so that nothing they set reaches another test."""
    names = [f"benchmarks.{each.stem}" for each in (ROOT / "benchmarks").glob("*.py")]
    command = sys.executable, "-c", f"import django; django.setup(); import {', '.join(names)}"
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stderr
