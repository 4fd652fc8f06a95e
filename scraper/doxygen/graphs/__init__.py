"""Reads the graphs of a Doxygen site into `Graph` records, and rewrites their files without the layout.

A graph is an SVG file, or a picture with an HTML image map (a "map") that lists its clickable areas. Start
with `svg.py` and `dot.py` for the first, and `maps.py` for the second. `completion.py` then adds what only
the pages know, with the help of `include_maps.py`.
"""
