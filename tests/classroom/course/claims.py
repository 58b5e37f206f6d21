"""What each lesson's words claim, checked on the stages as the window played them.

A function takes the lesson's steps by their ids. Each is a list with one `Seen` for each stage.
"""

import math
from itertools import combinations

import numpy as np
from pytest import approx
from scipy.optimize import linprog
from scipy.spatial import ConvexHull
from scipy.spatial.distance import pdist
from sklearn.kernel_ridge import KernelRidge
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.svm import SVC

from svmstudio.course.format.staging import Annotation
from svmstudio.scene.solved.votes import votes_at
from svmstudio.scene.validation import curves
from svmstudio.svm.kernels import Linear
from svmstudio.views.evaluate.maths.capacity import cover_share


def sides(seen, annotation):
    """Whether each point lies to the left of the line that an annotation draws."""
    (dx, dy), offsets = (
        np.subtract(annotation.target, annotation.position),
        seen.scene.points - annotation.position,
    )
    return dx * offsets[:, 1] - dy * offsets[:, 0] > 0


def room_around(seen, annotation):
    dx, dy = np.subtract(annotation.target, annotation.position)
    return np.abs((seen.scene.points - annotation.position) @ (dy, -dx)).min() / math.hypot(dx, dy)


def is_separable(scene):
    rows = (1 - 2 * scene.labels)[:, None] * np.c_[scene.points, np.ones(len(scene.points))]
    return linprog(np.zeros(3), rows, -np.ones(len(rows)), bounds=(None, None)).success


def rule(patients, score, test, threshold, **_):
    assert not patients[2].scene.show.answer and patients[3].f(patients[3].scene.probe) > 0
    assert score[1]["probe"] > 0 > score[2]["probe"]
    assert score[2]["probe"] == approx(score[2].line @ (*score[2].scene.probe, 1), rel=0.01)
    scene = test[2].scene
    peer = SVC(kernel="linear", C=1e9).fit(scene.points, scene.labels)
    assert test[0]["errors"] == 0 and test[1].scene.tests is None and len(scene.tests.points) == 40
    error = 100 * (1 - peer.score(scene.tests.points, scene.tests.labels))
    assert test[2]["test_error"] == approx(error) != 0
    for seen in threshold[2:]:
        x, is_ill = seen.scene.points[:, 0], seen.scene.labels == 1
        assert seen.field.boundary[0][:, 0] == approx((x[is_ill].min() + x[~is_ill].max()) / 2)


def margin(lines, widest, constraints, offset, **_):
    annotations = lines[1].answers["annotations"]
    assert len(annotations) == 3 and all(
        (sides(lines[1], m) == (lines[1].y < 0)).all() for m in annotations
    )
    rooms = [room_around(lines[1], line) for line in annotations]
    assert lines[2].answers["annotations"] == (annotations[np.argmax(rooms)],)
    assert 0 < lines[4]["your_margin"] == widest[1]["your_margin"] < widest[1]["margin"] / 2
    seen = constraints[1]
    assert seen.f(*(annotation.position for annotation in seen.answers["annotations"])) == approx(
        [-1, 0, 1]
    )
    assert seen.margins.min() == approx(1)
    assert widest[1]["margin"] == approx(2 / math.hypot(*seen.line[:2]), rel=0.01)
    assert offset[1].line[2] == 0 and offset[1]["errors"] > 3
    assert offset[2]["errors"] == 0 and abs(offset[2]["b"]) > 1


def support_vectors(which, sparse, remove, **_):
    assert not which[1].support[which[1].selection].any() and which[2].line == approx(which[0].line)
    assert which[3].support[which[3].selection].all() and which[4].line != approx(which[3].line)
    assert sparse[0]["support_vectors"] == len(sparse[0].peer().support_) == len(sparse[2].alpha)
    assert sparse[2].line == approx(sparse[0].line)
    assert (
        remove[1].support[remove[1].selection].all() and remove[2]["margin"] > remove[0]["margin"]
    )
    assert remove[2].support.sum() == remove[1].support.sum()


