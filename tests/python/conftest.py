import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

import hashlife


@pytest.fixture
def fixtures():
    return Path(__file__).parent.parent / "fixtures"


@pytest.fixture(autouse=True)
def _usual_resources():
    limit, threads = hashlife.memory_limit(), hashlife.threads()
    yield
    hashlife.set_memory_limit(limit)
    hashlife.set_threads(threads)


@pytest.fixture(autouse=True)
def state_folder(tmp_path_factory, monkeypatch):
    """It takes the place of the user's."""
    folder = tmp_path_factory.mktemp("state")
    monkeypatch.setenv("XDG_STATE_HOME", str(folder))
    return folder


@pytest.fixture
def chaos():
    """It never settles, so a long run of it never ends."""
    return hashlife.soup("chaos", rule="Seeds", size=(64, 64))


@pytest.fixture
def in_new_process(tmp_path):
    """Runs a script in an empty folder, and returns what it prints."""

    def run(script):
        command = [sys.executable, "-c", textwrap.dedent(script)]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120, check=False)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    return run
