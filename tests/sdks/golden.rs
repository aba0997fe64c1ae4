//! Small projects that use most of the templates.
//!
//! Each folder of `tests/golden` has an `upstream.outline`, and may have `overrides.toml`, `facts.json` and `docs`.

use std::fs;
use std::path::{Path, PathBuf};

use crate::language::Language;
use crate::repo::{Recipe, Repo, once, run, tfbridge};
use crate::{outline, support};

fn projects() -> Vec<(PathBuf, Repo)> {
    let folders = fs::read_dir(support::repo("tests/golden")).unwrap().map(|entry| entry.unwrap().path());
    let mut projects: Vec<_> = folders.map(|folder| (folder.clone(), project(&folder))).collect();
    projects.sort_by(|a, b| a.0.cmp(&b.0));
    projects
}

fn project(folder: &Path) -> Repo {
    let label = format!("golden-{}", folder.file_name().unwrap().display());
    let read = |name| fs::read_to_string(folder.join(name));
    let repo = Repo::scaffold(&label, || {
        let mut arguments = vec!["acme/mill@1.0.0".to_owned()];
        if folder.join("docs").exists() {
            arguments.extend(["--docs".to_owned(), folder.join("docs").display().to_string()]);
        }
        let schema = outline::schema("mill", &read("upstream.outline").unwrap(), &|name| format!("About `{name}`."));
        Recipe { schema, arguments, overrides: read("overrides.toml").unwrap_or_default() }
    });
    if let Ok(facts) = read("facts.json") {
        once(&format!("facts/{label}"), |_| {
            fs::write(repo.dir.join(".tfbridge/upstream-facts.json"), facts).unwrap();
            run(tfbridge().args(["regenerate", "--allow-breaking", "-C"]).arg(&repo.dir));
        });
    }
    repo
}

pub fn golden_projects_compile<L: Language>() {
    L::compile(&projects().into_iter().map(|(_, repo)| repo).collect::<Vec<_>>());
}
