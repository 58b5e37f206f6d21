"""Run `svmstudio [FILE]`, which opens the window or saves a picture of it."""

import argparse
from dataclasses import replace
from typing import TYPE_CHECKING

import platformdirs

from svmstudio.app.cli import console
from svmstudio.app.cli.folders import work_folder
from svmstudio.app.cli.start_up import StartUp, starting_point
from svmstudio.app.run.display_check import explain_aborts, prepare_display
from svmstudio.app.saving.preferences import read_preferences
from svmstudio.base.memory import share_one_heap
from svmstudio.data.writers.private import restrict_to_owner
from svmstudio.workbench.session.authoring_state import AuthoringState
from svmstudio.workbench.session.error_log import failing_on_errors, log_to
from svmstudio.workbench.session.homework_state import HomeworkState
from svmstudio.workbench.session.marking_state import MarkingState
from svmstudio.workbench.session.state import Messages, UiState

if TYPE_CHECKING:
    from svmstudio.app.shell.main_window import MainWindow


def open_window(arguments: argparse.Namespace) -> int:
    share_one_heap()
    start = starting_point(arguments)
    prepare_display(offscreen=arguments.screenshot is not None)
    explain_aborts()
    from svmstudio.app.run import app  # It is safe to load Qt only once the display is prepared.
    from svmstudio.app.run.application import application

    application()
    status = (
        _take_screenshot(arguments, start)
        if arguments.screenshot
        else _run_interactively(arguments, start)
    )
    app.exit_if_stuck(status)
    return status


def _initial_state(arguments: argparse.Namespace, start: StartUp, base: UiState) -> UiState:
    from svmstudio.views.table import section_for

    layout = base.layout
    if start.occasion:
        layout = replace(layout, view=section_for(start.occasion).name, pane_open=True)
    return replace(
        base,
        preferences=replace(base.preferences, theme=arguments.theme or base.preferences.theme),
        layout=layout,
        messages=Messages(notice=start.notice),
    )


def _take_screenshot(arguments: argparse.Namespace, start: StartUp) -> int:
    """Save a picture of the window, without reading or changing the user's saved state."""
    from svmstudio.app.run import app
    from svmstudio.workbench.session.session import Session

    with failing_on_errors():
        session = Session(start.scene, _initial_state(arguments, start, UiState()))
        with app.running(session, arguments.size or app.DEFAULT_SIZE) as window:
            _apply_start_up(window, start, arguments)
            if session.state.messages.file_message:
                console.print_message(session.state.messages.file_message)
            app.save_screenshot(window, arguments.screenshot)
    return 0


def _apply_start_up(window: "MainWindow", start: StartUp, arguments: argparse.Namespace) -> None:
    from svmstudio.app.run import app
    from svmstudio.views.data.opening import remember_file

    app.apply_launch_options(window, start.lesson, arguments.present)
    for path, content in start.files:
        remember_file(window.session, path, content)


def _run_interactively(arguments: argparse.Namespace, start: StartUp) -> int:
    from svmstudio.app.run import app
    from svmstudio.app.saving.autosave_store import AutosaveStore
    from svmstudio.app.saving.autosaver import Autosaver
    from svmstudio.app.saving.preference_saver import PreferenceSaver
    from svmstudio.app.saving.preferences import state_from_preferences
    from svmstudio.workbench.session.session import Session

    config_folder = platformdirs.user_config_path("svmstudio", False)
    state_folder = platformdirs.user_state_path("svmstudio", False)
    for folder in (config_folder, state_folder):
        restrict_to_owner(folder)
    log_to(platformdirs.user_log_path("svmstudio", False))
    preferences_path = config_folder / "preferences.json"
    store = AutosaveStore(work_folder())
    preferences = read_preferences(preferences_path)
    resumed = store.resume() if start.may_resume else None
    state = _initial_state(arguments, start, state_from_preferences(preferences))
    if draft := store.draft():
        state = replace(state, authoring=AuthoringState(draft=draft))
    state = replace(state, homework=HomeworkState(work=store.answers()))
    state = replace(state, marking=MarkingState(book=store.marks()))
    session = Session(resumed[0] if resumed else start.scene, state)
    autosaver = Autosaver(session, store)
    preference_saver = PreferenceSaver(session, preferences_path)
    if resumed:
        autosaver.resume(resumed[1])
    elif arguments.file is not None and not start.may_resume:
        autosaver.save_now()
    with app.running(session, arguments.size, preferences.get("geometry", ""), autosaver) as window:
        try:
            _apply_start_up(window, start, arguments)
            notes = [session.state.messages.file_message, *store.notes[:2]]
            session.set_messages(file_message=" ".join(notes).strip())
            return 0 if app.wait_until_closed(window) else console.INTERRUPTED
        finally:
            if autosaver.close() and not window.quit_guard.forced:
                console.print_message(
                    f"Your latest work was lost. {session.state.messages.autosave_warning}"
                )
            geometry = window.presentation.usual_geometry().toBase64()
            preference_saver.close(bytes(geometry.data()).decode())
