"""Repositories to fetch from, configurations that name them, and git as the judge of the result."""

import json
import os
import socket
import subprocess

import yaml

import scraper
from scraper.gitobjects import blob_id
from tests.support.tools import git, program, run

FAST_HTTP = {"requests_per_second": 0, "backoff": 0, "timeout": 30}
BY_FOLDER = {"folder": "{release}"}


class Origin:
    """A bare repository whose `gh-pages` grows by a commit at a time."""

    def __init__(self, path):
        self.path = path
        self.commits = []
        git(path.parent, "init", "--bare", "--initial-branch=gh-pages", path)

    def commit(self, changes, message="Update"):
        """`changes` maps a path to bytes, to (mode, bytes), or to None for removal."""
        when = 1_700_000_000 + 86_400 * len(self.commits)
        text = message.encode()
        script = [b"commit refs/heads/gh-pages\ncommitter Docs Bot <docs-bot@example.com> %d +0100\n" % when]
        script += [
            b"data %d\n%b\n" % (len(text), text),
            *(b"from %b\n" % c.encode() for c in self.commits[-1:]),
        ]
        for path, change in changes.items():
            name = b'"%b"' % b"".join(b"\\%03o" % byte for byte in path.encode())
            if change is None:
                script.append(b"D %b\n" % name)
            else:
                mode, content = change if isinstance(change, tuple) else ("100644", change)
                script.append(b"M %b inline %b\ndata %d\n%b\n" % (mode.encode(), name, len(content), content))
        git(self.path, "fast-import", "--quiet", "--force", stdin=b"".join(script))
        self.commits.append(git(self.path, "rev-parse", "gh-pages").decode().strip())
        return self.commits[-1]

    def tree(self, *rows):
        """A tree object exactly as given, whatever git's own tools would make: (mode, name, id or bytes)."""
        raw = b""
        for mode, name, target in rows:
            object_id = self._store("blob", target) if isinstance(target, bytes) else target
            raw += b"%b %b\0%b" % (mode.encode(), os.fsencode(name), bytes.fromhex(object_id))
        return self._store("tree", raw)

    def commit_tree(self, tree):
        """Make this tree the branch's only commit."""
        self.commits.append(git(self.path, "commit-tree", "-m", "Planted", tree).decode().strip())
        git(self.path, "update-ref", "refs/heads/gh-pages", self.commits[-1])

    def _store(self, kind, raw):
        return (
            git(self.path, "hash-object", "-w", "-t", kind, "--literally", "--stdin", stdin=raw)
            .decode()
            .strip()
        )

    def publish(self, release, files):
        """As Arm NN does: a folder for the release, and the same under `latest`."""
        folders = {
            f"{folder}/{path}": content for folder in (release, "latest") for path, content in files.items()
        }
        return self.commit({release: None, "latest": None} | folders, f"Update the docs for {release}")


def text_files(count, changed=0, edition=""):
    """Distinct text files, of which the first `changed` carry the edition."""
    return {
        f"{'sub/' * (number % 3 == 2)}page{number}.txt": b"file %d\n%b\nend\n"
        % (number, edition.encode() * (number < changed))
        for number in range(count)
    }


def in_git(repository, tree):
    """{path: (mode, blob id)} as real git lists it, submodules aside."""
    rows = (
        row.partition("\t") for row in git(repository, "ls-tree", "-r", "-z", tree).decode().split("\0")[:-1]
    )
    return {path: (facts[:6], facts[-40:]) for facts, _, path in rows if " blob " in facts}


def on_disk(folder):
    """The same for a folder."""
    found = {}
    for parent, folders, files in os.walk(folder):
        for path in (os.path.join(parent, name) for name in folders + files):
            if os.path.islink(path):
                found[os.path.relpath(path, folder)] = "120000", blob_id(os.fsencode(os.readlink(path)))
            elif os.path.isfile(path):
                with open(path, "rb") as file:
                    mode = "100755" if os.stat(path).st_mode & 0o100 else "100644"
                    found[os.path.relpath(path, folder)] = mode, blob_id(file.read())
    return found


def closed_port():
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return f"http://127.0.0.1:{listener.getsockname()[1]}"


class Client:
    """A user's folder: a configuration with one project, `docs`, and its output."""

    def __init__(self, folder, *sources, **settings):
        folder.mkdir(parents=True, exist_ok=True)
        self.config = folder / "config.yaml"
        self.folder = folder / "output" / "docs"
        self.configure(*sources, **settings)

    def configure(self, *sources, http=None, limits=None, **settings):
        """A source is a Gitiles URL or a whole entry."""
        entries = [{"gitiles": source} if isinstance(source, str) else source for source in sources]
        project = {
            "sources": entries,
            "branch": "gh-pages",
            "releases": BY_FOLDER,
            "rolling": "latest",
            **settings,
        }
        document = {"projects": {"docs": project}, "http": FAST_HTTP | (http or {}), "limits": limits}
        self.config.write_text(yaml.safe_dump(document))

    def run(self, *arguments, **options):
        return run(*arguments, "--config", self.config, **options)

    def fetch(self, *arguments, code=0, **options):
        """The JSON result of a fetch that must end with this code."""
        done = self.run("fetch", "--json", *arguments, **options)
        assert done.returncode == code, done.stderr.decode()
        return json.loads(done.stdout)

    def call(self, *releases, **options):
        """The result of a fetch in this process, which is much cheaper than starting one."""
        return scraper.fetch(releases, config=self.config, check=False, **options)

    def get(self, release, *arguments, **options):
        """That release's row of the result."""
        return self.fetch("--release", release, *arguments, **options)["releases"][0]

    def files(self, release):
        return on_disk(self.folder / release / "files")

    def manifest(self, release):
        return json.loads((self.folder / release / "manifest.json").read_bytes())

    def passes_sha256sum(self, release):
        command = [program("sha256sum"), "--check", "--quiet", "--strict", "SHA256SUMS"]
        return subprocess.run(command, cwd=self.folder / release, capture_output=True).returncode == 0
