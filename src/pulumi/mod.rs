//! Pulumi's package schema, `schema.json`.

mod api;
mod description;
mod read;
pub mod schema;

pub use api::{Api, Entity, Object, Properties, Property, Required, Type, module_and_name, sdk_name};
pub use description::Fingerprint;
