"""The live worker's actor, driven on this thread by a clock of the test's own."""

import weakref
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

import svmstudio
from svmstudio.scene.document import edits
from svmstudio.scene.engine.frame import Watching
from svmstudio.scene.engine.player import Player
from svmstudio.scene.solved.report import loss_term
from svmstudio.svm.kernels import Linear, Rbf, Sigmoid
from svmstudio.svm.solvers.optimisers import OPTIMISERS
from svmstudio.svm.solvers.row_cache import RowCache
from svmstudio.svm.solvers.trace import StepKind
from tests.support.player_bench import Bench
from tests.support.scenes import sample

SWINGING = [
    {"kernel": Linear(), "C": 5.0},
    {"kernel": Linear(), "C": 1e5},
    {"kernel": Rbf(4.0)},
    {"model": "nu-svc"},
    {"offset": "none"},
]


@pytest.mark.parametrize("speed", [None, 1000])
@pytest.mark.parametrize("options", SWINGING)
def test_every_frame_of_the_steps_is_feasible_and_the_field_never_flashes(options, speed):
    bench = Bench(sample("overlapping", 40, **options))
    bench.player.set_manner(Watching.STEPS, speed, None)
    assert bench.run().timeline.finished
    for frame in bench.frames:
        solution = frame.report.solution
        alpha = solution.coefficients * solution.problem.target
        assert (alpha >= 0).all()
        assert (alpha <= solution.limits * (1 + 1e-12)).all()
        assert "offset" in options or abs(solution.coefficients.sum()) <= 1e-9 * alpha.sum()
    shades = [np.tanh(f.field.values) for f in bench.frames if f.field.values is not None]
    assert max(np.abs(b - a).mean() / 2 for a, b in pairwise(shades)) < 0.1


def test_a_step_glides_with_two_pushes_changing_by_the_same_amount():
    bench = Bench(sample("moons", 40))
    start = bench.run(lambda player: player.replay_to(3)).report.alpha
    bench.frames.clear()
    end = bench.run(lambda player: player.step_by(1))
    assert len(bench.frames) > 20
    for frame in bench.frames[1:]:
        moved = frame.report.alpha - start
        np.testing.assert_allclose(
            moved, frame.timeline.fraction * (end.report.alpha - start), atol=1e-12
        )
        first, second = np.abs(moved[end.step.rows])
        assert first == pytest.approx(second)


def test_time_follows_the_picture_and_the_tail_passes_quickly():
    bench = Bench(sample("moons", 90, kernel=Rbf(0.6), C=5.0))
    length = bench.run().timeline.length
    steps = np.array([frame.timeline.step for frame in bench.frames])
    assert set(range(15)) <= set(steps)
    assert np.mean(steps > length / 2) < 0.1
    assert all(f.timeline.is_fast for f in bench.frames[:-1] if f.timeline.step > length / 2)
    assert not any(f.timeline.is_fast for f in bench.frames if f.timeline.step < 6)


def test_the_fast_path_takes_over_from_a_long_run():
    bench = Bench(sample("overlapping", C=1e5))
    timeline = bench.run().timeline
    assert timeline.handover and timeline.newton


def test_a_chosen_speed_gives_each_step_its_time():
    bench = Bench(sample("moons", 40), speed=1)
    bench.run(until=lambda frame: frame.timeline.step > 5)
    assert bench.time == pytest.approx(5, abs=0.1)


@pytest.mark.parametrize("solver", OPTIMISERS)
def test_scrubbing_equals_stepping(solver):
    bench = Bench(sample("moons", 40, solver=solver, C=10.0))
    length = min(bench.finish().timeline.length, 30)
    stepped = [bench.run(lambda player: player.seek(0))]
    stepped += [bench.run(lambda player: player.step_by(1)) for _ in range(length)]
    for step in np.random.default_rng(0).permutation(length + 1).tolist():
        jumped = bench.run(lambda player, step=step: player.seek(step))
        assert jumped.headlines() == stepped[step].headlines()
        assert np.array_equal(jumped.report.alpha, stepped[step].report.alpha)
        assert np.array_equal(jumped.field.values, stepped[step].field.values)


@pytest.mark.parametrize(
    "options", [{}, {"offset": "none"}, {"model": "svr"}, {"model": "squared-hinge"}]
)
def test_each_steps_explanation_and_gap_agree_with_its_states(options):
    bench = Bench(sample("moons", 40, C=3.0, **options))
    bench.finish()
    before = bench.run(lambda player: player.seek(0))
    for _ in range(12):
        frame = bench.run(lambda player: player.step_by(1))
        step, solution = frame.step, frame.report.solution
        assert step.gain == pytest.approx(solution.objective - before.report.solution.objective)
        move = step.after - step.before
        assert step.gain == pytest.approx(
            step.slice.slope @ move - move @ step.slice.curvature @ move / 2
        )
        assert np.array_equal(np.sign(move), step.slice.direction)
        assert not step.clipped or ((step.after == 0) | (step.after == step.slice.limits)).any()
        assert frame.metrics.gap == pytest.approx(
            solution.norm_squared / 2 + loss_term(frame.report) - solution.objective
        )
        before = frame


