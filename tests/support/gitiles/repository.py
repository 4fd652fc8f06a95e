"""What the stand-in needs to know, from real git."""

import re
import subprocess
import threading
from datetime import datetime

from tests.support.tools import git


def is_binary(content):
    """JGit's test: a NUL, or a CR that no LF follows."""
    return b"\0" in content or content.count(b"\r") != content.count(b"\r\n")


class Repository:
    def __init__(self, path):
        self.path = path
        self._lock = threading.Lock()
        self._reader = self.start("cat-file", "--batch", "-z", stdin=subprocess.PIPE)

    def start(self, *arguments, **options):
        return subprocess.Popen(["git", "-C", self.path, *arguments], stdout=subprocess.PIPE, **options)

    def close(self):
        with self._lock:
            self._reader.kill()
            self._reader.communicate()

    def read(self, name):
        """(id, type, content), or None."""
        with self._lock:
            self._reader.stdin.write(name.encode() + b"\0")
            self._reader.stdin.flush()
            header = self._reader.stdout.readline()
            if not re.fullmatch(rb"[0-9a-f]{40} \w+ \d+\n", header):
                for _ in range(name.count("\n")):
                    self._reader.stdout.readline()
                return None
            object_id, kind, size = header.decode().split()
            return object_id, kind, self._reader.stdout.read(int(size) + 1)[:-1]

    def commit(self, revision):
        found = None if re.search(r"[:{]|^$", revision) else self.read(revision)
        found = found and found[1] in ("commit", "tag") and self.read(f"{found[0]}^{{commit}}")
        return found[0] if found else None

    def entry(self, commit, path):
        """(mode, id) of a path, or None."""
        parent, _, name = path.rpartition("/")
        folder = self.read(f"{commit}:{parent}")
        if not folder or folder[1] != "tree":
            return None
        if not path:
            return "40000", folder[0]
        key = b" %b\0" % name.encode()
        at = folder[2].find(key)
        mode = re.search(rb"(1[026]0\d\d\d|40000)$", folder[2][max(0, at - 6) : at]) if at > 0 else None
        return mode and (mode[0].decode(), folder[2][at + len(key) :][:20].hex())

    def entries(self, tree, recursive):
        rows = git(self.path, "ls-tree", "-z", *["-r"] * recursive, tree).decode(errors="replace").split("\0")
        return [(*facts.split(), name) for facts, _, name in (row.partition("\t") for row in rows[:-1])]

    def refs(self):
        rows = git(self.path, "for-each-ref", "--format=%(refname) %(objectname) %(*objectname)").decode()
        refs = {
            name: dict(zip(("value", "peeled"), ids, strict=False))
            for name, *ids in map(str.split, rows.splitlines())
        }
        if head := self.commit("HEAD"):
            refs["HEAD"] = {"value": head, "target": git(self.path, "symbolic-ref", "HEAD").decode().strip()}
        return refs

    def log(self, commit, path):
        fields = "%H%x00%T%x00%P%x00%an%x00%ae%x00%ad%x00%cn%x00%ce%x00%cd%x00%B"
        options = ("-z", f"--format={fields}", "--date=format:%a %b %d %H:%M:%S %Y %z")
        text = git(self.path, "--literal-pathspecs", "log", *options, commit, "--", *filter(None, [path]))
        words = text.decode(errors="replace").split("\0")[:-1]
        return [
            {
                "commit": row[0],
                "tree": row[1],
                "parents": row[2].split(),
                "author": dict(zip(("name", "email", "time"), row[3:6], strict=True)),
                "committer": dict(zip(("name", "email", "time"), row[6:9], strict=True)),
                "message": row[9],
            }
            for row in (words[start : start + 10] for start in range(0, len(words), 10))
        ]

    def blame(self, commit, path):
        text = git(self.path, "-c", "core.quotepath=off", "blame", "--line-porcelain", commit, "--", path)
        regions = []
        for block in re.findall(rb"(?m)^[0-9a-f]{40} \d+ \d+ \d+\n(?:[^\t\n][^\n]*\n)+", text):
            head, *rows = block.decode(errors="replace").split("\n")[:-1]
            facts = dict(row.partition(" ")[::2] for row in rows)
            origin, _, start, count = head.split()
            zone = datetime.strptime(facts["author-tz"], "%z").tzinfo
            time = datetime.fromtimestamp(int(facts["author-time"]), zone).strftime("%Y-%m-%d %H:%M:%S %z")
            author = {"name": facts["author"], "email": facts["author-mail"][1:-1], "time": time}
            name = path if facts["filename"].startswith('"') else facts["filename"]
            regions.append(
                {"start": int(start), "count": int(count), "path": name, "commit": origin, "author": author}
            )
        return regions

    def diff(self, old, new, path):
        """Each file's entry of git's diff, put as JGit puts it."""
        old = old or git(self.path, "hash-object", "-t", "tree", "--stdin", stdin=b"").decode().strip()
        options = ("-r", "-p", "-M", "-l400", "--text", "--full-index", "--no-indent-heuristic")
        with self.start(
            "--literal-pathspecs", "diff-tree", *options, old, new, "--", *filter(None, [path])
        ) as process:
            entry = []
            for line in process.stdout:
                if line.startswith(b"diff --git ") and entry:
                    yield self._as_jgit(entry)
                    entry = []
                entry.append(line)
            if entry:
                yield self._as_jgit(entry)

    def _as_jgit(self, lines):
        first_hunk = next(
            (number for number, line in enumerate(lines) if line.startswith(b"@@ ")), len(lines)
        )
        head, body = b"".join(lines[:first_hunk]).replace(b"\t\n", b"\n"), b"".join(lines[first_hunk:])
        body = re.sub(rb"(?m)^(@@ [^@]* @@)[^\n]*", rb"\1", body)
        if ids := re.search(rb"index (\w{40})\.\.(\w{40})", head):
            head = head.replace(ids[0], b"index %b..%b" % (ids[1][:7], ids[2][:7]))
            blobs = filter(None, (self.read(blob.decode()) for blob in ids.groups()))
            if any(is_binary(blob[2]) for blob in blobs):
                body = b"Binary files differ\n"
            if not body:
                names = lines[0][len(b"diff --git ") : -1]
                old, new = names[: len(names) // 2], names[len(names) // 2 + 1 :]
                head += b"--- %b\n+++ %b\n" % (
                    (b"/dev/null", new) if b"\nnew file" in head else (old, b"/dev/null")
                )
        return re.sub(rb'(?<= )([ab]/[^ \n"#]*)#([^ \n"]*)', rb'"\1\\043\2"', head) + body
