//! Pulumi's package schema, `schema.json`.

mod api;
mod description;
mod read;
pub mod schema;

pub use api::{
    Api, Entity, EnumValue, Object, Properties, Property, Required, Signature, Type, module_and_name, sdk_name,
};
pub use description::Fingerprint;
