"""An upstream that changes at random, and two sources that follow it as best they can."""

from collections import Counter
from typing import NamedTuple

from tests.pipeline.upstream import site
from tests.support.gitiles import Answer
from tests.support.origin import Origin
from tests.support.tools import git

MOST_AT_TIP = 8


def version(release):
    return tuple(map(int, release.split(".")))


class Tip(NamedTuple):
    commit: str
    editions: dict


class Follower:
    """A source. `shown` is its place in the timeline, which never goes back."""

    def __init__(self, server):
        self.server, self.shown = server, -1
        self.trouble, self.days_left = None, 0
        server.meddle = self.answer

    @property
    def is_up(self):
        return self.trouble in (None, "lag", "no history")

    def answer(self, seen, answer):
        if self.trouble == "reset":
            raise ConnectionError
        if self.trouble == "no history" and "/+log" in seen.url:
            return Answer(status=403)
        return answer() if self.is_up else Answer(status=int(self.trouble), headers={"Retry-After": "0"})


class World:
    """`timeline` has every tip that the branch ever had. Each upload is an edition with its own name."""

    def __init__(self, folder, upstream, chance):
        self.chance, self.events = chance, Counter()
        self.repository = Origin(folder / "upstream.git")
        self.followers = [Follower(upstream.first), Follower(upstream.second)]
        self.timeline, self.branch, self.minor = [], [], 0
        self.commit({"1.0": "edition0x"})
        self.follow()

    @property
    def editions(self):
        return self.timeline[-1].editions

    def pass_a_day(self):
        for happen, rate in [
            (self.new, 0.15),
            (self.new, 0.05),
            (self.mistyped, 0.03),
            (self.corrected, 0.15),
            (self.withdrawn, 0.25 if max(map(version, self.editions))[0] > 1 else 0.03),
            (self.restored, 0.04),
            (self.force_pushed, 0.04),
            (self.unrelated, 0.05),
        ]:
            if self.chance.random() < rate and happen() is not False:
                self.events[happen.__name__] += 1
        for follower in self.followers:
            follower.days_left -= 1
            if follower.days_left <= 0:
                troubles = ["lag", "lag", "lag", "503", "reset", "403", "429", "no history"]
                follower.trouble = self.chance.choice(troubles) if self.chance.random() < 0.12 else None
                follower.days_left = self.chance.randint(1, 5) if follower.trouble else 1
            if follower.trouble:
                self.events[f"a day of {follower.trouble}"] += 1
        self.follow()

    def follow(self):
        for follower in self.followers:
            last = len(self.timeline) - 1
            shown = (
                self.chance.randint(follower.shown, max(follower.shown, last - 1))
                if follower.trouble == "lag"
                else last
            )
            if shown != follower.shown:
                follower.shown, path = shown, follower.server.repository.path
                git(
                    self.repository.path,
                    "push",
                    "--force",
                    path,
                    f"{self.timeline[shown].commit}:refs/heads/gh-pages",
                )

    def commit(self, uploads):
        """`uploads` maps a release to its edition, or to None for removal."""
        changes = {"note": b"%d" % len(self.timeline)} | dict.fromkeys(uploads)
        for release in filter(uploads.get, uploads):
            changes |= {f"{release}/{path}": content for path, content in site(uploads[release]).items()}
        editions = (self.editions if self.timeline else {}) | uploads
        tip = Tip(self.repository.commit(changes), {name: e for name, e in editions.items() if e})
        self.timeline.append(tip)
        self.branch.append(tip)

    def upload(self, release):
        oldest = sorted(self.editions, key=version)[: -MOST_AT_TIP + 1]
        self.commit(dict.fromkeys(oldest) | {release: f"edition{len(self.timeline)}x"})

    def recent(self, releases):
        return self.chance.choice(sorted(releases, key=version)[-self.chance.choice([1, 1, 3]) :])

    def new(self):
        self.minor += 1
        self.upload(f"1.{self.minor}")

    def mistyped(self):
        self.upload(f"{self.minor + 10}.0")

    def corrected(self):
        self.upload(self.recent(self.editions))

    def withdrawn(self):
        return len(self.editions) > 1 and self.commit({self.recent(self.editions): None})

    def restored(self):
        """A revert, or the return of what was withdrawn."""
        earlier = self.chance.choice(self.timeline[-6:]).editions
        release = self.recent(earlier)
        return earlier[release] != self.editions.get(release) and self.commit({release: earlier[release]})

    def force_pushed(self):
        del self.branch[max(1, len(self.branch) - self.chance.randint(1, 3)) :]
        self.timeline.append(self.branch[-1])
        self.repository.commits.append(self.branch[-1].commit)

    def unrelated(self):
        self.commit({})
