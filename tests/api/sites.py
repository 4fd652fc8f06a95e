"""Real Doxygen builds, and what Doxygen's own XML says they hold."""

import re
import subprocess
from collections import Counter
from pathlib import Path

from lxml import etree

from scraper.doxygen.api.pages import read_page
from scraper.doxygen.api.site import collect
from tests.support.tools import shared

LIBRARY = Path(__file__).with_name("library")


def read_site(folder):
    pages = (path for path in folder.rglob("*html") if path.is_file())
    facts = (read_page(path.relative_to(folder).as_posix(), path.read_bytes()) for path in pages)
    return collect(filter(None, facts))


def squeezed(text):
    return re.sub(r"\s+", "", text)


def parameters(signature, name):
    """A function's signature from its parameter list on, without spaces."""
    own_name = re.split(r"::(?=operator\b|[~\w]+(?:<.*>)?$)", name)[-1]
    return squeezed(signature[signature.index(f"{own_name}(") + len(own_name) :])


def key(member):
    """What the XML and the pages must agree on."""
    arguments = parameters(member.signature, member.name) if member.kind == "function" else ""
    return squeezed(member.name), member.kind, member.access, arguments


class Truth:
    """The classes, members and includes of an XML folder, for what has a page in `html`."""

    def __init__(self, xml, html):
        self.classes, self.includes = set(), set()
        self.members = {"class": Counter(), "namespace": Counter(), "file": Counter(), "static": Counter()}
        self.scopes = {}
        compounds = [
            etree.parse(path).find("compounddef")
            for path in sorted(xml.glob("*.xml"))
            if (html / f"{path.stem}.html").exists()
        ]
        compounds = [compound for compound in compounds if compound is not None]
        self.paths = {
            c.get("id"): c.find("location").get("file") for c in compounds if c.get("kind") == "file"
        }
        for compound in compounds:
            self._read(compound)

    def _read(self, compound):
        kind, name = compound.get("kind"), compound.findtext("compoundname")
        if kind == "file":
            for include in compound.findall("includes"):
                target = self.paths.get(include.get("refid"))
                self.includes.add((self.paths[compound.get("id")], include.text, target))
        elif kind in ("class", "struct", "union"):
            self.classes.add((squeezed(name), kind))
            kind = "class"
        elif kind != "namespace":
            return
        if kind != "file":
            self.scopes[squeezed(name)] = kind
        for member in compound.iterfind("sectiondef/memberdef"):
            is_own = member.get("id").startswith((f"{compound.get('id')}_1", "group__")) or kind != "class"
            is_related = member.getparent().get("kind") == "related"
            if (
                is_own
                and not is_related
                and member.get("prot") != "private"
                and member.get("kind") != "friend"
            ):
                is_static = kind == "namespace" and member.get("static") == "yes"
                self.members["static" if is_static else kind].update(
                    self._keys(member, "" if kind == "file" else f"{name}::")
                )

    def _keys(self, member, scope):
        name, kind, access = member.findtext("name"), member.get("kind"), member.get("prot")
        if name and not name.startswith("@"):
            arguments = member.findtext("argsstring") if kind == "function" else ""
            yield squeezed(scope + name), kind, access, squeezed(arguments)
            scope = f"{scope}{name}::"
        for value in member.findall("enumvalue"):
            yield squeezed(scope + value.findtext("name")), "enumvalue", access, ""

    def found(self, members, kind):
        """The keys of our rows that belong to classes, to namespaces or to files."""
        enums = {member.name: member.scope for member in members if member.kind == "enum"}
        return Counter(
            key(member)
            for member in members
            if member.kind not in ("class", "struct", "union", "namespace", "friend")
            and self.scopes.get(squeezed(enums.get(member.scope, member.scope)), "file") == kind
        )


def armnn_truth(site, once, release):
    archive = shared("corpora/armnn-xml.tar.xz")
    xml = once("armnn-xml", lambda folder: subprocess.run(["tar", "xf", archive], cwd=folder, check=True))
    return Truth(xml / "armnn-xml" / release, site("armnn", release))
