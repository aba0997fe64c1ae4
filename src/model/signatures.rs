//! The provider's functions as blocks, so that their parameters and results are named like any attribute.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::names::{camel, portable};
use crate::terraform::{Attribute, Block, Function, Named, Schema, Type};

/// What the path of a parameter starts with, in the config and the lock. A result's path is its name.
pub const PARAMETERS: &str = "args";

/// The functions whose signatures are known, by name.
pub struct Signatures {
    /// Each has its function's description, and an attribute for each result.
    pub results: Named<Schema>,
    pub calls: BTreeMap<String, Call>,
}

pub struct Call {
    /// An attribute for each parameter. It is optional if it takes null or is the variadic one.
    pub parameters: Block,
    /// The names of those attributes, in the order of the call.
    pub order: Vec<String>,
    pub variadic: bool,
    pub returns_value: bool,
}

impl Signatures {
    pub fn new(functions: &Named<Function>) -> Self {
        let (mut results, mut calls) = (BTreeMap::new(), BTreeMap::new());
        for (name, function) in functions.iter() {
            let Some(ty) = &function.return_type else { continue };
            let (block, returns_value) = result_block(function, ty);
            results.insert(name.to_owned(), Schema { version: 0, block });
            calls.insert(name.to_owned(), call(function, returns_value));
        }
        Self { results: results.into(), calls }
    }
}

/// The block, and whether the result is its one attribute. Pulumi cannot tell an object without fields from a map.
fn result_block(function: &Function, ty: &Type) -> (Block, bool) {
    let result = |name: &str, ty: &Type| {
        (name.to_owned(), Attribute { ty: Some(ty.clone()), computed: true, ..Attribute::default() })
    };
    let (attributes, returns_value): (BTreeMap<_, _>, _) = match ty {
        Type::Object(object) if !object.fields.is_empty() => {
            (object.fields.iter().map(|(name, ty)| result(name, ty)).collect(), false)
        }
        _ => ([result("result", ty)].into(), true),
    };
    let description = match (&function.summary, &function.description) {
        (Some(summary), Some(text)) if !text.contains(summary.trim()) => Some(format!("{summary}\n\n{text}").into()),
        (summary, text) => text.as_ref().or(summary.as_ref()).cloned(),
    };
    let deprecation_message = function.deprecation_message.clone().filter(|message| !message.trim().is_empty());
    let deprecated = deprecation_message.is_some();
    let block =
        Block { attributes: attributes.into(), description, deprecated, deprecation_message, ..Block::default() };
    (block, returns_value)
}

/// To Terraform a parameter's name is only documentation, so it may be empty or come twice.
fn call(function: &Function, returns_value: bool) -> Call {
    let (mut attributes, mut order) = (BTreeMap::new(), Vec::new());
    let (mut taken, mut repeats) = (HashSet::new(), HashMap::new());
    for (index, parameter) in function.parameters.iter().chain(&function.variadic_parameter).enumerate() {
        let wanted = if parameter.name.is_empty() { format!("arg{}", index + 1) } else { parameter.name.clone() };
        let mut name = wanted.clone();
        while !taken.insert(camel(&portable(&name))) {
            let count: &mut usize = repeats.entry(wanted.clone()).or_insert(1);
            *count += 1;
            name = format!("{wanted}{count}");
        }
        let is_variadic = index == function.parameters.len();
        let attribute = Attribute {
            ty: Some(if is_variadic { Type::List(Box::new(parameter.ty.clone())) } else { parameter.ty.clone() }),
            description: parameter.description.clone(),
            optional: is_variadic || parameter.is_nullable,
            ..Attribute::default()
        };
        attributes.insert(name.clone(), attribute);
        order.push(name);
    }
    let parameters = Block { attributes: attributes.into(), ..Block::default() };
    Call { parameters, order, variadic: function.variadic_parameter.is_some(), returns_value }
}
