"""Read the multipliers as forces on a straight boundary (Burges, 1998)."""

from dataclasses import dataclass

import numpy as np

from svmstudio.base import Floats, Ints
from svmstudio.svm.machines.solution import Solution


@dataclass(frozen=True, eq=False)
class Forces:
    """Each support vector's push on the boundary, in the kernel's coordinates."""

    rows: Ints
    pushes: Floats
    """The signed size y·α of each force."""
    limits: Floats
    feet: Floats
    """The point of the boundary on which each force acts."""
    positions: Floats
    """Each foot's distance along the boundary, from the middle of the points."""
    normal: Floats
    """The unit vector along w. A positive point pushes against it."""

    @property
    def torques(self) -> Floats:
        """Each force's torque about position 0."""
        return self.pushes * self.positions


def forces_of(solution: Solution) -> Forces | None:
    """Return the forces, or None if w = 0, so that there is no boundary."""
    solution = solution.with_removed
    w, problem = solution.expansion.w, solution.problem
    if solution.constant or not w.any():
        return None
    support, norm = np.flatnonzero(solution.coefficients), np.hypot(*w)
    points, normal = problem.points[support], w / norm
    # The tangent points to the right when the positive side is drawn on top.
    tangent = np.array([normal[1], -normal[0]])
    return Forces(
        problem.rows[support],
        solution.coefficients[support],
        solution.limits[support],
        points - np.outer(solution.values[support] / norm, normal),
        (points - problem.points.mean(axis=0)) @ tangent,
        normal,
    )