def slack(hard, slack, price, zero_one, **_):
    assert hard[2]["margin"] < hard[0]["margin"] / 4
    assert slack[1]["lit_slack"] == 0 < slack[2]["lit_slack"] < 1 < slack[4]["lit_slack"]
    assert not slack[2].wrong.any() and slack[4].wrong[slack[4].selection].all()
    assert is_separable(hard[2].scene)
    assert not is_separable(price[0].scene)
    assert zero_one[1].scene.guess != zero_one[2].scene.guess
    assert zero_one[1]["your_errors"] == zero_one[2]["your_errors"] > 0
    for seen in zero_one[1:3]:
        is_left = sides(seen, Annotation("", *seen.scene.guess))
        assert np.flatnonzero(is_left != (seen.y < 0)).tolist() == seen.selection.tolist()
    seen = price[2]
    assert seen.bounded[seen.slack > 0].all() and seen["slack"] > seen["errors"] > 1
    hinge = np.maximum(0, 1 - seen.y * seen.peer().decision_function(seen.gram))
    assert seen["slack"] == approx(hinge.sum(), rel=0.01)


def penalty(stray, trade, limit, **_):
    assert stray[0]["errors"] == 0 and stray[0].support[stray[0].selection].all()
    assert np.flatnonzero(stray[2].wrong).tolist() == stray[2].selection.tolist()
    assert stray[2]["margin"] > 2 * stray[0]["margin"]
    assert trade[2]["margin"] > trade[1]["margin"]
    assert trade[2]["support_vectors"] > trade[1]["support_vectors"]
    assert trade[4].wrong.sum() >= trade[3].wrong.sum()
    before, after = limit[0], limit[2]
    (row,) = np.flatnonzero(before.bounded)
    assert before.wrong[row]
    assert after.alpha[row] <= before.alpha[row] and abs(after.line[1] - before.line[1]) > 0.2


def dual(lagrangian, forces, derive, hulls, box, slackness, kkt, **_):
    assert lagrangian[4]["lit_alpha"] == 0 and lagrangian[4].margins[lagrangian[4].selection] > 2
    assert forces[2].numbers["balance"] == "0.6 + 0.4 = 1"
    assert forces[4].numbers["balance"] == "0.3 + 0.7 = 1"
    for seen in forces:
        assert (seen.alpha * seen.y) @ seen.scene.points == approx(seen.line[:2])
    seen = derive[4]
    weights = seen.alpha * seen.y
    assert (
        seen["dual"]
        == seen["objective"]
        == approx(seen.alpha.sum() - weights @ seen.gram @ weights / 2)
    )
    start, end = hulls[2].answers["hulls"][1].segment
    assert math.dist(start, end) == approx(hulls[2]["margin"], rel=0.01)
    assert np.linalg.det([end - start, hulls[2].line[:2]]) == approx(0, abs=1e-9)
    assert box[3]["bounded"] > box[2]["bounded"] > 1 and box[3].alpha.max() == box[3]["C"]
    assert len(hulls[1].answers["annotations"]) == sum(
        len(ConvexHull(hulls[1].scene.points[hulls[1].y == y]).vertices) for y in (-1, 1)
    )
    seen = slackness[3]
    assert seen.alpha * (seen.margins - 1 + seen.slack) == approx(0, abs=1e-9)
    assert (seen["C"] - seen.alpha) * seen.slack == approx(0, abs=1e-9)
    assert slackness[1]["lit_alpha"] == 0 < slackness[1].margins[slackness[1].selection] - 1
    assert slackness[2]["lit_slack"] > 0
    assert seen["lit_alpha"] == seen["C"]
    seen = kkt[4]
    is_free = seen.support & ~seen.bounded
    assert seen.selection.tolist() == np.flatnonzero(is_free).tolist() and seen["free"] == 3
    assert (seen.y - seen.scene.points @ seen.line[:2])[is_free] == approx(seen["b"], rel=0.01)
    assert (
        not seen.alpha[seen.margins > 1 + 1e-6].any()
        and seen.bounded[seen.margins < 1 - 1e-6].all()
    )


