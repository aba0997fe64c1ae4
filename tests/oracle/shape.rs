//! What a configuration may hold, and random values of that shape.
//!
//! It reads Terraform's schema itself, so that a mistake in tfbridge's reader cannot hide on both sides. A value is in
//! Terraform's JSON syntax, with every field there: null if unset, and empty for a collection of blocks.

use std::collections::BTreeMap;

use heck::ToLowerCamelCase;
use serde_json::{Map, Value, json};

use crate::dice::Dice;

/// Every sensitive string starts with this, in a configuration or from the provider.
pub const SECRET_MARK: &str = "hush-";

// Few enough that values repeat, and elements of sets collide.
const TEXTS: &[&str] = &["a", "A", "b", "", "true", "80", "two words", "line\nbreak", "\u{e9}", "e\u{301}", "日本"];
const SECRETS: &[&str] = &["hush-one", "hush-two", "hush-three"];
const KEYS: &[&str] = &["a", "snake_case", "camelCase", "dotted.key", "with space", "id", "0", "__inner"];
const NAMES: &[&str] = &["first", "second", "third"];
const DURATIONS: &[&str] = &["2m", "90m"];
const BIG_NUMBERS: &[&str] = &["7", "9007199254740993", "-9223372036854775807", "123456789012345678901234567890"];
const NUMBERS: &[f64] = &[0.0, 1.0, 2.0, -7.0, 0.1, 1.5, 1e-7, 4_294_967_296.0, 1e21];
const INTEGERS: &[f64] = &[0.0, 1.0, 2.0, 22.0, -7.0];

pub enum Shape {
    Text(&'static [&'static str]),
    Number(&'static [f64]),
    Bool,
    Dynamic,
    Tuple(Vec<Shape>),
    List(Box<Shape>),
    Set(Box<Shape>),
    /// A list or set of at most one block, which Pulumi shows as the object itself.
    One(Box<Shape>),
    Map(Box<Shape>),
    Object(BTreeMap<String, Field>),
}

pub struct Field {
    pub shape: Shape,
    pub presence: Presence,
    pub write_only: bool,
    is_block: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Presence {
    Always,
    Optional,
    Computed,
}

/// What decides the strings and numbers of an attribute.
#[derive(Clone, Copy)]
struct Pools {
    texts: &'static [&'static str],
    numbers: &'static [f64],
}

impl Pools {
    fn within(self, name: &str, spec: &Value) -> Self {
        match name {
            _ if spec["sensitive"] == true || spec["write_only"] == true => Self { texts: SECRETS, ..self },
            "name" => Self { texts: NAMES, ..self },
            "timeouts" => Self { texts: DURATIONS, ..self },
            // The schema does not tell which numbers SDKv2 wants whole.
            "size" | "hinge_count" | "from_port" => Self { numbers: INTEGERS, ..self },
            _ => self,
        }
    }
}

fn entries(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.as_object().into_iter().flatten()
}

impl Shape {
    pub fn of_resource(schema: &Value) -> Self {
        Self::of_block(&schema["block"], Pools { texts: TEXTS, numbers: NUMBERS })
    }

    fn of_block(block: &Value, pools: Pools) -> Self {
        let attributes = entries(&block["attributes"]).map(|(name, spec)| {
            let (pools, nested) = (pools.within(name, spec), &spec["nested_type"]);
            let shape = match name.as_str() {
                // The project gives it `type = "string"`, and Terraform converts the string.
                "big_number" => Self::Text(BIG_NUMBERS),
                _ if nested.is_object() => Self::of_block(nested, pools).nested(nested),
                _ => Self::of_type(&spec["type"], pools),
            };
            let presence = match (spec["required"] == true, spec["optional"] == true && name != "id") {
                (true, _) => Presence::Always,
                (_, true) => Presence::Optional,
                _ => Presence::Computed,
            };
            (name.clone(), Field { shape, presence, write_only: spec["write_only"] == true, is_block: false })
        });
        let blocks = entries(&block["block_types"]).map(|(name, spec)| {
            let shape = Self::of_block(&spec["block"], pools.within(name, spec)).nested(spec);
            let presence = if spec["nesting_mode"] == "single" { Presence::Optional } else { Presence::Always };
            (name.clone(), Field { shape, presence, write_only: false, is_block: true })
        });
        Self::Object(attributes.chain(blocks).collect())
    }

