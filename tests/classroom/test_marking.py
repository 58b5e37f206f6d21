"""A homework for marks in the window: written, given out, answered, marked and returned."""

import csv
import io
import zipfile
from dataclasses import replace

import numpy as np
import pytest
from pypdf import PdfReader
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from svmstudio.app.saving.autosave_store import AutosaveStore
from svmstudio.classroom.playing import playback
from svmstudio.course.format.lessons import Lesson, Step, lesson_file
from svmstudio.course.format.reading import open_document
from svmstudio.course.format.staging import Staging
from svmstudio.course.format.variants import variant_of
from svmstudio.course.rules.advice import exercise_warning, giving_warnings
from svmstudio.course.rules.privacy import practice_copy, students_copy
from svmstudio.course.rules.seals import seal_warning
from svmstudio.data.samples.bayes import with_fresh_tests
from svmstudio.svm.kernels import Linear
from tests.support.driver import LEFT, PLAIN
from tests.support.inspection import clipped_text
from tests.support.lesson_driver import hand_in, present, rest, shown, verdict, write
from tests.support.scenes import sample
from tests.support.school import homework, moodle_zip, oracle, student, zipped

LESSON = homework()


def play(app, lesson, index):
    playback.begin(app.session, lesson, None, index)
    rest(app)


def give_id(app, student_id):
    app.type("Student ID", student_id)
    rest(app)


def margin_of(scene):
    return 2 / np.linalg.norm(oracle(scene).coef_)


def drop(app, path, content=None):
    if content is not None:
        path.write_bytes(content)
    app.drop(path)
    rest(app)


def cells(app):
    model = app.find("Table of marks").model()
    columns = range(model.columnCount())
    return [[model.index(row, k).data() for k in columns] for row in range(model.rowCount())]


def click_cell(app, row, step):
    table = app.find("Table of marks")
    place = table.visualRect(table.model().index(row, step + 1)).center()
    QTest.mouseClick(table.viewport(), LEFT, PLAIN, place)
    rest(app)


def type_keys(app, text):
    for letter in text:
        key = Qt.Key.Key_Return if letter == "\n" else letter
        QTest.keyClick(app.window.focusWidget(), key)


@pytest.fixture
def marker(launch, tmp_path):
    """Return a function that opens a window with three students' work in its table."""

    def marker(**options):
        app = launch(**options)
        students = [student(LESSON, k, (True, k == 1, True)) for k in (1, 2, 3)]
        drop(app, tmp_path / "all.zip", moodle_zip(students))
        assert "open your own file" in app.find("What to add").text()
        drop(app, tmp_path / "own.json", lesson_file(LESSON))
        return app

    return marker


def test_a_homework_is_written_given_answered_marked_and_returned(launch, tmp_path):
    teacher = launch(sample("separable", 16, kernel=Linear(), C=100.0))
    teacher.key("Ctrl+T")
    teacher.press("Exercise")
    teacher.choose("Kind of exercise", "Type a number")
    write(teacher, "The question", "How wide?")
    teacher.choose("The right answer", "The margin width, 2/‖w‖")
    teacher.type("Marks", "2.5")
    teacher.press("Give each student their own data")
    rest(teacher)
    assert "each has exactly one answer" in teacher.find("Preview").text()
    teacher.press("Give…")
    teacher.press("Save the copy")
    teacher.answer(tmp_path / "own.json")
    teacher.until(lambda: "Saved own.json" in teacher.status)
    teacher.answer(tmp_path / "out.json")
    teacher.until(lambda: "Saved out.json, without the answers" in teacher.status)

    pupil = launch()
    drop(pupil, tmp_path / "out.json")
    assert not pupil.all("Your answer")
    give_id(pupil, "S 77")
    type_keys(pupil, f"{margin_of(pupil.scene):.3f}\n")
    assert "Your answer is saved" in pupil.find("Saved answer").text()
    assert not pupil.all("Check", "Verdict")
    assert not pupil.scene.show.answer
    hand_in(pupil, "Ann", tmp_path / "ann.json")

    teacher.window.activateWindow()
    members = {"Ann Lee_9_assignsubmission_file/a.json": (tmp_path / "ann.json").read_bytes()}
    drop(teacher, tmp_path / "all.zip", zipped(members))
    assert cells(teacher) == [["Ann Lee", "S 77", "2.5", "2.5", ""]]
    click_cell(teacher, 0, 1)
    write(teacher, "Comment", "<i>Well</i> done $x$")
    teacher.press("Save for the gradebook…")
    teacher.answer(tmp_path / "upload.csv")
    teacher.until(lambda: "maximum grade to 2.5" in teacher.status)
    (row,) = csv.DictReader((tmp_path / "upload.csv").read_text("utf-8").splitlines())
    assert (row["Identifier"], row["Grade"]) == ("Participant 9", "2.5")
    teacher.press("Save the feedback…")
    teacher.answer(tmp_path / "back.zip")
    teacher.until(lambda: "It holds 1 PDF" in teacher.status)
    with zipfile.ZipFile(tmp_path / "back.zip") as archive:
        pdf = archive.read("Ann Lee_9_assignsubmission_file_feedback.pdf")
    assert "<i>Well</i> done $x$" in " ".join(
        PdfReader(io.BytesIO(pdf)).pages[0].extract_text().split()
    )


