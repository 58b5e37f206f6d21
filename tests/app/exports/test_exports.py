import csv
import json
import re
import runpy
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from PySide6.QtGui import QGuiApplication, QImage
from sklearn.decomposition import PCA
from sklearn.preprocessing import scale

from svmstudio.app.cli.main import main
from svmstudio.app.exports import pictures
from svmstudio.app.exports.pdf_pages import PdfPages
from svmstudio.base import InputError
from svmstudio.data.columns.reloading import hold_out
from svmstudio.data.samples.starting import opening_scene
from svmstudio.data.scene_files.scenes import scene_file
from svmstudio.scene.document import edits
from svmstudio.scene.document.projection import Projection
from svmstudio.scene.engine.animation import sweep_animation
from svmstudio.scene.solved.field import Viewport
from svmstudio.svm.machines.scaling import Scale
from svmstudio.workbench.drawing.export import ExportSize, pixels_of
from svmstudio.workbench.drawing.shapes import Segments, Text
from tests.support.exporting import export
from tests.support.scenes import sample
from tests.support.tables import patients_csv, scene_of_table

SVG = "{http://www.w3.org/2000/svg}"


def test_a_png_matches_the_screen(app, tmp_path):
    export(app, tmp_path / "a.png", "PNG picture", size=app.canvas.size().toTuple())
    app.settle()
    area = app.canvas.painted.layout.area.adjusted(0, 0, 0, -40).toRect().getCoords()
    saved, screen = Image.open(tmp_path / "a.png"), pixels_of(app.canvas.grab().toImage())
    assert saved.size == screen.size
    assert np.abs(np.array(saved.crop(area), float) - np.array(screen.crop(area))).mean() < 8


def test_another_shape_is_shaded_to_its_edges(launch, tmp_path):
    app = launch(
        edits.set_kernel(scene := sample("separable"), edits.kernel_named(scene, "linear"))
    )
    export(app, tmp_path / "wide.png", "PNG picture", size=(2400, 600))
    saved = Image.open(tmp_path / "wide.png")
    left, right = saved.getpixel((90, 300)), saved.getpixel((2380, 300))
    assert saved.size == (2400, 600) and left[2] > left[0] + 30 and right[0] > right[2] + 30


def test_an_svg_has_curves_and_keeps_labels_as_text(launch, tmp_path):
    name = "<script>&\x01</text>"
    app = launch(replace(sample("moons"), classes=(name, "B")))
    export(app, tmp_path / "a.svg", "SVG drawing")
    root = ElementTree.parse(tmp_path / "a.svg").getroot()
    assert name.replace("\x01", " ") in [text.text.strip() for text in root.iter(f"{SVG}text")]
    assert len(list(root.iter(f"{SVG}path"))) > 90 and not list(root.iter(f"{SVG}script"))


def test_an_svg_does_not_clip_its_legend(launch, tmp_path):
    export(launch(sample("moons"), labels=False), tmp_path / "a.svg", "SVG drawing")
    root = ElementTree.parse(tmp_path / "a.svg").getroot()
    clips = {f"url(#{clip.get('id')})": clip[0].get("d") for clip in root.iter(f"{SVG}clipPath")}
    (group,) = [
        group
        for group in root.iter(f"{SVG}g")
        if group.get("clip-path") and "boundary" in "".join(group.itertext())
    ]
    corners = np.array(re.findall("[0-9.]+", clips[group.get("clip-path")]), float).reshape(-1, 2)
    assert corners[:, 1].max() > 0.98 * float(root.get("viewBox").split()[3])


def test_a_chart_exports_as_a_pdf_with_no_picture_in_it(launch, tmp_path):
    export(launch(view="progress"), tmp_path / "a.pdf", "PDF page", "Objectives chart")
    content = (tmp_path / "a.pdf").read_bytes()
    assert content.startswith(b"%PDF") and b"/Font" in content and b"/Subtype /Image" not in content


