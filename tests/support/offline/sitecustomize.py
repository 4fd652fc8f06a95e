"""Keeps the tests, and every Python process they start, on loopback."""

import sys


def _is_loopback(host):
    host = host.decode() if isinstance(host, bytes) else host
    return host in (None, "localhost", "::1") or host.startswith("127.")


def _guard(event, arguments):
    if event in ("socket.getaddrinfo", "socket.gethostbyname"):
        host = arguments[0]
    elif event in ("socket.connect", "socket.sendto") and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    else:
        return
    if not _is_loopback(host):
        raise PermissionError(f"tests may reach loopback only, not {host}")


def allow_loopback_only():
    sys.addaudithook(_guard)


if __name__ == "sitecustomize":
    allow_loopback_only()
