//! The Java SDK: a package per module, and a file per class.

mod app;
mod classes;
mod coordinates;
mod functions;
mod javadoc;
mod names;
mod program;
mod project;
mod syntax;
mod types;
mod view;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::LazyLock;

use ahash::HashMap;
use include_dir::{Dir, include_dir};
use serde::Serialize;
use serde_json::{Value, json};

pub use self::coordinates::{JavaConfig, JavaCoordinates};
use self::names::{Class, Form, Names};
use crate::error::Result;
use crate::model::program::Program;
use crate::model::{Doc, EnumId, Mention, Metadata, Package, Parent};
use crate::plan::{Output, PlannedFile};
use crate::sdk::app::{App, Local};
use crate::sdk::language::{Build, Input, Language, Sdk};
use crate::sdk::names::{Key, Name};
use crate::templates::{Gap, Templates};

static SOURCES: Dir = include_dir!("$CARGO_MANIFEST_DIR/sdk-templates/java");
static TEMPLATES: LazyLock<Templates> = LazyLock::new(|| Templates::load(&SOURCES));

const FOLDER: &str = "sdk/java";

pub struct JavaLanguage;

impl Language for JavaLanguage {
    fn name(&self) -> &'static str {
        "java"
    }

    fn label(&self) -> &'static str {
        "Java"
    }

    fn is_default(&self) -> bool {
        false
    }

    fn package_name(&self, meta: &Metadata) -> String {
        meta.java.package.clone()
    }

    /// Neither Maven nor Gradle has a command that edits a build, so this only fetches what the build is to name.
    fn install(&self, meta: &Metadata) -> (&'static str, String) {
        ("mvn dependency:get", format!("-Dartifact={}:{}", meta.java.maven(), meta.version))
    }

    fn schema_settings(&self, meta: &Metadata) -> (&'static str, Value) {
        let (base, last) = meta.java.package.rsplit_once('.').unwrap_or_default();
        let mut packages: BTreeMap<_, _> = meta.java.packages.iter().map(|(key, it)| (key, it.as_str())).collect();
        packages.insert(&meta.name, last);
        let dependencies = json!({ "com.pulumi:pulumi": project::RUNTIME });
        // Pulumi's generator has no setting for the coordinates, and ignores this one.
        let maven = meta.java.maven();
        ("java", json!({ "basePackage": base, "dependencies": dependencies, "maven": maven, "packages": packages }))
    }

    fn read_schema_settings(&self, settings: &Value, meta: &mut Metadata) {
        meta.java.read_schema_settings(settings, &meta.name);
    }

    fn build(&self) -> Build {
        Build { version: "17", feature: "java:1", has_archive: true, ignored: &["/sdk/java/target/"] }
    }

    fn feature_options(&self) -> Value {
        json!({ "version": self.build().version, "installMaven": true })
    }

    fn templates(&self) -> &'static Templates {
        &TEMPLATES
    }

    fn sdk<'a>(&self, input: Input<'a>) -> Box<dyn Sdk + 'a> {
        Box::new(Java::new(input))
    }

    fn app(&self, program: &Program, name: &str, locals: Vec<Local>) -> App {
        app::write(program, name, locals)
    }
}

struct Java<'a> {
    package: &'a Package,
    names: Names<'a>,
    /// The index of each resource, by its name in the schema.
    resources: HashMap<&'a str, usize>,
}

/// What every source file's template is given.
#[derive(Serialize)]
struct File<'a, T> {
    root: &'a str,
    package: &'a str,
    name: &'a str,
    it: T,
}

impl<'a> Java<'a> {
    fn new(Input { package, usage, namer }: Input<'a>) -> Self {
        let resources = package.resources.iter().enumerate().map(|(at, it)| (it.token.name.as_str(), at)).collect();
        Self { package, names: Names::new(namer, &usage), resources }
    }

    fn spelled<'d>(&self, doc: &'d Doc) -> Cow<'d, str> {
        doc.spelled(|mention| match (mention, self.resources.get(mention.name())) {
            (Mention::Resource(_), Some(&at)) => self.names.class(Parent::Resource(at), Form::Main).name.to_owned(),
            _ => syntax::method_name(mention.name()).into_owned(),
        })
    }

    /// Renders the file of `class`.
    fn frame(
        &self,
        template: &'static str,
        Class { package, name }: Class,
        it: impl Serialize,
        gaps: &[Gap],
        out: &mut Output,
    ) -> Result<()> {
        TEMPLATES.frame(template, &File { root: &self.package.meta.java.package, package, name, it }, gaps, out)
    }
}

impl Sdk for Java<'_> {
    fn files(&self) -> Vec<PlannedFile<'_>> {
        let mut files = project::files(self);
        files.extend(self.names.classes.iter().map(|&(parent, form)| {
            PlannedFile::streamed(self.names.class(parent, form).path(), move |out| match (parent, form) {
                (Parent::Config, _) => self.render_config(out),
                (_, Form::Main) => self.render_resource(parent, out),
                _ => self.render_class(parent, form, out),
            })
        }));
        files.extend(self.names.function_classes().map(|(class, functions)| {
            PlannedFile::streamed(class.path(), move |out| self.render_functions(class, functions, out))
        }));
        files.extend(
            (0..self.package.enums.len()).map(EnumId).map(|id| {
                PlannedFile::streamed(self.names.enumeration(id).path(), move |out| self.render_enum(id, out))
            }),
        );
        files
    }

    fn program(&self, program: &Program) -> String {
        program::print(program, &[self])
    }

    fn names(&self) -> Vec<(Key, Name)> {
        let maven =
            (Key { role: "maven".to_owned(), ..Key::package() }, Name::configured(self.package.meta.java.maven()));
        self.names.entries().into_iter().chain([maven]).collect()
    }

    fn renames(&self) -> Vec<String> {
        self.names.renames()
    }
}
