"""An SMO as a student would write it, which shares no code with ours and can make mistakes."""

import numpy as np


def overlapping_points():
    y = np.tile([-1, 1], 12)
    return np.random.default_rng(1).normal(0, 1, (24, 2)) + 0.7 * y[:, None], y


def own_smo(X, y, mistake=None, seed=0, C=1.0):
    rng, gram, alpha = np.random.default_rng(seed), X @ X.T, np.zeros(len(X))
    steps, errors = [alpha.copy()], -y
    for _ in range(60 if mistake else 30_000):
        i, j = rng.choice(len(X), 2, replace=False)
        errors = errors if mistake == "stale" else gram @ (alpha * y) - y
        eta = (gram[i, i] + gram[j, j] - 2 * gram[i, j]) * (-1 if mistake == "sign of eta" else 1)
        low, high = max(0, alpha[j] - alpha[i]), min(C, C + alpha[j] - alpha[i])
        if y[i] == y[j]:
            low, high = max(0, alpha[i] + alpha[j] - C), min(C, alpha[i] + alpha[j])
        best = alpha[j] + y[j] * (errors[i] - errors[j]) / eta
        new = best if mistake == "no clip" else min(max(best, low), high)
        if mistake == "sign of eta" and len(steps) == 1:
            new = min(max(2 * alpha[j] - best, low), high)  # Otherwise it would never leave 0.
        if abs(new - alpha[j]) > 1e-7:
            change = alpha[j] - (best if mistake == "unclipped partner" else new)
            sign = {"partner's sign": 1, "no partner": 0}.get(mistake, y[i] * y[j])
            alpha[i], alpha[j] = alpha[i] + sign * change, new
            steps.append(alpha.copy())
    return steps
