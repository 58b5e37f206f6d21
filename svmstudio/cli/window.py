"""`svmstudio [FILE]`: opens the window, or saves a picture of it."""

import argparse
from contextlib import ExitStack
from dataclasses import replace

import platformdirs

from svmstudio.cli.starting import Start, starting_point
from svmstudio.documents.preferences import read_preferences
from svmstudio.ui.desk import Desk, Notice, with_recent
from svmstudio.ui.display import explain_aborts, prepare_display
from svmstudio.ui.failures import log_to

_INTERRUPTED = 130


def open_window(arguments: argparse.Namespace) -> int:
    start = starting_point(arguments)
    prepare_display(offscreen=arguments.screenshot is not None)
    explain_aborts()
    from svmstudio.ui import app  # only now is it safe to load Qt

    app.application()
    status = _photograph(arguments, start) if arguments.screenshot else _work(arguments, start)
    app.leave_if_stuck(status)
    return status


def _desk(arguments: argparse.Namespace, start: Start, usual: Desk) -> Desk:
    return replace(usual, **{"theme": arguments.theme or usual.theme, **start.desk})


def _photograph(arguments: argparse.Namespace, start: Start) -> int:
    """The user's saved state is neither read nor changed."""
    from svmstudio.ui import app
    from svmstudio.ui.studio import Studio

    studio = Studio(start.scene, _desk(arguments, start, Desk()))
    with app.running(studio, arguments.size or app.DEFAULT_SIZE) as window:
        app.stage(window, start.lesson, arguments.present)
        app.save_screenshot(window, arguments.screenshot)
    return 0


def _work(arguments: argparse.Namespace, start: Start) -> int:
    from svmstudio.ui import app
    from svmstudio.ui.memory import Memory, remembered_desk
    from svmstudio.ui.shelf import Shelf
    from svmstudio.ui.studio import Studio

    log_to(platformdirs.user_log_path("svmstudio", False))
    preferences = platformdirs.user_config_path("svmstudio", False) / "preferences.json"
    shelf = Shelf(platformdirs.user_state_path("svmstudio", False) / "work")
    known = read_preferences(preferences)
    desk = _desk(arguments, start, remembered_desk(known))
    resumed = shelf.resume() if start.unasked else None
    desk = replace(desk, draft=shelf.draft() or desk.draft, welcome=desk.welcome and not resumed)
    if arguments.file is not None:
        desk = replace(desk, recent=with_recent(desk.recent, arguments.file))
    if shelf.damaged:
        words = f"An automatic save was damaged and could not be opened. It is at {shelf.damaged}."
        desk = replace(desk, notice=Notice(words))
    with ExitStack() as stack:
        studio, geometry = Studio(resumed or start.scene, desk), known.get("geometry", "")
        window = stack.enter_context(app.running(studio, arguments.size, geometry))
        memory = Memory(
            window, shelf, preferences, start.unasked or arguments.file is None, bool(resumed)
        )
        stack.callback(memory.close)
        app.stage(window, start.lesson, arguments.present)
        return 0 if app.wait_until_closed(window) else _INTERRUPTED
