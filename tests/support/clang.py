"""This module asks libclang what headers declare. It shares no code with the product's reader."""

import ctypes
import functools
import os
import re
import subprocess
from pathlib import Path

from clang import cindex
from clang.cindex import CursorKind, Diagnostic, TranslationUnit
from msgspec import Struct

from tests.support.tools import program

C, CXX = "c", "c++"
STANDARDS = {C: "-std=gnu17", CXX: "-std=gnu++17"}
KEEP_GOING = 0x200  # With this option, libclang reads on after an include that it can't find.

CLASSES = {
    CursorKind.CLASS_DECL,
    CursorKind.STRUCT_DECL,
    CursorKind.UNION_DECL,
    CursorKind.CLASS_TEMPLATE,
    CursorKind.CLASS_TEMPLATE_PARTIAL_SPECIALIZATION,
}
KINDS = {
    **dict.fromkeys(CLASSES, "class"),
    CursorKind.FUNCTION_DECL: "function",
    CursorKind.FUNCTION_TEMPLATE: "function",
    CursorKind.CXX_METHOD: "function",
    CursorKind.CONSTRUCTOR: "function",
    CursorKind.DESTRUCTOR: "function",
    CursorKind.CONVERSION_FUNCTION: "function",
    CursorKind.VAR_DECL: "variable",
    CursorKind.FIELD_DECL: "variable",
    CursorKind.UNEXPOSED_DECL: "variable",  # libclang has no kind for a variable template.
    CursorKind.TYPEDEF_DECL: "typedef",
    CursorKind.TYPE_ALIAS_DECL: "typedef",
    CursorKind.TYPE_ALIAS_TEMPLATE_DECL: "typedef",
    CursorKind.ENUM_DECL: "enum",
    CursorKind.ENUM_CONSTANT_DECL: "enumvalue",
    CursorKind.NAMESPACE: "namespace",
    CursorKind.NAMESPACE_ALIAS: "alias",
    CursorKind.USING_DECLARATION: "using",
    CursorKind.USING_DIRECTIVE: "using",
    CursorKind.FRIEND_DECL: "friend",
}
SPECIFIERS = {
    "static": "CXXMethod_isStatic",
    "virtual": "CXXMethod_isVirtual",
    "pure": "CXXMethod_isPureVirtual",
    "deleted": "CXXMethod_isDeleted",
    "default": "CXXMethod_isDefaulted",
    "explicit": "CXXMethod_isExplicit",
    "mutable": "CXXField_isMutable",
    "inline": "Cursor_isFunctionInlined",
}
ACCESSES = ("public", "protected", "private")
OPERATOR = re.compile(r"\boperator\b\s*(.*)")
COMMENT_OR_STRING = re.compile(rb'//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\\n])*"', re.DOTALL)


class Declaration(Struct):
    """One thing that the headers declare, however often they repeat it.

    `name` is as `plain_name` gives it. Each of the `places` is a file, and the first and last line on which
    the name may be said to stand. `facts` are its type, specifiers and the like. `doubt` is the reason why it
    can't be said whether the declaration should have a row, if there is one. `macro_file` is the file that
    defines the macro which generates it, if one does.
    """

    name: str
    kind: str
    access: str
    places: list[tuple[str, int, int]]
    facts: str = ""
    doubt: str = ""
    macro_file: str | None = None


class Answer(Struct):
    """What clang saw in a folder of headers.

    `declarations` are the public and protected ones. `skipped` has, for each file that was compiled, the
    ranges of lines that the preprocessor left out. `private` has the names of private classes and enums, and
    `errors` has the first error of each header that could not be compiled.
    """

    declarations: list[Declaration]
    skipped: dict[str, list[tuple[int, int]]]
    private: set[str]
    errors: dict[str, str] = {}


