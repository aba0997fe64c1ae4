//! The program tree of an estate, with the config that takes its secrets, and the dependencies that it declares.

use std::collections::BTreeMap;

use ahash::{HashMap, HashSet};

use super::data::{Data, Properties};
use super::estate::{Estate, Provider};
use super::exchange::Converted;
use super::findings::{Finding, Kind};
use super::graph::Graph;
use super::sources::{Source, Sources, Want};
use crate::error::{Error, Result};
use crate::model::program::{Case, Config, Export, Input, Options, Program, Reference, Step, Value, Variables};
use crate::model::{Parent, Type};

#[derive(Default)]
pub struct Built {
    pub program: Program,
    /// The text of each of the program's config values. It is `None` where the state does not have it.
    pub config: Vec<Option<String>>,
    /// The members in the order of the program.
    pub links: Vec<Links>,
    /// The stack's outputs.
    pub outputs: Properties,
}

/// What a member depends on. All numbers are members.
pub struct Links {
    pub member: usize,
    pub dependencies: Vec<usize>,
    pub by_property: BTreeMap<String, Vec<usize>>,
}

/// Also makes a secret of each value in `converted` that came from one.
pub fn build<'a>(
    estate: &'a Estate<'a>,
    converted: &mut [Converted],
    findings: &[Vec<Finding>],
    is_yaml: bool,
) -> Result<Built> {
    let mut builder = Builder {
        estate,
        is_yaml,
        graph: Graph::new(estate),
        sources: Sources::default(),
        built: Built::default(),
        steps: vec![0; estate.members.len()],
        keys: Variables::new(Case::Camel, |name| name == "pulumi"),
        secrets: HashMap::default(),
        referred: Vec::new(),
    };
    let providers = estate.providers.iter().map(|it| builder.provider(it)).collect::<Result<Vec<_>>>()?;
    for member in std::mem::take(&mut builder.graph.order) {
        let provider = providers[estate.members[member].provider];
        builder.member(member, provider, &mut converted[member], &findings[member])?;
    }
    builder.exports()?;
    Ok(builder.built)
}

struct Builder<'a> {
    estate: &'a Estate<'a>,
    is_yaml: bool,
    graph: Graph<'a>,
    sources: Sources<'a>,
    built: Built,
    /// The step of each member that has one yet.
    steps: Vec<usize>,
    keys: Variables,
    /// The config value for a property's name and a text, so that a shared secret is kept once.
    secrets: HashMap<(String, String), usize>,
    /// What the value that is being built refers to, and whether that brings a secret into a clear value.
    referred: Vec<(usize, bool)>,
}

/// Where in the program a value is.
#[derive(Clone, Copy)]
struct Place<'a> {
    package: usize,
    /// The name of the step or the output.
    owner: &'a str,
    want: Want<'a>,
}

impl<'a> Builder<'a> {
    /// Gives the step of an explicit provider.
    fn provider(&mut self, provider: &'a Provider) -> Result<Option<usize>> {
        let Some(named) = &provider.explicit else { return Ok(None) };
        let want = Want { member: None, name: "", is_secret: false };
        let place = Place { package: provider.package, owner: &named.name, want };
        let inputs = self.missing(Parent::Provider, &Properties::new(), &[], place);
        let comments =
            vec![provider.block.text.clone(), "Add the settings of that block: a state has none.".to_owned()];
        let step = Step { package: provider.package, comments, ..Step::new(Parent::Provider, &named.name, inputs) };
        self.built.program.steps.push(step);
        Ok(Some(self.built.program.steps.len() - 1))
    }

