"""Turns a release, a folder, a URL or a raw diff into a `Site`, which is one build of the documentation.

Start with `site.py` for what a `Site` holds, and `opener.py` for how one is opened. `derive/` makes a site's
datasets, and its copy without noise such as build dates. `downloads.py` and `patches.py` first collect the
files of a URL or a diff in a temporary folder (`scratch.py`). The other modules serve the commands that use
sites, as `include_graph.py` does with its answers about includes.
"""
