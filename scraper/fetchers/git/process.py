"""Runs the `git` program so that it can't prompt, hang or outlive this process."""

import fcntl
import logging
import os
import re
import selectors
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from scraper.errors import SourceError
from scraper.fetchers.faults import FinalError, StalledError
from scraper.fetchers.scheduler import RequestScheduler
from scraper.text import without_credentials

log = logging.getLogger(__name__)

_ENVIRONMENT = {
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_ASKPASS": "",
    "SSH_ASKPASS_REQUIRE": "never",
    "GCM_INTERACTIVE": "never",
    "GIT_LITERAL_PATHSPECS": "1",
    "GIT_NO_REPLACE_OBJECTS": "1",
    "GIT_DEFAULT_HASH": "sha1",
    "GIT_DEFAULT_REF_FORMAT": "files",
    "GIT_PROGRESS_DELAY": "0",
    "LC_ALL": "C",
}
# git sets these variables for its hooks. If this program runs in a hook, they would point its own git
# commands at the caller's repository.
_CALLERS_REPOSITORY = (
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_COMMON_DIR",
    "GIT_NAMESPACE",
)
# This shell script waits for the end of its input, which comes when this process dies, and then kills git's
# process group.
_WATCHDOG = 'read _; kill -s KILL -- "-$0"'
_TRACE_LINE = re.compile(r"\d\d:\d\d:\d\d\.\d+ ")
_RETRY_AFTER = re.compile(r"(?im)<= Recv header: retry-after: *(.*)")
_STATUS = re.compile(r"<= Recv header: HTTP/[\d.]+ (\d{3})")
_HTML_TYPE = re.compile(r"(?i)<= Recv header: content-type:.*html")
_LONGEST_SILENCE = 3600
_PIPE_SIZE = 1 << 20

# The seconds of silence that end a command: before the server's first answer, and after it.
Timeouts = tuple[float, float]


class GitFailedError(SourceError):
    """A git command exited with an error.

    The message is git's first error line, and `details` has all its messages. `retry_after` is the server's
    `Retry-After` header, if it sent one.
    """

    details = ""
    retry_after = ""


class HttpReply(NamedTuple):
    """The last HTTP reply that a git command got. Its `status` is 0 if there was none."""

    status: int = 0
    is_html: bool = False


