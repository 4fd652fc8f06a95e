"""A small C and C++ project that has every kind of noise, built by real Doxygen."""

import os
import subprocess

from scraper.doxygen.noise.normalize import normalize_file
from tests.support.tools import program

SOURCES = {
    "include/shape.hpp": """\
/** @file */
#pragma once
#include <string>
#include <vector>
#include "limits.h"
/// Plane geometry.
namespace geo {
/// Anything with an area.
class Shape {
public:
    /// The area, as of release 1.0.
    virtual double area() const { return 0; }
    /// Grow evenly. @todo Reject a negative factor.
    void scale(double factor);
    /// Grow along two axes. @deprecated Use one factor.
    void scale(double x, double y);
    /// Corners.
    enum { MOST_CORNERS = 12 };
    /// A label for people.
    std::string label;
};
/// A round shape, \\f$ \\pi r^2 \\f$ large.
class Circle : public Shape {
public:
    /// The area.
    double area() const override {
        return 3.14 * radius * radius;
    }
    double radius; ///< From the centre.
    Shape *twin; ///< A copy.
};
/// Holds anything.
template <class T> struct Box { T content; };
/// Holds a number.
struct NumberBox : Box<int> {};
/// Holds text.
struct TextBox : Box<char> {};
/// Stands alone.
struct Zone {};
/// Twice the area.
double twice(const Shape &shape);
}
""",
    "include/limits.h": """\
/** @file */
#include <stddef.h>
/** @defgroup limits Limits
 * @{ */
/** The version. */
#define WIDGET_VERSION "1.0"
/** Sizes. */
enum { SMALL, LARGE };
/** A number of either kind. */
struct number {
    union {
        int whole; /**< Without a fraction. */
        float real; /**< With one. */
    } value; /**< The number. */
    struct { int sign; };
};
/** Keep within bounds. @bug Wraps around. */
int clamp(int value);
/** @} */
""",
    "src/shape.cpp": """\
/** @file */
#include "shape.hpp"
#include <cassert>
namespace { int calls; }
namespace geo {
void Shape::scale(double factor) {
    scale(factor, factor);
}
void Shape::scale(double x, double y) {
    const char *noise = "Definition at line 12, Generated on Monday, shape.cpp:7";
    clamp(area());
}
double twice(const Shape &shape) {
    return 2 * shape.area();
}
}
""",
    "tools/clamp.c": """\
/** @file */
#include "limits.h"
int clamp(int value) {
    return value;
}
""",
    "examples/demo.cpp": """\
#include "shape.hpp"
int main() {
    geo::Circle circle;
    circle.scale(2);
    return geo::twice(circle) + clamp(1);
}
""",
    "src/guide.md": """\
# Guide

[TOC]

## Install

Run it.

## Use

| a | b |
| - | - |
| 1 | 2 |

@dot
digraph flow { read -> write [label="bytes"]; }
@enddot

@example demo.cpp
""",
}

# An unrelated folder that sorts first, and so takes the first of every number that Doxygen hands out.
NEIGHBOUR = {
    "aaa/a.md": "# Aside\n\n## One\n\n## Two\n\n@dot\ndigraph other { a -> b; }\n@enddot\n",
    "aaa/inner/a.hpp": "/** @file */\nstruct Aardvark { enum { A }; union { int u; } v; };\n",
    "aaa/a.hpp": """\
/** @file */
#include "inner/a.hpp"
/// @todo First. @bug First. @deprecated First.
struct Abacus : Aardvark {};
enum { B };
""",
}

OPTIONS = {
    "PROJECT_NAME": "Widget",
    "PROJECT_NUMBER": "1.0",
    "INPUT": "include src tools",
    "INCLUDE_PATH": "include",
    "EXAMPLE_PATH": "examples",
    "EXTRACT_ALL": "YES",
    "EXTRACT_ANON_NSPACES": "YES",
    "SOURCE_BROWSER": "YES",
    "INLINE_SOURCES": "YES",
    "REFERENCES_RELATION": "YES",
    "REFERENCED_BY_RELATION": "YES",
    "GENERATE_TREEVIEW": "YES",
    "GENERATE_LATEX": "NO",
    "USE_MATHJAX": "YES",
    "HTML_TIMESTAMP": "YES",
    "TIMESTAMP": "YES",
    "HAVE_DOT": "YES",
    "DOT_IMAGE_FORMAT": "svg",
    "CALL_GRAPH": "YES",
    "QUIET": "YES",
}


def rebuild(folder, doxygen="doxygen", **options):
    """The same project on another day, under another version, with its lines moved and a neighbour added."""
    moved = {path: text.replace("/** @file */", "/** @file\n\n\n*/") for path, text in SOURCES.items()}
    options |= {"PROJECT_NUMBER": "2.5", "INPUT": f"aaa {OPTIONS['INPUT']}"}
    return build(folder, doxygen, moved | NEIGHBOUR, epoch=1_700_000_000, **options)


def build(folder, doxygen="doxygen", sources=SOURCES, epoch=1_000_000_000, **options):
    """Write the sources under `folder`, run Doxygen there, and give the folder of the site."""
    program("dot")
    for path, text in sources.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text)
    lines = "".join(f"{key} = {value}\n" for key, value in (OPTIONS | options).items())
    environment = os.environ | {"SOURCE_DATE_EPOCH": str(epoch)}
    command = [program(doxygen), "-"]
    subprocess.run(
        command, cwd=folder, input=lines.encode(), env=environment, capture_output=True, check=True
    )
    return folder / "html"


def graph_in(path, content):
    graph = normalize_file(path, content).graph
    assert graph is not None
    return graph
