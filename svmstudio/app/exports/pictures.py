"""Export the canvas or a chart as a picture, to a file or to the clipboard."""

from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject, QTimer
from PySide6.QtGui import QGuiApplication

from svmstudio.base import InputError, Sliced
from svmstudio.base.slices import awaited
from svmstudio.data.writers.atomic import write_atomically
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.solved.field import Viewport
from svmstudio.views.table import shown_section
from svmstudio.workbench.canvas.layers import canvas_plot
from svmstudio.workbench.charts.chart_view import ChartView
from svmstudio.workbench.drawing import export
from svmstudio.workbench.drawing.export import ExportSize
from svmstudio.workbench.drawing.picture import blank_picture
from svmstudio.workbench.drawing.plots import Plot
from svmstudio.workbench.session.one_off_jobs import run_job
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.widgets.plot_view import PlotView

# A small chart is laid out at least this large, so that its text is not huge when enlarged.
_MIN_WIDTH, _MIN_HEIGHT = 560, 380


def natural_size(view: PlotView) -> tuple[int, int]:
    return max(view.width(), _MIN_WIDTH), max(view.height(), _MIN_HEIGHT)


def sheet_for(view: PlotView, size: tuple[int, int] | None = None) -> ExportSize:
    """Return an export sheet of the given size in pixels, or of twice the view's natural size."""
    width, height = natural_size(view)
    sheet_width, sheet_height = size or (2 * width, 2 * height)
    return ExportSize(sheet_width, sheet_height, min(sheet_width / width, sheet_height / height))


def save_figure(view: PlotView, sheet: ExportSize, path: Path) -> None:
    session = view.session
    try:
        kind = export.kind_of(path)
    except InputError as error:
        session.show_status(str(error), warning=True)
        return

    # The job starts now, so that quitting waits for it while the picture is still being computed.
    painted: Future[Callable[[], bytes]] = Future()

    def write() -> Sliced[None]:
        content = yield from awaited(painted)
        write_atomically(path, content())

    def paint(plot: Plot) -> None:
        try:
            painted.set_result(export.render_to_encoder(plot, sheet, view.theme, kind))
        except Exception as error:
            painted.set_exception(error)

    run_job(session, write, lambda _: session.show_status(f"Saved {path.name}."), writes=path)
    _capture(view, sheet, paint)


def copy_figure(view: PlotView, sheet: ExportSize | None = None) -> None:
    output = sheet or sheet_for(view)

    def copy(plot: Plot) -> None:
        QGuiApplication.clipboard().setImage(export.raster(plot, output, view.theme))
        view.session.show_status(f"Copied the picture, at {output.width} × {output.height} pixels.")

    _capture(view, output, copy)


def _capture(view: PlotView, sheet: ExportSize, on_ready: Callable[[Plot], None]) -> None:
    if isinstance(view, ChartView):
        size = sheet.rect.size().toSize()
        on_ready(view.chart_plot((size.width(), size.height())))
    else:
        _CanvasCapture(view, sheet, on_ready)


class _CanvasCapture(QObject):
    """An object that waits for the canvas's curves to be computed for an export sheet.

    The curves on the screen will not do, because the sheet may have a different shape.
    """

    def __init__(
        self, canvas: PlotView, sheet: ExportSize, on_ready: Callable[[Plot], None]
    ) -> None:
        super().__init__(canvas)
        self._session, self._sheet, self._on_ready = canvas.session, sheet, on_ready
        self._timer = QTimer(self, interval=20)
        self._timer.timeout.connect(self._poll)
        self._timer.start()

    def _viewport(self, scene: Scene) -> Viewport:
        return sheet_viewport(self._session, scene, self._sheet)

    def _poll(self) -> None:
        session = self._session
        if session.viewport_override is None:
            session.override_viewport(self._viewport)
        if session.viewport_override != self._viewport:  # An earlier export is still using it.
            return
        plot = canvas_plot(session, shown_section(session), session.theme, for_export=True)
        if session.caught_up and not session.jobs.computing_picture:
            self._timer.stop()
            self.deleteLater()
            session.override_viewport(None)
            timeline = session.frame.timeline if session.frame else None
            if timeline and not timeline.finished:
                state = f"the solver is at step {timeline.step:,}"
                state = "the model is still settling" if timeline.is_settling else state
                plot = replace(plot, caption=f"Unfinished: {state}.")
            self._on_ready(plot)


def sheet_viewport(
    session: Session, scene: Scene, sheet: ExportSize, caption: str = ""
) -> Viewport:
    """Return the viewport in which to compute the curves for an export sheet.

    It is a little wider than the sheet shows, because a caption may still change the shape.
    """
    blank = replace(blank_picture(scene, session.theme, for_export=True), caption=caption)
    viewport = sheet.viewport(blank, session.theme)
    return replace(viewport, view=viewport.view.zoomed(0.92, viewport.view.centre))
