use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::fmt::{self, Display};
use std::str::FromStr;

/// The value of the label masks that is no class.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Unlabelled {
    /// The masks decide. It is usually 0.
    #[default]
    Auto,
    /// Every value is a class.
    None,
    /// This number, or this colour as `0xRRGGBB`. Every other value is a class.
    Value(u32),
}

impl FromStr for Unlabelled {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let value = match text.to_ascii_lowercase().as_str() {
            "auto" => return Ok(Self::Auto),
            "none" => return Ok(Self::None),
            colour if colour.len() == 7 && colour.starts_with('#') => {
                u32::from_str_radix(&colour[1..], 16)
            }
            number => number.parse(),
        };
        value.map(Self::Value).map_err(|_| {
            format!("`{text}` is not a whole number from 0, a colour such as #ffffff, or `none`")
        })
    }
}

impl Display for Unlabelled {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Auto => f.write_str("auto"),
            Self::None => f.write_str("none"),
            Self::Value(colour @ 0x1_0000..=0xff_ffff) => write!(f, "#{colour:06x}"),
            Self::Value(number) => number.fmt(f),
        }
    }
}

impl Serialize for Unlabelled {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Unlabelled {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value = serde_json::Value::deserialize(deserializer)?;
        let text = value.as_str().map_or_else(|| value.to_string(), String::from);
        text.parse().map_err(serde::de::Error::custom)
    }
}

#[test]
fn it_is_read_from_numbers_and_text() {
    let read = |json| serde_json::from_str::<Unlabelled>(json).ok();
    assert_eq!([read("255"), read(r#""255""#)], [Some(Unlabelled::Value(255)); 2]);
    assert_eq!(read(r##""#FF8000""##), Some(Unlabelled::Value(0xff8000)));
    assert_eq!([read("-1"), read("0.5"), read(r##""#fff""##)], [None; 3]);
    for one in [Unlabelled::Auto, Unlabelled::None, Unlabelled::Value(0xffffff)] {
        assert_eq!(serde_json::from_value::<Unlabelled>(serde_json::json!(one)).unwrap(), one);
    }
}
