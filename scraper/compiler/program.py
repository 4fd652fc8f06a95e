"""Finds the user's compiler, and runs it with limits of time, memory and output."""

import os
import shlex
import shutil
import signal
import subprocess
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from scraper.errors import UsageError
from scraper.text import printable

SECONDS = 180
# This shell script sets the limits: 4 GB of memory, 64 MB of output and the time. A lower limit stays.
_WITH_LIMITS = f'{{ ulimit -v 4194304; ulimit -f 131072; ulimit -t {SECONDS}; ulimit -c 0; }} 2>&-; exec "$@"'
# C only warns of these, though the code is wrong.
_C_ERRORS = ("implicit-function-declaration", "incompatible-pointer-types", "int-conversion")


class Output(NamedTuple):
    """What one run printed on its two streams. It `is_whole` unless a limit or a crash ended it."""

    printed: str
    messages: str
    is_whole: bool


class Compiler:
    """GCC or Clang for one language: `$CC` or `$CXX` with `$CFLAGS` or `$CXXFLAGS`, and then `flags`.

    `name` is the first line of its version, and `folders` are those in which it looks for headers.
    `standards` are the flags for each version of the language to try, the newest first. Raises `UsageError`
    if there is no such compiler, or if it rejects its flags.
    """

    def __init__(self, *, is_c: bool, flags: Sequence[str] = ()) -> None:
        self._running: set[subprocess.Popen[bytes]] = set()
        self._is_stopped = False
        variable, names = ("CC", ("cc", "gcc", "clang")) if is_c else ("CXX", ("c++", "g++", "clang++"))
        command = _words_in(variable) or [name for name in names if shutil.which(name)][:1]
        if not command or not shutil.which(command[0]):
            what = f"${variable} is {command[0]}, which" if command else f"{', '.join(names)} or ${variable}"
            raise UsageError(f"--compile needs a {'C' if is_c else 'C++'} compiler: {what} was not found")
        self._command = [*command, "-xc" if is_c else "-xc++"]
        own = [*_words_in("CFLAGS" if is_c else "CXXFLAGS"), *flags]
        output = self._run([*own, "-E", "-v", os.devnull])
        listed = output.messages.partition("search starts here:")[2].partition("End of search list")
        if not listed[1] or " error: " in output.messages:
            said = next(
                (line for line in output.messages.split("\n") if "error" in line), "it is not GCC or Clang"
            )
            raise UsageError(f"--compile can't use {shlex.join([*command, *own])}: {printable(said)}")
        lines = (line[1:] for line in listed[0].split("\n") if line.startswith(" "))
        self.folders = [Path(line.removesuffix(" (framework directory)")).resolve() for line in lines]
        self.name = printable(self._run(["--version"]).printed.partition("\n")[0])
        self._flags = [*own, *_own_flags(is_clang="clang" in self.name.lower(), is_c=is_c)]
        versions = ["gnu17"] if is_c else ["gnu++20", "gnu++17", "gnu++14"]
        is_given = any(flag.startswith(("-std=", "--std")) for flag in own)
        self.standards = [[]] if is_given else [[f"-std={version}"] for version in versions]

    def run(self, first: Sequence[str], last: Sequence[str]) -> Output:
        """Run the compiler with these arguments before and after the user's flags."""
        return self._run([*first, *self._flags, *last])

    def stop(self) -> None:
        """End the runs that other threads are waiting for, and make their later runs end at once."""
        self._is_stopped = True
        for process in list(self._running):
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)

    def _run(self, arguments: list[str]) -> Output:
        with tempfile.TemporaryFile() as printed, tempfile.TemporaryFile() as messages:
            process = subprocess.Popen(
                ["/bin/sh", "-c", _WITH_LIMITS, "sh", *self._command, *arguments],
                stdin=subprocess.DEVNULL,
                stdout=printed,
                stderr=messages,
                env=os.environ | {"LC_ALL": "C"},
                start_new_session=True,
            )
            try:
                self._running.add(process)
                with suppress(subprocess.TimeoutExpired):
                    process.wait(0 if self._is_stopped else SECONDS)
            finally:
                self._running.discard(process)
                if process.poll() is None:
                    os.killpg(process.pid, signal.SIGKILL)
                    process.wait()
            printed.seek(0)
            messages.seek(0)
            texts = [file.read().decode(errors="replace") for file in (printed, messages)]
        has_ended = process.returncode == 0 or (process.returncode == 1 and "error: " in texts[1])
        is_cut = any(
            words in texts[1] for words in ("internal compiler error", "signal terminated", "out of memory")
        )
        return Output(texts[0], texts[1], has_ended and not is_cut)


@contextmanager
def threads_for(compilers: Iterable[Compiler], count: int) -> Iterator[Executor]:
    """Provide threads that run these compilers. If the block fails or is interrupted, their runs end."""
    with ThreadPoolExecutor(count) as threads:
        try:
            yield threads
        except BaseException:
            threads.shutdown(wait=False, cancel_futures=True)
            for compiler in compilers:
                compiler.stop()
            raise


def _words_in(variable: str) -> list[str]:
    try:
        return shlex.split(os.environ.get(variable, ""))
    except ValueError as error:
        raise UsageError(f"${variable} can't be split into words: {error}") from error


def _own_flags(*, is_clang: bool, is_c: bool) -> list[str]:
    """Return the flags that make a compiler list all errors in one plain form, and quote no source line."""
    if is_clang:
        flags = [
            "-ferror-limit=0",
            "-fno-caret-diagnostics",
            "-fno-color-diagnostics",
            "-fno-crash-diagnostics",
        ]
        flags += ["-fno-spell-checking"]
    else:
        flags = ["-fmax-errors=0", "-fno-diagnostics-show-caret", "-fdiagnostics-color=never"]
    dropped_const = "incompatible-pointer-types-discards-qualifiers" if is_clang else "discarded-qualifiers"
    errors = [f"-Werror={name}" for name in (*_C_ERRORS, dropped_const)] if is_c else ["-w"]
    return [
        *flags,
        "-fmessage-length=0",
        "-Wno-error",
        "-Wno-fatal-errors",
        "-Wno-deprecated-declarations",
        *errors,
    ]
