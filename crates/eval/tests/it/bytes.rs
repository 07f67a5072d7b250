//! Models that are saved and loaded on their own.

use chromarank_baselines::{Fisher, Svm};
use chromarank_conic::{Conic, ConicModel, ConicPaper};
use chromarank_learn::gram::{GramLearner, GramModel};
use chromarank_learn::{Classifier, Dataset, Error, Stored, synthetic};

fn data() -> Dataset<'static> {
    let (clouds, names) = (synthetic::clouds(30, 8, 3, 4.0, 1).unwrap(), ["oak", "ash", "elm"]);
    Dataset::from_rows(clouds.samples().iter(), names.repeat(10)).unwrap()
}

fn assert_reloads<L: GramLearner>(learner: L) {
    let data = data();
    let model = learner.fit_model(&data.all()).unwrap();
    let loaded = GramModel::<L::Scorer>::from_bytes(&model.to_bytes()).unwrap();
    assert_eq!(loaded.class_names(), ["ash", "elm", "oak"]);
    assert_eq!(loaded.predict(data.samples()), model.predict(data.samples()));
    assert_eq!(loaded.to_bytes(), model.to_bytes());
}

#[test]
fn a_loaded_model_has_the_same_predictions_and_names() {
    assert_reloads(Conic::default());
    assert_reloads(ConicPaper::default());
    assert_reloads(Fisher::linear());
    assert_reloads(Fisher::kernel());
    assert_reloads(Svm::default());
}

#[test]
fn a_whole_chromarank_model_gives_its_classifier() {
    let bytes = include_bytes!("../../../../fixtures/model/textures.model");
    let model = ConicModel::from_bytes(bytes).unwrap();
    assert_eq!(model.class_names(), ["granite", "moss", "wood"]);
    let (_, file) = Stored::read(&bytes[..], bytes.len() as u64, Stored::VERSION).unwrap();
    assert_eq!(model.store(), Stored { header: file.get("classifier").unwrap(), ..file });
}

#[test]
fn another_classifier_and_missing_names_are_refused() {
    let bytes = Svm::default().train(&data().all()).unwrap().to_bytes();
    let error = ConicModel::from_bytes(&bytes).unwrap_err();
    assert_eq!(error.to_string(), "the model's classifier is svm, not conic");

    let bytes = Conic::default().train(&data().all()).unwrap().to_bytes();
    let (_, mut file) = Stored::read(&bytes[..], bytes.len() as u64, Stored::VERSION).unwrap();
    file.set("classes", ["ash", "elm"]);
    assert!(matches!(ConicModel::from_bytes(&file.to_bytes(1)), Err(Error::Damaged(_))));
}
