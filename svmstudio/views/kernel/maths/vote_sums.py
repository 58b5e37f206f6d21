"""Split f over the plot into the support vectors' votes, in an order that shows it taking shape."""

from dataclasses import dataclass

import numpy as np

from svmstudio.base import Floats, InputError, Ints, Sliced
from svmstudio.scene.document import edits
from svmstudio.scene.document.geometry import Rect
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.solved.plane import values_on_curve, values_on_grid
from svmstudio.scene.solved.sampling import sample_rows
from svmstudio.svm.machines.expansion import Expansion
from svmstudio.svm.machines.options import Task
from svmstudio.svm.machines.solution import Solution

MAX_SINGLE_VOTES = 60
_GRID_SIZE, _MAX_POINTS = (96, 72), 400


@dataclass(frozen=True, eq=False)
class VoteSums:
    """The terms of f on a grid, from the bottom row up. In regression a grid has one row.

    Term 0 is the offset. If there are many support vectors, the last term holds all the weak ones.
    """

    scene: Scene
    solution: Solution
    view: Rect
    rows: Ints
    """The support vectors that have a term of their own, in the order of those terms."""
    n_votes: int
    grids: Floats
    sampled: Ints
    """The sampled points, as indices into the solution's problem."""

    @property
    def n_steps(self) -> int:
        return len(self.grids) - 1

    def votes_in(self, n_steps: int) -> int:
        return n_steps if n_steps <= len(self.rows) else self.n_votes


def vote_sums(scene: Scene, solution: Solution) -> Sliced[VoteSums]:
    scene = edits.set_plane(scene, along_f=False) if scene.wide else scene
    view = Rect.around(scene.coords, 0.1)
    view = view.filling(4, 3, scene.units) if scene.units else view
    xs = np.linspace(view.left, view.right, _GRID_SIZE[0])
    ys = np.linspace(view.bottom, view.top, _GRID_SIZE[1])
    problem, weights = solution.problem, solution.coefficients
    sampled = sample_rows(len(problem), _MAX_POINTS)

    def on_grid(function: Expansion) -> Sliced[Floats]:
        if scene.task == Task.REGRESS:
            return values_on_curve(scene, function, xs)[None]
        return (yield from values_on_grid(scene, function, xs, ys))

    n_votes, b = int(np.count_nonzero(weights)), solution.expansion.b
    strongest = np.argsort(-np.abs(weights), kind="stable")[: min(n_votes, MAX_SINGLE_VOTES)]
    whole = yield from on_grid(solution.expansion)
    grids = [np.full_like(whole, b)]
    for index in strongest:
        centre = problem.points[[index]]
        vote = Expansion(solution.expansion.kernel, centre, weights[[index]], 0.0, 0 * centre[0])
        grids.append((yield from on_grid(vote)))
        yield
    if not np.isfinite(grids).all():
        raise InputError("The votes are too large to draw. Standardise the features.")
    order = _telling_order(np.array(grids[1:]), whole - b, np.sign(weights[strongest]))
    grids[1:] = [grids[1 + k] for k in order]
    if n_votes > len(strongest):
        grids.append(whole - np.sum(grids, axis=0))
    return VoteSums(
        scene, solution, view, problem.rows[strongest[order]], n_votes, np.array(grids), sampled
    )


def _telling_order(grids: Floats, target: Floats, signs: Floats) -> list[int]:
    """Take each time the vote that brings the sum nearest to f. The second is of the other side."""
    remaining, order = list(range(len(grids))), list[int]()
    while remaining:
        opposed = [k for k in remaining if len(order) == 1 and signs[k] != signs[order[0]]]
        candidates = opposed or remaining
        best = candidates[int(((target - grids[candidates]) ** 2).sum(axis=(1, 2)).argmin())]
        remaining.remove(best)
        order.append(best)
        target = target - grids[best]
    return order
