"""What source listings add to the tables, and what they correct, under each Doxygen."""

import pytest

import scraper
from scraper.model.members import BaseClass
from tests.doxygen.assembly.sites import read_site
from tests.support.doxygen import DOXYGENS, built
from tests.support.origin import Client, Origin

SOURCES = {
    "include/marks.h": r"""
#define OLD_HAT(why) __attribute__((deprecated(why)))
#define GONE_SOON(since, why) OLD_HAT("Since " since ": " why)
#define LEGACY [[deprecated("Ask for a kiln")]]
#define KILN_NO_DEPRECATED_WARNINGS _Pragma("GCC diagnostic ignored \"-Wdeprecated-declarations\"")
#define KILN_API(type) extern type
#define CHECK_FORMAT(a, b) __attribute__((format(printf, a, b)))
#define KILN_EXPORT
#define KILN_FINAL final
""",
    "include/kiln.h": r"""
#include <string>
#include "marks.h"
KILN_API(int) kiln_open(const char *name, int flags);
KILN_API(int) kiln_close(int handle, int flags);
int kiln_note(int level, const char *format, ...) CHECK_FORMAT(2, 3);
void kiln_flush(void);
extern int kiln_reset OF((int handle));
REGISTER_KILN(small, 3);
namespace kiln {
typedef unsigned long Heat;
class KILN_EXPORT Tray;
struct Part {};
template <class T, int N> struct Rack {};
template <class T> using Pair = Rack<T, 2>;
class Oven : Part, public virtual Pair<int>, protected std::string {
public:
    explicit Oven(int trays);
    Oven(const Oven &) = delete;
    ~Oven();
    [[deprecated]] void poke();
    [[deprecated("Use \"fire\"")]] void light(int);
    void light(double);
    void stoke() __attribute__((deprecated("Use fire")));
    GONE_SOON("2.1",
              "Use fire, " "not this")
    virtual bool bake(const std::string &what, int minutes = 3) const;
    LEGACY void glaze();
    UNKNOWN_DEPRECATED_MSG("Defined elsewhere") void cool();
    KILN_NO_DEPRECATED_WARNINGS
    void fire() noexcept(false);
    /// @deprecated Said in words.
    void vent();
    using Old OLD_HAT("Use Heat instead") = Heat;
    int zest, ash;
private:
    GONE_SOON("2.1", "Hidden") void secret(int a, int b);
};
struct [[deprecated("Use Oven")]] Stove {};
struct Shelf KILN_FINAL : Part { int count() const; };
enum class Clay { Red, Grey OLD_HAT("Use Red") = 4, White [[deprecated]] };
inline namespace v2 { int count(); }
void warm(Heat degrees, const std::string &why = "cold");
}
""",
    "src/kiln.cpp": r"""
#include "kiln.h"
using namespace std;
namespace kiln {
Oven::~Oven() = default;
void warm(unsigned long how_much, string const &reason) {}
static void helper() {}
}
""",
}


@pytest.fixture(scope="module", params=DOXYGENS)
def datasets(request, tmp_path_factory):
    return read_site(built(tmp_path_factory.mktemp("kiln"), SOURCES, request.param))


def named(datasets, name):
    (symbol,) = (symbol for symbol in datasets.symbols if symbol.name == name)
    return symbol


def test_deprecations_have_their_messages(datasets):
    assert {s.signature: s.deprecated for s in datasets.symbols if s.deprecated is not None} == {
        "void poke()": "",
        "void light(int)": 'Use "fire"',
        "void stoke()": "Use fire",
        "virtual bool bake(const std::string &what, int minutes=3) const": "Use fire, not this",
        "void glaze()": "Ask for a kiln",
        "void cool()": "Defined elsewhere",
        "void vent()": "Said in words.",
        "using Old = Heat": "Use Heat instead",
        "struct Stove": "Use Oven",
        "Grey = 4": "Use Red",
        "White": "",
    }


def test_the_symbols_are_those_of_the_source_and_none_is_false(datasets):
    assert sorted(s.name.removeprefix("kiln::") for s in datasets.symbols if s.kind != "define") == sorted(
        [
            *(
                "kiln",
                "kiln_open",
                "kiln_close",
                "kiln_note",
                "kiln_flush",
                "kiln_reset",
                "Heat",
                "Part",
                "Rack",
                "Pair",
            ),
            *("Oven", "Stove", "Shelf", "Shelf::count", "v2", "v2::count", "warm", "helper"),
            *("Clay", "Clay::Red", "Clay::Grey", "Clay::White"),
            *(
                f"Oven::{name}"
                for name in ("Oven", "Oven", "~Oven", "poke", "light", "light", "stoke", "bake")
            ),
            *(f"Oven::{name}" for name in ("glaze", "cool", "fire", "vent", "Old", "zest", "ash")),
        ]
    )


