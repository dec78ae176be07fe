"""sRGB and Oklab, on whole arrays: a novel has too many tokens to convert one at a time."""

import numpy as np

from generator.space.table import Array

# Björn Ottosson's matrices: Oklab to the cube roots of cone responses, and those to linear sRGB.
_TO_CONES = np.array(
    [
        [1, 0.3963377774, 0.2158037573],
        [1, -0.1055613458, -0.0638541728],
        [1, -0.0894841775, -1.2914855480],
    ]
)
_TO_LINEAR = np.array(
    [
        [4.0767416621, -3.3077115913, 0.2309699292],
        [-1.2684380046, 2.6097574011, -0.3413193965],
        [-0.0041960863, -0.7034186147, 1.7076147010],
    ]
)


def from_hex(*colours: str) -> Array:
    """[n, 3] in Oklab."""
    rgb = np.array([list(bytes.fromhex(colour[1:])) for colour in colours]) / 255
    linear = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    return np.asarray(np.cbrt(linear @ np.linalg.inv(_TO_LINEAR).T) @ np.linalg.inv(_TO_CONES).T)


def to_hex(lab: Array) -> list[str]:
    """A colour outside sRGB keeps its lightness and hue, and loses just enough chroma."""
    lab = np.column_stack([lab[:, 0].clip(0, 1), lab[:, 1:]])
    for _ in range(120):
        linear = (lab @ _TO_CONES.T) ** 3 @ _TO_LINEAR.T
        outside = (np.abs(linear - 0.5) > 0.5005).any(axis=1)
        if not outside.any():
            break
        lab[outside, 1:] *= 0.97
    linear = linear.round(7).clip(0, 1)  # rounded, so that a grey's three channels are equal
    rgb = np.where(linear <= 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)
    return [f"#{value:06x}" for value in (rgb * 255).round().astype(int) @ [65536, 256, 1]]


def shade(lab: Array, lighter: Array | float, chroma: float = 1.0) -> Array:
    return np.column_stack([lab[:, 0] + lighter, lab[:, 1:] * chroma])
