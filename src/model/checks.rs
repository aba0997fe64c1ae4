//! The faults in a config that show only once the entities are built.

use std::collections::HashMap;

use super::names::is_identifier;
use super::rules::Rules;
use super::{Entity, Field, Package, Token};
use crate::error::{Error, Result};
use crate::project::{EntityOverride, Project};

/// An error for each of an entity's own keys that names an attribute which cannot serve.
pub fn settings_faults(rules: &Rules, settings: &EntityOverride, entity: &Entity) -> Vec<Error> {
    let name = &entity.terraform_name;
    let attribute = |key, wanted: fn(&EntityOverride) -> &Option<String>, fits: fn(&Field) -> bool, kind: &str| {
        let mut fitting = entity.fields.iter().filter(|field| fits(field)).map(|field| field.terraform_name.as_str());
        match wanted(settings) {
            Some(attribute) if !fitting.clone().any(|name| name == attribute) => Some(
                Error::new(format!("`{name}` has no top-level {kind} `{attribute}`"))
                    .at(rules.place(name, key, |settings| wanted(settings).is_some()))
                    .nearest(attribute, &mut fitting)
                    .hint("name another attribute, or delete the key"),
            ),
            _ => None,
        }
    };
    let id = attribute("id", |settings| &settings.id, Field::can_be_id, "string or number, other than a secret, named");
    let auto_name = attribute(
        "auto-name-property",
        |settings| &settings.auto_name_property,
        Field::can_be_auto_named,
        "string input",
    );
    let class = match &settings.csharp_name {
        Some(class) if !is_identifier(class) => Some(
            Error::new(format!("`{class}` cannot be a C# class"))
                .at(rules.place(name, "csharp-name", |settings| settings.csharp_name.is_some()))
                .hint("use letters, digits and `_`, and no digit first"),
        ),
        _ => None,
    };
    [id, auto_name, class].into_iter().flatten().collect()
}

/// Modules are folders, so two must differ in more than case.
pub fn check_module_case(project: &Project, package: &Package) -> Result<()> {
    let mut seen: HashMap<String, &str> = HashMap::new();
    let tokens = package.resources.iter().map(|it| &it.token).chain(package.functions.iter().map(|it| &it.token));
    for module in tokens.flat_map(Token::modules) {
        let first = *seen.entry(module.to_ascii_lowercase()).or_insert(module);
        if first != module {
            return Err(Error::new(format!("the modules `{first}` and `{module}` differ only in case"))
                .at(project.config.place(&["modules", module]))
                .hint("spell them alike, or rename one"));
        }
    }
    Ok(())
}
