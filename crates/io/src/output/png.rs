use super::image::checked_size;
use crate::error::in_file;
use crate::{Output, PixelFormat, Problem, Result};
use chromarank_colour::Image;
use png::{BitDepth, ColorType, Compression, Encoder, StreamWriter};
use std::io::{self, Write};
use std::sync::mpsc::{Receiver, Sender, channel};

/// A small image of any [`PixelFormat`] as a PNG in memory. Its mask is left out.
pub fn png_bytes(image: &Image) -> Result<Vec<u8>> {
    in_file("image in memory".as_ref(), || {
        let (format, size) =
            (PixelFormat::of(image)?, checked_size(image.width(), image.height())?);
        let (pixels, mut bytes) = (format.encode(image.samples())?, Vec::new());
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
    encoder.set_color(if format == PixelFormat::Rgb8 {
        ColorType::Rgb
    } else {
        ColorType::Grayscale
    });
    encoder.set_depth(if format == PixelFormat::Grey16 {
        BitDepth::Sixteen
    } else {
        BitDepth::Eight
    });
    encoder
}

/// The library writes the end of a stream while dropping it, where it could not report a full
/// disk. So it writes to a queue, and we move the bytes on.
pub(super) struct PngEncoder {
    stream: StreamWriter<'static, Queue>,
    encoded: Receiver<Vec<u8>>,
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
        Ok(Self { stream: stream.map_err(|cause| output.failure(cause))?, encoded })
    }

    pub(super) fn write(&mut self, output: &mut Output, bytes: &[u8]) -> Result<()> {
        self.stream.write_all(bytes).map_err(|cause| output.failure(cause))?;
        self.encoded.try_iter().try_for_each(|bytes| output.write(bytes))
    }

    pub(super) fn finish(self, mut output: Output) -> Result<()> {
        self.stream.finish().map_err(|cause| output.failure(cause))?;
        self.encoded.try_iter().try_for_each(|bytes| output.write(bytes))?;
        output.finish()
    }
}
