"""Lists the keywords of C and C++, and guesses from its name what an undefined macro is for."""

import re
from functools import lru_cache

CLASS_KEYS = frozenset({"class", "struct", "union", "enum"})
BUILT_IN_TYPES = frozenset(
    {"void", "bool", "char", "short", "int", "long", "float", "double", "signed", "unsigned", "auto"}
    | {"_Bool", "_Complex", "__int64", "__int128"}
)
SPECIFIERS = frozenset(
    {"static", "inline", "virtual", "explicit", "constexpr", "consteval", "constinit", "mutable", "extern"}
    | {"thread_local", "typedef", "friend"}
)
# These words give a type from what stands in the brackets after them.
TYPE_OPERATORS = frozenset({"decltype", "typeof", "__typeof__", "__typeof", "__decltype", "_Atomic"})
# No declaration has one of these names. C allows the other keywords of C++, such as `new`, as names.
RESERVED = BUILT_IN_TYPES | {"const", "volatile", "sizeof", "return", "static", "struct", "union", "enum"}

_MACRO_NAME = re.compile(r"_*+[A-Z][A-Z0-9_]++|__\w++|_[A-Z]\w*_|[A-Z][A-Z0-9]++_[A-Z0-9]++_\w++")
_MARKS_A_DECLARATION = re.compile(
    r"API|EXPORT|IMPORT|EXTERN|DECLSPEC|DLL|VISIB|PUBLIC$|CALL$|CDECL|INLINE|CONSTEXPR|NOEXCEPT|NOTHROW|OVERRIDE"
    r"|DEPRECAT|NODISCARD|NORETURN|UNUSED|NONNULL|ATTR(?:IBUTE)?(?:_|$)|AVAILABLE|PRINTF|PACKED$|ALIGN(?:ED|AS)?$"
    r"|FINAL|RESTRICT|^__\w*+$|^_\w+_$"
)
_STANDS_ALONE = re.compile(
    r"(?:^|_)(?:BEGIN|START|END|PUSH|POP|WARN|WARNINGS?|DIAGNOSTIC|NAMESPACE|DECLS|PRAGMA)(?:_(?!UNUSED)|$)"
    r"|^Q_(?:OBJECT|GADGET)$"
)


@lru_cache(maxsize=1 << 14)
def looks_like_macro(word: str) -> bool:
    """Tell whether a word is spelt like a macro. A type such as `FILE` is too."""
    return _MACRO_NAME.fullmatch(word) is not None or "_deprecated" in word


@lru_cache(maxsize=1 << 12)
def looks_like_attribute(word: str) -> bool:
    """Tell whether a word is spelt like a macro that marks a declaration, as `LIB_EXPORT` is."""
    return looks_like_macro(word) and _MARKS_A_DECLARATION.search(word.upper()) is not None


def stands_alone(word: str) -> bool:
    """Tell whether a word is spelt like a macro that belongs to no declaration, as `BEGIN_DECLS` is."""
    return looks_like_macro(word) and _STANDS_ALONE.search(word) is not None
