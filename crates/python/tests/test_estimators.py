import multiprocessing
import pickle

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

from chromarank import ConicClassifier, TextureFeatures


@parametrize_with_checks([ConicClassifier(), ConicClassifier("conic-paper")])
def test_scikit_learns_own_checks(estimator, check):
    check(estimator)


def test_a_pipeline_can_be_searched_cloned_and_pickled(labelled):
    pipeline = make_pipeline(TextureFeatures(), ConicClassifier())
    grid = {"texturefeatures__descriptor": ["lbp", "default"]}
    search = GridSearchCV(clone(pipeline), grid, cv=3, n_jobs=2, error_score="raise").fit(*labelled)
    assert search.best_score_ == 1
    assert pickle.loads(pickle.dumps(search)).predict(labelled[0]).tolist() == labelled[1]


def test_a_transformer_from_the_first_release_keeps_its_features(labelled):
    fitted = TextureFeatures().fit(labelled[0])
    assert pickle.loads(pickle.dumps(fitted)).descriptor_ == "cross-scale"
    del fitted.descriptor_
    old = pickle.loads(pickle.dumps(fitted))
    quick = TextureFeatures("quick").fit(labelled[0])
    np.testing.assert_array_equal(old.transform(labelled[0]), quick.transform(labelled[0]))


def test_features_have_names_and_keep_the_training_range(labelled):
    bright = [image.astype(np.uint16) * 16 for image in labelled[0]]
    transformer = TextureFeatures("ltp").set_output(transform="pandas").fit(bright)
    assert transformer.range_ == (0, 4095)
    alone, together = transformer.transform(bright[2:3]), transformer.transform(bright)
    assert alone.columns[0] == "ltp_r1_0"
    np.testing.assert_array_equal(alone.iloc[0], together.iloc[2])


def fitted_score(labelled):
    return make_pipeline(TextureFeatures(), ConicClassifier()).fit(*labelled).score(*labelled)


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_child_works_after_its_parent_used_threads(labelled):
    assert fitted_score(labelled) == 1
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(fitted_score, (labelled,)).get(timeout=120) == 1


def test_images_are_brought_to_the_format_of_fit_or_refused(labelled):
    transformer, image = TextureFeatures().fit(labelled[0]), labelled[0][0]
    np.testing.assert_array_equal(*transformer.transform([image, image / 255]))
    with pytest.raises(ValueError, match=r"16-bit.*`range`"):
        transformer.transform([image.astype(np.uint16) * 16])
    with pytest.raises(ValueError, match="2 band"):
        transformer.transform([image[:, :, :2]])


def test_one_image_is_no_batch(labelled):
    with pytest.raises(ValueError, match="one image"):
        TextureFeatures().fit(labelled[0]).transform(labelled[0][0])
