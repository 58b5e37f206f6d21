"""Run the window: set up the process for the workers, and exit cleanly."""

import gc
import os
import signal
import socket
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

from PySide6.QtCore import (
    QByteArray,
    QEvent,
    QEventLoop,
    QSize,
    QSocketNotifier,
    QTimer,
    SignalInstance,
)
from PySide6.QtWidgets import QApplication

from svmstudio.app.exports.plot_description import describe_main_plot
from svmstudio.app.run.application import Application, application
from svmstudio.app.saving.autosaver import Autosaver
from svmstudio.app.shell.actions import menus
from svmstudio.app.shell.announcer import Announcer
from svmstudio.app.shell.main_window import MainWindow
from svmstudio.app.shell.menu_bar import build_menus, searchable_commands
from svmstudio.base import InputError
from svmstudio.base.compiling import NO_COMPILER, is_compiler_installed, wait_for_background
from svmstudio.base.cores import own_threads
from svmstudio.base.memory import release_freed_memory
from svmstudio.base.processes import helper_processes
from svmstudio.classroom.playing import playback
from svmstudio.course.format.lessons import Lesson
from svmstudio.scene.engine.player import Player
from svmstudio.svm.machines.warm_up import warm_up_in_background
from svmstudio.views.data.opening import open_path
from svmstudio.workbench.session.animator import FractionAnimation
from svmstudio.workbench.session.error_log import failing_on_errors, uncaught_errors_to
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.widgets.forms import as_form
from svmstudio.workbench.widgets.tab_order import TabOrder

DEFAULT_SIZE = (1440, 860)
# Seconds that a worker may keep the GIL while the interface waits; Python's default is 0.005.
# Windows waits in whole milliseconds, and would round less down to none.
_SWITCH_INTERVAL = 0.001 if sys.platform == "win32" else 0.0005
# Qt lays out a new text, and starts an animation, some turns of the event loop after the change.
_QUIET_CHECKS = 3
_TIDY_SECONDS = 5.0
_CHECK_MS = 100


def create_window(session: Session, size: QSize, autosaver: Autosaver | None = None) -> MainWindow:
    """Create the main window with its menus, and its support for keyboards and screen readers."""
    window = MainWindow(session, size, autosaver)
    declared = menus(window)
    build_menus(window, declared)
    entries = [entry for menu in declared if not callable(menu.entries) for entry in menu.entries]
    window.search.commands = partial(searchable_commands, entries)
    window.canvas.summarise = partial(describe_main_plot, session)
    Announcer(session, window, window.pane.finding_box)
    TabOrder(window)
    as_form(window.settings)
    as_form(window.pane)
    return window


@contextmanager
def process_settings(is_idle: Callable[[], bool] = lambda: True) -> Iterator[None]:
    """Set the process up for a session's workers, for the length of a `with` block.

    Every setting is restored afterwards, because a notebook may keep running. Collecting garbage
    can take a sixth of a second, so it waits until `is_idle` says that nothing would stutter.
    """
    # It is imported after `svmstudio.workbench.drawing`, which chooses pyqtgraph's binding.
    from pyqtgraph.util.garbage_collector import GarbageCollector

    def tidy() -> None:
        if is_idle():
            collector.check()
            release_freed_memory()

    with ExitStack() as stack:
        # Collect garbage on this thread only, as collecting Qt objects on a worker would crash.
        if gc.isenabled():
            stack.callback(gc.enable)
        collector = GarbageCollector(interval=_TIDY_SECONDS)
        collector.timer.timeout.disconnect()
        collector.timer.timeout.connect(tidy)
        stack.callback(collector.timer.stop)
        # Python can crash if it shuts down while a thread is loading compiled code.
        stack.callback(wait_for_background, timeout=3)
        stack.enter_context(helper_processes())
        stack.enter_context(own_threads())
        stack.callback(sys.setswitchinterval, sys.getswitchinterval())
        sys.setswitchinterval(_SWITCH_INTERVAL)
        warm_up_in_background()
        yield


@contextmanager
def running(
    session: Session,
    size: tuple[int, int] | None,
    geometry: str = "",
    autosaver: Autosaver | None = None,
) -> Iterator[MainWindow]:
    """Show the main window for the length of a `with` block."""

    def is_idle() -> bool:
        return session.resting and not (session.dragging or session.jobs.busy)

    with process_settings(is_idle), ExitStack() as stack:
        stack.enter_context(uncaught_errors_to(session.fail))
        screen = QApplication.primaryScreen().availableGeometry().size() - QSize(0, 32)
        first_size = QSize(*size) if size else QSize(*DEFAULT_SIZE).boundedTo(screen)
        window = create_window(session, first_size, autosaver)
        stack.callback(_dispose, window)
        if size is None and geometry.isascii():
            window.restoreGeometry(QByteArray.fromBase64(geometry.encode()))
        window.presentation.may_fill_screen = size is None
        if isinstance(app := application(), Application):
            app.file_requested.connect(partial(open_path, session))
            stack.callback(app.file_requested.disconnect)
        window.show()
        session.sync()
        if not is_compiler_installed():
            session.show_status(NO_COMPILER, warning=True)
        yield window


