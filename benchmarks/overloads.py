"""Measures `diff` on a header in which very many overloads of one function change."""

from benchmarks.measure import interleaved, timed
from tests.support.tools import command_line

FEW, MANY = 400, 4000


def _folders(folder, count):
    """Write two headers. A third of the overloads gain a parameter, a third go, and a third are new."""
    types = "".join(f"struct T{n} {{}}; struct U{n} {{}};\n" for n in range(count))
    old = "".join(f"void f(const T{n} &t);\n" for n in range(count))
    forms = ("void f(const T{} &t, int more);\n", "void g(const T{} &t);\n", "void f(const U{} &u);\n")
    new = "".join(forms[n % 3].format(n) for n in range(count))
    for side, text in (("old", old), ("new", new)):
        (folder / f"{count}/{side}").mkdir(parents=True)
        (folder / f"{count}/{side}/a.h").write_text(f"{types}struct A {{\n{text}}};\n")
    return folder / f"{count}/old", folder / f"{count}/new"


def overloads(folder, rounds):
    """Return the samples of `diff` on few and on many changed overloads."""
    commands = [command_line("diff", *_folders(folder, count)) for count in (FEW, MANY)]
    return interleaved(rounds, *(lambda c=c: timed(c, codes=[1], keep_output=False) for c in commands))
