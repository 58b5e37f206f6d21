"""The inspector's Kernel tab starts from similarity, and leads on to feature space."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QWidget

from svmstudio.base import shortened
from svmstudio.scene.document import priors
from svmstudio.scene.document.scene import Scene
from svmstudio.svm.kernels import Formula, Rbf
from svmstudio.svm.kernels.rbf import NOTATIONS
from svmstudio.svm.machines.options import Task
from svmstudio.views.kernel.features import FEATURES
from svmstudio.views.kernel.gram import EIGENVALUES, GRAM
from svmstudio.views.kernel.lift import LIFT
from svmstudio.views.kernel.network import NETWORK
from svmstudio.views.kernel.similarity import SIMILARITY
from svmstudio.workbench.charts.chart_view import side_view_button, small_chart
from svmstudio.workbench.commands import editing, predicting
from svmstudio.workbench.session import plot_jobs
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.widgets.bindings import (
    checked_when,
    display_link,
    enabled_when,
    shown_when,
)
from svmstudio.workbench.widgets.controls import Option, Segmented, button, live_label, switch
from svmstudio.workbench.widgets.layouts import (
    STRETCH,
    column,
    label,
    row,
    scrolling,
    set_accessible_text,
)
from svmstudio.workbench.widgets.number_control import Entry, NumberControl
from svmstudio.workbench.widgets.terms import TermLabel


def _use_of_similarity(scene: Scene) -> str:
    if scene.task == Task.CLASSIFY and scene.on_smo:
        return (
            "At any position, each support vector votes for its own class, and its vote grows "
            "with its similarity. The votes and a fixed offset decide the class."
        )
    return (
        "Each point influences the positions that are similar to it, so the kernel decides the "
        "shape of the solution."
    )


def kernel_tab(session: Session) -> QWidget:
    def introduction() -> str:
        return (
            f"A kernel says how similar two points are. {_use_of_similarity(session.scene)} "
            f"{session.scene.options.kernel.help}"
        )

    def verdict() -> str:
        spectrum = session.jobs.ask(plot_jobs.SPECTRUM, session.scene).recent
        return spectrum.verdict() if spectrum else "Mercer's condition is being tested…"

    def heading(text: str) -> QWidget:
        return TermLabel(session, text, "heading")

    tip = "Shade the plot by the similarity to the selected point."
    shade = switch(session, "Shade the main plot too", tip, *display_link(session, "bump"))
    selection_hint = TermLabel(session, SIMILARITY.hint, "hint")
    content = column(
        live_label(session, introduction),
        small_chart(session, SIMILARITY),
        shown_when(session, selection_hint, lambda: len(session.selection) != 1),
        shown_when(session, shade, lambda: len(session.selection) == 1),
        heading("Look deeper"),
        _view_buttons(session),
        small_chart(session, GRAM),
        small_chart(session, EIGENVALUES),
        live_label(session, verdict, "card", lazy=True),
        heading("Type your own kernel"),
        _formula_entry(session),
        TermLabel(session, "Use dot, dist, x1, x2, z1 and z2.", "hint"),
        _notation_selector(session),
        heading("Build in what you know"),
        _axis_weight_control(session, 0),
        shown_when(
            session, _axis_weight_control(session, 1), lambda: session.scene.task != Task.REGRESS
        ),
        _artificial_examples(session),
        STRETCH,
        spacing=5,
        margins=(4, 4, 8, 4),
    )
    return scrolling(content)


def _view_buttons(session: Session) -> QWidget:
    lift = side_view_button(session, LIFT, "Lift", "See the points rise into feature space.")
    features = side_view_button(
        session, FEATURES, "Features", "See the features φ, w and f written out."
    )
    probe = button(
        "New case", "Put a new case on the plot, and see each support vector's vote. (?)",
        partial(predicting.toggle_probe, session), "tight",
    )  # fmt: skip
    return row(
        shown_when(session, lift, lambda: LIFT.applies(session.scene)),
        features,
        checked_when(session, probe, lambda: session.scene.probe),
        side_view_button(session, NETWORK, "Network", "See a prediction as a neural network."),
        spacing=3,
    )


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
        Option(name, notation.short, "This changes only the notation, not the model.")
        for name, notation in NOTATIONS.items()
    ]
    buttons = Segmented(session, options, *display_link(session, "notation"), "tight")
    selector = column(label("How the RBF width is written", "heading"), buttons, spacing=4)
    return shown_when(session, selector, lambda: isinstance(session.scene.options.kernel, Rbf))


def _axis_weight_control(session: Session, axis: int) -> QWidget:
    return NumberControl(
        session,
        lambda: replace(
            priors.AXIS_WEIGHT,
            title=f"Weight of {shortened(session.scene.plotted_names[axis], 20)}",
        ),
        lambda: session.scene.column_weights[session.scene.plotted[axis]],
        lambda scene, value: priors.set_axis_weight(scene, scene.plotted[axis], value),
    )


def _artificial_examples(session: Session) -> QWidget:
    def ready() -> bool:
        frame = session.current_frame
        return bool(frame and frame.report and frame.timeline.finished)

    def copy_buttons(verb: str, participle: str, mirror: bool) -> QWidget:
        buttons = []
        for axis, (arrow, direction) in enumerate((("↔", "horizontally"), ("↕", "vertically"))):
            copies = f"{direction} {participle} copies of the support vectors"
            tip = f"Add {copies}, as artificial examples."
            add = partial(editing.add_artificial, session, axis, mirror)
            buttons.append(
                enabled_when(session, button(f"{verb} {arrow}", tip, add, "tight"), ready)
            )
        return row(*buttons)

    def is_available() -> bool:
        scene = session.scene
        return scene.on_smo and scene.task != Task.REGRESS and not scene.along_f

    buttons = column(
        copy_buttons("Shift", "shifted", mirror=False),
        copy_buttons("Mirror", "mirrored", mirror=True),
    )
    heading = TermLabel(session, "Add copies of the support vectors:", "hint")
    return shown_when(session, column(heading, buttons, spacing=3), is_available)
