"""Describes how the window is arranged at one stage of a lesson, and converts that to JSON."""

from dataclasses import dataclass, field
from typing import Any

from svmstudio.base.settings import Setting
from svmstudio.data.scene_files.fields import Fields
from svmstudio.data.tables.limits import MAX_ROWS
from svmstudio.scene.document.geometry import Camera

# The names under which a step stores its side view and its tab.
VIEW_NAMES = (
    "lift", "gram", "spectrum", "network", "map", "curves", "path", "kernels", "pinned", "pair",
    "single", "progress", "violation", "multipliers", "coefficients", "objective", "staircase",
    "losses", "projection", "components", "scores", "shares", "features", "step", "race",
    "columns", "notes", "keys", "glossary", "points", "similarity", "machines", "roc", "precision",
    "importance", "support", "mistakes", "forces", "hulls", "primal", "worked", "lines", "samples",
    "learning", "noise", "labellings", "cover", "rivals", "folds",
)  # fmt: skip
# A lesson stores a file's points but not its table, so only bundled data can show these.
VIEWS_OF_TABLE = ("columns",)
TAB_NAMES = ("Explain", "Solver", "Kernel", "Evaluate", "Points", "Tune")
# These are the numbers and the controls that a step can show, each with its name for authors.
NUMBERS = {
    "support": "Support vectors",
    "margin": "Margin width",
    "errors": "Training errors",
    "test": "Test error",
    "slack": "Total slack",
    "optimality": "Gap or violation",
    "equation": "The equation and w",
    "others": "Other numbers",
}
CONTROLS = {
    "points": "Editing the points",
    "kernel": "Choice of kernel",
    "kernel_settings": "σ or the degree",
    "settings": "C, ν and ε",
    "solver": "The solver's steps",
}
MAX_ANNOTATIONS = 20
# A file without this key keeps the angle that version 1 used.
_CAMERA_IF_OMITTED = Camera(-0.25, 0.2)
CURVES_OF_KERNEL = Setting(False, changes_axes=True)
"""Whether the error curves vary the kernel's setting, and not the penalty."""
LOWER_MEASURE = Setting("support", changes_axes=True)
"""What the chart under the error curves shows."""
# A lesson stores these settings of the views. Each has a key and, unless it is a flag, choices.
STORED_SETTINGS: dict[Setting[Any], tuple[str, tuple[str, ...]]] = {
    CURVES_OF_KERNEL: ("curves_of_kernel", ()),
    LOWER_MEASURE: ("measure", ("support", "margin", "steps")),
}


def current_names(tab: str | None, view: str | None) -> tuple[str | None, str | None]:
    """Return the tab and the side view that show what a file means by these names.

    "Tune" is now called "Evaluate", and "Points" is now a side view. The table of points stays a
    tab only where the file asks for another side view too.
    """
    if tab == "Points" and view in (None, "points"):
        return None, "points"
    return "Evaluate" if tab == "Tune" else tab, view


@dataclass(frozen=True)
class Annotation:
    """A label on the plot, an arrow, or a label with an arrow that starts at it."""

    text: str
    position: tuple[float, ...]
    target: tuple[float, ...] | None = None
    has_head: bool = True
    """Whether the line to the target is an arrow."""


@dataclass(frozen=True)
class Staging:
    """The arrangement of the window for one stage of a lesson."""

    view: str | None = None
    """The name of the side view that is shown."""
    tab: str | None = None
    """The inspector's tab, or None to collapse the inspector."""
    selection: tuple[int, ...] = ()
    pause_at: int | None = None
    """The solver's step at which to pause, counted from α = 0."""
    replay: bool = False
    camera: Camera = field(default_factory=Camera)
    view_settings: tuple[Any, ...] = tuple(setting.default for setting in STORED_SETTINGS)
    """The value of each of the `STORED_SETTINGS`."""
    annotations: tuple[Annotation, ...] = ()
    numbers: tuple[str, ...] | None = None
    """The keys of the `NUMBERS` that are shown, or None for all of them."""
    controls: tuple[str, ...] | None = None
    """The keys of the `CONTROLS` that are offered, or None to leave the left panel in place."""
    show_tests: bool = True
    show_plot: bool = True
    """Whether the main plot stays beside a side view, which otherwise takes its room."""

    @property
    def limits_numbers(self) -> bool:
        return self.numbers is not None

    @property
    def limits_controls(self) -> bool:
        return self.controls is not None

    def shows_number(self, name: str) -> bool:
        return self.numbers is None or name in self.numbers

    def offers(self, control: str) -> bool:
        return self.controls is None or control in self.controls


def staging_json(staging: Staging) -> dict[str, Any]:
    keys = (key for key, _ in STORED_SETTINGS.values())
    return {
        "view": staging.view,
        "tab": staging.tab,
        "selection": list(staging.selection),
        "pause_at": staging.pause_at,
        "replay": staging.replay,
        "camera": [staging.camera.azimuth, staging.camera.elevation],
        **dict(zip(keys, staging.view_settings, strict=True)),
        "annotations": list(map(_annotation_json, staging.annotations)),
        "numbers": None if staging.numbers is None else list(staging.numbers),
        "controls": None if staging.controls is None else list(staging.controls),
        "show_tests": staging.show_tests,
        "show_plot": staging.show_plot,
    }


def staging_from(fields: Fields) -> Staging:
    return Staging(
        fields.known_name("view", VIEW_NAMES),
        fields.known_name("tab", TAB_NAMES),
        fields.indices("selection", MAX_ROWS),
        fields.integer("pause_at", 10**9, None),
        fields.flag("replay"),
        Camera(*fields.numbers("camera", 2)) if "camera" in fields else _CAMERA_IF_OMITTED,
        tuple(
            fields.choice(key, choices, setting.default)
            if choices
            else fields.flag(key, setting.default)
            for setting, (key, choices) in STORED_SETTINGS.items()
        ),
        tuple(map(_annotation, fields.each("annotations", MAX_ANNOTATIONS))),
        fields.choices("numbers", NUMBERS) if "numbers" in fields else None,
        fields.choices("controls", CONTROLS) if "controls" in fields else None,
        fields.flag("show_tests", True),
        fields.flag("show_plot", True),
    )


def _annotation_json(annotation: Annotation) -> dict[str, Any]:
    line = (
        {"to": list(annotation.target), "arrow": annotation.has_head} if annotation.target else {}
    )
    return {"text": annotation.text, "at": list(annotation.position), **line}


def _annotation(fields: Fields) -> Annotation:
    target = fields.numbers("to", 2) if "to" in fields else None
    return Annotation(
        fields.text("text"), fields.numbers("at", 2), target, fields.flag("arrow", True)
    )