def plain_name(name):
    """Return a qualified name without spaces, template arguments or the type of a conversion operator."""
    operator = ""
    if found := OPERATOR.search(name):
        name, symbol = name[: found.start()], found[1].replace(" ", "")
        is_conversion = re.match(r"(?!(new|delete|co_await)\b)[\w:]", found[1])
        operator = "operator" + ("(type)" if is_conversion else re.sub(r"(?<=.)<[\w:].*>$|<>$", "", symbol))
    name = re.sub(r"->|<=|>=|<<| ", "", name)
    for innermost in (r"\([^()]*\)", r"<[^<>]*>"):
        while re.search(innermost, name):
            name = re.sub(innermost, "", name)
    return name + operator


def last_part(name):
    """Return a name as `plain_name` gives it, without its scopes."""
    return plain_name(name).rpartition("::")[2]


@functools.cache
def system_flags(language):
    """Return the flags that make clang read this language with the system headers of g++."""
    command = [program("g++"), f"-x{language}", "-E", "-v", os.devnull]
    said = subprocess.run(command, capture_output=True, text=True, env=os.environ | {"LC_ALL": "C"}).stderr
    folders = said.partition("<...> search starts here:")[2].partition("End of search list")[0].split()
    return [f"-x{language}", STANDARDS[language], "-w", "-ferror-limit=0", *(f"-isystem{f}" for f in folders)]


def parse(text, language, flags):
    """Compile this text as a source file, and return clang's translation unit."""
    options = TranslationUnit.PARSE_DETAILED_PROCESSING_RECORD | KEEP_GOING
    return cindex.Index.create().parse("main", [*system_flags(language), *flags], [("main", text)], options)


def errors_of(unit):
    """Return the errors in a translation unit."""
    return [each for each in unit.diagnostics if each.severity >= Diagnostic.Error]


def compile_folder(folder, language, flags=()):
    """Compile as many of a folder's headers as clang can in one translation unit, and return its `Answer`.

    A header is included directly only once those that mention it have had their turn, since many headers
    work only as a part of another. One that leads to an error is taken out again.
    """
    files = sorted(path for path in folder.rglob("*") if path.is_file() and path.suffix != ".txt")
    include = re.compile(r'#\s*include\s*[<"](?:[^">]*/)?([^">/]+)')
    mentions = {path: set(include.findall(path.read_text("latin-1"))) - {path.name} for path in files}
    chosen, errors, waiting = [], {}, files
    while True:
        mentioned = set().union(*(mentions[path] for path in waiting))
        chosen += [path for path in waiting if path.name not in mentioned] or waiting[:1]
        unit = parse("".join(f'#include "{path}"\n' for path in chosen), language, [f"-I{folder}", *flags])
        if failed := _first_errors(unit, chosen):
            errors |= failed
            chosen, waiting = [path for path in chosen if path not in failed], []
            continue
        reached = {_path(each.include) for each in unit.get_includes()}
        waiting = [path for path in files if path not in reached and path not in errors]
        if not waiting:
            answer = read(unit, folder, language)
            answer.errors = {str(p.relative_to(folder)): e for p, e in errors.items() if p not in reached}
            return answer


def _first_errors(unit, chosen):
    """Return the first error of each of the `chosen` headers that leads to one."""
    included_by = {}
    for each in unit.get_includes():
        if each.depth == 1:
            header = _path(each.include)
        included_by[_path(each.include)] = header
    failed = {}
    for error in errors_of(unit):
        failed.setdefault(included_by.get(_path(error.location.file), chosen[-1]), error.spelling)
    return failed


def _path(file):
    return Path(os.path.normpath(file.name))


def read(unit, folder, language):
    """Return the `Answer` for those files of a translation unit that are in `folder`."""
    reader = _Reader(unit, folder, language)
    reader.read_scope(unit.cursor, "", "public")
    return Answer(list(reader.found.values()), reader.skipped, reader.private)


class _Ranges(ctypes.Structure):
    _fields_ = (("count", ctypes.c_uint), ("ranges", ctypes.POINTER(cindex.SourceRange)))


@functools.cache
def _function(name, result, *arguments):
    """Return a function of libclang that its Python binding lacks."""
    return ctypes.CFUNCTYPE(result, *arguments)((name, cindex.conf.lib))


