use super::pixel_format::{PixelFormat, checked_size};
use chromarank_colour::Image;
use chromarank_file::{Output, Problem, Result, in_file};
use png::{BitDepth, ColorType, Compression, Encoder, StreamWriter};
use std::borrow::Cow;
use std::io::{self, Write};
use std::sync::mpsc::{Receiver, Sender, channel};

/// A small image of any [`PixelFormat`] as a PNG in memory. Its mask is left out.
pub fn png_bytes(image: &Image) -> Result<Vec<u8>> {
    in_file("image in memory".as_ref(), || {
        let (format, size) =
            (PixelFormat::of(image)?, checked_size(image.width(), image.height())?);
        let (pixels, mut bytes) =
            (big_endian(format.bytes_of(image.samples())?, format), Vec::new());
        let writer = encoder(&mut bytes, size, format).write_header();
        (writer.and_then(|mut writer| writer.write_image_data(&pixels).and(writer.finish())))
            .map_err(|cause| Problem::Write(cause.into()))?;
        Ok(bytes)
    })
}

fn encoder<W: Write>(
    to: W,
    (width, height): (u32, u32),
    format: PixelFormat,
) -> Encoder<'static, W> {
    let mut encoder = Encoder::new(to, width, height);
    let (colour, depth) = match format {
        PixelFormat::Grey8 => (ColorType::Grayscale, BitDepth::Eight),
        PixelFormat::Grey16 => (ColorType::Grayscale, BitDepth::Sixteen),
        PixelFormat::Rgb8 => (ColorType::Rgb, BitDepth::Eight),
    };
    encoder.set_color(colour);
    encoder.set_depth(depth);
    encoder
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
    pub(super) fn new(output: &Output, size: (u32, u32), format: PixelFormat) -> Result<Self> {
        let (sender, encoded) = channel();
        let mut encoder = encoder(Queue(sender), size, format);
        encoder.set_compression(Compression::Fastest);
        let stream =
            encoder.write_header().and_then(|png| png.into_stream_writer_with_size(1 << 16));
        Ok(Self { stream: stream.map_err(|cause| output.failure(cause))?, encoded, format })
    }

    pub(super) fn write(&mut self, output: &mut Output, bytes: &[u8]) -> Result<()> {
        self.stream
            .write_all(&big_endian(bytes, self.format))
            .map_err(|cause| output.failure(cause))?;
        self.encoded.try_iter().try_for_each(|bytes| output.append(bytes))
    }

    pub(super) fn finish(self, mut output: Output) -> Result<()> {
        self.stream.finish().map_err(|cause| output.failure(cause))?;
        self.encoded.try_iter().try_for_each(|bytes| output.append(bytes))?;
        output.finish()
    }
}
