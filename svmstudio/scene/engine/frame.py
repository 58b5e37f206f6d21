"""Defines the frames that the live worker publishes."""

from dataclasses import dataclass

from svmstudio.base import InputError
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.solved.clusters import Clusters
from svmstudio.scene.solved.field import Field
from svmstudio.scene.solved.headlines import Headline, headlines
from svmstudio.scene.solved.metrics import Metrics
from svmstudio.scene.solved.progress import Progress
from svmstudio.scene.solved.report import Report
from svmstudio.scene.solved.scoring import HoldoutScores
from svmstudio.scene.solved.steps import StepDetail


@dataclass(frozen=True)
class Timeline:
    """The position of playback within the solver's recorded steps."""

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

    @property
    def solving(self) -> bool:
        return not (self.recorded or self.suspended)

    @property
    def finished(self) -> bool:
        return self.recorded and self.step == self.length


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
class Frame:
    """A snapshot of one step of a solve, with everything that is needed to display it."""

    scene: Scene
    ticket: int
    """The number of commands that the worker had received when it made this frame."""
    timeline: Timeline = Timeline()
    report: Report | None = None
    metrics: Metrics | None = None
    step: StepDetail | None = None
    last_pair: StepDetail | None = None
    """The step before the final polish, if this frame shows the polish."""
    before: Before | None = None
    """It is worked out only while playback is paused on a step of one or two points."""
    rival: SolverChoice | None = None
    field: Field | None = None
    clusters: Clusters | None = None
    test_scores: HoldoutScores | None = None
    progress: Progress | None = None
    error: InputError | None = None
    remark: str = ""
    """An explanation of why an edit or a move changed nothing."""

    def headlines(self, details: bool = False, test_name: str = "test") -> tuple[Headline, ...]:
        if self.metrics is None:
            return ()
        return headlines(self.metrics, self.scene.options, details, test_name)
