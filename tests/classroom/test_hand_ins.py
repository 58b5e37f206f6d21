"""Keeping answers across windows and computers, handing them in, and looking at a hand-in."""

import json
from dataclasses import replace

import pytest
from PySide6.QtWidgets import QApplication, QLabel, QScrollArea

from svmstudio.app.saving.autosave_store import AutosaveStore
from svmstudio.classroom.playing import hand_ins
from svmstudio.course.format.course import course_lesson
from svmstudio.course.format.hand_ins import HandIn, StepAddress, hand_in_file
from svmstudio.course.format.patches import Patch
from svmstudio.course.format.reading import open_document
from svmstudio.course.format.step_work import Headings, Response, StepWork
from svmstudio.workbench.drawing.typesetting import TYPESET
from tests.support.inspection import clipped_text
from tests.support.lesson_driver import begin, hand_in, rest, verdict, write

GOAL, CHOICE = StepAddress("penalty", "give-up"), StepAddress("penalty", "noisy")
SMALL_C = Response(patch=Patch({"options": {"C": 0.5}}))
ZOE = HandIn(
    "Zoë",
    {
        GOAL: StepWork("Is <b>C small?", submitted=SMALL_C, is_ticked=True, changed_at=1.0),
        CHOICE: StepWork(submitted=Response(choice=1), is_ticked=True, changed_at=1.0),
    },
)


def own_work(app):
    return app.session.state.homework.work


def look_at(app, path, work):
    path.write_bytes(hand_in_file(work))
    app.drop(path)
    app.until(lambda: app.session.state.homework.viewed_path == path)


def visible_text(app):
    app.find("Whose work")
    return "\n".join(each.text() for each in app.window.findChildren(QLabel) if each.isVisible())


def test_two_questions_with_the_same_formula_are_each_typeset_once(app, tmp_path, monkeypatch):
    headings, submitted = Headings("Week 2", "Margins", "What is $w^2$?"), []
    work = StepWork(submitted=Response(typed="4"), changed_at=1.0, headings=headings)
    submit = app.session.jobs._submit

    def submit_a_few(request):  # Labels that undid each other's requests would never let go.
        submitted.append(request.job.kind)
        if len(submitted) < 50:
            submit(request)

    monkeypatch.setattr(app.session.jobs, "_submit", submit_a_few)
    steps = {StepAddress("week-2", name): work for name in "ab"}
    look_at(app, tmp_path / "twice.json", HandIn("Zoë", steps))
    app.until(lambda: visible_text(app).count("<img") == 2 or len(submitted) >= 50)
    app.settle()
    kinds = [kind for kind in submitted if kind.startswith(TYPESET.kind)]
    assert len(kinds) == 2
    hand_ins.stop_viewing(app.session)
    app.until(lambda: not app.session.jobs._outcomes.keys() & set(kinds))


@pytest.mark.parametrize("order", [1, -1])
def test_a_click_in_another_window_loses_no_answer(launch, tmp_path, order):
    apps = [launch(store=AutosaveStore(tmp_path)) for _ in range(2)]
    for app in apps:
        begin(app, "penalty", 5)
    apps[0].press("Option B")
    assert verdict(apps[0]) == "✓ Right"
    apps[1].click((0.1, 0.1))
    apps[1].wheel((0, 0), 1)
    apps[1].press("Option A")
    rest(apps[1])
    for app in apps[::order]:
        app.close()
    work = AutosaveStore(tmp_path).answers().work_on(CHOICE)
    assert (work.submitted.choice, work.is_ticked) == (1, True)


@pytest.mark.parametrize(("name", "index"), [("penalty", 4), ("penalty", 5), ("margin", -1)])
def test_visiting_a_step_and_zooming_is_no_work(app, name, index):
    begin(app, name, index)
    app.wheel((0, 0), 1)
    rest(app)
    assert not own_work(app).steps


def test_a_hand_in_includes_another_window_s_unchecked_work_on_the_same_step(launch, tmp_path):
    app = launch(store=AutosaveStore(tmp_path / "saves"))
    begin(app, "penalty", 4)
    theirs = HandIn("Zoë", {GOAL: StepWork().edited("Too wide?", SMALL_C, 1.0)})
    AutosaveStore(tmp_path / "saves").answer_store.save(theirs)
    hand_in(app, "", tmp_path / "a.json")
    work = open_document(tmp_path / "a.json").content.work_on(GOAL)
    assert (work.notes, work.draft) == ("Too wide?", SMALL_C)


def test_deleted_notes_stay_deleted(launch, tmp_path):
    app = launch(store=AutosaveStore(tmp_path))
    begin(app, "penalty", 0)
    app.menu("Notes")
    write(app, "Notes", "Private")
    app.autosaver.flush()
    app.key("Ctrl+Z")
    app.close()
    assert b"Private" not in (tmp_path / "answers.json").read_bytes()


