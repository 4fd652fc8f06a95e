"""Imports all of the product, for the process from which `forked.py` forks its runs."""

import gc
import importlib
import pkgutil

import scraper

for module in pkgutil.walk_packages(scraper.__path__, "scraper."):
    if not module.name.endswith("__main__") and ".mcp" not in module.name:
        importlib.import_module(module.name)
gc.freeze()
