"""The controls for the advanced settings, which a newcomer does not need."""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QWidget

from svmstudio.app.panels.model_controls import machine_chooser, more_kernels, unless_locked
from svmstudio.base import shortened
from svmstudio.base.parameters import Parameter
from svmstudio.classroom.writing import authoring
from svmstudio.scene.document import edits
from svmstudio.scene.document.scene import Scene
from svmstudio.svm.kernels import Rbf
from svmstudio.svm.kernels.rbf import NOTATIONS
from svmstudio.svm.machines.options import TOLERANCE, WEIGHT, WORKING_SET, Task
from svmstudio.svm.machines.scaling import Scale
from svmstudio.svm.solvers.optimisers import OPTIMISERS
from svmstudio.workbench.commands import editing
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.widgets.bindings import shown_when
from svmstudio.workbench.widgets.chooser import Chooser
from svmstudio.workbench.widgets.controls import Option, Segmented, switch
from svmstudio.workbench.widgets.layouts import column, label
from svmstudio.workbench.widgets.number_control import NumberControl
from svmstudio.workbench.widgets.terms import TermLabel, defined

_OFFSETS = {
    "free": Option("free", "Free", "b costs nothing, which gives the constraint Σαy = 0."),
    "absorbed": Option(
        "absorbed", "Absorbed, K + 1", "b is one more weight, and is penalised like w."
    ),
    "none": Option("none", "None, b = 0", "The plane passes through the origin of feature space."),
}


def more_options(session: Session) -> QWidget:
    def runs_on_smo() -> bool:
        return session.scene.on_smo

    def optimisers() -> list[Option]:
        allowed = session.scene.machine.solvers(session.scene.options)
        return [Option(name, OPTIMISERS[name].title, OPTIMISERS[name].help) for name in allowed]

    def offsets() -> list[Option]:
        return [_OFFSETS[name] for name in session.scene.machine.offsets]

    def is_weighted() -> bool:
        return session.scene.machine.weighted and session.scene.task == Task.CLASSIFY

    def has_working_set() -> bool:
        return session.scene.options.solver in ("chunking", "decomposition")

    tip = "Choose how the constant term enters f."
    offset = _option_chooser(session, "offset", "Offset b", tip, offsets)
    tip = "Choose the solver. They all reach the same optimum."
    solver = _option_chooser(session, "solver", "Optimiser", tip, optimisers)
    tip, set_snap = "Make new and moved points land on a grid.", partial(editing.set_snap, session)
    hard_margin = unless_locked(session, "settings", hard_margin_switch(session))
    rest = column(
        shown_when(session, _class_weight_controls(session), is_weighted),
        shown_when(session, offset, lambda: len(offsets()) > 1),
        shown_when(session, solver, runs_on_smo),
        shown_when(session, _option_number_control(session, WORKING_SET), has_working_set),
        shown_when(session, _option_number_control(session, TOLERANCE), runs_on_smo),
    )
    return column(
        unless_locked(session, "model", machine_chooser(session)),
        more_kernels(session),
        _notation_selector(session),
        shown_when(session, hard_margin, lambda: session.scene.machine.hard_margin),
        shown_when(session, scale_chooser(session), lambda: not is_measured(session.scene)),
        switch(session, "Snap to grid", tip, lambda: session.scene.snap, set_snap),
        unless_locked(session, "model", rest),
    )


def _option_chooser(
    session: Session, name: str, title: str, tip: str, options: Callable[[], list[Option]]
) -> QWidget:
    def choose(value: str) -> None:
        session.edit(f"Change {title}", lambda scene: edits.set_options(scene, **{name: value}))

    chooser = Chooser(
        session, title, tip, options, lambda: getattr(session.scene.options, name), choose
    )
    return column(TermLabel(session, title, "name"), chooser, spacing=1)


def _option_number_control(session: Session, parameter: Parameter) -> QWidget:
    return NumberControl(
        session, lambda: parameter, lambda: getattr(session.scene.options, parameter.name),
        lambda scene, value: edits.set_options(scene, **{parameter.name: value}),
    )  # fmt: skip


def _class_weight_controls(session: Session) -> QWidget:
    def balanced() -> bool:
        return session.scene.requested_options.class_weight == "balanced"

    def set_balanced(on: bool) -> None:
        weights = "balanced" if on else None
        session.edit("Balance the classes", partial(edits.set_options, class_weight=weights))

    def weight() -> float:
        weights = session.scene.requested_options.class_weight
        label = session.state.pointer.active_class
        return weights.get(label, 1.0) if isinstance(weights, Mapping) else 1.0

    def with_weight(scene: Scene, value: float) -> Scene:
        return edits.set_weight(scene, session.state.pointer.active_class, value)

    def parameter() -> Parameter:
        name = shortened(session.scene.classes[session.state.pointer.active_class], 20)
        tip = f"{WEIGHT.help} Choose a class above to set its weight."
        return replace(WEIGHT, title=f"Weight of class {name}", help=tip)

    tip = "Give a smaller class a larger weight."
    balance = switch(session, "Balance the classes", tip, balanced, set_balanced, "class-weight")
    own_weight = NumberControl(session, parameter, weight, with_weight)
    return column(balance, shown_when(session, own_weight, lambda: not balanced()))


def is_measured(scene: Scene) -> bool:
    """Tell whether the features have units of their own, so that their scales matter."""
    return bool(scene.axes or scene.wide)


_SCALES = [
    Option(Scale.NONE, "Keep the units", "Give the kernel the features as they are."),
    Option(Scale.STANDARD, "Standardise", "Give each feature mean 0 and standard deviation 1."),
    Option(Scale.RANGE, "Scale to [−1, 1]", "Give each feature the same range, as svm-scale does."),
]


def scale_chooser(session: Session) -> QWidget:
    tip = "Choose how the features are scaled for the kernel. The axes keep their own units."
    chooser = Chooser(
        session,
        "Scaling",
        tip,
        lambda: _SCALES,
        lambda: session.scene.scale,
        partial(editing.set_scale, session),
    )
    return unless_locked(session, "model", defined(session, chooser, "standardise", tip))


def hard_margin_switch(session: Session) -> QWidget:
    def set_hard(on: bool) -> None:
        earlier = (scene.requested_options.C for scene in session.history.earlier())
        penalty = math.inf if on else next(filter(math.isfinite, earlier), 1.0)
        session.edit("Change Penalty C", partial(edits.set_options, C=penalty))

    return switch(
        session, "Hard margin, C = ∞", "Tick this to allow no point inside the margin.",
        lambda: math.isinf(session.scene.options.C), set_hard, "hard-margin",
    )  # fmt: skip


def _notation_selector(session: Session) -> QWidget:
    options = [
        Option(name, notation.short, "This changes only the notation, not the model.")
        for name, notation in NOTATIONS.items()
    ]
    choose = partial(authoring.choose_notation, session)
    buttons = Segmented(session, options, lambda: session.scene.show.notation, choose, "tight")
    selector = column(label("RBF width, as σ or γ", "name"), buttons, spacing=1)
    return shown_when(session, selector, lambda: isinstance(session.scene.options.kernel, Rbf))
