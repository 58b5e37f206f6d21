"""Provide `fit`, and the trained model that it returns."""

import math
import warnings
from collections.abc import Mapping
from pickle import PicklingError
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from svmstudio.base import Floats, InputError, Ints, count, run_to_end
from svmstudio.base.errors import ConvergenceWarning, DisplayError
from svmstudio.base.qt_process import call_in_qt_process
from svmstudio.svm.kernels import Linear
from svmstudio.svm.kernels.function import Function
from svmstudio.svm.kernels.precomputed import Precomputed, row_points
from svmstudio.svm.machines.data_frames import check_same_row_order
from svmstudio.svm.machines.first_fit import train_now
from svmstudio.svm.machines.fitted import Fitted
from svmstudio.svm.machines.inputs import (
    as_data,
    as_kernel_values,
    as_new_points,
    as_numbers,
    column_names,
    feature_names,
    sparse_type,
    target_name,
    with_weights,
)
from svmstudio.svm.machines.keywords import fit_options, machine_named, with_step_limit
from svmstudio.svm.machines.options import NU, Task
from svmstudio.svm.machines.probability import Calibration, calibrate, has_own_probabilities

# The picture needs the points as a plain array, even if they are sparse.
_MAX_DRAWN_VALUES = 50_000_000


class Model:
    """A trained kernel machine, as returned by `fit`.

    With more than two classes, or for kernel PCA, it holds several functions f. `b` is then an
    array, and `decision_function` and `decision_grid` gain a last axis, with one entry for each
    function.
    """

    def __init__(
        self,
        fitted: Fitted,
        classes: NDArray[Any],
        columns: list[Any] | None = None,
        calibration: Calibration | None = None,
        target: str = "y",
    ) -> None:
        self._target = target
        self._calibration = calibration
        self._fitted = fitted
        self._columns = columns
        self._classes = classes

    def __repr__(self) -> str:
        options = self._fitted.options
        return (
            f"<svmstudio.Model {options.model}, {options.kernel.name} kernel, "
            f"{count(len(self.support), 'support vector')} of "
            f"{count(len(self._fitted.data), 'point')}>"
        )

    def _repr_png_(self) -> bytes | None:
        """Return the picture that a notebook shows, or None with a warning if there is none."""
        try:
            return self._picture(feature_names(self._columns), self._target, _MAX_DRAWN_VALUES)
        except (DisplayError, InputError) as error:
            warnings.warn(f"The model cannot be drawn. {error}", stacklevel=2)
            return None

    def _picture(self, features: tuple[str, ...] | None, target: str, max_values: int) -> bytes:
        """Return the picture as PNG data, or raise an error that says why there is none."""
        fitted = self._fitted
        self._check_has_coordinates()
        if math.prod(fitted.data.points.shape) > max_values:
            raise InputError(f"X has more than {max_values:,} values. Train on a sample to see it.")
        if isinstance(fitted.options.kernel, Function):
            from loky import wrap_non_picklable_objects  # It is slow to import.

            # Another process cannot import a lambda or a notebook's function, so send its code.
            fitted = wrap_non_picklable_objects(fitted, keep_wrapper=False)
        try:
            # It is named in a string, because importing it would load the window's code here.
            png: bytes = call_in_qt_process(
                "svmstudio.app.api.model_picture:notebook_png", fitted, features, target
            )
        except (PicklingError, TypeError) as error:
            raise InputError(
                f"Its kernel cannot be sent to the process that draws ({error}). Use a function "
                "that can be pickled."
            ) from None
        return png

    def _check_has_coordinates(self) -> None:
        if isinstance(self._fitted.options.kernel, Precomputed):
            raise InputError(
                "A precomputed kernel does not say where the points are. Train on the points "
                "themselves, with a function as the kernel."
            )

    @property
    def classes(self) -> NDArray[Any]:
        """The sorted class labels, which are empty unless the model is a classifier."""
        return self._classes.copy()

    @property
    def alpha(self) -> Floats:
        """The non-negative multiplier of each point, or its largest over several functions."""
        return self._fitted.alpha

    @property
    def support(self) -> Ints:
        """The indices of the rows that have a non-zero multiplier, in ascending order."""
        return self.alpha.nonzero()[0]

    @property
    def b(self) -> Any:
        """The offset of f, or an array of offsets if there are several functions."""
        offsets = self._by_function(np.array([s.expansion.b for s in self._fitted.solutions]))
        return offsets if offsets.ndim else float(offsets)

    @property
    def w(self) -> Floats:
        """The weight vector of a linear kernel, so that f = P @ w + b.

        If there are several functions, its shape is (n_features, n_functions).
        """
        kernel = self._fitted.options.kernel
        if not isinstance(kernel, Linear):
            raise InputError(
                f"With the {kernel.name} kernel, w is not a weight for each feature. Train with "
                'kernel="linear", or use decision_function(P).'
            )
        return self._by_function(np.array([s.expansion.w for s in self._fitted.solutions]))

    @property
    def dual_objective(self) -> float:
        """The maximised dual objective, summed over the functions. LIBSVM prints it negated."""
        return sum(solution.objective for solution in self._fitted.solutions)

    @property
    def iterations(self) -> int:
        return sum(solution.iterations for solution in self._fitted.solutions)

    @property
    def converged(self) -> bool:
        return self._fitted.converged

    def decision_function(self, P: ArrayLike) -> Floats:
        """Return f at each row of P.

        With two classes, f is positive for the label that sorts last.
        """
        return self._by_function(self._decisions(P))

    def predict(self, P: ArrayLike) -> NDArray[Any]:
        """Return the predicted label or value for each row of P.

        A one-class model returns +1 inside the region and −1 outside it.
        """
        task = self._fitted.options.task
        if task == Task.FEATURES:
            raise InputError("The model kpca does not predict. Use transform(P).")
        if isinstance(self._fitted.options.kernel, Precomputed):
            predictions = self._fitted.predictions(self._decisions(P))
        else:
            predictions = self._fitted.predict(self._new_points(P))
        return (
            self._classes[np.asarray(predictions, np.intp)]
            if task == Task.CLASSIFY
            else predictions
        )

    def predict_proba(self, P: ArrayLike) -> Floats:
        """Return the probability of each class, with shape (n_rows, n_classes).

        The columns follow `classes`. The most probable class can differ from that of `predict`.
        """
        if self._calibration is None:
            remedy = "Train it with probability=True."
            if self._fitted.options.task != Task.CLASSIFY:
                remedy = "Only a classifier has them."
            raise InputError(f"This model has no probabilities. {remedy}")
        return self._calibration.probabilities(self._decisions(P))

    def transform(self, P: ArrayLike) -> Floats:
        """Return the principal components of each row. Any that the data does not have are 0."""
        if self._fitted.options.task != Task.FEATURES:
            raise InputError(
                "Only the model kpca has a transform method. Use decision_function(P)."
            )
        return self._by_function(self._decisions(P))

    def decision_grid(self, xs: ArrayLike, ys: ArrayLike) -> Floats:
        """Return f on a grid, with shape (len(ys), len(xs)), for a model of two features."""
        self._check_has_coordinates()
        n_features = self._fitted.data.points.shape[1]
        if n_features != 2:
            raise InputError(
                f"decision_grid needs 2 features, but this model has {n_features}. Use "
                "decision_function(P)."
            )
        grid_x, grid_y = as_numbers(xs, "xs"), as_numbers(ys, "ys")
        if grid_x.ndim != 1 or grid_y.ndim != 1:
            raise InputError(
                "xs and ys must each be 1-dimensional. Give the coordinates along each axis, not a "
                "mesh."
            )
        grids = [run_to_end(s.expansion.grid(grid_x, grid_y)) for s in self._fitted.solutions]
        return self._by_function(grids[0][None] if len(grids) == 1 else np.array(grids))

    def _decisions(self, P: ArrayLike) -> Floats:
        if isinstance(self._fitted.options.kernel, Precomputed):
            values = as_kernel_values(P, "P", n_columns=len(self._fitted.data))
            return self._fitted.decisions_from_kernel(values)
        return self._fitted.decisions(self._new_points(P))

    def _new_points(self, P: ArrayLike) -> Floats:
        return as_new_points(P, self._fitted.data.points.shape[1], self._columns)

    def _by_function(self, stacked: Floats) -> Floats:
        """Move the axis of the functions last, or drop it for a single decision function."""
        options = self._fitted.options
        if options.task == Task.FEATURES:
            padding = np.zeros((options.components - len(stacked), *stacked.shape[1:]))
            stacked = np.concatenate([stacked, padding])
        elif len(stacked) == 1:
            return np.asarray(stacked[0])
        return np.moveaxis(stacked, 0, -1)