    fn nested(self, spec: &Value) -> Self {
        match spec["nesting_mode"].as_str().unwrap() {
            _ if spec["max_items"] == 1 => Self::One(self.into()),
            "list" => Self::List(self.into()),
            "set" => Self::Set(self.into()),
            "map" => Self::Map(self.into()),
            _ => self,
        }
    }

    fn of_type(spec: &Value, pools: Pools) -> Self {
        let inner = |spec| Self::of_type(spec, pools);
        // Pulumi's schema requires every field of an object type.
        let field = |spec| Field { shape: inner(spec), presence: Presence::Always, write_only: false, is_block: false };
        match spec.as_str().or(spec[0].as_str()).unwrap() {
            "string" => Self::Text(pools.texts),
            "number" => Self::Number(pools.numbers),
            "bool" => Self::Bool,
            "dynamic" => Self::Dynamic,
            "list" => Self::List(inner(&spec[1]).into()),
            "set" => Self::Set(inner(&spec[1]).into()),
            "map" => Self::Map(inner(&spec[1]).into()),
            "tuple" => Self::Tuple(spec[1].as_array().unwrap().iter().map(inner).collect()),
            "object" => Self::Object(entries(&spec[1]).map(|(name, spec)| (name.clone(), field(spec))).collect()),
            other => panic!("the type {other}"),
        }
    }

    pub fn fields(&self) -> &BTreeMap<String, Field> {
        let Self::Object(fields) = self else { panic!("not an object") };
        fields
    }

    /// Whether a map of this shape is sensitive as a whole.
    pub fn has_secret_keys(&self) -> bool {
        matches!(self, Self::List(text) if matches!(**text, Self::Text(SECRETS)))
    }

    fn key(&self, dice: &mut Dice) -> String {
        (*dice.pick(if self.has_secret_keys() { SECRETS } else { KEYS })).to_owned()
    }

    pub fn generate(&self, dice: &mut Dice) -> Value {
        match self {
            Self::Text(texts) => json!(dice.pick(*texts)),
            Self::Number(numbers) => json!(dice.pick(*numbers)),
            Self::Bool => json!(dice.one_in(2)),
            Self::Dynamic => match dice.below(7) {
                0 | 1 => Self::Text(TEXTS).generate(dice),
                2 | 3 => Self::Number(NUMBERS).generate(dice),
                4 => Self::Bool.generate(dice),
                5 => Self::List(Self::Dynamic.into()).generate(dice),
                _ => Self::Map(Self::Dynamic.into()).generate(dice),
            },
            Self::Tuple(shapes) => shapes.iter().map(|shape| shape.generate(dice)).collect(),
            Self::List(element) | Self::Set(element) => (0..dice.below(4)).map(|_| element.generate(dice)).collect(),
            Self::One(element) => (0..dice.below(2)).map(|_| element.generate(dice)).collect(),
            Self::Map(element) => (0..dice.below(3)).map(|_| (element.key(dice), element.generate(dice))).collect(),
            Self::Object(fields) => fields.iter().map(|(name, field)| (name.clone(), field.generate(dice))).collect(),
        }
    }

