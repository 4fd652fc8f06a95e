"""Renders HTML pages that need no other file and make no request. Each extends `templates/page.html`."""

from scraper.text import counted, printable


def html_page(package: str, name: str, **values: object) -> str:
    """Render a package's `templates/NAME.html` with `NAME.css` and `NAME.js` inlined. Values are escaped."""
    import jinja2
    from markupsafe import Markup

    environment = jinja2.Environment(
        loader=jinja2.ChoiceLoader([jinja2.PackageLoader(package), jinja2.PackageLoader(__package__)]),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.filters["number"] = "{:,}".format
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}

    def as_it_is(*files: str) -> Markup:
        assert environment.loader
        return Markup("".join(environment.loader.get_source(environment, file)[0] for file in files))

    style, script = as_it_is("page.css", f"{name}.css"), as_it_is("page.js", f"{name}.js")
    template = environment.get_template(f"{name}.html")
    return printable(template.render(values, counted=counted, style=style, script=script))
