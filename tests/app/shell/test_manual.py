"""The manual: its links and its names are real, and Help shows it."""

import re
from pathlib import Path

import pytest
from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices, QTextCursor
from PySide6.QtTest import QTest

from svmstudio.app.cli.main import main
from svmstudio.app.shell.manual_window import ManualWindow, anchor_of
from svmstudio.base.assets import MANUAL
from tests.support.driver import LEFT, PLAIN

ROOT = MANUAL.parent
PAGES = sorted([*MANUAL.rglob("*.md"), ROOT / "README.md", ROOT / "CHANGELOG.md"])
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def links_of(page):
    return re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8"))


@each_page
def test_every_link_leads_to_a_file_and_a_heading(page):
    for name, anchor in links_of(page):
        target = page.parent / name if name else page
        assert target.is_file(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in map(anchor_of, headings)


def test_the_contents_list_every_page_and_every_picture_is_used():
    listed = {(MANUAL / name).resolve() for name, _ in links_of(MANUAL / "README.md")}
    assert set(MANUAL.rglob("*.md")) - listed == {MANUAL / "README.md"}
    shown = {(page.parent / name).resolve() for page in PAGES for name, _ in links_of(page)}
    assert set((MANUAL / "pictures").iterdir()) <= shown


def test_every_source_file_that_the_manual_names_exists():
    folders = [ROOT / "svmstudio", ROOT / "tests"]
    files = [path.as_posix() for folder in folders for path in folder.rglob("*.py")]
    text = "".join(page.read_text("utf-8") for page in PAGES)
    named = set(re.findall(r"`([\w/]+\.py)`", text)) - {"run.py"}
    assert [name for name in named if not any(f.endswith(f"/{name}") for f in files)] == []


def test_every_flag_that_the_manual_names_exists(capsys):
    for command in ([], ["fit"], ["sweep"], ["worked"], ["handout"], ["assign"], ["grade"]):
        main([*command, "--help"])
    known = set(re.findall(r"--[a-z-]+", capsys.readouterr().out))
    pages = (page for page in MANUAL.glob("*/*.md") if page.parent.name != "maintainer")
    text = "".join(page.read_text("utf-8") for page in pages)
    assert set(re.findall(r"--[a-z][a-z-]+", text)) - known == set()


@pytest.fixture
def manual(app):
    app.menu("Manual")
    return app.window.findChild(ManualWindow).page


def click_link(page, words):
    page.moveCursor(QTextCursor.MoveOperation.Start)
    assert page.find(words)
    cursor = page.textCursor()
    cursor.setPosition(cursor.selectionStart() + 1)
    page.setTextCursor(cursor)
    QTest.mouseClick(page.viewport(), LEFT, PLAIN, page.cursorRect().center())


def test_a_link_opens_its_page_at_its_heading_and_back_returns(app, manual):
    click_link(manual, "Doing a lab")
    assert manual.toPlainText().startswith("Doing a lab")
    assert manual.horizontalScrollBar().maximum() == 0
    app.press("Contents")
    click_link(manual, "Your own data")
    click_link(manual, "The classes, a condition")
    top = manual.cursorForPosition(manual.viewport().rect().topLeft())
    assert top.block().text() == "Shaping the problem"
    app.press("Back")
    assert manual.toPlainText().startswith("Your own data")
    assert manual.horizontalScrollBar().maximum() == 0
    app.type("Find on this page", "wilson")
    assert manual.textCursor().selectedText() == "Wilson"
    QTest.keyClick(manual, Qt.Key.Key_Escape)
    app.until(lambda: not app.window.findChild(ManualWindow))


def test_a_notebook_and_a_web_address_are_left_to_the_desktop(manual, monkeypatch):
    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", opened.append)
    manual.setSource(QUrl.fromLocalFile(MANUAL / "python" / "python.md"))
    click_link(manual, "example notebook")
    manual.setSource(QUrl.fromLocalFile(MANUAL / "installing.md"))
    click_link(manual, "uv and git")
    assert Path(opened[0].toLocalFile()) == ROOT / "examples"
    assert opened[1].scheme() == "https"


def test_help_and_the_command_give_the_version(app, capsys):
    app.menu("About SVM Studio")
    main(["--version"])
    assert app.question == capsys.readouterr().out.strip() == "SVM Studio 2.0.0"
