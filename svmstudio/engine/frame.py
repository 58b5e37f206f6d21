"""What the live worker is asked for, and what it publishes."""

from collections.abc import Collection
from dataclasses import dataclass

from svmstudio.analysis.clusters import Clusters
from svmstudio.analysis.field import Field
from svmstudio.analysis.headlines import Headline, headlines
from svmstudio.analysis.metrics import Metrics
from svmstudio.analysis.progress import Progress
from svmstudio.analysis.report import Report
from svmstudio.analysis.steps import StepDetail
from svmstudio.analysis.test_scores import Marks
from svmstudio.errors import InputError
from svmstudio.machines.machine import Metric
from svmstudio.scene.scene import Scene


@dataclass(frozen=True)
class Timeline:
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
class Rival:
    """What the solver would have done in place of the user's move."""

    rows: tuple[int, ...]
    gain: float


@dataclass(frozen=True, eq=False)
class Frame:
    scene: Scene
    ticket: int
    """How many commands the worker had taken in."""
    timeline: Timeline = Timeline()
    report: Report | None = None
    metrics: Metrics | None = None
    step: StepDetail | None = None
    last_pair: StepDetail | None = None
    """At the final polish: the step before it."""
    rival: Rival | None = None
    field: Field | None = None
    clusters: Clusters | None = None
    marks: Marks | None = None
    progress: Progress | None = None
    error: InputError | None = None
    remark: str = ""
    """Why an edit or a move changed nothing."""

    def headlines(
        self, only: Collection[Metric] = (), test_name: str = "test"
    ) -> tuple[Headline, ...]:
        return headlines(self.metrics, self.scene.options, only, test_name) if self.metrics else ()
