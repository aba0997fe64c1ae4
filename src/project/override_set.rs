//! Overrides that tfbridge itself works out, and their text in `tfbridge.toml`.

use std::collections::BTreeMap;
use std::fmt::Write;

use serde::Serialize;
use toml_edit::Key;

use super::{EntityOverride, PropertyOverride};

/// A table of overrides in the config.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Section {
    Provider,
    Resources,
    DataSources,
    /// The functions that the provider defines.
    Functions,
}

impl Section {
    pub fn key(self) -> &'static str {
        match self {
            Self::Provider => "provider",
            Self::Resources => "resources",
            Self::DataSources => "data-sources",
            Self::Functions => "functions",
        }
    }

    pub fn noun(self) -> &'static str {
        match self {
            Self::Provider => "provider",
            Self::Resources => "resource",
            Self::DataSources => "data source",
            Self::Functions => "provider function",
        }
    }

    /// How messages name a property: `aws_vpc.cidr_block`, `data.aws_vpc.id` or `provider.region`.
    pub fn label(self, terraform_name: &str, path: &str) -> String {
        match self {
            Self::Provider => format!("provider.{path}"),
            Self::Resources => format!("{terraform_name}.{path}"),
            Self::DataSources => format!("data.{terraform_name}.{path}"),
            Self::Functions => format!("function.{terraform_name}.{path}"),
        }
    }

    /// The header of an entity's table, without its brackets.
    pub fn table(self, terraform_name: &str) -> String {
        match self {
            Self::Provider => self.key().to_owned(),
            Self::Resources | Self::DataSources | Self::Functions => {
                format!("{}.{}", self.key(), Key::new(terraform_name).display_repr())
            }
        }
    }
}

#[derive(Clone, Default, PartialEq)]
pub struct Overrides {
    pub modules: BTreeMap<String, Vec<String>>,
    /// By section and Terraform name, which is empty for the provider.
    pub entities: BTreeMap<(Section, String), EntityOverride>,
}

impl Overrides {
    pub fn entity(&mut self, section: Section, terraform_name: &str) -> &mut EntityOverride {
        self.entities.entry((section, terraform_name.to_owned())).or_default()
    }

    pub fn property(&mut self, section: Section, terraform_name: &str, path: &str) -> &mut PropertyOverride {
        self.entity(section, terraform_name).properties.entry(path.to_owned()).or_default()
    }

    /// Tables to append to a config that has none of them, each after a newline. What sets no key is left out.
    pub fn to_toml(&self) -> String {
        let mut text = String::new();
        write_table(&mut text, "modules", &self.modules);
        for ((section, name), settings) in &self.entities {
            let header = section.table(name);
            write_table(&mut text, &header, &EntityOverride { properties: BTreeMap::new(), ..settings.clone() });
            let properties =
                settings.properties.iter().filter(|(_, property)| **property != PropertyOverride::default());
            write_table(&mut text, &format!("{header}.properties"), &properties.collect::<BTreeMap<_, _>>());
        }
        text
    }
}

/// A line per key, with any table in it inline.
fn write_table(text: &mut String, header: &str, values: &impl Serialize) {
    let table = toml::Table::try_from(values).expect("overrides are plain TOML values");
    if !table.is_empty() {
        let _ = writeln!(text, "\n[{header}]");
    }
    for (key, value) in table {
        let _ = writeln!(text, "{} = {value}", Key::new(key).display_repr());
    }
}
