"""A guard for tests of linearity: work that grows too fast fails the test, where it would hang."""

import multiprocessing
import resource
import signal


def within_cpu_limit(seconds, function, *arguments):
    """Calls a module's own function in a child process. Fails if it raises or uses more CPU time."""
    child = multiprocessing.get_context("spawn").Process(target=_limited, args=(seconds, function, arguments))
    child.start()
    child.join()
    assert child.exitcode not in (-signal.SIGXCPU, -signal.SIGKILL), f"it used over {seconds} s of CPU time"
    assert child.exitcode == 0, "it failed: see its standard error"


def _limited(seconds, function, arguments):
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds + 1))
    function(*arguments)