def _asks(question, cursor):
    """Return libclang's answer to a question about a cursor, such as `Cursor_isFunctionInlined`."""
    return _function(f"clang_{question}", ctypes.c_uint, cindex.Cursor)(cursor)


class _Reader:
    """This class walks over a translation unit, and collects the declarations of one folder's files."""

    def __init__(self, unit, folder, language):
        self.language = language
        self.found, self.private, self.macro_uses = {}, set(), {}
        self.names, self.code, self.skipped = {}, {}, {}
        self.folder, self.macro_files = folder, {}
        pointer = ctypes.POINTER(_Ranges)
        skipped_in = _function("clang_getSkippedRanges", pointer, TranslationUnit, cindex.File)
        for each in unit.get_includes():
            if name := self.name_of(each.include):
                ranges = skipped_in(unit, each.include).contents
                self.skipped[name] = [(r.start.line, r.end.line) for r in ranges.ranges[: ranges.count]]
                self.code[name] = COMMENT_OR_STRING.sub(_blanked, (folder / name).read_bytes())

    def name_of(self, file):
        """Return the path of a file within the folder, or None if it is elsewhere."""
        given = file and file.name
        if given and given not in self.names:
            path = _path(file)
            self.names[given] = str(path.relative_to(self.folder)) if self.folder in path.parents else None
        return self.names.get(given)

    def read_scope(self, parent, scope, least_access):
        """Collect what `parent` holds. Nothing in it is more accessible than `least_access`."""
        children = [(c, file) for c in parent.get_children() if (file := self.name_of(c.location.file))]
        for cursor, file in children:
            if cursor.kind == CursorKind.MACRO_INSTANTIATION:
                self.macro_uses[file, cursor.location.offset] = cursor.extent.end.line
                if macro := cursor.referenced:
                    self.macro_files[file, cursor.location.offset] = self.name_of(macro.location.file)
        for cursor, file in children:
            if cursor.kind == CursorKind.MACRO_DEFINITION:
                self.read_macro(cursor, file)
            elif cursor.kind == CursorKind.LINKAGE_SPEC:
                self.read_scope(cursor, scope, least_access)
            elif kind := KINDS.get(cursor.kind):
                access = max(_access(cursor), least_access, key=ACCESSES.index)
                self.read_declaration(cursor, file, kind, scope, access)

    def read_declaration(self, cursor, file, kind, scope, access):
        own, identity = cursor.spelling, cursor.canonical.data[0]
        if kind in ("class", "enum"):
            return self.read_type(cursor, file, kind, scope, access)
        if cursor.kind == CursorKind.UNEXPOSED_DECL:
            identity = file, cursor.location.offset, own  # Each use of a variable template repeats it.
        if kind == "namespace":
            own = own or f"anonymous_namespace{{{Path(file).name}}}"
            identity = scope + own
            self.read_scope(cursor, f"{scope}{own}::", "public")
        elif kind == "friend":
            # The section that a friend stands in means nothing.
            access = "public"
            cursor = next((part for part in cursor.get_children() if part.kind in KINDS), cursor)
            own = last_part(cursor.spelling) if cursor.spelling else _befriended_type(cursor)
        elif kind == "using":
            text = self.code[file][cursor.extent.start.offset : cursor.extent.end.offset].decode("latin-1")
            if text.startswith("using"):
                # clang names an inherited constructor after the derived class, and a directive not at all.
                own = last_part(re.sub(r"^using\s+(namespace\s)?", "", " ".join(text.split())))
                identity = scope, "".join(text.split())
        elif own.startswith("<deduction guide for "):
            kind, own = "guide", own.removesuffix(">").split()[-1]
        elif not own or (_is_in_class(cursor) and cursor.lexical_parent != cursor.semantic_parent):
            return None
        elif kind == "typedef" and (named := _type_named_by(cursor)):
            if declaration := self.found.get((KINDS[named.kind], named.canonical.data[0])):
                declaration.places = [self.place(cursor, file)]
            return None
        elif self.language == CXX and kind in ("function", "variable") and not _is_in_class(cursor):
            is_declared_elsewhere = cursor.lexical_parent != cursor.semantic_parent
            if is_declared_elsewhere and (kind, identity) not in self.found:
                return None  # This defines what a header outside the folder declares.
        return self.add(cursor, file, kind, plain_name(scope + own), access, identity)

    def read_type(self, cursor, file, kind, scope, access):
        start = self.code[file][cursor.extent.start.offset : cursor.extent.start.offset + 80]
        if not cursor.is_definition() or re.match(rb"(extern\s+)?template\s+\w", start):
            return
        if _asks("Cursor_isAnonymous", cursor):
            self.read_scope(cursor, scope, access)
            return
        if self.language == CXX and cursor.lexical_parent != cursor.semantic_parent:
            scope = self.scope_of(cursor.semantic_parent)
        if template := cindex.conf.lib.clang_getSpecializedCursorTemplate(cursor):
            access = _access(template)  # clang calls every specialization public.
        name = plain_name(scope + cursor.spelling)
        if access == "private" or scope.removesuffix("::") in self.private:
            self.private.add(name)
            return
        self.add(cursor, file, kind, name, access, cursor.canonical.data[0])
        self.read_scope(cursor, f"{name}::", access if kind == "enum" else "public")

    def scope_of(self, cursor):
        """Return the qualified name of a class or namespace, followed by `::`."""
        if cursor.kind == CursorKind.TRANSLATION_UNIT:
            return ""
        own = "" if cursor.kind == CursorKind.LINKAGE_SPEC else f"{cursor.spelling}::"
        return self.scope_of(cursor.semantic_parent) + own

    def read_macro(self, cursor, file):
        name, line, code = cursor.spelling, cursor.location.line, self.code[file]
        if _is_guard(name, cursor.location.offset, code):
            return
        undefs = re.compile(rb"(?m)^[ \t]*#[ \t]*undef[ \t]+%b\b" % re.escape(name.encode()))
        lines = [code.count(b"\n", 0, u.start()) + 1 for u in undefs.finditer(code, cursor.location.offset)]
        if all(any(first <= each <= last for first, last in self.skipped[file]) for each in lines):
            facts = f"takes arguments: {_asks('Cursor_isMacroFunctionLike', cursor)}"
            doubt = "a macro that skipped text undefines" if lines else ""
            self.found[file, line] = Declaration(name, "define", "public", [(file, line, line)], facts, doubt)

    def add(self, cursor, file, kind, name, access, identity):
        if access != "private":
            declaration = self.found.setdefault((kind, identity), Declaration(name, kind, access, []))
            declaration.places.append(self.place(cursor, file))
            declaration.macro_file = self.macro_files.get((file, cursor.location.offset))
            facts = {*filter(None, declaration.facts.split("\n")), _facts(cursor, kind)}
            declaration.facts = "\n".join(sorted(facts))

    def place(self, cursor, file):
        """Return the file and line of a name, or the lines of its statement if a macro gives the name."""
        line, extent = cursor.location.line, cursor.extent
        if end := self.macro_uses.get((file, cursor.location.offset)):
            return (
                file,
                min(line, extent.start.line),
                max(end, 0 if cursor.kind in CLASSES else extent.end.line),
            )
        return file, line, line


