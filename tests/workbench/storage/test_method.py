import ast
import io
import tokenize

import pytest

from core.model import load_model
from workbench.storage import method

SOURCE = '''"""A module."""

LIMIT = 3  # words


def f(x):
    """Says "what", it's # no comment.

    More.
    """
    # why
    if x:
        x = "a # b"
    return x, """text

    here"""
'''
FILES = {
    "evidence/compare.py": SOURCE,
    "ink/weights.npz": "1",
    "ink/table.json": "[1,\n2]",
    "fitting/fit.py": "A = 1",
    "writers/search.py": "A = 1",
    "model.npz": "1",
}


@pytest.fixture
def version_with(tmp_path_factory, monkeypatch):
    def version(changes, layer=""):
        core = tmp_path_factory.mktemp("core")
        for name, text in (FILES | changes).items():
            (core / name).parent.mkdir(parents=True, exist_ok=True)
            (core / name).write_bytes(text.encode())
        monkeypatch.setattr(method, "CORE", core)
        return method.code_version.__wrapped__(layer)

    return version


def edited(old, new):
    assert old in SOURCE
    return {"evidence/compare.py": SOURCE.replace(old, new)}


@pytest.mark.parametrize(
    "changes",
    [
        edited("  # words", ""),
        edited("    # why\n", "\n    # because it's so\n    # and so\n"),
        edited("More.", "Less."),
        edited('"""A module."""', ""),
        {name: text.replace("\n", "\r\n") for name, text in FILES.items()},
        {"fitting/fit.py": "A = 2", "evaluation/new.py": "A = 1", "simulation/a.json": "1"},
        {"writers/search.py": "A = 2"},
        {"ink/__pycache__/a.pyc": "1", "ink/.DS_Store": "1", "model.npz": "2"},
    ],
)
def test_what_cannot_change_a_comparison_leaves_the_version(version_with, changes):
    assert version_with(changes) == version_with({})


@pytest.mark.parametrize(
    "changes",
    [
        edited("3", "4"),
        edited("a # b", "a # c"),
        edited("text\n\n", "text\n"),
        edited("    return", "        return"),
        {"ink/weights.npz": "2"},
        {"layer_to_come/a.py": "A = 1"},
    ],
)
def test_what_can_change_a_comparison_moves_the_version(version_with, changes):
    assert version_with(changes) != version_with({})


def test_a_layer_beyond_the_comparison_has_a_version_of_its_own(version_with):
    assert version_with({"writers/search.py": "A = 2"}, "writers") != version_with({}, "writers")


def test_the_method_names_its_model():
    assert method.method_version(load_model()).startswith(load_model().version)


def test_bare_code_drops_what_python_takes_for_comments_and_docstrings_and_no_more():
    def tokens(source, docstrings=()):
        layout = tokenize.COMMENT, tokenize.NL, tokenize.NEWLINE, tokenize.INDENT, tokenize.DEDENT
        found = tokenize.generate_tokens(io.StringIO(source).readline)
        return [t.string for t in found if t.type not in layout and t.start not in docstrings]

    for path in method.CORE.rglob("*.py"):
        source = path.read_text("utf-8")
        docstrings = [
            (node.body[0].lineno, node.body[0].col_offset)
            for node in ast.walk(ast.parse(source))
            if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef)
            and ast.get_docstring(node)
        ]
        bare = method.bare_code(source).replace("\0", "\n")
        assert tokens(bare) == tokens(source, docstrings), path
