import os
import subprocess
import sys

import hypothesis
import pytest
from filelock import FileLock

from tests.support.offline import sitecustomize
from tests.support.tools import ROOT, SHARED, git, shared

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis.settings.load_profile("seeded")

sitecustomize.allow_loopback_only()
# Child processes get the same guard: Python through sitecustomize, git through a proxy that is not there.
os.environ["PYTHONPATH"] = os.pathsep.join([os.path.dirname(sitecustomize.__file__), str(ROOT)])
os.environ["no_proxy"] = os.environ["NO_PROXY"] = "127.0.0.1,127.0.0.2,localhost"
os.environ["http_proxy"] = os.environ["https_proxy"] = "http://127.0.0.1:9"
# Hundreds of child processes would each compile the package anew.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI installs every program, so there a test may only skip for want of the reference data."""
    report = yield
    excused = report.skipped and "../shared" in str(report.longrepr) and not SHARED.exists()
    if report.skipped and os.environ.get("FORBID_SKIPS") and not excused:
        report.outcome = "failed"
        report.longrepr = f"skipped where it should run: {report.longrepr}"
    return report


@pytest.fixture(scope="session")
def once(tmp_path_factory):
    """`once(name, build)`: the folder that `build(folder)` fills, once for all workers. Read only."""
    base = tmp_path_factory.getbasetemp()
    base = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "once"
    base.mkdir(exist_ok=True)

    def built(name, build):
        folder, done = base / name, base / f"{name}.done"
        with FileLock(base / f"{name}.lock"):
            if not done.exists():
                folder.mkdir(exist_ok=True)
                build(folder)
                done.touch()
        return folder

    return built


@pytest.fixture(scope="session")
def corpus(once):
    """`corpus("armnn")`: a bare clone of that reference bundle."""

    def cloned(name):
        bundle = shared(f"{'gitiles' if name == 'armnn-mini' else 'corpora'}/{name}.bundle")
        return once(f"{name}.git", lambda folder: git(folder, "clone", "--mirror", bundle, "."))

    return cloned


@pytest.fixture(scope="session")
def site(once, corpus):
    """`site("armnn", "23.11")`: a folder with that release's files, as git gives them."""

    def extracted(name, release):
        repository = corpus(name)
        if name.startswith("armnn"):
            tree = f"gh-pages:{release}"
        else:
            commit = git(repository, "rev-list", "-1", f"--grep= {release}$", "gh-pages").decode().strip()
            tree = f"{commit}:{'docs' if name == 'tinyxml2' else 'latest'}"

        def extract(folder):
            subprocess.run(["tar", "x"], cwd=folder, input=git(repository, "archive", tree), check=True)

        return once(f"{name}-{release}", extract)

    return extracted
