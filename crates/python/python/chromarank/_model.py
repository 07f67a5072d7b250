"""Evaluating, training and using models."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, TypedDict, overload

import numpy as np
from numpy.typing import NDArray

from . import _inputs, _jobs, _labels, _native, _tables
from ._inputs import Image, Images, Path, Samples
from ._keywords import Range, keywords, names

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
    worst: NDArray[np.intp] | None = None
    """For an inspection model, the x and y of each part's worst place."""

    def __len__(self) -> int:
        return len(self.labels)

    def to_dict(self) -> dict[str, Any]:
        """The columns that ``chromarank predict`` writes, ready for ``pandas.DataFrame``."""
        values = self.names, self.labels, self.confidence, self.unknown, self.novelty
        columns = dict(
            zip(("name", "label", "confidence", "unknown", "novelty"), values, strict=True)
        )
        return (
            columns if self.worst is None else columns | dict(zip("xy", self.worst.T, strict=True))
        )


class HeldOut(TypedDict):
    """What `evaluate` predicted for a sample with the models that had not seen it."""

    name: str
    """Its path, name, index or else number."""
    label: str
    """The class that it was given."""
    predicted: str
    """The class that it got most often, or else most confidently."""
    confidence: float
    """The mean confidence of the splits that gave that class."""
    unknown: bool
    """Whether the novelty is above 1."""
    novelty: float
    """The mean novelty of all the splits that tested it."""
    wrong: int
    """The number of splits that got it wrong."""
    tested: int
    """The number of splits that tested it."""
    window: tuple[int, int, int, int] | None
    """The x, y, width and height of a window."""


class MapClass(NamedTuple):
    """How a class appears in a map."""

    name: str
    value: int
    """Its number among the labels."""
    colour: tuple[int, int, int]


class Fault(NamedTuple):
    """Connected pixels that are unlike the good parts, and the box around them."""

    x: int
    y: int
    width: int
    height: int
    pixels: int
    score: float
    """Their greatest novelty."""


