"""Hold the source text of the helpers that an exported script may define."""

from svmstudio.svm.machines.options import Task

CHOOSE_CLASSES = '''
def choose_classes(f, classes, sides, threshold):
    """Return the class that wins, given a column of f for each (negative, positive) pair.

    If the negative class is None, the positive class stands against all the others.
    Ties go to the class that is listed first.
    """
    f = f.reshape(len(f), -1)
    if sides[0][0] is None:
        return np.array(classes)[f.argmax(axis=1)]
    votes = np.zeros((len(f), len(classes)))
    for (negative, positive), column in zip(sides, f.T):
        votes[:, positive] += column >= threshold
        votes[:, negative] += column < threshold
    return np.array(classes)[votes.argmax(axis=1)]
'''

BY_PARTS = '''
class ByParts(ClassifierMixin, BaseEstimator):
    """Trains one binary classifier for each pair of classes, or for each against the rest."""

    def __init__(self, machine, classes, weights=None, against_rest=False, threshold=0.0):
        self.machine, self.classes = machine, classes
        self.weights, self.against_rest, self.threshold = weights, against_rest, threshold

    def fit(self, X, y):
        self.classes_ = np.array(self.classes)
        codes = np.array([self.classes.index(label) for label in y])
        weights = np.array(self.weights or [1.0] * len(self.classes))[codes]
        every = range(len(self.classes))
        self.sides_ = [(i, j) for i in every for j in every if i < j]
        if self.against_rest:
            self.sides_ = [(None, j) for j in every]
        self.machines_ = []
        for negative, positive in self.sides_:
            rows = (codes == negative) | (codes == positive) | self.against_rest
            signs = np.where(codes[rows] == positive, 1, -1)
            machine = clone(self.machine).fit(X[rows], signs, sample_weight=weights[rows])
            self.machines_.append(machine)
        return self

    def decision_function(self, X):
        f = [getattr(m, "decision_function", m.predict)(X) for m in self.machines_]
        return f[0] if len(f) == 1 else np.column_stack(f)

    def predict(self, X):
        f = self.decision_function(X)
        return choose_classes(f, self.classes, self.sides_, self.threshold)
'''

MIXINS = {Task.CLASSIFY: ["ClassifierMixin"], Task.REGRESS: ["RegressorMixin"], Task.NOVELTY: []}

_STORED_MODEL = '''
class StoredModel({bases}):
    """Evaluates f(x) = sum of c * K(vector, x) + b, from values that are already known.

    A linear model measures its points from an origin near them, which reduces rounding error.
    """

    def __init__(self, kernel, functions, classes=None, sides=None, threshold=0.0):
        self.kernel, self.functions = kernel, functions
        self.classes, self.sides, self.threshold = classes, sides, threshold

    def __sklearn_is_fitted__(self):
        return True

    def fit(self, X, y=None):
        raise TypeError("This model is already trained. Fit the pipeline `untrained` instead.")

    def decision_function(self, X):
        f = [
            np.array([self.kernel(vectors - origin, x - origin) @ c + b for x in X])
            for vectors, c, b, origin in self.functions
        ]
        return f[0] if len(f) == 1 else np.column_stack(f)

    def predict(self, X):
        f = self.decision_function(X)
        return {prediction}
'''
_PREDICTIONS = {
    Task.CLASSIFY: "choose_classes(f, self.classes, self.sides, self.threshold)",
    Task.REGRESS: "f",
    Task.NOVELTY: "np.where(f >= self.threshold, 1, -1)",
}


def stored_model(task: Task) -> str:
    """Return the source of an estimator that predicts from our own values."""
    bases = ", ".join([*MIXINS[task], "BaseEstimator"])
    return _STORED_MODEL.format(bases=bases, prediction=_PREDICTIONS[task])
