use png::{BitDepth, ColorType, Encoder};

pub(crate) fn png_with(
    (width, height): (u32, u32),
    (colour, depth): (ColorType, BitDepth),
    rows: &[u8],
    chunks: &[(&[u8; 4], &[u8])],
) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = Encoder::new(&mut bytes, width, height);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    let (palette, others): (Vec<_>, Vec<_>) = chunks.iter().partition(|(name, _)| *name == b"PLTE");
    palette.iter().for_each(|&&(_, colours)| encoder.set_palette(colours));
    let mut writer = encoder.write_header().unwrap();
    for &(name, data) in others {
        writer.write_chunk(png::chunk::ChunkType(*name), data).unwrap();
    }
    writer.write_image_data(rows).unwrap();
    writer.finish().unwrap();
    bytes
}

/// One row of 8-bit pixels.
pub(crate) fn png(colour: ColorType, row: &[u8]) -> Vec<u8> {
    png_with(((row.len() / colour.samples()) as u32, 1), (colour, BitDepth::Eight), row, &[])
}

pub(crate) fn exif(orientation: u8) -> Vec<u8> {
    [&b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0"[..], &[orientation], &[0; 7]].concat()
}

/// A grey baseline JPEG, 8 pixels high, whose every block is 8 brighter than the one before.
pub(crate) fn jpeg(blocks: u8, orientation: u8) -> Vec<u8> {
    let segment = |marker: u8, data: &[u8]| {
        [&[0xff, marker][..], &(data.len() as u16 + 2).to_be_bytes(), data].concat()
    };
    // Each table has one code: 0 for a 7-bit step, and 0 for the end of a block.
    let huffman = |class, symbol| [&[class, 1][..], &[0; 15], &[symbol]].concat();
    let mut bits = "010000000".repeat(blocks.into());
    bits.push_str(&"1".repeat(bits.len().next_multiple_of(8) - bits.len()));
    let scan =
        (0..bits.len()).step_by(8).map(|at| u8::from_str_radix(&bits[at..at + 8], 2).unwrap());
    [
        vec![0xff, 0xd8],
        segment(0xe1, &[b"Exif\0\0", &exif(orientation)[..]].concat()),
        segment(0xdb, &[&[0][..], &[1; 64]].concat()),
        segment(0xc0, &[8, 0, 8, 0, blocks * 8, 1, 1, 0x11, 0]),
        segment(0xc4, &huffman(0x00, 7)),
        segment(0xc4, &huffman(0x10, 0)),
        segment(0xda, &[1, 1, 0, 0, 63, 0]),
        scan.collect(),
        vec![0xff, 0xd9],
    ]
    .concat()
}

pub(crate) fn webp(width: u32, rgb: &[u8]) -> Vec<u8> {
    let (mut bytes, height) = (Vec::new(), rgb.len() as u32 / 3 / width);
    let encoder = image_webp::WebPEncoder::new(&mut bytes);
    encoder.encode(rgb, width, height, image_webp::ColorType::Rgb8).unwrap();
    bytes
}

pub(crate) fn bmp(colour: image::ExtendedColorType, row: &[u8]) -> Vec<u8> {
    let (mut bytes, width) = (Vec::new(), row.len() as u32 / u32::from(colour.channel_count()));
    image::codecs::bmp::BmpEncoder::new(&mut bytes).encode(row, width, 1, colour).unwrap();
    bytes
}

pub(crate) fn sun([width, height, bits, kind]: [u32; 4], map: &[u8], body: &[u8]) -> Vec<u8> {
    let map_length = map.len() as u32;
    let header = [0x59a6_6a95, width, height, bits, 0, kind, map_length.min(1), map_length];
    [header.map(u32::to_be_bytes).as_flattened(), map, body].concat()
}
