//! One view of the three ways in which Terraform declares a property: attribute, block and field of an object type.

use std::sync::Arc;

use crate::terraform::{Attribute, Block, Named, NestedBlock, Nesting, ObjectType, Type};

/// Terraform's JSON has the flag but rarely a message.
const DEPRECATED: &str = "Deprecated";

#[derive(Clone, Copy)]
pub struct Member<'a> {
    pub name: &'a str,
    pub value: Value<'a>,
    pub optional: bool,
    pub computed: bool,
    pub sensitive: bool,
    pub description: Option<&'a Arc<str>>,
    pub deprecation: Option<&'a str>,
}

#[derive(Clone, Copy)]
pub enum Value<'a> {
    Type(&'a Type),
    /// `at_most_one` is a list or set block's `max_items = 1`.
    Nested {
        nesting: Nesting,
        at_most_one: bool,
        body: Body<'a>,
    },
}

/// Something that has members.
#[derive(Clone, Copy)]
pub enum Body<'a> {
    Block(&'a Block),
    Attributes(&'a Named<Attribute>),
    Object(&'a ObjectType),
}

impl<'a> Body<'a> {
    /// In byte order of their names.
    pub fn members(self) -> Vec<Member<'a>> {
        match self {
            Self::Block(block) => {
                let mut members: Vec<_> =
                    block.attributes.iter().map(attribute).chain(block.block_types.iter().map(nested_block)).collect();
                members.sort_by_key(|member| member.name);
                members
            }
            Self::Attributes(attributes) => attributes.iter().map(attribute).collect(),
            Self::Object(object) => (object.fields.iter())
                .map(|(name, ty)| Member {
                    name,
                    value: Value::Type(ty),
                    optional: object.optional.binary_search_by(|optional| optional.as_str().cmp(name)).is_ok(),
                    computed: false,
                    sensitive: false,
                    description: None,
                    deprecation: None,
                })
                .collect(),
        }
    }
}

impl<'a> Member<'a> {
    pub fn is_input(&self) -> bool {
        self.optional || !self.computed
    }

    pub fn is_string(&self) -> bool {
        matches!(self.value, Value::Type(Type::String))
    }

    pub fn is_list(&self) -> bool {
        matches!(
            self.value,
            Value::Type(Type::List(_) | Type::Set(_)) | Value::Nested { nesting: Nesting::List | Nesting::Set, .. }
        )
    }

    pub fn at_most_one(&self) -> bool {
        matches!(self.value, Value::Nested { at_most_one: true, .. })
    }

    /// The type below any collections, unless it is a block or a nested attribute.
    pub fn leaf(&self) -> Option<&'a Type> {
        let Value::Type(mut ty) = self.value else { return None };
        while let Type::List(element) | Type::Set(element) | Type::Map(element) = ty {
            ty = element;
        }
        Some(ty)
    }

    /// The object below any collections.
    pub fn body(&self) -> Option<Body<'a>> {
        match (self.value, self.leaf()) {
            (Value::Nested { body, .. }, _) => Some(body),
            (_, Some(Type::Object(object))) => Some(Body::Object(object)),
            _ => None,
        }
    }
}

pub fn deprecation(deprecated: bool, message: Option<&Arc<str>>) -> Option<&str> {
    deprecated
        .then(|| message.map(|message| message.trim()).filter(|message| !message.is_empty()).unwrap_or(DEPRECATED))
}

fn attribute<'a>((name, attribute): (&'a str, &'a Attribute)) -> Member<'a> {
    let value = match &attribute.nested_type {
        Some(nested) => Value::Nested {
            nesting: nested.nesting_mode,
            at_most_one: false,
            body: Body::Attributes(&nested.attributes),
        },
        None => Value::Type(attribute.ty.as_ref().unwrap_or(&Type::Dynamic)),
    };
    Member {
        name,
        value,
        optional: attribute.optional && !attribute.required,
        computed: attribute.computed && !attribute.required,
        sensitive: attribute.sensitive || attribute.write_only,
        description: attribute.description.as_ref(),
        deprecation: deprecation(attribute.deprecated, attribute.deprecation_message.as_ref()),
    }
}

fn nested_block<'a>((name, nested): (&'a str, &'a NestedBlock)) -> Member<'a> {
    let nesting = nested.nesting_mode;
    let at_most_one = nested.max_items == 1 && matches!(nesting, Nesting::List | Nesting::Set);
    Member {
        name,
        value: Value::Nested { nesting, at_most_one, body: Body::Block(&nested.block) },
        optional: nested.min_items == 0,
        computed: false,
        sensitive: false,
        description: nested.block.description.as_ref(),
        deprecation: deprecation(nested.block.deprecated, nested.block.deprecation_message.as_ref()),
    }
}