def fit(
    X: ArrayLike,
    y: ArrayLike | None = None,
    *,
    sample_weight: ArrayLike | None = None,
    start: Model | None = None,
    probability: bool = False,
    max_iter: int | None = None,
    **options: Any,
) -> Model:
    """Train a kernel machine on the rows of X, which are never rescaled.

    Options, with their defaults: model="svc", kernel="rbf", C=1, gamma=1/features, degree=3,
    coef0=0, nu=0.5, epsilon=0.1, tol=0.001, class_weight=None, offset="free", multiclass="ovo",
    solver="auto", working_set=10, components=8. `start` is an earlier model to begin from.
    `probability` prepares `predict_proba`, which takes five more fits for each function.
    `sample_weight` says how many times each row counts, and `max_iter` limits the solver's steps
    for each function. gamma="scale" means 1 / (features × X.var()).

    The kernel may be a function, where kernel(A, B) returns the matrix between the rows of A and
    those of B. With kernel="precomputed", X is that matrix for the training points, and each row
    to predict holds the kernel's values between a new point and every training point.

    Raises InputError, a ValueError, on bad input and on a problem that has no solution.
    """
    model = train_model(
        X, y, options,
        sample_weight=sample_weight, start=start, probability=probability, max_iter=max_iter,
    )  # fmt: skip
    if not model.converged:
        warnings.warn(model._fitted.why_unconverged(), ConvergenceWarning, stacklevel=2)
    return model


