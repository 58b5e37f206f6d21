"""What is said of a solver step agrees with the picture that came before it."""

import re
from itertools import pairwise

import numpy as np
import pytest

from svmstudio.svm.kernels import Linear, Rbf
from svmstudio.workbench.words.narration import narrate
from tests.support.player_bench import Bench
from tests.support.scenes import sample

REASON = re.compile(r"Point (\d+) was ([a-z ]+), so it ([a-z ]+)\.")


def paused_frames(scene):
    bench = Bench(scene)
    length = min(bench.run().timeline.length, 25)
    return [bench.run(lambda player, step=step: player.seek(step)) for step in range(length)]


def is_at(place, frame, row):
    """Check a place by evaluating the frame's function at the point."""
    solution = frame.report.solution
    f = solution.expansion(frame.scene.data.points[[row]])[0]
    y, level = solution.problem.target[row], solution.level
    return {
        "on the wrong side": y * f < 0,
        "inside the margin": 0 <= y * f < level,
        "beyond the margin": y * f > level,
        "above the tube": y > f + level,
        "inside the tube": abs(y - f) <= level,
        "below the tube": y < f - level,
        "outside the region": f < 0,
        "inside the region": f > 0,
    }[place]


@pytest.mark.parametrize("kernel", [Linear(), Rbf(0.5)])
@pytest.mark.parametrize(
    "options",
    [{}, {"offset": "none"}]
    + [{"model": model} for model in ("nu-svc", "squared-hinge", "svr", "one-class")],
    ids=str,
)
def test_the_reason_for_a_push_is_where_the_point_lay_a_step_earlier(kernel, options):
    frames, n_reasons = paused_frames(sample("overlapping", 30, kernel=kernel, **options)), 0
    for earlier, frame in pairwise(frames):
        for name, place, change in REASON.findall(narrate(frame).plain):
            row, n_reasons = int(name) - 1, n_reasons + 1
            assert is_at(place, earlier, row)
            if "tube" not in place:
                rose = frame.report.alpha[row] > earlier.report.alpha[row]
                assert rose == (place not in ("beyond the margin", "inside the region"))
                assert rose == (change not in ("pushes less hard", "stops pushing"))
    assert n_reasons >= len(frames) / 2


def test_a_step_that_adds_errors_says_so():
    frames, n_rises = paused_frames(sample("overlapping", 30, kernel=Linear())), 0
    for earlier, frame in pairwise(frames[1:]):
        before, after = (each.report.wrong.sum() for each in (earlier, frame))
        said = re.findall(r"errors rise from (\d+) to (\d+)", narrate(frame).plain)
        assert said == ([(str(before), str(after))] if after > before else [])
        n_rises += after > before
    assert n_rises


def test_a_paused_step_carries_the_boundary_of_the_step_before():
    frames = paused_frames(sample("moons", 30, kernel=Rbf(0.5)))
    assert frames[1].before is None
    for earlier, frame in pairwise(frames[1:]):
        shown, expected = frame.before.field.boundary, earlier.field.boundary
        assert np.array_equal(np.vstack(shown), np.vstack(expected))


def test_the_earlier_picture_costs_nothing_while_the_steps_play():
    bench = Bench(sample("moons", 30))
    bench.run()
    assert len(bench.frames) > 5 and all(frame.before is None for frame in bench.frames)
