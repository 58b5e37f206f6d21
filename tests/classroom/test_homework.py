"""Writing a lesson in the window, answering it, handing it in and grading it."""

import csv
from dataclasses import replace

import pytest
from pypdf import PdfReader
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from svmstudio.app.cli.main import main
from svmstudio.app.saving.autosave_store import AutosaveStore
from svmstudio.base.assets import ASSETS
from svmstudio.classroom.playing import playback
from svmstudio.course.format.course import course_lesson
from svmstudio.course.format.hand_ins import HandIn, hand_in_file
from svmstudio.course.format.lessons import Lesson
from svmstudio.course.format.reading import open_document
from svmstudio.svm.kernels import Linear
from tests.support.inspection import clipped_text
from tests.support.lesson_driver import begin, click_on, give, hand_in, rest, shown, verdict, write
from tests.support.scenes import sample


def stages_of(app):
    stages = app.find("List of stages")
    return [stages.item(index).text() for index in range(stages.count())]


def write_stages(app):
    app.key("Ctrl+T")
    app.type("Lesson title", "<b>Mine")
    write(app, "Step text", "There are {points} points.")
    app.type("Penalty C, typed", "0.01")
    app.press("Add the changes as a stage")
    assert app.find("Step text").hasFocus()
    write(app, "Step text", "C is {C}.")
    app.drag(app.scene.points[0], (0, 2))
    app.press("Add the changes as a stage")
    app.click((2, 2))
    app.press("Add the changes as a stage")
    write(app, "A label for the plot", "look")
    app.press("Place")
    app.drag((-1, -1), (0, 0))
    assert stages_of(app)[1:] == [
        "Click 1: C falls",
        "Click 2: 1 point moves",
        "Click 3: 1 point appears",
    ]
    app.press("Move the stage up")
    app.press("Move the stage up")
    app.find("List of stages").setCurrentRow(3)
    app.press("Delete the stage")
    assert stages_of(app)[1:] == ["Click 1: 1 point appears", "Click 2: C falls"]


def write_exercises(app):
    app.press("Exercise")
    app.choose("Kind of exercise", "Reach a goal with the live model")
    write(app, "The question", "Use few support vectors.")
    app.press("Add a goal")
    app.choose("Goal 1, measure", "Support vectors")
    app.type("Goal 1, limit", "10")
    write(app, "A hint, after a wrong answer", "Raise C.")
    assert not list(clipped_text(app.window))
    app.press("Options")
    app.press("Lock the points")
    assert not list(clipped_text(app.window))
    for kind in ("Type a number", "Choose one of several options", "Click some points"):
        app.press("Add this scene as a step")
        app.until(lambda: app.find("Step title").hasFocus())
        app.canvas.setFocus()
        app.press("Exercise")
        app.choose("Kind of exercise", kind)
        if kind == "Click some points":
            app.click(app.scene.points[3])
            app.press("Use the selected points")
        else:
            write(app, "Answer 1", "1/8")
        if kind == "Choose one of several options":
            write(app, "Answer 2", "no")
            app.press("Answer 1 is right")
            write(app, "Reply to answer 2", "Look again.")


def test_a_lesson_is_written_answered_handed_in_and_graded(launch, tmp_path):
    author = launch(sample("separable", kernel=Linear(), C=10.0))
    write_stages(author)
    write_exercises(author)
    author.press("Save…")
    author.answer(tmp_path / "mine.json")
    author.until(lambda: "Saved mine.json" in author.status)
    assert not open_document(tmp_path / "mine.json").warnings

    app = launch()
    app.drop(tmp_path / "mine.json")
    app.until(lambda: app.session.state.playback.lesson)
    click_on(app, "PgDown")
    assert len(app.scene.points) == 41 and "look" in app.words()
    click_on(app, "PgDown")
    assert shown(app) == "There are 40 points.\nC is 0.01."
    app.press("Check")
    assert verdict(app) == "✗ Not yet" and shown(app, "Help") == "Raise C."
    app.click((0, -1))
    assert "locked the points" in app.status and len(app.scene.points) == 41
    app.type("Penalty C, typed", "100")
    app.press("Check")
    assert verdict(app) == "✓ Right"
    click_on(app, "PgDown")
    app.type("Your answer", "0.125")
    assert verdict(app) == "✓ Right"
    click_on(app, "PgDown")
    app.press("Option B")
    assert verdict(app) == "✗ Not yet" and shown(app, "Feedback") == "Look again."
    click_on(app, "PgDown")
    assert not len(app.session.selection)
    app.click(app.scene.points[3])
    app.press("Check")
    assert verdict(app) == "✓ Right"
    hand_in(app, "=Student", tmp_path / "work.json")

    files = [str(tmp_path / name) for name in ("mine.json", "work.json", "marks.csv")]
    assert main(["grade", *files[:2], "--output", files[2]]) == 0
    _, row = csv.reader((tmp_path / "marks.csv").read_text("utf-8-sig").splitlines())
    assert row == ["'=Student", files[1], "3", "4", "1", "1", "0", "1", ""]


