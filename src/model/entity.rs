//! The package as the plugin sees it: each Terraform attribute at its own path, with its Pulumi name and shape.

use super::{Doc, EnumMember, Literal};

/// A resource, a data source or the provider's configuration.
#[derive(Clone, Debug, Default)]
pub struct Entity {
    /// Empty for the provider.
    pub terraform_name: String,
    /// In byte order of the Terraform names.
    pub fields: Vec<Field>,
    /// Where a resource's Pulumi ID comes from.
    pub id: IdSource,
    /// The order of a replacement, if the config decides it and not the plugin.
    pub delete_before_replace: Option<bool>,
    /// Whether it is only a deprecated copy, under an earlier token, which the original has among its aliases.
    pub is_copy: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum IdSource {
    /// The value, as text, of the top-level attribute with this Terraform name. It may be hidden or a number.
    Attribute(String),
    /// The constant `missing ID`, as in the official bridge.
    #[default]
    Missing,
}

#[derive(Clone, Debug)]
pub struct Field {
    pub terraform_name: String,
    pub name: String,
    /// Other Pulumi names that a stack's state may use for it: its default name, and those that the lock lists.
    pub former_names: Vec<String>,
    pub shape: Shape,
    /// The enum of its strings.
    pub choices: Option<Box<Choices>>,
    pub doc: Doc,
    pub deprecation: Option<String>,
    /// The provider's own words for `deprecation`. They are apart, since learning them must not split a type.
    pub learnt_deprecation: Option<String>,
    /// Whether a change to it is known to replace the resource.
    pub replaces: bool,
    pub optional: bool,
    pub computed: bool,
    pub required_input: bool,
    pub required_output: bool,
    /// See [`super::Property::was_required`].
    pub was_required: bool,
    /// Sensitive, write-only, or made secret by the config.
    pub secret: bool,
    /// Not in the Pulumi schema: an `id` that is only the resource's ID, or a `timeouts` left to `customTimeouts`.
    pub hidden: bool,
    /// Set where a resource's top-level input is filled from the resource's name when left out.
    pub auto_name: Option<AutoName>,
    pub env: Vec<String>,
    pub default: Option<Literal>,
    pub csharp_name: Option<String>,
}

impl Field {
    pub fn is_input(&self) -> bool {
        self.optional || !self.computed
    }
}

#[derive(Clone, Debug)]
pub struct Choices {
    pub type_name: String,
    /// Whether the config or the lock states that name.
    pub(super) type_name_fixed: bool,
    pub members: Vec<EnumMember>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AutoName {
    pub max_length: usize,
    pub separator: String,
    /// Whether the config asks for it, so that it applies also where the provider would go without a name.
    pub always: bool,
}

#[derive(Clone, Debug)]
pub enum Shape {
    Bool,
    Integer,
    Number,
    String,
    /// A dynamic value or a tuple, passed on unchanged.
    Any,
    /// A Terraform list or set that is an array.
    List(Box<Shape>),
    /// A Terraform list or set that is its one element (MaxItemsOne).
    One(Box<Shape>),
    Map(Box<Shape>),
    Object(Object),
}

impl Shape {
    /// The object at the bottom of any collections.
    pub fn object(&self) -> Option<&Object> {
        match self {
            Self::List(element) | Self::One(element) | Self::Map(element) => element.object(),
            Self::Object(object) => Some(object),
            _ => None,
        }
    }

    pub(super) fn object_mut(&mut self) -> Option<&mut Object> {
        match self {
            Self::List(element) | Self::One(element) | Self::Map(element) => element.object_mut(),
            Self::Object(object) => Some(object),
            _ => None,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Object {
    /// The name of the nested type at this path.
    pub type_name: String,
    /// Whether the config or the lock states that name, which then wins any collision.
    pub(super) type_name_fixed: bool,
    /// In byte order of the Terraform names.
    pub fields: Vec<Field>,
}