def train_model(
    X: ArrayLike,
    y: ArrayLike | None,
    options: Mapping[str, Any],
    *,
    sample_weight: ArrayLike | None,
    probability: bool,
    max_iter: int | None,
    start: Model | None = None,
    lenient: bool = False,
) -> Model:
    """Do the work of `fit`, but leave any warning to the caller.

    With `lenient`, as in scikit-learn, there may be any number of classes, and ν may be too small.
    """
    if start is not None and not isinstance(start, Model):
        raise InputError(f"start must be a model that fit returned, not {type(start).__name__}.")
    if probability is not None and not isinstance(probability, bool | np.bool_ | int):
        raise InputError(f"probability must be True or False, not {probability!r}.")
    machine, kernel = machine_named(options.get("model")), options.get("kernel")
    points, columns, matrix = X, column_names(X), None
    if isinstance(kernel, str) and kernel == Precomputed.name:
        matrix = as_kernel_values(X, "X")
        check_same_row_order(X, y)
        points, columns = row_points(len(matrix)), None
    task, data, classes = as_data(machine, points, y, limit_classes=not lenient)
    if sample_weight is not None:
        data = with_weights(machine, data, sample_weight)
    if matrix is not None:
        kernel = Precomputed(matrix)
    elif callable(kernel):
        kernel = Function(kernel, data.points, sparse_type(X))
    checked_options = fit_options({**options, "kernel": kernel}, task, data)
    checked_options = with_step_limit(checked_options, max_iter)
    if lenient and NU in machine.parameters and task == Task.CLASSIFY:
        checked_options = checked_options.updated(allows_zero_margin=True)
    fitted = train_now(data, checked_options, start._fitted if start else None)
    is_calibrated = probability or has_own_probabilities(checked_options)
    calibration = run_to_end(calibrate(fitted)) if is_calibrated else None
    if isinstance(kernel, Precomputed):
        kernel.release()
    return Model(fitted, classes, columns, calibration, target_name(y))
