import re
from dataclasses import replace
from html import unescape

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QRectF, Qt
from sklearn.svm import SVC

from svmstudio.base import number
from svmstudio.scene.document import edits
from svmstudio.svm.kernels import Formula, Linear, Polynomial, Rbf, Sigmoid
from svmstudio.workbench.drawing.shapes import Image, Lines, Segments
from svmstudio.workbench.session import plot_jobs
from tests.support.driver import SHIFT
from tests.support.oracles import gram
from tests.support.scenes import sample
from tests.support.tables import patients_csv, scene_of_table

ALT = Qt.KeyboardModifier.AltModifier


def large(app):
    """The open chart, once it has its answer."""
    app.settle()
    return app.chart


def page_text(app, name):
    """The words of a page, with each typeset formula read from its alternative text."""
    app.settle()
    html = re.sub(r'<img [^>]*alt="([^"]*)"[^>]*>', lambda m: unescape(m[1]), app.find(name).text())
    return " ".join(unescape(re.sub("<[^>]*>", "", html)).split())


def peer_of(scene):
    return SVC(gamma=0.5, tol=1e-9).fit(scene.points, scene.labels)


@pytest.fixture
def app(launch):
    return launch(sample("moons", 30), view="similarity")


def test_hidden_views_cost_nothing(launch):
    app = launch(sample("moons", 30))
    latest = app.session.jobs.latest
    assert not any(map(latest, ["spectrum", "lift", "map", "curves", "estimate"]))
    app.press("Kernel")
    app.settle()
    assert not latest("spectrum")
    app.press("Gram view")
    app.settle()
    assert latest("spectrum")
    assert not latest("lift")


def test_the_lift_rises_turns_follows_a_drag_and_shares_the_selection(app):
    app.press("Lift view")
    app.press("Feature space")
    app.until(lambda: app.session.state.charts.camera.rise < 1)
    app.until(lambda: app.session.state.charts.camera.rise == 1)
    view, scene = large(app), app.scene
    assert "a projection" in app.finding
    before = view.plot().pickable[0]
    app.slide(view, QPoint(20, 20), QPoint(120, 50))
    flat, rows = view.plot().pickable
    assert np.abs(flat - before).max() > 0.2 and app.scene is scene
    app.click(flat[7], view=view)
    assert app.session.selection.tolist() == [rows[7]]

    first = app.session.jobs.latest("lift")
    app.drag(scene.points[3], scene.points[3] + 0.3)
    app.settle()
    found, f = app.session.jobs.latest("lift"), peer_of(app.scene).decision_function
    np.testing.assert_allclose(found.coords[:, 2] / found.margin, f(app.scene.points), atol=1e-4)
    assert found is not first and np.vdot(found.coords[:, :2], first.coords[:, :2]) > 0
    app.press("Rise")
    assert "each position rises to the score" in app.finding


@pytest.mark.parametrize(
    ("name", "kernel", "words"),
    [
        ("circles", Polynomial(2, 1.0, 0.0), "the exact map"),
        ("moons", Sigmoid(), "no feature space"),
        ("line", Linear(), "one threshold"),
        ("line", Polynomial(), "a straight line separates the classes"),
    ],
)
def test_the_lift_says_what_it_shows(launch, name, kernel, words):
    app = launch(sample(name, 24, kernel=kernel, C=10.0), view="lift")
    assert words in app.finding


@pytest.mark.parametrize(("name", "can_turn"), [("circles", True), ("line", False)])
def test_only_a_lift_in_three_dimensions_offers_to_be_turned(launch, name, can_turn):
    app = launch(sample(name, 24, kernel=Polynomial(), C=10.0), view="lift")
    assert ("Drag to turn it." in app.words(large(app))) == can_turn


def test_xor_is_written_out_and_the_sigmoid_kernel_is_flagged(launch):
    app = launch(sample("xor", kernel=Polynomial(), C=np.inf), view="similarity")
    app.press("Lift view")
    app.press("Formulas")
    assert re.search(r"f\s*=\s*x1x2\s*$", page_text(app, "Explicit features"))
    app.press("Select")
    app.click(app.scene.points[2])
    app.click(app.scene.points[3], modifiers=SHIFT)
    assert "for points 3 and 4" in page_text(app, "Explicit features")
    app.type("Penalty C, typed", "1")
    app.press("Sigmoid")
    app.press("Gram view")
    app.press("Eigenvalues")
    assert "Mercer's condition fails" in app.finding


def test_a_gram_cell_lights_both_points_and_a_bar_shows_its_eigenfunction(app):
    app.press("Gram view")
    view, rows = large(app), app.session.jobs.latest("spectrum").rows
    app.hover((20.5, -2.5), view)
    assert app.session.state.pointer.hovered == (rows[2], rows[20])
    app.click((20.5, -2.5), view=view)
    assert set(app.session.selection) == {rows[2], rows[20]}
    app.press("Eigenvalues")
    bars = large(app)
    app.click((1, bars.plot().view.centre[1]), view=bars)
    app.settle()
    value = np.linalg.eigvalsh(gram(app.scene.points, app.scene.points, "rbf", 0.5))[-2]
    assert f"Eigenfunction 2 of K, with λ = {number(value)}" in app.words()
    app.key("Esc")
    assert "Eigenfunction" not in app.words()


