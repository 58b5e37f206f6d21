"""Every model can be copied, and opened in another process."""

import copy
import pickle

import numpy as np
import pandas as pd
import pytest

import svmstudio
from svmstudio.svm.kernels import KERNELS
from svmstudio.svm.machines.options import Task
from svmstudio.svm.machines.table import MACHINES
from tests.support.processes import python

X = pd.DataFrame(np.random.default_rng(0).normal(size=(24, 2)), columns=["a", "b"])
Y = np.arange(24) % 3
FORMULA = "(dot + 1)^2 + exp(-dist)"
CASES = [
    *({"model": name, "kernel": FORMULA} for name in MACHINES),
    *({"kernel": name} for name in KERNELS),
    {"kernel": FORMULA, "offset": "absorbed", "multiclass": "ovr", "class_weight": {0: 0}},
]


def trained(options):
    """Return a model that has been used, and the name of its most complete answer."""
    classifies = MACHINES[options.get("model", "svc")].tasks == (Task.CLASSIFY,)
    model = svmstudio.fit(X, Y, probability=classifies, **options)
    method = "predict_proba" if classifies else "decision_function"
    getattr(model, method)(X)
    return model, method


@pytest.mark.parametrize("options", CASES, ids=str)
def test_a_copy_gives_the_same_answers(options):
    model, method = trained(options)
    for twin in (copy.copy(model), copy.deepcopy(model), pickle.loads(pickle.dumps(model))):
        np.testing.assert_array_equal(getattr(twin, method)(X), getattr(model, method)(X))


def test_another_process_gives_the_same_answers(environment, tmp_path):
    models = [trained(options) for options in CASES]
    cases = [(model, method, getattr(model, method)(X)) for model, method in models]
    (tmp_path / "models").write_bytes(pickle.dumps((X, cases)))
    script = """
import pathlib, pickle, sys, numpy
X, cases = pickle.loads(pathlib.Path(sys.argv[1]).read_bytes())
print(sum(numpy.allclose(getattr(m, name)(X[["b", "a"]]), wanted) for m, name, wanted in cases))
"""
    result = python(environment, "-c", script, tmp_path / "models")
    assert result.stdout == f"{len(CASES)}\n", result.stderr
