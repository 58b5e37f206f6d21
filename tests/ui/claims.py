"""What each lesson's words claim, checked on the steps as the window played them."""

from dataclasses import dataclass, replace

import numpy as np
from pytest import approx
from scipy.spatial.distance import pdist
from sklearn.svm import SVC

from svmstudio.analysis.guess import score
from svmstudio.engine.final_frame import solved
from svmstudio.engine.frame import Frame
from svmstudio.kernels import Linear
from svmstudio.scene import edits
from svmstudio.slices import run_to_end
from svmstudio.tuning import curves


@dataclass
class Seen:
    frame: Frame
    selection: np.ndarray
    numbers: dict
    """As the text shows them."""
    answers: dict
    """Of the analysis worker, by kind."""

    def __getitem__(self, name):
        return float(self.numbers[name].replace("−", "-").replace(",", "").rstrip("%"))

    def __getattr__(self, name):
        return getattr(self.frame if hasattr(self.frame, name) else self.frame.report, name)

    @property
    def gram(self):
        points = self.scene.data.points
        return self.scene.options.kernel.matrix(points, points)


def resolved(scene):
    return run_to_end(solved(scene))


def rule(groups, line, new, threshold):
    assert not groups.scene.show.answer and groups.scene.classes == ("healthy", "ill")
    assert line["errors"] == 0 and line.scene.options.kernel == Linear()
    peer, tests = (
        SVC(kernel="linear", C=1e9).fit(new.scene.points, new.scene.labels),
        new.scene.tests,
    )
    assert new["test_error"] == approx(100 * (1 - peer.score(tests.points, tests.labels))) != 0
    x, ill = threshold.scene.points[:, 0], threshold.scene.labels == 1
    assert threshold["margin"] == approx(x[ill].min() - x[~ill].max())
    assert threshold.field.boundary[0][:, 0] == approx((x[ill].min() + x[~ill].max()) / 2)


def margin(many, widest, without, offset):
    assert score(many.scene).errors == 0 and 0 < many["your_margin"] < widest["margin"] / 2
    assert widest.margins.min() == approx(1)
    assert without.solution.expansion.b == 0 and without["errors"] > 3
    assert offset["errors"] == 0 and abs(offset["b"]) > 1


def support_vectors(few, rest, representer):
    assert (
        few["support_vectors"]
        == np.isclose(few.margins, 1).sum()
        == rest["support_vectors"]
        == len(rest.alpha)
        < 5
    )
    assert rest["margin"] == few["margin"] and rest.solution.expansion.b == approx(
        few.solution.expansion.b
    )
    scene = representer.scene
    near = scene.points @ scene.probe
    f = representer.alpha * (2 * scene.labels - 1) @ near + representer.solution.expansion.b
    assert representer["probe"] == approx(f, rel=0.01)


def slack(inside, wrong, bound):
    assert (
        0.3 < inside["lit_slack"] == approx(inside.slack[inside.selection].sum())
        and inside["lit_slack"] < 1
    )
    assert not inside.wrong.any() and wrong.wrong[wrong.selection].all()
    assert 1 < wrong["lit_slack"] == approx(wrong.slack[wrong.selection].sum())
    assert bound["slack"] > bound["errors"] > 1


def penalty(strict, tolerant, trade):
    assert strict["errors"] == 0 and strict.support[strict.selection].all()
    assert np.flatnonzero(tolerant.wrong).tolist() == tolerant.selection.tolist()
    assert tolerant["margin"] > 2 * strict["margin"]
    assert (np.diff(trade.answers["curves"].table[:, curves.MARGIN]) < 0.01).all()


def dual(meet, box, kkt, offset):
    assert meet["dual"] == meet["objective"]
    signs = 2 * box.scene.labels - 1
    assert box.alpha @ signs == approx(0, abs=1e-9) and box["bounded"] > 1 < box["free"]
    assert not kkt.alpha[kkt.margins > 1 + 1e-6].any() and kkt.bounded[kkt.margins < 1 - 1e-6].all()
    lit = offset.selection
    assert lit.tolist() == np.flatnonzero(offset.support & ~offset.bounded).tolist()
    assert (signs - offset.gram @ (offset.alpha * signs))[lit] == approx(offset["b"], rel=0.01)


def lifting(line, lifted_line, plane, lifted_plane):
    x, outer = line.scene.points[:, 0], line.scene.labels == 1
    assert x[outer].min() < x[~outer].min() < x[~outer].max() < x[outer].max() and line["errors"]
    assert lifted_line["errors"] == 0 and len(lifted_line.field.boundary) == 2
    assert plane["errors"] > 20 and lifted_plane["errors"] == 0


def kernel_trick(dots, gram, endless):
    a, b = dots.scene.points.T
    features = np.column_stack([a * a, 2**0.5 * a * b, b * b])
    assert dots.gram == approx(features @ features.T)
    assert gram["rank"] == 3 and endless.scene.options.kernel.name == "rbf"


def xor(points, gram, multipliers, plane):
    assert (2 * points.scene.labels - 1 == points.scene.points.prod(axis=1)).all()
    assert gram.gram.tolist() == (1 + 8 * np.eye(4)).tolist()
    assert multipliers.numbers["alpha"] == "(0.125, 0.125, 0.125, 0.125)"
    assert (multipliers["dual"], plane["b"], plane.numbers["f"]) == (0.25, 0, "x₁x₂")


def kernels(four, under, over, between):
    assert len(four.answers["kernels"]) == 4
    assert (
        over["errors"] == 0 < between["errors"] < under["errors"] and len(over.field.boundary) > 2
    )
    assert 1.5 * between["test_error"] < min(under["test_error"], over["test_error"])