def test_one_bad_field_in_the_saved_answers_loses_no_other(launch, tmp_path):
    document = json.loads(hand_in_file(ZOE))
    document["work"][0]["time"] = "yesterday"
    (tmp_path / "answers.json").write_text(json.dumps(document))
    app = launch(store=AutosaveStore(tmp_path))
    begin(app, "rule", -1)
    app.press("Option A")
    rest(app)
    app.close()
    saved = AutosaveStore(tmp_path).answers()
    assert [saved.work_on(address).is_ticked for address in (GOAL, CHOICE)] == [True, True]


def test_a_hand_in_includes_what_another_window_has_saved(launch, tmp_path):
    app = launch(store=AutosaveStore(tmp_path / "saves"))
    begin(app, "penalty", 0)
    AutosaveStore(tmp_path / "saves").answer_store.save(ZOE)
    hand_in(app, "", tmp_path / "a.json")
    assert open_document(tmp_path / "a.json").content.steps.keys() == {GOAL, CHOICE}


@pytest.mark.parametrize(
    ("toggled", "wanted"), [((), {"rule"}), (("5. What C trades",), {"rule", "penalty"})]
)
def test_a_hand_in_holds_only_the_lessons_that_are_ticked(launch, tmp_path, toggled, wanted):
    app = launch(work=ZOE)
    begin(app, "rule", -1)
    app.press("Option A")
    rest(app)
    hand_in(app, "", path := tmp_path / "a.json", toggled)
    assert {address.lesson for address in open_document(path).content.steps} == wanted
    assert (b"C small" in path.read_bytes()) == ("penalty" in wanted)


def test_a_hand_in_needs_a_name_and_a_lesson(launch):
    app = launch(work=HandIn("", ZOE.steps))
    app.menu("Hand in your work")
    assert not app.find("Save the hand-in").isEnabled()
    write(app, "Your name", "Z")
    assert app.find("Save the hand-in").isEnabled()
    app.press("5. What C trades")
    assert not app.find("Save the hand-in").isEnabled()


def test_the_hand_in_says_how_many_of_the_course_s_lessons_it_leaves_out(app):
    other = {StepAddress("margin", "width"): StepWork(submitted=Response(typed="0.4"))}
    app.session.set_homework(work=replace(ZOE, steps={**ZOE.steps, **other}))
    app.menu("Hand in your work")
    assert "1 other lesson is not ticked" in app.find("Unchecked answers").text()


def test_looking_at_a_hand_in_shows_it_and_changes_nothing(launch, tmp_path):
    app = launch(store=AutosaveStore(tmp_path / "saves"))
    look_at(app, tmp_path / "a.json", ZOE)
    for words in ("the work of Zoë", "5. What C trades", "Answer: Lower it", "Is <b>C small?"):
        assert words in visible_text(app)
    assert "Answer: Linear, C = 0.5" in visible_text(app)
    assert not list(clipped_text(app.window))
    app.press("Show step 5 of 5. What C trades")
    assert verdict(app) == "✓ Right"
    assert (app.scene.options.C, app.scene.notes) == (0.5, "Is <b>C small?")
    app.type("Penalty C, typed", "7")
    app.menu("Next step")
    assert not app.find("Option A").isEnabled()
    app.menu("Previous step")
    app.press("Stop looking")
    app.key("Ctrl+Z")
    assert (app.scene.options.C, app.scene.notes) == (1000, "")
    assert not own_work(app).steps
    app.close()
    assert not (tmp_path / "saves/answers.json").exists()


def test_the_next_hand_in_shows_only_its_own_work_and_no_tick_is_believed(app, tmp_path):
    look_at(app, tmp_path / "a.json", ZOE)
    claimed = StepWork(submitted=Response(choice=0), is_ticked=True)
    look_at(app, tmp_path / "b.json", HandIn("Sam", {CHOICE: claimed}))
    assert "Answer: Raise it" in visible_text(app)
    assert "C small" not in visible_text(app)
    app.press("Show step 6 of 5. What C trades")
    assert verdict(app) == "✗ Not right"
    app.menu("Previous step")
    assert (app.scene.options.C, app.scene.notes) == (1000, "")


def test_work_on_a_lesson_file_is_listed_before_the_file_is_opened(app, tmp_path):
    answer = Response(choice=0, option_texts=("Red", "Green"))
    work = StepWork(submitted=answer, headings=Headings("Week 2", "Colours", "Which?"))
    look_at(app, tmp_path / "a.json", HandIn("Sam", {StepAddress("w2", "1"): work}))
    assert "Week 2\nColours\nWhich?\nAnswer: Red" in visible_text(app)
    answers = [{"text": "Red", "right": True}, {"text": "Green"}]
    lesson = {"id": "w2", "steps": [{"exercise": {"answers": answers}}]}
    (tmp_path / "w.json").write_text(
        json.dumps({"format": "svmstudio-lesson", "version": 4} | lesson)
    )
    app.press("Open the lesson file…")
    app.answer(tmp_path / "w.json")
    app.until(lambda: app.session.state.playback.lesson)
    assert verdict(app) == "✓ Right"


