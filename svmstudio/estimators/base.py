"""What the five estimators share: checking input, calling `fit`, and the fitted attributes."""

import warnings
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import issparse
from sklearn import exceptions, get_config
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted, column_or_1d, validate_data

from svmstudio.base import Floats, InputError, errors
from svmstudio.estimators.attributes import Attributes
from svmstudio.estimators.picture import picture_of
from svmstudio.svm.kernels import Linear
from svmstudio.svm.kernels.function import KernelFunction, checked_matrix
from svmstudio.svm.kernels.precomputed import Precomputed
from svmstudio.svm.machines.inputs import as_numbers, target_name
from svmstudio.svm.model import Model, train_model

# `fit` refuses γ = 0. This gives the same kernel values, to the last digit.
_NEARLY_ZERO = 1e-300


class ConvergenceWarning(errors.ConvergenceWarning, exceptions.ConvergenceWarning):  # type: ignore[misc]
    """The solver stopped early. A filter for either library's warning applies to it."""


class KernelMachine(BaseEstimator):  # type: ignore[misc]
    """An estimator that trains one of `fit`'s models."""

    _model_name: ClassVar[str]
    _own_parameters: ClassVar[tuple[str, ...]]
    """The parameters that `fit` takes under the same names, besides those of every model."""

    kernel: str | KernelFunction
    gamma: float | str
    max_iter: int

    def fit(self, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Train on the rows of X. A row whose weight is not positive is left out."""
        for earlier in ("_trained", "_items", "n_features_in_", "feature_names_in_"):
            self.__dict__.pop(earlier, None)
        target, kernel = self._checked_target(y), self.kernel
        if callable(kernel) and not (_is_plain(X) or issparse(X)):
            # Only the function knows what these are. They may be strings, or have missing values.
            self._items = X
            points, kernel = self._kernel_values(X), Precomputed.name
        else:
            points = self._checked_points(X, reset=True)
        if sample_weight is not None:
            sample_weight = as_numbers(sample_weight, "sample_weight").clip(min=0)
        options = {"kernel": kernel, **self._options(target)}
        model = train_model(
            points, target, options, sample_weight=sample_weight, max_iter=self.max_iter,
            probability=self._wants_probabilities(), lenient=True,
        )  # fmt: skip
        self._trained = Attributes(model, issparse(X) and not callable(self.kernel), target_name(y))
        self.shape_fit_ = (
            points.shape if kernel is self.kernel else getattr(X, "shape", (len(points),))
        )
        self.fit_status_ = int(not model.converged)
        if self.fit_status_:
            warnings.warn(self._trained.fitted.why_unconverged(), ConvergenceWarning, stacklevel=2)
        return self

    def _checked_target(self, y: Any) -> NDArray[Any] | None:
        if y is None:
            # scikit-learn's checks look for the phrase that this message begins with.
            raise InputError(
                f"{type(self).__name__} requires y to be passed, but the target y is None. Give "
                "one label or value for each row of X."
            )
        is_column = type(y) is np.ndarray and y.ndim == 1
        target: NDArray[Any] = y if is_column else column_or_1d(y, warn=True)
        return target

    def _options(self, target: Any) -> dict[str, Any]:
        """Return the options of `fit`, apart from the kernel."""
        names = ("degree", "gamma", "coef0", "tol", *self._own_parameters)
        options = {"model": self._model_name, **{name: getattr(self, name) for name in names}}
        if np.ndim(self.gamma) == 0 and self.gamma in ("auto", 0):
            options["gamma"] = None if self.gamma == "auto" else _NEARLY_ZERO
        return options

    def _wants_probabilities(self) -> bool:
        return False

    @property
    def _is_precomputed(self) -> bool:
        return isinstance(self.kernel, str) and self.kernel == Precomputed.name

    def _checked_points(self, X: Any, reset: bool) -> Any:
        # scikit-learn's checks are slow beside a small fit, so an array that would pass skips them.
        if _is_plain(X) and not hasattr(self, "feature_names_in_"):
            if reset:
                self.n_features_in_ = X.shape[1]
            if X.shape[1] == self.n_features_in_:
                return X
        if issparse(X) and self._is_precomputed:
            raise TypeError("Sparse precomputed matrices cannot be used. Pass X.toarray().")
        return validate_data(
            self, X, reset=reset, accept_sparse="csr", dtype=[np.float64, np.float32]
        )

    def _kernel_values(self, X: Any) -> Floats:
        """Return the kernel function's values between X and every training item."""
        assert callable(self.kernel)
        shape = _n_rows(X), _n_rows(self._items)
        return checked_matrix(self.kernel(X, self._items), shape)

    def _model_and_points(self, X: Any) -> tuple[Model, Any]:
        """Return the trained model, and X in the form that it takes."""
        model = self._attributes.model
        if hasattr(self, "_items"):
            return model, self._kernel_values(X)
        return model, self._checked_points(X, reset=False)

    @property
    def _attributes(self) -> Attributes:
        if not self.__sklearn_is_fitted__():
            check_is_fitted(self)  # Its error is also an AttributeError, as `hasattr` needs.
        return self._trained

    def __sklearn_is_fitted__(self) -> bool:
        return "_trained" in vars(self)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        # With this tag, cross-validation chooses the matrix's columns as well as its rows.
        tags.input_tags.pairwise = self._is_precomputed
        tags.input_tags.sparse = not tags.input_tags.pairwise
        return tags

    @property
    def support_(self) -> NDArray[np.int32]:
        """The rows of the support vectors, in the order of their classes."""
        return self._attributes.support

    @property
    def support_vectors_(self) -> Any:
        """The support vectors. It is empty if the kernel is a function or is precomputed."""
        return self._attributes.support_vectors

    @property
    def n_support_(self) -> NDArray[np.int32]:
        """The number of support vectors in each class."""
        return self._attributes.n_support

    @property
    def dual_coef_(self) -> Any:
        """Each support vector's coefficients in f, with a row for each other class."""
        return self._attributes.dual_coef

    @property
    def intercept_(self) -> Floats:
        """The offset b of each function."""
        return self._attributes.intercept

    @property
    def coef_(self) -> Any:
        """The weights w of a linear kernel, with a row for each function."""
        if not isinstance(self._attributes.fitted.options.kernel, Linear):
            raise AttributeError(
                'Only a model that was trained with kernel="linear" has coef_. Use dual_coef_, or '
                "train with that kernel."
            )
        return self._attributes.coef

    @property
    def n_iter_(self) -> Any:
        """The number of solver steps. A classifier has one number for each pair of classes."""
        return self._attributes.model.iterations

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        """Show a fitted estimator's picture in a notebook, or else scikit-learn's own display."""
        png = self._repr_png_()
        bundle: dict[str, Any] = super()._repr_mimebundle_()
        return bundle if png is None else {"text/plain": bundle["text/plain"], "image/png": png}

    def _repr_html_(self) -> str | None:
        """Return None if there is a picture, since a notebook would show the HTML in its place."""
        return self._repr_mimebundle_().get("text/html")

    def _repr_png_(self) -> bytes | None:
        if not self.__sklearn_is_fitted__() or get_config()["display"] == "text":
            return None
        return picture_of(self._trained, tuple(getattr(self, "feature_names_in_", ())) or None)


def _is_plain(X: Any) -> bool:
    """Return whether X is a table of finite float64 values that needs no conversion."""
    return (
        type(X) is np.ndarray
        and X.dtype == np.float64
        and X.ndim == 2
        and X.size > 0
        and bool(np.isfinite(X).all())
    )


def _n_rows(items: Any) -> int:
    return int(items.shape[0]) if hasattr(items, "shape") else len(items)