class GitProcess:
    """Runs git commands on one repository.

    The settings are passed in the environment, so no configured value is ever an argument or stored on disk.
    """

    def __init__(self, repository: Path, settings: Mapping[str, str], scheduler: RequestScheduler) -> None:
        self.last_reply = HttpReply()
        self._scheduler = scheduler
        environment = {name: value for name, value in os.environ.items() if name not in _CALLERS_REPOSITORY}
        first = int(environment.get("GIT_CONFIG_COUNT") or 0)
        for number, (key, value) in enumerate(settings.items(), first):
            environment |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
        ours = {"GIT_DIR": str(repository), "GIT_CONFIG_COUNT": str(first + len(settings))}
        environment |= _ENVIRONMENT | ours
        self._offline = environment | {"GIT_ALLOW_PROTOCOL": "none", "GIT_NO_LAZY_FETCH": "1"}
        self._online = environment | {"GIT_ALLOW_PROTOCOL": "file:git:http:https:ssh"}
        # Traces are git's only sign of life while refs arrive. They also show a server's Retry-After.
        self._online |= {"GIT_TRACE_CURL": "2", "GIT_TRACE_CURL_NO_DATA": "1"}
        if not settings["remote.origin.url"].startswith(("http://", "https://")):
            self._online["GIT_TRACE_PACKET"] = "2"

    def output(self, *arguments: str, stdin: bytes = b"", timeouts: Timeouts | None = None) -> bytes:
        """Run a git command as `stream` does, and return all its output at once."""
        return b"".join(self.stream(*arguments, stdin=stdin, timeouts=timeouts))

    def stream(
        self, *arguments: str, stdin: bytes = b"", timeouts: Timeouts | None = None
    ) -> Iterator[bytes]:
        """Run a git command, and yield its output in chunks. It may use the network only with `timeouts`.

        Raises StalledError if git stays silent for too long, and GitFailedError if it exits with an error.
        """
        log.debug("git %s", " ".join(arguments))
        silence, later = timeouts or (_LONGEST_SILENCE, _LONGEST_SILENCE)
        stderr = b""
        with (
            self._started(arguments, stdin, bool(timeouts)) as process,
            selectors.DefaultSelector() as selector,
        ):
            assert process.stdout and process.stderr
            if sys.platform == "linux":
                with suppress(OSError):  # A larger pipe lets git work ahead of the reader.
                    fcntl.fcntl(process.stdout, fcntl.F_SETPIPE_SZ, _PIPE_SIZE)
            for pipe in (process.stdout, process.stderr):
                selector.register(pipe, selectors.EVENT_READ)
            while selector.get_map():
                ready = selector.select(min(silence, self._scheduler.time_left()))
                if not ready:
                    self._scheduler.time_left()
                    raise StalledError(f"git heard nothing for {silence:g} s")
                for key, _ in ready:
                    chunk = os.read(key.fd, _PIPE_SIZE)
                    if not chunk:
                        selector.unregister(key.fileobj)
                    elif key.fileobj is process.stdout:
                        yield chunk
                    else:
                        stderr = (stderr + chunk)[-(1 << 16) :]
                        silence = _next_silence(chunk, silence, later)
            trace = stderr.decode(errors="replace")
            self.last_reply = _last_reply(trace)
            if process.wait():
                raise _failure(trace)

    @contextmanager
    def _started(
        self, arguments: Sequence[str], stdin: bytes, uses_network: bool
    ) -> Iterator[subprocess.Popen[bytes]]:
        """Start git, and kill it with all its children if it is still running when the block ends."""
        with tempfile.TemporaryFile() as given:
            given.write(stdin)
            given.seek(0)
            environment = self._online if uses_network else self._offline
            if "fetch" in arguments:
                # Without this, a fetch from a server of static files would start another fetch for its first
                # object, and so on for ever.
                environment = environment | {"GIT_NO_LAZY_FETCH": "1"}
            try:
                # In a session of its own, neither git nor ssh has a terminal to prompt on.
                process = subprocess.Popen(
                    ["git", *arguments],
                    stdin=given,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.PIPE,
                    env=environment,
                    start_new_session=True,
                )
            except (FileNotFoundError, NotADirectoryError) as error:
                raise FinalError("the git program is not installed") from error
        with process, ExitStack() as ending:
            ending.callback(_kill_group, process)
            if uses_network:  # A local command needs no watchdog: it ends when its output is no longer read.
                watchdog = subprocess.Popen(
                    ["/bin/sh", "-c", _WATCHDOG, str(process.pid)],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.DEVNULL,
                    start_new_session=True,
                )
                ending.callback(ending.enter_context(watchdog).kill)
            yield process


def _kill_group(process: subprocess.Popen[bytes]) -> None:
    if process.returncode is None:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)


def _next_silence(trace: bytes, silence: float, later: float) -> float:
    """Return how many seconds git may stay silent after writing this trace.

    `silence` is the limit so far, and `later` is the limit once the server has answered.
    """
    if b"<= Recv header" in trace:
        return _LONGEST_SILENCE  # git prints nothing while a body arrives. curl's speed limit ends a stall.
    return max(silence, later) if b"< " in trace else silence


def _last_reply(trace: str) -> HttpReply:
    """Return the last HTTP reply in curl's trace, which unlike git's messages is alike in all versions."""
    *earlier, headers = _STATUS.split(trace)
    return HttpReply(int(earlier[-1]), bool(_HTML_TYPE.search(headers))) if earlier else HttpReply()


def _failure(stderr: str) -> Exception:
    """Build the error for a failed command from its standard error, without traces or credentials."""
    # Long output was cut, so its first line may be the end of a trace line, which must not reach a message.
    lines = stderr.splitlines()[len(stderr) >= 1 << 15 :]
    lines = [line for line in lines if line and not _TRACE_LINE.search(line)]
    errors = [line for line in lines if line.startswith(("fatal:", "error:"))] or lines[-1:] or ["it failed"]
    message = without_credentials(f"git: {errors[0].removeprefix('fatal: ').removeprefix('error: ')}")
    error = GitFailedError(message)
    error.details = "\n".join(lines)
    error.retry_after = "".join(_RETRY_AFTER.findall(stderr)[-1:])
    if "No space left on device" in error.details or "Read-only file system" in error.details:
        return OSError(message)
    return error
