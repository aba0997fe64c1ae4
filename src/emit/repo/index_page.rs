//! The package's two pages in Pulumi's registry: `docs/_index.md` and `docs/installation-configuration.md`.

use std::collections::{BTreeMap, HashMap, HashSet};

use serde::Serialize;

use super::escape;
use super::view::Repo;
use crate::markdown::fenced;
use crate::model::{Field, Package, Property, Type};
use crate::project::Project;
use crate::sdk::{Sdks, yaml};
use crate::terraform::docs::variables_in;

/// Settings nested deeper than this are left to the API reference.
const SETTING_DEPTH: usize = 3;

#[derive(Serialize)]
pub struct IndexPage<'a> {
    #[serde(flatten)]
    repo: &'a Repo<'a>,
    /// YAML, as are the next three.
    front_title: String,
    front_description: String,
    setup_title: String,
    setup_description: String,
    overview: String,
    chooser: String,
    programs: Vec<Program>,
    settings: Vec<Setting>,
    has_variables: bool,
}

#[derive(Serialize)]
struct Program {
    language: &'static str,
    /// In its fence.
    code: String,
}

#[derive(Serialize)]
struct Setting {
    name: String,
    kind: String,
    /// The environment variables that supply it, as Markdown.
    variables: String,
    description: String,
}

impl<'a> IndexPage<'a> {
    pub fn new(repo: &'a Repo<'a>, project: &Project, package: &Package, sdks: &Sdks, yaml_example: &str) -> Self {
        let meta = &package.meta;
        let mut programs = repo.starter.as_ref().map(|it| sdks.programs(&it.program)).unwrap_or_default();
        // YAML's tab is the whole project file.
        programs.last_mut().into_iter().for_each(|(_, code)| yaml_example.clone_into(code));
        let programs: Vec<_> =
            programs.iter().map(|(language, code)| Program { language, code: fenced(language, code) }).collect();
        let languages: Vec<_> = programs.iter().map(|program| program.language).collect();
        let mut table = Table { package, variables: &project.snapshot.docs.variables, settings: Vec::new() };
        table.add(&package.provider.properties, &package.provider.upstream.fields, "", "", SETTING_DEPTH);
        let settings = table.settings;
        let title = escape::line(&meta.display_name);
        Self {
            repo,
            front_title: yaml::scalar(&title),
            front_description: yaml::scalar(&escape::line(&meta.description)),
            setup_title: yaml::scalar(&format!("{title} Installation & Configuration")),
            setup_description: yaml::scalar(&format!("How to install and configure the Pulumi package {title}.")),
            overview: escape::markdown(project.snapshot.docs.index.description.as_deref().unwrap_or_default()),
            chooser: format!("{{{{< chooser language \"{}\" >}}}}", languages.join(",")),
            programs,
            has_variables: settings.iter().any(|setting| !setting.variables.is_empty()),
            settings,
        }
    }
}

struct Table<'a> {
    package: &'a Package,
    /// Those that upstream's page gives, by Terraform path.
    variables: &'a BTreeMap<String, Vec<String>>,
    settings: Vec<Setting>,
}

impl Table<'_> {
    /// `parent` and `terraform_parent` are the paths of the properties' object, with a dot after them.
    fn add(&mut self, properties: &[Property], fields: &[Field], parent: &str, terraform_parent: &str, depth: usize) {
        let fields: HashMap<_, _> =
            fields.iter().filter(|field| !field.hidden).map(|field| (&field.name, field)).collect();
        for property in properties.iter().filter(|property| property.input) {
            let Some(field) = fields.get(&property.name) else { continue };
            let (name, path) =
                (format!("{parent}{}", property.name), format!("{terraform_parent}{}", field.terraform_name));
            let mut kind = type_name(&property.ty);
            let is_needed = property.required_input || (parent.is_empty() && self.package.needs_setting(property));
            for (applies, word) in [(is_needed, ", required"), (property.secret, ", secret")] {
                kind.extend(applies.then_some(word));
            }
            let mut description = property.doc.spelled(|mention| mention.name().to_owned()).into_owned();
            let upstream = self.variables.get(&path).into_iter().flatten().cloned().chain(variables_in(&description));
            let mut seen = HashSet::new();
            let variables = property.env.iter().cloned().chain(upstream).filter(|name| seen.insert(name.clone()));
            let variables =
                escape::markdown_cell(&variables.map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", "));
            if property.deprecation.is_some() {
                description.insert_str(0, "**Deprecated.**\n\n");
            }
            self.settings.push(Setting {
                name: name.clone(),
                kind,
                variables,
                description: escape::markdown_cell(&description),
            });
            if let (Some(id), Some(object), 2..) = (property.ty.object(), field.shape.object(), depth) {
                let parent = format!("{name}{}.", element_path(&property.ty));
                self.add(&self.package[id].properties, &object.fields, &parent, &format!("{path}."), depth - 1);
            }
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
