//! Small projects whose output is stored, so that a change to a template shows in review.
//!
//! Each folder of `tests/golden` has an `upstream.outline`, and may have `overrides.toml`, `facts.json` and `docs`.
//! Its `expected` folder has one text for each SDK and one for the rest. After a change that is meant, rewrite them:
//!
//! ```sh
//! UPDATE_GOLDEN=1 cargo test --test sdks golden_projects_are
//! ```

use std::collections::BTreeMap;
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use crate::language::Language;
use crate::repo::{Recipe, Repo, once, run, tfbridge};
use crate::{outline, support};

/// The config, which has this machine's path of the docs; what is the same in every project; and the hashes of the rest.
const LEFT_OUT: [&str; 7] = [
    "tfbridge.toml",
    "provider/internal/",
    "provider/hooks.go",
    "tools/build/",
    ".tfbridge/manifest",
    ".tfbridge/config.",
    "LICENSE",
];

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

/// The texts by their names. A file that an `earlier` project has too, byte for byte, is only named.
fn texts(repo: &Repo, earlier: &mut BTreeMap<String, String>) -> BTreeMap<String, String> {
    let mut texts: BTreeMap<_, String> = BTreeMap::new();
    let mut paths = repo.paths();
    paths.sort();
    for path in paths.into_iter().filter(|path| !LEFT_OUT.iter().any(|start| path.starts_with(start))) {
        let language = path.strip_prefix("sdk/").and_then(|rest| rest.split_once('/'));
        let text = texts.entry(format!("{}.txt", language.map_or("project", |it| it.0))).or_default();
        let content = without_our_version(&path, fs::read_to_string(repo.dir.join(&path)).unwrap());
        if earlier.get(&path) == Some(&content) {
            writeln!(text, "==> {path} <== as in an earlier project").unwrap();
        } else {
            write!(text, "==> {path} <==\n{content}").unwrap();
            earlier.insert(path, content);
        }
    }
    texts
}

/// So that a release of tfbridge changes no golden file.
fn without_our_version(path: &str, content: String) -> String {
    let names_it = ["tfbridge.lock", "tools/install-tfbridge.sh"].contains(&path);
    if names_it { content.replace(env!("CARGO_PKG_VERSION"), "VERSION") } else { content }
}

#[test]
fn golden_projects_are_as_stored() {
    let (projects, mut earlier) = (projects(), BTreeMap::new());
    assert!(!projects.is_empty());
    for (folder, repo) in projects {
        let (folder, texts) = (folder.join("expected"), texts(&repo, &mut earlier));
        if std::env::var_os("UPDATE_GOLDEN").is_some() {
            let _ = fs::remove_dir_all(&folder);
            fs::create_dir(&folder).unwrap();
            texts.iter().for_each(|(name, text)| fs::write(folder.join(name), text).unwrap());
        }
        assert_eq!(fs::read_dir(&folder).unwrap().count(), texts.len(), "{}", folder.display());
        for (name, text) in texts {
            let stored = fs::read_to_string(folder.join(&name)).unwrap_or_default();
            assert!(
                stored == text,
                "{} differs; if that is meant, run this test with UPDATE_GOLDEN=1\n{:.6000}",
                folder.join(&name).display(),
                similar::TextDiff::from_lines(&stored, &text).unified_diff().to_string()
            );
        }
    }
}

pub fn golden_projects_compile<L: Language>() {
    L::compile(&projects().into_iter().map(|(_, repo)| repo).collect::<Vec<_>>());
}