@pytest.mark.parametrize(
    ("name", "signature", "specifiers"),
    [
        ("kiln_open", "int kiln_open(const char *name, int flags)", ("extern",)),
        ("kiln_note", "int kiln_note(int level, const char *format, ...)", ()),
        ("kiln_reset", "int kiln_reset(int handle)", ("extern",)),
        ("kiln_flush", "void kiln_flush(void)", ()),
        ("kiln::Oven::fire", "void fire() noexcept(false)", ()),
        ("kiln::Oven::~Oven", "~Oven()", ()),
        ("kiln::v2", "namespace v2", ("inline",)),
        ("kiln::Clay", "enum class Clay", ("strong",)),
    ],
)
def test_a_declaration(datasets, name, signature, specifiers):
    assert (named(datasets, name).signature, named(datasets, name).specifiers) == (signature, specifiers)


def test_bases_have_their_access_and_the_name_of_their_class(datasets):
    assert named(datasets, "kiln::Oven").bases == (
        BaseClass("kiln::Part", "private", False),
        BaseClass("kiln::Rack< int, 2 >", "public", True),
        BaseClass("std::string", "protected", False),
    )
    assert named(datasets, "kiln::Part").bases == ()
    assert named(datasets, "kiln::Rack").template == "template<class T, int N>"


def test_a_declaration_and_its_definition_are_one_symbol_in_the_headers_form(datasets):
    warm = named(datasets, "kiln::warm")
    assert warm.signature == 'void warm(Heat degrees, const std::string &why="cold")'
    assert (warm.file, named(datasets, "kiln::helper").file) == ("include/kiln.h", "src/kiln.cpp")


def test_fields_and_values_know_their_order(datasets):
    names = ("Oven::zest", "Oven::ash", "Clay::Red", "Clay::Grey", "Clay::White")
    assert [named(datasets, f"kiln::{name}").follows for name in names] == ["", "zest", "", "Red", "Grey"]


def test_without_listings_what_the_pages_do_not_tell_is_null(tmp_path):
    source = (
        "/// A part.\nstruct Part {};\n/// An oven.\nstruct Oven : Part {\n/// Lit.\nexplicit Oven(int);\n};"
    )
    datasets = read_site(built(tmp_path, {"a.h": source}, VERBATIM_HEADERS="NO", EXTRACT_ALL="NO"))
    assert named(datasets, "Oven").bases == (BaseClass("Part", None, None),)
    assert named(datasets, "Oven::Oven").specifiers is None
    assert not any(row.listing or row.lines or row.code for row in datasets.source_files)


def test_a_header_without_a_page_has_the_includes_of_its_listing(tmp_path):
    files = {"lib/a.h": '#include "b.h"\n#include <c.h>\n#ifdef X\n#include <d.h>\n#endif\n', "lib/b.h": "\n"}
    datasets = read_site(built(tmp_path, files | {"other/b.h": "\n"}, EXTRACT_ALL="NO"))
    assert [(row.file, row.include, row.target) for row in datasets.includes] == [
        ("lib/a.h", "b.h", "lib/b.h"),
        ("lib/a.h", "c.h", None),
        ("lib/a.h", "d.h", None),
    ]


def test_the_digest_of_code_ignores_comments_and_layout_and_nothing_else(tmp_path):
    texts = [
        'int a = f(1, "x y");',
        'int a=f( 1,\n "x y" ); // Why.',
        'int a = f(1, "x  y");',
        'inta = f(1, "x y");',
    ]
    files = read_site(built(tmp_path, {f"{n}.h": f"{text}\n" for n, text in enumerate(texts)})).source_files
    assert [row.code == files[0].code for row in files] == [True, True, False, False]
    assert files[0].text != files[1].text
    assert [row.lines for row in files] == [1, 2, 1, 1]


@pytest.mark.parametrize("folders", [("include/kiln", "src"), ("include/kiln",)])
def test_the_build_folder_is_not_in_a_files_path(tmp_path, folders):
    files = {f"{folder}/a.h": "int a;\n" for folder in folders}
    datasets = read_site(built(tmp_path, files, STRIP_FROM_PATH="/nowhere"))
    assert [row.file for row in datasets.source_files] == sorted(files)


