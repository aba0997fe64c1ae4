//! Limits on a schema, far above any real provider, and the checks that the JSON's shape alone does not make.

use std::sync::Arc;

use super::named::Named;
use super::{Attribute, Block, Function, Type};
use crate::error::{Error, Result};
use crate::text::MIB;

pub const MAX_SCHEMA_BYTES: u64 = 512 * MIB;
/// Resources and data sources together, and so also the entries of any JSON object.
pub const MAX_ENTRIES: usize = 50_000;
pub const MAX_PROPERTIES: usize = 5_000_000;
/// Each level takes three of the 128 that the JSON parser allows inside one resource.
pub const MAX_DEPTH: usize = 32;
const MAX_PROPERTIES_IN_OBJECT: usize = 10_000;
const MAX_NAME: usize = 512;
const MAX_DESCRIPTION: usize = 256 * 1024;

pub const LIMIT_HINT: &str = "no released provider comes near this limit; check how the file was made";
pub const DUMP_HINT: &str = "write the file again with `terraform providers schema -json > schema.json`";

/// Walks one resource, data source or provider configuration.
#[derive(Default)]
pub struct Inspection {
    path: Vec<String>,
    pub properties: usize,
    pub warnings: Vec<String>,
}

impl Inspection {
    pub fn of(name: &str, block: &mut Block) -> Result<Self> {
        let mut inspection = Self::default();
        inspection.within(&mut name.to_owned(), |inspection| inspection.block(block))?;
        inspection.properties -= 1;
        Ok(inspection)
    }

    pub fn of_function(name: &str, function: &mut Function) -> Result<Self> {
        let mut inspection = Self::default();
        inspection.within(&mut name.to_owned(), |this| {
            this.width(function.parameters.len())?;
            for text in [&mut function.summary, &mut function.description, &mut function.deprecation_message] {
                this.cut(text);
            }
            for parameter in function.parameters.iter_mut().chain(&mut function.variadic_parameter) {
                this.within(&mut parameter.name, |this| {
                    this.cut(&mut parameter.description);
                    this.ty(&mut parameter.ty, 0)
                })?;
            }
            function.return_type.iter_mut().try_for_each(|ty| this.ty(ty, 0))
        })?;
        Ok(inspection)
    }

    /// Runs `visit` with `name` on the path. The name is lent to the path, to spare a copy per property.
    fn within(&mut self, name: &mut String, visit: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        if name.len() > MAX_NAME {
            self.path.push(name.chars().take(40).chain("...".chars()).collect());
            return Err(self.refuse(&format!("has a name longer than the limit of {MAX_NAME} bytes"), LIMIT_HINT));
        }
        self.path.push(std::mem::take(name));
        self.properties += 1;
        if self.path.len() > MAX_DEPTH + 1 {
            return Err(self.refuse(&format!("is nested deeper than the limit of {MAX_DEPTH} levels"), LIMIT_HINT));
        }
        visit(self)?;
        *name = self.path.pop().unwrap_or_default();
        Ok(())
    }

    fn refuse(&self, fault: &str, hint: &str) -> Error {
        Error::new(format!("`{}` {fault}", self.path.join("."))).hint(hint)
    }

    fn width(&self, properties: usize) -> Result<()> {
        if properties > MAX_PROPERTIES_IN_OBJECT {
            let fault = format!("has more than the limit of {MAX_PROPERTIES_IN_OBJECT} properties");
            return Err(self.refuse(&fault, LIMIT_HINT));
        }
        Ok(())
    }

    fn block(&mut self, block: &mut Block) -> Result<()> {
        self.width(block.attributes.len() + block.block_types.len())?;
        if let Some(name) = block.block_types.names().find(|name| block.attributes.get(name).is_some()) {
            return Err(self.refuse(&format!("has both an attribute and a block named `{name}`"), DUMP_HINT));
        }
        self.cut(&mut block.description);
        self.cut(&mut block.deprecation_message);
        self.attributes(&mut block.attributes)?;
        block
            .block_types
            .0
            .iter_mut()
            .try_for_each(|(name, nested)| self.within(name, |this| this.block(&mut nested.block)))
    }

    fn attributes(&mut self, attributes: &mut Named<Attribute>) -> Result<()> {
        self.width(attributes.len())?;
        attributes.0.iter_mut().try_for_each(|(name, attribute)| self.within(name, |this| this.attribute(attribute)))
    }

    fn attribute(&mut self, attribute: &mut Attribute) -> Result<()> {
        self.cut(&mut attribute.description);
        self.cut(&mut attribute.deprecation_message);
        match (&mut attribute.ty, &mut attribute.nested_type) {
            (Some(ty), None) => self.ty(ty, 0),
            (None, Some(nested)) => self.attributes(&mut nested.attributes),
            _ => Err(self.refuse("must have exactly one of `type` and `nested_type`", DUMP_HINT)),
        }
    }

    fn ty(&mut self, ty: &mut Type, collections: usize) -> Result<()> {
        if collections > MAX_DEPTH {
            return Err(self.refuse(&format!("nests collections deeper than the limit of {MAX_DEPTH}"), LIMIT_HINT));
        }
        match ty {
            Type::List(element) | Type::Set(element) | Type::Map(element) => self.ty(element, collections + 1),
            Type::Object(object) => {
                self.width(object.fields.len())?;
                object.fields.0.iter_mut().try_for_each(|(name, field)| self.within(name, |this| this.ty(field, 0)))
            }
            Type::Bool | Type::Number | Type::String | Type::Dynamic | Type::Tuple(_) => Ok(()),
        }
    }

    fn cut(&mut self, text: &mut Option<Arc<str>>) {
        if let Some(long) = text.as_mut().filter(|text| text.len() > MAX_DESCRIPTION) {
            let end = (0..=MAX_DESCRIPTION).rfind(|&end| long.is_char_boundary(end)).unwrap_or_default();
            *long = long[..end].into();
            let (path, limit) = (self.path.join("."), MAX_DESCRIPTION / 1024);
            self.warnings.push(format!("the text of `{path}` was cut to {limit} KiB"));
        }
    }
}
