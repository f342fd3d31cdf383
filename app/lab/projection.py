"""Principal component analysis."""

import numpy as np

from app.engine.arrays import Floats


def principal_axes(rows: Floats) -> tuple[Floats, Floats]:
    """The two directions in which rows reach furthest from zero, and the share of their power in each."""
    _, strengths, axes = np.linalg.svd(np.vstack([rows, np.zeros((2, rows.shape[1]))]), full_matrices=False)
    axes = np.vstack([axes, np.zeros_like(axes)])[:2]
    # The sign of an axis is arbitrary, so settle it.
    leading = np.take_along_axis(axes, np.abs(axes).argmax(axis=1)[:, None], axis=1)
    return axes * np.where(leading < 0, -1, 1), np.append(strengths**2, 0)[:2] / ((strengths**2).sum() or 1)
