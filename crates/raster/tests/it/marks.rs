use crate::support::pictures::png;
use crate::support::tiff::Page;
use crate::support::{Folder, assert_refused, image};
use chromarank_colour::Image;
use chromarank_file::Output;
use chromarank_raster::{ImageWriter, PixelFormat, mark_of, marked_png_bytes, png_bytes};
use png::ColorType;
use std::fs;
use std::path::{Path, PathBuf};

fn write(path: PathBuf, kind: Option<&str>) -> PathBuf {
    let output = Output::create(&path, [""; 0]).unwrap();
    let mut writer = ImageWriter::new(output, 700, 900, PixelFormat::Grey8, None).unwrap();
    kind.into_iter().for_each(|kind| writer.set_kind(kind).unwrap());
    for row in 0..900usize {
        writer.write_rows(Vec::from_iter((0..700).map(|x| (x * x * row) as u8))).unwrap();
    }
    writer.finish().unwrap();
    path
}

#[test]
fn a_written_image_tells_its_kind() {
    let folder = Folder::new();
    for name in ["a.png", "a.tif"] {
        assert_eq!(mark_of(&write(folder.path(name), None)).unwrap(), "image");
        assert_eq!(mark_of(&write(folder.path(name), Some("labels"))).unwrap(), "labels");
    }
    let dot = Image::new(1, 1, 1, vec![7u8]).unwrap();
    let marked = marked_png_bytes(&dot, "overlay").unwrap();
    assert_eq!(image(&marked).unwrap(), dot);
    assert_eq!(mark_of(&folder.file("b.png", marked)).unwrap(), "overlay");
    assert_refused(marked_png_bytes(&dot, "two words"), &["two words"]);
    for other in [png_bytes(&dot).unwrap(), Page::new(1, 1, 1, 8).chunk([7]).bytes(), b"II".into()]
    {
        assert_eq!(mark_of(&folder.file("c.png", other)), None);
    }
    assert_eq!((mark_of(Path::new("absent.png")), mark_of(folder.root())), (None, None));
}

#[test]
fn a_painted_copy_that_kept_the_text_is_not_ours() {
    let folder = Folder::new();
    let ours = fs::read(write(folder.path("a.png"), Some("labels"))).unwrap();
    let text_chunk = ours.windows(4).rposition(|name| name == b"tEXt").unwrap() - 4;
    let painted = png(ColorType::Grayscale, &[1, 2]);
    let painted = [&painted[..painted.len() - 12], &ours[text_chunk..]].concat();
    assert_eq!(image(&painted).unwrap().width(), 2);
    assert_eq!(mark_of(&folder.file("a.png", painted)), None);

    let mut in_place = fs::read(write(folder.path("a.tif"), Some("labels"))).unwrap();
    *in_place.last_mut().unwrap() ^= 1;
    assert_eq!(mark_of(&folder.file("a.tif", in_place)), None);
}
