//! The Go SDK: a package per module, and in it a file per resource or function with the types that it owns.

mod app;
mod comment;
mod enums;
mod fields;
mod forms;
mod members;
mod names;
mod program;
mod resource;
mod signature;
mod types;
mod view;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use ahash::HashMap;
use include_dir::{Dir, include_dir};
use serde::Serialize;
use serde_json::{Value, json};

use self::forms::Forms;
use self::names::{CONFIG, Names};
use crate::emit::go_module;
use crate::error::Result;
use crate::model::program::Program;
use crate::model::{Doc, Mention, Metadata, Package, Token, TypeId, Usage};
use crate::plan::{Output, PlannedFile};
use crate::sdk::app::{App, Local};
use crate::sdk::file_names::FileNames;
use crate::sdk::language::{Build, Input, Language, Sdk};
use crate::sdk::listing::{Layout, Listing};
use crate::sdk::modules::modules;
use crate::sdk::names::{Key, Name};
use crate::sdk::plugin_record::PluginRecord;
use crate::sdk::text::quoted;
use crate::templates::{GENERATED, Templates};

static SOURCES: Dir = include_dir!("$CARGO_MANIFEST_DIR/sdk-templates/go");
static TEMPLATES: LazyLock<Templates> = LazyLock::new(|| Templates::load(&SOURCES));

/// Pulumi's runtime takes versions in this module's type.
const SEMVER: (&str, &str) = ("github.com/blang/semver", "v3.5.1+incompatible");

pub struct GoLanguage;

impl Language for GoLanguage {
    fn name(&self) -> &'static str {
        "go"
    }

    fn label(&self) -> &'static str {
        "Go"
    }

    /// A major version changes the import path by Go's own rule, which is no change of name.
    fn package_name(&self, meta: &Metadata) -> String {
        let major = if meta.version.major >= 2 { format!("/v{}", meta.version.major) } else { String::new() };
        format!("{}/go/{}", meta.go_sdk_module.strip_suffix(&major).unwrap_or(&meta.go_sdk_module), meta.go_package)
    }

    fn install(&self, meta: &Metadata) -> (&'static str, String) {
        ("go get", meta.go_import_path())
    }

    fn schema_settings(&self, meta: &Metadata) -> (&'static str, Value) {
        let settings = json!({
            "generateExtraInputTypes": true,
            "generateResourceContainerTypes": true,
            "importBasePath": meta.go_import_path(),
            "liftSingleValueMethodReturns": true,
            "respectSchemaVersion": true,
            "rootPackageName": meta.go_package,
        });
        ("go", settings)
    }

    fn read_schema_settings(&self, settings: &Value, meta: &mut Metadata) {
        if let Some((module, package)) = settings["importBasePath"].as_str().and_then(|path| path.rsplit_once("/go/")) {
            meta.go_sdk_module = crate::gomod::without_major(module).to_owned();
            meta.go_package = package.to_owned();
        }
    }

    fn build(&self) -> Build {
        Build { version: "1.26", feature: "go:1", has_archive: false, ignored: &[] }
    }

    fn templates(&self) -> &'static Templates {
        &TEMPLATES
    }

    fn sdk<'a>(&self, input: Input<'a>) -> Box<dyn Sdk + 'a> {
        Box::new(Go::new(input))
    }

    fn app(&self, program: &Program, name: &str, locals: Vec<Local>) -> App {
        app::write(program, name, locals)
    }
}

struct Go<'a> {
    package: &'a Package,
    usage: Arc<Usage>,
    forms: Vec<Forms>,
    names: Names<'a>,
    root: Folder,
    modules: BTreeMap<&'a str, Folder>,
    /// The index of each function, by its name in the schema.
    functions: HashMap<&'a str, usize>,
}

/// A Go package.
struct Folder {
    /// Relative to the project.
    path: String,
    import: String,
    package: String,
}

impl Folder {
    fn below(&self, folder: &str, module: &str) -> Self {
        Self {
            path: format!("{}/{folder}", self.path),
            import: format!("{}/{folder}", self.import),
            package: names::package_name(module),
        }
    }
}

impl<'a> Go<'a> {
    fn new(Input { package, usage, namer }: Input<'a>) -> Self {
        let meta = &package.meta;
        let root = Folder {
            path: format!("sdk/go/{}", meta.go_package),
            import: meta.go_import_path(),
            package: meta.go_package.clone(),
        };
        let all = modules(package);
        let mut modules = BTreeMap::from([(CONFIG, root.below(CONFIG, CONFIG))]);
        let mut taken: Vec<_> = all.iter().map(|_| FileNames::default()).collect();
        for module in &all[1..] {
            let (parent, name) = (modules.get(all[module.parent].name).unwrap_or(&root), module.last_level());
            let folder = parent.below(&taken[module.parent].claim(&name.to_ascii_lowercase()), name);
            modules.insert(module.name, folder);
        }
        let forms = forms::forms(package);
        let functions =
            package.functions.iter().enumerate().map(|(index, it)| (it.token.name.as_str(), index)).collect();
        Self { package, names: Names::new(namer, &usage, &forms), usage, forms, root, modules, functions }
    }

