"""Colour texture recognition, and classification of tables with few rows and many columns.

An image is a ``(rows, columns)`` or ``(rows, columns, channels)`` array, or a path.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from ._features import codes, feature_names, features, local_binary_pattern
from ._model import Fault, HeldOut, MapClass, Model, Predictions, evaluate, load, train
from ._native import VERSION

if TYPE_CHECKING:
    from ._estimators import ConicClassifier, TextureFeatures

__version__ = VERSION
__all__ = [
    "ConicClassifier",
    "Fault",
    "HeldOut",
    "MapClass",
    "Model",
    "Predictions",
    "TextureFeatures",
    "codes",
    "evaluate",
    "feature_names",
    "features",
    "load",
    "local_binary_pattern",
    "train",
]


def __getattr__(name: str) -> Any:
    # scikit-learn and Dask take a second to import, so they wait until they are needed.
    if name in ("ConicClassifier", "TextureFeatures"):
        return getattr(import_module("._estimators", __name__), name)
    if name == "dask":
        return import_module(".dask", __name__)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
