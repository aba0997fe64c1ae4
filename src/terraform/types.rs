//! Terraform's type expressions in their JSON form: `"string"`, `["list", "string"]`.

use std::fmt;

use serde::de::{Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::named::Named;

#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    Bool,
    Number,
    String,
    Dynamic,
    List(Box<Type>),
    Set(Box<Type>),
    Map(Box<Type>),
    Object(Box<ObjectType>),
    Tuple(Vec<Type>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct ObjectType {
    pub fields: Named<Type>,
    /// The names of the fields that may be left out, sorted.
    pub optional: Vec<String>,
}

impl Serialize for Type {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Bool => "bool".serialize(serializer),
            Self::Number => "number".serialize(serializer),
            Self::String => "string".serialize(serializer),
            Self::Dynamic => "dynamic".serialize(serializer),
            Self::List(element) => ("list", element).serialize(serializer),
            Self::Set(element) => ("set", element).serialize(serializer),
            Self::Map(element) => ("map", element).serialize(serializer),
            Self::Object(object) if object.optional.is_empty() => ("object", &object.fields).serialize(serializer),
            Self::Object(object) => ("object", &object.fields, &object.optional).serialize(serializer),
            Self::Tuple(elements) => ("tuple", elements).serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Type {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(TypeVisitor)
    }
}

struct TypeVisitor;

impl<'de> Visitor<'de> for TypeVisitor {
    type Value = Type;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(r#"a type such as "string" or ["list", "string"]"#)
    }

    fn visit_str<E: Error>(self, name: &str) -> Result<Type, E> {
        match name {
            "bool" => Ok(Type::Bool),
            "number" => Ok(Type::Number),
            "string" => Ok(Type::String),
            "dynamic" => Ok(Type::Dynamic),
            _ => Err(E::unknown_variant(name, &["bool", "number", "string", "dynamic"])),
        }
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<Type, A::Error> {
        let kind: String = next(&mut seq)?;
        Ok(match kind.as_str() {
            "list" => Type::List(next(&mut seq)?),
            "set" => Type::Set(next(&mut seq)?),
            "map" => Type::Map(next(&mut seq)?),
            "tuple" => Type::Tuple(next(&mut seq)?),
            "object" => {
                let fields = next(&mut seq)?;
                let mut optional: Vec<String> = seq.next_element()?.unwrap_or_default();
                optional.sort();
                Type::Object(Box::new(ObjectType { fields, optional }))
            }
            _ => return Err(A::Error::unknown_variant(&kind, &["list", "set", "map", "object", "tuple"])),
        })
    }
}

fn next<'de, T: Deserialize<'de>, A: SeqAccess<'de>>(seq: &mut A) -> Result<T, A::Error> {
    seq.next_element()?.ok_or_else(|| A::Error::custom("a type needs its kind and then its element type"))
}
