"""A scaling remembers how it was made, so that it can be fitted again in the same way."""

import numpy as np
import pytest

from svmstudio.svm.machines.scaling import Scale


@pytest.mark.parametrize("kind", [Scale.STANDARD, Scale.RANGE])
def test_the_scaling_of_the_first_features_is_of_the_same_kind(kind):
    assert kind.fitted(np.eye(3)).first(2).kind == kind
