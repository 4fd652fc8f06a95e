"""What Doxygen's XML says that a site declares and includes."""

import re
from collections import defaultdict
from typing import NamedTuple

from lxml import etree

from scraper.cxx.qualified_names import qualified, split_scope
from scraper.cxx.spacing import squeezed
from tests.support.parameters import parameters_key

CLASSES = ("class", "struct", "union", "interface", "concept")
FLAGS = ("static", "const", "explicit", "inline", "constexpr", "mutable", "strong", "final")
# The XML has these in a function's `argsstring`.
ENDINGS = {
    "deleted": r"= ?delete$",
    "default": r"= ?default$",
    "override": r"\boverride\b[^()]*$",
    "final": r"\bfinal\b[^()]*$",
    "noexcept": r"\) ?(const)? ?&* ?noexcept(?! ?\((?!true\)))",
}
NAMELESS = re.compile(r"(^|::)(@\d+|\[(struct|union|class|enum)\][^:]*|__(unnamed|pad)\d+__)")

_DEPRECATION = ".//xrefsect[starts-with(@id, 'deprecated')] | para[starts-with(., 'Deprecated')]"


class Entry(NamedTuple):
    """One declaration. `words` are those of its description."""

    name: str
    specifiers: set
    bases: set
    is_deprecated: bool
    words: set
    file: str
    line: int


def key_of(name, kind, access, parameters):
    """Declarations are the same if these agree. Parameters count by their types, without scopes."""
    return squeezed(name), kind, access, parameters_key(parameters) if kind == "function" else None


def base_key(name, access, is_virtual):
    return squeezed(split_scope(name)[1].partition("<")[0]), access, is_virtual


class Truth:
    """`entries` by their keys, for what the pages in `html` show. Neither friends nor private members."""

    def __init__(self, xml, html):
        self.entries, self.includes = defaultdict(list), set()
        paths = [path for path in sorted(xml.glob("*.xml")) if (html / f"{path.stem}.html").exists()]
        parser = etree.XMLParser(recover=True)
        compounds = [found for path in paths for found in etree.parse(path, parser).iterfind("compounddef")]
        files = {c.get("id"): c.find("location").get("file") for c in compounds if c.get("kind") == "file"}
        self._html, self._listed, self._seen = html, {}, set()
        # A namespace goes before the files and groups that list its members again.
        for compound in sorted(compounds, key=lambda c: (c.get("kind") == "group", c.get("kind") == "file")):
            self._read(compound)
            for include in compound.iterfind("includes") if compound.get("kind") == "file" else ():
                self.includes.add((files[compound.get("id")], include.text, files.get(include.get("refid"))))

    def _read(self, compound):
        kind, full_name = compound.get("kind"), compound.findtext("compoundname")
        name = NAMELESS.sub("", full_name)
        if (
            kind in CLASSES
            and compound.get("prot") != "private"
            and not NAMELESS.match(split_scope(full_name)[1])
        ):
            self._add(compound, name, kind, compound.get("prot", "public"), compound)
        for member in compound.iterfind("sectiondef/memberdef"):
            is_own = kind not in CLASSES or member.get("id").startswith((f"{compound.get('id')}_1", "group_"))
            if is_own and member.getparent().get("kind") != "related" and self._is_shown(member):
                self._read_member(member, "" if kind in ("file", "group") else name)

    def _is_shown(self, member):
        """The XML also has what the settings hide: private members, and those of nameless namespaces."""
        stem, _, anchor = member.get("id").rpartition("_1")
        if stem not in self._listed:
            page = self._html / f"{stem}.html"
            text = page.read_text() if page.exists() else ""
            rows = re.findall(r"g?a[0-9a-f]{32}", " ".join(re.findall(r'class="memitem:.*', text)))
            # The fields of a nameless struct are indented, and may have no anchor.
            nested = re.findall(r"&#160;&#160;&#160;.*?>(\w+)</(?:a|b)>[^<]*</td>", text)
            self._listed[stem] = {*rows, *nested}
        is_listed = not self._listed[stem].isdisjoint({anchor, member.findtext("name")})
        return is_listed and member.get("kind") != "friend" and member.get("prot") != "private"

    def _read_member(self, member, scope):
        if (member.get("id"), member.findtext("name")) in self._seen:
            return
        self._seen.add((member.get("id"), member.findtext("name")))
        scope = scope or split_scope(member.findtext("qualifiedname") or "")[0]
        if name := NAMELESS.sub("", member.findtext("name") or ""):
            scope = qualified(scope, name)
            self._add(member, scope, member.get("kind"), member.get("prot"), member)
        for value in member.iterfind("enumvalue"):
            self._add(
                value, qualified(scope, value.findtext("name")), "enumvalue", member.get("prot"), member
            )

    def _add(self, element, name, kind, access, located):
        arguments, location = element.findtext("argsstring") or "", located.find("location")
        parts = element.xpath("briefdescription | detaileddescription")
        text = " ".join(piece for part in parts for piece in part.xpath(".//text()[not(parent::xreftitle)]"))
        entry = Entry(
            name=name,
            specifiers=_specifiers(element, arguments if kind == "function" else ""),
            bases={
                base_key(base.text, base.get("prot"), base.get("virt") != "non-virtual")
                for base in element.iterfind("basecompoundref")
            },
            is_deprecated=any(part.xpath(_DEPRECATION) for part in parts),
            words=set(re.findall(r"[^\W_]+", text.lower())),
            file=location.get("declfile") or location.get("file"),
            line=int(location.get("declline") or location.get("line") or 0),
        )
        self.entries[key_of(name, kind, access, arguments)].append(entry)


def _specifiers(element, arguments):
    found = {flag for flag in FLAGS if element.get(flag) == "yes"}
    found |= {word for word, pattern in ENDINGS.items() if re.search(pattern, arguments)}
    found |= {"constexpr"} & set(element.xpath("string(type)").split())
    if element.get("virt") == "pure-virtual":
        found.add("pure")
    # Where Doxygen does not know the base, it misses that an overriding function is virtual.
    if element.get("virt") == "virtual" or (arguments and found & {"pure", "override", "final"}):
        found.add("virtual")
    return found