def test_the_author_sees_the_students_whose_points_have_no_answer(launch):
    app = launch(sample("overlapping", 10, kernel=Linear(), C=100.0))
    app.key("Ctrl+T")
    app.press("Exercise")
    app.choose("Kind of exercise", "Click some points")
    app.choose("The right answer", "The misclassified points")
    app.press("Give each student their own data")
    rest(app)
    assert "no known answer" in app.find("Variants in doubt").text()
    own = app.scene.points
    app.press("Show a problem")
    rest(app)
    assert oracle(app.scene).score(app.scene.points, app.scene.labels) == 1
    app.press("Show my points")
    assert app.scene.points is own


def test_the_previewed_answer_follows_the_question_and_the_model(launch):
    app = launch(sample("overlapping", 30, kernel=Linear(), C=1.0))
    app.key("Ctrl+T")
    app.press("Exercise")
    app.choose("Kind of exercise", "Type a number")

    def previewed():
        rest(app)
        return float(app.find("Preview").text().split()[-1].rstrip("."))

    app.choose("The right answer", "The number of support vectors")
    assert previewed() == len(oracle(app.scene).support_)
    app.choose("The right answer", "The margin width, 2/‖w‖")
    assert previewed() == pytest.approx(margin_of(app.scene), 1e-4)
    app.click((0, 0))
    app.menu("Add the changes as a stage")
    app.press("Exercise")
    assert len(app.scene.points) == 31
    assert previewed() == pytest.approx(margin_of(app.scene), 1e-4)


@pytest.mark.parametrize("had_tests", [True, False])
def test_sealing_a_sample_s_test_points_draws_secret_ones(launch, had_tests):
    scene = with_fresh_tests(sample("moons"))
    app = launch(scene if had_tests else sample("moons"))
    app.key("Ctrl+T")
    app.press("Options")
    app.press("Seal the test points")
    step = app.session.state.authoring.step
    assert not np.isin(step.scene.tests.points, scene.tests.points).any()
    assert app.scene.tests is step.scene.tests
    assert not seal_warning(replace(step, exercise=LESSON.steps[3].exercise))


def test_each_id_keeps_its_own_points_and_answer(app):
    play(app, copy := students_copy(LESSON), 1)
    give_id(app, "first")
    app.type("Your answer", "1.5")
    give_id(app, "second")
    assert app.find("Your answer").text() == ""
    assert np.array_equal(app.scene.points, variant_of(copy, copy.steps[1], "second").scene.points)
    give_id(app, "FIRST")
    assert app.find("Your answer").text() == "1.5"


def test_a_student_can_list_their_own_points_while_the_model_is_hidden(app):
    play(app, students_copy(LESSON), 1)
    give_id(app, "S 77")
    app.search("points table")
    rest(app)
    assert app.session.state.layout.view == "points"
    assert app.window.pane_open
    assert not app.scene.show.answer


@pytest.mark.parametrize("is_locked", [False, True])
def test_a_student_sees_the_model_s_settings_where_the_left_panel_has_no_room(launch, is_locked):
    app = launch(size=(1280, 720))
    locks = ("kernel", "settings") * is_locked
    step = Step(sample("separable", kernel=Linear(), C=7.0), Staging(view="summary"), locks=locks)
    play(app, Lesson(steps=(step,)), 0)
    app.until(lambda: app.session.state.has_control_bar)
    rest(app)
    assert not app.window.settings.isVisible()
    assert bool(app.all("Penalty C")) != is_locked
    assert ("C = 7" in app.words()) == is_locked
    app.key("Ctrl+W")
    app.until(lambda: not app.session.state.has_control_bar)


def test_a_homework_gives_no_tick_even_after_the_same_lesson_was_practised(app):
    play(app, LESSON, 0)
    app.press("Option B")
    assert verdict(app) == "✓ Right"
    play(app, students_copy(LESSON), 0)
    app.press("Option B")
    rest(app)
    assert not app.all("Verdict", "Help")


