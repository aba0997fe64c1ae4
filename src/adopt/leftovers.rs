//! What a tfgen bridge does in Go, which no schema shows and no override can carry.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;
use walkdir::WalkDir;

use super::Bridge;
use super::identity::is_upstream_module;
use super::pairing::Pairs;
use crate::error::Result;
use crate::model::{IdSource, Package, Section};
use crate::project::Overrides;
use crate::pulumi::sdk_name;
use crate::text::{MIB, Source};

const HOOKS: &str = "write it again in provider/hooks.go";
const PLACES_SHOWN: usize = 3;
const NAMES_SHOWN: usize = 20;

/// Fields of the bridge's `ProviderInfo` that hold behaviour, and what stands in for each.
const FIELDS: [(&str, &str); 16] = [
    ("AutoName", "set `auto-name-property`, `auto-name-max-length` and `auto-name-separator`"),
    ("ComputeDefault", HOOKS),
    ("ComputeID", "set `id`"),
    ("DeleteBeforeReplace", "set `delete-before-replace`"),
    ("ExtraConfig", "only upstream's settings exist"),
    ("ExtraResources", "only upstream's resources exist"),
    ("ExtraTypes", "only upstream's types exist"),
    ("MuxWith", "only upstream's resources exist"),
    ("Overlay", "add the files to the SDK's folder, where `regenerate` leaves them alone"),
    ("PreCheckCallback", HOOKS),
    ("PreConfigureCallback", HOOKS),
    ("PreStateUpgradeHook", HOOKS),
    ("SetAutonaming", "check `auto-name-max-length` and `auto-name-separator` against its arguments"),
    ("TransformFromState", HOOKS),
    ("TransformOutputs", HOOKS),
    ("Transform", HOOKS),
];

/// A sentence for each.
pub fn find(bridge: &Bridge, package: &Package, overrides: &Overrides, upstream: &str) -> Result<Vec<String>> {
    let mut found = callbacks(bridge)?;
    let mut replaces = bridge.go_mods.iter().flat_map(|file| file.replaces());
    if let Some(replace) = replaces.find(|replace| is_upstream_module(&replace.path, upstream)) {
        found.push(format!(
            "The bridge builds upstream from `{}`. If that holds patches, use the linked runtime with `--source`.",
            replace.target
        ));
    }
    for ((_, name), settings) in overrides.entities.iter().filter(|((section, _), _)| *section == Section::Resources) {
        let filled =
            settings.properties.iter().filter(|(path, it)| it.required_input == Some(false) && !path.contains('.'));
        found.extend(filled.map(|(path, _)| {
            format!("`{name}.{path}` is optional, yet required upstream. If Go code filled it in, set `auto-name-property`, `env` or `default`.")
        }));
    }
    let without_id = package
        .resources
        .iter()
        .map(|resource| &resource.upstream)
        .filter(|it| it.id == IdSource::Missing && !it.is_copy);
    let without_id: Vec<_> = without_id.map(|it| format!("`{}`", it.terraform_name)).collect();
    if !without_id.is_empty() {
        let names = some(&without_id, NAMES_SHOWN);
        found.push(format!("There is no `id` to be the Pulumi ID of {names}: set `id` as the bridge did."));
    }
    Ok(found)
}

/// A sentence on the published resources and functions that no Terraform name was found for.
pub fn unpaired(pairs: &Pairs) -> Option<String> {
    let names: Vec<_> = pairs.unpaired.iter().map(|token| format!("`{}`", sdk_name(token))).collect();
    (!names.is_empty()).then(|| {
        format!(
            "Nothing in upstream's schema was found for {}. What the bridge wrote in Go cannot be kept; for anything else, set `token`.",
            some(&names, NAMES_SHOWN)
        )
    })
}

/// The first few of `items`, and how many more there are.
fn some(items: &[String], shown: usize) -> String {
    match items.split_at_checked(shown) {
        Some((first, rest)) if !rest.is_empty() => format!("{} and {} more", first.join(", "), rest.len()),
        _ => items.join(", "),
    }
}

fn callbacks(bridge: &Bridge) -> Result<Vec<String>> {
    static USE: LazyLock<Regex> = LazyLock::new(|| {
        let names = FIELDS.map(|(name, _)| name).join("|");
        Regex::new(&format!(r"\b({names})(?:With\w+)?\s*[:=(]")).expect("a valid pattern")
    });
    let files = WalkDir::new(bridge.dir.join("provider")).sort_by_file_name().into_iter().flatten();
    let is_source = |name: &str| name.ends_with(".go") && !name.ends_with("_test.go");
    let files: Vec<_> =
        files.filter(|file| file.file_type().is_file() && is_source(&file.file_name().to_string_lossy())).collect();
    if files.is_empty() {
        return Ok(vec![
            "The bridge's Go source is not in `provider/`, so any callbacks in it were not seen.".to_owned(),
        ]);
    }

    let mut places: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for file in files {
        let source = Source::read(file.path(), 64 * MIB)?;
        let name = file.path().strip_prefix(&bridge.dir).unwrap_or(file.path()).display();
        for (index, line) in source.text.lines().enumerate().filter(|(_, line)| !line.trim_start().starts_with("//")) {
            for found in USE.captures_iter(line) {
                places.entry(found[1].to_owned()).or_default().push(format!("{name}:{}", index + 1));
            }
        }
    }
    let sentence = |(field, advice): &(&str, &str)| {
        Some(format!("`{field}` in {}: {advice}.", some(places.get(*field)?, PLACES_SHOWN)))
    };
    Ok(FIELDS.iter().filter_map(sentence).collect())
}
