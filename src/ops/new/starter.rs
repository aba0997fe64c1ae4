//! The lines that a new `tfbridge.toml` gets from a look at the provider.

use std::fmt::Write;

use crate::error::Result;
use crate::model::{self, Credential, Package, Saving, Unmatched};
use crate::project::{Overrides, Project};
use crate::text::counted;

/// Adds secrets and suggestions to the config. Returns the package that results, and lines for the summary.
pub fn advise(project: &mut Project) -> Result<(Package, Vec<String>)> {
    let provider = &project.snapshot.provider;
    let credentials = model::credentials(provider);
    let modules = model::module_suggestions(provider);
    project.config.append(&secret_lines(&credentials))?;
    let package = model::build(project, Unmatched::Refuse)?;
    // Comments only, so the package stands.
    let savings = model::sharing_suggestions(&package);
    project.config.append(&(sharing_lines(&savings) + &module_lines(&modules)))?;

    let mut advice = Vec::new();
    if !credentials.is_empty() {
        let count = counted(credentials.len(), "value");
        advice.push(format!("Made secret in tfbridge.toml: {count} named like credentials but not marked sensitive."));
    }
    if !savings.is_empty() {
        let saved: usize = savings.iter().map(|saving| saving.types - saving.shapes).sum();
        advice.push(format!("`share-types` would remove {saved} nested types, but changes names: see tfbridge.toml."));
    }
    if !modules.is_empty() {
        advice.push(format!("tfbridge.toml suggests {}; decide before you publish.", counted(modules.len(), "module")));
    }
    Ok((package, advice))
}

fn secret_lines(credentials: &[Credential]) -> String {
    if credentials.is_empty() {
        return String::new();
    }
    let mut overrides = Overrides::default();
    credentials.iter().for_each(|credential| credential.make_secret(&mut overrides));
    let comment = "# Named like credentials, but not marked sensitive. Delete the line of one that is no secret.";
    format!("\n{comment}{}", overrides.to_toml())
}

fn sharing_lines(savings: &[Saving]) -> String {
    let mut text = String::new();
    if !savings.is_empty() {
        text.push_str("\n# Many nested types of these are equal. Sharing them makes the SDKs far smaller, but changes type names.\n");
    }
    for Saving { section, terraform_name, types, shapes } in savings {
        let _ = writeln!(
            text,
            "# [{}]\n# share-types = true # {types} types become {shapes}",
            section.table(terraform_name)
        );
    }
    text
}

fn module_lines(modules: &[(String, String)]) -> String {
    let mut text = String::new();
    if !modules.is_empty() {
        text.push_str("\n# Modules that the names suggest. They change tokens and imports; stacks follow through aliases.\n# [modules]\n");
    }
    for (module, prefix) in modules {
        let _ = writeln!(text, "# {module} = [\"{prefix}\"]");
    }
    text
}
