"""Writes the declarations of members as code, for the exports and for `show`."""

from scraper.model.members import BaseClass, Member

_LEADING_SPECIFIERS = ("explicit", "static", "virtual", "mutable", "constexpr", "consteval")


def scope_declaration(symbol: Member) -> str:
    """Return the declaration of a class or concept, with its template parameters and its base classes."""
    bases = ", ".join(map(_base, symbol.bases or ()))
    head = f"{symbol.signature} : {bases}" if bases else symbol.signature
    return f"{symbol.template}\n{head}" if symbol.template else head


def _base(base: BaseClass) -> str:
    return " ".join(filter(None, (base.access, "virtual" if base.virtual else "", base.name)))


def member_declaration(symbol: Member, value: str) -> str:
    """Return a member's declaration, with the specifiers and the `value` that Doxygen shows apart from it."""
    signature = _without_template(symbol)
    template = f"{symbol.template}\n" if signature != symbol.signature else ""
    said = signature.partition("(")[0].split()
    unsaid = [word for word in _LEADING_SPECIFIERS if word in (symbol.specifiers or ()) and word not in said]
    text = template + " ".join([*unsaid, signature])
    if not value or signature.replace(" ", "").endswith("".join(value.split())):
        return text
    if symbol.kind == "define" and "\n" in value:
        return f"{text} \\\n{value}"
    return f"{text} {value.lstrip()}"


def around_name(symbol: Member) -> tuple[str, str]:
    """Return the type before a member's name, and the parameters or the array size after the name."""
    signature, name = f" {_without_template(symbol)} ", f" {symbol.own_name}"
    followers = "(" if symbol.kind == "function" else "([) "
    places = [place for follower in followers if (place := signature.find(name + follower)) >= 0]
    if not places or symbol.kind in ("enum", "enumvalue"):
        return "", ""
    lead, rest = signature[: min(places)].strip(), signature[min(places) + len(name) :]
    if symbol.kind == "typedef":
        lead = rest.strip(" =") if lead == "using" else lead.removeprefix("typedef ")
    if symbol.kind == "variable":
        rest = rest.partition(" = ")[0]
    return lead, "" if rest.startswith(" ") else rest.strip()


def _without_template(symbol: Member) -> str:
    """Return a signature without its leading template parameters, however they are spaced."""
    signature, template = symbol.signature, (symbol.template or "").replace(" ", "")
    if not template or not signature.replace(" ", "").startswith(template):
        return signature
    places = [place for place, character in enumerate(signature) if character != " "]
    return signature[places[len(template) - 1] + 1 :].lstrip()
