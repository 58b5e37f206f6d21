"""The controls for the machine, the kernel and their parameters. Only those in use are shown."""

import math
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from svmstudio.base import number
from svmstudio.base.parameters import Parameter
from svmstudio.scene.document import edits
from svmstudio.scene.document.scene import Scene
from svmstudio.svm.kernels import KERNELS, Linear, Rbf, featured_kernels
from svmstudio.svm.kernels.rbf import NOTATIONS, SIGMA
from svmstudio.svm.machines import table
from svmstudio.svm.machines.data import all_class_pairs
from svmstudio.svm.machines.options import COMPONENTS, EPSILON_TUBE, MULTICLASS, Task
from svmstudio.svm.machines.table import MACHINES
from svmstudio.svm.machines.training import name_of
from svmstudio.workbench.commands import editing
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.widgets.bindings import Link, bind, enabled_when, shown_when
from svmstudio.workbench.widgets.chooser import Chooser
from svmstudio.workbench.widgets.controls import Option, Segmented, button, live_label
from svmstudio.workbench.widgets.layouts import STRETCH, column, label, row
from svmstudio.workbench.widgets.number_control import NumberControl
from svmstudio.workbench.widgets.terms import TermLabel, defined
from svmstudio.workbench.words.glossary import glossary


def model_controls(session: Session) -> QWidget:
    def formula_text() -> str:
        kernel, notation = session.scene.options.kernel, NOTATIONS[session.scene.show.notation]
        return (
            f"<i>K</i> = exp(−{notation.exponent})" if isinstance(kernel, Rbf) else kernel.formula
        )

    formula = live_label(session, formula_text, "formula", rich=True)
    tip = "Keep as many points as this machine can take."
    subsample = button("Keep a random sample", tip, partial(editing.keep_random_sample, session))
    formula.setAlignment(Qt.AlignmentFlag.AlignCenter)

    def shows_formula() -> bool:
        return not isinstance(session.scene.options.kernel, Linear)

    def shape_hint() -> str:
        return {Task.CLASSIFY: "the boundary's shape", Task.REGRESS: "the curve's shape"}.get(
            session.scene.task, ""
        )

    def why_locked() -> str:
        has_settings = bool(session.scene.options.kernel.parameters)
        locks = ["kernel", "settings", *["kernel_settings"] * has_settings]
        locks += ["model"] * session.state.layout.more_options
        is_locked = any(map(session.state.has_lock, locks))
        return "This step has locked the grey settings." if is_locked else ""

    hint = label(role="hint")
    bind(session, hint, lambda: hint.setText(shape_hint()))
    return column(
        shown_when(
            session,
            live_label(session, partial(_unusual_choices, session)),
            partial(_unusual_choices, session),
        ),
        shown_when(session, subsample, partial(editing.too_many_points, session), results=True),
        _class_pair_chooser(session),
        row(TermLabel(session, "Kernel", "name", wrap=False), STRETCH, hint),
        unless_locked(session, "kernel", kernel_buttons(session)),
        shown_when(session, formula, shows_formula),
        *(unless_locked(session, "kernel_settings", each) for each in kernel_parameters(session)),
        *(unless_locked(session, "settings", each) for each in machine_parameters(session)),
        shown_when(session, live_label(session, why_locked, "hint"), why_locked),
    )


def unless_locked(session: Session, lock: str, control: QWidget) -> QWidget:
    return enabled_when(session, control, lambda: not session.state.has_lock(lock))


def _unusual_choices(session: Session) -> str:
    """Name a machine or a kernel that only the folded options would show."""
    scene, kernel = session.scene, session.scene.options.kernel
    names = [] if scene.machine is table.default_machine(scene.task) else [scene.machine.title]
    return ", ".join(names if kernel.featured else [*names, f"{kernel.title} kernel"])


def kernel_buttons(session: Session) -> QWidget:
    def option(name: str) -> Option:
        term = name if name in glossary() else "kernel"
        return Option(name, KERNELS[name].title, KERNELS[name].help, term=term)

    return Segmented(session, list(map(option, featured_kernels())), *kernel_link(session), "tight")


def kernel_link(session: Session) -> Link:
    return lambda: session.scene.options.kernel.name, partial(editing.set_kernel, session)


def more_kernels(session: Session) -> QWidget:
    """Return a combo box of the kernels that have no button of their own."""

    def options() -> list[Option]:
        others = [Option(k.name, k.title, k.help) for k in KERNELS.values() if not k.featured]
        return [Option(None, "More kernels"), *others]

    def chosen() -> str | None:
        kernel = session.scene.options.kernel
        return kernel.name if kernel.name in KERNELS and not kernel.featured else None

    chooser = Chooser(
        session, "More kernels", "Choose a kernel that is used less often.", options, chosen,
        lambda name: editing.set_kernel(session, name) if name else None,
    )  # fmt: skip
    return unless_locked(session, "kernel", chooser)


