//! Carries over what the package is published as, and which release of upstream it bridges.

use serde_json::Value;

use super::{Bridge, entries, strings};
use crate::error::Result;
use crate::gomod::{path_major, without_major};
use crate::model::{Metadata, is_repository_url};
use crate::project::{ConfigFile, Language, Project};
use crate::terraform::parse_version;

/// A table and key of the config, then where the schema has its value, then where the answers do.
const KEYS: [(&str, &str, &str, &str); 10] = [
    ("package", "display-name", "/displayName", "provider_display_name"),
    ("package", "description", "/description", "provider_description"),
    ("package", "publisher", "/publisher", "provider_publisher"),
    ("package", "license", "/license", ""),
    ("package", "repository", "/repository", ""),
    ("package", "homepage", "/homepage", "provider_homepage"),
    ("package", "logo", "/logoUrl", "provider_logoUrl"),
    ("package", "plugin-download-url", "/pluginDownloadURL", "provider_download_url"),
    ("nodejs", "package", "/language/nodejs/packageName", "provider_javascript_package"),
    ("python", "package", "/language/python/packageName", "provider_python_package"),
];

/// Returns a sentence for each thing that the user must settle.
pub fn carry(bridge: &Bridge, project: &mut Project) -> Result<Vec<String>> {
    let mut notes = Vec::new();
    let config = &mut project.config;
    let said = |pointer: &str, answer: &str| {
        text(bridge.api.settings.pointer(pointer)).or_else(|| text(bridge.answers.get(answer)))
    };
    let mut values: Vec<_> = KEYS
        .iter()
        .filter_map(|(table, key, pointer, answer)| Some((*table, *key, said(pointer, answer)?.to_owned())))
        .collect();

    let namespaces = &bridge.api.settings["language"]["csharp"]["namespaces"];
    let root = said("/language/csharp/rootNamespace", "provider_dotnet_rootnamespace").unwrap_or("Pulumi");
    let default = Metadata::new(config)?;
    let dotnet = format!("{root}.{}", text(namespaces.get(&bridge.name)).unwrap_or(&default.dotnet_name));
    values.push(("dotnet", "package", dotnet));

    let go = said("/language/go/importBasePath", "").and_then(|path| path.rsplit_once("/go/"));
    if let Some((module, package)) = go {
        values.push(("go", "module", without_major(module).to_owned()));
        values.push(("go", "package", package.to_owned()));
    }
    if let Some(source) = said("", "terraform_provider_source").map(|source| format!("https://{source}")) {
        values.extend(is_repository_url(&source).then_some(("upstream", "repository", source)));
    }
    for (table, key, value) in values {
        if !try_change(config, |config| config.set(table, key, &value)) {
            notes.push(format!("`{value}` cannot be `{table}.{key}`: set that key yourself."));
        }
    }
    let keywords: toml_edit::Array = strings(&bridge.api.settings["keywords"]).collect();
    if !keywords.is_empty() {
        config.set("package", "keywords", keywords)?;
    }
    let modules = entries(namespaces).filter(|(module, _)| ![bridge.name.as_str(), "index"].contains(module));
    let renamed = modules.filter_map(|(module, name)| Some((module, name.as_str()?))).filter(|(module, name)| {
        !(name.starts_with(char::is_uppercase) && name.eq_ignore_ascii_case(module) && name.get(1..) == module.get(1..))
    });
    for (module, name) in renamed {
        let set = |document: &mut toml_edit::DocumentMut| {
            document["dotnet"]["namespaces"].or_insert(toml_edit::table())[module] = toml_edit::value(name);
        };
        if !try_change(config, |config| config.edit(set)) {
            notes.push(format!("`{name}` cannot be the C# namespace of `{module}`: set `dotnet.namespaces` yourself."));
        }
    }

    notes.extend(carry_java(bridge, config, &default)?);

    // tfgen stamps the version at build time, so mostly only the major one, in the Go paths, is known.
    let version = bridge.api.version.as_deref().and_then(|version| parse_version(version).ok()).unwrap_or_else(|| {
        let major = go.and_then(|(module, _)| path_major(module).ok().flatten());
        let version = major.map_or(default.version, |major| semver::Version::new(major, 0, 0));
        notes.push(format!(
            "The bridge's files do not say its version: raise `package.version` from {version} past its last release."
        ));
        version
    });
    config.set("package", "version", version.to_string())?;

    if config.upstream.version.is_none()
        && let Some(version) = upstream_version(bridge, &config.upstream.address.name)
    {
        config.set("upstream", "version", version.to_string())?;
        notes.push(format!(
            "`upstream.version` is {version}, as in the bridge: correct it if the schema is of another release."
        ));
    }
    Ok(notes)
}

