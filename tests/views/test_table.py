"""The declarations agree with the lesson format, and are all that the app knows of a view."""

import ast
import re
from collections import Counter
from pathlib import Path

import pytest

import svmstudio
from svmstudio.course.format.staging import VIEW_NAMES, VIEWS_OF_TABLE
from svmstudio.data.columns.source import source_of
from svmstudio.views.table import VIEWS
from svmstudio.workbench.charts.view import Tab
from svmstudio.workbench.session.state import Occasion

SOURCE = Path(svmstudio.__file__).parent


def test_each_name_that_a_lesson_stores_opens_one_view_or_tab():
    assert sorted(name for view in VIEWS for name in view.stored_names) == sorted(VIEW_NAMES)
    assert {current_names(name, "gram")[0] for name in TAB_NAMES} == set(Tab) == set(TABS)


def test_the_format_knows_which_views_need_a_file_s_table():
    assert tuple(view.name for view in VIEWS if view.applies is source_of) == VIEWS_OF_TABLE


def test_one_view_opens_on_each_occasion():
    assert Counter(view.opens_on for view in VIEWS if view.opens_on) == Counter(Occasion)


@pytest.mark.parametrize("view", VIEWS, ids=lambda view: view.name)
def test_a_view_is_declared_in_the_folder_of_its_tab(view):
    function = view.pane or view.draw
    folder = getattr(function, "func", function).__module__.split(".")[2]
    assert folder in ([view.tab.lower()] if view.tab else ["data", "help_pages"])


def names_used(tree):
    """Return the stored names that are compared with, or given as, the name of the open view."""
    found = []
    for node in ast.walk(tree):
        is_use = isinstance(node, ast.Compare | ast.keyword | ast.Call | ast.Assign)
        if is_use and re.search(r"side_view|\bview(\.name)? (==|!=|in) ", ast.unparse(node)):
            parts = ast.iter_child_nodes(node)
            leaves = [leaf for part in parts for leaf in getattr(part, "elts", [part])]
            found += [leaf.value for leaf in leaves if isinstance(leaf, ast.Constant)]
    return [name for name in found if name in VIEW_NAMES]


@pytest.mark.parametrize(
    "line",
    [
        'layout.view == "map"',
        'set_layout(view="map")',
        'show_view(session, "map")',
        'view.name in ("map", "")',
    ],
)
def test_the_search_for_names_finds_them(line):
    assert names_used(ast.parse(line)) == ["map"]


def test_only_the_lesson_format_and_its_declaration_spell_a_view_s_name():
    trees = {path: ast.parse(path.read_text("utf-8")) for path in SOURCE.rglob("*.py")}
    spelling = [path.relative_to(SOURCE).as_posix() for path in trees if names_used(trees[path])]
    assert spelling == ["course/format/staging.py"]
