"""Saves the canvas as a file for `svmstudio fit --figure`, without a display."""

from pathlib import Path

from svmstudio.cli.results import TrainedRun
from svmstudio.formats.writers.atomic import write_atomically
from svmstudio.model_picture import draw_model
from svmstudio.scene.importing import framed
from svmstudio.ui.display_check import prepare_display


def check_figure(path: Path) -> None:
    """Check that the figure can be drawn, before the training, which may take a long time."""
    prepare_display(offscreen=True)
    from svmstudio.render.export import kind_of

    kind_of(path)


def save_figure(path: Path, run: TrainedRun, is_framed: bool) -> None:
    """Draw the run's scene. One that was saved `is_framed` already, as its owner left it."""
    from svmstudio.render.export import kind_of

    scene = run.scene if is_framed else framed(run.scene)
    write_atomically(path, draw_model(scene, run.fitted, kind_of(path), zoom=2))