    /// Makes one edit at some depth, as a user would between two deployments.
    pub fn edit(&self, value: &mut Value, dice: &mut Dice) {
        match (self, value) {
            (Self::Object(fields), Value::Object(members)) => {
                let (name, field) = dice.pick(fields.iter().filter(|(_, field)| field.presence != Presence::Computed));
                if members[name].is_null() || dice.one_in(4) {
                    members[name] = field.generate(dice);
                } else {
                    field.shape.edit(&mut members[name], dice);
                }
            }
            (Self::List(element) | Self::Set(element), Value::Array(elements)) if !elements.is_empty() => {
                let index = dice.below(elements.len());
                match dice.below(5) {
                    0 => elements.insert(index, element.generate(dice)),
                    1 => drop(elements.remove(index)),
                    2 => elements.reverse(),
                    _ => element.edit(&mut elements[index], dice),
                }
            }
            (Self::One(element), Value::Array(elements)) if !elements.is_empty() => {
                element.edit(&mut elements[0], dice);
            }
            (Self::Map(element), Value::Object(members)) if !members.is_empty() => {
                let key = dice.pick(members.keys()).clone();
                match dice.below(4) {
                    0 => drop(members.insert(element.key(dice), element.generate(dice))),
                    1 => drop(members.remove(&key)),
                    _ => element.edit(&mut members[&key], dice),
                }
            }
            (_, value) => *value = self.generate(dice),
        }
    }

    /// Whether this shape has, at any depth, a field that passes the test.
    pub fn has(&self, test: &impl Fn(&Field) -> bool) -> bool {
        match self {
            Self::List(element) | Self::Set(element) | Self::One(element) | Self::Map(element) => element.has(test),
            Self::Object(fields) => fields.values().any(|field| test(field) || field.shape.has(test)),
            _ => false,
        }
    }

    /// The value as a `.tf.json` file has it.
    pub fn for_terraform(&self, value: &Value) -> Value {
        match (self, value) {
            (Self::Object(fields), Value::Object(members)) => (fields.iter())
                .filter(|(name, field)| {
                    let is_empty = members[*name] == json!({}) || members[*name] == json!([]);
                    !(members[*name].is_null() || field.is_block && is_empty)
                })
                .map(|(name, field)| (name.clone(), field.shape.for_terraform(&members[name])))
                .collect(),
            (Self::List(element) | Self::Set(element) | Self::One(element), Value::Array(elements)) => {
                elements.iter().map(|value| element.for_terraform(value)).collect()
            }
            (Self::Map(element), Value::Object(members)) => {
                members.iter().map(|(key, value)| (key.clone(), element.for_terraform(value))).collect()
            }
            _ => value.clone(),
        }
    }

    /// The value as a YAML program has it. The dice choose among spellings that must not matter to the provider.
    pub fn for_pulumi(&self, value: &Value, dice: &mut Dice) -> Value {
        match (self, value) {
            (Self::Object(fields), Value::Object(members)) => {
                let mut properties = Map::new();
                for (name, field) in fields {
                    let value = field.shape.for_pulumi(&members[name], dice);
                    if value.is_null() || field.is_block && value == json!([]) && dice.one_in(2) {
                        continue;
                    }
                    let is_secret = name != "key" && dice.one_in(12);
                    let value = if is_secret { json!({ "fn::secret": value }) } else { value };
                    properties.insert(name.to_lower_camel_case(), value);
                }
                properties.into()
            }
            (Self::One(element), Value::Array(_)) => element.for_pulumi(&value[0], dice),
            (Self::List(element) | Self::Set(element), Value::Array(elements)) => {
                elements.iter().map(|value| element.for_pulumi(value, dice)).collect()
            }
            (Self::Map(element), Value::Object(members)) => {
                members.iter().map(|(key, value)| (key.clone(), element.for_pulumi(value, dice))).collect()
            }
            _ => value.clone(),
        }
    }
}

impl Field {
    pub fn generate(&self, dice: &mut Dice) -> Value {
        match self.presence {
            Presence::Computed => Value::Null,
            Presence::Optional if dice.one_in(2) => Value::Null,
            _ => self.shape.generate(dice),
        }
    }
}
