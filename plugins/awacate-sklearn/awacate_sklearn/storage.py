"""Fitted classifiers as bytes, with skops. Only listed types are ever rebuilt."""

import weakref
from typing import Any

import numpy as np
import skops.io

from awacate import Array, PluginError

INNER_TYPES = frozenset(
    {
        "scipy.sparse._csr.csr_array",
        "scipy.sparse._csr.csr_matrix",
        "sklearn.calibration._CalibratedClassifier",
        "sklearn.calibration._SigmoidCalibration",
        "sklearn.calibration._TemperatureScaling",
        "sklearn.ensemble._hist_gradient_boosting.predictor.TreePredictor",
        "sklearn.gaussian_process._gpc._BinaryGaussianProcessClassifierLaplace",
        "sklearn.gaussian_process.kernels.ConstantKernel",
        "sklearn.gaussian_process.kernels.Product",
        "sklearn.gaussian_process.kernels.RBF",
        "sklearn.multiclass._ConstantPredictor",
        "sklearn.neural_network._stochastic_optimizers.AdamOptimizer",
        "sklearn.neural_network._stochastic_optimizers.SGDOptimizer",
        "sklearn.tree._tree.Tree",
        "sklearn.utils._bunch.Bunch",
    }
)
"""The parts of scikit-learn's classifiers that skops does not trust by itself."""

_loaded: dict[int, Any] = {}


def dump(classifier: Any, trusted: frozenset[str]) -> Array:
    stored = np.frombuffer(skops.io.dumps(classifier), np.uint8)
    load(stored, trusted)  # Refuse now what could not be opened later.
    return stored


def load(stored: Array, trusted: frozenset[str]) -> Any:
    """The classifier, which is rebuilt once and kept for as long as its model is."""
    if id(stored) not in _loaded:
        data = stored.tobytes()
        needed = skops.io.get_untrusted_types(data=data)
        if unknown := sorted(set(needed) - trusted):
            raise PluginError(
                f"this classifier holds types that are not trusted: {', '.join(unknown)}. If you "
                "trust them, subclass Sklearn and add them to `trusted`."
            )
        _loaded[id(stored)] = skops.io.loads(data, trusted=needed)
        weakref.finalize(stored, _loaded.pop, id(stored), None)
    return _loaded[id(stored)]
