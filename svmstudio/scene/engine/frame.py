"""Define the frames that the live worker publishes."""

from dataclasses import dataclass
from enum import Enum, StrEnum, auto

from svmstudio.base import Floats, InputError, Ints
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.solved.clusters import Clusters
from svmstudio.scene.solved.field import Curves, Field
from svmstudio.scene.solved.headlines import Headline, headlines
from svmstudio.scene.solved.metrics import Metrics
from svmstudio.scene.solved.progress import Progress
from svmstudio.scene.solved.report import Report
from svmstudio.scene.solved.scoring import HoldoutScores
from svmstudio.scene.solved.steps import StepDetail
from svmstudio.svm.step_check import StepsReport


class Watching(StrEnum):
    """A way to watch the solver."""

    INSTANT = "instant"
    SETTLE = "settle"
    STEPS = "steps"


class Cause(Enum):
    """The reason for which a model is settling."""

    FRESH = auto()
    NEW_CLASS = auto()
    ADDED = auto()
    REMOVED = auto()
    REPLACED = auto()
    HIGHER_LIMITS = auto()
    LOWER_LIMITS = auto()
    KERNEL = auto()
    TUBE = auto()


@dataclass(frozen=True)
class Timeline:
    """The position of playback within the solver's recorded steps, or the moments of Settle."""

    step: int = 0
    length: int = 0
    recorded: bool = True
    """Whether the solver has reached the end. Playback follows behind it."""
    playing: bool = False
    steppable: bool = False
    cold: bool = True
    handover: int | None = None
    """The first step that the fast path took."""
    newton: tuple[int, ...] = ()
    suspended: bool = False
    """Whether the solver has stopped short of the end, because playback is paused."""
    watching: Watching = Watching.INSTANT
    settling_steps: int = 0
    """The number of steps that SMO has taken on the way to this moment of Settle."""
    glide_start: int = 0
    fraction: float = 1.0
    """How far the picture has come on its way from `glide_start` to `step`."""
    gliding: bool = False
    """Whether the picture is on its way to one step, at which it will pause."""
    is_fast: bool = False
    """Whether the steps pass too quickly to be followed one by one."""

    @property
    def n_steps(self) -> int:
        """The number of steps that the solver has taken so far."""
        return self.settling_steps if self.watching == Watching.SETTLE else self.step

    @property
    def moving(self) -> bool:
        return self.playing or self.gliding

    @property
    def is_settling(self) -> bool:
        return self.watching == Watching.SETTLE and not self.finished

    @property
    def solving(self) -> bool:
        return not (self.recorded or self.suspended)

    @property
    def finished(self) -> bool:
        return self.recorded and self.step == self.length and self.fraction == 1


@dataclass(frozen=True)
class SolverChoice:
    """The step that the solver would have taken instead of the user's move."""

    rows: tuple[int, ...]
    gain: float


@dataclass(frozen=True, eq=False)
class Before:
    """The picture that the solver saw when it chose a step."""

    report: Report
    field: Field


@dataclass(frozen=True, eq=False)
class Settling:
    """What a frame of Settle needs to know about the whole movement."""

    cause: Cause
    new_rows: Ints
    """The new points that push in the end."""
    first: Report
    final: Report
    limits: Floats
    """Each point's limit in the end."""


@dataclass(frozen=True, eq=False)
class GivenSteps:
    """The steps of the user's own solver, with the problem that they belong to."""

    problem_key: object
    alphas: Floats
    report: StepsReport


@dataclass(frozen=True, eq=False)
class Frame:
    """A snapshot of one step of a solve, with everything that is needed to display it."""

    scene: Scene
    ticket: int
    """The number of commands that the worker had received when it made this frame."""
    timeline: Timeline = Timeline()
    report: Report | None = None
    metrics: Metrics | None = None
    step: StepDetail | None = None
    before: Before | None = None
    """The picture before the step, while playback is paused on a step of one or two points."""
    own_choice: SolverChoice | None = None
    field: Field | None = None
    clusters: Clusters | None = None
    test_scores: HoldoutScores | None = None
    progress: Progress | None = None
    error: InputError | None = None
    remark: str = ""
    """An explanation of why an edit or a move changed nothing."""
    settling: Settling | None = None
    trail: tuple[Curves, ...] = ()
    """Some earlier boundaries of a model that is settling, the oldest first."""
    push_scale: float = 0.0
    """The push that is drawn at full size, or 0 for the largest one in this frame."""
    given: StepsReport | None = None
    """The verdict on the user's own steps, if this is one of them."""

    def why_unconverged(self) -> str:
        assert self.report is not None
        return self.given.about_end if self.given else self.report.fitted.why_unconverged()

    def headlines(self, details: bool = False, test_name: str = "test") -> tuple[Headline, ...]:
        if self.metrics is None:
            return ()
        return headlines(self.metrics, self.scene.options, details, test_name)
