use chromarank_conic::{Classifier, Conic, ConicModel, Dataset, Samples};
use chromarank_texture::{Extractor, Image, Settings};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let extractor = Extractor::new(&Settings::default(), 3)?;
    let (mut rows, mut labels) = (Vec::new(), Vec::new());
    for (class, n) in (0..10).flat_map(|n| [("granite", n), ("wood", n)]) {
        let photo = image::open(format!("chromarank-demo/train/{class}/{n:02}.png"))?;
        rows.push(extractor.features(&Image::from(&photo))?);
        labels.push(class);
    }
    let model = Conic::default().train(&Dataset::from_rows(&rows, labels)?.all())?;
    std::fs::write("stone.conic", model.to_bytes())?;

    let model = ConicModel::from_bytes(&std::fs::read("stone.conic")?)?;
    let answers = model.predict(&Samples::from_rows(&rows)?)?;
    assert_eq!(model.class_names()[answers[1].class], "wood");
    Ok(())
}
