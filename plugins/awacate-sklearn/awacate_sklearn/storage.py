"""Fitted classifiers as bytes, with skops. Only listed types are ever rebuilt."""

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


def dump(classifier: Any) -> Array:
    return np.frombuffer(skops.io.dumps(classifier), np.uint8)


def load(stored: Array, trusted: frozenset[str]) -> Any:
    data = stored.tobytes()
    needed = skops.io.get_untrusted_types(data=data)
    if unknown := sorted(set(needed) - trusted):
        raise PluginError(
            f"this classifier holds types that are not trusted: {', '.join(unknown)}. If you "
            "trust them, subclass Sklearn and add them to `trusted`."
        )
    return skops.io.loads(data, trusted=needed)