/// A bridge that has a Java SDK keeps it, under its names.
fn carry_java(bridge: &Bridge, config: &mut ConfigFile, default: &Metadata) -> Result<Vec<String>> {
    let (settings, mut notes) = (&bridge.api.settings["language"]["java"], Vec::new());
    if bridge.dir.join("sdk/java").is_dir() {
        let languages = default.languages.iter().chain([&Language::Java]).map(|language| language.name());
        config.set("package", "languages", toml_edit::Array::from_iter(languages))?;
    } else if settings.is_object() {
        notes.push("The bridge has no `sdk/java`: if it publishes one, add `java` to `package.languages`.".to_owned());
    }
    let mut java = default.java.clone();
    java.read_schema_settings(settings, &bridge.name);
    // The default group follows the package, so it is compared once that is set.
    for (key, value) in [("package", &java.package), ("group", &java.group)] {
        let now = Metadata::new(config)?.java;
        if *value != if key == "package" { now.package } else { now.group }
            && !try_change(config, |config| config.set("java", key, value))
        {
            notes.push(format!("`{value}` cannot be `java.{key}`: set that key yourself."));
        }
    }
    for (module, name) in java.packages.iter().filter(|(module, name)| module != name) {
        let set = |document: &mut toml_edit::DocumentMut| {
            document["java"].or_insert(toml_edit::table())["packages"].or_insert(toml_edit::table())[module] =
                toml_edit::value(name);
        };
        if !try_change(config, |config| config.edit(set)) {
            notes.push(format!("`{name}` cannot be the Java package of `{module}`: set `java.packages` yourself."));
        }
    }
    Ok(notes)
}

fn text(value: Option<&Value>) -> Option<&str> {
    value?.as_str().filter(|text| !text.is_empty())
}

/// Makes a change, unless the config would then be invalid.
fn try_change(config: &mut ConfigFile, change: impl FnOnce(&mut ConfigFile) -> Result<()>) -> bool {
    let mut changed = config.clone();
    let valid = change(&mut changed).and_then(|()| Metadata::new(&changed)).is_ok();
    if valid {
        *config = changed;
    }
    valid
}

/// Whether a Go module is the provider with this type.
pub fn is_upstream_module(path: &str, upstream: &str) -> bool {
    without_major(path).rsplit('/').next().and_then(|name| name.strip_prefix("terraform-provider-")) == Some(upstream)
}

/// A pseudo-version names a commit, from which the release cannot be told.
fn upstream_version(bridge: &Bridge, upstream: &str) -> Option<semver::Version> {
    let mut requires = bridge.go_mods.iter().flat_map(|file| file.requires());
    let required = requires.find(|(path, version)| is_upstream_module(path, upstream) && version.commit().is_none());
    let required =
        required.and_then(|(_, version)| parse_version(version.to_string().trim_end_matches("+incompatible")).ok());
    // A module that is replaced may be required at any version, and mostly is at the first of its major one.
    let mut replaces = bridge.go_mods.iter().flat_map(|file| file.replaces());
    let is_replaced = replaces.any(|replace| is_upstream_module(&replace.path, upstream));
    let is_placeholder = |it: &semver::Version| (it.minor, it.patch) == (0, 0) && (it.major == 0 || is_replaced);
    required
        .filter(|version| !is_placeholder(version))
        .or_else(|| parse_version(text(bridge.answers.get("terraform_provider_version_or_commit"))?).ok())
}
