"""python plain_includes.py DATA: the table of `includes`, by networkx from a release's datasets, as JSON."""

import json
import sys
from collections import Counter
from pathlib import Path
from posixpath import dirname, join

import networkx

PROSE = (".md", ".markdown", ".dox", ".doc", ".txt")
UNITS = (".c", ".cc", ".cpp", ".cxx")


def rows(name):
    return map(json.loads, Path(sys.argv[1], name).read_text().splitlines())


def path(row, field):
    """With its site's folder in front, for a release that holds several sites."""
    return join(dirname(row["page"] or row["listing"]), row[field])


lines = {path(row, "file"): row["lines"] for row in rows("files.jsonl") if not row["file"].endswith(PROSE)}
graph = networkx.DiGraph(
    (path(row, "file"), path(row, "target")) for row in rows("includes.jsonl") if row["target"]
)
graph.add_nodes_from(lines)

sources, added = Counter(), Counter()
for unit in (file for file in graph if file.endswith(UNITS)):
    dominators = networkx.immediate_dominators(graph, unit)
    for file in dominators.keys() - {unit}:
        sources[file] += 1
        above = file
        while above != unit:
            added[above] += lines.get(file) or 0
            above = dominators[above]

table = [
    {
        "file": file,
        "lines": lines.get(file),
        "direct": len(graph.pred[file].keys() - {file}),
        "dependants": len(networkx.ancestors(graph, file)),
        "sources": sources[file],
        "added_lines": added[file],
    }
    for file in sorted(graph)
]
table.sort(key=lambda row: (row["added_lines"], row["sources"], row["dependants"]), reverse=True)
print(json.dumps(table))
