//! The lines that a new `tfbridge.toml` gets from a look at the provider.

use std::fmt::Write;

use toml_edit::Key;

use crate::error::Result;
use crate::model::{self, Credential, Package, Saving, Section, Unmatched};
use crate::project::Project;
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

fn table(section: Section, terraform_name: &str) -> String {
    match section {
        Section::Provider => section.key().to_owned(),
        Section::Resources | Section::DataSources => {
            format!("{}.{}", section.key(), Key::new(terraform_name).display_repr())
        }
    }
}

pub fn secret_lines(credentials: &[Credential]) -> String {
    let mut text = String::new();
    if !credentials.is_empty() {
        text.push_str("\n# Named like credentials, but not marked sensitive in the schema. Delete the line of one that is no secret.");
    }
    for group in credentials.chunk_by(|a, b| (a.section, &a.terraform_name) == (b.section, &b.terraform_name)) {
        let _ = writeln!(text, "\n[{}.properties]", table(group[0].section, &group[0].terraform_name));
        for credential in group {
            let _ = writeln!(text, "{} = {{ secret = true }}", Key::new(&credential.path).display_repr());
        }
    }
    text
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
            table(*section, terraform_name)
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
