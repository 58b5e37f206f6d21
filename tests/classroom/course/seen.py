"""What the window showed at one stage of a lesson, and ways to change that scene."""

from dataclasses import dataclass, replace

import numpy as np
from sklearn.svm import SVC

from svmstudio.base import run_to_end
from svmstudio.scene.document import edits
from svmstudio.scene.engine.final_frame import solved
from svmstudio.scene.engine.frame import Frame
from svmstudio.svm.kernels.rbf import Rbf, gamma_of


@dataclass
class Seen:
    frame: Frame
    selection: np.ndarray = None
    numbers: dict = None
    """The numbers of the stage's text, as they were written."""
    answers: dict = None
    """The results of the analysis worker, by kind."""

    def __getitem__(self, name):
        return float(self.numbers[name].replace("−", "-").replace(",", "").rstrip("%"))

    def __getattr__(self, name):
        return getattr(self.frame if hasattr(self.frame, name) else self.frame.report, name)

    @property
    def gram(self):
        points = self.scene.data.points
        return self.scene.options.kernel.matrix(points, points)

    @property
    def y(self):
        return 2 * self.scene.labels - 1

    @property
    def line(self):
        return np.append(self.solution.expansion.w, self.solution.expansion.b)

    def f(self, *points):
        return self.solution.expansion(np.array(points, float))

    def peer(self, **options):
        """scikit-learn's machine for the same problem, on the Gram matrix."""
        penalty = min(self.scene.options.C, 1e9)
        machine = SVC(kernel="precomputed", C=penalty, tol=1e-9, **options)
        return machine.fit(self.gram, self.scene.labels)

    def changed(self, edit):
        return Seen(run_to_end(solved(edit(self.scene))))

    def with_options(self, **options):
        return self.changed(lambda scene: edits.set_options(scene, **options))

    def with_kernel(self, **values):
        return self.with_options(kernel=replace(self.scene.options.kernel, **values))

    def with_sigma(self, sigma):
        return self.with_options(kernel=Rbf(gamma_of(sigma)))

    def moved(self, rows, by):
        rows = np.atleast_1d(rows)
        return self.changed(lambda scene: edits.move_points(scene, rows, scene.points[rows] + by))

    def added(self, point, label):
        return self.changed(lambda scene: edits.add_points(scene, np.array([point], float), label))