@pytest.mark.parametrize(
    "entry",
    [
        "Edit this lesson",
        "Take a detour",
        "Hide the answer",
        "Points with α",
        "The model, for",
        "Save a report",
    ],
)
def test_no_menu_shows_a_homework_s_hidden_answer(app, entry):
    play(app, students_copy(LESSON), 1)
    give_id(app, "s1")
    app.menu(entry)
    assert app.session.state.messages.notice.warning
    assert app.session.state.playback.lesson
    assert not app.scene.show.answer


def test_presenting_a_homework_reveals_nothing(app):
    play(app, students_copy(LESSON), 1)
    present(app)
    app.key("Q")
    assert not app.session.state.playback.detour
    app.key("PgDown")
    assert app.session.state.playback.lesson.index == 2
    assert not app.scene.show.answer


@pytest.mark.parametrize("view", ["map", "curves", "path", "kernels", "experiments", "worked"])
def test_a_locked_tool_says_so(app, view):
    steps = (replace(LESSON.steps[3], locks=("tuning", "worked")),)
    play(app, replace(LESSON, steps=steps), 0)
    app.show(view)
    assert app.finding.startswith("This step has locked")
    assert not app.all("Show an example", "Tune by cross-validation")


def test_a_locked_tune_changes_nothing_and_allows_no_detour(app):
    play(app, students_copy(LESSON), 3)
    app.menu("Tune by cross-validation")
    rest(app)
    assert app.scene.options.C == 0.01
    assert app.scene.tests is None
    app.menu("Take a detour")
    assert "allows no detour" in app.status


def test_a_practice_copy_stops_after_its_tries_and_then_gives_this_student_s_answer(app):
    play(app, practice_copy(LESSON, tries=2), 1)
    give_id(app, "s1")
    app.type("Your answer", "40")
    assert verdict(app) == "✗ Not yet"
    assert not app.all("Help")
    app.type("Your answer", "50")
    assert verdict(app).startswith("✗ Not right")
    assert not app.find("Your answer").isEnabled()
    assert float(shown(app, "Help").split()[0]) == pytest.approx(margin_of(app.scene), 1e-4)


def test_the_hand_in_names_the_unanswered_steps_and_records_the_id(app, tmp_path):
    play(app, copy := students_copy(LESSON), 1)
    give_id(app, "007")
    app.type("Your answer", "2")
    play(app, copy, 4)
    write(app, "Your written answer", "Because 1 + 1 = 2.")
    app.menu("Hand in your work")
    assert app.find("Unchecked answers").text().endswith("step 1, step 3, step 4.")
    assert not app.find("Your student ID").isEnabled()
    QTest.keyClicks(app.find("Your name"), "Ann")
    app.press("Save the hand-in")
    app.answer(tmp_path / "a.json")
    app.until((tmp_path / "a.json").exists)
    work = open_document(tmp_path / "a.json").content
    assert work.student_id == "007"
    assert sorted(each.draft.typed for each in work.steps.values()) == ["2", "Because 1 + 1 = 2."]


def test_a_cell_shows_that_student_s_own_scene_and_answer(marker):
    app = marker()
    click_cell(app, 1, 2)
    scene = variant_of(LESSON.for_marks, LESSON.steps[1], "s0002").scene
    assert float(app.find("The student's answer").text()) == pytest.approx(
        margin_of(scene) / 2, 1e-3
    )
    assert float(shown(app, "The right answer").split()[-1]) == pytest.approx(
        margin_of(scene), 1e-4
    )
    assert app.find("The student's scene").plot().view == scene.view
    click_cell(app, 1, 5)
    assert app.find("The student's answer").text() == "Because <b>s0002</b> says so."


def test_marks_are_typed_down_a_column_and_a_bad_one_is_refused(marker):
    app = marker()
    app.press("Mark the next")
    type_keys(app, "1,5\n7\n")
    assert "from 0 to 2" in app.status
    type_keys(app, "50%\n")
    assert [row[6:8] for row in cells(app)] == [["1.5", "11.5"], ["1", "9"], ["?", "8"]]


def test_a_half_typed_mark_goes_to_the_cell_that_it_was_typed_for(marker):
    app = marker()
    click_cell(app, 1, 2)
    type_keys(app, "1")
    app.find("Table of marks").setFocus()
    click_cell(app, 2, 2)
    assert [row[3] for row in cells(app)] == ["2", "1", "0"]
    click_cell(app, 1, 2)
    app.press("Remove my mark")
    assert [row[3] for row in cells(app)] == ["2", "0", "0"]