    fn folder(&self, module: &str) -> &Folder {
        self.modules.get(module).unwrap_or(&self.root)
    }

    fn spelled<'d>(&self, doc: &'d Doc) -> Cow<'d, str> {
        doc.spelled(|mention| match (mention, self.functions.get(mention.name())) {
            (Mention::Function(_), Some(&index)) => self.names.functions[index].to_string(),
            _ => names::exported(mention.name()).into_owned(),
        })
    }

    /// The files that do not depend on any resource.
    fn frame(&self) -> Vec<PlannedFile<'_>> {
        #[derive(Serialize)]
        struct Identity<'a> {
            name: &'a str,
            version: String,
            download_url: String,
        }
        let meta = &self.package.meta;
        let identity = || Identity {
            name: &meta.name,
            version: meta.version.to_string(),
            download_url: quoted(meta.plugin_download_url.as_deref().unwrap_or_default()),
        };
        let root = &self.root.path;
        let mut files = vec![
            go_module::sdk(meta, &[SEMVER]).expect("the required versions are constants"),
            PlannedFile::generated(format!("{root}/pulumi-plugin.json"), || PluginRecord::new(meta).render()),
            PlannedFile::streamed(format!("{root}/doc.go"), |out| {
                self.render("doc", Token::ROOT, &meta.name, &[], &[], out)
            }),
            PlannedFile::generated(format!("{root}/internal/plugin.go"), move || {
                TEMPLATES.render("plugin", &identity())
            }),
        ];
        for source in SOURCES.get_dir("internal").into_iter().flat_map(Dir::files) {
            let name = source.path().file_name().unwrap_or_default().to_string_lossy();
            let render = || Ok([b"// ", GENERATED.as_bytes(), b"\n\n", source.contents()].concat());
            files.push(PlannedFile::generated(format!("{root}/internal/{name}"), render));
        }
        files
    }
}

impl Layout for Go<'_> {
    const EXTENSION: &'static str = "go";
    const RESERVED: &'static str = "doc";

    fn folder_path(&self, module: &str) -> &str {
        &self.folder(module).path
    }

    fn render_types(&self, module: &str, types: &[TypeId], out: &mut Output) -> Result<()> {
        self.render("types", module, (), &[], types, out)
    }
}

impl Sdk for Go<'_> {
    fn files(&self) -> Vec<PlannedFile<'_>> {
        let Package { provider, resources, functions, config, config_types, .. } = self.package;
        let mut listing = Listing::new(self, self.frame());
        listing.add(Token::ROOT, "provider", &provider.types, |types, out| self.render_resource(None, types, out));
        if !config.is_empty() {
            listing.add(CONFIG, "config", &[], |_, out| self.render_config(out));
        }
        if !config_types.is_empty() {
            listing.add(CONFIG, "types", config_types, |types, out| self.render_types(CONFIG, types, out));
        }
        for (index, it) in resources.iter().enumerate() {
            let stem = names::file_stem(&it.token.name);
            listing.add(&it.token.module, &stem, &it.types, move |types, out| {
                self.render_resource(Some(index), types, out)
            });
        }
        for (index, it) in functions.iter().enumerate() {
            let stem = names::file_stem(&it.token.name);
            listing.add(&it.token.module, &stem, &it.types, move |types, out| self.render_function(index, types, out));
        }
        for module in modules(self.package) {
            let (name, enums) = (module.name, module.enums(self.package).collect::<Vec<_>>());
            if !enums.is_empty() {
                listing.add(name, "enums", &[], move |_, out| self.render_enums(name, &enums, out));
            }
        }
        listing.finish()
    }

    fn program(&self, program: &Program) -> String {
        program::print(program, &[self])
    }

    fn names(&self) -> Vec<(Key, Name)> {
        self.names.entries()
    }

    fn renames(&self) -> Vec<String> {
        let package = self.package;
        let mut renames = self.names.renames(package);
        for (module, folder) in self
            .modules
            .iter()
            .filter(|(module, it)| !it.import.ends_with(&module.to_ascii_lowercase()) || it.package.ends_with('_'))
        {
            renames.push(format!(
                "In Go, the module `{module}` is the package `{}` at `{}`.",
                folder.package, folder.import
            ));
        }
        renames.extend(self.names.members.fields.exceptions().map(|(parent, property, field)| {
            format!("In Go, `{}.{}` is the field `{field}`.", self.names.of_struct(parent), property.name)
        }));
        renames
    }
}
