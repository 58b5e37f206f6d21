"""Describe how the window is arranged at one stage of a lesson, and convert that to JSON."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from svmstudio.base.settings import Setting, stored
from svmstudio.data.scene_files.fields import Codec, Fields, record_json
from svmstudio.data.tables.limits import MAX_ROWS
from svmstudio.scene.document.geometry import Camera

# The names under which a step stores its view and its tab.
VIEW_NAMES = (
    "lift", "gram", "spectrum", "network", "map", "curves", "path", "kernels", "pinned", "pair",
    "single", "progress", "violation", "multipliers", "coefficients", "objective", "staircase",
    "losses", "projection", "components", "scores", "shares", "features", "step", "race",
    "columns", "notes", "keys", "glossary", "points", "similarity", "machines", "roc", "precision",
    "importance", "support", "mistakes", "forces", "hulls", "primal", "worked", "lines", "samples",
    "learning", "noise", "labellings", "cover", "rivals", "folds", "summary", "rise", "votes",
    "case", "test", "experiments", "formulas", "rows",
)  # fmt: skip
# A lesson stores a file's points but not its table, so only bundled data can show these.
VIEWS_OF_TABLE = ("columns", "rows")
SUMMARY_VIEW = "summary"
# A file that names only a tab opens this view.
VIEW_OF_TAB = {
    "Explain": SUMMARY_VIEW, "Solver": "step", "Kernel": "similarity", "Evaluate": "test",
    "Points": "points", "Tune": "map",
}  # fmt: skip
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


def view_to_open(tab: str | None, view: str | None, shows_surface: bool = False) -> str | None:
    """Return the name of the view that shows what a file means by these stored values."""
    if view == "lift" and shows_surface:
        return "rise"
    return view or VIEW_OF_TAB.get(tab or "")


@dataclass(frozen=True)
class Annotation:
    """A label on the plot, an arrow, or a label with an arrow that starts at it."""

    text: str
    position: tuple[float, ...]
    target: tuple[float, ...] | None = None
    has_head: bool = True
    """Whether the line to the target is an arrow."""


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


def _annotations(fields: Fields, key: str) -> tuple[Annotation, ...]:
    return tuple(map(_annotation, fields.each(key, MAX_ANNOTATIONS)))


def _camera(fields: Fields, key: str) -> Camera:
    return Camera(*fields.numbers(key, 2)) if key in fields else _CAMERA_IF_OMITTED


def _view_settings(fields: Fields, _: str) -> tuple[Any, ...]:
    return tuple(
        fields.choice(key, choices, each.default) if choices else fields.flag(key, each.default)
        for each, (key, choices) in STORED_SETTINGS.items()
    )


def _some_of(names: Collection[str]) -> Codec:
    return Codec(lambda fields, key: fields.choices(key, names) if key in fields else None)


_VIEW = Codec(lambda fields, key: fields.known_name(key, VIEW_NAMES), str)
_TAB = Codec(lambda fields, key: fields.known_name(key, tuple(VIEW_OF_TAB)), str)
_SELECTION = Codec(lambda fields, key: fields.indices(key, MAX_ROWS))
_NUMBERS, _CONTROLS, _SETTINGS = _some_of(NUMBERS), _some_of(CONTROLS), Codec(_view_settings)
_ANNOTATIONS = Codec(_annotations, lambda each: list(map(_annotation_json, each)))
_CAMERA = Codec(_camera, lambda camera: [camera.azimuth, camera.elevation])
_USUAL_CAMERA = Camera()
_DEFAULT_SETTINGS = tuple(setting.default for setting in STORED_SETTINGS)


@dataclass(frozen=True)
class Staging:
    """The arrangement of the window for one stage of a lesson."""

    view: str | None = stored(None, _VIEW)
    """The name of the view that is shown. With no view and no tab, the pane is folded."""
    tab: str | None = stored(None, _TAB)
    """A tab to show if there is no view. It also lets students choose other views."""
    selection: tuple[int, ...] = stored((), _SELECTION)
    pause_at: int | None = stored(None, 10**9)
    """The solver's step at which to pause, counted from α = 0."""
    replay: bool = stored(False)
    camera: Camera = stored(_USUAL_CAMERA, _CAMERA)
    view_settings: tuple[Any, ...] = stored(_DEFAULT_SETTINGS, _SETTINGS)
    """The value of each of the `STORED_SETTINGS`, which a file holds under their own keys."""
    annotations: tuple[Annotation, ...] = stored((), _ANNOTATIONS)
    numbers: tuple[str, ...] | None = stored(None, _NUMBERS)
    """The keys of the `NUMBERS` that are shown, or None for all of them."""
    controls: tuple[str, ...] | None = stored(None, _CONTROLS)
    """The keys of the `CONTROLS` that are offered, or None to leave the left panel in place."""
    show_tests: bool = stored(True)
    show_plot: bool = stored(True)
    """Whether the main plot stays beside the view, which otherwise takes its room."""
    formula: str = stored("", Codec(Fields.text, str))
    """The LaTeX of a formula that stays above the text."""

    @property
    def pinned_text(self) -> str:
        """The pinned formula as a lesson's text. Its author may have typed the dollar signs."""
        formula = self.formula.strip()
        return formula if "$" in formula or not formula else f"$${formula}$$"

    @property
    def hides_plot(self) -> bool:
        """Whether a view takes the place of the main plot."""
        return not self.show_plot and bool(self.view or self.tab)

    @property
    def limits_numbers(self) -> bool:
        return self.numbers is not None

    @property
    def limits_controls(self) -> bool:
        return self.controls is not None

    @property
    def offers_views(self) -> bool:
        return self.tab is not None or not self.limits_controls

    def shows_number(self, name: str) -> bool:
        return self.numbers is None or name in self.numbers

    def offers(self, control: str) -> bool:
        return self.controls is None or control in self.controls


def staging_json(staging: Staging) -> dict[str, Any]:
    entries: dict[str, Any] = {}
    keys = [key for key, _ in STORED_SETTINGS.values()]
    for key, value in record_json(staging).items():
        entries |= dict(zip(keys, value, strict=True)) if key == "view_settings" else {key: value}
    return entries
