import re
import subprocess
import sys

import pytest


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no resource limits")
def test_mutated_files_are_read_or_refused(pytestconfig):
    command = [sys.executable, "-m", "tests.media.fuzzing", "600", "1"]
    run = subprocess.run(command, cwd=pytestconfig.rootpath, capture_output=True, text=True, errors="replace")
    assert run.returncode == 0, run.stdout + run.stderr[-3000:]
    assert min(map(int, re.search(r"(\d+) read, (\d+) refused", run.stdout).groups())) > 100
