//! Terraform's meta-arguments, as resource options.

use hcl_edit::expr::{Expression, TraversalOperator};
use hcl_edit::structure::{Body, Structure};

use super::bind::field;
use super::{Converter, Outcome};
use crate::model::program::{Options, Reference, Value};
use crate::model::{Field, Parent, Shape};

/// Whether Terraform reads this part of a top-level block itself, and does not give it to the provider.
pub fn is_option(structure: &Structure, target: Parent) -> bool {
    match structure {
        Structure::Attribute(it) if target == Parent::Provider => it.has_key("alias") || it.has_key("version"),
        Structure::Attribute(it) => it.has_key("provider") || it.has_key("depends_on"),
        Structure::Block(it) => it.has_ident("lifecycle"),
    }
}

impl Converter<'_> {
    pub(super) fn options(&mut self, body: &Body, target: Parent) -> Outcome<Options> {
        if let Some(key) = ["count", "for_each"].into_iter().find(|key| body.has_attribute(key)) {
            return Err(format!("uses `{key}`"));
        }
        let mut options = Options::default();
        if let Some(provider) = body.get_attribute("provider") {
            let address = format!("provider.{}", path(&provider.value)?.join("."));
            options.provider = self.step_at(&address)?;
        }
        for dependency in body.get_attribute("depends_on").map(|it| list(&it.value)).transpose()?.unwrap_or_default() {
            let names = path(dependency)?;
            let address = names[..names.len().min(if names[0] == "data" { 3 } else { 2 })].join(".");
            let Some(step) = self.step_at(&address)? else { continue };
            if self.program.steps[step].is_call() {
                options.depends_on.extend(self.awaited_by(step));
            } else {
                options.depends_on.push(step);
            }
            self.spend(options.depends_on.len())?;
        }
        options.depends_on.sort_unstable();
        options.depends_on.dedup();
        for setting in body.get_blocks("lifecycle").flat_map(|block| &block.body) {
            let setting = setting.as_attribute().filter(|_| matches!(target, Parent::Resource(_)));
            match setting.map(|it| (it.key.as_str(), &it.value)) {
                Some(("prevent_destroy", Expression::Bool(protect))) => options.protect = **protect,
                // The plugin decides the order of a replacement.
                Some(("create_before_destroy", _)) => {}
                Some(("ignore_changes", paths)) => {
                    let fields = &self.catalog.entity(target).fields;
                    options.ignore_changes =
                        list(paths)?.into_iter().map(|it| property_path(fields, it)).collect::<Outcome<_>>()?;
                }
                _ => return Err("has a `lifecycle` rule that Pulumi lacks".to_owned()),
            }
        }
        Ok(options)
    }

    /// The resources that a call waits for. Nothing can depend on the call itself.
    fn awaited_by(&self, call: usize) -> Vec<usize> {
        let steps = &self.program.steps;
        let refers_to = |step: usize| {
            let is_reference =
                |value: &Value| matches!(value, Value::Reference(Reference { step: at, .. }) if *at == step);
            steps[call].inputs.iter().any(|input| input.value.any(&is_reference))
        };
        let resources = (0..call).filter(|&step| !steps[step].is_call());
        resources.filter(|step| steps[call].options.depends_on.contains(step) || refers_to(*step)).collect()
    }
}

fn list(expression: &Expression) -> Outcome<Vec<&Expression>> {
    let array = expression.as_array().ok_or("has a meta-argument that is not a list")?;
    Ok(array.iter().collect())
}

/// The names and indexes of `a.b[0]`, or of the same in quotes, as old examples have it. Never empty.
fn path(expression: &Expression) -> Outcome<Vec<String>> {
    let unusual = || "has a meta-argument that is not a plain name".to_owned();
    match expression {
        Expression::Variable(name) => Ok(vec![name.as_str().to_owned()]),
        Expression::String(text) => Ok(text.split('.').map(str::to_owned).collect()),
        Expression::Traversal(traversal) => {
            let mut names = path(&traversal.expr)?;
            for operator in &traversal.operators {
                names.push(match &**operator {
                    TraversalOperator::GetAttr(name) => name.as_str().to_owned(),
                    TraversalOperator::LegacyIndex(index) => index.value().to_string(),
                    TraversalOperator::Index(Expression::Number(index)) => index.value().to_string(),
                    TraversalOperator::Index(Expression::String(key)) => key.value().clone(),
                    _ => return Err(unusual()),
                });
            }
            Ok(names)
        }
        _ => Err(unusual()),
    }
}

/// A path of `ignore_changes`, as Pulumi spells it.
fn property_path(fields: &[Field], expression: &Expression) -> Outcome<String> {
    let names = path(expression)?;
    let first = field(fields, &names[0])?;
    let (mut out, mut shape) = (first.name.clone(), &first.shape);
    for name in &names[1..] {
        shape = match shape {
            Shape::One(element) if name == "0" => element,
            Shape::List(element) if name.parse::<usize>().is_ok() => {
                out.extend(["[", name, "]"]);
                element
            }
            Shape::Map(element) if !name.contains(['"', '\\']) => {
                out.extend(["[\"", name, "\"]"]);
                element
            }
            Shape::Object(object) => {
                let field = field(&object.fields, name)?;
                out.extend([".", &field.name]);
                &field.shape
            }
            _ => return Err(format!("ignores changes to `{name}`, which is not there")),
        };
    }
    Ok(out)
}
