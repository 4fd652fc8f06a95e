"""What the rules make of several files, of pages that are lost, and of another Doxygen."""

import random
import shutil

import pytest

from scraper.changes.symbols.compare import symbol_changes
from scraper.model.members import BaseClass
from tests.changes.rules.edits import compare_symbols
from tests.changes.rules.odd_symbols import site_of, symbol
from tests.support.doxygen import build, built, doxygen_of, library_headers, library_site


def sites(folder, old, new, **settings):
    return built(folder / "old", old, **settings), built(folder / "new", new, **settings)


def rules(old, new):
    return sorted((change.name, change.rule) for change, _, _ in compare_symbols(old, new).changes)


def test_a_declaration_that_moves_to_another_header(tmp_path):
    old = {"a.h": "void f();\nvoid g();\nvoid h();\n", "b.h": "", "c.h": "", "a.cpp": "void h() {}\n"}
    new = {"a.h": '#include "b.h"\n', "b.h": "void f();\n", "c.h": "void g();\n", "a.cpp": "void h() {}\n"}
    found = compare_symbols(*sites(tmp_path, old, new)).changes
    assert [(c.name, c.rule, c.file) for c, _, _ in found] == [
        ("g", "header-changed", "a.h"),
        ("h", "symbol-removed", "a.h"),
    ]


def test_a_source_file_breaks_nothing(tmp_path):
    old = {"a.cpp": "struct S { int a; };\nint f(int a) { return a; }\nenum E { A = 1 };\n"}
    new = {"a.cpp": "struct S { S(int); int a; };\nvoid f(char *a) {}\nenum E { A = 2 };\n"}
    found = rules(*sites(tmp_path, old, new))
    assert found == [("E::A", "source-file-only"), ("S::S", "symbol-added"), ("f", "source-file-only")]


def test_a_header_that_only_leaves_the_documentation(tmp_path):
    files = {"lib/a.h": "#include <lib/b.h>\n", "lib/b.h": "void f();\n", "lib/c.h": "void g();\n"}
    found = rules(*sites(tmp_path, files, {"lib/a.h": files["lib/a.h"]}))
    assert found == [("f", "not-comparable"), ("g", "symbol-removed")]


def test_a_header_whose_type_is_still_used_only_left_the_documentation(tmp_path):
    files = {"a.h": "void f(Record *r);\n", "b.h": "struct Record {};\nvoid g();\n"}
    found = rules(*sites(tmp_path, files, {"a.h": files["a.h"]}))
    assert found == [("Record", "not-comparable"), ("g", "not-comparable")]


def test_structs_that_are_now_inline_keep_their_equal_fields(tmp_path):
    text = "/// @file\nstruct A { int w; };\nstruct B { int w; };\n"
    old = built(tmp_path / "old", {"a.h": text}, VERBATIM_HEADERS="NO")
    new = built(tmp_path / "new", {"a.h": text}, VERBATIM_HEADERS="NO", INLINE_SIMPLE_STRUCTS="YES")
    assert rules(old, new) == []


def test_an_undocumented_enum_is_found_in_the_listing(tmp_path):
    old, new = ({"a.h": f"enum E {{ A }};\n/// S\nstruct S {{\n/// f\n{t} f();\n}};\n"} for t in ("int", "E"))
    assert rules(*sites(tmp_path, old, new, EXTRACT_ALL="NO")) == [("S::f", "signature-compatible")]


def test_documenting_a_function_changes_no_declaration(tmp_path):
    text = "/// S\nstruct S {{\n{}\nvirtual void f() = 0;\n}};\n"
    old, new = {"a.h": text.format("")}, {"a.h": text.format("/// f")}
    found = rules(*sites(tmp_path, old, new, EXTRACT_ALL="NO", HIDE_UNDOC_MEMBERS="YES"))
    assert found == []


def test_without_a_listing_a_lost_constructor_may_be_private(tmp_path):
    old, new = {"a.h": "struct S { S(); };"}, {"a.h": "struct S { private: S(); };"}
    assert rules(*sites(tmp_path, old, new, VERBATIM_HEADERS="NO")) == [("S::S", "not-comparable")]


@pytest.mark.parametrize(("listings", "for_f"), [("NO", [("f", "not-comparable")]), ("YES", [])])
def test_a_function_that_doxygen_now_knows_to_be_static_may_only_be_hidden(tmp_path, listings, for_f):
    def site(name, inline, functions):
        files = {
            "a.h": "INLINE void f() {}\n" + "".join(f"void {function}();\n" for function in functions),
            "a.c": "".join(f"void {function}() {{}}\n" for function in functions),
        }
        settings = {"VERBATIM_HEADERS": listings, "EXTRACT_STATIC": "NO", "MACRO_EXPANSION": "YES"}
        return built(tmp_path / name, files, PREDEFINED=f"INLINE={inline}", **settings)

    assert rules(site("old", "", "gh"), site("new", "static", "g")) == [*for_f, ("h", "symbol-removed")]


