"""Save the canvas as a file for `svmstudio fit --figure`, without a display."""

from pathlib import Path

from svmstudio.app.api.model_picture import draw_model
from svmstudio.app.cli.results import TrainedRun
from svmstudio.app.run.display_check import prepare_display
from svmstudio.data.writers.atomic import write_atomically
from svmstudio.scene.document.importing import framed


def check_figure(path: Path) -> None:
    """Check that the figure can be drawn, before the training, which may take a long time."""
    prepare_display(offscreen=True)
    from svmstudio.workbench.drawing.export import kind_of

    kind_of(path)


def save_figure(path: Path, run: TrainedRun, is_framed: bool) -> None:
    """Draw the run's scene. One that was saved `is_framed` already, as its owner left it."""
    from svmstudio.workbench.drawing.export import kind_of

    scene = run.scene if is_framed else framed(run.scene)
    write_atomically(path, draw_model(scene, run.fitted, kind_of(path), zoom=2))
