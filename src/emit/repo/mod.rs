//! The repo around the plugin and the SDKs: its build, workflows, notices, first docs and example.

mod escape;
mod index_page;
mod settings;
mod view;

use std::sync::{Arc, LazyLock};

use include_dir::{Dir, include_dir};

use crate::error::Result;
use crate::json;
use crate::model::Package;
use crate::plan::PlannedFile;
use crate::project::{Project, Runtime};
use crate::sdk::Sdks;
use crate::templates::{GENERATED, Templates};
use index_page::IndexPage;
use view::Repo;

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/templates/repo");
static TEMPLATES: LazyLock<Templates> = LazyLock::new(|| Templates::load(&FILES));

/// The build program. Its Go is the same in every project.
const BUILD_PROGRAM: &str = "tools/build";
pub const EXAMPLE: &str = "examples/basic/Pulumi.yaml";
const EXAMPLE_TEMPLATE: &str = "example.yaml";
pub const REGISTRY_PAGE: &str = "docs/_index.md";

/// Paths and their templates.
const ALWAYS: [(&str, &str); 5] = [
    ("Makefile", "Makefile"),
    ("NOTICE", "NOTICE"),
    (".github/workflows/build.yml", "workflows/build.yml"),
    (".github/workflows/release.yml", "workflows/release.yml"),
    ("tools/install-tfbridge.sh", "tools/install-tfbridge.sh"),
];
/// For a provider that has releases to follow, unlike a file or a checkout on this machine.
const BUMP: [(&str, &str); 2] = [
    (".github/workflows/upstream.yml", "workflows/upstream.yml"),
    ("tools/bump-upstream.sh", "tools/bump-upstream.sh"),
];
const SEEDED: [(&str, &str); 4] = [
    ("README.md", "README.md"),
    (".gitignore", "gitignore"),
    (".gitattributes", "gitattributes"),
    (EXAMPLE, EXAMPLE_TEMPLATE),
];

pub fn files<'a>(project: &'a Project, package: &'a Package, sdks: &'a Sdks) -> Result<Vec<PlannedFile<'a>>> {
    let repo = Arc::new(Repo::new(project, package));
    let template = |name: &'static str| {
        let repo = Arc::clone(&repo);
        move || TEMPLATES.render(name, &*repo)
    };
    let config = &project.config;
    let from_here =
        config.upstream.binary.is_some() || (config.plugin.runtime == Runtime::Linked && config.linked.path.is_some());
    let bump = BUMP.iter().filter(|_| !from_here);
    let mut files = Vec::new();
    files.extend(ALWAYS.iter().chain(bump).map(|&(path, name)| PlannedFile::generated(path, template(name))));
    files.extend(SEEDED.map(|(path, name)| PlannedFile::seeded(path, template(name))));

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
        PlannedFile::generated(REGISTRY_PAGE, move || {
            let yaml = TEMPLATES.render(EXAMPLE_TEMPLATE, &*repo)?;
            TEMPLATES
                .render("index.md", &IndexPage::new(&repo, project, package, sdks, &String::from_utf8_lossy(&yaml)))
        }),
    ]);
    Ok(files)
}
