//! Keeps the config in step with the guesses about credentials, as upstream moves.

use toml_edit::{InlineTable, Item, Table, TableLike};

use crate::error::Result;
use crate::model::{self, Credential, Package, Section, Unmatched};
use crate::project::Project;

/// The keys that lead to the override of a guess.
fn keys(guess: &Credential) -> Vec<&str> {
    match guess.section {
        Section::Provider => vec![guess.section.key(), "properties", &guess.path],
        section => vec![section.key(), &guess.terraform_name, "properties", &guess.path],
    }
}

/// tfbridge 0.1 wrote its guesses into the config, and a user undid one by deleting its line.
///
/// In a project of that format, this sets `secret = false` on each guess that has no line. Returns those values.
pub fn keep_undone(project: &mut Project) -> Result<Vec<String>> {
    if !project.is_stored_as_format1() || !project.config.guesses_secrets() {
        return Ok(Vec::new());
    }
    let config = project.config.clone();
    project.config.set("package", "guess-secrets", false)?;
    let without_guesses = model::build(project, Unmatched::Ignore)?;
    project.config = config;
    let mut undone = model::credentials(&project.snapshot.provider);
    undone.retain(|guess| guess.is_secret_in(&without_guesses) == Some(false));
    if !undone.is_empty() {
        project.config.edit(|file| undone.iter().for_each(|guess| undo(file.as_table_mut(), &keys(guess))))?;
    }
    Ok(undone.iter().map(Credential::label).collect())
}

/// Sets `secret = false` in the table at `keys`, adding the tables that are missing.
fn undo(table: &mut dyn TableLike, keys: &[&str]) {
    let [key, rest @ ..] = keys else {
        table.entry("secret").or_insert(toml_edit::value(false));
        return;
    };
    if !table.contains_key(key) {
        let mut parent = Table::new();
        parent.set_implicit(true);
        table.insert(key, if rest.is_empty() { toml_edit::value(InlineTable::new()) } else { Item::Table(parent) });
    }
    if let Some(below) = table.get_mut(key).and_then(Item::as_table_like_mut) {
        undo(below, rest);
    }
}

/// Deletes each line that only confirms or undoes one of the `old` guesses, where upstream has dropped the value.
///
/// tfbridge 0.1 wrote such lines itself. Returns the values whose lines were deleted.
pub fn delete_dead_lines(project: &mut Project, old: &[Credential]) -> Result<Vec<String>> {
    let gone: Vec<_> = old.iter().filter(|guess| !guess.exists_in(&project.snapshot.provider)).collect();
    let mut deleted = Vec::new();
    if !gone.is_empty() && project.config.guesses_secrets() {
        project.config.edit(|file| {
            deleted.extend(gone.iter().filter(|guess| delete(file.as_table_mut(), &keys(guess))).map(|it| it.label()));
        })?;
    }
    Ok(deleted)
}

/// Deletes the table at `keys` if `secret` is its only key, and then each table above it that is left empty.
fn delete(table: &mut dyn TableLike, keys: &[&str]) -> bool {
    let [key, rest @ ..] = keys else { return table.len() == 1 && table.remove("secret").is_some() };
    let Some(below) = table.get_mut(key).and_then(Item::as_table_like_mut) else { return false };
    let deleted = delete(below, rest);
    if deleted && below.iter().next().is_none() {
        table.remove(key);
    }
    deleted
}

/// The values that a guess makes secret in `package`, and that are not among the `old` guesses.
pub fn new_secrets(project: &Project, package: &Package, old: &[Credential]) -> Vec<String> {
    let guesses = model::credentials(&project.snapshot.provider).into_iter();
    let new = guesses.filter(|guess| !old.contains(guess) && guess.is_secret_in(package) == Some(true));
    new.map(|guess| guess.label()).collect()
}