def apply_launch_options(
    window: MainWindow, lesson: tuple[str | None, Lesson] | None, present: bool
) -> None:
    """Start the presentation and the lesson that were asked for at launch, if any."""
    if present:
        window.presentation.start()
    if lesson is not None:
        name, content = lesson
        if name is None:
            playback.begin_file(window.session, content)
        else:
            playback.resume_course(window.session, name)


def _dispose(window: MainWindow) -> None:
    window.presentation.close_audience()
    window.hide()
    window.session.close()
    window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def wait_until_closed(window: MainWindow) -> bool:
    """Run the event loop until the window closes. Return False if Ctrl+C or SIGTERM ended it."""
    loop, interrupted = QEventLoop(), []
    window.closed.connect(loop.quit)

    def interrupt(*_: object) -> None:
        interrupted.append(True)
        loop.quit()

    with _on_signals(interrupt):
        loop.exec()
        window.hide()
    for job in window.session.jobs.unwritten:
        print(f"svmstudio: {job.writes} was not written, because of quitting.", file=sys.stderr)
    return not interrupted


@contextmanager
def _on_signals(handler: Callable[..., None]) -> Iterator[None]:
    """Call the handler on SIGINT or SIGTERM for the length of a `with` block.

    Python sees a signal only when it next runs, and an idle window sleeps in Qt, so a socket wakes
    it.
    """
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    reader, writer = socket.socketpair()
    with reader, writer, ExitStack() as stack:
        writer.setblocking(False)
        notifier = QSocketNotifier(reader.fileno(), QSocketNotifier.Type.Read)
        notifier.activated.connect(lambda *_: reader.recv(64))
        stack.callback(notifier.setEnabled, False)
        stack.callback(signal.set_wakeup_fd, signal.set_wakeup_fd(writer.fileno()))
        for number in (signal.SIGINT, signal.SIGTERM):
            stack.callback(signal.signal, number, signal.signal(number, handler) or signal.SIG_DFL)
        yield


def wait_for(finished: SignalInstance) -> None:
    """Run the event loop until a signal is emitted; see `_run_unattended`."""
    loop = QEventLoop()
    finished.connect(loop.quit)
    _run_unattended(loop)


def _run_unattended(loop: QEventLoop) -> None:
    """Run the loop. Ctrl+C raises `KeyboardInterrupt`, and an unexpected error `InternalError`."""
    with failing_on_errors() as errors, _on_signals(lambda *_: loop.exit(1)):
        timer = QTimer(loop, interval=_CHECK_MS)
        # After an error, what is being waited for may never happen.
        timer.timeout.connect(lambda: loop.quit() if errors else None)
        timer.start()
        is_interrupted = loop.exec()
        timer.stop()
        _deliver_failures()
    if is_interrupted:
        raise KeyboardInterrupt


def _deliver_failures() -> None:
    """Let each session report the errors that it has queued."""
    QApplication.sendPostedEvents(None, QEvent.Type.MetaCall)


def save_screenshot(window: MainWindow, path: Path) -> None:
    """Save a picture of the window once the solver and every open view have finished."""
    session, loop = window.session, QEventLoop()
    session.command(Player.hurry_playback)

    quiet_checks = 0

    def check() -> None:
        nonlocal quiet_checks
        is_quiet = session.resting and not session.jobs.busy
        if is_quiet:
            window.repaint()  # Views ask for their jobs while they paint.
            is_playing = any(each.running for each in window.findChildren(FractionAnimation))
            is_drawn = session.progress_charted and not is_playing
            is_quiet = is_drawn and not session.jobs.busy
        quiet_checks = quiet_checks + 1 if is_quiet else 0
        if quiet_checks == _QUIET_CHECKS:
            loop.quit()

    timer = QTimer(interval=_CHECK_MS)
    timer.timeout.connect(check)
    timer.start()
    try:
        _run_unattended(loop)
    finally:
        timer.stop()
    with failing_on_errors():
        picture = window.grab()
        _deliver_failures()
    if not picture.save(str(path), None if path.suffix else "PNG"):
        raise InputError(
            f"Cannot write {path}. Name a .png file in a folder that exists and that you may "
            "write to."
        )


def exit_if_stuck(status: int) -> None:
    """Exit the process at once if a worker thread is still running.

    Python cannot shut down while a thread is inside the compiler or a QP library.
    """
    if any(thread.name.startswith("svmstudio-") for thread in threading.enumerate()):
        for stream in filter(None, (sys.stdout, sys.stderr)):  # A windowed program has neither.
            stream.flush()
        os._exit(status)
