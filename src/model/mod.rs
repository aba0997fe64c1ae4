//! From upstream's schema, the config and the lock to the Pulumi package.

mod build;
mod checks;
mod credentials;
mod describe;
mod doc;
mod entity;
mod enums;
mod facts;
mod fields;
mod inflect;
mod members;
mod metadata;
mod names;
mod package;
pub mod program;
mod publish;
mod rules;
mod signatures;
mod suggest;
mod tokens;
mod types;
mod usage;

pub use build::{Unmatched, build};
pub use credentials::{Credential, credentials};
pub use describe::{Chapter, Passage};
pub use doc::{Doc, Mention};
pub use entity::{AutoName, Choices, Entity, Field, IdSource, Object, Shape};
pub use inflect::{plural, singular};
pub use metadata::{
    Metadata, Obstacle, ObstacleKind, Registry, Repository, check_name, is_repository_url, package_name,
};
pub use names::{is_identifier, is_property_name, upper_first, versioned};
pub use package::{
    Enum, EnumId, EnumMember, Function, ObjectType, Owner, Package, Property, Resource, Signature, Token, Type, TypeId,
};
pub use rules::join;
pub use signatures::PARAMETERS;
pub use suggest::{Saving, module_suggestions, sharing_suggestions};
pub use usage::{Parent, Usage};

pub use crate::project::{Literal, Section};
