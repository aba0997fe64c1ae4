//! From upstream's schema, the config and the lock to the Pulumi package.

mod doc;
mod entity;
mod metadata;
mod package;

pub use doc::{Doc, Mention};
pub use entity::{AutoName, Entity, Field, IdSource, Literal, Object, Shape};
pub use metadata::Metadata;
pub use package::{Function, ObjectType, Owner, Package, Property, Resource, Token, Type, TypeId};
