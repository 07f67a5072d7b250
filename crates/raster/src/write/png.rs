use super::Metadata;
use super::pixel_format::{PixelFormat, checked_size};
use crate::mark::{Mark, PNG_END, PNG_KEYWORD};
use chromarank_colour::Image;
use chromarank_file::{Output, Problem, Result, in_file, refuse};
use png::text_metadata::{EncodableTextChunk, TEXtChunk};
use png::{BitDepth, ColorType, Compression, Encoder, StreamWriter};
use std::borrow::Cow;
use std::io::{self, Write};
use std::sync::mpsc::{Receiver, Sender, channel};

const IN_MEMORY: &str = "image in memory";

/// A small image of any [`PixelFormat`] as a PNG in memory. Its mask is left out.
pub fn png_bytes(image: &Image) -> Result<Vec<u8>> {
    in_file(IN_MEMORY.as_ref(), || {
        let (format, size) =
            (PixelFormat::of(image)?, checked_size(image.width(), image.height())?);
        let (pixels, mut bytes) =
            (big_endian(format.bytes_of(image.samples())?, format), Vec::new());
        let writer = encoder(&mut bytes, size, format)?.write_header();
        (writer.and_then(|mut writer| writer.write_image_data(&pixels).and(writer.finish())))
            .map_err(|cause| Problem::Write(cause.into()))?;
        Ok(bytes)
    })
}

/// [`png_bytes`] with a mark of that `kind`, by which [`mark_of`](crate::mark_of) knows the file.
pub fn marked_png_bytes(image: &Image, kind: &str) -> Result<Vec<u8>> {
    let (bytes, mut mark) = (png_bytes(image)?, Mark::default());
    in_file(IN_MEMORY.as_ref(), || {
        mark.set_kind(kind)?;
        with_mark(bytes, mark).map_err(Problem::Write)
    })
}

/// The last bytes of a PNG, with the mark before their end. The mark covers all that precedes it.
fn with_mark(mut bytes: Vec<u8>, mut mark: Mark) -> io::Result<Vec<u8>> {
    let end = bytes.split_off(bytes.len().saturating_sub(PNG_END));
    mark.cover(&bytes);
    TEXtChunk::new(PNG_KEYWORD, mark.text()).encode(&mut bytes)?;
    bytes.extend(end);
    Ok(bytes)
}

fn encoder<W: Write>(
    to: W,
    (width, height): (u32, u32),
    format: PixelFormat,
) -> Result<Encoder<'static, W>, Problem> {
    let mut encoder = Encoder::new(to, width, height);
    let (colour, depth) = match format {
        PixelFormat::Grey8 => (ColorType::Grayscale, BitDepth::Eight),
        PixelFormat::Grey16 => (ColorType::Grayscale, BitDepth::Sixteen),
        PixelFormat::Rgb8 => (ColorType::Rgb, BitDepth::Eight),
        PixelFormat::Float32 => refuse!("a PNG cannot hold floats; end the name in .tif"),
    };
    encoder.set_color(colour);
    encoder.set_depth(depth);
    Ok(encoder)
}

fn big_endian(bytes: &[u8], format: PixelFormat) -> Cow<'_, [u8]> {
    let swap = |&word| u16::from_ne_bytes(word).to_be_bytes();
    match format {
        PixelFormat::Grey16 => bytes.as_chunks().0.iter().flat_map(swap).collect(),
        _ => bytes.into(),
    }
}

/// The library never hands back what it streams to, and writes the end of a stream while dropping
/// it, where it cannot report a full disk. So it writes to a queue, and we move the bytes on.
pub(super) struct PngEncoder {
    stream: StreamWriter<'static, Queue>,
    encoded: Receiver<Vec<u8>>,
    format: PixelFormat,
    pub mark: Mark,
}

struct Queue(Sender<Vec<u8>>);

impl Write for Queue {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.send(bytes.to_vec()).map(|()| bytes.len()).map_err(io::Error::other)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl PngEncoder {
    pub(super) fn new(
        output: &Output,
        size: (u32, u32),
        format: PixelFormat,
        metadata: &Metadata,
    ) -> Result<Self> {
        let (sender, encoded) = channel();
        let mut encoder = in_file(output.path(), || encoder(Queue(sender), size, format))?;
        let no_data = metadata.no_data.filter(|_| format != PixelFormat::Rgb8).map(|it| it as u16);
        if let Some(palette) = &metadata.palette {
            encoder.set_color(ColorType::Indexed);
            encoder.set_palette(palette.as_flattened().to_vec());
            if let Some(clear) = no_data {
                encoder
                    .set_trns(Vec::from_iter((0..256).map(|at| if at == clear { 0 } else { 255 })));
            }
        } else if let Some(clear) = no_data {
            encoder.set_trns(clear.to_be_bytes().to_vec());
        }
        encoder.set_compression(Compression::Fastest);
        let stream =
            encoder.write_header().and_then(|png| png.into_stream_writer_with_size(1 << 16));
        Ok(Self {
            stream: stream.map_err(|cause| output.failure(cause))?,
            encoded,
            format,
            mark: Mark::default(),
        })
    }

    pub(super) fn write(&mut self, output: &mut Output, bytes: &[u8]) -> Result<()> {
        self.stream
            .write_all(&big_endian(bytes, self.format))
            .map_err(|cause| output.failure(cause))?;
        self.encoded
            .try_iter()
            .inspect(|bytes| self.mark.cover(bytes))
            .try_for_each(|bytes| output.append(bytes))
    }

    pub(super) fn finish(self, output: Output) -> Result<()> {
        self.stream.finish().map_err(|cause| output.failure(cause))?;
        let last = with_mark(self.encoded.try_iter().flatten().collect(), self.mark);
        let last = last.map_err(|cause| output.failure(cause))?;
        output.finish_with(last)
    }
}
