"""A lecturer assembles a lecture, keeps its notes private, and gives it to students."""

from dataclasses import replace

import pytest
from PIL import Image
from pypdf import PdfReader
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from shiboken6 import isValid

from svmstudio.classroom.editor.step_picker import StepPicker
from svmstudio.classroom.playing.lesson_sources import own_lessons
from svmstudio.course.format.course import course_lesson
from svmstudio.course.format.lessons import Lesson, Step, lesson_file
from svmstudio.course.format.reading import document_from, open_document
from svmstudio.course.format.writing import save_document
from svmstudio.course.rules.privacy import students_copy
from svmstudio.data.samples.bundled import BUNDLED
from svmstudio.data.scene_files.container import parse_document
from tests.support.driver import LEFT, PLAIN
from tests.support.lesson_driver import give, shown, write
from tests.support.scenes import sample

SECRET = "Do not tell them yet"


def draft(app):
    return app.session.state.authoring.draft


def add_other(app, text):
    (action,) = (each for each in app.find("Add other").menu().actions() if each.text() == text)
    action.trigger()


def take(app, lesson, *rows):
    add_other(app, "Steps from another lesson…")
    dialog = app.window.findChild(StepPicker)
    chooser, steps = app.find("Lesson to take from"), app.find("Steps to take")
    app.until(lambda: chooser.currentText())
    chooser.activated.emit(chooser.findText(lesson))
    app.until(lambda: chooser.currentText() == lesson)
    for row in rows:
        steps.scrollToItem(steps.item(row))
        QTest.mouseClick(
            steps.viewport(), LEFT, PLAIN, steps.visualItemRect(steps.item(row)).center()
        )
    app.press("Add the steps")
    app.press("Done")
    app.until(lambda: not isValid(dialog))
    app.window.activateWindow()
    app.until(app.window.isActiveWindow)


@pytest.fixture
def author(app, tmp_path):
    app.menu("Write a lesson")
    app.find("Lesson title").selectAll()
    write(app, "Lesson title", "Week 6")
    add_other(app, "A step of text alone")
    write(app, "Step text", "Welcome.")
    take(app, "2. The widest margin", 5, 1)
    Image.new("RGB", (3000, 1000), "red").save(tmp_path / "figure.jpg")
    app.drop(tmp_path / "figure.jpg")
    app.until(lambda: len(draft(app).steps) == 4)
    write(app, "Describe the picture, for those who cannot see it", "A red wall")
    app.press("Notes")
    write(app, "Private notes", SECRET)
    take(app, "8. The kernel trick", 3)
    return app


def test_a_lecture_is_assembled_saved_and_found_in_the_gallery(author, tmp_path):
    app = author
    strip = app.find("Lesson step")
    app.settle()
    icons = {strip.item(k).icon().pixmap(74).toImage().constBits().tobytes() for k in range(5)}
    assert len(icons) >= 4
    app.press("Options")
    app.choose("Convention for σ", "The RBF kernel is exp(−d²/σ²)")
    take(app, "10. Polynomial, RBF and sigmoid kernels", 1)
    app.press("Save…")
    app.answer(tmp_path / "week.json")
    app.until(lambda: "with your private notes" in app.status)
    document = open_document(tmp_path / "week.json")
    assert not document.warnings
    steps = document.content.steps
    assert [step.has_plot for step in steps] == [False, True, True, False, True, True]
    assert steps[1].title == "The widest margin"
    assert (steps[3].private_notes, steps[3].picture.description) == (SECRET, "A red wall")
    assert {step.scene.show.notation for step in steps if step.has_plot} == {"sigma2"}
    assert r"/ \sigma^2" in steps[4].text
    assert steps[4].scene.options == course_lesson("kernel-trick").steps[3].scene.options
    app.press("Close the editor")
    app.key("Ctrl+L")
    app.until(lambda: app.finish_painting() or app.all("Week 6"))
    app.press("Week 6")
    app.until(lambda: app.session.state.playback.lesson)
    assert shown(app) == "Welcome."
    assert not app.canvas.isVisible()