@pytest.mark.parametrize("doxygen", DOXYGENS)
def test_the_fields_of_a_nameless_union_belong_to_its_struct(tmp_path, doxygen):
    source = {
        "a.h": "struct Tray { int size; int : 3; union { int whole; float part; }; union { char c; } tag; };"
    }
    usual = {(s.name, s.signature) for s in read_site(built(tmp_path / "usual", source, doxygen)).symbols}
    assert usual == {
        *(("Tray", "struct Tray"), ("Tray::size", "int size"), ("Tray::tag", "union tag")),
        *(("Tray::whole", "int whole"), ("Tray::part", "float part"), ("Tray::c", "char c")),
    }
    inline = read_site(built(tmp_path / "inline", source, doxygen, INLINE_SIMPLE_STRUCTS="YES")).symbols
    assert {"Tray", "Tray::size", "Tray::tag"} <= {symbol.name for symbol in inline} <= set(dict(usual))
    assert not [symbol for symbol in inline if "unnamed" in symbol.signature]


def test_a_friend_from_another_namespace_is_under_the_class_that_names_it(tmp_path):
    source = "namespace other { class Door {}; }\nclass Oven { friend class other::Door; };\n"
    friends = [s.name for s in read_site(built(tmp_path, {"a.h": source})).symbols if s.kind == "friend"]
    assert friends == ["Oven::Door"]


def test_fetch_warns_of_a_cut_page_and_publishes_the_rest(tmp_path):
    html = built(tmp_path, {"a.h": "struct Oven { int heat; }; struct Tray {};\n"})
    files = {page.name: page.read_bytes() for page in html.glob("*.html")}
    files["structOven.html"] = files["structOven.html"].partition(b"heat")[0]
    origin = Origin(tmp_path / "origin.git")
    origin.publish("1.0", files)
    client = Client(tmp_path / "user", {"git": str(origin.path)})
    done = client.run("fetch", "--release", "1.0")
    assert (done.returncode, b"structOven.html: it is cut short" in done.stderr) == (0, True)
    members = scraper.open_release("1.0", config=client.config).members()
    assert {m.name: m.documented for m in members} == {"Oven": False, "Oven::heat": False, "Tray": True}


@pytest.mark.parametrize("doxygen", DOXYGENS)
def test_a_macro_for_an_access_label_makes_no_member_and_hides_no_macro(tmp_path, doxygen):
    header = """
        #define HIDDEN private
        #define CHECK(x) (x)
        struct Tray {
            using pointer = int *;
          HIDDEN:
            pointer held = nullptr;
          HIDDEN:
            void reset() { CHECK(held); }
        };
        static constexpr struct { int major; } version = {1};
    """
    symbols = read_site(built(tmp_path, {"tray.h": header}, doxygen)).symbols
    assert [symbol.kind for symbol in symbols if symbol.own_name == "pointer"] == ["typedef"]
    assert [symbol.kind for symbol in symbols if symbol.own_name == "CHECK"] == ["define"]
    assert [symbol.specifiers for symbol in symbols if symbol.name == "version"] == [("constexpr", "static")]


def test_a_class_has_its_file_even_if_that_has_no_page(tmp_path):
    sources = {"lib/tray.h": "/// A tray.\nstruct Tray { int size; };"}
    symbols = read_site(built(tmp_path, sources, EXTRACT_ALL="NO", VERBATIM_HEADERS="NO")).symbols
    assert {symbol.name: symbol.file for symbol in symbols} == {
        "Tray": "lib/tray.h",
        "Tray::size": "lib/tray.h",
    }


@pytest.mark.parametrize("doxygen", DOXYGENS)
def test_an_example_in_a_comment_declares_nothing(tmp_path, doxygen):
    comment = "/*! \\class Stream\nReads.\n\n\\code\nconcept Stream {\n  typename Ch; //!< A character.\n\n"
    comment += "  //! Looks ahead.\n  Ch Peek() const;\n}\n\\endcode\n*/\n"
    datasets = read_site(built(tmp_path, {"a.h": f"namespace n {{\nint a;\n{comment}int b;\n}}\n"}, doxygen))
    assert ([symbol.name for symbol in datasets.symbols], datasets.unread) == (["n", "n::a", "n::b"], [])
