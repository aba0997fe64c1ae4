//! Finds the published name of each of an object's fields.

use serde_json::Value;

use super::members::{Members, skeleton};
use super::{Bridge, entries, only};
use crate::model::{self, Field, Shape};
use crate::pulumi::{self, Api};

/// The published names of `fields`, in their order.
pub struct Names<'a> {
    pub of_fields: Vec<Option<&'a str>>,
    /// The field whose name is known only because nothing else was left.
    pub guessed: Option<usize>,
}

impl<'a> Names<'a> {
    pub fn find(bridge: &'a Bridge, members: Members<'a>, fields: &[Field]) -> Self {
        let mut names = Self { of_fields: vec![None; fields.len()], guessed: None };
        // From the surest way to the least sure, so that no field takes the name that another has a better claim to.
        names.assign(fields, |field| {
            let of_field = recorded(bridge, members).filter(|(_, of)| *of == field.terraform_name);
            of_field.map(|(name, _)| name).find(|name| members.get(name).is_some())
        });
        names.assign(fields, |field| members.names().find(|name| *name == field.name));
        for spell in [str::to_owned, model::plural] {
            names.assign(fields, |field| {
                let spelling = skeleton(&spell(&field.terraform_name));
                members.names().find(|name| skeleton(name) == spelling)
            });
        }
        names.pair_leftovers(&bridge.api, members, fields);
        names
    }

    fn assign(&mut self, fields: &[Field], find: impl Fn(&Field) -> Option<&'a str>) {
        for (at, field) in fields.iter().enumerate() {
            if self.of_fields[at].is_none() {
                self.of_fields[at] = find(field).filter(|name| !self.is_taken(name));
            }
        }
    }

    pub fn is_taken(&self, name: &str) -> bool {
        self.of_fields.contains(&Some(name))
    }

    /// Gives the one published property that is left to the one field that is left, or else to an `id` that is.
    fn pair_leftovers(&mut self, api: &Api, members: Members<'a>, fields: &[Field]) {
        // tfgen gives every function an `id`.
        let mut left: Vec<_> = members.names().filter(|name| *name != "id" && !self.is_taken(name)).collect();
        left.sort_unstable();
        left.dedup();
        let [name] = left[..] else { return };
        let Some(spec) = members.get(name) else { return };

        let unnamed = || fields.iter().enumerate().filter(|&(at, _)| self.of_fields[at].is_none());
        // tfgen mostly publishes neither of these, so they are left over in any case.
        let others: Vec<_> = unnamed().filter(|(_, it)| !["id", "timeouts"].contains(&&*it.terraform_name)).collect();
        let fits = |&(_, field): &(usize, &Field)| {
            agrees(api, &field.shape, &spec.ty) && (field.is_input() || !members.is_top_level_input(name))
        };
        let may_be_id = skeleton(name).ends_with("id") && members.requires_output(name) == Some(true);
        let id = || unnamed().find(|(_, field)| field.terraform_name == "id" && may_be_id);
        // Upstream may have gained fields since, and then the names must be alike too.
        let is_alike = |(_, field): &(usize, &Field)| {
            let (ours, theirs) = (skeleton(&field.terraform_name), skeleton(name));
            others.len() == 1 || ours.contains(&theirs) || theirs.contains(&ours)
        };
        let other = only(others.iter().copied().filter(fits).filter(is_alike));
        self.guessed = other.or_else(|| id().filter(fits)).map(|(at, _)| at);
        if let Some(at) = self.guessed {
            self.of_fields[at] = Some(name);
        }
    }
}

/// Pairs of Pulumi and Terraform names from the metadata.
fn recorded<'a>(bridge: &'a Bridge, members: Members) -> impl Iterator<Item = (&'a str, &'a str)> + use<'a> {
    let renames = &bridge.metadata["renames"];
    let config =
        if members.token.ends_with(":index:Provider") { &renames["renamedConfigProperties"] } else { &Value::Null };
    let pairs = entries(&renames["renamedProperties"][members.token]).chain(entries(config));
    pairs.filter_map(|(name, terraform)| Some((name, terraform.as_str()?)))
}

/// Whether tfgen could have published a value of this shape as `ty`.
fn agrees(api: &Api, shape: &Shape, ty: &pulumi::Type) -> bool {
    match (shape, ty) {
        (Shape::List(element) | Shape::One(element), pulumi::Type::List(ty))
        | (Shape::Map(element), pulumi::Type::Map(ty)) => agrees(api, element, ty),
        (Shape::One(element), ty) => agrees(api, element, ty),
        (Shape::Object(object), pulumi::Type::Named(token)) => api.types.get(&**token).is_some_and(|published| {
            let common = object.fields.iter().filter(|field| published.properties.contains_key(&field.name)).count();
            2 * common >= published.properties.len()
        }),
        (Shape::Bool, ty) => ty.is("boolean"),
        (Shape::Integer | Shape::Number, ty) => ty.is("integer") || ty.is("number"),
        (Shape::String, ty) => ty.is("string"),
        (Shape::Any, ty) => ty.is("Any"),
        _ => false,
    }
}
