//! Parses a schema file, and says what is wrong with one that is not.

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use super::limits::{DUMP_HINT, Inspection, LIMIT_HINT, MAX_DEPTH, MAX_ENTRIES, MAX_PROPERTIES};
use super::named::Named;
use super::schema::Schema;
use super::{Address, Provider, Query};
use crate::error::{Error, Result};
use crate::json::message;
use crate::text::Source;

/// A provider's sections, each entry still as text, so that the entries can be parsed in parallel.
type Sections<'a> = Named<Named<&'a RawValue>>;

/// The top level of a schema file, with the keys that betray the files given in its place.
#[derive(Deserialize)]
#[serde(expecting = "a JSON object with `provider_schemas`")]
struct File<'a> {
    #[serde(borrow)]
    format_version: Option<&'a RawValue>,
    #[serde(borrow)]
    provider_schemas: Option<Named<Sections<'a>>>,
    terraform_version: Option<IgnoredAny>,
    planned_values: Option<IgnoredAny>,
    name: Option<IgnoredAny>,
}

/// Reads the provider that `wanted` names, or else the only one in the file.
pub fn parse(source: &Source, wanted: Option<&Query>) -> Result<Provider> {
    let file: File = serde_json::from_str(&source.text).map_err(|error| unreadable(source, &error))?;
    let providers = providers(source, file)?;
    let (address, sections) = choose(&providers, wanted).map_err(|error| error.at(&source.name))?;
    provider(source, address, sections).map_err(|error| error.at(&source.name))
}

fn providers<'a>(source: &Source, file: File<'a>) -> Result<Named<Sections<'a>>> {
    let refuse = |cause: &str, hint: &str| Err(Error::new(cause).at(&source.name).hint(hint));
    if file.provider_schemas.is_none() {
        if file.planned_values.is_some() {
            return refuse("this is a Terraform plan, not a provider schema", DUMP_HINT);
        } else if file.terraform_version.is_some() {
            return refuse("this is a Terraform state, not a provider schema", DUMP_HINT);
        } else if file.name.is_some() {
            return refuse("this looks like a Pulumi schema, not a Terraform provider schema", DUMP_HINT);
        }
    }
    let Some(version) = file.format_version else {
        return refuse("this is not a Terraform provider schema: it has no `format_version`", DUMP_HINT);
    };
    let number = version.get().trim_matches('"');
    if !matches!(number.split_once('.'), Some(("0", "1" | "2") | ("1", _))) {
        return Err(Error::new(format!(
            "the schema's `format_version` is `{number}`, and tfbridge reads 0.1, 0.2 and 1.x"
        ))
        .at(source.place(offset(source, version.get())))
        .hint("upgrade tfbridge, or write the schema with a Terraform or OpenTofu 1.x"));
    }
    match file.provider_schemas {
        Some(providers) if !providers.is_empty() => Ok(providers),
        _ => refuse(
            "the schema holds no provider",
            "name the provider in `required_providers`, run `terraform init`, and write the schema again",
        ),
    }
}

fn choose<'a, T>(providers: &'a Named<T>, wanted: Option<&Query>) -> Result<(Address, &'a T)> {
    let all = providers.iter().map(|(key, value)| Ok((Address::try_from(key.to_owned())?, value)));
    let (mut matching, others): (Vec<_>, Vec<_>) = all
        .collect::<Result<Vec<_>>>()?
        .into_iter()
        .partition(|(address, _)| wanted.is_none_or(|query| query.matches(address)));
    if matching.len() == 1 {
        return Ok(matching.remove(0));
    }
    let listed = if matching.is_empty() { &others } else { &matching };
    let list = listed.iter().map(|(address, _)| format!("`{address}`")).collect::<Vec<_>>().join(", ");
    let cause = match wanted {
        None => format!("the schema holds several providers: {list}"),
        Some(query) if matching.is_empty() => format!("the schema has no provider `{query}`; it holds {list}"),
        Some(query) => format!("`{query}` fits several providers: {list}"),
    };
    Err(Error::new(cause).hint(format!("name one as the address argument, such as `{}`", listed[0].0)))
}

