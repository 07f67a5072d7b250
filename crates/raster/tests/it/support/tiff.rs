use std::collections::BTreeMap;

pub(crate) const FLAGS: u16 = 254;
pub(crate) const COMPRESSION: u16 = 259;
pub(crate) const PHOTOMETRIC: u16 = 262;
pub(crate) const DESCRIPTION: u16 = 270;
pub(crate) const ORIENTATION: u16 = 274;
pub(crate) const STRIP_COUNTS: u16 = 279;
pub(crate) const ROWS_PER_STRIP: u16 = 278;
pub(crate) const PLANAR: u16 = 284;
pub(crate) const PREDICTOR: u16 = 317;
pub(crate) const COLOUR_MAP: u16 = 320;
pub(crate) const TILE_WIDTH: u16 = 322;
pub(crate) const TILE_HEIGHT: u16 = 323;
pub(crate) const EXTRA_SAMPLES: u16 = 338;
pub(crate) const SAMPLE_FORMAT: u16 = 339;
pub(crate) const SUBSAMPLING: u16 = 530;
pub(crate) const NO_DATA: u16 = 42113;

/// One image of a little-endian TIFF.
#[derive(Clone, Default)]
pub(crate) struct Page {
    /// The type, count and bytes of each tag.
    tags: BTreeMap<u16, (u16, usize, Vec<u8>)>,
    chunks: Vec<Vec<u8>>,
}

impl Page {
    pub(crate) fn new(width: u32, height: u32, samples: u32, bits: u32) -> Self {
        let page = Self::default().tag(256, &[width]).tag(257, &[height]).tag(258, &[bits]);
        page.tag(277, &[samples]).tag(PHOTOMETRIC, &[if samples == 3 { 2 } else { 1 }])
    }

    pub(crate) fn tag(mut self, tag: u16, values: &[u32]) -> Self {
        let bytes = values.iter().flat_map(|value| value.to_le_bytes()).collect();
        self.tags.insert(tag, (4, values.len(), bytes));
        self
    }

    pub(crate) fn text(mut self, tag: u16, text: &str) -> Self {
        self.tags.insert(tag, (2, text.len() + 1, [text.as_bytes(), &[0]].concat()));
        self
    }

    pub(crate) fn doubles(mut self, tag: u16, values: &[f64]) -> Self {
        let bytes = values.iter().flat_map(|value| value.to_le_bytes()).collect();
        self.tags.insert(tag, (12, values.len(), bytes));
        self
    }

    /// Adds a strip or tile. An empty one is left out, as in a sparse file.
    pub(crate) fn chunk(mut self, bytes: impl AsRef<[u8]>) -> Self {
        self.chunks.push(bytes.as_ref().to_vec());
        self
    }

    pub(crate) fn bytes(self) -> Vec<u8> {
        pages([self])
    }
}

pub(crate) fn pages(pages: impl IntoIterator<Item = Page>) -> Vec<u8> {
    let (mut file, mut link) = (b"II*\0\0\0\0\0".to_vec(), 4);
    let append = |file: &mut Vec<u8>, bytes: &[u8]| {
        file.extend(bytes);
        if bytes.is_empty() { 0 } else { (file.len() - bytes.len()) as u32 }
    };
    for page in pages {
        let offsets: Vec<_> = page.chunks.iter().map(|chunk| append(&mut file, chunk)).collect();
        let counts: Vec<_> = page.chunks.iter().map(|chunk| chunk.len() as u32).collect();
        let tags = if page.tags.contains_key(&TILE_WIDTH) { (324, 325) } else { (273, 279) };
        let mut page = page.tag(tags.0, &offsets);
        if !page.tags.contains_key(&tags.1) {
            page = page.tag(tags.1, &counts);
        }
        let mut entries = (page.tags.len() as u16).to_le_bytes().to_vec();
        for (tag, (kind, count, mut bytes)) in page.tags {
            if bytes.len() > 4 {
                bytes = append(&mut file, &bytes).to_le_bytes().to_vec();
            }
            bytes.resize(4, 0);
            entries.extend([tag.to_le_bytes(), kind.to_le_bytes()].concat());
            entries.extend((count as u32).to_le_bytes().into_iter().chain(bytes));
        }
        let at = append(&mut file, &entries);
        file[link..link + 4].copy_from_slice(&at.to_le_bytes());
        link = append(&mut file, &[0; 4]) as usize;
    }
    file
}

/// The sample at any place of a pattern without short repeats.
pub(crate) fn pattern(x: u32, y: u32, sample: u32) -> u8 {
    (x * 7 + y * 31 + sample * 101 + x * y) as u8
}

/// The pattern in three samples, cut into compressed tiles, or strips if they span the width.
pub(crate) fn patterned((width, height): (u32, u32), chunk: (u32, u32), planar: bool) -> Page {
    let mut page = Page::new(width, height, 3, 8).tag(COMPRESSION, &[8]);
    page = match chunk.0 == width {
        true => page.tag(ROWS_PER_STRIP, &[chunk.1]),
        false => page.tag(TILE_WIDTH, &[chunk.0]).tag(TILE_HEIGHT, &[chunk.1]),
    };
    let planes: &[&[u32]] = if planar { &[&[0], &[1], &[2]] } else { &[&[0, 1, 2]] };
    for samples in planes {
        for top in (0..height).step_by(chunk.1 as usize) {
            for left in (0..width).step_by(chunk.0 as usize) {
                let places =
                    (top..top + chunk.1).flat_map(|y| (left..left + chunk.0).map(move |x| (x, y)));
                let bytes =
                    places.flat_map(|(x, y)| samples.iter().map(move |&s| pattern(x, y, s)));
                page = page.chunk(super::deflate(&bytes.collect::<Vec<_>>()));
            }
        }
    }
    page.tag(PLANAR, &[1 + u32::from(planar)])
}