def mercer(true, sigmoid, built):
    values = np.linalg.eigvalsh(sigmoid.gram)
    assert true["negative_eigenvalues"] == built["negative_eigenvalues"] == 0
    assert sigmoid["negative_eigenvalues"] == (values < -1e-12).sum() > 0
    assert sigmoid["least_eigenvalue"] == approx(values[0], rel=0.01)


def network(units, size):
    assert units["probe"] == approx(
        units.solution.expansion(np.array([units.scene.probe]))[0], 0.01
    )
    assert (
        resolved(edits.set_options(size.scene, C=0.1)).report.support.sum()
        > size["support_vectors"]
    )


def smo(zero, pair, clipped, end):
    assert not zero.alpha.any() and not zero.values.any() and zero["violation"] == 2
    assert pair.support.sum() == 2 and not pair.step.clipped
    assert clipped.step.clipped and clipped["dual"] > pair.solution.objective
    assert end.solution.violation < 1e-3 and end["steps"] == end.timeline.step > 10


def optimisers(whole, chunking, decomposition, race):
    assert len(whole.step.rows) == whole["points"] > 5 * whole.support.sum()
    assert len(decomposition.step.rows) == 10 and not decomposition.timeline.finished
    assert len(chunking.step.rows) > 10 and chunking["step"] < chunking["steps"]
    lanes = {lane.optimiser.name: lane for lane in race.answers["race"].lanes}
    assert all(abs(lane.samples[-1, 2]) < 1e-3 * race["dual"] for lane in lanes.values())
    assert lanes["chunking"].largest < 2 * race.support.sum() and lanes["second-order"].largest == 2
    assert lanes["second-order"].samples[-1, 0] > lanes["decomposition"].samples[-1, 0]


def validation(holdout, folds, one_out, start):
    assert holdout["validation_error"] == approx(
        100 * holdout.answers["fold"].test_scores.error, 0.01
    )
    assert folds.scene.show.fold == 1 and len(folds.answers["estimate"].by_fold) == 5
    assert 0 < one_out["validation_error"] / 100 < one_out["support_vectors"] / one_out["points"]
    assert (
        start["mean_distance"]
        == approx(start.scene.options.kernel.width)
        == approx(pdist(start.scene.points).mean(), rel=0.01)
    )


def path(small, large, time):
    assert small["bounded"] == small["points"] and large["support_vectors"] < 5
    steps = time.answers["curves"].table[:, curves.STEPS]
    assert np.nanmax(steps) > 100 * steps[0]


def losses(hinge, logistic, square, dense):
    assert (
        hinge["support_vectors"] < hinge["points"] / 2
        and not hinge.alpha[hinge.margins > 1.001].any()
    )
    assert logistic["support_vectors"] == dense["support_vectors"] == dense["points"]
    assert np.mean((logistic.values > 0) == (hinge.values > 0)) > 0.95
    assert (square.weights * (2 * square.scene.labels - 1))[square.margins > 1].max() < 0


def regression(tube, wider, outliers, automatic):
    assert tube["support_vectors"] == (np.abs(tube.margins) > tube["epsilon"] - 1e-6).sum()
    assert wider["support_vectors"] < tube["support_vectors"]
    assert wider.solution.norm_squared < tube.solution.norm_squared
    truth = outliers.scene.points[:, 0] / 2
    squares = resolved(outliers.scene.pinned).report.values
    assert 2 * np.abs(outliers.values - truth).mean() < np.abs(squares - truth).mean()
    assert np.mean(np.abs(automatic.margins) > automatic.solution.level + 1e-6) <= automatic["nu"]


def pca_fisher(linear, kernel, coordinates, fisher):
    spread = np.linalg.eigvalsh(np.cov(linear.scene.points.T))
    assert linear["share"] == approx(100 * spread[1] / spread.sum(), abs=0.1)
    for seen in (kernel, coordinates):
        scores = np.column_stack([solution.values for solution in seen.fitted.solutions[:2]])
        assert (
            SVC(kernel="linear", C=100)
            .fit(scores, seen.scene.labels)
            .score(scores, seen.scene.labels)
            == 1
        )
    assert fisher["errors"] == 0
    assert resolved(edits.set_kernel(fisher.scene, Linear())).report.wrong.sum() > 20


def novelty(one, share, clusters):
    assert 0 < one["errors"] <= 0.1 * len(one.alpha)
    assert share["errors"] <= share["nu"] * share["points"] <= share["support_vectors"]
    assert clusters["clusters"] == 3


def real_data(units, standard, weights, many, imbalance, artificial):
    assert units.scene.points[:, 0].max() > 2000 and units.scene.points[:, 1].max() < 1
    assert standard["errors"] < units["errors"] / 1.5 and many["machines"] == 3
    for seen in (weights, artificial):
        assert seen["test_error"] < 50 * resolved(seen.scene.pinned).test_scores.error
    rare, unweighted = imbalance.scene.labels == 1, resolved(imbalance.scene.pinned).report.wrong
    assert rare.mean() == 0.1 and unweighted[rare].mean() > 0.5 > 2 * imbalance.wrong[rare].mean()
    assert imbalance.wrong[~rare].sum() > unweighted[~rare].sum()
    given = artificial.scene.pinned
    mirrored = given.points[resolved(replace(given)).report.support] * (-1, 1)
    assert given.points[:, 0].min() > 0
    assert artificial.scene.points[len(given.points) :].tolist() == mirrored.tolist()