def lifting(line, circles, lift, **_):
    x, is_outer = line[0].scene.points[:, 0], line[0].y > 0
    assert x[is_outer].min() < x[~is_outer].min() < x[~is_outer].max() < x[is_outer].max()
    assert line[0]["errors"] > 0 == line[2]["errors"] and len(line[2].field.boundary) == 2
    assert circles[2].scene.options.C == 1000 * circles[0].scene.options.C
    assert min(circles[0]["errors"], circles[2]["errors"]) > 25 and lift[2]["errors"] == 0


def kernel_trick(expand, cost, gram, rbf, **_):
    a, b = expand[3].scene.points.T
    features = np.column_stack([a * a, 2**0.5 * a * b, b * b])
    assert expand[3].gram == approx(features @ features.T)
    assert np.linalg.matrix_rank(cost[0].gram) == 6 and np.linalg.matrix_rank(cost[2].gram) == 21
    assert 96e6 < math.comb(105, 5) < 97e6
    assert gram[2].peer().decision_function(gram[2].gram) == approx(gram[2].values, abs=1e-4)
    points, sigma = rbf[1].scene.points, rbf[1].scene.options.kernel.width
    assert rbf[1].gram[0] == approx(np.exp(-((points - points[0]) ** 2).sum(axis=1) / 2 / sigma**2))


def xor(points, equations, solution, **_):
    seen = points[3]
    assert (seen.y == seen.scene.points.prod(axis=1)).all()
    assert seen.gram.tolist() == (1 + 8 * np.eye(4)).tolist()
    system = [[9, -1, 1, -1], [-1, 9, -1, 1], [1, -1, 9, -1], [-1, 1, -1, 9]]
    assert (np.outer(seen.y, seen.y) * seen.gram).tolist() == system
    assert np.linalg.solve(system, np.ones(4)) == approx(1 / 8)
    assert equations[3].numbers["alpha"] == "(0.125, 0.125, 0.125, 0.125)"
    assert solution[3].numbers["f"] == "x₁x₂"


def kernels(four, width, **_):
    names = [seen.scene.options.kernel.name for seen in four[1:]]
    assert names == ["linear", "poly", "rbf", "rbf", "sigmoid"]
    assert four[2]["errors"] < four[0]["errors"]
    for seen in (four[0], four[2], four[3]):
        assert seen["errors"] == (seen.peer().predict(seen.gram) != seen.scene.labels).sum()
    under, over, between = width[0], width[3], width[5]
    assert (
        over["errors"] == 0 < between["errors"] < under["errors"] and len(over.field.boundary) > 2
    )
    assert 1.5 * between["test_error"] < min(under["test_error"], over["test_error"])


def mercer(condition, expansion, hilbert, sigmoid, build, **_):
    values, vectors = np.linalg.eigh(expansion[2].gram)
    assert values[-8] < values[-1] / 10
    assert abs(np.sign(vectors[:, -1]).mean()) == 1
    assert abs(np.sign(vectors[:, -8]).mean()) < 0.5
    for seen in (hilbert[3], hilbert[5]):
        weights = seen.peer().dual_coef_[0]
        rows = np.ix_(*[seen.peer().support_] * 2)
        assert seen["norm_squared"] == approx(weights @ seen.gram[rows] @ weights, rel=0.01)
    assert hilbert[5]["norm_squared"] > 10 * hilbert[3]["norm_squared"]
    for seen in (condition[3], condition[4], sigmoid[2], build[0], build[2]):
        assert seen["negative_eigenvalues"] == (np.linalg.eigvalsh(seen.gram) < -1e-12).sum()
    assert condition[4]["negative_eigenvalues"] == build[0]["negative_eigenvalues"] == 0
    assert (
        0 > sigmoid[2]["least_eigenvalue"] == approx(np.linalg.eigvalsh(sigmoid[2].gram)[0], 0.01)
    )
    assert build[2]["negative_eigenvalues"] > 0 > build[2].gram.diagonal().min()


def network(votes, network, **_):
    before, after = (votes_at(s.solution, np.array(s.scene.probe)).votes for s in votes[1::2])
    assert after.clip(min=0).sum() > 2 * before.clip(min=0).sum()
    assert -after.clip(max=0).sum() < -before.clip(max=0).sum() / 2
    assert votes[3]["probe"] == approx(after.sum() + votes[3].solution.expansion.b, rel=0.01)
    assert network[3]["support_vectors"] > network[1]["support_vectors"]


