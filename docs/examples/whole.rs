use chromarank::{Data, Model, Options};

fn main() -> chromarank::Result<()> {
    let data = Data::labelled("chromarank-demo/train")?;
    chromarank::train(&data, &Options::default(), &())?.save("stone.model")?;

    let model = Model::load("stone.model")?;
    let answers = model.predict(&model.open(&["chromarank-demo/new/wood.png"])?, &())?;
    assert_eq!(model.classes()[answers[0].class], "wood");
    Ok(())
}
