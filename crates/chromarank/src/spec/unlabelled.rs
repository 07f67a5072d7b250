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
    /// This number, which among colours is a grey. Every other value is a class.
    Value(u32),
    /// This red, green and blue. Every other value is a class.
    Colour([u8; 3]),
}

impl FromStr for Unlabelled {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let value = match text.to_ascii_lowercase().as_str() {
            "auto" => return Ok(Self::Auto),
            "none" => return Ok(Self::None),
            colour if colour.len() == 7 && colour.starts_with('#') => {
                let bytes = u32::from_str_radix(&colour[1..], 16).map(u32::to_be_bytes);
                bytes.map(|[_, rgb @ ..]| Self::Colour(rgb))
            }
            number => number.parse().map(Self::Value),
        };
        value.map_err(|_| {
            format!("`{text}` is not a whole number from 0, a colour such as #ffffff, or `none`")
        })
    }
}

impl Display for Unlabelled {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Auto => f.write_str("auto"),
            Self::None => f.write_str("none"),
            Self::Colour([red, green, blue]) => write!(f, "#{red:02x}{green:02x}{blue:02x}"),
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
    assert_eq!(read(r##""#FF8000""##), Some(Unlabelled::Colour([255, 128, 0])));
    assert_eq!([read("-1"), read("0.5"), read(r##""#fff""##)], [None; 3]);
    for one in [Unlabelled::Auto, Unlabelled::None, Unlabelled::Colour([0, 0, 255])] {
        assert_eq!(serde_json::from_value::<Unlabelled>(serde_json::json!(one)).unwrap(), one);
    }
}