def step_as_taught(seen, i, j):
    alpha, y, gram, penalty = seen.alpha.copy(), seen.y, seen.gram, seen.scene.options.C
    misses = gram @ (alpha * y) - y
    top = alpha[j] + y[j] * (misses[i] - misses[j]) / (gram[i, i] + gram[j, j] - 2 * gram[i, j])
    d, s = alpha[j] - alpha[i], alpha[i] + alpha[j]
    low, high = (d, penalty + d) if y[i] != y[j] else (s - penalty, s)
    new = np.clip(top, max(0, low), min(penalty, high))
    alpha[[i, j]] = alpha[i] + y[i] * y[j] * (alpha[j] - new), new
    return alpha


def smo(pushes, zero, pair, update, choose, stop, **_):
    assert pushes[3].alpha[pushes[3].y > 0].sum() > 2 * pushes[0].alpha[pushes[0].y > 0].sum()
    for before, after in ((zero[0], update[0]), (update[0], update[2])):
        assert after.alpha == approx(step_as_taught(before, *after.step.rows))
    seen = choose[1]
    assert np.abs(1 - seen.margins[seen.selection]).sum() == approx(seen["violation"], rel=0.01)
    assert not zero[0].alpha.any() and zero[2].support.sum() == 2
    assert zero[2].alpha @ zero[2].y == approx(0)
    assert not pair[1].step.clipped and pair[3].step.clipped and pair[3]["dual"] > pair[1]["dual"]
    assert choose[3]["step"] == 14 and choose[3]["violation"] < choose[1]["violation"] / 50
    assert stop[2].solution.violation < 1e-3 and stop[2]["steps"] == stop[2].timeline.step > 14
    assert stop[3].metrics.gap == approx(0, abs=1e-6)


def optimisers(whole, chunking, decomposition, race, **_):
    assert whole[1]["points"] > 5 * whole[2]["support_vectors"]
    for earlier, later in ((chunking[0], chunking[1]), (chunking[1], chunking[3])):
        assert later.timeline.step > earlier.timeline.step and not later.timeline.finished
    assert set(np.flatnonzero(chunking[0].support)) <= set(chunking[1].step.rows)
    assert all(len(seen.step.rows) == 10 for seen in decomposition)
    lanes = {lane.optimiser.name: lane for lane in race[2].answers["race"].lanes}
    assert all(abs(lane.samples[-1, 2]) < 1e-3 * race[2]["dual"] for lane in lanes.values())
    assert lanes["chunking"].largest >= race[2].support.sum() and lanes["second-order"].largest == 2
    steps = {name: lane.samples[-1, 0] for name, lane in lanes.items()}
    assert steps["second-order"] > steps["decomposition"] > steps["chunking"]


def validation(holdout, folds, loo, search, **_):
    assert (
        holdout[0]["errors"] == 0
        and holdout[3]["validation_error"] < holdout[2]["validation_error"]
    )
    assert holdout[2]["validation_error"] == approx(
        100 * holdout[2].answers["fold"].test_scores.error, 0.01
    )
    turns = [folds[stage].answers["fold"] for stage in (0, 2, 3, 4, 5)]
    assert sorted(np.concatenate([frame.scene.tests.rows for frame in turns])) == list(range(80))
    errors = [frame.test_scores.error for frame in turns]
    assert errors[0] != errors[1] and folds[6]["validation_error"] == approx(100 * np.mean(errors))
    seen, scene = loo[2], loo[2].scene
    peer = SVC(C=scene.options.C, gamma=scene.options.kernel.gamma)
    left_out = cross_val_predict(peer, scene.points, scene.labels, cv=LeaveOneOut())
    assert loo[0]["validation_error"] == approx(100 * np.mean(left_out != scene.labels))
    without = seen.answers["ghost"][1].report.values
    assert without == approx(np.delete(seen.values, seen.selection), abs=1e-6)
    assert loo[3].support[loo[3].selection].all()
    assert loo[0]["validation_error"] / 100 < loo[3]["support_vectors"] / loo[3]["points"]
    assert search[2]["mean_distance"] == approx(pdist(scene.points).mean(), rel=0.01)
    assert search[2]["mean_distance"] == approx(search[2].scene.options.kernel.width)
    assert search[2]["validation_error"] < search[0]["validation_error"] / 2


