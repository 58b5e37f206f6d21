"""The inspector's Kernel tab covers feature space, Mercer's condition and custom kernels."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QWidget

from svmstudio.kernels import Formula, Rbf
from svmstudio.kernels.rbf import NOTATIONS
from svmstudio.machines.options import Task
from svmstudio.scene import priors
from svmstudio.session import job_requests
from svmstudio.session.commands import editing
from svmstudio.session.session import Session
from svmstudio.ui.views import kernel_charts as charts
from svmstudio.ui.views.chart_view import side_view_button, small_chart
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
from svmstudio.ui.widgets.layouts import STRETCH, column, label, row, scrolling, set_accessible_text
from svmstudio.ui.widgets.number_control import Entry, NumberControl


def kernel_tab(session: Session) -> QWidget:
    def verdict() -> str:
        spectrum = job_requests.spectrum(session).value
        return (
            spectrum.verdict()
            if spectrum
            else "Mercer's condition is tested on the eigenvalues of K."
        )

    def layer_switch(name: str, text: str, tip: str) -> QWidget:
        return switch(
            session,
            text,
            tip,
            lambda: getattr(session.scene.show, name),
            partial(editing.set_shown, session, name),
        )

    probe = button(
        "Probe",
        "Put a probe on the canvas, and see each support vector's vote. (?)",
        partial(editing.toggle_probe, session),
        "tight",
    )
    content = column(
        row(
            shown_when(
                session,
                side_view_button(session, "lift", "3D lift", charts.LIFT.help),
                lambda: charts.LIFT.applies(session.scene),
            ),
            side_view_button(
                session, "features", "φ and w", "The features, w and the polynomial f, written out."
            ),
            checked_when(session, probe, lambda: session.scene.probe),
            side_view_button(session, "network", "Network", charts.NETWORK.help),
            spacing=4,
        ),
        label("Your own kernel, in dot, dist, x1, x2, z1, z2", "heading", wrap=True),
        _formula_entry(session),
        small_chart(session, charts.GRAM),
        small_chart(session, charts.SPECTRUM),
        live_label(session, verdict, "card", lazy=True),
        label("When one point is selected", "heading"),
        row(
            layer_switch(
                "bump", "Show K(xᵢ, ·)", "Shade the canvas by the kernel around the selected point."
            ),
            layer_switch(
                "ghost",
                "Leave it out",
                "Ghost the boundary that would result without the selected point.",
            ),
        ),
        shown_when(
            session,
            _notation_selector(session),
            lambda: isinstance(session.scene.options.kernel, Rbf),
        ),
        label("Prior knowledge", "heading"),
        _axis_weight_control(session, 0),
        shown_when(
            session, _axis_weight_control(session, 1), lambda: session.scene.task != Task.REGRESS
        ),
        _artificial_examples(session),
        STRETCH,
        spacing=4,
        margins=(8, 4, 10, 4),
    )
    return scrolling(content)


def _formula_entry(session: Session) -> QWidget:
    def text() -> str:
        kernels = (session.scene.requested_options.kernel, *session.scene.other_kernels)
        return next((kernel.text for kernel in kernels if isinstance(kernel, Formula)), "")

    entry = Entry(session, text, partial(editing.set_formula, session), keep_rejected_text=True)
    entry.returnPressed.connect(lambda: entry.isModified() or editing.set_formula(session, text()))
    entry.setPlaceholderText("exp(-dist) + (dot + 1)^2")
    set_accessible_text(
        entry,
        "Your own kernel",
        "dot is x·z and dist is ‖x−z‖. Use + − * / ^ and exp, log, sqrt, abs, tanh, sin, "
        "cos, min and max. Sums and products of kernels are kernels.",
    )
    return entry


def _notation_selector(session: Session) -> QWidget:
    options = [
        Option(name, notation.short, "Only the notation changes; the model stays.")
        for name, notation in NOTATIONS.items()
    ]
    buttons = Segmented(
        session,
        options,
        lambda: session.scene.show.notation,
        partial(editing.set_shown, session, "notation"),
        "tight",
    )
    return column(label("How the RBF width is written", "heading"), buttons, spacing=4)


def _axis_weight_control(session: Session, axis: int) -> QWidget:
    return NumberControl(
        session,
        lambda: replace(
            priors.AXIS_WEIGHT, title=f"Weight of {session.scene.axis_names[axis][:14]}"
        ),
        lambda: session.scene.axis_weights[axis],
        lambda scene, value: priors.set_axis_weight(scene, axis, value),
    )


def _artificial_examples(session: Session) -> QWidget:
    def ready() -> bool:
        frame = session.current_frame
        return bool(frame and frame.report and frame.timeline.finished)

    def copy_button(text: str, tip: str, axis: int, mirror: bool) -> QWidget:
        widget = button(
            text,
            f"Add {tip} copies of the support vectors, as artificial examples.",
            partial(editing.add_artificial, session, axis, mirror),
            "tight",
        )
        return enabled_when(session, widget, ready)

    def is_available() -> bool:
        return session.scene.on_smo and session.scene.task != Task.REGRESS

    buttons = row(
        copy_button("Shift ↔", "left and right shifted", axis=0, mirror=False),
        copy_button("Shift ↕", "up and down shifted", axis=1, mirror=False),
        copy_button("Mirror ↔", "left-right mirrored", axis=0, mirror=True),
        copy_button("Mirror ↕", "upside-down", axis=1, mirror=True),
        spacing=4,
    )
    return shown_when(
        session,
        column(label("Add copies of the support vectors:", "hint"), buttons, spacing=3),
        is_available,
    )
