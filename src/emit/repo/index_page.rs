//! `docs/_index.md`, the package's first page in Pulumi's registry.

use serde::Serialize;

use super::escape;
use super::view::Repo;
use crate::model::{Package, Property, Type};
use crate::project::Project;
use crate::sdk::Sdks;

/// Settings nested deeper than this are left to the API reference.
const SETTING_DEPTH: usize = 3;

#[derive(Serialize)]
pub struct IndexPage<'a> {
    #[serde(flatten)]
    repo: &'a Repo<'a>,
    /// YAML, as is `front_description`.
    front_title: String,
    front_description: String,
    overview: String,
    chooser: String,
    programs: Vec<Program>,
    settings: Vec<Setting>,
}

#[derive(Serialize)]
struct Program {
    language: &'static str,
    code: String,
}

#[derive(Serialize)]
struct Setting {
    name: String,
    kind: String,
    description: String,
}

impl<'a> IndexPage<'a> {
    pub fn new(repo: &'a Repo<'a>, project: &Project, package: &Package, sdks: &Sdks, yaml_example: &str) -> Self {
        let meta = &package.meta;
        let mut programs = Vec::new();
        if let Some(example) = &repo.example {
            if let Some(resource) = example.resource {
                programs
                    .extend(sdks.iter().map(|(language, sdk)| Program::new(language.fence(), &sdk.example(resource))));
            }
            programs.push(Program::new("yaml", yaml_example));
        }
        let languages: Vec<_> = programs.iter().map(|program| program.language).collect();
        let mut settings = Vec::new();
        list_settings(package, &package.provider.properties, "", SETTING_DEPTH, &mut settings);
        Self {
            repo,
            front_title: escape::yaml(&escape::line(&meta.display_name)),
            front_description: escape::yaml(&escape::line(&meta.description)),
            overview: escape::markdown(project.snapshot.docs.index.description.as_deref().unwrap_or_default()),
            chooser: format!("{{{{< chooser language \"{}\" >}}}}", languages.join(",")),
            programs,
            settings,
        }
    }
}

impl Program {
    fn new(language: &'static str, code: &str) -> Self {
        Self { language, code: code.trim_end().to_owned() }
    }
}

fn list_settings(package: &Package, properties: &[Property], parent: &str, depth: usize, out: &mut Vec<Setting>) {
    for property in properties.iter().filter(|property| property.input) {
        let name = format!("{parent}{}", property.name);
        let mut kind = type_name(&property.ty);
        for (applies, word) in [(property.required_input, ", required"), (property.secret, ", secret")] {
            kind.extend(applies.then_some(word));
        }
        let mut description = property.doc.spelled(|mention| mention.name().to_owned()).into_owned();
        if !property.env.is_empty() {
            description += &format!("\n\nRead from `{}` if not set.", property.env.join("` or `"));
        }
        if property.deprecation.is_some() {
            description.insert_str(0, "**Deprecated.**\n\n");
        }
        out.push(Setting { name: name.clone(), kind, description: escape::markdown_cell(&description) });
        if let Some(id) = property.ty.object().filter(|_| depth > 1) {
            let parent = format!("{name}{}.", element_path(&property.ty));
            list_settings(package, &package[id].properties, &parent, depth - 1, out);
        }
    }
}

/// The way to an element, as `pulumi config set --path` spells it.
fn element_path(ty: &Type) -> String {
    match ty {
        Type::List(element) => format!("[0]{}", element_path(element)),
        Type::Map(element) => format!(".KEY{}", element_path(element)),
        _ => String::new(),
    }
}

fn type_name(ty: &Type) -> String {
    match ty {
        Type::Bool => "boolean".to_owned(),
        Type::Integer => "integer".to_owned(),
        Type::Number => "number".to_owned(),
        Type::String => "string".to_owned(),
        Type::Any => "any".to_owned(),
        Type::Object(_) => "object".to_owned(),
        Type::List(element) => format!("list of {}", type_name(element)),
        Type::Map(element) => format!("map of {}", type_name(element)),
    }
}
