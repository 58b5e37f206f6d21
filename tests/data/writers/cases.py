"""Small trained models, and LIBSVM's tools to try them on."""

import shutil
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from svmstudio.base import run_to_end
from svmstudio.data.writers.libsvm_points import libsvm_points
from svmstudio.data.writers.sklearn_script import sklearn_script
from svmstudio.data.writers.svm_train import svm_train_command
from svmstudio.data.writers.trained import TrainedModel
from svmstudio.svm.machines.data import Data
from svmstudio.svm.machines.keywords import options_from
from svmstudio.svm.machines.options import Task
from svmstudio.svm.machines.scaling import Scaling
from svmstudio.svm.machines.table import MACHINES
from svmstudio.svm.machines.training import train

needs_libsvm = pytest.mark.skipif(
    not all(map(shutil.which, ("svm-predict", "svm-scale", "svm-train"))),
    reason="LIBSVM's tools are not installed",
)

NASTY = ("=1+1", "@SUM(A1)", 'a\'"""\nraise SystemExit #\\', "$(touch made); `touch made`, é")
FOUR = ("d", "b", "c", "a")
KERNELS = [
    {"kernel": "linear"},
    {"kernel": "poly", "degree": 3, "gamma": 0.3, "coef0": 0.7},
    {"kernel": "rbf", "gamma": 0.6},
    {"kernel": "sigmoid", "gamma": 0.02, "coef0": -0.3},
]
PREDICTORS = [
    {"model": name, "offset": offset, "task": task}
    for name, machine in MACHINES.items()
    for offset in machine.offsets
    for task in machine.tasks
    if name != "kpca"
]


def named(case):
    return "-".join(map(str, case.values())) if isinstance(case, dict) else None


def trained_on(classes=("no", "yes"), scale=False, shift=0.0, apart=1.2, empty=(), **keywords):
    """Overlapping clouds of unequal size in three dimensions, in no order."""
    random = np.random.default_rng(5)
    task = keywords.pop("task", MACHINES[keywords.get("model", "svc")].tasks[0])
    present = [index for index in range(len(classes)) if index not in empty]
    labels = random.permutation(np.resize([*present, *present, present[0]], 60))
    angles = 2 * np.pi * labels / len(classes)
    points = random.normal(size=(60, 3)) + [1.0, 0.5, -0.5]
    points[:, :2] += apart * np.column_stack([np.cos(angles), np.sin(angles)])
    points[::7, 1:] = 0
    values = np.sin(points[:, 0]) + points[:, 1] + 2
    points = points * ([30, 0.01, 2] if scale else 1) + shift
    scaling = Scaling.standard(points) if scale else Scaling.identity(3)
    if scale == "earlier":
        scaling = Scaling.standard(points[:20])
    data = Data(scaling(points))
    if task == Task.CLASSIFY:
        data = replace(data, labels=labels, classes=classes)
    elif task == Task.REGRESS:
        data = replace(data, values=values)
    options = options_from({"C": 2, "nu": 0.57, **keywords}, task, data.classes, {})
    fitted = run_to_end(train(data, options, exact=True))
    return TrainedModel(fitted, points, scaling, ("length", "width", "depth"), "class")


def probes(trained, size=400):
    points = trained.points
    return np.random.default_rng(1).uniform(points.min(axis=0), points.max(axis=0), (size, 3))


def ours(trained, points):
    return trained.predictions(trained.decisions(points))


def tied(trained, points):
    """The points at which no class has the most votes alone."""
    fitted = trained.fitted
    decisions = fitted.decisions(trained.scaling(points))
    votes = np.zeros((len(fitted.data.classes), len(points)))
    for (negative, positive), f in zip(fitted.class_pairs, decisions, strict=True):
        votes[positive] += f >= 0
        votes[negative] += f < 0
    clear = np.abs(decisions).min(axis=0) > 1e-3
    return points[clear & ((votes == votes.max(axis=0)).sum(axis=0) > 1)]


def run(folder, *words):
    return subprocess.run(words, cwd=folder, check=True, capture_output=True, timeout=60).stdout


def retrained(trained, folder):
    (folder / "points.libsvm").write_bytes(libsvm_points(trained)[0])
    commands = svm_train_command(trained)
    if sys.platform != "win32":
        run(folder, "sh", "-ec", commands)
    elif "findstr" in commands and not findstr_works():
        pytest.skip("Wine 8's findstr does nothing")
    else:
        (folder / "train.bat").write_text(f"{commands}\n")
        run(folder, "cmd", "/c", str(folder / "train.bat"))
    return folder / "points.model"


def findstr_works():
    return subprocess.run(["findstr", "a"], input=b"a\r\n", capture_output=True).stdout


def executed(trained):
    variables = {"__name__": "__main__"}
    exec(sklearn_script(trained), variables)
    return variables


def svm_predict(model, points):
    """Through svm-scale, if there is a range file beside the model."""
    folder, ranges = model.parent, model.with_name(f"{model.name}.range")
    lines = (" ".join(f"{i}:{v!r}" for i, v in enumerate(p, 1) if v) for p in points.tolist())
    (folder / "probes").write_text("".join(f"0 {line}\n" for line in lines))
    if ranges.exists():
        (folder / "probes").write_bytes(run(folder, "svm-scale", "-r", ranges.name, "probes"))
    run(folder, "svm-predict", "probes", model.name, "predicted")
    return np.loadtxt(folder / "predicted", ndmin=1)


def assert_predicts_as_we_do(predicted, trained, points, labels=range(1, 9), error=1e-4):
    """`labels` are what stands for each class in `predicted`."""
    expected, task = ours(trained, points), trained.fitted.options.task
    if task == Task.REGRESS:
        np.testing.assert_allclose(predicted, expected, atol=error)
        return
    assert len(set(expected.tolist())) > 1
    if task == Task.CLASSIFY:
        expected = np.array(labels)[expected]
    assert predicted.tolist() == expected.tolist()
