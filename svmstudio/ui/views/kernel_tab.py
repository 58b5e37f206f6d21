"""The inspector's Kernel tab: feature space, Mercer's condition, and a kernel of your own."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QWidget

from svmstudio.kernels import Formula, Rbf
from svmstudio.kernels.rbf import NOTATIONS
from svmstudio.machines.options import Task
from svmstudio.scene import priors
from svmstudio.session import queries
from svmstudio.session.commands import editing
from svmstudio.session.session import Studio
from svmstudio.ui.views import kernel_charts as charts
from svmstudio.ui.views.chart_view import opener, small_chart
from svmstudio.ui.widgets.controls import (
    Option,
    Segmented,
    button,
    checked_when,
    enabled_when,
    live_label,
    shown_when,
    switch,
)
from svmstudio.ui.widgets.layouts import STRETCH, column, describe, label, row, scrolling
from svmstudio.ui.widgets.number_control import Entry, NumberControl


def kernel_tab(studio: Studio) -> QWidget:
    def verdict() -> str:
        found = queries.spectrum(studio).value
        return found.verdict() if found else "Mercer's condition is tested on the eigenvalues of K."

    def lens(name: str, text: str, tip: str) -> QWidget:
        return switch(
            studio,
            text,
            tip,
            lambda: getattr(studio.scene.show, name),
            partial(editing.set_shown, studio, name),
        )

    probe = button(
        "Probe",
        "Put a probe on the canvas, and see each support vector's vote. (?)",
        partial(editing.toggle_probe, studio),
        "tight",
    )
    content = column(
        row(
            shown_when(
                studio,
                opener(studio, "lift", "3D lift", charts.LIFT.help),
                lambda: charts.LIFT.applies(studio.scene),
            ),
            opener(
                studio, "features", "φ and w", "The features, w and the polynomial f, written out."
            ),
            checked_when(studio, probe, lambda: studio.scene.probe),
            opener(studio, "network", "Network", charts.NETWORK.help),
            spacing=4,
        ),
        label("Your own kernel, in dot, dist, x1, x2, z1, z2", "heading", wrap=True),
        _formula(studio),
        small_chart(studio, charts.GRAM),
        small_chart(studio, charts.SPECTRUM),
        live_label(studio, verdict, "card", lazy=True),
        label("When one point is selected", "heading"),
        row(
            lens(
                "bump", "Show K(xᵢ, ·)", "Shade the canvas by the kernel around the selected point."
            ),
            lens(
                "ghost",
                "Leave it out",
                "Ghost the boundary that would result without the selected point.",
            ),
        ),
        shown_when(studio, _notation(studio), lambda: isinstance(studio.scene.options.kernel, Rbf)),
        label("Prior knowledge", "heading"),
        _weight(studio, 0),
        shown_when(studio, _weight(studio, 1), lambda: studio.scene.task != Task.REGRESS),
        _artificial_examples(studio),
        STRETCH,
        spacing=4,
        margins=(8, 4, 10, 4),
    )
    return scrolling(content)


def _formula(studio: Studio) -> QWidget:
    def text() -> str:
        known = (studio.scene.chosen.kernel, *studio.scene.other_kernels)
        return next((kernel.text for kernel in known if isinstance(kernel, Formula)), "")

    entry = Entry(studio, text, partial(editing.set_formula, studio), keeps_refused=True)
    entry.returnPressed.connect(lambda: entry.isModified() or editing.set_formula(studio, text()))
    entry.setPlaceholderText("exp(-dist) + (dot + 1)^2")
    describe(
        entry,
        "Your own kernel",
        "dot is x·z and dist is ‖x−z‖. Use + − * / ^ and exp, log, sqrt, abs, tanh, sin, "
        "cos, min and max. Sums and products of kernels are kernels.",
    )
    return entry


def _notation(studio: Studio) -> QWidget:
    options = [
        Option(name, found.short, "Only the notation changes; the model stays.")
        for name, found in NOTATIONS.items()
    ]
    buttons = Segmented(
        studio,
        options,
        lambda: studio.scene.show.notation,
        partial(editing.set_shown, studio, "notation"),
        "tight",
    )
    return column(label("How the RBF width is written", "heading"), buttons, spacing=4)


def _weight(studio: Studio, axis: int) -> QWidget:
    return NumberControl(
        studio,
        lambda: replace(
            priors.AXIS_WEIGHT, title=f"Weight of {studio.scene.axis_names[axis][:14]}"
        ),
        lambda: studio.scene.axis_weights[axis],
        lambda scene, value: priors.set_axis_weight(scene, axis, value),
    )


def _artificial_examples(studio: Studio) -> QWidget:
    def ready() -> bool:
        frame = studio.current
        return bool(frame and frame.report and frame.timeline.finished)

    def copier(text: str, tip: str, axis: int, mirror: bool) -> QWidget:
        made = button(
            text,
            f"Add {tip} copies of the support vectors, as artificial examples.",
            partial(editing.add_artificial, studio, axis, mirror),
            "tight",
        )
        return enabled_when(studio, made, ready)

    def offered() -> bool:
        return studio.scene.on_smo and studio.scene.task != Task.REGRESS

    buttons = row(
        copier("Shift ↔", "left and right shifted", 0, False),
        copier("Shift ↕", "up and down shifted", 1, False),
        copier("Mirror ↔", "left-right mirrored", 0, True),
        copier("Mirror ↕", "upside-down", 1, True),
        spacing=4,
    )
    return shown_when(
        studio,
        column(label("Add copies of the support vectors:", "hint"), buttons, spacing=3),
        offered,
    )
