"""The controls for the advanced settings, which a newcomer does not need."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from PySide6.QtWidgets import QWidget

from svmstudio.base.parameters import Parameter
from svmstudio.base.wording import shortened
from svmstudio.scene.document import edits
from svmstudio.svm.machines.options import TOLERANCE, WEIGHT, WORKING_SET, Task
from svmstudio.svm.solvers.optimisers import OPTIMISERS
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.widgets.chooser import Chooser
from svmstudio.workbench.widgets.controls import Option, shown_when, switch
from svmstudio.workbench.widgets.layouts import column
from svmstudio.workbench.widgets.number_control import NumberControl
from svmstudio.workbench.widgets.terms import TermLabel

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

    return column(
        shown_when(
            session,
            _class_weight_controls(session),
            lambda: session.scene.machine.weighted and session.scene.task == Task.CLASSIFY,
        ),
        shown_when(
            session,
            _option_chooser(
                session, "offset", "Offset b", "Choose how the constant term enters f.", offsets
            ),
            lambda: len(offsets()) > 1,
        ),
        shown_when(
            session,
            _option_chooser(
                session,
                "solver",
                "Optimiser",
                "Choose the solver. They all reach the same optimum.",
                optimisers,
            ),
            runs_on_smo,
        ),
        shown_when(
            session,
            _option_number_control(session, WORKING_SET),
            lambda: session.scene.options.solver in ("chunking", "decomposition"),
        ),
        shown_when(session, _option_number_control(session, TOLERANCE), runs_on_smo),
    )


def _option_chooser(
    session: Session, name: str, title: str, tip: str, options: Callable[[], list[Option]]
) -> QWidget:
    chooser = Chooser(
        session,
        title,
        tip,
        options,
        lambda: getattr(session.scene.options, name),
        lambda value: session.edit(
            f"Change {title}", lambda scene: edits.set_options(scene, **{name: value})
        ),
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

    def weight() -> float:
        weights = session.scene.requested_options.class_weight
        return (
            weights.get(session.state.pointer.active_class, 1.0)
            if isinstance(weights, Mapping)
            else 1.0
        )

    def parameter() -> Parameter:
        name = shortened(session.scene.classes[session.state.pointer.active_class], 20)
        return replace(
            WEIGHT,
            title=f"Weight of class {name}",
            help=f"{WEIGHT.help} Choose a class above to set its weight.",
        )

    return column(
        switch(
            session,
            "Balance the classes",
            "Give a smaller class a larger weight.",
            balanced,
            lambda on: session.edit(
                "Balance the classes",
                lambda scene: edits.set_options(scene, class_weight="balanced" if on else None),
            ),
            "class-weight",
        ),
        shown_when(
            session,
            NumberControl(
                session,
                parameter,
                weight,
                lambda scene, value: edits.set_weight(
                    scene, session.state.pointer.active_class, value
                ),
            ),
            lambda: not balanced(),
        ),
    )