def path(path, end, time, **_):
    assert (
        path[0]["bounded"]
        == path[0]["points"]
        > path[3]["support_vectors"]
        > path[4]["support_vectors"]
    )
    assert end[0]["margin"] > end[1]["margin"] and not end[1].bounded.any()
    assert end[3].line == approx(end[1].line) and 1000 * end[1]["C"] == end[3].scene.options.C
    steps = time[2].answers["curves"].table[:, curves.STEPS]
    assert np.nanmax(steps) > 100 * steps[0] and time[2].bounded.any()


def losses(hinge, others, rls, shortcut, **_):
    seen = hinge[2]
    assert (
        seen["support_vectors"] < seen["points"] / 2 and not seen.alpha[seen.margins > 1.001].any()
    )
    assert others[2]["support_vectors"] == others[1]["points"] == rls[4]["support_vectors"]
    assert (others[3].weights * others[3].y)[others[3].margins > 1].max() < 0
    seen, penalty = rls[4], rls[4].scene.options.C
    inverse = np.linalg.inv(seen.gram + np.eye(50) / penalty)
    assert seen.weights == approx(inverse @ seen.y, abs=1e-6)
    ridge = KernelRidge(alpha=1 / penalty, kernel="precomputed")
    left_out = cross_val_predict(ridge, seen.gram, seen.y, cv=LeaveOneOut())
    assert seen.y - left_out == approx(seen.weights / inverse.diagonal(), abs=1e-6)
    assert shortcut[4]["validation_error"] == approx(100 * np.mean(left_out * seen.y < 0))


def regression(tube, primal, outliers, nu, **_):
    narrow, wide = tube[1], tube[3]
    assert narrow["support_vectors"] == (np.abs(narrow.margins) > narrow["epsilon"] - 1e-6).sum()
    assert wide["support_vectors"] < narrow["support_vectors"]
    assert wide.solution.norm_squared < narrow.solution.norm_squared
    seen, options = primal[1], primal[1].scene.options
    loss = np.maximum(0, np.abs(seen.margins) - options.epsilon).sum()
    assert seen.metrics.dual == approx(seen.solution.norm_squared / 2 + options.C * loss)
    truth = outliers[0].scene.points[:, 0] / 2
    assert 2 * np.abs(outliers[2].values - truth).mean() < np.abs(outliers[0].values - truth).mean()
    for seen in (nu[1], nu[3]):
        assert np.mean(np.abs(seen.margins) > seen.solution.level + 1e-6) <= seen["nu"]
    assert nu[3].metrics.tube < nu[1].metrics.tube


def pca_fisher(pca, kernel_pca, pca_eigen, fisher, fisher_eigen, **_):
    seen, gram = pca_eigen[2], pca_eigen[2].gram
    centred = gram - gram.mean(axis=0) - gram.mean(axis=1)[:, None] + gram.mean()
    values, vectors = np.linalg.eigh(centred)
    assert np.abs(seen.values) == approx(
        np.abs(centred @ vectors[:, -1]) / values[-1] ** 0.5, abs=1e-6
    )
    assert seen.values.var() == approx(values[-1] / len(gram))
    assert seen["share"] == approx(100 * values[-1] / values.sum(), abs=0.1)
    seen = fisher_eigen[3]
    blue, orange = (seen.gram[:, seen.y == y] for y in (-1, 1))
    scatter = sum(np.cov(columns, bias=True) * columns.shape[1] for columns in (blue, orange))
    system = scatter + np.eye(len(scatter)) / seen.scene.options.C
    weights = np.linalg.solve(system, orange.mean(axis=1) - blue.mean(axis=1))
    assert np.corrcoef(seen.gram @ weights, seen.values)[0, 1] == approx(1)
    (spread, before), (_, after) = (np.linalg.eigh(np.cov(s.scene.points.T)) for s in pca[1::2])
    assert pca[1]["share"] == approx(100 * spread[1] / spread.sum(), abs=0.1)
    far = pca[3].scene.points[0]
    assert abs(after[:, 1] @ far) > 1.2 * abs(before[:, 1] @ far)
    seen = kernel_pca[3]
    scores = np.column_stack([solution.values for solution in seen.fitted.solutions[:2]])
    assert (
        SVC(kernel="linear", C=100).fit(scores, seen.scene.labels).score(scores, seen.scene.labels)
        == 1
    )
    assert fisher[1]["errors"] > 20 and fisher[3]["errors"] == 0


