"""Runs the manual's Python. The blocks of a page share their variables and an empty folder.

A block that opens with "```python needs=LIBRARY" takes too long or too much to run here, and is only compiled.
"""

import re
from pathlib import Path

import pytest

REPOSITORY = Path(__file__).resolve().parents[2]
BLOCK = re.compile(r"^```python( needs=\S+)?\n(.*?)^```$", re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", ["README.md", "docs/python.md", "docs/training.md"])
def test_the_python_of_a_page_runs(page):
    text = (REPOSITORY / page).read_text(encoding="utf-8")
    blocks = list(BLOCK.finditer(text))
    assert len(blocks) == text.count("```python") > 0
    variables = {"__name__": "manual"}
    for block in blocks:
        # The blank lines make a traceback give the line in the page.
        code = compile("\n" * text.count("\n", 0, block.start(2)) + block[2], REPOSITORY / page, "exec")
        if not block[1]:
            exec(code, variables)
