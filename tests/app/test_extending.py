"""A new kernel and a new machine need only a row in their table, and then work everywhere."""

import json
from dataclasses import dataclass

import numpy as np
import pytest
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QLabel
from scipy.spatial.distance import cdist
from sklearn.svm import SVC

import svmstudio
from svmstudio.app.cli.main import main
from svmstudio.base.parameters import Parameter
from svmstudio.course.format.reading import open_document
from svmstudio.svm.kernels import KERNELS, Kernel
from svmstudio.svm.machines.formulation import Formulation
from svmstudio.svm.machines.machine import Estimator, Machine
from svmstudio.svm.machines.options import Task
from svmstudio.svm.machines.table import MACHINES
from svmstudio.svm.solvers.dual import Dual
from svmstudio.views.table import VIEWS
from tests.support.oracles import two_classes

REACH = Parameter("reach", "Reach s", "How far a point reaches.", slider=(0.1, 10))
SOFTNESS = Parameter("softness", "Softness λ", "It is 1/C.", slider=(0.01, 10), default=0.25)
X, Y = two_classes(0)


@dataclass(frozen=True)
class Cauchy(Kernel):
    reach: float = 2.0

    name, title, formula = "cauchy", "Cauchy", "<i>K</i> = 1 / (1 + <i>d</i>²/<i>s</i>)"
    parameters = (REACH,)
    numpy_source = "1 / (1 + ((x - z) ** 2).sum(axis=-1) / {reach})"

    def fill(self, out, points, columns):
        out[:] = 1 / (1 + cdist(points, columns.T, "sqeuclidean") / self.reach)


class SoftSvc(Formulation):
    def build_dual(self):
        y, limit = self.problem.target, 1 / self.options.value(SOFTNESS)
        lower, upper = np.where(y > 0, 0.0, -limit), np.where(y > 0, limit, 0.0)
        return Dual(self.space.kernel, self.space.points, y, lower, upper, ((len(y), 0.0),))


@pytest.fixture(autouse=True)
def registered(monkeypatch):
    estimator = Estimator("svm", "SVC", {"C": "1 / {softness}", "tol": "{tol}"})
    soft = Machine(
        "soft", "Soft SVC", "", (Task.CLASSIFY,), (SOFTNESS,), SoftSvc, estimators=(estimator,)
    )
    bare = Machine("bare", "Bare SVC", "", (Task.CLASSIFY,), (SOFTNESS,), SoftSvc)
    monkeypatch.setitem(KERNELS, "cauchy", Cauchy)
    monkeypatch.setitem(MACHINES, "soft", soft)
    monkeypatch.setitem(MACHINES, "bare", bare)


def oracle(X, y, reach, softness):
    def kernel(a, b):
        return 1 / (1 + cdist(a, b, "sqeuclidean") / reach)

    return SVC(kernel=kernel, C=1 / softness, tol=1e-8).fit(X, y)


def test_the_python_interface():
    model = svmstudio.fit(X, Y, model="soft", kernel="cauchy", reach=3, softness=0.1, tol=1e-8)
    wanted = oracle(X, Y, 3, 0.1)
    np.testing.assert_allclose(
        model.decision_function(X + 1), wanted.decision_function(X + 1), atol=1e-4
    )
    np.testing.assert_array_equal(model.predict(X + 1), wanted.predict(X + 1))
    with pytest.raises(svmstudio.InputError, match="softness must be"):
        svmstudio.fit(X, Y, model="soft", softness=-1)


def test_the_command_line_and_tuning(tmp_path, capsys):
    np.savetxt(path := tmp_path / "a.txt", np.column_stack([X, Y]))
    words = ["fit", str(path), "--model", "soft", "--kernel", "cauchy", "--json"]
    assert main([*words, "--reach", "3", "--softness", "0.1", "--tol", "1e-8"]) == 0
    assert json.loads(capsys.readouterr().out)["support_vectors"] == len(
        oracle(X, Y, 3, 0.1).support_
    )
    assert main([*words, "--tune"]) == 0
    assert json.loads(capsys.readouterr().out)["tuned"].keys() == {"softness", "reach"}


def test_the_window_its_files_and_its_exports(launch, tmp_path):
    app = launch(more_options=True, size=(1600, 1000))
    app.choose("Machine", "Soft SVC")
    app.choose("More kernels", "Cauchy")
    app.type("Reach s, typed", "3")
    app.type("Softness λ, typed", "0.1")
    app.settle()
    points, labels = app.scene.points, app.scene.labels
    wanted = oracle(points, labels, 3, 0.1).decision_function(points)
    np.testing.assert_allclose(app.frame.report.values, wanted, atol=1e-4)
    assert "support vectors" in app.figures and not app.all("Penalty C")
    for section in (section for view in VIEWS for section in view.sections):
        app.session.set_layout(view=section.name)
        app.window.repaint()
    app.session.set_layout(view="summary")

    app.key("Ctrl+S")
    app.answer(tmp_path / "a.json")
    app.until(lambda: "Saved a.json" in app.status)
    document = open_document(tmp_path / "a.json")
    assert document.content.options == app.scene.options and not document.warnings

    app.menu("Copy as a scikit-learn script")
    app.until(lambda: "Copied a script" in app.status)
    exec(QGuiApplication.clipboard().text(), script := {})
    np.testing.assert_allclose(script["model"].decision_function(points), wanted, atol=1e-3)
    app.menu("Copy as an svm-train command")
    app.until(lambda: "LIBSVM has no Cauchy kernel" in app.status)

    app.press("Evaluate")
    app.press("Tune view")
    app.press("Tune by cross-validation")
    app.until(lambda: "chose λ = " in app.status)
    assert app.scene.options.value(SOFTNESS) != 0.1 and app.scene.options.kernel != Cauchy(3)


def test_a_machine_that_declares_no_estimator_is_not_exported_as_another(app):
    app.choose("Machine", "Bare SVC")
    app.menu("Copy as a scikit-learn script")
    app.until(lambda: "scikit-learn has no estimator" in app.status)


def test_the_laplacian_kernel_is_not_on_the_first_screen(launch):
    app = launch(more_options=False)
    assert not app.all("More kernels") and not app.all("Laplacian")
    app.press("More model options")
    app.choose("More kernels", "Laplacian")
    app.press("More model options")
    app.settle()
    assert app.frame.scene.options.kernel.name == "laplacian"
    labels = app.window.settings.findChildren(QLabel)
    assert "Laplacian kernel" in [label.text() for label in labels if label.isVisible()]
