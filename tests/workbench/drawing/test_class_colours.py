"""A point lies in the colour of its prediction, or the plot says why it may not."""

import numpy as np
import pytest

from svmstudio.base import run_to_end
from svmstudio.data.samples.bundled import BUNDLED
from svmstudio.scene.document import edits
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.engine.final_frame import final_frame
from svmstudio.scene.solved.field import Viewport
from svmstudio.scene.validation.held_out import hold_out
from svmstudio.workbench.drawing import palettes
from svmstudio.workbench.drawing.picture import picture
from svmstudio.workbench.drawing.positions import (
    position_of_probe,
    positions_of,
    positions_of_tests,
)
from svmstudio.workbench.drawing.shapes import Card
from svmstudio.workbench.drawing.theme import LIGHT
from svmstudio.workbench.words.prediction import predict_case

ADELIE, CHINSTRAP, GENTOO = range(3)


@pytest.fixture
def penguins():
    """All the features, with a Gentoo as the new case."""
    scene = hold_out(BUNDLED["penguins"].scene(Scene(), "all"))
    return edits.set_probe(scene, scene.points[scene.labels == GENTOO].mean(axis=0))


def frame_of(scene):
    return run_to_end(final_frame(scene, Viewport(scene.view, 600, 450)))


def notes_on(scene):
    shapes = picture(scene, frame_of(scene), LIGHT).shapes
    return " ".join(line for shape in shapes if isinstance(shape, Card) for line in shape.lines)


def classes_behind(frame, positions):
    field = frame.field
    cells = picture(frame.scene, frame, LIGHT).shapes[0].cells
    view = field.viewport.view
    shares = (positions - view.corners[0]) / view.size
    columns, rows = np.rint(shares * (np.array(cells.shape[::-1]) - 1)).astype(int).T
    return cells[rows, columns] // palettes.LEVELS


@pytest.mark.parametrize("multiclass", ["ovo", "ovr"])
def test_along_f_everything_lies_in_the_colour_of_its_prediction(penguins, multiclass):
    scene = edits.set_options(penguins, multiclass=multiclass)
    frame = frame_of(scene)
    fitted, cases = frame.report.fitted, np.vstack([scene.points, scene.tests.points, scene.probe])
    predictions = fitted.predictions(fitted.decisions(scene.features_at(cases)))
    places = (positions_of, positions_of_tests, position_of_probe)
    positions = np.vstack([place(scene, frame) for place in places])
    assert set(predictions) == {ADELIE, CHINSTRAP, GENTOO}
    assert np.array_equal(classes_behind(frame, positions), predictions)
    assert notes_on(scene) == ""


def test_a_slice_through_the_new_case_shows_its_prediction(penguins):
    scene = edits.set_plane(penguins, along_f=False)
    frame = frame_of(scene)
    assert classes_behind(frame, position_of_probe(scene, frame)[None]) == [GENTOO]
    assert "new case" not in notes_on(scene)


def test_a_slice_warns_of_the_points_and_the_new_case_that_are_off_it(penguins):
    notes = notes_on(edits.set_plane(penguins, along_f=False, through=tuple(penguins.points[0])))
    assert "may not be its prediction" in notes
    assert "The new case is off this slice." in notes


@pytest.mark.parametrize("along_f", [True, False])
def test_a_pair_names_the_class_that_it_leaves_out(penguins, along_f):
    scene = edits.set_focus(edits.set_plane(penguins, along_f=along_f), (ADELIE, CHINSTRAP))
    assert "This machine never answers Gentoo." in notes_on(scene)


def test_one_class_against_the_rest_does_not_pass_for_the_whole_model(penguins):
    assert "may score higher" in notes_on(edits.set_focus(penguins, (None, ADELIE)))


def test_the_answer_of_a_pair_names_both_of_its_classes(penguins):
    scene = edits.set_focus(penguins, (ADELIE, GENTOO))
    prediction = predict_case(scene, frame_of(scene).report, np.array(scene.probe))
    assert prediction.answer == "species = Gentoo rather than Adélie"
