"""The table of machines. Keywords, flags, controls, stored keys and exports all follow from it."""

from functools import partial

from svmstudio.base.parameters import Parameter
from svmstudio.svm.machines import losses
from svmstudio.svm.machines.classifiers import NuSvc, SquaredHinge, Svc
from svmstudio.svm.machines.fisher import solve_fisher
from svmstudio.svm.machines.kpca import solve_kpca
from svmstudio.svm.machines.machine import Estimator, Machine, Metric
from svmstudio.svm.machines.networks import solve_network
from svmstudio.svm.machines.one_class import OneClass
from svmstudio.svm.machines.options import COMPONENTS, EPSILON_TUBE, NU, OFFSETS, PENALTY, Task
from svmstudio.svm.machines.regressors import NuSvr, Svr

_LOGISTIC_PENALTY_SOURCE = '''
def penalty(C):
    """Return C as this scikit-learn takes it. Version 1.10 replaced it by alpha = 1/C."""
    return {"alpha": 1 / C} if hasattr(LogisticRegression(), "alpha") else {"C": C}
'''
_FREE, _NOT_FREE = ("free",), ("absorbed", "none")
_TUBE = ("Tube", "tube")
_FOR_CLASSIFIERS = (
    Metric.SUPPORT_VECTORS, Metric.MARGIN, Metric.TRAINING_ERROR, Metric.SLACK, Metric.OPTIMALITY,
)  # fmt: skip
_BETWEEN_EDGES = "lies midway between the two edges that the free support vectors mark out."
_LIBLINEAR = {"fit_intercept": "False", "max_iter": "10_000_000", "random_state": "0"}


def _same(*names: str) -> dict[str, str]:
    """Return arguments that scikit-learn names as we do."""
    return {name: f"{{{name}}}" for name in (*names, "tol")}


