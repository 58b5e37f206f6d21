"""The declarations agree with the lesson format, and are all that the app knows of a view."""

import ast
import re
from collections import Counter
from pathlib import Path

import pytest

import svmstudio
from svmstudio.base.assets import ASSETS
from svmstudio.course.format.course import course
from svmstudio.course.format.staging import VIEW_NAMES, VIEWS_OF_TABLE, view_to_open
from svmstudio.course.rules.markup import formulas_in
from svmstudio.data.columns.source import source_of
from svmstudio.views.table import VIEWS, located
from svmstudio.workbench.charts.view import Tab
from svmstudio.workbench.drawing.typesetting import typeset
from svmstudio.workbench.session.state import Occasion

SOURCE = Path(svmstudio.__file__).parent


SECTIONS = [section for view in VIEWS for section in view.sections]


def test_each_name_that_a_lesson_stores_belongs_to_one_section():
    assert sorted(name for each in SECTIONS for name in each.stored_names) == sorted(VIEW_NAMES)


@pytest.mark.parametrize("tab", Tab)
def test_a_stored_tab_opens_a_view_of_that_tab(tab):
    assert located(view_to_open(tab, None))[0].tab == tab


def test_each_view_has_a_small_picture_of_its_own():
    assert sorted(view.icon for view in VIEWS) == sorted(
        path.stem for path in (ASSETS / "views").iterdir()
    )


def test_a_switch_has_at_most_four_choices():
    assert max(len({each.title for each in view.sections}) for view in VIEWS) == 4


def test_each_section_points_to_a_real_lesson():
    assert {each.lesson for each in SECTIONS} <= {"", *course()}


@pytest.mark.parametrize(
    "section", [each for each in SECTIONS if each.mathematics], ids=lambda each: each.name
)
def test_all_the_folded_mathematics_can_be_typeset(app, section):
    text = (
        section.mathematics(app.session) if callable(section.mathematics) else section.mathematics
    )
    formulas = formulas_in([text])
    assert formulas
    assert [formula for formula in formulas if not typeset(formula)] == []


def test_the_format_knows_which_views_need_a_file_s_table():
    assert tuple(each.name for each in SECTIONS if each.applies is source_of) == VIEWS_OF_TABLE


def test_one_view_opens_on_each_occasion():
    assert Counter(each.opens_on for each in SECTIONS if each.opens_on) == Counter(Occasion)


@pytest.mark.parametrize("view", VIEWS, ids=lambda view: view.title)
def test_a_view_is_declared_in_the_folder_of_its_tab(view):
    functions = [each.body or each.draw for each in view.sections]
    folders = {getattr(each, "func", each).__module__.split(".")[2] for each in functions}
    assert folders <= ({view.tab.lower()} if view.tab else {"data", "evaluate", "help_page"})


def names_used(tree):
    """Return the stored names that are compared with, or given as, the name of the open view."""
    found = []
    for node in ast.walk(tree):
        is_use = isinstance(node, ast.Compare | ast.keyword | ast.Call | ast.Assign)
        if is_use and re.search(
            r"layout\.view|\bview=|show_view|\bview(\.name)? (==|!=|in) ", ast.unparse(node)
        ):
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