def novelty(one_class, nu, clusters, **_):
    assert 0 < one_class[2]["errors"] <= 0.1 * len(one_class[2].alpha)
    for seen in (nu[0], nu[2]):
        assert seen["errors"] <= seen.scene.options.nu * nu[0]["points"] <= seen["support_vectors"]
    assert clusters[0].metrics.n_clusters == 1 and clusters[2]["clusters"] == 3


def real_data(units, weights, classes, software, **_):
    seen = software[0]
    peer = SVC(C=10, gamma=0.5, tol=1e-9).fit(seen.scene.points, seen.scene.labels)
    assert seen["support_vectors"] == len(peer.support_)
    assert peer.dual_coef_[0] == approx((seen.alpha * seen.y)[peer.support_], abs=1e-3)
    assert peer.intercept_[0] == approx(seen.solution.expansion.b, abs=1e-4)
    assert units[0].scene.points[:, 0].max() > 2000 and units[0].scene.points[:, 1].max() < 1
    assert units[3]["errors"] < units[1]["errors"] / 1.5
    assert units[3].scene.data.points.std(axis=0) == approx(1, rel=0.01)
    assert weights[2].scene.axes[1].startswith("sepal") and weights[2].scene.axis_weights == (
        1,
        0.1,
    )
    assert weights[2]["validation_error"] < weights[1]["validation_error"]
    assert [seen.scene.active_pair for seen in classes[2:5]] == list(combinations(range(3), 2))
    seen = classes[5]
    assert seen["machines"] == 3
    assert seen["errors"] == (seen.peer().predict(seen.gram) != seen.scene.labels).sum()
    assert all(step[0].scene.source for step in (units, weights, classes))


def probabilities(platt, rare, threshold, **_):
    assert (
        platt[0]["probe"] > 2 and platt[1]["probability"] > 90 and 40 < platt[3]["probability"] < 60
    )
    is_ill = rare[0].y > 0
    assert is_ill.sum() == 15 == rare[0]["points"] / 10
    for seen, weights in ((rare[2], None), (rare[4], "balanced")):
        is_wrong = seen.peer(class_weight=weights).predict(seen.gram) != is_ill
        assert seen["missed"] == is_wrong[is_ill].sum()
        assert seen["false_positives"] == is_wrong[~is_ill].sum()
    assert (
        rare[4]["missed"] == 0 and rare[2]["missed"] > 2 and rare[4]["errors"] > rare[0]["errors"]
    )
    assert (
        threshold[2]["missed"]
        == (threshold[2].values[is_ill] < -0.8).sum()
        < threshold[0]["missed"]
    )
    assert threshold[2]["false_positives"] > rare[2]["false_positives"]


def patient_study(split, all, weights, final, **_):
    assert split[1]["points"] == 569 - round(0.3 * 569) and all[0]["features"] == 30
    assert not any(seen.scene.tests for seen in (*split, *all, *weights, *final[:2]))
    assert all[3]["errors"] < all[2].wrong.sum()
    assert all[3]["validation_error"] > all[2]["validation_error"] >= all[4]["validation_error"]
    sizes = np.abs(weights[2].solution.expansion.w)
    assert sizes.max() < 0.1 * sizes.sum()
    seen, scene = final[2], final[2].scene
    peer = SVC(kernel="linear", C=0.1).fit(scene.data.points, scene.labels)
    is_wrong = peer.predict(scene.to_kernel(scene.tests.points)) != scene.tests.labels
    assert seen["missed"] == is_wrong[scene.tests.labels == 1].sum() > 1
    assert seen["missed"] + seen["false_positives"] == is_wrong.sum()
    assert final[0]["validation_error"] != seen["test_error"] == approx(100 * is_wrong.mean(), 0.02)
    assert np.array_equal(scene.labels, split[0].scene.labels)