@pytest.mark.parametrize("is_locked_by_author", [False, True])
def test_a_goal_about_an_error_locks_the_points_while_it_is_there(app, is_locked_by_author):
    app.key("Ctrl+T")
    if is_locked_by_author:
        app.press("Options")
        app.press("Lock the points")
    app.press("Exercise")
    app.choose("Kind of exercise", "Reach a goal with the live model")
    app.press("Add a goal")
    assert app.session.state.authoring.step.locks == ("points",)
    app.choose("Goal 1, measure", "Support vectors")
    assert bool(app.session.state.authoring.step.locks) == is_locked_by_author


def test_the_editor_marks_a_goal_s_opening_and_its_solution(app):
    def said(name):
        app.settle()
        return " ".join(each.text() for each in app.all(name))

    def keep(penalty):
        app.type("Penalty C, typed", penalty)
        app.press("Keep this scene as one solution")

    app.key("Ctrl+T")
    app.press("Exercise")
    app.choose("Kind of exercise", "Reach a goal with the live model")
    app.press("Add a goal")
    app.choose("Goal 1, measure", "Support vectors")
    app.type("Goal 1, limit", "40")
    assert "opens with every goal met" in said("Variants in doubt")
    app.choose("Goal 1, comparison", "at least")
    assert not said("Variants in doubt")
    keep("4")
    assert "would not be accepted.\n✗ Support vectors" in said("Variants in doubt")
    assert not said("Preview")
    keep("0.01")
    assert (said("Preview"), said("Variants in doubt")) == ("Your solution meets the goals.", "")


def test_a_stage_records_a_view_and_the_solver_s_step(launch):
    app = launch(sample("separable"))
    app.key("Ctrl+T")
    app.show("multipliers")
    app.canvas.setFocus()
    app.key("Home", "Right", "Right")
    app.until(lambda: app.session.resting and app.frame.timeline.step == 2)
    app.key("Ctrl+Shift+T")
    app.press("Play")
    rest(app)
    assert app.frame.timeline.finished
    assert not app.window.pane.isVisible()
    click_on(app, "PgDown")
    assert app.frame.timeline.step == 2
    assert app.all("Pushes chart")


def test_work_is_kept_across_steps_and_restarts_but_a_demonstration_resets(launch, tmp_path):
    app = launch(store=AutosaveStore(tmp_path))
    begin(app, "penalty", 0)
    app.type("Penalty C, typed", "3")
    app.menu("Notes")
    write(app, "Notes", "ask about C")
    begin(app, "penalty", 4)
    app.type("Penalty C, typed", "0.5")
    app.press("Check")
    assert verdict(app) == "✓ Right"
    app.type("Penalty C, typed", "900")
    app.press("Check")
    assert "Your right answer is kept" in verdict(app)
    app.close()

    store = AutosaveStore(tmp_path)
    app = launch(store=store, work=store.answers())
    begin(app, "penalty", 0)
    assert (app.scene.options.C, app.scene.notes) == (1000, "ask about C")
    begin(app, "penalty", 4)
    assert app.scene.options.C == 900 and verdict(app) == "✓ You have solved this"
    app.press("Reset")
    assert app.scene.options.C == 1000 and verdict(app) == "✓ You have solved this"
    app.press("Course")
    assert "1 of 2 solved" in app.find("5. What C trades").progress_text


def test_watching_a_lesson_saves_nothing(launch, tmp_path):
    app = launch(store=AutosaveStore(tmp_path))
    begin(app, "support-vectors", 0)
    for _ in range(20):
        click_on(app, "PgDown")
    app.close()
    assert not list(tmp_path.glob("*.json"))


def test_two_windows_keep_each_other_s_answers(launch, tmp_path):
    apps = [launch(store=AutosaveStore(tmp_path)) for _ in range(2)]
    for app, name in zip(apps, ("rule", "penalty"), strict=True):
        begin(app, name, -1)
        app.press("Option A")
        rest(app)
    for app in apps:
        app.close()
    assert {address.lesson for address in AutosaveStore(tmp_path).answers().steps} == {
        "rule",
        "penalty",
    }


def test_answers_from_a_newer_version_are_never_overwritten(launch, tmp_path):
    content = hand_in_file(HandIn("A")).replace(b'"version": 2', b'"version": 9')
    (tmp_path / "answers.json").write_bytes(content)
    app = launch(store=AutosaveStore(tmp_path))
    begin(app, "rule", -1)
    app.press("Option A")
    rest(app)
    assert [type(work) for work in app.autosaver.flush()] == [HandIn]
    assert (tmp_path / "answers.json").read_bytes() == content


def test_sealed_test_points_appear_only_after_the_one_try(app):
    begin(app, "validation", -1)
    assert app.scene.tests is None and "test errors" not in app.figures
    app.session.edit(
        "Peek",
        lambda scene: replace(scene, tests=app.session.state.playback.lesson.step.scene.tests),
    )
    assert app.scene.tests is None and "keeps its task" in app.status
    app.press("Submit")
    assert verdict(app) == "✗ Not yet"
    assert "you still have your try" in app.find("Findings").text()
    assert "Test error" not in app.find("Findings").text()
    assert app.scene.tests is None
    app.type("Penalty C, typed", "30")
    app.type("Width σ, typed", "1")
    app.press("Submit")
    assert verdict(app) == "✓ Right"
    assert app.figures["test errors"].endswith("of 1,000")
    app.type("Width σ, typed", "2")
    app.key("Ctrl+Z", "Ctrl+Z")
    assert not app.all("Submit") and not app.all("Check")


