"""Nothing freezes the window, and work that is not wanted stops."""

import threading
from dataclasses import replace

import pytest
from PySide6.QtGui import QTextDocument
from PySide6.QtTest import QTest
from shiboken6 import isValid

from svmstudio.app.run import app as application
from svmstudio.classroom.playing import playback
from svmstudio.course.format.lessons import Lesson, Step
from svmstudio.workbench.drawing.shapes import Lines
from svmstudio.workbench.drawing.typesetting import typeset
from tests.support.driver import LEFT, PLAIN
from tests.support.scenes import sample

COSTLY = {
    "nested powers": "x^{" * 20 + "x" + "}" * 20,
    "nested fractions": r"\frac{1}{" * 30 + "x" + "}" * 30,
    "nested roots": r"\sqrt{" * 40 + "x" + "}" * 40,
    "tall brackets": r"\left(\rule{1em}{9999em}\right)",
    "a tall root": r"\sqrt{\rule{1em}{99999em}}",
    "a wide brace": r"\overbrace{\hspace{99999em}}",
    "a huge box": r"\rule{100em}{100em}",
}


@pytest.mark.parametrize("latex", COSTLY.values(), ids=COSTLY)
def test_a_costly_formula_is_shown_as_typed(app, latex):
    playback.begin(app.session, Lesson("t", (Step(sample("xor"), text=f"${latex}$ and $x^2$"),)))
    text = app.find("Lesson text")
    app.until(lambda: "<img" in text.text())
    document = QTextDocument()
    document.setHtml(text.text())
    assert document.toPlainText() == f"${latex}$ and \ufffc"


@pytest.mark.parametrize(
    "latex",
    [
        r"\max_\alpha \sum_{i=1}^n \alpha_i - \frac{1}{2} \sum_{i=1}^n \sum_{j=1}^n \alpha_i "
        r"\alpha_j y_i y_j \exp\left(-\frac{\|x_i - x_j\|^2}{2\sigma^2}\right)",
        r"\begin{pmatrix}9&1&1&1\\1&9&1&1\\1&1&9&1\\1&1&1&9\end{pmatrix}",
        r"\frac{1}{1+e^{-\frac{x_{i_1}^2}{\sqrt{2\sigma_k^2}}}}",
    ],
)
def test_a_lecturer_s_longest_formulas_are_within_the_limit(latex):
    assert typeset(latex).startswith("<svg")


def test_the_cost_limit_holds_wherever_it_is_reached(monkeypatch):
    for limit in range(20_000, 20_400):
        monkeypatch.setattr("svmstudio.workbench.drawing.typesetting._MAX_LINES_RUN", limit)
        assert typeset.__wrapped__("x^{" * 8 + "x" + "}" * 8) == ""


def test_the_interface_thread_never_typesets(app, monkeypatch):
    threads = set()
    monkeypatch.setattr(
        "svmstudio.workbench.drawing.typesetting.typeset",
        lambda _: threads.add(threading.current_thread()) or "",
    )
    app.key("Ctrl+T")
    app.find("Step text").insertPlainText("$x^2$")
    app.until(lambda: "$x^2$" in app.find("Preview").text())
    assert threads and threading.main_thread() not in threads


def test_a_screenshot_waits_for_the_progress_chart(launch, tmp_path):
    app = launch(sample("overlapping", 3000), view="summary")
    app.press("Steps")
    app.key("End")
    app.settle()
    app.session.set_layout(view="progress")
    assert app.frame.timeline.length > 1
    assert not app.session.progress_charted
    application.save_screenshot(app.window, tmp_path / "out.png")
    assert app.frame.progress.steps[-1] == app.frame.timeline.length
    assert any(isinstance(shape, Lines) for shape in app.chart.painted.plot.shapes)


def test_novelty_s_nu_does_not_carry_over_to_a_classifier(app):
    app.press("Novelty")
    assert app.scene.options.nu == 0.1
    app.press("Classify")
    app.choose("Machine", "ν-SVC")
    assert app.scene.options.nu == 0.5


@pytest.mark.parametrize("way_out", ["Pane", "Explain"])
def test_leaving_the_race_stops_it(launch, way_out):
    app = launch(sample("overlapping", 20_000))
    app.press("Race view")
    app.until(lambda: app.session.jobs.running("race"))
    app.press(way_out)
    app.until(lambda: not app.session.jobs.running("race"))
    app.until(lambda: not app.all("Progress"))
    race = app.session.jobs.latest("race")
    assert race is None or race.progress < 1


def test_an_edit_stops_a_search_that_it_makes_useless(launch):
    app = launch(sample("overlapping", 1000))
    app.search("Tune by cross-validation")
    assert app.session.jobs.running("tune")
    app.click((0, 2))
    assert not app.session.jobs.running("tune") and "nothing was applied" in app.status


def test_an_enormous_name_is_shown_shortened(launch):
    name = "x" * 120_000
    app = launch(
        replace(sample("clusters"), title=name, classes=(name, "b", "c"), axes=(name, "v"))
    )
    app.session.show_status(name)
    shown = [app.status, app.window.windowTitle(), app.find("Classes shown").itemText(2)]
    assert max(map(len, shown)) <= 1000 and app.scene.classes[0] == name


def test_a_drag_of_many_points_is_drafted_and_then_drawn_in_full(launch):
    app = launch(sample("moons", size=3500))
    start = app.scene.points[0]
    app.drag(start, start + 0.5, release=False)
    app.until(lambda: app.canvas.painted.plot.draft and app.frame.field.viewport.coarseness > 1)
    QTest.mouseRelease(app.canvas.viewport(), LEFT, PLAIN, app.pixel(start + 0.5))
    app.settle()
    assert not app.canvas.painted.plot.draft and app.frame.field.viewport.coarseness == 1


def test_a_job_s_progress_repaints_only_the_plots_that_asked_for_it(launch):
    app = launch(sample("moons"), view="map")
    chart = app.chart
    canvas_before, chart_before = app.canvas.painted, chart.painted
    app.session.jobs.advanced.emit({"map"})
    app.finish_painting()
    assert app.canvas.painted is canvas_before and chart.painted is not chart_before


def test_a_view_is_deleted_once_another_is_shown(launch):
    app = launch(sample("moons"), view="notes")
    notes = app.find("Notes")
    app.key("F1")
    app.until(lambda: not isValid(notes))
    app.click((0, 2))
    app.menu("Notes")
    app.until(lambda: app.find("Notes").hasFocus())