def digits(pictures, pixels, ten, **_):
    seen = pictures[3]
    assert [seen.scene.classes[k] for k in seen.scene.active_pair] == ["3", "8"]
    assert pictures[0]["features"] == 64
    assert seen.margins[seen.support].max() <= seen.margins[seen.used & ~seen.support].min()
    towards_8 = pixels[2].solution.expansion.w.reshape(8, 8).clip(min=0)
    assert towards_8[:, :4].sum() > 2 * towards_8[:, 4:].sum()
    assert ten[0]["machines"] == 45 and len(ten[2].scene.tests.points) == 150
    assert ten[0]["errors"] == 0 < ten[2]["test_error"] < 5


def generalise(room, lines, variance, learning, artificial, **_):
    for annotation in room[2].answers["annotations"]:
        assert room[2].f(annotation.target) == approx(0, abs=1e-9)
        assert math.dist(annotation.position, annotation.target) == approx(
            room[1]["margin"] / 2, rel=0.01
        )
    fan = lines[2].answers["lines"]
    assert len(fan.widths) == 61 and np.corrcoef(fan.widths, fan.errors)[0, 1] < -0.5
    assert fan.errors[1:].min() < fan.errors[0]
    wiggly, rigid, between = (variance[stage].answers["samples"] for stage in (0, 2, 3))
    assert wiggly.disagreement > 2 * rigid.disagreement
    assert rigid.training_errors.mean() > 2 * between.training_errors.mean()
    assert between.test_errors.mean() < min(wiggly.test_errors.mean(), rigid.test_errors.mean())
    curve = learning[2].answers["learning"]
    training, test = curve.training.mean(axis=1), curve.test.mean(axis=1)
    assert training[0] < training[-1] < test[-1] < test[0] / 3
    given = artificial[0].scene.points
    assert given[:, 0].min() > 0 and artificial[2]["test_error"] < artificial[0]["test_error"] / 2
    mirrored = given[artificial[0].support] * (-1, 1)
    assert artificial[2].scene.points[len(given) :].tolist() == mirrored.tolist()


def capacity(shatter, cover, noise, bound, **_):
    assert bound[1].gram.diagonal() == approx(1)
    assert bound[3]["norm_squared"] > 1.3 * bound[1]["norm_squared"]
    assert bound[3]["norm_squared"] == approx(np.abs(bound[3].peer().dual_coef_).sum(), rel=0.01)
    three, four = ([each.is_separable for each in s.answers["labellings"][0]] for s in shatter[::2])
    assert three == [True] * 8 and len(four) == 16 and four.count(False) == 2
    assert [seen.answers["cover"].dimensions for seen in cover[::2]] == [2, 20]
    assert cover_share(6, 2) == cover_share(42, 20) == 0.5
    errors = noise[2].answers["noise"]
    assert errors.linear_training[0] > 0 == errors.linear_training[-1]
    assert errors.linear[-1] > 3 * errors.linear[0]
    assert errors.neighbours[-1] >= errors.linear[-1]


def rivals(meet, neighbours, simple, **_):
    errors = {name: result.training_error for name, result in meet[3].answers["rivals"].items()}
    assert set(sorted(errors, key=errors.get)[-2:]) == {"Perceptron", "Logistic regression"}
    assert neighbours[0].scene.studies.neighbours == 5
    nearest = neighbours[2].answers["rivals"]["Nearest neighbours"]
    assert nearest.training_error == 0 < nearest.validation_error
    assert simple[2].scene.options.kernel == Linear()
    errors = {name: result.validation_error for name, result in simple[2].answers["rivals"].items()}
    assert max(errors["our machine"], errors["Logistic regression"]) < 0.7 * min(
        errors["Nearest neighbours"], errors["Decision tree"]
    )
