"""SVMSTUDIO_ACTIONS and SVMSTUDIO_SEED make a longer or another run; -rP shows its memory."""

import faulthandler
import gc
import os
import sys
import weakref
from pathlib import Path

from PySide6.QtWidgets import QApplication

from svmstudio.base.memory import release_freed_memory
from tests.support.random_teacher import RandomTeacher
from tests.support.waiting import TIMEOUT

ACTIONS = int(os.environ.get("SVMSTUDIO_ACTIONS", "400"))
SEED = int(os.environ.get("SVMSTUDIO_SEED", "1"))
MAX_GROWTH_MB = 50


def megabytes():
    """The process's own memory on Linux. Pages of libraries are shared, and are left out."""
    status = Path("/proc/self/statm")
    if not status.exists():
        return 0
    _, resident, shared, *_ = map(int, status.read_text().split())
    return (resident - shared) * os.sysconf("SC_PAGE_SIZE") // 2**20


def test_a_random_user_breaks_nothing(launch, tmp_path, caplog, qtlog, qtbot):
    user, sizes = RandomTeacher(launch, tmp_path, SEED), []
    try:
        for done in range(1, ACTIONS + 1):
            # A hang may never come back from Qt's event loop, where no wait could give up.
            faulthandler.dump_traceback_later(3 * TIMEOUT / 1000, exit=True, file=sys.__stderr__)
            with qtbot.capture_exceptions() as raised:
                user.act()
            logged = [record.exc_info for record in caplog.records if record.exc_info]
            for _, error, _ in raised + logged:
                raise error
            # The offscreen platform's thousands of notices would count as the product's memory.
            qtlog._records[:] = [record for record in qtlog.records if not record.ignored]
            if done % 200 == 0:  # The application does this on a timer.
                gc.collect()
                release_freed_memory()
            if done % 1000 == 0:
                sizes.append(megabytes())
                checked = f"{user.checked} plots and {user.views_checked.total()} views checked"
                print(f"{done:,} actions, {checked}, {sizes[-1]} MB")
    except BaseException:
        print("The last actions:", *user.done, sep="\n  ")
        session = user.app.session
        print(session.scene.options, session.frame and session.frame.timeline, session.dragging)
        raise
    finally:
        faulthandler.cancel_dump_traceback_later()
        user.finish()
    print("The views that were checked:", user.views_checked)
    assert user.checked > ACTIONS / 200
    assert user.views_checked.total() > ACTIONS / 200
    # Each reading includes the scene of the moment, so a leak shows in the lowest of several.
    if len(sizes) > 1:
        assert min(sizes[1:][-4:]) <= min(sizes[1:5]) + MAX_GROWTH_MB


def test_a_closed_window_is_freed_even_if_a_chart_had_work_waiting(launch):
    app = launch()
    session = weakref.ref(app.session)
    app.window.repaint()
    app.close()
    QApplication.processEvents()
    gc.collect()
    assert session() is None