class Model:
    """A trained model, from `train` or `load`. It can be pickled."""

    def __init__(self, native: _native.Model) -> None:
        self._native = native

    def __repr__(self) -> str:
        return f"<chromarank.Model of {len(self.classes)} classes>"

    @property
    def classes(self) -> list[str]:
        """The names of the classes, sorted as text, or for a pixel model in order of value."""
        return self._native.classes()

    @property
    def legend(self) -> list[MapClass]:
        """The name, value and colour that each class has in a map."""
        return [MapClass(*entry) for entry in self._native.legend()]

    @property
    def account(self) -> dict[str, Any] | None:
        """What `train` read and set aside. ``None`` once the model is loaded or unpickled."""
        account: dict[str, Any] | None = json.loads(self._native.account())
        return account

    def inspect(self) -> dict[str, Any]:
        """What ``chromarank inspect --json`` prints."""
        return dict(json.loads(self._native.overview()))

    def importance(self) -> NDArray[np.float64] | None:
        """Each feature's share of the difference between the classes, if the model can tell."""
        shares = self._native.importance()
        return None if shares is None else np.array(shares)

    def save(self, path: Path, *, overwrite: bool = False) -> None:
        """Write the file that `load` and the command line read.

        It replaces no file but a model, unless ``overwrite`` is set.
        """
        self._native.save(os.fspath(path), overwrite)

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
        given = keywords(range=range, bands=bands, page=page, **options)
        depth = self._native.depth()
        if depth is None and not _inputs.is_path(data):
            samples = _tables.table(data)._replace(keywords=given)
        else:
            batch: Any = data
            if _inputs.is_array_image(data):
                _inputs.refuse_channels_first(np.shape(batch))
                batch = [data]
            samples = _inputs.images(batch, mask, given, depth)
        answers = _jobs.run_with(samples, threads, lambda job: self._native.predict(job, samples))
        sample_names, best, probabilities, novelty, unknown, places = answers
        confidence = probabilities[np.arange(len(best)), best]
        labels = np.array(self.classes)[best]
        worst = np.array(places) if places else None
        return Predictions(sample_names, labels, confidence, unknown, novelty, probabilities, worst)

    def faults(
        self,
        image: Image,
        *,
        novelty_limit: float = 1,
        mask: Image | None = None,
        range: Range | None = None,
        threads: int | None = None,
    ) -> list[Fault]:
        """The faults that an inspection model finds in one image, the worst first."""
        samples = self._one(image, mask, range)
        found = _jobs.run(threads, lambda job: self._native.faults(job, samples, novelty_limit))
        return [Fault._make((*box, pixels, score)) for box, pixels, score in found]

    def _one(self, image: Image, mask: Image | None, range: Range | None) -> Samples:
        _inputs.refuse_channels_first(getattr(image, "shape", ()))
        masks = None if mask is None else [mask]
        return _inputs.images([image], masks, keywords(range=range), self._native.depth())

    @overload
    def map(
        self,
        image: Image,
        stride: int | None = None,
        *,
        confidence: Literal[False] = False,
        novelty: Literal[False] = False,
        novelty_limit: float | None = None,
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
        confidence: bool = False,
        novelty: bool = False,
        novelty_limit: float | None = None,
        mask: Image | None = None,
        range: Range | None = None,
        threads: int | None = None,
    ) -> tuple[NDArray[Any], ...]: ...
    def map(
        self,
        image: Image,
        stride: int | None = None,
        *,
        confidence: bool = False,
        novelty: bool = False,
        novelty_limit: float | None = None,
        mask: Image | None = None,
        range: Range | None = None,
        threads: int | None = None,
    ) -> object:
        """Classify every place of an image of any size, and return a label for each pixel.

        A pixel model gives each pixel the value that its class had in the label masks. No-data
        gets the highest value up to 255 that no class has, or up to 65535 if values are that large.

        An inspection model gives 1 where a part is good, 0 for a fault and 255 for no-data.

        Any other model classifies windows, ``stride`` apart (half a window by default). Its
        labels are 0 for unknown or no-data, else 1 + the index in `classes`.

        With ``confidence`` or ``novelty``, it returns the labels and then those layers. A place is
        unknown past ``novelty_limit``, which by default is 1, but infinite for a pixel model.
        """
        samples = self._one(image, mask, range)
        how = stride, novelty_limit, (confidence, novelty)
        labels, layers = _jobs.run(threads, lambda job: self._native.map(job, samples, *how))
        return (labels, *layers) if layers else labels


def load(path: Path) -> Model:
    """Read a file that `Model.save` or ``chromarank train`` wrote."""
    return Model(_native.Model.load(os.fspath(path)))


def _labelled(
    data: Any, labels: Any, groups: Values | str | None, mask: Any, **options: Any
) -> Samples:
    has_masks = _labels.are_masks(labels, data)
    if isinstance(labels, str) and not has_masks:
        labels, options["label_column"] = None, labels
    if has_masks:
        samples, labels = _labels.annotated(data, labels, mask), None
    elif labels is None and _inputs.are_sources(data):
        samples = _inputs.sources(data, mask)
    else:
        samples = _tables.table(data) if _tables.is_table(data) else _inputs.images(data, mask)
    if isinstance(groups, str):
        if samples.frame is not None:
            options["group_column"] = groups
        elif samples.path is None and not samples.sources:
            raise ValueError("a pattern of groups needs a folder, a manifest or a table file")
        else:
            samples = samples._replace(group_pattern=groups)
        groups = None
    if samples.frame is not None:
        # A series that was made from a column keeps its name, whatever was done to its values.
        given = {str(getattr(series, "name", None)) for series in (labels, groups)} - {"None"}
        made_from = sorted(given.intersection(samples.frame.names))
        options["ignore_columns"] = [*names(options.get("ignore_columns")), *made_from]
    return samples._replace(
        labels=_tables.texts(labels, "labels", data),
        groups=_tables.texts(groups, "groups", data),
        keywords=keywords(**options),
    )