fn provider(source: &Source, address: Address, sections: &Sections) -> Result<Provider> {
    let none = Named::default();
    let section = |name| sections.get(name).unwrap_or(&none);
    let (resources, data_sources) = (section("resource_schemas"), section("data_source_schemas"));
    if resources.len() + data_sources.len() > MAX_ENTRIES {
        let cause = format!("the provider has more than the limit of {MAX_ENTRIES} resources and data sources");
        return Err(Error::new(cause).hint(LIMIT_HINT));
    }

    let mut inspections = Vec::new();
    let mut config = Schema::default();
    if let Some(block) = section("provider").get("block") {
        config.block = part(source, "provider", block)?;
        inspections.push(Inspection::of("provider", &mut config.block)?);
    }
    let resources = entries(source, resources, &mut inspections)?;
    let data_sources = entries(source, data_sources, &mut inspections)?;
    let functions = section("functions").iter().map(|(name, raw)| {
        let mut function = part(source, name, raw)?;
        inspections.push(Inspection::of_function(name, &mut function)?);
        Ok((name.to_owned(), function))
    });
    let functions = Named(functions.collect::<Result<_>>()?);
    if inspections.iter().map(|inspection| inspection.properties).sum::<usize>() > MAX_PROPERTIES {
        let cause = format!("the provider has more than the limit of {MAX_PROPERTIES} properties");
        return Err(Error::new(cause).hint(LIMIT_HINT));
    }

    let other_sections: BTreeMap<_, _> = sections
        .iter()
        .filter(|(name, entries)| {
            !["provider", "resource_schemas", "data_source_schemas"].contains(name) && !entries.is_empty()
        })
        .map(|(name, entries)| (name.to_owned(), entries.names().map(str::to_owned).collect()))
        .collect();
    let warnings = inspections.into_iter().flat_map(|inspection| inspection.warnings).collect();
    Ok(Provider { address, config, resources, data_sources, functions, other_sections, warnings })
}

fn entries(source: &Source, raw: &Named<&RawValue>, inspections: &mut Vec<Inspection>) -> Result<Named<Schema>> {
    let parse_entry = |(name, raw): &(String, &RawValue)| {
        let mut schema: Schema = part(source, name, raw)?;
        let inspection = Inspection::of(name, &mut schema.block)
            .map_err(|error| error.at(source.place(offset(source, raw.get()))))?;
        Ok(((name.clone(), schema), inspection))
    };
    // In batches, so that a file full of faults is refused at the first, and always at the same one.
    let mut schemas = Vec::with_capacity(raw.len());
    for batch in raw.0.chunks(512) {
        for parsed in batch.par_iter().map(parse_entry).collect::<Vec<Result<_>>>() {
            let (schema, inspection) = parsed?;
            schemas.push(schema);
            inspections.push(inspection);
        }
    }
    Ok(Named(schemas))
}

/// Parses the schema of `name`, with errors placed in the whole file.
fn part<'a, T: Deserialize<'a>>(source: &Source, name: &str, raw: &'a RawValue) -> Result<T> {
    serde_json::from_str(raw.get()).map_err(|error| {
        let place = source.place(offset(source, raw.get()) + error_offset(raw.get(), &error));
        match message(&error) {
            cause if cause.starts_with("recursion limit") => {
                Error::new(format!("`{name}` is nested deeper than the limit of {MAX_DEPTH} levels")).hint(LIMIT_HINT)
            }
            cause => Error::new(format!("in `{name}`: {cause}")).hint(DUMP_HINT),
        }
        .at(place)
    })
}

/// Explains a file that is not the JSON of a schema at all.
fn unreadable(source: &Source, error: &serde_json::Error) -> Error {
    let text = &source.text;
    let at = error_offset(text, error);
    let quiet_hint = "send only stdout to the file: `terraform providers schema -json > schema.json`, without `2>&1`";
    let (cause, hint) = if text.trim().is_empty() {
        (
            "the file is empty".to_owned(),
            "run `terraform init` first, then `terraform providers schema -json > schema.json`",
        )
    } else if !text.trim_start().starts_with(['{', '[']) {
        let cause = match text.find("\n{").or_else(|| text.find("{\"")) {
            Some(json) => format!("there is other text above the JSON: {}", gist(&text[..json])),
            None => format!("the file is not JSON: {}", gist(text)),
        };
        (cause, quiet_hint)
    } else if error.is_eof() {
        ("the JSON stops here, before its end: the file is truncated".to_owned(), DUMP_HINT)
    } else if message(error) == "trailing characters" {
        (format!("there is other text after the JSON: {}", gist(text.get(at..).unwrap_or_default())), quiet_hint)
    } else {
        (format!("invalid schema: {}", message(error)), DUMP_HINT)
    };
    Error::new(cause).at(source.place(at)).hint(hint)
}

/// The line that says most about stray text: Terraform's warning or error, or else the first with words.
fn gist(text: &str) -> String {
    let lines = || text.lines().take(50);
    let line = lines()
        .find_map(|line| line.find("Warning:").or_else(|| line.find("Error:")).map(|start| &line[start..]))
        .or_else(|| lines().find(|line| line.contains(char::is_alphanumeric)));
    format!("`{}`", line.unwrap_or_default().trim().chars().take(120).collect::<String>())
}

fn offset(source: &Source, part: &str) -> usize {
    part.as_ptr().addr() - source.text.as_ptr().addr()
}

fn error_offset(text: &str, error: &serde_json::Error) -> usize {
    let line_start: usize = text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
    line_start + error.column().saturating_sub(1)
}
