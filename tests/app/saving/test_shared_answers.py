"""All the windows share one file of answers."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial

import pytest

from svmstudio.app.saving.autosave_store import AutosaveStore
from svmstudio.classroom.playing import playback
from svmstudio.course.format.hand_ins import HandIn, StepAddress
from svmstudio.course.format.step_work import StepWork
from tests.support.lesson_driver import begin


@pytest.fixture
def windows(launch, tmp_path):
    return [launch(store=AutosaveStore(tmp_path)) for _ in range(2)]


def checked(work):
    return {address.lesson for address, step in work.steps.items() if step.submitted}


def checked_in(app):
    return checked(app.session.state.homework.work)


def answer(app, lesson):
    begin(app, lesson, -1)
    app.press("Option A")
    app.until(lambda: lesson in checked_in(app))


def delete_answers(app):
    app.menu("Earlier work")
    app.press("Delete answers…")
    app.reply("Delete answers")


def test_saves_at_the_same_moment_lose_nothing(tmp_path):
    def save(window):
        store = AutosaveStore(tmp_path).answer_store
        for step in range(20):
            work = StepWork(notes="a note", changed_at=1.0)
            store.save(HandIn(steps={StepAddress(str(window), str(step)): work}))

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(save, range(3)))
    assert len(AutosaveStore(tmp_path).answers().steps) == 60


def test_an_idle_window_takes_up_what_another_has_checked(windows):
    first, second = windows
    answer(first, "rule")
    second.until(lambda: checked_in(second))
    assert checked_in(second) == {"rule"}


def test_two_windows_on_one_step_stop_saving_once_they_agree(windows, tmp_path):
    first, second = windows
    for app, cost in zip(windows, ("0.5", "900"), strict=True):
        begin(app, "penalty", 4)
        app.type("Penalty C, typed", cost)
    first.press("Check")
    second.until(lambda: checked_in(second))
    contents = []
    for app in windows * 3:
        app.autosaver.flush()
        contents.append((tmp_path / "answers.json").read_bytes())
    assert contents[-1] == contents[-3]
    assert checked(AutosaveStore(tmp_path).answers()) == {"penalty"}


def test_deleted_answers_do_not_come_back_from_either_window(windows, tmp_path):
    first, second = windows
    answer(first, "rule")
    second.until(lambda: checked_in(second))
    delete_answers(first)
    assert not (tmp_path / "answers.json").exists()
    answer(second, "penalty")
    playback.leave(second.session)
    for app in windows:
        app.close()
    assert checked(AutosaveStore(tmp_path).answers()) == {"penalty"}


def test_a_save_that_has_not_heard_of_a_deletion_keeps_only_newer_work(tmp_path):
    first, second = (AutosaveStore(tmp_path).answer_store for _ in range(2))
    first.delete()
    times = {"old": 1.0, "new": 1e11}
    second.save(
        HandIn("A", {StepAddress(n, "1"): StepWork(n, changed_at=t) for n, t in times.items()})
    )
    assert [address.lesson for address in first.read().steps] == ["new"]


def test_answers_whose_file_is_lost_are_written_again(windows, tmp_path):
    app = windows[0]
    answer(app, "rule")
    app.autosaver.flush()
    (tmp_path / "answers.json").write_bytes(b"")
    app.close()
    assert checked(AutosaveStore(tmp_path).answers()) == {"rule"}


def test_notes_from_two_windows_on_one_step_are_both_kept(windows, tmp_path):
    for app, notes in zip(windows, ("first thoughts", "second thoughts"), strict=True):
        begin(app, "penalty", 0)
        app.session.edit("Notes", partial(replace, notes=notes))
    for app in windows * 2:
        app.autosaver.flush()
    answer(windows[1], "rule")
    for app in windows:
        app.close()
    notes = " ".join(work.notes for work in AutosaveStore(tmp_path).answers().steps.values())
    assert [notes.count(word) for word in ("first", "second")] == [1, 1]


def test_a_step_starts_afresh_once_the_answers_are_deleted(windows):
    app = windows[0]
    begin(app, "penalty", 4)
    app.type("Penalty C, typed", "0.5")
    delete_answers(app)
    begin(app, "penalty", 4)
    assert app.scene.options.C == 1000
    assert app.session.history.undo_title is None