def test_continuing_a_hand_in_brings_its_answers_past_a_later_wrong_one(launch, tmp_path):
    app = launch(store=AutosaveStore(tmp_path))
    begin(app, "penalty", 5)
    app.click((0.1, 0.1))
    app.press("Option A")
    rest(app)
    look_at(app, tmp_path / "a.json", ZOE)
    app.press("Continue this work")
    begin(app, "penalty", 5)
    assert verdict(app) == "✓ You have solved this"
    app.close()
    saved = AutosaveStore(tmp_path).answers()
    assert (saved.student, saved.work_on(GOAL).notes) == ("Zoë", "Is <b>C small?")


@pytest.mark.parametrize(("own", "theirs"), [(0, 1), (1, 0)])
def test_continuing_keeps_the_right_answer_whatever_the_file_s_tick_says(
    launch, tmp_path, own, theirs
):
    mine = StepWork(submitted=Response(choice=own), is_ticked=own == 1, changed_at=1.0)
    claimed = StepWork(submitted=Response(choice=theirs), is_ticked=theirs == 0, changed_at=own * 2)
    app = launch(work=HandIn("Me", {CHOICE: mine}))
    look_at(app, tmp_path / "a.json", HandIn("Me", {CHOICE: claimed}))
    app.press("Continue this work")
    assert own_work(app).work_on(CHOICE).submitted.choice == 1


def test_a_stray_key_does_not_continue_a_hand_in(app, tmp_path):
    look_at(app, tmp_path / "a.json", ZOE)
    app.until(lambda: isinstance(QApplication.focusWidget(), QScrollArea))
    app.key("Space", "Return")
    assert not own_work(app).steps


def test_the_list_of_lessons_has_room_for_a_long_title(launch):
    work = StepWork("A note", Response(typed="1"), headings=Headings("W" * 50))
    app = launch(work=HandIn("", {StepAddress("w", "1"): work}))
    app.menu("Hand in your work")
    box = app.find("W" * 50)
    assert box.width() >= box.sizeHint().width()


def test_work_from_another_window_reaches_the_step_that_is_shown(app):
    begin(app, "penalty", 4)
    theirs = HandIn(steps={GOAL: StepWork().edited("Too wide?", SMALL_C, 1.0)})
    hand_ins.take_up(app.session, theirs)
    rest(app)
    assert (app.scene.options.C, app.scene.notes) == (0.5, "Too wide?")
    assert own_work(app).work_on(GOAL).stamps == theirs.work_on(GOAL).stamps


def test_continuing_gives_no_second_try_even_if_neither_copy_says_that_there_is_one(
    launch, tmp_path
):
    address = StepAddress("validation", course_lesson("validation").steps[-1].key)
    first = StepWork(submitted=Response(), changed_at=1.0)
    second = StepWork(submitted=SMALL_C, is_ticked=True, changed_at=2.0)
    app = launch(work=HandIn("Me", {address: first}))
    look_at(app, tmp_path / "a.json", HandIn("You", {address: second}))
    app.press("Continue this work")
    assert (own_work(app).student, own_work(app).work_on(address).submitted) == ("Me", Response())


def test_notes_cannot_be_typed_into_someone_else_s_work(app, tmp_path):
    look_at(app, tmp_path / "zoe.json", ZOE)
    begin(app, "penalty", 4)
    app.menu("Notes")
    write(app, "Notes", "Lost")
    assert app.find("Notes").toPlainText() == "Is <b>C small?"


def test_a_lesson_with_answers_is_ticked_before_one_with_only_notes(launch, tmp_path):
    app = launch(work=ZOE)
    begin(app, "rule", 0)
    app.menu("Notes")
    write(app, "Notes", "Private")
    hand_in(app, "", path := tmp_path / "a.json")
    assert {address.lesson for address in open_document(path).content.steps} == {"penalty"}


@pytest.mark.parametrize("is_ticked", [False, True])
def test_handing_in_points_out_a_wrong_answer_that_was_changed_but_not_checked(launch, is_ticked):
    work = StepWork(draft=SMALL_C, is_ticked=is_ticked, headings=Headings(step="Give up"))
    checked = Response(patch=Patch({"options": {"C": 90.0}}))
    app = launch(work=HandIn("Zoë", {GOAL: replace(work, submitted=checked)}))
    app.menu("Hand in your work")
    app.find("Your name")
    reminders = [each.text() for each in app.all("Unchecked answers")]
    assert ["“Give up”" in text for text in reminders] == ([] if is_ticked else [True])
    for reminder in app.all("Unchecked answers"):
        assert reminder.height() >= reminder.heightForWidth(reminder.width())