@pytest.mark.parametrize(
    "form", ["GIF of the model settling", "GIF of the solver's run", "GIF of a sweep of C"]
)
def test_an_animation_moves(launch, tmp_path, form):
    export(launch(sample("moons", 30)), tmp_path / "a.gif", form, size=(280, 200))
    with Image.open(tmp_path / "a.gif") as film:
        assert film.size == (280, 200) and film.n_frames > 12


def test_a_sweep_of_c_keeps_changing_until_its_last_frame():
    scene = sample("moons", 30)
    shots = filter(None, sweep_animation(scene, Viewport(scene.view, 40, 40)))
    values = np.array([shot.frame.report.values for shot in shots])
    assert len(values) == 60 and (np.abs(np.diff(values, axis=0)).max(axis=1) > 1e-4).sum() > 56


def test_a_stopped_animation_writes_nothing(app, tmp_path):
    export(app, tmp_path / "a.gif", "GIF of a sweep of C", size=(2000, 2000), wait=False)
    app.until(lambda: app.all("Stop"))
    app.press("Stop")
    assert "not written" in app.status and not list(tmp_path.iterdir())


def test_a_folder_that_is_gone_is_refused(app, tmp_path):
    app.session.set_files(saved_as={app.scene.dataset_id: tmp_path / "gone" / "a.json"})
    app.key("Ctrl+S")
    app.until(lambda: "folder does not exist" in app.status)


def test_results_are_finished_and_of_all_classes_wherever_the_playback_is(launch, tmp_path):
    app = launch(edits.set_scale(replace(sample("clusters"), focus=(0, 1)), Scale.STANDARD))
    app.key("Home")
    app.menu("Points with α")
    app.answer(tmp_path / "a.csv")
    app.until(lambda: "Saved a.csv" in app.status)
    rows = list(csv.DictReader((tmp_path / "a.csv").read_text("utf-8-sig").splitlines()))
    assert len(rows) == 90 and max(float(row["alpha (C against B)"]) for row in rows) > 0
    app.menu("Copy as a scikit-learn script")
    app.until(lambda: "Copied a script" in app.status)
    (tmp_path / "a.py").write_text(QGuiApplication.clipboard().text(), "utf-8")
    predicted = runpy.run_path(str(tmp_path / "a.py"))["model"].predict(app.scene.points)
    assert predicted.tolist() == [app.scene.classes[k] for k in app.scene.labels]


@pytest.mark.parametrize("label", ["outcome", "pressure"])
def test_the_script_scores_the_test_points_as_the_window_does(launch, tmp_path, capsys, label):
    app = launch(hold_out(scene_of_table(patients_csv(80), "all", label)))
    app.menu("Copy as a scikit-learn script")
    app.until(lambda: "Copied a script" in app.status)
    (tmp_path / "a.py").write_text(QGuiApplication.clipboard().text(), "utf-8")
    runpy.run_path(str(tmp_path / "a.py"))
    title, score = capsys.readouterr().out.splitlines()[-1].split(":")
    error = app.frame.metrics.test_error
    expected = {"Test accuracy": 1 - error, "Test RMSE": error}[title]
    assert float(score) == pytest.approx(expected, rel=1e-3)


def test_copy_and_paste(app):
    app.key("Ctrl+C")
    app.until(lambda: "Copied the picture" in app.status)
    assert QGuiApplication.clipboard().image().width() == 2 * app.canvas.width()
    app.key("J", "Ctrl+C", "Ctrl+V")
    assert app.scene.points[90].tolist() == app.scene.points[0].tolist()
    QGuiApplication.clipboard().setText("u\tv\tkind\n1,5\t2\toak\n3,5\t4\telm\n5,5\t7\toak\n")
    app.key("Ctrl+V")
    app.until(lambda: app.scene.axes == ("u", "v"))
    assert app.scene.points[:, 0].tolist() == [1.5, 3.5, 5.5]
    app.key("Ctrl+Z")
    assert len(app.scene.points) == 91


