"""Running the `git` program so that it can't prompt, hang or outlive the run."""

import logging
import os
import selectors
import signal
import subprocess
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from scraper.errors import SourceError
from scraper.fetchers.faults import FinalError, StalledError
from scraper.fetchers.pace import Pace
from scraper.text import without_credentials

log = logging.getLogger(__name__)

_ENVIRONMENT = {
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_ASKPASS": "",
    "SSH_ASKPASS_REQUIRE": "never",
    "GCM_INTERACTIVE": "never",
    "GIT_LITERAL_PATHSPECS": "1",
    "GIT_NO_REPLACE_OBJECTS": "1",
    "GIT_PROGRESS_DELAY": "0",
    "LC_ALL": "C",
}
# Set inside git's hooks, where they would point our git at the caller's repository.
_CALLERS_REPOSITORY = (
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_COMMON_DIR",
    "GIT_NAMESPACE",
)
# Waits for the end of its input, which comes when this process dies, and then kills git's group.
_LIFELINE = 'read _; kill -s KILL -- "-$0"'


class GitFailedError(SourceError):
    """git ended with an error; the message is its own."""


class GitProcess:
    """Settings travel in the environment, so no configured value is ever an argument or stored on disk."""

    def __init__(self, repository: Path, settings: Mapping[str, str], pace: Pace) -> None:
        self._pace = pace
        environment = {name: value for name, value in os.environ.items() if name not in _CALLERS_REPOSITORY}
        first = int(environment.get("GIT_CONFIG_COUNT") or 0)
        for number, (key, value) in enumerate(settings.items(), first):
            environment |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
        ours = {"GIT_DIR": str(repository), "GIT_CONFIG_COUNT": str(first + len(settings))}
        self._environment = environment | _ENVIRONMENT | ours

    def output(self, *arguments: str, stdin: bytes = b"", silence: float | None = None) -> bytes:
        return b"".join(self.stream(*arguments, stdin=stdin, silence=silence))

    def stream(self, *arguments: str, stdin: bytes = b"", silence: float | None = None) -> Iterator[bytes]:
        """git's output. It may use the network only given `silence`: the longest it may say nothing."""
        log.debug("git %s", " ".join(arguments))
        protocols = "file:git:http:https:ssh" if silence else "none"
        complaints = b""
        with self._started(arguments, stdin, protocols) as process, selectors.DefaultSelector() as selector:
            assert process.stdout and process.stderr
            for pipe in (process.stdout, process.stderr):
                selector.register(pipe, selectors.EVENT_READ)
            while selector.get_map():
                ready = selector.select(min(silence or 3600, self._pace.time_left()))
                if not ready:
                    self._pace.time_left()
                    raise StalledError(f"git heard nothing for {silence or 3600:g} s")
                for key, _ in ready:
                    chunk = os.read(key.fd, 1 << 18)
                    if not chunk:
                        selector.unregister(key.fileobj)
                    elif key.fileobj is process.stdout:
                        yield chunk
                    else:
                        complaints = (complaints + chunk)[-4096:]
            if process.wait():
                raise _failure(complaints)

    @contextmanager
    def _started(
        self, arguments: Sequence[str], stdin: bytes, protocols: str
    ) -> Iterator[subprocess.Popen[bytes]]:
        with tempfile.TemporaryFile() as given:
            given.write(stdin)
            given.seek(0)
            try:
                # A session of its own has no terminal for git or ssh to ask on.
                process = subprocess.Popen(
                    ["git", *arguments],
                    stdin=given,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.PIPE,
                    env=self._environment | {"GIT_ALLOW_PROTOCOL": protocols},
                    start_new_session=True,
                )
            except (FileNotFoundError, NotADirectoryError) as error:
                raise FinalError("the git program is not installed") from error
        lifeline = subprocess.Popen(
            ["/bin/sh", "-c", _LIFELINE, str(process.pid)],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        with process, lifeline:
            try:
                yield process
            finally:
                lifeline.kill()
                if process.returncode is None:
                    with suppress(ProcessLookupError):
                        os.killpg(process.pid, signal.SIGKILL)


def _failure(complaints: bytes) -> Exception:
    lines = complaints.decode(errors="replace").splitlines()
    errors = [line for line in lines if line.startswith(("fatal:", "error:"))] or lines[-1:] or ["it failed"]
    message = without_credentials(f"git: {errors[0].removeprefix('fatal: ').removeprefix('error: ')}")
    if any(words in complaints for words in (b"No space left on device", b"Read-only file system")):
        return OSError(message)
    return GitFailedError(message)
