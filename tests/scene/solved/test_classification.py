import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn import metrics

from svmstudio.scene.solved.classification import ClassScores, ThresholdCurve, wilson_interval


@pytest.mark.parametrize("seed", range(5))
def test_the_curves_equal_scikit_learns_even_with_ties(seed):
    rng = np.random.default_rng(seed)
    truth = rng.random(80) < 0.3
    f = np.round(truth + rng.normal(size=80), seed % 3)
    curve = ThresholdCurve.of(f, truth)
    false_rate, recall, _ = metrics.roc_curve(truth, f, drop_intermediate=False)
    np.testing.assert_allclose([curve.false_positive_rate, curve.recall], [false_rate, recall])
    np.testing.assert_allclose(curve.precision[::-1], metrics.precision_recall_curve(truth, f)[0])
    assert curve.area == pytest.approx(metrics.roc_auc_score(truth, f))
    for index, threshold in enumerate(curve.thresholds):
        assert curve.index_of(threshold) == index
        assert curve.true_positives[index] == (truth & (f >= threshold)).sum()


def test_the_class_scores_equal_scikit_learns():
    truth, predicted = np.random.default_rng(0).integers(0, 3, (2, 70))
    scores = ClassScores.of(metrics.confusion_matrix(truth, predicted))
    expected = metrics.precision_recall_fscore_support(truth, predicted, average=None)[:2]
    np.testing.assert_allclose([scores.precision, scores.recall], expected)
    assert 1 - scores.balanced_error == pytest.approx(
        metrics.balanced_accuracy_score(truth, predicted)
    )


@pytest.mark.parametrize(("n_right", "n_tested"), [(161, 171), (0, 5), (12, 12), (500, 1000)])
def test_the_interval_is_wilson_s(n_right, n_tested):
    wanted = binomtest(n_right, n_tested).proportion_ci(method="wilson")
    assert wilson_interval(n_right, n_tested) == pytest.approx(tuple(wanted))