def _blanked(found):
    """Return spaces in place of a comment, so that offsets and lines stay the same."""
    return found[0] if found[0].startswith(b'"') else re.sub(rb"[^\n]", b" ", found[0])


def _is_guard(name, offset, code):
    """Tell whether the macro defined at `offset` is what the `#if` around the file's contents tests."""
    test = rb"#\s*(ifndef\s+|if\s*!\s*defined[\s(]*)%b[\s)]*" % re.escape(name.encode())
    before = rb"(\xef\xbb\xbf)?(\s*#\s*(pragma|include).*\n)*\s*%b(#\s*(pragma|include).*\n\s*)*#\s*define\s+"
    if not re.fullmatch(before % test, code[:offset]):
        return False
    depth = 1
    for directive in re.compile(rb"(?m)^[ \t]*#[ \t]*(if|endif).*").finditer(code, offset):
        depth += 1 if directive[1] == b"if" else -1
        if not depth:
            return not re.sub(rb"(?m)^\s*#\s*(pragma|include).*", b"", code[directive.end() :]).strip()
    return False


def _access(cursor):
    access = cursor.access_specifier.name.lower()
    return access if access in ACCESSES else "public"


def _is_in_class(cursor):
    return cursor.semantic_parent is not None and cursor.semantic_parent.kind in CLASSES


