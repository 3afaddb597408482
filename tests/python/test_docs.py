"""The examples in the docstrings and in the manual."""

import doctest
import inspect
import re
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

import hashlife

DOCS = Path(__file__).parents[2] / "docs"
PUBLIC = [getattr(hashlife, name) for name in hashlife.__all__]


def passes(text, name):
    test = doctest.DocTestParser().get_doctest(text, vars(hashlife).copy(), name, None, 0)
    return doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test).failed == 0


def documented():
    yield hashlife
    for item in PUBLIC:
        yield item
        members = vars(item).items() if inspect.isclass(item) else []
        methods = (getattr(item, name) for name, _ in members if not name.startswith("_"))
        yield from (method for method in methods if inspect.isroutine(method) or isinstance(method, property))


@pytest.mark.parametrize("item", list(documented()), ids=lambda item: getattr(item, "__name__", "property"))
def test_each_public_name_has_a_docstring_whose_examples_hold(item):
    assert passes(inspect.cleandoc(item.__doc__), repr(item))


def test_the_examples_of_the_manual_hold(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    examples = re.findall(r"```pycon\n(.*?)```", (DOCS / "python.md").read_text(), re.DOTALL)
    assert examples
    assert passes("\n".join(examples), "python.md")


def test_the_notebook_runs():
    notebook = NotebookClient(nbformat.read(DOCS / "collisions.ipynb", as_version=4), timeout=300).execute()
    shown = {kind for cell in notebook.cells for output in cell.get("outputs", []) for kind in output.get("data", [])}
    assert {"image/png", "text/html"} <= shown


def test_numpy_and_dask_are_not_imported_until_they_are_needed(in_new_process):
    script = "import sys, hashlife; print({'numpy', 'tqdm', 'distributed'} & set(sys.modules))"
    assert in_new_process(script) == "set()"
