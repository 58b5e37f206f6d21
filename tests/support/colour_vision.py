"""Simulates colour blindness, and measures how different two colours look."""

import numpy as np

from svmstudio.workbench.drawing.theme import channels

# Machado, Oliveira and Fernandes (2009), at full severity. They act on linear RGB.
VISIONS = {
    "normal": np.eye(3),
    "protanopia": np.array(
        [
            [0.152286, 1.052583, -0.204868],
            [0.114503, 0.786281, 0.099216],
            [-0.003882, -0.048116, 1.051998],
        ]
    ),
    "deuteranopia": np.array(
        [
            [0.367322, 0.860646, -0.227968],
            [0.280085, 0.672501, 0.047413],
            [-0.011820, 0.042940, 0.968881],
        ]
    ),
    "tritanopia": np.array(
        [
            [1.255528, -0.076749, -0.178779],
            [-0.078411, 0.930809, 0.147602],
            [0.004733, 0.691367, 0.303900],
        ]
    ),
}
_TO_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])


def seen(rgb, vision):
    """Return the linear RGB that a person sees, for sRGB values from 0 to 255."""
    values = np.asarray(rgb) / 255
    linear = np.where(values <= 0.04045, values / 12.92, ((values + 0.055) / 1.055) ** 2.4)
    return np.clip(linear @ VISIONS[vision].T, 0, 1)


def lab(colour, vision):
    xyz = _TO_XYZ @ seen(channels(colour), vision) / _TO_XYZ.sum(axis=1)
    x, y, z = np.where(xyz > 216 / 24389, np.cbrt(xyz), (24389 / 27 * xyz + 16) / 116)
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


def difference(first, second, vision):
    """Return the distance in CIELAB, where about 2 can just be noticed."""
    return float(np.linalg.norm(lab(first, vision) - lab(second, vision)))


def contrast(first, second, vision):
    """Return the contrast ratio that WCAG defines."""
    dark, light = sorted(_TO_XYZ[1] @ seen(channels(each), vision) for each in (first, second))
    return float((light + 0.05) / (dark + 0.05))
