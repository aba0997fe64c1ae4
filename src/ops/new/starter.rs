//! The lines that a new `tfbridge.toml` gets from a look at the provider.

use crate::error::Result;
use crate::model::{self, Credential, Package, Saving, Unmatched};
use crate::project::{Language, Overrides, Project};
use crate::text::counted;

/// A nested type takes some 14 KB of Go, so this many come near the 500 MiB that a Go module may have.
const MOST_TYPES_FOR_GO: usize = 30_000;

/// Adds suggestions to the config, as comments. Returns the package, and lines for the summary.
///
/// With `take_modules`, the suggested modules are no comment.
pub fn advise(project: &mut Project, take_modules: bool) -> Result<(Package, Vec<String>)> {
    let provider = &project.snapshot.provider;
    let credentials = model::credentials(provider);
    let modules = model::module_suggestions(provider);
    if take_modules && !modules.is_empty() {
        project.config.append(&format!("\n{}", modules_table(&modules)))?;
    }
    let mut package = model::build(project, Unmatched::Refuse)?;
    let mut savings = model::sharing_suggestions(&package);
    let mut advice = Vec::new();
    if package.types.len() > MOST_TYPES_FOR_GO && package.meta.languages.contains(&Language::Go) && !savings.is_empty()
    {
        let title = "# Equal nested types of these are shared, since the Go SDK would be too large to publish.";
        project.config.append(&format!("\n{title}\n{}", sharing_tables(&savings)))?;
        advice.push(format!("`share-types` removes {} nested types, to fit Go's size limit.", saved(&savings)));
        savings.clear();
        package = model::build(project, Unmatched::Refuse)?;
    }
    let suggested_modules = if take_modules { String::new() } else { module_lines(&modules) };
    project.config.append(&(secret_lines(&credentials) + &sharing_lines(&savings) + &suggested_modules))?;

    if !credentials.is_empty() {
        let count = counted(credentials.len(), "value");
        advice
            .push(format!("Made secret: {count} named like credentials but not marked sensitive. See tfbridge.toml."));
    }
    if !savings.is_empty() {
        let saved = saved(&savings);
        advice.push(format!("`share-types` would remove {saved} nested types, but changes names: see tfbridge.toml."));
    }
    let count = counted(modules.len(), "module");
    advice.extend(match (take_modules, modules.is_empty()) {
        (true, true) => Some("The names suggest no modules, so the package has none.".to_owned()),
        (true, false) => Some(format!("tfbridge.toml has {count} that the names suggest.")),
        (false, false) => {
            Some(format!("tfbridge.toml suggests {count}, which `new --modules` takes; decide before you publish."))
        }
        (false, true) => None,
    });
    Ok((package, advice))
}

fn secret_lines(credentials: &[Credential]) -> String {
    if credentials.is_empty() {
        return String::new();
    }
    let mut overrides = Overrides::default();
    for Credential { section, terraform_name, path } in credentials {
        overrides.property(*section, terraform_name, path).secret = Some(false);
    }
    let title = "# Named like credentials, and so made secret. To undo a guess, uncomment its line and its table.";
    format!("\n{title}\n{}", commented(&overrides.to_toml()))
}

fn commented(toml: &str) -> String {
    toml.lines().filter(|line| !line.is_empty()).flat_map(|line| ["# ", line, "\n"]).collect()
}

fn saved(savings: &[Saving]) -> usize {
    savings.iter().map(|saving| saving.types - saving.shapes).sum()
}

fn sharing_lines(savings: &[Saving]) -> String {
    if savings.is_empty() {
        return String::new();
    }
    let title =
        "# Many nested types of these are equal. Sharing them makes the SDKs far smaller, but changes type names.";
    format!("\n{title}\n{}", commented(&sharing_tables(savings)))
}

fn sharing_tables(savings: &[Saving]) -> String {
    let table = |Saving { section, terraform_name, types, shapes }: &Saving| {
        format!("[{}]\nshare-types = true # {types} types become {shapes}\n", section.table(terraform_name))
    };
    savings.iter().map(table).collect()
}

fn module_lines(modules: &[(String, String)]) -> String {
    if modules.is_empty() {
        return String::new();
    }
    let title = "# Modules that the names suggest. They change tokens and imports; stacks follow through aliases.";
    format!("\n{title}\n{}", commented(&modules_table(modules)))
}

fn modules_table(modules: &[(String, String)]) -> String {
    let lines = modules.iter().map(|(module, prefix)| format!("{module} = [\"{prefix}\"]\n"));
    lines.fold("[modules]\n".to_owned(), |table, line| table + &line)
}
