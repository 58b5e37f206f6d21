"""The slim bar that stands in for the panels while presenting."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from svmstudio.kernels import KERNELS, featured_kernels
from svmstudio.session.commands import editing
from svmstudio.session.session import Studio
from svmstudio.ui.panels.model_controls import kernel_parameters, machine_parameters
from svmstudio.ui.panels.playback_bar import Transport
from svmstudio.ui.widgets.controls import Chooser, Option, follow, icon_button
from svmstudio.ui.widgets.layouts import row


def present_bar(studio: Studio, leave: Callable[[], object]) -> QWidget:
    def kernels() -> list[Option]:
        own = studio.scene.options.kernel
        titles = {name: KERNELS[name].title for name in featured_kernels()} | {own.name: own.title}
        return [Option(name, title) for name, title in titles.items()]

    kernel = Chooser(
        studio,
        "Kernel",
        "The kernel. (K)",
        kernels,
        lambda: studio.scene.options.kernel.name,
        partial(editing.set_kernel, studio),
    )
    follow(studio, lambda: kernel.setFixedWidth(studio.theme.px(100)))
    sliders = [*kernel_parameters(studio, compact=True), *machine_parameters(studio, compact=True)]
    return row(
        kernel,
        *((slider, 3) for slider in sliders),
        (Transport(studio), 5),
        icon_button(studio, "close", "Stop presenting", "Stop presenting. (Esc)", leave, "flat"),
        spacing=10,
        margins=(10, 2, 8, 0),
    )
