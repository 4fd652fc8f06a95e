"""What must hold after each run. It knows upstream's timeline, the files on disk and what was printed."""

import json
import os
from collections import Counter

from tests.pipeline.upstream import site
from tests.pipeline.world import version

MOST_ENTRIES = 400
MOST_BYTES = 2_000_000


class Oracle:
    def __init__(self, world, folder, keep):
        self.world, self.folder, self.keep = world, folder, keep
        self.counts = Counter()
        self.on_disk, self.latest = {}, None
        # For each release on disk: the editions that it has been, and the earliest moment that explains them.
        self.past, self.moment = {}, {}
        self.expected_news, self.expected_notices = set(), set()
        self.mentioned, self.said_withdrawn = {"1.0"}, set()
        self.was_killed, self.settled = False, None

    def check(self, arguments, code, printed, said):
        world = self.world
        is_clear = all(f.trouble is None for f in world.followers) and code >= 0
        assert code in (0, 4, -9) and "internal error" not in said
        assert code == 0 or not is_clear
        self.counts[{0: "done", 4: "no source", -9: "killed"}[code]] += 1
        self.check_releases()
        self.check_latest(code, is_clear)
        self.check_output(code, printed, said, is_clear)
        self.check_disk(code)
        if is_clear and self.settled == (len(world.timeline), arguments):
            self.counts["quiet"] += 1
            assert (printed, said) == ("", "")
            # One git command is a GET and then some POSTs.
            asked = [
                [s.url for s in f.server.seen if not s.url.endswith("/git-upload-pack")]
                for f in world.followers
            ]
            assert list(map(len, asked)) == [1, 1], asked
        self.settled = (len(world.timeline), arguments) if is_clear else None

    def check_releases(self):
        """Each release is exact, and its editions come in an order in which upstream had them."""
        now = {}
        for folder in self.folder.glob("[0-9]*"):
            files = {path.name: path.read_bytes() for path in (folder / "files").iterdir()}
            now[folder.name] = files["index.txt"].decode().strip()
            assert files == site(now[folder.name])
        for release, edition in now.items():
            if release not in self.on_disk:
                self.past[release], self.moment[release] = [], -1
                if self.is_history_only(release):
                    self.said_withdrawn.add(release)
            if self.on_disk.get(release) != edition:
                later = self.moments(release, edition, after=self.moment[release])
                assert later, f"{release} went back to {edition}"
                if edition in self.past[release]:
                    self.expected_notices.add(f"{release} was rolled back")
                self.past[release].append(edition)
                self.moment[release] = later[0]
                self.expected_news.add(f"{edition}.txt" if self.on_disk else release)
                self.counts["published"] += 1
        assert "1.0" in now, "it was asked for by name"
        self.on_disk = now
        self.mentioned |= now.keys()

    def is_history_only(self, release):
        return any(release not in self.world.timeline[f.shown].editions for f in self.world.followers)

    def moments(self, release, edition, after):
        timeline = self.world.timeline
        return [at for at in range(after + 1, len(timeline)) if timeline[at].editions.get(release) == edition]

    def check_latest(self, code, is_clear):
        before, self.latest = self.latest, os.readlink(self.folder / "latest")
        assert self.latest in self.on_disk
        if before and version(self.latest) < version(before):
            assert self.moments(before, None, after=self.moment[before]), (
                f"latest left {before} for no reason"
            )
        if code >= 0:
            index = json.loads((self.folder / "index.json").read_bytes())
            assert index["latest"] == self.latest
            assert [row["release"] for row in index["releases"]] == sorted(self.on_disk, key=version)
        if is_clear:
            self.counts["clear"] += 1
            newest = max(self.world.editions, key=version)
            assert (self.latest, self.on_disk[self.latest]) == (newest, self.world.editions[newest])

    def check_output(self, code, printed, said, is_clear):
        """All news is out by the end of the next run that is not killed, and nothing else is printed."""
        passed_over = {
            name for tip in self.world.timeline[-99:] for name in tip.editions if f"`{name}`" in printed
        }
        assert not printed or self.expected_news or passed_over or self.was_killed
        self.mentioned |= passed_over
        self.expected_news = {word for word in self.expected_news if word not in printed}
        self.expected_notices = {words for words in self.expected_notices if words not in said}
        for line in said.splitlines():
            if " was withdrawn" in line:
                release = line.split()[1]
                assert self.moments(release, None, after=self.moment[release]), line
                self.said_withdrawn.add(release)
            elif " is offered again" in line:
                self.said_withdrawn.discard(line.split()[1])
        self.counts["notices"] += said.count("notice: ")
        self.was_killed = code < 0
        if code >= 0:
            assert not self.expected_news and not self.expected_notices
        if is_clear:
            assert self.world.editions.keys() <= self.mentioned
            assert self.on_disk.keys() - self.world.editions.keys() <= self.said_withdrawn

    def check_disk(self, code):
        entries = list(self.folder.rglob("*"))
        size = sum(entry.lstat().st_size for entry in entries if not entry.is_dir())
        for name, value in {"releases": len(self.on_disk), "entries": len(entries), "bytes": size}.items():
            self.counts[f"most {name}"] = max(value, self.counts[f"most {name}"])
        assert len(entries) < MOST_ENTRIES and size < MOST_BYTES
        # The newest, as many withdrawn ones at most, and the one that was asked for by name.
        assert code != 0 or len(self.on_disk) <= 2 * self.keep + 1
