"""Evaluating, training and using models."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, overload

import numpy as np
from numpy.typing import NDArray

from . import _inputs, _jobs, _native, _options, _tables
from ._inputs import Image, Images, Path, Samples
from ._options import Comparison, Layout, Learning, Range, Texture, names, texture

Values = Iterable[object]


@dataclass(frozen=True, eq=False)
class Predictions:
    """A model's answers, one entry for each sample."""

    names: list[str]
    """The path, name, index or else number of each sample."""
    labels: NDArray[np.str_]
    """The best class as text, even for an unknown sample."""
    confidence: NDArray[np.float64]
    """The probability of that class."""
    unknown: NDArray[np.bool_]
    """Whether the sample is unlike the training data."""
    novelty: NDArray[np.float64]
    """How unlike it is. Above 1 is unknown."""
    probabilities: NDArray[np.float64]
    """One column for each of the model's classes."""

    def __len__(self) -> int:
        return len(self.labels)

    def to_dict(self) -> dict[str, Any]:
        """The columns that ``chromarank predict`` writes, ready for ``pandas.DataFrame``."""
        values = self.names, self.labels, self.confidence, self.unknown, self.novelty
        return dict(zip(("name", "label", "confidence", "unknown", "novelty"), values, strict=True))


class Model:
    """A trained model, from `train` or `load`. It can be pickled."""

    def __init__(self, native: _native.Model) -> None:
        self._native = native

    def __repr__(self) -> str:
        return f"<chromarank.Model of {len(self.classes)} classes>"

    @property
    def classes(self) -> list[str]:
        """The names of the classes, sorted as text."""
        return self._native.classes()

    def inspect(self) -> dict[str, Any]:
        """What ``chromarank inspect --json`` prints."""
        return dict(json.loads(self._native.overview()))

    def importance(self) -> NDArray[np.float64] | None:
        """Each feature's share of the difference between the classes, if the model can tell."""
        shares = self._native.importance()
        return None if shares is None else np.array(shares)

    def save(self, path: Path) -> None:
        """Write the file that `load` and the command line read."""
        self._native.save(os.fspath(path))

    def predict(
        self,
        data: Images,
        *,
        mask: Images | None = None,
        range: Range | None = None,
        bands: Sequence[int] | None = None,
        page: int | None = None,
        threads: int | None = None,
        **options: Any,
    ) -> Predictions:
        """Classify one image, a batch or a folder; or a table's rows, for a model of a table.

        A data frame's columns are matched by name. ``options`` describe a table, as for
        `train`.
        """
        layout = _options.layout(options)
        if self._native.windows() is None and not _inputs.is_path(data):
            samples = _tables.unlabelled(data, layout, self._native)
        else:
            batch: Any = data
            if _inputs.is_array_image(data):
                _inputs.refuse_channels_first(np.shape(batch))
                batch = [data]
            samples = self._images(batch, mask, bands, page, range)._replace(layout=layout)
        answers = _jobs.run_with(samples, threads, lambda job: self._native.predict(job, samples))
        sample_names, best, probabilities, novelty, unknown = answers
        confidence = probabilities[np.arange(len(best)), best]
        labels = np.array(self.classes)[best]
        return Predictions(sample_names, labels, confidence, unknown, novelty, probabilities)

    @overload
    def map(
        self,
        image: Image,
        stride: int | None = None,
        *,
        confidence: Literal[False] = False,
        novelty_limit: float = 1,
        mask: Image | None = None,
        range: Range | None = None,
        threads: int | None = None,
    ) -> NDArray[np.uint16]: ...
    @overload
    def map(
        self,
        image: Image,
        stride: int | None = None,
        *,
        confidence: Literal[True],
        novelty_limit: float = 1,
        mask: Image | None = None,
        range: Range | None = None,
        threads: int | None = None,
    ) -> tuple[NDArray[np.uint16], NDArray[np.float32]]: ...
    def map(
        self,
        image: Image,
        stride: int | None = None,
        *,
        confidence: bool = False,
        novelty_limit: float = 1,
        mask: Image | None = None,
        range: Range | None = None,
        threads: int | None = None,
    ) -> object:
        """Classify every window of a large image, ``stride`` apart (half a window by default).

        Returns a label for each pixel: 0 for unknown or no-data, else 1 + the index in `classes`.
        With ``confidence``, also returns each pixel's confidence. A window is unknown past
        ``novelty_limit``; ``math.inf`` gives every window its best class.
        """
        _inputs.refuse_channels_first(getattr(image, "shape", ()))
        samples = self._images([image], None if mask is None else [mask], None, None, range)
        layers = _jobs.run(
            threads, lambda job: self._native.map(job, samples, stride, novelty_limit, confidence)
        )
        return layers if confidence else layers[0]

    def _images(
        self,
        source: Any,
        mask: Any,
        bands: Sequence[int] | None,
        page: int | None,
        range: Range | None,
    ) -> Samples:
        depth, picked = self._native.pixels() or (0, [])
        return _inputs.images(source, mask, picked if bands is None else bands, page, range, depth)