def test_marks_and_comments_are_saved_at_once_and_survive_a_late_hand_in(marker, tmp_path):
    app = marker(store=AutosaveStore(tmp_path / "work"))
    click_cell(app, 0, 5)
    type_keys(app, "2\n")
    write(app, "Comment", "Say why.")
    click_cell(app, 2, 5)
    app.choose("Reuse a comment", "Say why.")
    app.until(lambda: len(AutosaveStore(tmp_path / "work").marks().entries) == 3)
    app.close()

    app = marker(book=AutosaveStore(tmp_path / "work").marks())
    drop(app, tmp_path / "late.json", student(LESSON, 0).content)
    assert [row[6] for row in cells(app)] == ["?", "2", "? ✎", "? ✎"]


def test_another_day_s_marking_goes_on_with_every_zip_that_was_added(marker, launch, tmp_path):
    app = marker(store=AutosaveStore(tmp_path / "work"))
    drop(app, tmp_path / "late.zip", moodle_zip([student(LESSON, 4)]))
    app.close()
    book = AutosaveStore(tmp_path / "work").marks()
    app = launch(book=book, lessons=(tmp_path / "own.json",))
    app.menu("Mark hand-ins")
    rest(app)
    assert len(cells(app)) == 4
    app = launch(book=book, lessons=(tmp_path / "own.json",))
    drop(app, tmp_path / "all.zip")
    assert len(cells(app)) == 4


def test_the_gradebook_asks_before_it_leaves_students_out(marker):
    app = marker()
    app.press("Save for the gradebook…")
    assert "leaves out 3 students" in app.question


def test_the_homework_is_ticked_for_handing_in_even_during_its_practice(app):
    for lesson in (students_copy(LESSON), practice_copy(LESSON)):
        play(app, lesson, 0)
        app.press("Option B")
        rest(app)
    app.menu("Hand in your work")
    assert app.find("Week 2 (for marks)").isChecked()
    assert not app.find("Week 2").isChecked()


def test_two_windows_keep_each_other_s_marks(marker, tmp_path):
    for row in (0, 1):
        app = marker(store=AutosaveStore(tmp_path / "work"))
        click_cell(app, row, 5)
        type_keys(app, "1\n")
        app.autosaver.flush()
    assert len(AutosaveStore(tmp_path / "work").marks().entries) == 2


def test_a_folder_is_marked_and_a_zip_of_data_is_still_opened(app, tmp_path):
    drop(app, tmp_path / "data.zip", zipped({"a.csv": "x,y,c\n0,0,a\n1,1,b\n2,0,a\n3,1,b\n"}))
    assert len(app.scene.points) == 4
    drop(app, tmp_path / "own.json", lesson_file(LESSON))
    (tmp_path / "in").mkdir()
    (tmp_path / "in/a.json").write_bytes(student(LESSON, 1).content)
    drop(app, tmp_path / "in")
    assert [row[7] for row in cells(app)] == ["10"]


def test_a_damaged_zip_is_listed_beside_the_hand_ins_that_were_there(marker, tmp_path):
    app = marker()
    drop(app, tmp_path / "cut.zip", moodle_zip([student(LESSON, 9)])[:200])
    assert [row[-1] for row in cells(app)] == ["unreadable", "", "", ""]


@pytest.mark.parametrize("size", [(1024, 640), (1920, 1080)])
def test_no_text_of_the_marking_page_is_clipped(marker, size):
    app = marker(size=size)
    assert not list(clipped_text(app.window))
    click_cell(app, 1, 4)
    assert not list(clipped_text(app.window))


@pytest.mark.parametrize("step", [-1, 6])
def test_a_click_beside_the_answers_highlights_the_one_that_a_mark_would_go_to(marker, step):
    app = marker()
    click_cell(app, 0, 3)
    click_cell(app, 2, step)
    table = app.find("Table of marks")
    assert [(each.row(), each.column()) for each in table.selectedIndexes()] == [(2, 4)]
    app.key("Up", "Right")
    assert app.find("Whose answer").text().startswith("Student 2, step 4")


def test_a_student_cannot_give_out_a_homework_s_answers(app):
    play(app, students_copy(LESSON), 1)
    app.menu("Give to students")
    assert app.all("A PDF")
    assert not app.all("Homework for marks", "Practice", "With answers")


