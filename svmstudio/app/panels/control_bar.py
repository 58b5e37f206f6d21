"""The slim bar under the plot, which stands in for the left panel in a lesson or a presentation."""

from PySide6.QtWidgets import QWidget

from svmstudio.app.panels.model_controls import kernel_link, kernel_parameters, machine_parameters
from svmstudio.app.panels.playback_bar import PlaybackBar
from svmstudio.course.format.staging import CONTROLS
from svmstudio.course.rules.locks import is_locked
from svmstudio.svm.kernels import KERNELS, featured_kernels
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.widgets.bindings import scaled, shown_when
from svmstudio.workbench.widgets.chooser import Chooser
from svmstudio.workbench.widgets.controls import Option
from svmstudio.workbench.widgets.layouts import row

# With less, a slider's name would read as the unit of the number before it.
_GAP = 22


def control_bar(session: Session) -> QWidget:
    def kernels() -> list[Option]:
        current = session.scene.options.kernel
        titles = {name: KERNELS[name].title for name in featured_kernels()}
        titles[current.name] = current.title
        return [Option(name, title) for name, title in titles.items()]

    kernel = Chooser(session, "Kernel", "Choose the kernel.", kernels, *kernel_link(session))
    scaled(session, kernel, kernel.setFixedWidth, 100)

    def offered(control: str, widget: QWidget) -> QWidget:
        def is_offered() -> bool:
            position, scene = session.state.playback.lesson, session.scene
            is_free = not (position and is_locked(position.step, control))
            is_empty = control == "kernel_settings" and not scene.options.kernel.parameters
            return session.state.staging.offers(control) and is_free and not is_empty

        return shown_when(session, widget, is_offered)

    bar = row(
        offered("kernel", kernel),
        (offered("kernel_settings", row(*kernel_parameters(session, compact=True))), 3),
        (offered("settings", row(*machine_parameters(session, compact=True), spacing=_GAP)), 4),
        (offered("solver", PlaybackBar(session)), 4),
        spacing=_GAP,
        margins=(8, 2, 0, 0),
    )
    scaled(session, bar, bar.setFixedHeight, 38)
    return bar


def needs_control_bar(session: Session) -> bool:
    """Tell whether any stage of the step has a control. The bar then keeps its room throughout."""
    position = session.state.playback.lesson
    if position is None or not session.state.has_control_bar:
        return session.state.has_control_bar
    stagings = [snapshot.staging for snapshot in position.step.snapshots]
    return any(each.offers(name) for each in stagings for name in CONTROLS if name != "points")
