//! What the lock keeps, as a list for reports.

use serde::Serialize;

use super::change::quoted;
use crate::model::Section;
use crate::project::{Kept, KeptEntity, Language, NumberType};
use crate::published::label;
use crate::pulumi::sdk_name;
use crate::sdk::{Key, ORDER};

#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
pub struct KeptEntry {
    /// The resource, data source or attribute. A name in one language has `language` and `subject` in its place.
    pub terraform: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub language: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subject: Option<String>,
    /// `token`, `name`, `shape`, `type`, `type-name`, `member`, `input`, `output` or `sdk-name`.
    pub kind: &'static str,
    pub value: String,
}

impl KeptEntry {
    fn new(terraform: String, kind: &'static str, value: &str) -> Self {
        Self { terraform: Some(terraform), language: None, subject: None, kind, value: value.to_owned() }
    }

    pub fn sentence(&self) -> String {
        let (owner, value) = (quoted(self.terraform.as_deref().unwrap_or_default()), quoted(&self.value));
        match (self.sdk_name(), self.kind) {
            (Some((language, key)), _) => {
                let owner = if key.token.is_empty() { key.kind.word().to_owned() } else { sdk_name(&key.token) };
                let place = quoted(key.member.iter().fold(owner, |owner, member| format!("{owner}.{member}")));
                match key.role.strip_suffix(ORDER) {
                    Some(call) => format!("{place} takes {value} last in {}'s {}", language.label(), quoted(call)),
                    None => format!("{place} keeps the name {value} in {}", language.label()),
                }
            }
            (None, "input" | "output") => format!("{owner} stays {} as an {}", self.value, self.kind),
            (None, kind) => format!("{owner} keeps the {} {value}", kind.replace('-', " ")),
        }
    }

    /// The language and the key of a name in one language alone.
    fn sdk_name(&self) -> Option<(Language, Key)> {
        let language = Language::ALL.iter().find(|it| Some(it.name()) == self.language.as_deref())?;
        Some((*language, self.subject.as_ref()?.parse().ok()?))
    }
}

/// Aliases and former names are left out: they serve stacks, and change nothing in an SDK.
pub fn kept_list(kept: &Kept) -> Vec<KeptEntry> {
    let mut list = entries(&label(Section::Provider, ""), &kept.provider);
    for (section, entities) in [
        (Section::Resources, &kept.resources),
        (Section::DataSources, &kept.data_sources),
        (Section::Functions, &kept.functions),
    ] {
        list.extend(entities.iter().flat_map(|(name, entity)| entries(&label(section, name), entity)));
    }
    for (language, names) in &kept.sdks {
        list.extend(names.iter().map(|(subject, name)| KeptEntry {
            terraform: None,
            language: Some(language.clone()),
            subject: Some(subject.clone()),
            kind: "sdk-name",
            value: name.clone(),
        }));
    }
    list
}

fn entries(owner: &str, entity: &KeptEntity) -> Vec<KeptEntry> {
    let mut list = Vec::from_iter(entity.token.iter().map(|token| KeptEntry::new(owner.to_owned(), "token", token)));
    for (path, property) in &entity.properties {
        for (kind, value) in [
            ("shape", property.max_items_one.map(|one| if one { "single" } else { "list" })),
            ("type", property.number_type.map(|it| if it == NumberType::Integer { "integer" } else { "number" })),
            ("name", property.name.as_deref()),
            ("type-name", property.type_name.as_deref()),
            ("input", property.required_input.then_some("required")),
            ("output", property.optional_output.then_some("optional")),
        ] {
            list.extend(value.map(|value| KeptEntry::new(format!("{owner}.{path}"), kind, value)));
        }
        list.extend(property.members.values().map(|name| KeptEntry::new(format!("{owner}.{path}"), "member", name)));
    }
    list
}
