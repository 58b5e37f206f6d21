"""List the Explain tab's views."""

from svmstudio.views.explain.components import COMPONENTS, SCORES, SHARES
from svmstudio.views.explain.forces import FORCES
from svmstudio.views.explain.hulls import HULLS
from svmstudio.views.explain.losses import LOSSES, PROJECTION
from svmstudio.views.explain.multipliers import MULTIPLIERS, STAIRCASE
from svmstudio.views.explain.objective import OBJECTIVE
from svmstudio.views.explain.points import TABLE
from svmstudio.views.explain.primal import PRIMAL
from svmstudio.views.explain.summary import SUMMARY
from svmstudio.views.explain.worked import WORKED
from svmstudio.workbench.charts.view import Tab, View

EXPLAIN_VIEWS = (
    View("Summary", Tab.EXPLAIN, (SUMMARY,), "summary"),
    View("Forces", Tab.EXPLAIN, (FORCES, HULLS, PRIMAL), "forces"),
    View("Points", Tab.EXPLAIN, (TABLE, MULTIPLIERS, STAIRCASE), "points"),
    View("Loss", Tab.EXPLAIN, (LOSSES, OBJECTIVE, PROJECTION), "loss"),
    View("Worked", Tab.EXPLAIN, (WORKED,), "worked"),
    View("Components", Tab.EXPLAIN, (COMPONENTS, SCORES, SHARES), "components"),
)