def test_a_template_that_only_one_side_shows_changes_no_member():
    def site(template):
        owner = symbol("Box", "struct", "struct Box< T, U >", template=template)
        return site_of(owner, symbol("Box::held", "variable", "U held", specifiers=template and ()))

    found = symbol_changes(site(None), site("template<typename T, typename U>")).changes
    assert [(change.name, change.rule) for change, _, _ in found] == []


@pytest.mark.parametrize("shown", [[], ["NonCopyable"]])
def test_a_new_base_in_a_raw_diff_may_break(shown):
    def site(*bases):
        others = (symbol(name, "class", f"class {name}", bases=()) for name in shown)
        excerpt = site_of(symbol("View", "class", "class View", bases=bases), *others)
        excerpt.excerpt = True
        return excerpt

    ((change, _, _),) = symbol_changes(site(), site(BaseClass("NonCopyable", "public"))).changes
    assert change.rule == "not-comparable"


def test_a_deprecation_is_a_change_of_its_own_and_a_removal_repeats_it(tmp_path):
    old = {"a.h": 'void f(int a);\n[[deprecated("Use f.")]] void g();\nvoid h();\n'}
    new = {"a.h": '[[deprecated("Too slow.")]] void f(int b);\n'}
    found = compare_symbols(*sites(tmp_path, old, new)).changes
    assert [(change.name, change.rule, change.detail) for change, _, _ in found] == [
        ("f", "parameter-renamed", "only a parameter's name changed"),
        ("f", "deprecated", "now deprecated: Too slow."),
        ("g", "symbol-removed", "was deprecated: Use f."),
        ("h", "symbol-removed", "was not deprecated"),
    ]


def test_every_symbol_that_is_still_there_is_paired(tmp_path):
    old = {"a.h": "namespace n { void f(int a); void f(char *p); void g(); void h(); }"}
    new = {"a.h": "namespace n { void f(char *p, int n = 0); void f(int b); void g(); }"}
    pairs = compare_symbols(*sites(tmp_path, old, new)).pairs
    assert sorted((was.signature, now.signature) for was, now in pairs) == [
        ("namespace n", "namespace n"),
        ("void f(char *p)", "void f(char *p, int n=0)"),
        ("void f(int a)", "void f(int b)"),
        ("void g()", "void g()"),
    ]


@pytest.mark.parametrize("listings", ["YES", "NO"])
def test_another_doxygen_and_extension_hide_no_scope(tmp_path, listings):
    text = "namespace a {{ struct T {{}}; }}\nnamespace b {{ struct T {{}}; }}\nvoid f({}::T t);\n"
    older, newer = doxygen_of("1.9.1"), doxygen_of("1.18.0")
    settings = {"VERBATIM_HEADERS": listings}
    old = built(tmp_path / "old", {"a.h": text.format("a")}, older, HTML_FILE_EXTENSION=".xhtml", **settings)
    new = built(tmp_path / "new", {"a.h": text.format("b")}, newer, **settings)
    assert rules(old, new) == [("f", "parameter-type-changed")]


@pytest.mark.parametrize("package", ["libjsoncpp-dev", "libyaml-cpp-dev"])
def test_another_doxygen_adds_nothing_to_an_edit_in_every_header(tmp_path, package):
    headers = shutil.copytree(library_headers(package), tmp_path / "include")
    names = []
    for number, header in enumerate(sorted(headers.rglob("*.h"))):
        names.append(f"seeded{number}")
        header.write_bytes(f"void {names[-1]}(void);\n".encode() + header.read_bytes())
    new = build(headers, tmp_path, doxygen_of("1.18.0"))
    assert rules(library_site(package, "1.9.1"), new) == [(name, "symbol-added") for name in sorted(names)]


def test_a_lost_page_gives_no_removal_and_no_loss_of_what_is_inherited(tmp_path):
    rest = "enum E { X, Y }; void g(); namespace n { enum F { Z }; void h(); struct C { C(); int v; }; }\n"
    old = {"a.h": f"struct B {{}}; struct A : B {{ void f(); }}; struct T {{ int t; }};\n{rest}"}
    new = {"a.h": f"struct B {{ void f(); }}; struct A : B {{}}; struct R {{ int t; }}; using T = R;\n{rest}"}
    before, after = sites(tmp_path, old, new)
    chance = random.Random(1)
    for page in sorted(after.glob("*.html")):
        if page.name.startswith(("struct", "namespacen", "a_8h")) and "members" not in page.name:
            whole = page.read_bytes()
            page.write_bytes(whole[: chance.randrange(1000, len(whole) - 300)])
            found = [change for change, _, _ in compare_symbols(before, after).changes]
            assert not [c for c in found if c.change == "removed" or c.breaking], page.name
            page.write_bytes(whole)
