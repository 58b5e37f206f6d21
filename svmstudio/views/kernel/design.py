"""Offer the ways to design a kernel: a formula, weights of features, and artificial copies."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QWidget

from svmstudio.base import shortened
from svmstudio.scene.document import priors
from svmstudio.svm.kernels import Formula
from svmstudio.svm.machines.options import Task
from svmstudio.workbench.commands import editing
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.widgets.bindings import enabled_when, shown_when
from svmstudio.workbench.widgets.controls import button
from svmstudio.workbench.widgets.entry import Entry
from svmstudio.workbench.widgets.layouts import column, row, set_accessible_text
from svmstudio.workbench.widgets.number_control import NumberControl
from svmstudio.workbench.widgets.terms import TermLabel


def kernel_design(session: Session) -> QWidget:
    return column(
        TermLabel(session, "Type your own kernel", "heading"),
        _formula_entry(session),
        TermLabel(session, "Use dot, dist, x1, x2, z1 and z2.", "hint"),
        TermLabel(session, "Build in what you know", "heading"),
        _axis_weight_control(session, 0),
        shown_when(
            session, _axis_weight_control(session, 1), lambda: session.scene.task != Task.REGRESS
        ),
        _artificial_examples(session),
        spacing=5,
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
