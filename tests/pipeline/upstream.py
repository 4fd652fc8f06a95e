"""A repository behind Gitiles and its mirror behind git, each of which can lag, fail and be rewritten."""

from contextlib import ExitStack

from tests.support.gitiles import Answer, StandIn
from tests.support.origin import Origin
from tests.support.tools import git


def site(edition):
    """A tiny site. A summary of changes names its edition, since that is also a file's name."""
    return {"index.txt": f"{edition}\n".encode(), f"{edition}.txt": edition.encode(), "same.txt": b"same\n"}


def edition(user, release):
    return (user.folder / release / "files/index.txt").read_text().strip()


def quiet_fetch(user, *arguments, code=0):
    """What cron would mail: standard output, and standard error."""
    done = user.run("fetch", "-q", *(arguments or ("--release", "latest")))
    assert done.returncode == code, done.stderr.decode()
    return done.stdout.decode(), done.stderr.decode()


class Upstream(ExitStack):
    def __init__(self, folder):
        super().__init__()
        self.origin, self.mirror = Origin(folder / "origin.git"), Origin(folder / "mirror.git")
        self.first = self.enter_context(StandIn(self.origin.path))
        self.second = self.enter_context(StandIn(self.mirror.path))
        self.sources = [self.first.url, {"git": self.second.git_url}]

    def publish(self, release, edition):
        return self.origin.publish(release, site(edition))

    def withdraw(self, release):
        return self.origin.commit({release: None}, f"Withdraw {release}")

    def force_push(self, dropped):
        """Takes the last commits off the branch."""
        del self.origin.commits[-dropped:]
        git(self.origin.path, "update-ref", "refs/heads/gh-pages", self.origin.commits[-1])

    def catch_up(self, commit="gh-pages"):
        """Moves the mirror to that commit."""
        git(self.origin.path, "push", "--force", "--tags", self.mirror.path, f"{commit}:refs/heads/gh-pages")

    def set_down(self, *servers, status=503):
        """These fail every request from now on, and the others answer."""
        for server in (self.first, self.second):
            server.meddle = lambda _, answer, fails=server in servers: (
                Answer(status=status) if fails else answer()
            )