def test_an_edit_continues_from_the_multipliers_and_a_new_kernel_starts_from_zero():
    scene = sample("moons")
    bench = Bench(scene)
    alpha = bench.run().report.alpha
    bench.frames.clear()
    bench.solve(scene := edits.add_points(scene, scene.points[:1] + 0.01, 1))
    bench.run()
    assert np.array_equal(bench.frames[0].report.alpha, np.append(alpha, 0))
    bench.frames.clear()
    bench.solve(edits.set_kernel(scene, Linear()))
    bench.run()
    assert not bench.frames[0].report.alpha.any()


def test_a_newer_scene_supersedes_the_running_solve():
    bench = Bench(sample("overlapping", 3000, C=1e5), watching=Watching.INSTANT)
    bench.player.advance()
    bench.solve(newer := sample("moons"))
    bench.run()
    assert [frame.scene for frame in bench.frames] == [newer]


def test_a_long_drag_still_gets_pictures_and_ends_on_the_last_scene():
    scene = sample("overlapping", 3000, C=1e4)
    bench = Bench(scene, watching=Watching.INSTANT)
    for tick in range(120):
        scene = edits.move_points(scene, np.array([0]), np.array([[tick / 100, 0]]))
        bench.solve(scene, dragging=True)
        bench.player.advance()
        bench.time += 0.01
    assert len(bench.frames) >= 4
    assert bench.run().scene is scene


@pytest.mark.parametrize("manner", [{"watching": Watching.INSTANT}, {}, {"speed": 1e5}])
def test_an_indefinite_kernel_always_settles_where_fit_does(manner):
    scene = sample("moons", kernel=Sigmoid(1.0, -0.5), C=20.0)
    bench = Bench(edits.set_options(scene, C=1.0), **manner)
    bench.run()
    bench.solve(scene)
    model = svmstudio.fit(scene.points, scene.labels, kernel="sigmoid", gamma=1, coef0=-0.5, C=20)
    np.testing.assert_allclose(
        bench.run().report.values, model.decision_function(scene.points), atol=0.01
    )


def test_a_loose_tolerance_is_not_polished_away():
    scene = sample("moons")
    assert Bench(scene).run().step.kind == StepKind.POLISH
    loose = Bench(replace(scene, requested_options=replace(scene.requested_options, tol=0.3))).run()
    assert 0.01 < loose.report.solution.violation < 0.3


@pytest.fixture
def live_caches(monkeypatch):
    """The row caches that still exist. Garbage collection is off, as it is in the window."""
    caches, make = weakref.WeakSet(), RowCache.__init__
    monkeypatch.setattr(
        RowCache, "__init__", lambda self, dual: (make(self, dual), caches.add(self))[1]
    )
    return caches


def ticking(bench, slices):
    """Work for that many slices of 10 ms each, and return whether the player came to rest."""

    def clock():
        bench.time += 0.01
        return bench.time

    bench.player._clock = clock
    return any(bench.player.advance() is None for _ in range(slices))


def test_a_superseded_solve_frees_its_rows_at_once(live_caches):
    scene = sample("overlapping", 2000)
    bench = Bench(scene)
    for penalty in range(1, 20):
        bench.solve(edits.set_options(scene, C=penalty))
        for _ in range(5):
            bench.player.advance()
        assert len(live_caches) == 1
    bench.player.close()
    assert not live_caches


@pytest.mark.parametrize("manner", [{}, {"watching": Watching.INSTANT}, {"speed": 4}])
def test_a_paused_solve_stops_frees_its_rows_and_can_go_on(live_caches, manner):
    scene = sample("overlapping", 3000, C=1e3, kernel=Rbf(3))
    bench = Bench(scene, **manner)
    ticking(bench, 4)
    bench.player.toggle()
    assert ticking(bench, 200) and not live_caches
    paused = bench.frames[-1].timeline
    assert paused.suspended and not paused.playing and not paused.recorded
    bench.player.seek(paused.length + 5)
    assert ticking(bench, 200) and bench.frames[-1].timeline.step == paused.length + 1
    bench.player.finish()
    assert ticking(bench, 100_000) and bench.frames[-1].timeline.finished
    model = svmstudio.fit(scene.points, scene.labels, gamma=3, C=1e3)
    assert bench.frames[-1].report.solution.objective == pytest.approx(
        model.dual_objective, rel=1e-6
    )


def test_an_instant_solve_can_be_scrubbed_and_played_to_its_end():
    bench = Bench(sample("moons", 40), Watching.INSTANT)
    assert bench.run().timeline.watching == Watching.INSTANT
    assert bench.run(lambda player: player.seek(2)).step is not None
    assert bench.run(Player.toggle).timeline.finished