def test_nothing_that_goes_to_students_holds_the_notes(author, tmp_path):
    app = author
    for form, name in (("Practice", "a.json"), ("A web page", "a.html"), ("A PDF", "a.pdf")):
        give(app, form, "With answers")
        app.answer(tmp_path / name)
        app.until(lambda name=name: f"Saved {name}" in app.status)
    pages = PdfReader(tmp_path / "a.pdf").pages
    texts = [(tmp_path / name).read_text("utf-8") for name in ("a.json", "a.html")]
    for text in (*texts, " ".join(page.extract_text() for page in pages)):
        assert "Welcome." in text
        assert SECRET not in " ".join(text.split())
    assert any(image.image.size == (1920, 640) for page in pages for image in page.images)
    assert open_document(tmp_path / "a.json").content.key == draft(app).key
    assert draft(app).has_private_notes


def test_the_students_copy_never_replaces_a_file_with_notes(author, tmp_path):
    save_document(tmp_path / "old.json", draft(author))
    before = (tmp_path / "old.json").read_bytes()
    author.press("Give…")
    author.press("Practice")
    author.press("Save the copy")
    author.answer(tmp_path / "old.json")
    author.until(lambda: "holds private notes" in author.status)
    assert (tmp_path / "old.json").read_bytes() == before


def test_a_prediction_s_choices_and_a_pinned_formula_are_written_in_the_editor(app):
    app.key("Ctrl+T")
    write(app, "Ask the class to predict", "Wider?")
    app.find("Choices").setPlainText("Yes\nNo")
    app.choose("The right choice", "Right: No")
    app.find("Choices").setPlainText("Perhaps\n\nYes\nNo")
    write(app, "A formula to pin", "x^2")
    app.press("Add the changes as a stage")
    app.press("Add the changes as a stage")
    app.find("A formula to pin").selectAll()
    QTest.keyClick(app.find("A formula to pin"), Qt.Key.Key_Delete)
    (step,) = document_from(parse_document(lesson_file(draft(app)), "utf-8")).content.steps
    assert step.opening.offered_choices[step.outcome] == "No"
    assert [snapshot.staging.formula for snapshot in step.snapshots] == ["x^2", "x^2", ""]


def test_a_file_that_is_no_picture_adds_no_step(app, tmp_path):
    app.menu("Write a lesson")
    (tmp_path / "figure.png").write_text("<svg/>")
    app.drop(tmp_path / "figure.png")
    app.until(lambda: "Save it as PNG or JPEG" in app.status)
    assert not draft(app).steps


def test_a_draft_that_an_earlier_launch_saved_is_listed_once(launch, tmp_path):
    save_document(path := tmp_path / "week.json", Lesson("Week", (Step(sample("xor")),)))
    restored = open_document(path).content
    assert own_lessons(launch(draft=restored, lessons=(path, tmp_path / "gone.json")).session) == [
        path
    ]
    changed = replace(restored, title="Meek")
    assert own_lessons(launch(draft=changed, lessons=(path,)).session) == [changed, path]


def test_the_gallery_reads_a_lesson_s_file_again_each_time_that_it_opens(launch, tmp_path):
    lesson = Lesson("First title", (Step(sample("xor")),))
    save_document(path := tmp_path / "week.json", lesson)
    app = launch(lessons=(path,))
    for title in ("First title", "Second title"):
        save_document(path, replace(lesson, title=title))
        app.key("Ctrl+L")
        app.until(lambda title=title: app.finish_painting() or app.all(title))
        app.key("Esc")


def test_the_students_copy_drops_the_notes_in_an_old_lesson_s_scenes_and_keeps_a_credit():
    credit = BUNDLED["penguins"].credit
    scenes = (replace(sample("xor"), notes=text) for text in (SECRET, f"{credit}\n{SECRET}"))
    copy = students_copy(Lesson(steps=tuple(map(Step, scenes))))
    assert [step.scene.notes for step in copy.steps] == ["", credit]


def test_an_ampersand_in_a_title_gives_its_tile_no_shortcut(launch, tmp_path):
    save_document(path := tmp_path / "week.json", Lesson("Q&F", (Step(sample("xor")),)))
    app = launch(lessons=(path,))
    app.key("Ctrl+L")
    app.until(lambda: app.finish_painting() or app.all("Q&F"))
    assert app.find("Q&F").shortcut().isEmpty()
