"""Draw the manual's pictures with the app itself: python run.py --pictures"""

from dataclasses import replace
from functools import partial

import numpy as np

from svmstudio.app.run.display_check import prepare_display
from svmstudio.base.assets import MANUAL
from svmstudio.views.evaluate import experiment_commands

FOLDER = MANUAL / "pictures"
_PAUSED_AT, _NEW_POINT = 14, (1.3, 0.5)


def main() -> None:
    prepare_display(offscreen=True)
    from PySide6.QtCore import QEventLoop

    from svmstudio.app.exports.animations import save_animation
    from svmstudio.app.run import app
    from svmstudio.app.run.application import application
    from svmstudio.classroom.playing import playback, staging
    from svmstudio.course.format.staging import Staging
    from svmstudio.data.columns.choice_edits import with_all_features
    from svmstudio.data.samples.samples import default_scene
    from svmstudio.data.samples.starting import opening_scene
    from svmstudio.scene.document import edits
    from svmstudio.scene.engine.animation import settling_animation
    from svmstudio.svm.kernels import Linear
    from svmstudio.views.evaluate import tuning
    from svmstudio.workbench.commands import columns, editing
    from svmstudio.workbench.drawing.export import ExportSize
    from svmstudio.workbench.session.session import Session
    from svmstudio.workbench.session.state import Preferences, UiState

    qt_application = application()
    session = Session(opening_scene(), UiState(preferences=Preferences(theme="light")))
    with app.running(session, (1360, 800)) as window:
        app.save_screenshot(window, FOLDER / "window.png")
        assert session.frame is not None and session.frame.report is not None
        editing.show_view(session, "forces")
        app.save_screenshot(window, FOLDER / "forces.png")
        editing.show_view(session, "summary")
        session.select([session.frame.report.alpha.argmax()])
        editing.set_shown(session, "ghost", True)
        app.save_screenshot(window, FOLDER / "what-if.png")
        earlier = opening_scene()
        session.edit("Add", lambda _: edits.add_points(earlier, np.array([_NEW_POINT]), 0))
        settling = partial(settling_animation, earlier=earlier)
        save_animation(session, settling, ExportSize(660, 470), FOLDER / "solving.gif")
        while session.jobs.busy:
            qt_application.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        session.edit("Load two moons", lambda _: default_scene())
        for name in ("rise", "votes"):
            editing.show_view(session, name)
            app.save_screenshot(window, FOLDER / f"{name}.png")
        editing.show_view(session, "step")
        staging.command_solver(session, Staging(pause_at=_PAUSED_AT))
        app.save_screenshot(window, FOLDER / "step.png")
        editing.load_sample(session, "breast-cancer")
        columns.change_features(session, with_all_features)
        while session.jobs.busy:
            qt_application.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        tuning.hold_out(session, 0.3)
        session.edit("Linear", lambda scene: edits.set_options(scene, kernel=Linear(), C=0.1))
        editing.show_view(session, "test")
        app.save_screenshot(window, FOLDER / "real-data.png")
        tuning.set_tests(session, None)
        experiment_commands.change(session, partial(replace, repeats=10))
        editing.show_view(session, "experiments")
        app.save_screenshot(window, FOLDER / "experiments.png")
        window.presentation.start()
        playback.begin_course(session, "dual", 1, 0)
        app.save_screenshot(window, FOLDER / "lesson.png")


if __name__ == "__main__":
    main()
