"""Request the parts of the Summary that take more than a moment to work out."""

from svmstudio.base import Sliced
from svmstudio.scene.document.parts import Part
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.engine.frame import Frame
from svmstudio.scene.engine.jobs import Job
from svmstudio.scene.solved.metrics import compute_metrics
from svmstudio.scene.solved.report import report_on
from svmstudio.svm.machines.fitted import Fitted
from svmstudio.views.explain.maths.effects import describe_change, describe_removal
from svmstudio.workbench.commands.guiding import solved_frame
from svmstudio.workbench.session import plot_jobs
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.words.troubles import Trouble, diagnose


def _trouble(scene: Scene, fitted: Fitted | None) -> Sliced[Trouble | None]:
    """Diagnose the machine at f = 0, so that dragging the threshold does not start this again."""
    metrics = compute_metrics(report_on(fitted, scene.component)) if fitted else None
    return diagnose(Frame(scene, 0, metrics=metrics))


_CHANGE = Job("change", describe_change, long=True)
_TROUBLE = Job("trouble", _trouble, reads=Part.MODEL | Part.FOCUS, long=True)
_REMOVAL = Job("removal", describe_removal, long=True)


def last_change(session: Session) -> list[str] | None:
    """Return the sentences about the last edit, or None while they are not known."""
    change = session.state.guide.change
    return session.jobs.ask(_CHANGE, change).value if change and solved_frame(session) else None


def trouble(session: Session) -> Trouble | None:
    frame = solved_frame(session)
    fitted = frame.report.fitted if frame and frame.report else None
    return session.jobs.ask(_TROUBLE, session.scene, fitted).value if frame else None


def removal(session: Session) -> list[str] | None:
    """Return the sentences about removing the selected point, or None while they are not known."""
    frame = solved_frame(session)
    row, without = plot_jobs.without_selected_point(session).value or (0, None)
    return session.jobs.ask(_REMOVAL, frame, without, row).value if frame and without else None
