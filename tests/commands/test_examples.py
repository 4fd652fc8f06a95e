"""Runs the examples in the docstrings of the Python API, on the shipped project `demo`."""

import doctest
import inspect
import shutil

import pytest

import scraper

FUNCTIONS = [name for name in scraper.__all__ if inspect.isfunction(getattr(scraper, name))]


@pytest.mark.parametrize("name", [*FUNCTIONS, "Release"])
def test_each_function_has_examples_that_work(name, once, tmp_path, monkeypatch):
    """An example may assume that `scraper` is imported and the demo's releases are in ./output."""
    monkeypatch.chdir(tmp_path)
    fetched = once("demo-output", lambda to: scraper.fetch(all_releases=True, project="demo", output=to))
    shutil.copytree(fetched, "output", symlinks=True)
    docstring = inspect.getdoc(getattr(scraper, name)) or ""
    test = doctest.DocTestParser().get_doctest(docstring, {"scraper": scraper}, name, None, 0)
    called = "open_release" if name == "Release" else name
    assert any(f"scraper.{called}(" in example.source for example in test.examples), f"{name} has no example"

    report = []
    outcome = doctest.DocTestRunner(verbose=False).run(test, out=report.append)
    assert not outcome.failed, "".join(report)
