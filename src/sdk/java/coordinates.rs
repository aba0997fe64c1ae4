//! What the SDK is called in Java and in Maven: the config's `[java]` table, and its defaults.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::syntax::{is_keyword, package_segment};
use crate::error::{Error, Result};
use crate::model::Token;
use crate::project::ConfigFile;
use crate::sdk::text::is_word;

const MAX_LENGTH: usize = 96;

/// The Java SDK, which is generated only if `package.languages` names it.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct JavaConfig {
    /// The root package, with at least one dot. The default is `com.pulumi.NAME`.
    pub package: Option<String>,
    /// The Maven group. The default is the root package without its last part.
    pub group: Option<String>,
    /// The Maven artifact. The default is the package's name.
    pub artifact: Option<String>,
    /// The URL of a Maven repository to publish to in place of Maven Central, or `none`.
    pub registry: Option<String>,
    /// The package of each module below the root one, where it is not the module's name.
    pub packages: BTreeMap<String, String>,
}

#[derive(Clone, Debug)]
pub struct JavaCoordinates {
    /// `com.pulumi.random`.
    pub package: String,
    pub group: String,
    pub artifact: String,
    pub packages: BTreeMap<String, String>,
}

impl JavaCoordinates {
    pub fn new(config: &ConfigFile) -> Result<Self> {
        let (java, name) = (&config.java, &config.package.name);
        let check = |keys: &[&str], value: Option<&String>, is_valid: fn(&str) -> bool, example: &str| match value {
            Some(value) if value.len() > MAX_LENGTH || !is_valid(value) => {
                Err(Error::new(format!("`{value}` cannot be `{}`", keys.join(".")))
                    .at(config.place(keys))
                    .hint(format!("write it like `{example}`")))
            }
            _ => Ok(()),
        };
        check(&["java", "package"], java.package.as_ref(), is_root_package, "com.company.name")?;
        check(&["java", "group"], java.group.as_ref(), is_maven_name, "com.company")?;
        check(&["java", "artifact"], java.artifact.as_ref(), is_maven_name, "pulumi-name")?;
        for (module, package) in &java.packages {
            check(&["java", "packages", module], Some(package), is_package, "blockstorage")?;
        }
        let package = java.package.clone().unwrap_or_else(|| format!("com.pulumi.{}", package_segment(name)));
        Ok(Self {
            group: java.group.clone().unwrap_or_else(|| package.rsplit_once('.').unwrap_or_default().0.to_owned()),
            artifact: java.artifact.clone().unwrap_or_else(|| name.clone()),
            packages: java.packages.clone(),
            package,
        })
    }

    /// `com.pulumi:random`.
    pub fn maven(&self) -> String {
        format!("{}:{}", self.group, self.artifact)
    }

    /// Takes the names that Pulumi's generator would give the package `name`, for its schema's `language.java`.
    pub fn read_schema_settings(&mut self, settings: &Value, name: &str) {
        let packages = settings["packages"].as_object().into_iter().flatten();
        self.packages = packages.filter_map(|(module, it)| Some((module.clone(), it.as_str()?.to_owned()))).collect();
        self.packages.remove(Token::ROOT);
        let base = settings["basePackage"].as_str().filter(|it| !it.is_empty()).unwrap_or("com.pulumi");
        let last = self.packages.remove(name).unwrap_or_else(|| name.to_owned());
        let base = base.trim_end_matches('.');
        self.package = base.split('.').chain(last.split('.')).map(package_segment).collect::<Vec<_>>().join(".");
        let (group, artifact) = settings["maven"].as_str().and_then(|it| it.split_once(':')).unwrap_or((base, name));
        (self.group, self.artifact) = (group.to_owned(), artifact.to_owned());
    }
}

/// Each part starts in lower case, so that no class can hide it.
fn is_package(name: &str) -> bool {
    name.split('.').all(|part| part.starts_with(|c: char| c.is_ascii_lowercase()) && is_word(part) && !is_keyword(part))
}

/// Java keeps `java` for itself, and Pulumi's runtime has a `Config` of its own.
fn is_root_package(name: &str) -> bool {
    name.contains('.') && is_package(name) && !name.starts_with("java.") && name != "com.pulumi"
}

fn is_maven_name(name: &str) -> bool {
    name.split('.').all(|part| part.starts_with(|c: char| c.is_ascii_alphanumeric()) && is_word(&part.replace('-', "")))
}
