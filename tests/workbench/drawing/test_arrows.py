"""The lines from points with slack to their margins."""

from dataclasses import replace

import numpy as np
import pytest

from svmstudio.base import run_to_end
from svmstudio.scene.document.geometry import Rect
from svmstudio.scene.engine.final_frame import final_frame
from svmstudio.scene.solved.field import Viewport
from svmstudio.svm.kernels import Linear, Rbf
from svmstudio.workbench.drawing.arrows import slack_shapes
from svmstudio.workbench.drawing.shapes import Card, Segments
from svmstudio.workbench.drawing.theme import LIGHT
from tests.support.scenes import sample


def drawn(scene):
    """Return the lines' ends, the notes, and the number of points with slack."""
    frame = run_to_end(final_frame(scene, Viewport(scene.view, 600, 450)))
    shapes = slack_shapes(scene, frame.report, frame.field, LIGHT)
    ends = np.vstack([shape.ends for shape in shapes if isinstance(shape, Segments)])
    notes = [shape.lines[0] for shape in shapes if isinstance(shape, Card)]
    return ends, notes, frame.metrics.n_margin_errors


@pytest.mark.parametrize("name", ["imbalanced", "noisy-xor", "xor", "circles"])
@pytest.mark.parametrize("kernel", [Linear(), Rbf(1e-6), Rbf(50)])
@pytest.mark.parametrize("penalty", [1e-3, 1])
def test_no_line_runs_off_the_plot(name, kernel, penalty):
    scene = sample(name, kernel=kernel, C=penalty)
    ends, _, _ = drawn(scene)
    assert (np.abs(ends - scene.view.centre) <= 0.5001 * scene.view.size).all()


def test_a_note_counts_the_lines_that_are_left_out():
    ends, notes, n_with_slack = drawn(sample("noisy-xor", kernel=Linear(), C=1e-3))
    assert notes[0].startswith(f"{n_with_slack - len(ends)} slack lines are not drawn")


def test_zooming_in_keeps_the_lines():
    scene = sample("overlapping", kernel=Linear(), C=1)
    zoomed = replace(scene, view=Rect.centred(scene.view.centre, scene.view.size / 20))
    ends, notes, n_with_slack = drawn(zoomed)
    assert len(ends) == n_with_slack
    assert notes == []