    fn member(
        &mut self,
        at: usize,
        provider: Option<usize>,
        converted: &mut Converted,
        findings: &[Finding],
    ) -> Result<()> {
        let member = &self.estate.members[at];
        let (target, want) = (Parent::Resource(member.resource), Want { member: Some(at), name: "", is_secret: false });
        let place = Place { package: member.package, owner: &member.named.name, want };
        let mut inputs = self.missing(target, &converted.inputs, &converted.unstored, place);
        let mut by_property = BTreeMap::new();
        for (name, data) in converted.inputs.iter_mut().filter(|(name, _)| *name != "__defaults") {
            inputs.push(self.input(target, name, data, place)?);
            let referred = std::mem::take(&mut self.referred);
            if referred.iter().any(|&(_, spreads_secret)| spreads_secret) {
                data.hide();
                converted.outputs.get_mut(name).into_iter().for_each(Data::hide);
            }
            if !referred.is_empty() {
                by_property.insert(name.clone(), distinct(referred.into_iter().map(|(member, _)| member)));
            }
        }
        let referred = distinct(by_property.values().flatten().copied());
        let depends_on = self.graph.depends_on(at, &referred);
        let options = Options {
            provider,
            depends_on: depends_on.iter().map(|&other| self.steps[other]).collect(),
            ignore_changes: converted.ignored.clone(),
            ..Options::default()
        };
        let advice = findings.iter().filter(|it| it.kind != Kind::NotPlanned).map(Finding::comment);
        let comments = [member.instance.address.clone()].into_iter().chain(advice).collect();
        self.steps[at] = self.built.program.steps.len();
        let step = Step { package: member.package, options, comments, ..Step::new(target, &member.named.name, inputs) };
        self.built.program.steps.push(step);
        self.built.links.push(Links { member: at, dependencies: [referred, depends_on].concat(), by_property });
        let resource = &self.estate.packages[member.package].resources[member.resource];
        self.sources.add(at, member.instance.block, resource, converted);
        Ok(())
    }

    fn exports(&mut self) -> Result<()> {
        let mut keys = Variables::new(Case::Camel, |_| false);
        for (name, output) in &self.estate.state.outputs {
            let unreadable =
                |error| Error::new(format!("cannot read the output `{name}`: {}", crate::json::message(&error)));
            let mut data = Data::parse(output.value).map_err(unreadable)?;
            if data == Data::Null {
                continue;
            }
            let want = Want { member: None, name: "", is_secret: output.sensitive };
            let value = self.value(&data, &Type::Any, Place { package: 0, owner: name, want })?;
            if std::mem::take(&mut self.referred).iter().any(|&(_, spreads_secret)| spreads_secret) || output.sensitive
            {
                data.hide();
            }
            let key = keys.claim(name, "output");
            self.built.outputs.insert(key.clone(), data);
            self.built.program.exports.push(Export { key, value, comments: Vec::new() });
        }
        Ok(())
    }

    fn input(&mut self, parent: Parent, name: &str, data: &Data, place: Place<'a>) -> Result<Input> {
        let package = self.estate.packages[place.package];
        let properties = package.properties(parent);
        let at = properties.binary_search_by(|it| it.name.as_str().cmp(name)).map_err(|_| {
            Error::new(format!(
                "the plugin has a property `{name}` in `{}`, and the project has none",
                package.token(parent)
            ))
            .hint(format!("run `tfbridge regenerate` and `make install` in the project of `{}`", package.meta.name))
        })?;
        let place = Place { want: Want { name: &properties[at].name, ..place.want }, ..place };
        Ok(Input::new(at, self.value(data, &properties[at].ty, place)?))
    }

    /// Config values for what a program must give and no state has: a provider's settings, and write-only inputs.
    fn missing(&mut self, parent: Parent, given: &Properties, asked_for: &[String], place: Place<'a>) -> Vec<Input> {
        let properties = self.estate.packages[place.package].properties(parent).iter().enumerate();
        let missing = properties.filter(|(_, it)| {
            let is_absent =
                (it.must_be_given(it.required_input) || asked_for.contains(&it.name)) && !given.contains_key(&it.name);
            is_absent && it.ty.object().is_none() && (it.secret || parent == Parent::Provider)
        });
        let input = |(at, property): (usize, &'a crate::model::Property)| {
            let place =
                Place { want: Want { name: &property.name, is_secret: property.secret, ..place.want }, ..place };
            Input::new(at, Value::Config(self.config(&property.ty, None, place)))
        };
        missing.map(input).collect()
    }

