"""Hold the student's work, or a hand-in that is being looked at."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from svmstudio.course.format.hand_ins import HandIn, StepAddress
from svmstudio.course.format.step_work import StepWork
from svmstudio.course.rules.marking import Verdict


@dataclass(frozen=True, eq=False, kw_only=True)
class HomeworkState:
    """This record holds the student's work in every lesson."""

    work: HandIn = field(default_factory=HandIn)
    verdict: Verdict | None = None
    """The result of the last check of the exercise that is shown."""
    viewed: HandIn | None = None
    """A hand-in that is shown in place of the user's own work, which meanwhile cannot change."""
    viewed_path: Path = Path()

    @property
    def shown(self) -> HandIn:
        return self.viewed or self.work

    def work_on(self, address: StepAddress) -> StepWork:
        """Return the work that is shown. A hand-in shows the answer that would be marked."""
        work = self.shown.work_on(address)
        return replace(work, draft=work.counted) if self.viewed else work
