//! The regions of a map as GeoJSON, each written as soon as it ends.

use super::scores::Rows;
use super::write::Sink;
use super::{NO_DATA, ScoreMap, UNKNOWN};
use crate::legend::{ByClass, MapKind};
use crate::seal::Sealer;
use crate::{Class, Result};
use chromarank_io::{Georeference, Output};
use chromarank_regions::{Point, Region, Tracer};
use serde_json::{Value, json};
use std::io::{self, Write};

/// The start of a file, by which it is known again.
pub(super) const HEAD: &str = r#"{"type":"FeatureCollection","generator":"chromarank outlines","#;

struct Outlines {
    output: Sealer<Output>,
    tracer: Tracer,
    /// The properties of each class, with the object left open.
    properties: ByClass<String>,
    /// From pixels to the coordinates of the map.
    affine: Option<[[f64; 3]; 2]>,
    is_empty: bool,
}

impl ScoreMap<'_> {
    pub(super) fn outlines(&self, output: Output) -> Result<Box<dyn Sink>> {
        let place = self.picture.georeference();
        let affine = place.and_then(Georeference::affine);
        let crs = place.filter(|_| affine.is_some()).map(|it| format!(r#""crs":{},"#, crs(it)));
        let mut output = Sealer::new(output);
        write!(output, r#"{HEAD}{}"features":["#, crs.unwrap_or_default())
            .map_err(|cause| output.to.failure(cause))?;
        // An inspection outlines its faults, and not the good area around them.
        let tracer = Tracer::ignoring([
            NO_DATA,
            if self.legend.kind == MapKind::Faults { 0 } else { UNKNOWN },
        ]);
        let properties = self.legend.table(String::new(), properties);
        Ok(Box::new(Outlines { output, tracer, properties, affine, is_empty: true }))
    }
}

/// Null says that the system has no name, and is not to be taken for longitude and latitude.
fn crs(place: &Georeference) -> Value {
    let name = match place.epsg() {
        None => return Value::Null,
        // EPSG's own definition has the latitude first.
        Some(4326) => "urn:ogc:def:crs:OGC:1.3:CRS84".into(),
        Some(code) => format!("urn:ogc:def:crs:EPSG::{code}"),
    };
    json!({ "type": "name", "properties": { "name": name } })
}

/// The last two are those that QuPath imports.
fn properties(Class { name, value, colour }: &Class) -> String {
    let (classification, name) = (json!({ "name": name, "color": colour }), json!(name));
    format!(
        r#"{{"class":{name},"value":{value},"objectType":"annotation","classification":{classification}"#
    )
}

impl Outlines {
    fn write(&mut self, regions: Vec<Region>) -> Result<()> {
        let written = regions.into_iter().try_for_each(|region| self.write_feature(region));
        Ok(written.map_err(|cause| self.output.to.failure(cause))?)
    }

    fn write_feature(&mut self, mut region: Region) -> io::Result<()> {
        let comma = if std::mem::take(&mut self.is_empty) { "" } else { "," };
        let (properties, pixels) = (&self.properties[region.label], region.area);
        writeln!(self.output, "{comma}")?;
        write!(
            self.output,
            r#"{{"type":"Feature","properties":{properties},"pixels":{pixels}}},"#
        )?;
        self.output.write_all(br#""geometry":{"type":"Polygon","coordinates":["#)?;
        self.write_ring(std::mem::take(&mut region.exterior))?;
        for hole in region.holes() {
            self.output.write_all(b",")?;
            self.write_ring(hole)?;
        }
        self.output.write_all(b"]}}")
    }

    fn write_ring(&mut self, mut ring: Vec<Point>) -> io::Result<()> {
        ring.extend_from_within(..1);
        let text = match self.affine {
            None => serde_json::to_vec(&ring),
            Some(affine @ [[a, b, _], [d, e, _]]) => {
                // Most maps count northwards, and such a mirror reverses the sense of a ring.
                if a * e < b * d {
                    ring.reverse();
                }
                let place = |[x, y]: Point| {
                    affine
                        .map(|[across, down, at]| across * f64::from(x) + down * f64::from(y) + at)
                };
                serde_json::to_vec(&Vec::from_iter(ring.into_iter().map(place)))
            }
        };
        self.output.write_all(&text?)
    }
}

impl Sink for Outlines {
    fn push(&mut self, rows: Rows) -> Result<()> {
        rows.classes.chunks(rows.rect.width).try_for_each(|row| {
            let ended = self.tracer.push(row);
            self.write(ended)
        })
    }

    fn finish(mut self: Box<Self>) -> Result<()> {
        let last = std::mem::take(&mut self.tracer).finish();
        self.write(last)?;
        self.output.write_all(b"\n]").map_err(|cause| self.output.to.failure(cause))?;
        Ok(self.output.finish()?)
    }
}
