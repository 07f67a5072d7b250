//! Cameras and editors leave bytes in a JPEG that belong to no segment, which a strict decoder
//! takes for damage: padding between headers, or a trailer in place of the end marker.

const MARKER: u8 = 0xff;
const END: u8 = 0xd9;
const SCAN: u8 = 0xda;
const COEFFICIENTS: usize = 64;

/// The segments up to the scan that completes the picture, without the end marker.
/// `None` if that scan never starts.
pub(super) fn without_stray_bytes(jpeg: &[u8]) -> Option<Vec<u8>> {
    let (start, mut rest) = jpeg.split_at_checked(2)?;
    let mut clean = start.to_vec();
    // The coefficients, over all components, whose last bit is still to come.
    let mut missing = usize::MAX;
    while missing > 0 {
        rest = &rest[next_marker(rest)?..];
        let &[_, kind, high, low] = rest.first_chunk()?;
        let (segment, after) =
            rest.split_at_checked(2 + usize::from(u16::from_be_bytes([high, low])))?;
        clean.extend(segment);
        rest = after;
        match (kind, segment.get(4..)?) {
            (END, _) => return None,
            // A frame: baseline, extended or progressive.
            (0xc0..=0xc2, &[_, _, _, _, _, components, ..]) => {
                missing = COEFFICIENTS * usize::from(components);
            }
            (SCAN, &[components, .., first, last, bits]) => {
                if bits & 0xf == 0 {
                    let coded = usize::from(components) * (first..=last).len();
                    missing = missing.saturating_sub(coded);
                }
                let (scan, after) = rest.split_at(next_marker(rest).unwrap_or(rest.len()));
                clean.extend(if after.is_empty() { without_final_zeros(scan) } else { scan });
                rest = after;
            }
            _ => {}
        }
    }
    Some(clean)
}

/// Stuffed zeros, restarts and fill bytes are part of a scan.
fn next_marker(bytes: &[u8]) -> Option<usize> {
    bytes
        .windows(2)
        .position(|pair| pair[0] == MARKER && !matches!(pair[1], 0 | 0xd0..=0xd7 | MARKER))
}

/// A download that stopped may be filled up with zeros, which would decode as pixels.
fn without_final_zeros(scan: &[u8]) -> &[u8] {
    let zeros = scan.iter().rev().take_while(|&&byte| byte == 0).count();
    // One zero may be the stuffing after 0xff, or the last bits of the scan.
    &scan[..scan.len() - zeros.saturating_sub(1)]
}
