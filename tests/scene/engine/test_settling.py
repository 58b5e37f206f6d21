"""Every frame of Settle is exact for its own limits, and the picture moves directly."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from sklearn.metrics.pairwise import pairwise_kernels
from sklearn.svm import SVC

from svmstudio.base import run_to_end
from svmstudio.base.compiling import CompilerProgress
from svmstudio.data.samples.starting import opening_scene
from svmstudio.scene.document import edits
from svmstudio.scene.document.geometry import Rect
from svmstudio.scene.engine import player, settling
from svmstudio.scene.engine.frame import Cause, Watching
from svmstudio.scene.engine.player import Player
from svmstudio.svm.kernels import Linear, Polynomial, Rbf, Sigmoid
from svmstudio.svm.machines.options import Task
from svmstudio.workbench.words.happening import happening
from tests.support.player_bench import Bench
from tests.support.scenes import sample, scene_of

KERNELS = {"linear": Linear(), "rbf": Rbf(0.6), "poly": Polynomial(degree=2)}


def groups(seed, size=20, distance=2.6, n_classes=2, **options):
    rng = np.random.default_rng(seed)
    labels = np.arange(size) % n_classes
    angles = rng.uniform(0, 7) + 2 * np.pi * labels / n_classes
    centres = distance / 2 * np.column_stack([np.cos(angles), np.sin(angles)])
    return scene_of(centres + rng.normal(0, 0.6, (size, 2)), labels, **{"C": 5.0, **options})


def with_stray(scene, seed=0):
    """Add a point of the first class among those of the second."""
    spot = 0.45 * scene.points[scene.labels == 1].mean(axis=0)
    return edits.add_points(scene, spot + np.random.default_rng(seed).normal(0, 0.3, (1, 2)), 0)


def strongest(frame):
    return np.array([frame.report.alpha.argmax()])


EDITS = {
    "add": (lambda s, _: with_stray(s), Cause.ADDED),
    "spray": (lambda s, _: with_stray(with_stray(s), 1), Cause.ADDED),
    "remove": (lambda s, f: edits.delete_points(s, strongest(f)), Cause.REMOVED),
    "relabel": (
        lambda s, f: edits.relabel(
            s, strongest(f), (s.labels[strongest(f)[0]] + 1) % len(s.classes)
        ),
        Cause.REPLACED,
    ),
    "move": (
        lambda s, f: edits.move_points(s, strongest(f), 0.7 * s.points[strongest(f)]),
        Cause.REPLACED,
    ),
    "lower C": (lambda s, _: edits.set_options(s, C=0.02), Cause.LOWER_LIMITS),
    "new data": (lambda s, _: groups(9, 31, kernel=s.options.kernel), Cause.FRESH),
}


def settle(scene, edit):
    bench = Bench(scene, Watching.SETTLE)
    return bench.play(edit(scene, bench.finish()))


def assert_optimal(frame):
    """Check the KKT conditions for the frame's own limits, with scikit-learn's kernel."""
    options = frame.report.fitted.options
    for shown in frame.report.fitted.solutions:
        solution = shown.whole or shown
        points, target, c = solution.problem.points, solution.problem.target, solution.coefficients
        f = solution.expansion(points)
        gram = pairwise_kernels(points, metric=options.kernel.name, **options.kernel.values)
        assert np.ptp(f - gram @ c) < 1e-6
        assert abs(c.sum()) <= 1e-9 * np.abs(c).sum()
        assert (np.abs(c) <= solution.limits * (1 + 1e-12)).all()
        if options.task == Task.CLASSIFY:
            assert (c * target >= 0).all()
            shortfall = 1 - target * f
        else:
            side = np.where(c == 0, np.sign(target - f), np.sign(c))
            shortfall = side * (target - f) - options.epsilon
        assert (shortfall[np.abs(c) < solution.limits] < 1e-3).all()
        assert (shortfall[c != 0] > -1e-3).all()


def assert_settles(frames, cause):
    assert len(frames) > 50
    assert frames[0].settling.cause == cause
    for frame in frames:
        assert_optimal(frame)
    assert [frame.timeline.finished for frame in frames] == [False] * (len(frames) - 1) + [True]
    assert all(happening(frame) for frame in frames[:-1])
    instant = Bench(frames[-1].scene, Watching.INSTANT).run()
    last, expected = (each.report.fitted.training_decisions() for each in (frames[-1], instant))
    np.testing.assert_allclose(last, expected, atol=1e-6)
    assert frames[-1].report.fitted.options == frames[-1].scene.options


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("name", EDITS)
def test_every_frame_is_optimal_for_its_own_limits(name, kernel):
    edit, cause = EDITS[name]
    assert_settles(settle(groups(1, kernel=KERNELS[kernel]), edit), cause)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"C": 500.0}, Cause.HIGHER_LIMITS),
        ({"C": np.inf}, Cause.HIGHER_LIMITS),
        ({"class_weight": {0: 9.0}}, Cause.HIGHER_LIMITS),
        ({"kernel": Rbf(5.0)}, Cause.KERNEL),
        ({"kernel": Polynomial(degree=3)}, Cause.FRESH),
    ],
)
def test_a_new_setting_glides(changes, cause):
    scene = groups(2, distance=1.8, kernel=Rbf(0.6), C=1.0)
    assert_settles(settle(scene, lambda s, _: edits.set_options(s, **changes)), cause)


@pytest.mark.parametrize("multiclass", ["ovo", "ovr"])
@pytest.mark.parametrize("name", ["add", "remove", "move", "lower C"])
def test_many_classes_settle_together(name, multiclass):
    edit, cause = EDITS[name]
    scene = groups(3, 30, n_classes=3, kernel=Rbf(0.6), multiclass=multiclass)
    assert_settles(settle(scene, edit), cause)


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda s, _: edits.add_points(s, np.array([[1.5, 1.2]]), 0), Cause.ADDED),
        (EDITS["remove"][0], Cause.REMOVED),
        (lambda s, _: edits.set_options(s, epsilon=0.4), Cause.TUBE),
        (lambda s, _: edits.set_kernel(s, Linear()), Cause.FRESH),
    ],
)
def test_a_curve_settles(edit, cause):
    assert_settles(settle(sample("sinc", 30, model="svr", kernel=Rbf(1.0)), edit), cause)


def test_a_frame_on_the_way_is_what_another_solver_finds_for_its_limits():
    frames = settle(groups(4, kernel=Rbf(0.6)), EDITS["relabel"][0])
    for frame in frames[5:-5:11]:
        whole = frame.report.solution.whole
        points, target = whole.problem.points, whole.problem.target
        peer = SVC(gamma=0.6, tol=1e-9).fit(points, target, sample_weight=whole.limits)
        np.testing.assert_allclose(whole.values, peer.decision_function(points), atol=1e-4)


def test_a_hard_margin_settles_while_it_can_and_then_says_why_not():
    scene = groups(5, distance=6, kernel=Linear(), C=np.inf)
    bench = Bench(scene, Watching.SETTLE)
    bench.finish()
    assert_settles(bench.play(edits.add_points(scene, np.zeros((1, 2)), 0)), Cause.ADDED)
    among_the_others = scene.points[scene.labels == 1].mean(axis=0, keepdims=True)
    last = bench.play(edits.add_points(scene, among_the_others, 0))[-1]
    assert "not separable by a straight line" in str(last.error)
    assert_settles(bench.play(scene), Cause.FRESH)


def test_the_first_frame_is_the_earlier_solution_and_the_new_push_only_rises():
    scene = groups(1, kernel=Linear())
    bench = Bench(scene, Watching.SETTLE)
    earlier, frames = bench.finish(), bench.play(with_stray(scene))
    np.testing.assert_allclose(frames[0].field.values, earlier.field.values, atol=1e-6)
    pushes = [frame.report.alpha[-1] for frame in frames]
    assert pushes[0] == 0 < pushes[-1]
    assert (np.diff(pushes) > -1e-9).all()
    steps = [frame.timeline.n_steps for frame in frames]
    assert steps == sorted(steps) and steps[-1] > 0
    assert 0.9 < bench.times[-1] - bench.times[0] < 1.3
    assert len(frames[-1].trail) > len(frames[20].trail) > len(frames[0].trail) == 0


@pytest.mark.parametrize("n_small", [1, 4])
def test_the_larger_class_does_not_start_with_the_whole_plane(n_small):
    scene = groups(6, 60, kernel=Linear())
    scene = edits.delete_points(scene, np.flatnonzero(scene.labels == 1)[n_small:])
    for frame in Bench(scene, Watching.SETTLE).play(scene):
        assert 0.02 < np.mean(frame.field.values > 0) < 0.98


def test_a_class_s_first_point_has_a_region_from_the_start():
    scene = replace(groups(1, kernel=Linear()), classes=("A", "B", "C"))
    frames = settle(scene, lambda s, _: edits.add_points(s, s.points.max(axis=0)[None], 2))
    assert_settles(frames, Cause.NEW_CLASS)
    assert all((frame.field.regions == 2).any() for frame in frames)


@pytest.mark.parametrize(("kernel", "size"), [(Linear(), 12), (Rbf(0.6), 90)])
@pytest.mark.parametrize("name", ["add", "remove", "relabel"])
def test_the_area_that_changes_class_is_at_most_twice_the_net_change(name, kernel, size):
    ratios = []
    for seed in range(15):
        scene = replace(groups(seed, size, kernel=kernel), view=Rect(-3, 3, -3, 3))
        bench = Bench(scene, Watching.SETTLE)
        earlier = bench.finish()
        frames = [earlier, *bench.play(EDITS[name][0](scene, earlier))]
        sides = [frame.field.values > 0 for frame in frames]
        if net := np.mean(sides[0] != sides[-1]):
            ratios.append(sum(np.mean(a != b) for a, b in pairwise(sides)) / net)
    assert len(ratios) >= 10
    assert np.median(ratios) <= 2


def test_it_can_be_paused_scrubbed_and_played_again():
    scene = groups(1, kernel=Linear())
    bench = Bench(scene, Watching.SETTLE)
    bench.finish()
    played = {frame.timeline.step: frame for frame in bench.play(with_stray(scene))}
    for index in sorted(played, reverse=True)[1::13]:
        paused = bench.run(lambda each, index=index: each.seek(index))
        assert not paused.timeline.playing
        assert np.array_equal(paused.field.values, played[index].field.values)
        assert len(paused.trail) == len(played[index].trail)
    assert bench.run(Player.toggle).timeline.finished
    again = bench.run(Player.restart, until=lambda frame: frame.timeline.step > 3)
    assert again.settling.cause == Cause.ADDED
    assert bench.run(Player.toggle).timeline.is_settling


def test_the_next_edit_goes_on_from_the_picture_that_is_shown():
    scene = groups(1, kernel=Linear())
    bench = Bench(scene, Watching.SETTLE)
    bench.solve(edits.delete_points(scene, strongest(bench.finish())))
    halfway = bench.run(until=lambda frame: frame.timeline.step > 25)
    frames = bench.play(with_stray(halfway.scene))
    np.testing.assert_allclose(frames[0].field.values, halfway.field.values, atol=1e-5)
    assert_settles(frames, Cause.REPLACED)


def test_an_edit_that_moves_nothing_says_so_at_once():
    scene = groups(1, kernel=Linear())
    far = 3 * scene.points[scene.labels == 0].mean(axis=0, keepdims=True)
    (frame,) = settle(scene, lambda s, _: edits.add_points(s, far, 0))
    assert frame.timeline.finished
    assert "nothing moves" in frame.remark


@pytest.mark.parametrize(
    "options", [{"model": "nu-svc"}, {"kernel": Sigmoid()}, {"solver": "platt"}]
)
def test_what_cannot_settle_shows_its_steps_briskly(options):
    bench = Bench(sample("moons", 40, **options), Watching.SETTLE)
    assert bench.run().timeline.finished
    assert {frame.timeline.watching for frame in bench.frames} == {Watching.STEPS}
    assert bench.time < 3


def test_a_large_problem_is_solved_with_no_more_work_than_in_instant():
    scene = sample("moons", settling.MAX_POINTS + 1)
    watched, instant = (Bench(scene, each).run() for each in (Watching.SETTLE, Watching.INSTANT))
    assert watched.timeline == instant.timeline


def test_a_costly_way_is_given_up_for_the_solution(monkeypatch):
    monkeypatch.setattr(settling, "_MAX_SURVEY_WORK", 1_000_000)
    (frame,) = settle(groups(1), EDITS["add"][0])
    assert frame.timeline.finished
    assert_optimal(frame)


def test_a_new_name_for_a_class_plays_nothing():
    (frame,) = settle(groups(1), lambda scene, _: replace(scene, classes=("X", "Y")))
    assert frame.timeline.finished


def test_a_restart_that_cannot_settle_still_ends(monkeypatch):
    monkeypatch.setattr(settling, "_MAX_SURVEY_WORK", 1_000_000)
    bench = Bench(groups(1), Watching.SETTLE)
    bench.run()
    assert bench.run(Player.restart).timeline.finished


@pytest.mark.parametrize("spot", [(2.5, -0.8), (1.9, -1.4), (1.3, -0.2), (1.3, -1.7), (1.3, 0.5)])
def test_a_swing_within_a_narrow_range_of_the_push_gets_most_of_the_time(spot):
    frames = settle(opening_scene(), lambda s, _: edits.add_points(s, np.array([spot]), 0))
    shades = [np.tanh(frame.field.values) for frame in frames]
    changes = np.array([np.abs(b - a).mean() for a, b in pairwise(shades)])
    assert changes.max() < 0.1 * changes.sum()
    assert np.mean(changes > changes.mean() / 5) > 0.5


def test_only_a_small_problem_settles_while_the_loops_are_compiled(monkeypatch):
    monkeypatch.setattr(player, "compiler_progress", lambda: CompilerProgress(is_compiling=True))
    small, large = (Bench(groups(1, size), Watching.SETTLE).run() for size in (20, 90))
    assert (small.timeline.watching, large.timeline.watching) == (Watching.SETTLE, Watching.STEPS)


def test_many_features_make_the_way_too_costly_sooner():
    settles = []
    for n_features in (2, 40):
        points = np.random.default_rng(0).normal(size=(1500, n_features))
        scene = scene_of(points, points[:, 0] * points[:, 1] > 0, kernel=Rbf(1 / n_features))
        run = settling.SettlingRun(scene, {}, None)
        run_to_end(run.to_end())
        settles.append(run.settles)
    assert settles == [True, False]
