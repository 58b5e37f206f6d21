"""Draws the manual's pictures with the app itself: python run.py --pictures"""

from pathlib import Path

from svmstudio.ui.display_check import prepare_display

FOLDER = Path(__file__).parent / "pictures"
_PAUSED_AT = 14


def main() -> None:
    prepare_display(offscreen=True)
    from PySide6.QtCore import QEventLoop

    from svmstudio.datasets.samples import default_scene
    from svmstudio.datasets.starting import opening_scene
    from svmstudio.documents.staging import Staging
    from svmstudio.engine.animation import solver_animation
    from svmstudio.formats.columns.choice_edits import with_all_features
    from svmstudio.kernels import Linear
    from svmstudio.render.export import ExportSize
    from svmstudio.scene import edits
    from svmstudio.session.commands import columns, editing, tuning
    from svmstudio.session.lessons import playback, staging
    from svmstudio.session.session import Session
    from svmstudio.session.state import Preferences, UiState
    from svmstudio.ui import app
    from svmstudio.ui.application import application
    from svmstudio.ui.exports.animations import save_animation

    qt_application = application()
    session = Session(opening_scene(), UiState(preferences=Preferences(theme="light")))
    with app.running(session, (1280, 720)) as window:
        app.save_screenshot(window, FOLDER / "window.png")
        assert session.frame is not None and session.frame.report is not None
        session.set_layout(side_view="forces")
        app.save_screenshot(window, FOLDER / "forces.png")
        session.set_layout(side_view=None)
        session.select([session.frame.report.alpha.argmax()])
        editing.set_shown(session, "ghost", True)
        app.save_screenshot(window, FOLDER / "what-if.png")
        session.edit("Load two moons", lambda _: default_scene())
        session.set_layout(tab="Kernel")
        app.save_screenshot(window, FOLDER / "kernel.png")
        session.set_layout(tab="Solver")
        staging.command_solver(session, Staging(pause_at=_PAUSED_AT))
        app.save_screenshot(window, FOLDER / "step.png")
        save_animation(session, solver_animation, ExportSize(540, 390), FOLDER / "solving.gif")
        while session.jobs.busy:
            qt_application.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        editing.load_sample(session, "breast-cancer")
        columns.change_features(session, with_all_features)
        while session.jobs.busy:
            qt_application.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        tuning.hold_out(session, 0.3)
        session.edit("Linear", lambda scene: edits.set_options(scene, kernel=Linear(), C=0.1))
        session.set_layout(tab="Evaluate")
        app.save_screenshot(window, FOLDER / "real-data.png")
        window.presentation.start()
        playback.begin_course(session, "dual", 1, 1)
        app.save_screenshot(window, FOLDER / "lesson.png")


if __name__ == "__main__":
    main()