def train(
    data: Images,
    labels: Values | Images | None = None,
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
    """Train a model on all the data. Images of one class give an inspection model.

    ``data`` is a folder with one sub-folder a class, a manifest or a table file, or a list of
    those; or, with ``labels``, a batch of images or a 2-D table. A data frame's columns mean what
    they would in a file: ``label`` is the class, and identifiers such as ``SubjectID`` are no
    features and keep their rows together. `Model.account` says what was read.

    ``labels`` may also be label masks: an array or a file for one image, a batch for a batch, or a
    folder for a folder. Without ``window``, they give a pixel model, for `Model.map`. A mask holds
    numbers or colours, and may be only a few strokes.

    ``groups`` has a value for each sample. As text, it is a data frame's column, or a pattern whose
    first capture in each path is its group.

    ``options`` are ``radii``, ``invariance``, ``points``, ``threshold`` and ``range``, as for
    `features`; ``split_copies``; ``unlabelled``; ``false_rejects``; and for a table
    ``label_column``, ``group_column``, ``id_column``, ``feature_columns``, ``ignore_columns``,
    ``label_sheet``, ``samples_in_columns`` and ``sheet``. They and the other keywords mean what
    they do for ``chromarank train``.
    """
    options |= dict(descriptor=descriptor, classifier=classifier, lighting=lighting, window=window)
    options |= dict(kernel=kernel, scale=scale, impute=impute, bands=bands, page=page, seed=seed)
    samples = _labelled(data, labels, groups, mask, **options)
    return Model(_jobs.run_with(samples, threads, lambda job: _native.train(job, samples)))


def evaluate(
    data: Images,
    labels: Values | Images | None = None,
    *,
    groups: Values | str | None = None,
    descriptor: str | Sequence[str] | None = None,
    classifier: str | Sequence[str] = "default",
    protocol: str = "kfold",
    folds: int | None = None,
    repeats: int | None = None,
    test: Images | None = None,
    test_labels: Values | Images | None = None,
    test_groups: Values | None = None,
    test_mask: Images | None = None,
    test_faults: Images | None = None,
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

    The result also has ``"predictions"``: a `HeldOut` for each tested sample, from the best
    method, with the likeliest wrong labels first. The list is ready for ``pandas.DataFrame``.

    With label masks, whole images are held out and mapped. The result then has ``iou`` by class and
    ``mean_iou``, and ``"images"`` in place of the predictions.

    If ``data`` is good parts alone, every other class of ``test`` is a fault. ``test_faults`` then
    has their masks: a folder, or one for each test image, which is ``None`` where there is none.
    """
    options |= dict(lighting=lighting, window=window, kernel=kernel, scale=scale, impute=impute)
    options |= dict(bands=bands, page=page, seed=seed)
    samples = _labelled(data, labels, groups, mask, **options)
    fixed = None
    if test is not None:
        if folds is not None or repeats is not None:
            raise ValueError("folds and repeats do not apply to a fixed test set")
        if options.get("label_sheet") is not None:
            raise ValueError(
                "one label_sheet cannot serve both tables; give labels and test_labels"
            )
        if test_mask is None and mask is not None:
            if not _inputs.is_path(mask) and getattr(mask, "ndim", None) != 2:
                raise ValueError("the images have a mask each, so give test_mask too")
            test_mask = mask
        related = groups if isinstance(groups, str) else test_groups
        fixed = _labelled(test, test_labels, related, test_mask, **options)
        if test_faults is not None:
            fixed = _labels.with_faults(fixed, test_faults)
    plan = keywords(
        descriptors=descriptor,
        classifiers=classifier,
        protocol=protocol,
        folds=folds,
        repeats=repeats,
    )
    report, answers = _jobs.run(threads, lambda job: _native.evaluate(job, samples, fixed, plan))
    return dict(json.loads(report), **({} if answers is None else {"predictions": answers}))
