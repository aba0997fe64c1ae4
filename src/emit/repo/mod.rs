//! The repo around the plugin and the SDKs: its build, workflows, notices, first docs and example.

mod escape;
mod index_page;
mod settings;
mod view;

use std::sync::{Arc, LazyLock};

use include_dir::{Dir, include_dir};

use crate::error::Result;
use crate::json;
use crate::model::{Metadata, Package, Repository};
use crate::plan::PlannedFile;
use crate::project::{Language, Project, Runtime};
use crate::sdk::Sdks;
use crate::templates::{GENERATED, Templates};
use crate::text::shell_word;
use index_page::IndexPage;
use view::Repo;

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/templates/repo");
static TEMPLATES: LazyLock<Templates> = LazyLock::new(|| Templates::load(&FILES));

/// The build program. Its Go is the same in every project.
const BUILD_PROGRAM: &str = "tools/build";
pub const EXAMPLE: &str = "examples/basic/Pulumi.yaml";
const EXAMPLE_TEMPLATE: &str = "example.yaml";
pub const REGISTRY_PAGE: &str = "docs/_index.md";
const INSTALLATION_PAGE: &str = "docs/installation-configuration.md";
const INSTALLER: &str = "tools/install-tfbridge.sh";
const BUMP_SCRIPT: &str = "tools/bump-upstream.sh";

/// Paths and their templates.
const SEEDED: [(&str, &str); 4] = [
    ("README.md", "README.md"),
    (".gitignore", "gitignore"),
    (".gitattributes", "gitattributes"),
    (EXAMPLE, EXAMPLE_TEMPLATE),
];

pub fn files<'a>(project: &'a Project, package: &'a Package, sdks: &'a Sdks) -> Result<Vec<PlannedFile<'a>>> {
    let repo = Arc::new(Repo::new(project, package));
    let template = |name: String| {
        let repo = Arc::clone(&repo);
        move || TEMPLATES.render(&name, &*repo)
    };
    let config = &project.config;
    let from_here =
        config.upstream.binary.is_some() || (config.plugin.runtime == Runtime::Linked && config.linked.path.is_some());
    let mut files =
        Vec::from(["Makefile", "NOTICE"].map(|path| PlannedFile::generated(path, template(path.to_owned()))));
    let mut workflows = vec!["build", "release"];
    // A file or a checkout on this machine has no releases to follow.
    if !from_here {
        workflows.push("upstream");
        files.push(PlannedFile::generated(BUMP_SCRIPT, template(BUMP_SCRIPT.to_owned())));
    }
    files.extend(workflows.into_iter().map(|name| {
        PlannedFile::generated(
            format!(".github/workflows/{}{name}.yml", repo.prefix),
            template(format!("workflows/{name}.yml")),
        )
    }));
    files.push(PlannedFile::generated(INSTALLER, move || Ok(installer(project).into_bytes())));
    files.extend(module_fences(&package.meta));
    files.extend(SEEDED.map(|(path, name)| PlannedFile::seeded(path, template(name.to_owned()))));

    for file in FILES.get_dir(BUILD_PROGRAM).into_iter().flat_map(Dir::files) {
        let name = file.path().file_name().unwrap_or_default().display();
        files.push(PlannedFile::generated(format!("{BUILD_PROGRAM}/{name}"), || {
            Ok([format!("// {GENERATED}\n\n").as_bytes(), file.contents()].concat())
        }));
    }
    let container = settings::dev_container(&repo, &package.meta);
    files.extend([
        PlannedFile::generated(format!("{BUILD_PROGRAM}/project.json"), || {
            json::pretty(&settings::build(project, &package.meta))
        }),
        PlannedFile::generated(".devcontainer/devcontainer.json", move || json::pretty(&container)),
    ]);
    for (path, name) in [(REGISTRY_PAGE, "index.md"), (INSTALLATION_PAGE, "installation-configuration.md")] {
        let repo = Arc::clone(&repo);
        files.push(PlannedFile::generated(path, move || {
            let yaml = TEMPLATES.render(EXAMPLE_TEMPLATE, &*repo)?;
            TEMPLATES.render(name, &IndexPage::new(&repo, project, package, sdks, &String::from_utf8_lossy(&yaml)))
        }));
    }
    Ok(files)
}

/// The script that the Action and the hook use too, with its first two arguments filled in.
fn installer(project: &Project) -> String {
    let script = FILES.get_file(INSTALLER).and_then(|file| file.contents_utf8()).unwrap_or_default();
    let repository =
        shell_word(&Repository::clone_url(project.config.tfbridge.repository.as_deref().unwrap_or_default()));
    let arguments = format!("set -eu\nset -- {repository} {} \"$@\"\n", crate::VERSION);
    script.replacen('\n', &format!("\n# {GENERATED}\n"), 1).replacen("set -eu\n", &arguments, 1)
}

/// The Go module is all of `sdk/` but for folders that have a go.mod, so each other SDK gets one.
fn module_fences(meta: &Metadata) -> impl Iterator<Item = PlannedFile<'_>> {
    let has_go = meta.languages.contains(&Language::Go);
    meta.languages.iter().filter(move |&&language| has_go && language != Language::Go).map(|language| {
        let text = format!("// {GENERATED}\n\n// This file keeps its folder out of the Go SDK.\nmodule other\n");
        PlannedFile::generated(format!("sdk/{}/go.mod", language.name()), move || Ok(text.clone().into_bytes()))
    })
}