def kernel_parameters(session: Session, compact: bool = False) -> list[QWidget]:
    """Return a control for each kernel parameter, or only for each kernel's first if `compact`."""
    return [
        _rbf_width_control(session, compact)
        if kernel_class is Rbf
        else _kernel_parameter_control(session, name, parameter, compact)
        for name, kernel_class in KERNELS.items()
        for parameter in kernel_class.parameters[: 1 if compact else None]
    ]


def machine_parameters(session: Session, compact: bool = False) -> list[QWidget]:
    # The window always finds eight components, and the user chooses one to see.
    shown = [parameter for parameter in table.machine_parameters() if parameter is not COMPONENTS]
    return [_machine_parameter_control(session, parameter, compact) for parameter in shown]


def machine_chooser(session: Session) -> QWidget:
    def options() -> list[Option]:
        return [
            Option(m.name, m.title, m.help)
            for m in MACHINES.values()
            if session.scene.task in m.tasks
        ]

    chooser = Chooser(
        session, "Machine", "Choose the learning method.", options,
        lambda: session.scene.options.model,
        lambda name: session.edit("Change the machine", lambda scene: edits.set_model(scene, name)),
    )  # fmt: skip
    return defined(session, chooser, "machine")


def _class_pair_chooser(session: Session) -> QWidget:
    def options() -> list[Option]:
        scene = session.scene
        strategies = [
            Option("ovo", "All classes, in pairs"),
            Option("ovr", "Each class against the rest"),
        ]
        present = scene.present if scene.many_classes else []
        pairs = [pair for each in MULTICLASS if present for pair in all_class_pairs(present, each)]
        return strategies + [Option(pair, name_of(pair, scene.classes)) for pair in pairs]

    def choose(value: str | tuple[int | None, int]) -> None:
        if isinstance(value, str):
            session.edit(
                "Show all classes",
                lambda scene: edits.set_options(edits.set_focus(scene, None), multiclass=value),
            )
        else:
            session.edit("Choose a pair", lambda scene: edits.set_focus(scene, value))

    def chosen() -> object:
        return session.scene.active_pair or session.scene.options.multiclass

    tip = "Choose a pair of classes to see its margin and its solver."
    chooser = defined(
        session, Chooser(session, "Classes shown", tip, options, chosen, choose), "pair", tip
    )
    return shown_when(session, chooser, lambda: session.scene.many_classes)


def _kernel_parameter_control(
    session: Session, kernel: str, parameter: Parameter, compact: bool
) -> QWidget:
    control = NumberControl(
        session,
        lambda: parameter,
        lambda: getattr(edits.kernel_named(session.scene, kernel), parameter.name),
        lambda scene, value: edits.set_kernel(
            scene, replace(edits.kernel_named(scene, kernel), **{parameter.name: value})
        ),
        compact=compact,
    )
    return shown_when(session, control, lambda: session.scene.options.kernel.name == kernel)


def _rbf_width_control(session: Session, compact: bool) -> QWidget:
    def factor() -> float | None:
        return NOTATIONS[session.scene.show.notation].factor

    def gamma() -> float:
        kernel = edits.kernel_named(session.scene, Rbf.name)
        assert isinstance(kernel, Rbf)
        return kernel.gamma

    def edit(scene: Scene, value: float) -> Scene:
        return edits.set_kernel(scene, Rbf(NOTATIONS[scene.show.notation].gamma(value)))

    control = NumberControl(
        session,
        lambda: SIGMA if factor() else Rbf.parameters[0],
        lambda: NOTATIONS[session.scene.show.notation].value(gamma()),
        edit,
        lambda: f"γ = {number(gamma())}" if factor() else f"σ = {number((2 * gamma()) ** -0.5)}",
        compact,
    )
    return shown_when(session, control, lambda: session.scene.options.kernel.name == Rbf.name)


def _machine_parameter_control(session: Session, declared: Parameter, compact: bool) -> QWidget:
    def parameter() -> Parameter:
        scene = session.scene
        if declared is EPSILON_TUBE and scene.has_tube and len(scene.points) > 1:
            spread = float(scene.points[:, -1].std()) or 1.0  # ε is in the units of y
            return replace(declared, slider=(0, 2.0 ** round(math.log2(spread) + 1)))
        return replace(
            declared, may_be_infinite=declared.may_be_infinite and scene.machine.hard_margin
        )

    control = NumberControl(
        session, parameter, lambda: session.scene.options.value(declared),
        lambda scene, value: edits.set_options(scene, **{declared.name: value}), compact=compact,
    )  # fmt: skip
    return shown_when(session, control, lambda: declared in session.scene.machine.parameters)
