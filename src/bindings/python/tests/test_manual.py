"""The manual's page, and notebooks in a real kernel."""

import doctest
import re
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell

ROOT = Path(__file__).parents[4]


def test_the_manual_shows_what_python_does():
    page = ROOT / "docs/python.md"
    # Blank lines end each example, and keep the numbers of the lines.
    text = re.sub(r"^```.*", "", page.read_text(encoding="utf-8"), flags=re.MULTILINE)
    test = doctest.DocTestParser().get_doctest(text, {}, page.name, str(page), 0)
    failed, attempted = doctest.DocTestRunner().run(test)
    assert failed == 0 and attempted > 10


def test_the_example_notebook_runs_and_a_mistake_shows_no_traceback(tmp_path):
    notebook = nbformat.read(ROOT / "examples/notebook.ipynb", as_version=4)
    assert not any(cell.get("outputs") for cell in notebook.cells)
    mistake = new_code_cell("%%kalmar\ngrundy(tkae(5))", metadata={"tags": ["raises-exception"]})
    afresh = new_code_cell(
        "import kalmar\nkalmar_session = kalmar.Session()\nkalmar_session.run('let x = 7')"
    )
    notebook.cells += [mistake, afresh, new_code_cell("%%kalmar\nx")]
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": tmp_path}}).execute()

    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    pages = [output.data["text/html"] for output in outputs if "text/html" in output.get("data", {})]
    assert [sum(tag in page for page in pages) for tag in ("<table>", "<svg")] == [1, 3]
    (error,) = notebook.cells[-3].outputs
    shown = "\n".join(error.traceback)
    assert "`take`" in shown and "Traceback" not in shown and ".py" not in shown
    assert notebook.cells[-1].outputs[0].text == "7\n"
