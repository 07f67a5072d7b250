import json
import pickle
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from conftest import texture
from PIL import Image

import chromarank


def command(*words):
    return subprocess.run(
        [sys.executable, "-m", "chromarank", *words], check=True, capture_output=True, text=True
    ).stdout


def test_python_and_the_command_share_models_and_figures(tmp_path, labelled):
    for i, (image, label) in enumerate(zip(*labelled, strict=True)):
        (tmp_path / "photos" / label).mkdir(parents=True, exist_ok=True)
        Image.fromarray(image).save(tmp_path / "photos" / label / f"{i}.png")
    chromarank.train(tmp_path / "photos").save(tmp_path / "a.model")
    command("train", tmp_path / "photos", "-o", tmp_path / "b.model")
    assert (tmp_path / "a.model").read_bytes() == (tmp_path / "b.model").read_bytes()
    assert chromarank.load(tmp_path / "b.model").predict(texture(2, 99)).labels.tolist() == ["c"]
    printed = command("evaluate", tmp_path / "photos", "--descriptor", "lbp,ts", "--json")
    assert chromarank.evaluate(tmp_path / "photos", descriptor=["lbp", "ts"]) == json.loads(printed)


def test_a_pickled_model_answers_the_same(model):
    images = [texture(1, 50), np.full((48, 48, 3), 200, np.uint8)]
    first, second = model.predict(images), pickle.loads(pickle.dumps(model)).predict(images)
    np.testing.assert_array_equal(first.probabilities, second.probabilities)
    assert (first.labels[0], first.unknown[1]) == ("b", True)


def test_a_map_labels_each_pixel(model):
    scene = np.hstack([texture(0, 70, (96, 96)), texture(2, 71, (96, 96))])
    labels, confidence = model.map(scene, 48, confidence=True)
    assert labels.shape == confidence.shape == (96, 192)
    assert (labels[:, :96].max(), labels[:, 96:].max()) == (1, 3)


def test_a_data_frame_is_matched_by_column_name():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(40, 3)), columns=["x", "y", "z"])
    labels = np.where(frame["y"] > 0, "up", "down")
    model = chromarank.train(frame, labels)
    straight, swapped = model.predict(frame), model.predict(frame[["z", "x", "y"]])
    np.testing.assert_array_equal(straight.probabilities, swapped.probabilities)
    assert model.inspect()["importance"][0][0] == "y"
    with pytest.raises(ValueError, match="`y`"):
        model.predict(frame[["x", "z"]])


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_ctrl_c_stops_a_job_that_would_not_end():
    script = """
import numpy, signal, chromarank
signal.signal(signal.SIGINT, signal.default_int_handler)  # background jobs ignore it
image = numpy.zeros((3000, 3000), numpy.uint8)
print(flush=True)
chromarank.features([image] * 50_000, "lbp")
"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=-1, stderr=-1, text=True) as child:
        child.stdout.readline()
        time.sleep(1)
        child.send_signal(signal.SIGINT)
        try:
            assert child.communicate(timeout=60)[1].strip().endswith("KeyboardInterrupt")
        finally:
            child.kill()


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_examples_in_the_docs_run(page, tmp_path):
    text = (Path(__file__).parents[3] / page).read_text(encoding="utf-8")
    examples = re.findall(r"```python\n(.*?)```", text, re.DOTALL)
    assert examples
    subprocess.run([sys.executable, "-c", "\n".join(examples)], check=True, cwd=tmp_path)


def test_a_model_picks_its_bands_from_arrays_again(labelled):
    images = [np.dstack([image, np.zeros((48, 48), np.uint8)]) for image in labelled[0]]
    model = chromarank.train(images, labelled[1], bands=[3, 2, 1])
    assert model.predict(images).labels.tolist() == labelled[1]


def test_a_data_frames_label_column_is_no_feature():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(60, 5))).add_prefix("g")
    frame["Label"] = [0, 1] * 30
    for labels in (None, frame["Label"], "Label"):
        assert chromarank.evaluate(frame, labels)["results"][0]["accuracy"] < 0.7
    assert len(chromarank.train(frame).predict(frame.assign(Label="text"))) == 60


def sorted_noise(**extra):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(40, 30))).add_prefix("gene")
    return pd.concat([pd.DataFrame(extra, frame.index), frame], axis=1).assign(
        label=[0] * 20 + [1] * 20
    )


@pytest.mark.parametrize(
    "extra",
    [
        {"sample_id": range(100, 140)},
        {"Unnamed: 0": range(40)},
        {"path": [f"{i}.png" for i in range(40)], "x": range(40), "notes": ["fine"] * 40},
        {"running": range(1, 41)},
        {
            "who": [f"s{i}" for i in range(40)],
            "patient": [i // 2 if i else None for i in range(40)],
        },
    ],
)
def test_a_frame_means_what_its_file_does(extra, tmp_path):
    frame, path = sorted_noise(**extra), tmp_path / "table.csv"
    frame.to_csv(path, index=False)
    report, model = chromarank.evaluate(frame), chromarank.train(frame)
    assert report == chromarank.evaluate(path)
    assert report["units"] == (21 if "patient" in extra else 40)
    assert len(model.importance()) == 30
    names = [str(name) for name in frame.iloc[:, 0]]
    assert "running" in extra or model.predict(frame).names == names


def test_table_mistakes_name_their_cure():
    frame = sorted_noise()
    rows, labels = frame.drop(columns="label"), frame["label"]
    holed = frame.assign(gene3=[np.nan] + [1.0] * 39)
    for cure, call in {
        "no column `lable`": lambda: chromarank.train(frame, label_column="lable"),
        "`gene3`.*`impute`": lambda: chromarank.train(holed),
        "another order": lambda: chromarank.train(rows[::-1], labels),
        "one value for each": lambda: chromarank.train(rows, frame[["label"]]),
        "kfold": lambda: chromarank.evaluate(frame, protocol="loo", folds=3),
        "leave `kernel` out": lambda: chromarank.train(frame, classifier="nearest", kernel="rbf"),
    }.items():
        with pytest.raises(ValueError, match=cure):
            call()
    with pytest.raises(TypeError, match="no keyword 'cv'"):
        chromarank.evaluate(frame, cv=3)
    numbered = pd.DataFrame(rows.to_numpy()).assign(label=labels)
    for model in chromarank.train(numbered), chromarank.train(numbered, labels):
        assert len(model.importance()) == 30
        assert list(model.predict(numbered).novelty) == list(model.predict(rows.to_numpy()).novelty)
    assert chromarank.evaluate(frame.assign(lot=[*range(10)] * 4), groups="lot")["units"] == 10


def test_arrays_as_people_hold_them(tmp_path):
    rng = np.random.default_rng(0)
    batch = np.stack([rng.integers(0, top, (32, 32, 3), np.uint8) for top in [100, 250] * 6])
    np.save(tmp_path / "batch.npy", batch)
    mapped = np.load(tmp_path / "batch.npy", mmap_mode="r")
    assert np.array_equal(chromarank.features(mapped), chromarank.features(batch))
    with pytest.raises(ValueError, match="channels last"):
        chromarank.features(batch.transpose(0, 3, 1, 2))
    model = chromarank.train(batch / 255, ["dark", "light"] * 6)
    assert np.array_equal(model.predict(batch.astype(int)).novelty, model.predict(batch).novelty)
    stranger = np.zeros((32, 32, 3))
    assert model.map(stranger).max() == 0 < model.map(stranger, novelty_limit=np.inf).min()
