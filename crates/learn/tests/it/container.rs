use chromarank_learn::{Error, Result, Stored};

const RELEASED: &[u8] = include_bytes!("../../../../fixtures/model/textures.model");

fn read(bytes: &[u8], newest: u32) -> Result<(u32, Stored)> {
    Stored::read(bytes, bytes.len() as u64, newest)
}

fn small() -> Stored {
    let mut stored = Stored::new("test");
    stored.put("single", &[3], &[1.0_f32, 2.0, 3.0]);
    stored.put("double", &[1, 2], &[0.1, -0.2]);
    stored
}

#[test]
fn a_released_model_is_read_and_written_again() {
    let (version, stored) = read(RELEASED, 1).unwrap();
    assert_eq!(version, 1);
    assert!(stored.header.keys().eq(["classes", "classifier", "input", "samples"]));
    assert_eq!(stored.header["classifier"]["classifier"], "conic");
    assert_eq!(stored.arrays["basis"].shape, [12, 3501]);
    // Only the order of the document's keys, and with it the checksum, may differ.
    let (bytes, arrays) = (stored.to_bytes(1), RELEASED.len() - 254_788..RELEASED.len() - 4);
    assert!(bytes.len() == RELEASED.len() && bytes[arrays.clone()] == RELEASED[arrays]);
    assert_eq!(read(&bytes, 2), Ok((1, stored)));
}

#[test]
fn bytes_of_the_wrong_length_are_not_a_model() {
    let bytes = small().to_bytes(1);
    for length in 0..bytes.len() {
        assert_eq!(read(&bytes[..length], 1), Err(Error::NotAModel));
        assert_eq!(Stored::read(&bytes[..length], bytes.len() as u64, 1), Err(Error::NotAModel));
    }
    assert_eq!(read(&[&bytes[..], &[0]].concat(), 1), Err(Error::NotAModel));
    assert_eq!(read(b"label,width,height\n", 1), Err(Error::NotAModel));
}

#[test]
fn the_version_is_checked_before_the_checksum() {
    let mut bytes = small().to_bytes(3);
    assert_eq!(read(&bytes, 3), Ok((3, small())));
    *bytes.iter_mut().nth_back(5).unwrap() ^= 1;
    assert!(matches!(read(&bytes, 3), Err(Error::Damaged(_))));
    assert_eq!(read(&bytes, 2), Err(Error::NewerModel { version: 3, newest: 2 }));
}