def test_the_marks_follow_a_correction_when_the_table_is_opened_again(marker, tmp_path):
    app = marker()
    assert [row[2] for row in cells(app)] == ["1"] * 3
    click_cell(app, 0, 1)
    write(app, "Comment", "Well done.")
    app.press("Close the marks")
    choice = LESSON.steps[0]
    swapped = tuple(replace(each, is_right=not each.is_right) for each in choice.exercise.replies)
    corrected = replace(choice, exercise=replace(choice.exercise, replies=swapped))
    lesson = replace(LESSON, steps=(corrected, *LESSON.steps[1:]))
    (tmp_path / "own.json").write_bytes(lesson_file(lesson))
    app.menu("Mark hand-ins")
    assert not app.all("Save the table…")[0].isEnabled()
    rest(app)
    assert [row[2][0] for row in cells(app)] == ["0"] * 3
    assert app.find("Save the table…").isEnabled()
    assert ["step 1" in row[-1] for row in cells(app)] == [True, False, False]
    app.press("Save the feedback…")
    assert app.question.startswith("You have not marked 3 answers.")
    assert "on 1 answer before a correction" in app.question
    app.reply("Cancel")
    for row in range(3):
        click_cell(app, row, 5)
        type_keys(app, "1\n")
    app.press("Save the feedback…")
    assert "on 1 answer before a correction" in app.question
    app.reply("Cancel")
    click_cell(app, 0, 1)
    write(app, "Comment", "Not so.")
    assert "step 1" not in cells(app)[0][-1]


def test_a_question_is_corrected_from_the_table(marker):
    app = marker()
    click_cell(app, 0, 1)
    app.menu("Edit this lesson")
    rest(app)
    for number, reply in enumerate(LESSON.steps[0].exercise.replies, 1):
        assert app.find(f"Answer {number} is right").isChecked() == reply.is_right
        app.press(f"Answer {number} is right")
    app.key("Ctrl+S")
    app.until(lambda: "Saved own.json" in app.status)
    app.menu("Mark hand-ins")
    rest(app)
    assert [row[2] for row in cells(app)] == ["0"] * 3


def test_marks_follow_a_student_from_a_mailed_file_to_the_site_s_zip(app, tmp_path):
    each = student(LESSON, 1)
    drop(app, tmp_path / "mail.zip", zipped({"work.json": each.content}))
    drop(app, tmp_path / "own.json", lesson_file(LESSON))
    click_cell(app, 0, 1)
    type_keys(app, "0.5\n")
    drop(app, tmp_path / "all.zip", moodle_zip([each]))
    assert [(row[2], row[-1]) for row in cells(app)] == [("0.5", "")]


def test_no_option_is_right_until_it_is_ticked_and_ticking_all_is_pointed_out(app):
    app.key("Ctrl+T")
    app.press("Exercise")
    app.choose("Kind of exercise", "Choose one of several options")
    app.press("Answer 2 is right")
    step = app.session.state.authoring.step
    assert [reply.is_right for reply in step.exercise.replies] == [False, True]
    assert not exercise_warning(step)
    app.press("Answer 1 is right")
    assert "Every option" in giving_warnings(app.session.state.authoring.draft)[0]


def test_the_table_says_when_a_correction_has_not_been_saved(app, tmp_path):
    drop(app, tmp_path / "own.json", lesson_file(LESSON))
    app.menu("Edit this lesson")
    drop(app, tmp_path / "all.zip", moodle_zip([student(LESSON, 1)]))
    assert app.all("Table of marks")
    assert not app.all("Unsaved correction")
    app.menu("Write a lesson")
    write(app, "Step title", " again")
    app.menu("Mark hand-ins")
    rest(app)
    assert "differs from own.json" in app.find("Unsaved correction").text()
    draft = app.session.state.authoring.draft
    app.menu("Edit this lesson")
    assert app.session.state.authoring.draft is draft


def test_the_plot_follows_the_selection_when_a_step_is_removed_and_put_back(app):
    play(app, LESSON, 3)
    app.menu("Edit this lesson")
    for name, index in (("Remove", 2), ("Take back", 2), ("Later", 3)):
        app.press(name)
        state = app.session.state.authoring
        assert state.step_index == index
        np.testing.assert_array_equal(app.scene.points, state.step.scene.points)


def test_a_new_lesson_does_not_replace_the_file_that_marks_the_old_one(app, tmp_path):
    drop(app, path := tmp_path / "week-2.json", before := lesson_file(LESSON))
    app.menu("Edit this lesson")
    app.press("Save…")
    app.reply("Save as a new lesson")
    app.answer(path)
    app.until(lambda: "is needed to mark that lesson's hand-ins" in app.question)
    app.reply("Cancel")
    assert path.read_bytes() == before


def test_letters_do_not_change_a_plot_that_is_hidden(app):
    before = app.scene
    app.menu("Course")
    app.window.setFocus()
    app.key("N", "H")
    assert app.scene is before
