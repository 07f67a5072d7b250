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
    save_classes(tmp_path / "photos", *labelled)
    chromarank.train(tmp_path / "photos").save(tmp_path / "a.model")
    command("train", tmp_path / "photos", "-o", tmp_path / "b.model")
    assert (tmp_path / "a.model").read_bytes() == (tmp_path / "b.model").read_bytes()
    assert chromarank.load(tmp_path / "b.model").predict(texture(2, 99)).labels.tolist() == ["c"]
    printed = command("evaluate", tmp_path / "photos", "--descriptor", "lbp,ts", "--json")
    report = chromarank.evaluate(tmp_path / "photos", descriptor=["lbp", "ts"])
    assert len(report.pop("predictions")) == 30
    assert report == json.loads(printed)


def save_classes(folder, images, labels):
    for i, (image, label) in enumerate(zip(images, labels, strict=True)):
        (folder / label).mkdir(parents=True, exist_ok=True)
        Image.fromarray(image).save(folder / label / f"{i}.png")
    return folder


def test_a_list_of_sources_is_one_data_set(tmp_path, labelled):
    old = save_classes(tmp_path / "old", *labelled)
    new = save_classes(tmp_path / "new", [texture(0, 80), texture(0, 81)], "aa")
    extra = tmp_path / "extra.csv"
    extra.write_text("path,kind\nnew/a/0.png,a\n")
    chromarank.train([old, str(new)]).save(tmp_path / "a.model")
    command("train", old, new, "-o", tmp_path / "b.model")
    assert (tmp_path / "a.model").read_bytes() == (tmp_path / "b.model").read_bytes()
    assert chromarank.train((old, extra), "kind").account["samples"] == 31
    assert chromarank.evaluate([old, new], groups=r"(\d+)\.png")["units"] == 30
    assert len(chromarank.evaluate([old], test=[new])["predictions"]) == 2
    extra.write_text("path,label\nnew/a/0.png,b\n")
    with pytest.raises(ValueError, match="one label"):
        chromarank.train([new, extra])
    with pytest.raises(TypeError, match="one path"):
        chromarank.train([old, new], mask=np.ones((48, 48)))

    files = sorted(old.glob("*/*.png"))
    assert chromarank.train(files, [file.parent.name for file in files]).classes == list("abc")
    with pytest.raises(ValueError, match="needs a label"):
        chromarank.train(files)


def test_predictions_put_a_wrong_label_first_as_the_command_does(tmp_path, labelled):
    images, labels = labelled
    photos = save_classes(tmp_path / "photos", images, ["b", *labels[1:]])
    answers = chromarank.evaluate(photos, repeats=2)["predictions"]
    first = answers[0]
    assert first.keys() == chromarank.HeldOut.__annotations__.keys()
    assert (Path(first["name"]), first["predicted"], first["wrong"]) == (photos / "b/0.png", "a", 2)
    command("evaluate", photos, "--repeats", "2", "--predictions", tmp_path / "p.csv")
    written = pd.read_csv(tmp_path / "p.csv").rename(columns={"path": "name"})
    pd.testing.assert_frame_equal(pd.DataFrame(answers).drop(columns="window"), written)
    windows = chromarank.evaluate(images, labels, window=24, classifier="nearest")["predictions"]
    assert len(windows) == 120
    assert (24, 0, 24, 24) in {answer["window"] for answer in windows}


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


def test_a_column_that_is_given_as_labels_or_groups_is_no_feature():
    frame = sorted_noise(bin=[i // 4 * 0.5 for i in range(40)]).rename(columns={"label": "ill"})
    expected = chromarank.evaluate(frame, "ill", groups="bin")["results"]
    for given in (lambda name: frame[name], lambda name: frame[name].tolist()):
        report = chromarank.evaluate(frame, given("ill"), groups=given("bin"))
        assert (report["results"], report["account"]["features"]) == (expected, 30)
    assert chromarank.train(frame, frame["ill"] > 0).account["features"] == 31


def test_numbers_are_names_of_a_frames_columns():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(30, 4)), columns=range(400, 600, 50))
    model = chromarank.train(frame, (frame[450] > 0).tolist())
    turned = frame.iloc[:, ::-1].rename(columns=float)
    np.testing.assert_array_equal(model.predict(turned).novelty, model.predict(frame).novelty)
    with pytest.raises(ValueError, match="`400`"):
        model.predict(frame.rename(columns=lambda name: name + 1))


def test_the_account_says_what_was_read():
    frame = sorted_noise(CaseID=range(40), SubjectID=[i // 4 for i in range(40)])
    account = chromarank.train(frame).account
    assert (account["groups"], account["grouped_by"]) == (10, ["column `SubjectID`"])
    assert account["set_aside"] == ["column `CaseID` (an identifier)"]


def test_pandas_own_missing_value_is_imputed():
    frame = sorted_noise(gap=[np.nan] + [1.5] * 39)
    expected = chromarank.evaluate(frame, impute=True)["results"]
    nullable = frame.convert_dtypes()
    assert chromarank.evaluate(nullable, impute=True)["results"] == expected
    rows = nullable.drop(columns="label").to_numpy()
    assert chromarank.evaluate(rows, frame["label"], impute=True)["results"] == expected


def test_saving_replaces_only_a_model(model, tmp_path):
    path = tmp_path / "photo.jpg"
    path.write_text("mine")
    with pytest.raises(FileExistsError, match="overwrite"):
        model.save(path)
    assert path.read_text() == "mine"
    model.save(path, overwrite=True)
    model.save(path)


def test_a_named_index_gives_groups():
    frame = sorted_noise(patient=[i // 4 for i in range(40)], visit=[i % 4 for i in range(40)])
    assert chromarank.evaluate(frame.set_index(["patient", "visit"]))["units"] == 10


def test_a_model_takes_an_array_in_the_layout_that_it_was_trained_on():
    frame = sorted_noise(counter=range(40))
    rows, labels = frame.drop(columns="label").to_numpy(), frame["label"].tolist()
    model = chromarank.train(pd.DataFrame(rows), labels, scale="standardize")
    assert model.account["features"] == 30
    expected = model.predict(pd.DataFrame(rows)).novelty[:2]
    np.testing.assert_allclose(model.predict(rows[:2]).novelty, expected, rtol=1e-5)