def test_the_reasons_for_a_final_verdict_outlast_later_changes(app):
    step = course_lesson("validation").steps[-1]
    exercise = replace(step.exercise, goals=step.exercise.goals[-1:])
    playback.begin(app.session, Lesson(steps=(replace(step, exercise=exercise),)), stage=-1)
    app.press("Submit")
    assert verdict(app) == "✗ The answer that you submitted is not right."
    assert app.figures["test errors"] == "142 of 1,000"
    app.type("Width σ, typed", "1")
    assert "Test error: 14.2%" in app.find("Findings").text()
    assert not app.all("Submit")


def test_a_locked_answer_appears_only_after_a_right_response(app):
    begin(app, "margin", -1)
    app.key("H")
    assert not app.scene.show.answer and "until you have answered" in app.status
    app.press("Check")
    assert verdict(app) == "✗ Not yet" and not app.scene.show.answer
    app.drag((-1.2, -1.7), (1.1, 1.65))
    app.press("Check")
    assert verdict(app) == "✓ Right" and app.scene.show.answer


def test_a_second_try_is_typed_into_the_box_and_never_read_as_shortcuts(app):
    begin(app, "rule", -2)
    for typed, heading in (("5.5", "✗ Not yet"), ("-1/2", "✓ Right")):
        QTest.keyClicks(QApplication.focusWidget(), typed)
        assert not app.all("Verdict")
        app.key("Return")
        assert verdict(app) == heading


@pytest.mark.parametrize("typed", ["", "about a half"])
def test_something_that_is_no_number_costs_no_attempt(app, typed):
    begin(app, "rule", -2)
    app.type("Your answer", typed)
    assert "such as 0.25" in app.find("Findings").text()
    assert not any(work.attempts for work in app.session.state.homework.work.steps.values())


def test_a_handout_is_saved_from_the_window_while_the_lesson_stays_where_it_is(app, tmp_path):
    begin(app, "network", 1)
    scene = app.scene
    give(app, "A PDF", "With answers")
    app.answer(tmp_path / "a.pdf")
    app.until(lambda: "Saved a.pdf" in app.status)
    text = "".join(page.extract_text() for page in PdfReader(tmp_path / "a.pdf").pages)
    assert "Answer." in text and app.scene is scene


def test_a_stopped_handout_writes_nothing(app, tmp_path):
    app.menu("The whole course, as a PDF")
    app.reply("With answers")
    app.answer(tmp_path / "a.pdf")
    app.until(lambda: app.all("Stop"))
    app.press("Stop")
    assert "not written" in app.status and not list(tmp_path.iterdir())


def start_a_number_exercise(app):
    app.key("Ctrl+T")
    app.press("Exercise")
    app.choose("Kind of exercise", "Type a number")
    write(app, "Answer 1", "1/4")
    app.press("Add an answer")
    app.until(lambda: app.all("Answer 2") and app.find("Answer 2").hasFocus())


def test_typing_goes_from_a_new_answer_to_its_reply_and_never_to_the_shortcuts(app):
    start_a_number_exercise(app)
    scene = app.scene
    for text in ("0.125", "You forgot", "both"):
        QTest.keyClicks(QApplication.focusWidget(), text)
        app.key("Tab")
    reply = app.session.state.authoring.step.exercise.replies[1]
    assert (reply.text, reply.why) == ("0.125", "You forgot") and app.scene is scene


def test_an_unfinished_exercise_is_named_on_saving_grading_and_printing(app, tmp_path, capsys):
    start_a_number_exercise(app)
    app.press("Save…")
    app.answer(path := tmp_path / "mine.json")
    app.until(lambda: "Saved mine.json" in app.status)
    warning = "The exercise of step 1 is left out. Answer 2 is not a number."
    assert warning in app.status
    for command in (["grade", path, path], ["handout", path, tmp_path / "out.txt"]):
        main(list(map(str, command)))
        assert warning in capsys.readouterr().err


def test_the_first_step_records_the_panels_as_the_editor_shows_them(launch):
    app = launch(view="summary")
    assert app.window.pane_open
    app.key("Ctrl+T")
    assert not app.window.pane_open and app.session.state.authoring.step.staging.tab is None


def test_a_lesson_file_opens_again_at_the_last_answer(app, tmp_path):
    (path := tmp_path / "set.json").write_bytes((ASSETS / "lessons/05-penalty.json").read_bytes())
    begin(app, "penalty", 4)
    app.type("Penalty C, typed", "0.5")
    app.press("Check")
    assert verdict(app) == "✓ Right"
    app.key("Ctrl+W")
    app.session.set_playback(places={})  # As on another computer, with the answers from a hand-in.
    app.drop(path)
    app.until(lambda: "solved 1 of 2 exercises" in app.status)
    assert app.session.state.playback.lesson.index == 4
