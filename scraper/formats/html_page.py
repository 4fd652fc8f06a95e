"""Renders HTML pages that need no other file and make no request. Each extends `templates/page.html`."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from scraper.text import counted, printable


class PageLink(NamedTuple):
    """A link at the top of a page, to another page of the same exported site."""

    label: str
    address: str


def html_page(package: str, name: str, links: Sequence[PageLink] = (), **values: object) -> str:
    """Render a package's `templates/NAME.html` with its style and script inlined. Values are escaped."""
    import jinja2
    from markupsafe import Markup

    loader = jinja2.ChoiceLoader([jinja2.PackageLoader(package), jinja2.PackageLoader(__package__)])
    environment = jinja2.Environment(
        loader=loader,
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.filters["number"] = "{:,}".format
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}

    def as_it_is(ending: str) -> Markup:
        files = (file for file in (f"page{ending}", name + ending) if file in loader.list_templates())
        return Markup("".join(loader.get_source(environment, file)[0] for file in files))

    template = environment.get_template(f"{name}.html")
    return printable(
        template.render(values, counted=counted, links=links, style=as_it_is(".css"), script=as_it_is(".js"))
    )


def key_endings(rows: Sequence[tuple[str, object]]) -> list[str]:
    """Return, for each row of a page, what follows its name in the key by which an address names it.

    A row is its name and what tells it from namesakes. The ending is a hash of that, or empty without
    namesakes.
    """
    counts = Counter(name for name, _ in rows)
    return [
        f"~{hashlib.sha256(ascii(detail).encode()).hexdigest()[:6]}" if counts[name] > 1 else ""
        for name, detail in rows
    ]