def test_the_probe_sums_the_votes_on_the_canvas_and_in_the_network(app):
    app.press("Votes view")
    app.press("Network")
    app.click((0.4, 1.3), modifiers=ALT)
    peer = peer_of(app.scene)
    f = number(peer.decision_function([app.scene.probe])[0])
    assert len(app.scene.points) == 30 and f"= {f}: class" in app.words()
    links = [s for s in app.canvas.plot().shapes if isinstance(s, Segments)]
    assert sum((s.ends == app.scene.probe).all(axis=1).sum() for s in links) == 12
    assert len(peer.support_) > 12 and "Only the 12 strongest votes are drawn" in app.words()
    assert f"For the new case, the votes add up to {f}." in app.finding


def test_the_ghost_is_the_boundary_without_the_selected_support_vector(app):
    row = int(app.frame.report.alpha.argmax())
    app.click(app.scene.points[row])
    app.press("Shade the main plot too")
    app.press("Explain")
    app.press("What if we remove it?")
    app.settle()
    assert (
        f"without point {row + 1}" in app.words()
        and f"similarity to point {row + 1}" in app.words()
    )
    lines = [s for s in app.canvas.plot().shapes if isinstance(s, Lines)]
    ghost = np.vstack(next(s for s in lines if s.stroke.dash == (2, 3)).paths)
    peer = SVC(gamma=0.5).fit(np.delete(app.scene.points, row, 0), np.delete(app.scene.labels, row))
    assert np.abs(peer.decision_function(ghost)).max() < 0.01
    assert np.abs(peer_of(app.scene).decision_function(ghost)).max() > 0.05


def test_a_typed_kernel_trains_and_a_bad_one_leaves_the_last_good_model(app):
    app.press("Design")
    app.type("Your own kernel", "exp(-dist^2 / 2)")
    app.settle()
    good, f = app.scene, peer_of(app.scene).decision_function(app.scene.points)
    assert isinstance(good.options.kernel, Formula)
    np.testing.assert_allclose(app.frame.report.values, f, atol=1e-4)
    for text, words in {"exp(": "exp(▶", "x1": "not symmetric", "1/dist": "not finite"}.items():
        app.type("Your own kernel", text)
        assert words in app.status and app.scene is good
        assert app.find("Your own kernel").text() == text


def test_a_formula_with_no_value_in_part_of_the_plane_still_shows_the_rest(launch):
    scene = sample("moons", 30, kernel=Formula("sqrt((x1 + 2.9) * (z1 + 2.9)) + x2 * z2"))
    app = launch(scene)
    app.click((-3.2, 0), modifiers=ALT)
    assert "not finite" in app.words() and app.frame.field.boundary
    app.press("Evaluate")
    app.press("Draw new")
    app.settle()
    assert app.scene.tests.points[:, 0].min() < -2.9
    assert app.frame.field.boundary
    assert "not finite" in app.finding


def test_the_notation_changes_the_number_and_not_the_model(app):
    for notation, name, value in (("−d²/σ²", "Width σ", 2**0.5), ("−γd²", "Sharpness γ", 0.5)):
        app.press(notation)
        assert float(app.find(f"{name}, typed").text()) == pytest.approx(value, abs=0.01)
        assert app.scene.options.kernel == Rbf(0.5)


def test_weights_and_artificial_examples_are_undoable_edits(app):
    scene, support = app.scene, peer_of(app.scene).support_
    app.press("Design")
    app.press("Mirror ↔")
    np.testing.assert_allclose(app.scene.points[30:], scene.points[np.sort(support)] * (-1, 1))
    app.key("Ctrl+Z")
    app.type("Weight of x₂, typed", "3")
    app.settle()
    stretched = scene.points * (1, 3)
    f = SVC(gamma=0.5, tol=1e-9).fit(stretched, scene.labels).decision_function(stretched)
    np.testing.assert_allclose(app.frame.report.values, f, atol=1e-4)


def test_an_answer_for_another_task_never_stands_in(launch):
    # A change of task would replace the points of an untouched sample.
    own_points = replace(sample("sinc", model="svr"), sample_spec=None)
    app = launch(edits.set_shown(own_points, "eigenfunction", 0), view="spectrum")
    app.press("Classify")
    assert app.session.jobs.ask(plot_jobs.SPECTRUM, app.scene).value is None
    app.settle()
    assert "Eigenfunction 1" in app.words()


def test_a_probe_where_f_overflows_says_so(launch):
    app = launch(replace(sample("circles", kernel=Polynomial(6)), probe=(1e90, 1e90)))
    assert "overflows at the new case" in app.words()


def test_a_colour_bar_keeps_its_scale_after_a_plot_without_one(launch):
    view = large(launch(view="similarity"))
    plot, scene, rect = view.painted.plot, view.plot_scene, QRectF(view.rect())
    width = scene.colour_bar.axis.width()
    scene.arrange(replace(plot, colour_bar=None), rect, view.theme)
    scene.arrange(plot, rect, view.theme)
    assert scene.colour_bar.axis.width() == width > 30


def test_the_similarity_chart_follows_the_axes_of_the_slice(launch):
    app = launch(scene_of_table(patients_csv(30)), view="similarity")
    large(app)
    app.session.edit("Slice", lambda scene: edits.set_plane(scene, along_f=False, columns=(2, 0)))
    axes = large(app).painted.plot.axes
    assert axes is not None
    assert [axis.title for axis in axes] == ["pulse", "age"]


@pytest.mark.parametrize(
    ("name", "switch", "kind"), [("kernels", "margins", Lines), ("rivals", "shading", Image)]
)
def test_small_pictures_follow_the_display_switches(launch, name, switch, kind):
    def n_shapes():
        return sum(isinstance(shape, kind) for shape in large(app).painted.plot.shapes)

    app = launch(sample("moons", 30), view=name)
    before = n_shapes()
    app.session.edit("Hide", lambda scene: edits.set_shown(scene, switch, False))
    assert n_shapes() < before
