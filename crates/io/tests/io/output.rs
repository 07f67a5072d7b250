use crate::support::{Folder, assert_refused, image, table};
use chromarank_colour::Image;
use chromarank_io::*;
use std::fs;
use std::path::Path;

fn create(path: impl AsRef<Path>) -> Output {
    Output::create(path, [""; 0]).unwrap()
}

#[test]
fn a_file_appears_whole_or_not_at_all() {
    let folder = Folder::new();
    let path = folder.file("result.csv", "old");
    for (finish, expected) in [(false, "old"), (true, "new")] {
        let mut output = create(&path);
        output.write("new").unwrap();
        if finish {
            output.finish().unwrap()
        } else {
            drop(output)
        }
        assert_eq!(fs::read_to_string(&path).unwrap(), expected);
        assert_eq!(fs::read_dir(folder.root()).unwrap().count(), 1);
    }
}

#[test]
fn an_input_is_never_replaced() {
    let folder = Folder::new();
    let input = folder.file("set/table.csv", "data");
    assert_refused(
        Output::create(folder.path("set/../set/table.csv"), [&input]),
        &["also an input"],
    );
    assert_refused(Output::create(folder.path("set"), [&input]), &["is a folder"]);
    assert_refused(
        Output::create(folder.path("no/out.csv"), [&input]),
        &["out.csv", "cannot be written"],
    );
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error_and_a_closed_pipe_is_told_apart() {
    use std::os::fd::AsRawFd;
    let fail = |mut output: Output| output.write("row").and_then(|()| output.finish()).unwrap_err();
    let full = fail(create("/dev/full"));
    assert!(full.to_string().contains("No space") && !full.is_closed_pipe());

    let (reader, writer) = std::io::pipe().unwrap();
    let output = create(format!("/dev/fd/{}", writer.as_raw_fd()));
    drop(reader);
    assert!(fail(output).is_closed_pipe());
}

#[test]
fn npy_rows_read_back() {
    let folder = Folder::new();
    let mut writer = NpyWriter::new(create(folder.path("a.npy"))).unwrap();
    [[1u64, 2], [3, 4], [5, 6]].iter().for_each(|row| writer.write_row(row).unwrap());
    assert_refused(writer.write_row(&[7]), &["a.npy", "rows of 2"]);
    writer.finish().unwrap();
    let read = table(fs::read(folder.path("a.npy")).unwrap()).unwrap();
    assert_eq!((read.rows.len(), read.values), (3, vec![1.0, 2.0, 3.0, 4.0, 5.0, 6.0]));
}

#[test]
fn images_written_in_bands_read_back() {
    let (folder, width, height) = (Folder::new(), 701, 500);
    let wide: Vec<_> = (0..width * height * 3).map(|at| (at * 7 + at / 1000) as u16).collect();
    let narrow: Vec<_> = wide.iter().map(|&value| value as u8).collect();
    for (format, whole) in [
        (PixelFormat::Grey8, Image::new(width, height, 1, &narrow[..width * height])),
        (PixelFormat::Grey16, Image::new(width, height, 1, &wide[..width * height])),
        (PixelFormat::Rgb8, Image::new(width, height, 3, &narrow[..])),
    ] {
        let whole = whole.unwrap();
        for (path, rows) in
            [(folder.path("a.png"), 77), (folder.path("a.TIF"), 77), (folder.path("b.tiff"), 500)]
        {
            let mut writer = ImageWriter::new(create(&path), width, height, format, None).unwrap();
            for band in whole.bounds().tiles(width, rows) {
                writer.write_rows(whole.crop(band).samples().clone()).unwrap();
            }
            writer.finish().unwrap();
            assert!(read_image(&path, &ReadOptions::default()).unwrap() == whole, "{format:?}");
        }
        assert!(image(png_bytes(&whole).unwrap()).unwrap() == whole);
    }
}

#[test]
fn a_georeference_carries_over() {
    let georeference = Georeference {
        pixel_scale: vec![0.5, 0.5, 0.0],
        tie_points: vec![0.0, 0.0, 0.0, 440_720.0, 100_000.0, 0.0],
        transformation: Vec::new(),
        keys: vec![1, 1, 0, 1, 1026, 34737, 7, 0],
        key_numbers: vec![6_378_137.0],
        key_text: b"WGS 84|\0".to_vec(),
    };
    let folder = Folder::new();
    let (path, format) = (folder.path("map.tif"), PixelFormat::Grey8);
    let mut writer = ImageWriter::new(create(&path), 1, 1, format, Some(&georeference)).unwrap();
    writer.write_rows(vec![1u8]).unwrap();
    writer.finish().unwrap();
    assert_eq!(
        Raster::open(path, &ReadOptions::default()).unwrap().georeference(),
        Some(&georeference)
    );
}

#[test]
fn an_image_with_the_wrong_rows_is_not_kept() {
    let folder = Folder::new();
    let start = |name| ImageWriter::new(create(folder.path(name)), 2, 1, PixelFormat::Grey8, None);
    assert_refused(start("a.jpg"), &[".png or .tif"]);
    assert_refused(start("a.png").unwrap().finish(), &["fewer rows"]);
    assert_refused(start("a.tif").unwrap().write_rows(vec![0u8; 4]), &["more rows"]);
    assert_refused(start("a.tif").unwrap().write_rows(vec![0u16]), &["Grey8"]);
    assert_eq!(fs::read_dir(folder.root()).unwrap().count(), 0);
}
