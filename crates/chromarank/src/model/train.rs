use super::Model;
use crate::dense::{Annotated, train_on_parts};
use crate::pipeline::{Fitted, Pipeline};
use crate::spec::Spec;
use crate::{Data, Input, Monitor, Options, Result};
use chromarank_texture::Settings;

/// Trains a model on every sample.
///
/// Pictures with label masks give a pixel model, unless the options have a window. Pictures of
/// [one class](Options::good_class) give an inspection model.
pub fn train(data: &Data, options: &Options, monitor: &dyn Monitor) -> Result<Model> {
    let spec = Spec::new(data, options, &[], &[])?;
    if options.learns_pixels(data) {
        let annotated = Annotated::new(data, data.count(), options, false, monitor)?;
        let model = annotated.train(&Vec::from_iter(0..data.count()), monitor)?;
        return Ok(model.with_account(annotated.account()));
    } else if let Some(class) = options.good_class(data) {
        return train_on_parts(data, class, options, monitor);
    }
    let mut pipeline = Pipeline::new(data, options, monitor)?;
    let (fitted, mut rows) = pipeline.fit_rows(data.count(), &spec.descriptors, monitor)?;
    let (rows, descriptor) = (rows.remove(0), options.texture.descriptor.resolved());
    let account = Some(pipeline.account(&fitted, &rows));
    let input = match fitted {
        Fitted::Medians(medians) => Input::Table {
            columns: data.table().map(|table| table.column_names().into()).unwrap_or_default(),
            medians,
        },
        Fitted::Format(format) => Input::Images {
            texture: Settings { descriptor, ..options.texture.clone() },
            format,
            picked_bands: data.pictures()[0].bands().to_vec(),
            lighting: options.lighting,
            window: rows.median_side(),
        },
    };
    monitor.begin("learning", 1);
    let is_cancelled = || monitor.is_cancelled();
    let dataset = rows.dataset.cancellable(&is_cancelled);
    let descriptor = data.table().is_none().then_some(descriptor);
    let learner = options.classifier.learner_of(options, descriptor, rows.sections);
    let classifier = learner.fit(&dataset.all())?;
    monitor.step();
    let labels = dataset.labels();
    let mut samples = vec![0; labels.names().len()];
    labels.indices().iter().for_each(|&class| samples[class] += 1);
    Ok(Model { account, ..Model::new(input, labels.names().to_vec(), samples, classifier)? })
}