_ALL_MACHINES = (
    Machine(
        name="svc", title="Support vector machine",
        help="It separates groups of points with a boundary, and keeps the margin around that "
        "boundary as wide and as empty as it can.",
        tasks=(Task.CLASSIFY,), parameters=(PENALTY,),
        formulation=Svc, takes_sample_weight=True,
        loss=losses.HINGE, offsets=OFFSETS, weighted=True, hard_margin=True,
        ignores_idle_points=True, has_path=True, settles=True,
        metrics=_FOR_CLASSIFIERS, loss_term="CΣξ",
        libsvm=(0, "c_svc"),
        estimators=(
            Estimator("svm", "SVC", _same("C"), _FREE, votes_in_pairs=True),
            Estimator(
                "svm", "LinearSVC", {"loss": "'hinge'", **_same("C"), **_LIBLINEAR, "dual": "True"},
                _NOT_FREE, takes_kernel=False,
            ),
        ),
    ),
    Machine(
        name="nu-svc", title="ν-SVC",
        help="It is a support vector machine in which ν, the share of points that may enter the "
        "margin, takes the place of C.",
        tasks=(Task.CLASSIFY,), parameters=(NU,),
        formulation=NuSvc, takes_sample_weight=True,
        loss=losses.HINGE, offset_note=_BETWEEN_EDGES,
        metrics=(Metric.SUPPORT_VECTORS, Metric.MARGIN, Metric.TRAINING_ERROR, Metric.NU_BOUNDS),
        libsvm=(1, "nu_svc"),
        estimators=(Estimator("svm", "NuSVC", _same("nu"), votes_in_pairs=True),),
    ),
    Machine(
        name="squared-hinge", title="Squared hinge loss",
        help="It is a support vector machine in which a point costs the square of how far it has "
        "entered the margin.",
        tasks=(Task.CLASSIFY,), parameters=(PENALTY,),
        formulation=SquaredHinge, takes_sample_weight=True,
        loss=losses.SQUARED_HINGE, offsets=OFFSETS, weighted=True, needs_positive_kernel=True,
        boxed=False, ignores_idle_points=True, metrics=_FOR_CLASSIFIERS, loss_term="CΣξ²",
        no_estimator="With the squared hinge loss scikit-learn always penalises the offset.",
        estimators=(
            Estimator(
                "svm", "LinearSVC", {"C": "{C}", "tol": "1e-8", **_LIBLINEAR, "dual": "False"},
                _NOT_FREE, takes_kernel=False,
            ),
        ),
    ),
    Machine(
        name="logistic", title="Logistic loss",
        help="It separates the classes by logistic regression with a kernel. A point costs less "
        "the further it lies on the correct side.",
        tasks=(Task.CLASSIFY,), parameters=(PENALTY,),
        direct=partial(solve_network, losses.LOGISTIC),
        loss=losses.LOGISTIC, offsets=OFFSETS, weighted=True, needs_positive_kernel=True,
        takes_sample_weight=True, gives_log_odds=True, loss_term="CΣV",
        estimators=(
            Estimator(
                "linear_model", "LogisticRegression",
                {
                    "tol": "1e-8", "fit_intercept": "{intercept}", "solver": "'newton-cg'",
                    "max_iter": "1000", "**": "penalty(C={C})",
                },
                takes_kernel=False, definition=_LOGISTIC_PENALTY_SOURCE,
            ),
        ),
    ),
    Machine(
        name="svr", title="Support vector regression",
        help="It fits a curve that is as flat as it can be, while keeping the points in or near a "
        "tube around it.",
        tasks=(Task.REGRESS,), parameters=(PENALTY, EPSILON_TUBE),
        formulation=Svr, takes_sample_weight=True, settles=True,
        offsets=OFFSETS, ignores_idle_points=True, has_path=True,
        metrics=(
            Metric.SUPPORT_VECTORS, Metric.TRAINING_ERROR, Metric.OUTSIDE_TUBE, Metric.SLACK,
            Metric.OPTIMALITY,
        ),
        margin_lines=_TUBE, loss_term="CΣξ",
        libsvm=(3, "epsilon_svr"),
        estimators=(
            Estimator("svm", "SVR", _same("C", "epsilon"), _FREE),
            Estimator(
                "svm", "LinearSVR", {**_same("C", "epsilon"), **_LIBLINEAR, "dual": "True"},
                _NOT_FREE, takes_kernel=False,
            ),
        ),
    ),
    Machine(
        name="nu-svr", title="ν-SVR",
        help="It fits a curve with a tube around it, and chooses the tube's width so that at most "
        "a share ν of the points lie outside.",
        tasks=(Task.REGRESS,), parameters=(PENALTY, NU),
        formulation=NuSvr, takes_sample_weight=True,
        metrics=(
            Metric.SUPPORT_VECTORS, Metric.TRAINING_ERROR, Metric.TUBE, Metric.SLACK,
            Metric.NU_BOUNDS,
        ),
        margin_lines=_TUBE, margin_errors="outside", offset_note=_BETWEEN_EDGES,
        libsvm=(4, "nu_svr"), estimators=(Estimator("svm", "NuSVR", _same("C", "nu")),),
    ),
    Machine(
        name="rls", title="Square loss (RLS)",
        help="It is regularised least squares: it keeps the squared errors small, while keeping "
        "the model simple.",
        tasks=(Task.CLASSIFY, Task.REGRESS), parameters=(PENALTY,),
        direct=partial(solve_network, losses.SQUARE),
        loss=losses.SQUARE, offsets=OFFSETS[::-1], weighted=True, exact_leave_one_out=True,
        takes_sample_weight=True, loss_term="CΣV",
        estimators=(
            Estimator(
                "kernel_ridge", "KernelRidge", {"alpha": "1 / {C}"}, ("none",),
                regresses_labels=True,
            ),
            Estimator(
                "linear_model", "Ridge", {"alpha": "1 / {C}", "fit_intercept": "{intercept}"},
                takes_kernel=False, regresses_labels=True,
            ),
        ),
    ),
    Machine(
        name="fisher", title="Kernel Fisher discriminant",
        help="It gives each point a score, chosen so that the classes' mean scores are far apart "
        "compared with the spread within each class.",
        tasks=(Task.CLASSIFY,), parameters=(PENALTY,),
        direct=solve_fisher,
        metrics=(Metric.SUPPORT_VECTORS, Metric.TRAINING_ERROR, Metric.FISHER_RATIO),
        no_estimator="scikit-learn has no kernel Fisher discriminant.",
        margin_lines=("Means", "class means"),
        offset_note="puts the threshold midway between the two projected means.",
    ),
    Machine(
        name="one-class", title="One-class SVM",
        help="It draws a normal region around the points, so that an unusual point can be "
        "recognised.",
        tasks=(Task.NOVELTY,), parameters=(NU,),
        formulation=OneClass, takes_sample_weight=True,
        metrics=(
            Metric.SUPPORT_VECTORS, Metric.INSIDE_REGION, Metric.CLUSTERS, Metric.TRAINING_ERROR,
            Metric.NU_BOUNDS,
        ),
        margin_errors="outliers",
        libsvm=(2, "one_class"), estimators=(Estimator("svm", "OneClassSVM", _same("nu")),),
    ),
    Machine(
        name="kpca", title="Kernel PCA",
        help="It finds the patterns along which the points differ most. Each pattern is called a "
        "component.",
        tasks=(Task.FEATURES,), parameters=(COMPONENTS,),
        direct=solve_kpca,
        metrics=(Metric.COMPONENT, Metric.EIGENVALUE, Metric.VARIANCE, Metric.CUMULATIVE_VARIANCE),
        margin_lines=("Contours", ""),
        offset_note="centres the component on the mean of the points.",
        estimators=(
            Estimator(
                "decomposition", "KernelPCA",
                {"n_components": "{functions}", "eigen_solver": "'dense'"},
                comment="Each component's sign is arbitrary, and may differ from SVM Studio's.",
            ),
        ),
    ),
)  # fmt: skip
MACHINES = {machine.name: machine for machine in _ALL_MACHINES}


def default_machine(task: Task) -> Machine:
    """Return the first machine in the table for that task."""
    return next(machine for machine in MACHINES.values() if task in machine.tasks)


def machine_parameters() -> list[Parameter]:
    """Return the parameters of all the machines, each once."""
    return list({p.name: p for machine in MACHINES.values() for p in machine.parameters}.values())
