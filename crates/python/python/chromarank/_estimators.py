"""scikit-learn estimators."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from . import _inputs, _jobs, _native
from ._features import extractor, heeded
from ._keywords import Range, keywords, texture
from ._model import Predictions, Values, train


class TextureFeatures(TransformerMixin, BaseEstimator):
    """Turns a sequence of images or paths into rows of texture features.

    The parameters are those of `chromarank.features`. Fitting learns only the depth, the bands and,
    unless it is given, the range of black and white. Later images are brought to those, as they are
    for a model. It also records in ``descriptor_`` which recipe ``"default"`` stands for, so a
    saved pipeline keeps its features.
    """

    def __init__(
        self,
        descriptor: str = "default",
        radii: float | Sequence[float] = (1, 2),
        invariance: str = "dihedral",
        *,
        points: int | Sequence[int] | None = None,
        threshold: float = 3,
        range: Range | None = None,
        threads: int | None = None,
    ) -> None:
        self.descriptor = descriptor
        self.radii = radii
        self.invariance = invariance
        self.points = points
        self.threshold = threshold
        self.range = range
        self.threads = threads

    def fit(self, X: Any, y: object = None) -> Self:
        samples, settings = self._batch(X), self._settings(self.descriptor)
        survey = _jobs.run(self.threads, lambda job: _native.survey(job, samples))
        self._depth, self.bands_, self.range_ = _native.fit([survey], settings)
        self.descriptor_ = extractor(settings, self.bands_).descriptor()
        return self

    def transform(self, X: Any) -> NDArray[np.float64]:
        check_is_fitted(self)
        samples, settings = self._batch(X, self._depth), self._settings(self.descriptor_)
        fitted = self._depth, self.bands_, (self.range_[0], self.range_[1])
        return _jobs.run(
            self.threads, lambda job: _native.describe(job, samples, settings, False, fitted)
        )

    def get_feature_names_out(self, input_features: object = None) -> NDArray[np.object_]:
        check_is_fitted(self)
        names = extractor(self._settings(self.descriptor_), self.bands_).names(False)
        return np.array(names, dtype=object)

    def __setstate__(self, state: dict[str, Any]) -> None:
        # Version 0.1.0 knew one recipe, and did not record it.
        if "bands_" in state and "descriptor_" not in state:
            is_default = state["descriptor"].lower() == "default"
            state = {**state, "descriptor_": "quick" if is_default else state["descriptor"]}
        super().__setstate__(state)

    def _settings(self, descriptor: str) -> str:
        settings = texture(
            descriptor, self.radii, self.invariance, self.points, self.threshold, self.range
        )
        return heeded(descriptor, settings, self.range)

    def _batch(self, X: Any, depth: int = 0) -> _inputs.Samples:
        # A column transformer hands over paths as a table of one column.
        is_column = getattr(X, "ndim", None) == 2 and X.shape[1] == 1
        batch = np.asarray(X).ravel() if is_column else X
        return _inputs.images(batch, None, keywords(range=self.range), depth)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array = False
        tags.input_tags.three_d_array = tags.input_tags.string = True
        return tags


class ConicClassifier(ClassifierMixin, BaseEstimator):
    """The conic section classifier, for few rows and many columns.

    Parameters
    ----------
    learner
        ``"conic"`` tunes itself; ``"conic-paper"`` is Algorithm 1 of the paper.
    kernel
        ``"linear"``, ``"polynomial"`` or ``"rbf"`` for ``conic``. Tuned by default.
    scale
        ``"none"``, ``"centre"``, ``"standardise"`` or ``"tame"``. By default ``conic`` chooses
        from the training rows, and ``conic-paper`` uses none.
    seed
        The seed of inner folds.
    threads
        All cores by default.

    Attributes
    ----------
    classes_
        The sorted labels.
    feature_importances_
        Each column's share of the difference between the classes.
    """

    def __init__(
        self,
        learner: str = "conic",
        *,
        kernel: str | None = None,
        scale: str | None = None,
        seed: int = 0,
        threads: int | None = None,
    ) -> None:
        self.learner = learner
        self.kernel = kernel
        self.scale = scale
        self.seed = seed
        self.threads = threads

    def fit(self, X: ArrayLike, y: ArrayLike, groups: Values | None = None) -> Self:
        """Rows with the same value in ``groups`` are left out together while it tunes itself."""
        if self.learner not in ("conic", "conic-paper"):
            raise ValueError(f"learner must be conic or conic-paper, not {self.learner!r}")
        rows, y = validate_data(self, X, y, dtype=np.float64, order="C")
        check_classification_targets(y)
        self.classes_, indices = np.unique(y, return_inverse=True)
        # Padded, so that sorting them as text keeps the order of classes_.
        labels = [f"{index:06}" for index in indices]
        self._model = train(
            rows,
            labels,
            groups=groups,
            classifier=self.learner,
            kernel=self.kernel,
            scale=self.scale,
            seed=self.seed,
            threads=self.threads,
        )
        return self

    @property
    def feature_importances_(self) -> NDArray[np.float64]:
        check_is_fitted(self)
        shares = self._model.importance()
        return np.zeros(self.n_features_in_) if shares is None else shares

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        best = self._answers(X).labels.astype(np.intp)
        return np.asarray(self.classes_[best])

    def predict_proba(self, X: ArrayLike) -> NDArray[np.float64]:
        """Calibrated probabilities, one column for each of ``classes_``."""
        return self._answers(X).probabilities

    def novelty(self, X: ArrayLike) -> NDArray[np.float64]:
        """How unlike the training rows each row is. Above 1 is unknown."""
        return self._answers(X).novelty

    def _answers(self, X: ArrayLike) -> Predictions:
        check_is_fitted(self)
        rows = validate_data(self, X, dtype=np.float64, order="C", reset=False)
        return self._model.predict(rows, threads=self.threads)