def load(path: Path) -> Model:
    """Read a file that `Model.save` or ``chromarank train`` wrote."""
    return Model(_native.Model.load(os.fspath(path)))


def _labelled(
    data: Any, labels: Values | None, groups: Values | str | None, layout: Layout, **reading: Any
) -> Samples:
    if isinstance(labels, str):
        labels, layout = None, layout._replace(label_column=labels)
    if _tables.is_table(data):
        if isinstance(groups, str):
            groups, layout = None, layout._replace(group_column=groups)
        samples, labels, groups = _tables.labelled(data, layout, labels, groups)
    else:
        samples = _inputs.images(data, **reading)
    if isinstance(groups, str):
        if samples.path is None:
            raise ValueError("a pattern of groups needs a folder, a manifest or a table file")
        samples, groups = samples._replace(group_pattern=groups), None
    return samples._replace(
        labels=_tables.texts(labels, "labels"),
        groups=_tables.texts(groups, "groups"),
        layout=layout,
    )


def train(
    data: Images,
    labels: Values | None = None,
    *,
    groups: Values | str | None = None,
    descriptor: str = "default",
    classifier: str = "default",
    lighting: str = "fixed",
    window: int | None = None,
    kernel: str | None = None,
    scale: str | None = None,
    impute: bool = False,
    mask: Images | None = None,
    bands: Sequence[int] | None = None,
    page: int | None = None,
    seed: int = 0,
    threads: int | None = None,
    **options: Any,
) -> Model:
    """Train a model on all the data. With one class, it learns only what is unknown.

    ``data`` is a folder with one sub-folder a class, a manifest or a table file; or, with
    ``labels``, a batch of images or a 2-D table. A data frame's columns mean what they would in a
    file: ``label`` and ``group`` are used, and ``id``, ``patient`` and the like are no features.

    ``groups`` has a value for each sample. As text, it is a data frame's column, or a pattern whose
    first capture in each path is its group.

    ``options`` are ``radii``, ``invariance``, ``points``, ``threshold`` and ``range``, as for
    `features`; and for a table ``label_column``, ``group_column``, ``id_column``,
    ``ignore_columns``, ``label_sheet``, ``samples_in_columns`` and ``sheet``. They and the other
    keywords mean what they do for ``chromarank train``.
    """
    layout = _options.layout(options, Texture._fields)
    learning = Learning(
        texture(descriptor, **options), classifier, kernel, scale, lighting, window, impute, seed
    )
    samples = _labelled(
        data,
        labels,
        groups,
        layout,
        mask=mask,
        bands=bands,
        page=page,
        range=learning.texture.range,
    )
    return Model(
        _jobs.run_with(samples, threads, lambda job: _native.train(job, samples, learning))
    )


def evaluate(
    data: Images,
    labels: Values | None = None,
    *,
    groups: Values | str | None = None,
    descriptor: str | Sequence[str] | None = None,
    classifier: str | Sequence[str] = "default",
    protocol: str = "kfold",
    folds: int | None = None,
    repeats: int | None = None,
    test: Images | None = None,
    test_labels: Values | None = None,
    test_groups: Values | None = None,
    test_mask: Images | None = None,
    lighting: str = "fixed",
    window: int | None = None,
    kernel: str | None = None,
    scale: str | None = None,
    impute: bool = False,
    mask: Images | None = None,
    bands: Sequence[int] | None = None,
    page: int | None = None,
    seed: int = 0,
    threads: int | None = None,
    **options: Any,
) -> dict[str, Any]:
    """Cross-validate each descriptor with each classifier, all on the same splits.

    It takes data as `train` does, and returns what ``chromarank evaluate --json`` prints. With
    ``test``, it trains on all of ``data`` and tests on that instead; a pattern of groups, and a
    mask for all images, apply to both.
    """
    layout = _options.layout(options, Texture._fields)
    learning = Learning(
        texture(**options), "default", kernel, scale, lighting, window, impute, seed
    )
    reading = {"bands": bands, "page": page, "range": learning.texture.range}
    samples = _labelled(data, labels, groups, layout, mask=mask, **reading)
    fixed = None
    if test is not None:
        if folds is not None or repeats is not None:
            raise ValueError("folds and repeats do not apply to a fixed test set")
        if layout.label_sheet is not None:
            raise ValueError(
                "one label_sheet cannot serve both tables; give labels and test_labels"
            )
        if test_mask is None and mask is not None:
            if not _inputs.is_path(mask) and getattr(mask, "ndim", None) != 2:
                raise ValueError("the images have a mask each, so give test_mask too")
            test_mask = mask
        related = groups if isinstance(groups, str) else test_groups
        layout = Layout() if _inputs.is_path(test) and os.path.isdir(test) else layout
        fixed = _labelled(test, test_labels, related, layout, mask=test_mask, **reading)
    plan = Comparison(names(descriptor), names(classifier), protocol, folds, repeats, fixed)
    report = _jobs.run(threads, lambda job: _native.evaluate(job, samples, learning, plan))
    return dict(json.loads(report))
