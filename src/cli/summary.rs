//! What `new`, `adopt` and `schema` say of a new package.

use std::path::Path;

use serde_json::json;

use super::report::{self, Plain};
use super::ui::Ui;
use crate::emit::{EXAMPLES, RENAMES, example_count};
use crate::error::{Result, Status};
use crate::model::{Obstacle, upper_first};
use crate::ops::create::Created;
use crate::project::Project;
use crate::terraform::Provider;
use crate::text::{counted, shell_word};

const RENAMES_SHOWN: usize = 5;

pub fn print(ui: &Ui, command: &str, format: Plain, created: &Created) -> Result<()> {
    let Created { root, project, package, renames, advice } = created;
    if format == Plain::Text {
        return ui.summary(&text(created));
    }
    let (meta, upstream) = (&package.meta, &project.config.upstream);
    let obstacles = meta.obstacles.iter().map(|it| json!({ "cause": it.cause, "fix": it.fix }));
    let body = json!({
        "directory": root.to_string_lossy(),
        "name": meta.name,
        "upstream": { "address": upstream.address, "version": upstream.version },
        "languages": meta.languages.iter().map(|language| language.name()).collect::<Vec<_>>(),
        "counts": { "resources": package.resources.len(), "functions": package.functions.len(), "types": package.types.len() },
        "renames": renames,
        "notes": advice,
        "beforeRelease": obstacles.collect::<Vec<_>>(),
    });
    report::print_json(ui, command, Status::Done, &body)
}

fn text(created: &Created) -> String {
    let Created { root, project, package, renames, advice } = created;
    let (meta, upstream) = (&package.meta, &project.config.upstream);
    let version = upstream.version.as_ref().map(|version| format!(" {version}")).unwrap_or_default();
    let languages: Vec<_> = meta.languages.iter().map(|language| language.name()).collect();
    let mut facts = vec![
        format!(
            "{}, {}, {}",
            counted(package.resources.len(), "resource"),
            counted(package.functions.len(), "function"),
            counted(package.types.len(), "nested type")
        ),
        format!("Plugin: {} runtime. SDKs: {}.", project.config.plugin.runtime.name(), languages.join(", ")),
    ];
    facts.extend(learnt(project));
    facts.extend(example_count(package).map(|count| format!("{count}: see {EXAMPLES}.")));
    facts.extend(unserved(&project.snapshot.provider));
    facts.extend(first_renames(renames));
    facts.extend_from_slice(advice);

    let mut commands = Vec::new();
    commands.extend((root != Path::new(".")).then(|| format!("cd {}", shell_word(&root.to_string_lossy()))));
    commands.extend(meta.directory.as_ref().map(|_| "make workflows".to_owned()));
    if project.is_unpinned() {
        facts.push(
            "Unpinned: a schema does not say its version. Pin it with `tfbridge regenerate --upstream-version V`."
                .to_owned(),
        );
        commands.push(format!(
            "export {}=/path/to/terraform-provider-{}",
            meta.provider_variable(),
            upstream.address.name
        ));
    }
    commands.extend(["make install", "cd examples/basic && pulumi up"].map(str::to_owned));

    let indented = |lines: &[String]| lines.iter().map(|line| format!("  {line}\n")).collect::<String>();
    let decisions: Vec<_> =
        meta.obstacles.iter().map(|Obstacle { cause, fix, .. }| format!("{} ({cause}).", upper_first(fix))).collect();
    let decisions = match decisions.as_slice() {
        [] => String::new(),
        lines => format!("\nBefore a first release, in tfbridge.toml:\n{}", indented(lines)),
    };
    let (root, address) = (root.display(), &upstream.address);
    format!(
        "Created {root}: the Pulumi package `{}`, from {address}{version}\n{}{decisions}\nNext:\n{}",
        meta.name,
        indented(&facts),
        indented(&commands)
    )
}

/// What the provider told when it was asked, and what precise types would make of that.
fn learnt(project: &Project) -> Vec<String> {
    let facts = &project.snapshot.facts;
    let count = (!facts.is_empty()).then(|| format!("Learnt from the provider: {}.", facts.summary()));
    let mut all = facts.entities().flat_map(|entity| entity.properties.values());
    let changes_types = all.any(|fact| fact.integer || fact.one_item || !fact.values.is_empty());
    let advice = match (project.config.package.precise_types, facts.is_empty()) {
        (true, true) => Some(
            "No type is precise, since there are no facts: give an address or `--provider-binary` before you publish.",
        ),
        (false, false) if changes_types => {
            Some("To make types of these, set `precise-types = true` under [package] before you publish.")
        }
        _ => None,
    };
    count.into_iter().chain(advice.map(str::to_owned)).collect()
}

/// A count of what upstream offers and the package lacks.
pub fn unserved(provider: &Provider) -> Option<String> {
    let sections = provider.other_sections.iter().filter(|(section, _)| *section != "functions");
    let counts = sections.map(|(section, names)| {
        let noun = match section.as_str() {
            "resource_identity_schemas" => "resource identity schema".to_owned(),
            other => other.trim_end_matches("_schemas").replace('_', " "),
        };
        counted(names.len(), &noun)
    });
    let counts: Vec<_> = counts.collect();
    let unserved =
        (!counts.is_empty()).then(|| format!("Left out, since the plugin does not serve them: {}.", counts.join(", ")));
    let unknown = provider.functions.iter().filter(|(_, function)| function.return_type.is_none()).count();
    let unknown = (unknown > 0).then(|| {
        format!("Left out, for want of a signature in the schema: {}.", counted(unknown, "provider function"))
    });
    unserved.into_iter().chain(unknown).reduce(|first, second| format!("{first} {second}"))
}

/// The first few renames, and where the rest are.
fn first_renames(all: &[String]) -> Vec<String> {
    let (shown, rest) = all.split_at(all.len().min(RENAMES_SHOWN));
    let more = (!rest.is_empty()).then(|| format!("{} more renames are listed in {RENAMES}.", rest.len()));
    shown.iter().cloned().chain(more).collect()
}
