"""The settings that a newcomer does not need."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QWidget

from svmstudio.machines.options import TOLERANCE, WEIGHT, WORKING_SET, Task
from svmstudio.parameters import Parameter
from svmstudio.scene import edits
from svmstudio.session.commands import editing
from svmstudio.session.session import Studio
from svmstudio.solvers.optimisers import OPTIMISERS
from svmstudio.ui.widgets.controls import Chooser, Option, shown_when, switch
from svmstudio.ui.widgets.layouts import column, label, row
from svmstudio.ui.widgets.number_control import NumberControl

_OFFSETS = {
    "free": Option("free", "Free", "b costs nothing, which gives the constraint Σαy = 0."),
    "absorbed": Option(
        "absorbed", "Absorbed, K + 1", "b is one more weight, and is penalised like w."
    ),
    "none": Option("none", "None, b = 0", "The plane passes through the origin of feature space."),
}


def more_options(studio: Studio) -> QWidget:
    def steps() -> bool:
        return studio.scene.on_smo

    def optimisers() -> list[Option]:
        allowed = studio.scene.machine.solvers(studio.scene.options)
        return [Option(name, OPTIMISERS[name].title, OPTIMISERS[name].help) for name in allowed]

    def offsets() -> list[Option]:
        return [_OFFSETS[name] for name in studio.scene.machine.offsets]

    return column(
        switch(
            studio,
            "Snap to grid",
            "New and moved points land on the grid.",
            lambda: studio.scene.snap,
            partial(editing.set_snap, studio),
        ),
        shown_when(
            studio,
            _weights(studio),
            lambda: studio.scene.machine.weighted and studio.scene.task == Task.CLASSIFY,
        ),
        shown_when(
            studio,
            _choice(studio, "offset", "Offset b", "How the constant term enters f.", offsets),
            lambda: len(offsets()) > 1,
        ),
        shown_when(
            studio,
            _choice(
                studio,
                "solver",
                "Optimiser",
                "What solves the dual. All reach the same optimum.",
                optimisers,
            ),
            steps,
        ),
        shown_when(
            studio,
            _number(studio, WORKING_SET),
            lambda: studio.scene.options.solver in ("chunking", "decomposition"),
        ),
        shown_when(studio, _number(studio, TOLERANCE), steps),
    )


def _choice(
    studio: Studio, name: str, title: str, tip: str, options: Callable[[], list[Option]]
) -> QWidget:
    chooser = Chooser(
        studio,
        title,
        tip,
        options,
        lambda: getattr(studio.scene.options, name),
        lambda value: studio.edit(
            f"Change {title}", lambda scene: edits.set_options(scene, **{name: value})
        ),
    )
    return row((label(title, "name"), 1), (chooser, 2))


def _number(studio: Studio, parameter: Parameter) -> QWidget:
    return NumberControl(
        studio, lambda: parameter, lambda: getattr(studio.scene.options, parameter.name),
        lambda scene, value: edits.set_options(scene, **{parameter.name: value}),
    )  # fmt: skip


def _weights(studio: Studio) -> QWidget:
    def balanced() -> bool:
        return studio.scene.chosen.class_weight == "balanced"

    def weight() -> float:
        given = studio.scene.chosen.class_weight
        return given.get(studio.desk.active_class, 1.0) if isinstance(given, Mapping) else 1.0

    def parameter() -> Parameter:
        name = studio.scene.classes[studio.desk.active_class][:10]
        return replace(
            WEIGHT,
            title=f"Weight of {name}",
            help=f"{WEIGHT.help} Pick a class above to set its weight.",
        )

    return column(
        switch(
            studio,
            "Balance the classes",
            "Weigh each class inversely to its size.",
            balanced,
            lambda on: studio.edit(
                "Balance the classes",
                lambda scene: edits.set_options(scene, class_weight="balanced" if on else None),
            ),
        ),
        shown_when(
            studio,
            NumberControl(
                studio,
                parameter,
                weight,
                lambda scene, value: edits.set_weight(scene, studio.desk.active_class, value),
            ),
            lambda: not balanced(),
        ),
    )