def test_wide_data_is_shown_by_its_principal_components(app):
    app.press("Samples")
    app.press("Iris")
    assert "Fisher" in app.status and app.scene.counts == [50, 50, 50]
    app.menu("Table")
    app.press("Principal components")
    app.until(lambda: app.scene.axes[0] == "component 1 (73% of variance)")
    table = np.column_stack([column.numbers for column in app.scene.source.table.columns[:4]])
    np.testing.assert_allclose(abs(app.scene.points), abs(PCA(2).fit_transform(scale(table))), 1e-6)


def test_the_components_of_a_large_table():
    random = np.random.default_rng(0)
    table = random.normal(size=(350, 2)) * (3, 2) @ random.normal(size=(2, 400)) + random.normal(
        size=(350, 400)
    )
    peer = PCA(2, svd_solver="full").fit(scale(table))
    assert Projection.of(table).shares == pytest.approx(peer.explained_variance_ratio_)


def test_the_command_trains_on_a_scene_and_draws_it(qapp, tmp_path, capsys):
    scene = edits.set_scale(
        edits.set_weight(sample("moons", C=7.0, tol=1e-9), 1, 3.0), Scale.STANDARD
    )
    (tmp_path / "a.json").write_bytes(scene_file(scene))
    table = "".join(
        f"{x!r},{y!r},{k}\n" for (x, y), k in zip(scene.points.tolist(), scene.labels, strict=True)
    )
    (tmp_path / "a.csv").write_text(table)
    outputs = ["--figure", str(tmp_path / "a.png"), "--save-model", str(tmp_path / "a.model")]
    flags = ["--scale", "standard", "--class-weight", "1=3", "--tol", "1e-9"]
    figures = []
    for words in ([str(tmp_path / "a.json"), *outputs], [str(tmp_path / "a.csv"), *flags]):
        assert main(["fit", *words, "-C", "2", "--json"]) == 0
        figures.append(json.loads(capsys.readouterr().out)["dual_objective"])
    assert figures[0] == pytest.approx(figures[1])
    with Image.open(tmp_path / "a.png") as figure:
        assert figure.size == (1600, 1200) and len(figure.getcolors(10**6)) > 500
    assert (tmp_path / "a.model").read_text().startswith("svm_type c_svc")


def test_a_figure_of_three_features_is_drawn_along_f(tmp_path):
    (tmp_path / "a.csv").write_text("a,b,c,k\n1,2,3,x\n4,5,7,y\n2,9,1,x\n")
    assert main(["fit", str(tmp_path / "a.csv"), "--figure", str(tmp_path / "a.svg")]) == 0
    assert "score f, from 3 features" in (tmp_path / "a.svg").read_text()


def test_an_animation_that_cannot_be_painted_ends_with_its_error(app, tmp_path, monkeypatch):
    def refuse(*_, **__):
        raise InputError("This cannot be painted.")

    monkeypatch.setattr("svmstudio.app.exports.animations.raster", refuse)
    export(app, tmp_path / "a.gif", "GIF of a sweep of C", size=(280, 200), wait=False)
    app.until(lambda: app.status == "This cannot be painted.")
    assert not list(tmp_path.iterdir())


def test_labels_lie_where_they_do_at_any_magnification(launch, monkeypatch):
    app, plots = launch(opening_scene(), view="summary"), []
    monkeypatch.setattr(pictures.export, "raster", lambda plot, *_: plots.append(plot) or QImage())
    for zoom in (1, 3):
        pictures.copy_figure(app.canvas, ExportSize(700 * zoom, 600 * zoom, zoom))
        app.until(lambda zoom=zoom: len(plots) > zoom // 2)
    for plot in plots:
        labels = {each.text: each.position for each in plot.shapes if isinstance(each, Text)}
        ends = [(s.starts, s.ends) for s in plot.shapes if isinstance(s, Segments)][-1]
        assert {"boundary", "margin", "support vector"} <= labels.keys()
        assert 16 < np.linalg.norm(np.subtract(*ends)) / plot.view.size[1] * 500 < 100


def test_a_wide_table_stays_on_its_page(qapp):
    header = [f"validation{k}" for k in range(13)]
    with PdfPages("A table") as pages:
        pages.add_table([header, ["10.3951"] * 13])
        assert pages._text.idealWidth() <= pages._body.width()