def _befriended_type(friend):
    """Return the unqualified name of the type in a declaration such as `friend class a::B<int>;`."""
    printed = _function("clang_getCursorPrettyPrinted", cindex._CXString, cindex.Cursor, ctypes.c_void_p)
    text = cindex._CXString.from_result(printed(friend, None))
    return last_part(re.sub(r".*\bfriend\s+((class|struct|union|typename)\s)?", "", text))


def _type_named_by(typedef):
    """Return the struct, union or enum that has no other name than this typedef's, if there is one."""
    for child in typedef.get_children():
        if KINDS.get(child.kind) in ("class", "enum") and child.get_usr().endswith(f"A@{typedef.spelling}"):
            return child
    return None


def _spelled(type_):
    """Return a type with its aliases resolved, and without the places by which clang names nameless types."""
    return re.sub(r" at [^()]*:\d+:\d+", "", type_.get_canonical().spelling)


def _has_initializer(variable):
    """Tell whether a variable has an initializer, or a parameter a default."""
    cursor = _function("clang_Cursor_getVarDeclInitializer", cindex.Cursor, cindex.Cursor)(variable)
    return cursor.kind.is_expression()


def _facts(cursor, kind):
    """Describe the type, specifiers, value, bases, defaults and linkage of a declaration in one line."""
    facts = {}
    children = list(cursor.get_children()) if kind in ("class", "function", "friend") else []
    if kind == "class":
        bases = [child for child in children if child.kind == CursorKind.CXX_BASE_SPECIFIER]
        facts["bases"] = [(_spelled(b.type), _access(b), _asks("isVirtualBase", b)) for b in bases]
        facts["final"] = any(child.kind == CursorKind.CXX_FINAL_ATTR for child in children)
        facts["union"] = cursor.kind == CursorKind.UNION_DECL
    elif kind == "enum":
        facts["scoped"] = cursor.is_scoped_enum()
    elif kind == "enumvalue":
        facts["value"] = _function("clang_getEnumConstantDeclValue", ctypes.c_longlong, cindex.Cursor)(cursor)
    elif cursor.kind in (CursorKind.TYPEDEF_DECL, CursorKind.TYPE_ALIAS_DECL):
        facts["type"] = _spelled(cursor.underlying_typedef_type)
    elif kind == "namespace":
        facts["inline"] = _asks("Cursor_isInlineNamespace", cursor)
    elif kind in ("function", "variable", "friend", "guide"):
        facts["type"] = _spelled(cursor.type)
        facts["linkage"] = cursor.linkage.name
        facts["defaults"] = [_has_initializer(c) for c in children if c.kind == CursorKind.PARM_DECL]
        facts["final"] = any(child.kind == CursorKind.CXX_FINAL_ATTR for child in children)
        facts["specifiers"] = [word for word, question in SPECIFIERS.items() if _asks(question, cursor)]
        if cursor.kind == CursorKind.FUNCTION_DECL:
            facts["mangled"] = cursor.mangled_name.startswith("_Z")
        if cursor.kind == CursorKind.FIELD_DECL and cursor.is_bitfield():
            facts["bits"] = cursor.get_bitfield_width()
    return ", ".join(f"{key}: {value}" for key, value in facts.items() if value or key == "value") or kind