    fn value(&mut self, data: &Data, ty: &'a Type, mut place: Place<'a>) -> Result<Value> {
        place.want.is_secret |= matches!(data, Data::Secret(_));
        let (data, want) = (data.plain(), place.want);
        if let Some(source) = self.source(data, ty, want) {
            return Ok(self.reference(source, want));
        }
        let element = if let Type::List(element) | Type::Map(element) = ty { element } else { &Type::Any };
        let is_referred = |items: &Vec<Data>| items.iter().all(|item| self.source(item, element, want).is_some());
        if want.is_secret
            && ty.object().is_none()
            && !data.is_empty()
            && !matches!(data, Data::List(it) if is_referred(it))
        {
            return Ok(self.secret(data, ty, place));
        }
        Ok(match (data, ty) {
            (Data::Null | Data::Secret(_), _) => Value::Null,
            (Data::Bool(value), _) => Value::Bool(*value),
            (Data::Number(value), _) => Value::Number(*value),
            (Data::Text(text), _) => self.template(text, want),
            (Data::List(items), _) => {
                Value::List(items.iter().map(|it| self.value(it, element, place)).collect::<Result<_>>()?)
            }
            (Data::Map(members), Type::Object(id)) => {
                let mut inputs = self.missing(Parent::Type(*id), members, &[], place);
                for (name, data) in members {
                    inputs.push(self.input(Parent::Type(*id), name, data, place)?);
                }
                Value::Object(inputs)
            }
            (Data::Map(members), _) => {
                let entry = |(key, data): (&String, &Data)| Ok((key.clone(), self.value(data, element, place)?));
                Value::Map(members.iter().map(entry).collect::<Result<_>>()?)
            }
        })
    }

    fn source(&self, data: &Data, ty: &Type, want: Want) -> Option<Source<'a>> {
        match (data, ty) {
            (Data::Text(text), Type::String | Type::Any) => self.sources.of_text(text, want, &self.graph),
            (Data::Number(number), Type::Integer | Type::Number | Type::Any) => {
                self.sources.of_number(*number, want, &self.graph)
            }
            _ => None,
        }
    }

    fn reference(&mut self, source: Source, want: Want) -> Value {
        self.referred.push((source.member, source.is_secret && !want.is_secret));
        Value::Reference(Reference { step: self.steps[source.member], path: vec![source.access()] })
    }

    fn template(&mut self, text: &str, want: Want) -> Value {
        let (mut parts, mut end) = (Vec::new(), 0);
        let literal = |text: &str| (!text.is_empty()).then(|| Value::String(text.to_owned()));
        for (range, source) in self.sources.within(text, want, &self.graph) {
            parts.extend(literal(&text[end..range.start]));
            parts.push(self.reference(source, want));
            end = range.end;
        }
        if parts.is_empty() {
            return Value::String(text.to_owned());
        }
        parts.extend(literal(&text[end..]));
        Value::Template(parts)
    }

    /// Config is text: a string as it is, and anything else as JSON.
    fn secret(&mut self, data: &Data, ty: &Type, place: Place) -> Value {
        let (text, ty) = match data {
            Data::Text(text) if !(self.is_yaml && reads_as_a_value(text)) => (text.clone(), &Type::String),
            Data::Text(text) => (serde_json::Value::from(text.as_str()).to_string(), &Type::Any),
            _ => (serde_json::to_string(data).expect("data is JSON"), ty),
        };
        let key = (format!("{} {ty:?}", place.want.name), text.clone());
        if !self.secrets.contains_key(&key) {
            let at = self.config(ty, Some(text), place);
            self.secrets.insert(key.clone(), at);
        }
        Value::Config(self.secrets[&key])
    }

    fn config(&mut self, ty: &Type, text: Option<String>, place: Place) -> usize {
        let key = self.keys.claim(&format!("{}_{}", place.owner, place.want.name), "value");
        let comment = match &text {
            None => Some("Set this: Terraform's state does not have it."),
            Some(_) if !ty.is_primitive() => Some("Its value is JSON."),
            Some(_) => None,
        };
        let comments = Vec::from_iter(comment.map(str::to_owned));
        self.built.program.config.push(Config { key, ty: ty.clone(), secret: place.want.is_secret, comments });
        self.built.config.push(text);
        self.built.config.len() - 1
    }
}

/// Pulumi YAML takes config for a number, a boolean or JSON wherever it can, whatever type the program declares.
fn reads_as_a_value(text: &str) -> bool {
    let lower = text.to_ascii_lowercase();
    ["t", "f", "true", "false"].contains(&lower.as_str())
        || lower.trim_start_matches(['+', '-']).starts_with("0x")
        || lower.replace('_', "").parse::<f64>().is_ok()
        || serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok()
}

fn distinct(members: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut seen = HashSet::default();
    members.filter(|&member| seen.insert(member)).collect()
}
