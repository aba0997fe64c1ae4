//! Chooses the example that a new project starts with, and that the registry's first page shows.

use std::cmp::Reverse;
use std::collections::HashMap;

use heck::ToSnakeCase;
use rayon::prelude::*;

use super::placeholder::{REFERENCES, refers};
use super::{Access, Export, Input, Program, Reference, Value};
use crate::model::{Package, Parent, Resource};

/// Inputs that name something which must exist, though no resource is called so.
const OWNERS: [&str; 4] = ["owner", "owners", "parent", "members"];

pub struct Starter {
    /// It has an output.
    pub program: Program,
    /// The resource or function that it is about.
    pub subject: Parent,
    /// Whether it is upstream's example, and no placeholder.
    pub is_converted: bool,
}

impl Starter {
    /// Upstream's example that is likeliest to deploy as it stands, or else the placeholder that is.
    pub fn choose(package: &Package) -> Option<Self> {
        let demand = Demand::of(package);
        let converted = converted(package, &demand);
        let is_converted = converted.is_some();
        let (subject, program) = converted.or_else(|| placeholder(package, &demand))?;
        let mut program = program.clone();
        if program.exports.is_empty() {
            let step = program.steps.iter().rposition(|step| step.target == subject).unwrap_or(program.steps.len() - 1);
            let (key, path) =
                if program.steps[step].is_call() { ("result", Vec::new()) } else { ("id", vec![Access::Id]) };
            let value = Value::Reference(Reference { step, path });
            program.exports.push(Export { key: key.to_owned(), value, comments: Vec::new() });
        }
        Some(Self { program, subject, is_converted })
    }
}

fn converted<'a>(package: &'a Package, demand: &Demand) -> Option<(Parent, &'a Program)> {
    let pages: Vec<_> = package.pages().filter(|&page| !package.chapters(page).is_empty()).collect();
    let examples = pages.par_iter().flat_map_iter(|&page| {
        let whole = package.examples(page).iter().zip(package.omissions(page)).filter(|(_, lacks)| lacks.is_empty());
        whole.filter_map(move |(example, _)| Some((page, example.as_ref().ok()?)))
    });
    let ranked = examples.filter(|(page, program)| program.steps.iter().any(|step| step.target == *page)).map(
        |(page, program)| {
            let (is_resource, worth) = match page {
                Parent::Resource(at) => (true, demand.for_resource(&package.resources[at])),
                _ => (false, 0),
            };
            let (doubts, size) = program.steps.iter().fold((0, 0), |(doubts, size), step| {
                (
                    doubts + demand.doubts(package, step.target, &step.inputs) + usize::from(step.is_call()),
                    size + 2 + step.inputs.len(),
                )
            });
            let is_deprecated = program.steps.iter().any(|step| match step.target {
                Parent::Resource(at) => package.resources[at].deprecation.is_some(),
                Parent::Function(at) => package.functions[at].deprecation.is_some(),
                _ => false,
            });
            ((needs_setting_up(program), !is_resource, is_deprecated, doubts, Reverse(worth), size), (page, program))
        },
    );
    ranked.collect::<Vec<_>>().into_iter().min_by_key(|(rank, _)| *rank).map(|(_, example)| example)
}

/// Whether it takes config values or files, or has a provider with settings that upstream made up.
fn needs_setting_up(program: &Program) -> bool {
    !program.config.is_empty()
        || program.steps.iter().any(|step| step.target == Parent::Provider || step.options.protect)
        || program.values().any(|value| value.any(&|value| matches!(value, Value::File(_))))
}

/// The resource that is easiest to create and that most others build on, or else the simplest function.
fn placeholder<'a>(package: &'a Package, demand: &Demand) -> Option<(Parent, &'a Program)> {
    let resource = package.resources.par_iter().enumerate().max_by_key(|&(at, resource)| {
        let worth = demand.for_resource(resource) - package.placeholder(Parent::Resource(at)).cost;
        // The fewer the inputs, the less likely a rule that the schema does not show, such as "one of these".
        let inputs = resource.properties.iter().filter(|property| property.input).count();
        (resource.deprecation.is_none(), worth, Reverse((inputs, resource.token.name.len(), &resource.token.text)))
    });
    let function = || {
        let functions = package.data_sources();
        functions.min_by_key(|&(at, it)| (it.deprecation.is_some(), package.placeholder(Parent::Function(at)).cost))
    };
    let subject =
        resource.map(|(at, _)| Parent::Resource(at)).or_else(|| function().map(|(at, _)| Parent::Function(at)))?;
    Some((subject, &package.placeholder(subject).program))
}

/// How often resources name one another in their inputs, as `subnet_id` names a subnet.
struct Demand {
    mentions: HashMap<String, usize>,
    /// For each ending of a resource's name, how many resources have it.
    namesakes: HashMap<String, usize>,
}

impl Demand {
    fn of(package: &Package) -> Self {
        let mut demand = Self { mentions: HashMap::new(), namesakes: HashMap::new() };
        for resource in &package.resources {
            for field in resource.upstream.fields.iter().filter(|field| field.is_input()) {
                if let Some((subject, last)) = field.terraform_name.rsplit_once('_')
                    && (last == "name" || REFERENCES.contains(&last))
                {
                    *demand.mentions.entry(subject.to_owned()).or_default() += 1;
                }
            }
            endings(resource).for_each(|ending| *demand.namesakes.entry(ending.to_owned()).or_default() += 1);
        }
        demand
    }

    /// How many of the inputs spell out the name of something that must exist, or a value that is cut short.
    fn doubts(&self, package: &Package, parent: Parent, inputs: &[Input]) -> usize {
        let of_input = |input: &Input| {
            let property = &package.properties(parent)[input.property];
            let name = property.name.to_snake_case();
            let last = name.rsplit('_').next().unwrap_or(&name);
            let is_resource = |word: &str| self.namesakes.contains_key(word) && word != "name";
            let names_other = refers(&name)
                || OWNERS.contains(&last)
                || is_resource(&name)
                || name.strip_suffix('s').is_some_and(is_resource);
            let is_doubtful = |value: &Value| match value {
                Value::String(text) => names_other || text.contains("...") || text.contains("://"),
                _ => false,
            };
            let nested = |value: &Value| match (value, property.ty.object()) {
                (Value::Object(inputs), Some(id)) => self.doubts(package, Parent::Type(id), inputs),
                _ => usize::from(value.any(&is_doubtful)),
            };
            match &input.value {
                Value::List(items) => items.iter().map(nested).sum(),
                value => nested(value),
            }
        };
        inputs.iter().map(of_input).sum()
    }

    /// Two points for each doubling of the mentions.
    fn for_resource(&self, resource: &Resource) -> i32 {
        let shares = endings(resource).filter_map(|ending| Some(self.mentions.get(ending)? / self.namesakes[ending]));
        2 * (shares.max().unwrap_or(0) + 1).ilog2() as i32
    }
}

/// `networking_port` and `port` for `openstack_networking_port_v2`.
fn endings(resource: &Resource) -> impl Iterator<Item = &str> {
    let name = resource.upstream.terraform_name.as_str();
    let name =
        name.rsplit_once("_v").filter(|(_, version)| version.parse::<u8>().is_ok()).map_or(name, |(rest, _)| rest);
    name.match_indices('_').map(move |(at, _)| &name[at + 1..])
}
