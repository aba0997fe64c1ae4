//! What Terraform says about a provider. Nothing here knows of Pulumi.

mod address;
pub mod docs;
pub mod facts;
mod limits;
mod named;
mod read;
mod schema;
mod types;

pub use address::{Address, Query, parse_version, tool_names};
pub use limits::MAX_SCHEMA_BYTES;
pub use named::Named;
pub use read::parse;
pub use schema::{Attribute, Block, Function, NestedBlock, Nesting, Provider, Schema};
pub use types::{ObjectType, Type};
