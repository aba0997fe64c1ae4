//! Pulumi's values: JSON with secrets in it.

use std::collections::BTreeMap;

use serde::de::Error as _;
use serde::ser::{Error as _, SerializeMap};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::value::RawValue;

/// The key and the value that mark an object as a secret.
const SIGNATURE: (&str, &str) = ("4dabf18193072939515e22adb298388d", "1b47061264138c4ac30d75fd1eb44270");
const MAX_DEPTH: usize = 128;

pub type Properties = BTreeMap<String, Data>;

/// It is read as a plugin writes it, and written as `pulumi stack import` takes it. It has no `Debug`, which would show
/// its secrets.
#[derive(Clone, Default, PartialEq)]
pub enum Data {
    #[default]
    Null,
    Bool(bool),
    Number(f64),
    Text(String),
    List(Vec<Data>),
    Map(Properties),
    Secret(Box<Data>),
}

impl Data {
    /// The JSON library's own reading of a fraction may be off in the last bit, which a provider would plan to change.
    pub fn parse(raw: &RawValue) -> serde_json::Result<Self> {
        Self::parse_at(raw.get(), 0)
    }

    fn parse_at(text: &str, depth: usize) -> serde_json::Result<Self> {
        if depth > MAX_DEPTH {
            return Err(serde::de::Error::custom(format!("a value is nested more than {MAX_DEPTH} deep")));
        }
        let inner = |raw: &RawValue| Self::parse_at(raw.get(), depth + 1);
        Ok(match text.as_bytes().first() {
            Some(b'n') => Self::Null,
            Some(b't' | b'f') => Self::Bool(text == "true"),
            Some(b'"') => Self::Text(serde_json::from_str(text)?),
            Some(b'[') => {
                let items: Vec<&RawValue> = serde_json::from_str(text)?;
                Self::List(items.into_iter().map(inner).collect::<Result<_, _>>()?)
            }
            Some(b'{') => {
                let members: BTreeMap<String, &RawValue> = serde_json::from_str(text)?;
                match members.get("value").filter(|_| members.contains_key(SIGNATURE.0)) {
                    Some(value) => inner(value)?.secret(),
                    None => Self::Map(
                        members
                            .into_iter()
                            .map(|(key, raw)| inner(raw).map(|it| (key, it)))
                            .collect::<Result<_, _>>()?,
                    ),
                }
            }
            _ => Self::Number(text.parse::<f64>().unwrap_or_default().clamp(f64::MIN, f64::MAX)),
        })
    }

    /// Makes it a secret, which holds no other.
    pub fn secret(self) -> Self {
        Self::Secret(Box::new(self.revealed()))
    }

    pub fn hide(&mut self) {
        *self = std::mem::take(self).secret();
    }

    fn revealed(self) -> Self {
        match self {
            Self::Secret(inner) => *inner,
            Self::List(items) => Self::List(items.into_iter().map(Self::revealed).collect()),
            Self::Map(members) => Self::Map(members.into_iter().map(|(key, it)| (key, it.revealed())).collect()),
            plain => plain,
        }
    }

    /// What a secret holds, or else the value itself.
    pub fn plain(&self) -> &Self {
        if let Self::Secret(inner) = self { inner } else { self }
    }

    pub fn is_empty(&self) -> bool {
        match self {
            Self::Null => true,
            Self::Text(text) => text.is_empty(),
            Self::List(items) => items.is_empty(),
            Self::Map(members) => members.is_empty(),
            Self::Bool(_) | Self::Number(_) | Self::Secret(_) => false,
        }
    }
}

impl<'de> Deserialize<'de> for Data {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::parse(<&RawValue>::deserialize(deserializer)?).map_err(D::Error::custom)
    }
}

impl Serialize for Data {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Null => serializer.serialize_unit(),
            Self::Bool(value) => serializer.serialize_bool(*value),
            // Config that is read as an integer must have no fraction.
            Self::Number(value) if value.fract() == 0.0 && value.abs() < 1e15 => {
                serializer.serialize_i64(*value as i64)
            }
            Self::Number(value) => serializer.serialize_f64(*value),
            Self::Text(text) => serializer.serialize_str(text),
            Self::List(items) => items.serialize(serializer),
            Self::Map(members) => members.serialize(serializer),
            Self::Secret(inner) => {
                let mut map = serializer.serialize_map(Some(2))?;
                map.serialize_entry(SIGNATURE.0, SIGNATURE.1)?;
                map.serialize_entry("plaintext", &serde_json::to_string(inner).map_err(S::Error::custom)?)?;
                map.end()
            }
        }
    }
}
