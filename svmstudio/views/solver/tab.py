"""List the Solver tab's views."""

from svmstudio.views.solver.class_pairs import CLASS_PAIRS
from svmstudio.views.solver.progress import PROGRESS, VIOLATION
from svmstudio.views.solver.race import RACE
from svmstudio.views.solver.step import STEP
from svmstudio.workbench.charts.view import Tab, View

SOLVER_VIEWS = (
    View("Step", Tab.SOLVER, (STEP,), "step"),
    View("Progress", Tab.SOLVER, (PROGRESS, VIOLATION), "progress"),
    View("Race", Tab.SOLVER, (RACE,), "race"),
    View("Pairs", Tab.SOLVER, (CLASS_PAIRS,), "pairs"),
)
