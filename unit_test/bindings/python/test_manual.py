import importlib.metadata
import re
from pathlib import Path

import pytest
import weft

ROOT = Path(__file__).parents[3]


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_examples_print_what_their_comments_say(page, capsys):
    program = "".join(re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL))
    exec(program, {})  # noqa: S102
    expected = re.findall(r"print\(.*\) +# (.*)", program)
    assert expected and capsys.readouterr().out.splitlines() == expected


def test_the_page_names_every_function():
    words = set(re.findall(r"\w+", (ROOT / "docs/python.md").read_text()))
    assert {name for name in weft.__all__ + weft.linalg.__all__ if "Result" not in name} <= words


def test_the_wheel_holds_a_typed_package_and_nothing_else():
    files = [str(file) for file in importlib.metadata.files("weft")]
    assert all(re.match("weft[/-]", file) for file in files)
    assert {"weft/py.typed", "weft/_weft.pyi", "weft/_weft.abi3.so"} <= set(files)
    assert importlib.metadata.version("weft") == weft.__version__
