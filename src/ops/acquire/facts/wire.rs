//! The few messages of Terraform's plugin protocol that we use. Versions 5 and 6 number their fields alike.

use bytes::Bytes;
use prost::encoding::{self, DecodeContext, WireType};
use rmpv::Value;

use super::process::Protocol;

/// Whose configuration a question is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject<'a> {
    Settings,
    Resource(&'a str),
    DataSource(&'a str),
}

/// Every call that we make. None of them configures the provider or reaches what it manages.
#[derive(Clone, Copy)]
pub enum Request<'a> {
    Metadata,
    Schema,
    Validate { subject: Subject<'a>, config: &'a Value },
    Plan { resource: &'a str, prior: &'a Value, proposed: &'a Value, config: &'a Value },
}

impl Request<'_> {
    pub fn method(self, protocol: Protocol) -> String {
        let (in_5, in_6) = match self {
            Self::Metadata => ("GetMetadata", "GetMetadata"),
            Self::Schema => ("GetSchema", "GetProviderSchema"),
            Self::Validate { subject, .. } => match subject {
                Subject::Settings => ("PrepareProviderConfig", "ValidateProviderConfig"),
                Subject::Resource(_) => ("ValidateResourceTypeConfig", "ValidateResourceConfig"),
                Subject::DataSource(_) => ("ValidateDataSourceConfig", "ValidateDataResourceConfig"),
            },
            Self::Plan { .. } => ("PlanResourceChange", "PlanResourceChange"),
        };
        match protocol {
            Protocol::V5 => format!("tfplugin5.Provider/{in_5}"),
            Protocol::V6 => format!("tfplugin6.Provider/{in_6}"),
        }
    }

    pub fn encode(self) -> Vec<u8> {
        let fields = match self {
            Self::Metadata | Self::Schema => vec![],
            Self::Validate { subject: Subject::Settings, config } => vec![dynamic_value(config)],
            Self::Validate { subject: Subject::DataSource(name), config } => vec![name.into(), dynamic_value(config)],
            Self::Validate { subject: Subject::Resource(name), config } => {
                let mut allows_write_only = Vec::new();
                encoding::bool::encode(2, &true, &mut allows_write_only);
                vec![name.into(), dynamic_value(config), allows_write_only]
            }
            Self::Plan { resource, prior, proposed, config } => {
                vec![resource.into(), dynamic_value(prior), dynamic_value(proposed), dynamic_value(config)]
            }
        };
        message(&fields)
    }
}

/// A message whose fields are numbered from 1, and are all text, bytes or messages.
fn message(fields: &[Vec<u8>]) -> Vec<u8> {
    let mut out = Vec::new();
    (1..).zip(fields).for_each(|(number, field)| encoding::bytes::encode(number, field, &mut out));
    out
}

fn dynamic_value(value: &Value) -> Vec<u8> {
    let mut msgpack = Vec::new();
    rmpv::encode::write_value(&mut msgpack, value).expect("a vector takes any bytes");
    message(&[msgpack])
}

#[derive(Debug, Default)]
pub struct Diagnostic {
    pub is_error: bool,
    pub summary: String,
    pub detail: String,
    /// The dotted path of the property, without indexes. Inside a set it stops at the set.
    pub path: String,
}

pub struct Plan {
    pub state: Value,
    /// Paths, spelled as a diagnostic's.
    pub replaces: Vec<String>,
    pub failed: bool,
    /// Whether the resource is written with the older SDK, and not with the Plugin Framework.
    pub is_legacy: bool,
}

/// Whether the provider's metadata says that it works without being asked for its schema.
pub fn is_schema_optional(metadata: Bytes) -> bool {
    Fields::of(metadata).messages(1).any(|capabilities| capabilities.number(2) == 1)
}

pub fn diagnostics(subject: Subject, answer: Bytes) -> Vec<Diagnostic> {
    Fields::of(answer).messages(if subject == Subject::Settings { 2 } else { 1 }).map(diagnostic).collect()
}

pub fn plan(answer: Bytes) -> Plan {
    let fields = Fields::of(answer);
    let msgpack = fields.messages(1).next().and_then(|value| value.bytes(1).next());
    let state = msgpack.and_then(|bytes| rmpv::decode::read_value(&mut &bytes[..]).ok()).unwrap_or(Value::Nil);
    Plan {
        failed: state.is_nil() || fields.messages(4).any(|it| diagnostic(it).is_error),
        state,
        replaces: fields.messages(2).map(|steps| path(&steps, usize::MAX)).collect(),
        is_legacy: fields.number(5) == 1,
    }
}

/// Below this depth the SDK lets the paths of siblings share memory, so that a complaint may name any of them.
const TRUSTED_DEPTH: usize = 3;

fn diagnostic(fields: Fields) -> Diagnostic {
    Diagnostic {
        is_error: fields.number(1) == 1,
        summary: fields.text(2),
        detail: fields.text(3),
        path: fields.messages(4).next().map(|steps| path(&steps, TRUSTED_DEPTH)).unwrap_or_default(),
    }
}

/// Its first `depth` names.
fn path(fields: &Fields, depth: usize) -> String {
    let names = fields.messages(1).map(|step| step.text(1)).filter(|name| !name.is_empty());
    names.take(depth).collect::<Vec<_>>().join(".")
}

/// The fields of a message by number, as far as it is well formed.
#[derive(Default)]
struct Fields {
    numbers: Vec<(u32, u64)>,
    bytes: Vec<(u32, Bytes)>,
}

impl Fields {
    fn of(mut message: Bytes) -> Self {
        let mut fields = Self::default();
        while !message.is_empty() && fields.read_one(&mut message).is_ok() {}
        fields
    }

    fn read_one(&mut self, message: &mut Bytes) -> Result<(), prost::DecodeError> {
        match encoding::decode_key(message)? {
            (number, WireType::Varint) => self.numbers.push((number, encoding::decode_varint(message)?)),
            (number, kind @ WireType::LengthDelimited) => {
                let mut bytes = Bytes::new();
                encoding::bytes::merge(kind, &mut bytes, message, DecodeContext::default())?;
                self.bytes.push((number, bytes));
            }
            (number, kind) => encoding::skip_field(kind, number, message, DecodeContext::default())?,
        }
        Ok(())
    }

    fn number(&self, wanted: u32) -> u64 {
        self.numbers.iter().find(|(number, _)| *number == wanted).map_or(0, |(_, value)| *value)
    }

    fn bytes(&self, wanted: u32) -> impl Iterator<Item = Bytes> + use<'_> {
        self.bytes.iter().filter(move |(number, _)| *number == wanted).map(|(_, bytes)| bytes.clone())
    }

    fn text(&self, wanted: u32) -> String {
        self.bytes(wanted).next().map(|bytes| String::from_utf8_lossy(&bytes).into_owned()).unwrap_or_default()
    }

    fn messages(&self, wanted: u32) -> impl Iterator<Item = Self> + use<'_> {
        self.bytes(wanted).map(Self::of)
    }
}
