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

/// [`jpeg`] in three progressive scans: the mean of each block, no fine detail, and one wave.
pub(crate) fn progressive_jpeg(blocks: u8) -> Vec<u8> {
    let mut bytes = jpeg(blocks, 1);
    let at = |marker| bytes.windows(2).rposition(|pair| pair == [0xff, marker]).unwrap();
    let (frame, table) = (at(0xc0), at(0xc4));
    bytes[frame + 1] = 0xc2;
    bytes.truncate(table + 22);
    // The one code of the last table becomes a 7-bit coefficient, so a block takes a byte.
    let wave_table = [&bytes[table..table + 21], &[7]].concat();
    let scan = |first, last, data: Vec<u8>| {
        [vec![0xff, 0xda, 0, 8, 1, 1, 0, first, last, 0], data].concat()
    };
    let (means, ends) = (vec![0x40; blocks.into()], vec![0; blocks.div_ceil(8).into()]);
    [
        bytes,
        scan(0, 0, means.clone()),
        scan(2, 63, ends),
        wave_table,
        scan(1, 1, means),
        vec![0xff, 0xd9],
    ]
    .concat()
}

fn from_hex(hex: &str) -> Vec<u8> {
    let hex = hex.replace(' ', "");
    (0..hex.len()).step_by(2).map(|at| u8::from_str_radix(&hex[at..at + 2], 16).unwrap()).collect()
}

/// A JPEG 2000 codestream of the pixels (100, 128, 178) and (7, 128, 128), as OpenJPEG codes them.
pub(crate) fn j2k() -> Vec<u8> {
    from_hex(
        "ff4f ff51002f 0000 00000002 00000001 0000000000000000 00000002 00000001 0000000000000000 \
         0003 070101 070101 070101 ff52000c00000001000004040001 ff5c00044040 \
         ff90000a00000000001a0001 ff93cfb40c0bf5e680c7d40403c7 ffd9",
    )
}

/// A JP2 file of the 16-bit pixels 300 and 65535.
pub(crate) fn jp2() -> Vec<u8> {
    from_hex(
        "0000000c6a5020200d0a870a 00000014667479706a703220000000006a703220 0000002d6a703268 \
         0000001669686472000000010000000200010f070000 0000000f636f6c7201000000000011 \
         000000616a703263 \
         ff4f ff510029 0000 00000002 00000001 0000000000000000 00000002 00000001 0000000000000000 \
         0001 0f0101 ff52000c00000001000004040001 ff5c00044080 \
         ff90000a0000000000160001 ff93cffc30100990a2e5 ffd9",
    )
}

/// A lossy WebP of 16 x 8 pixels, black in the first five columns and white in the others.
pub(crate) fn lossy_webp() -> Vec<u8> {
    from_hex(
        "52494646 30000000 57454250 56503820 24000000 \
         9001009d012a1000080003805a25a400029d47235000fef9c8ff163d9b3fe7ff4f000000",
    )
}
