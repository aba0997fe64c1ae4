//! Which parts of the source may use which.

use std::fs;
use std::path::Path;

use regex::Regex;
use walkdir::WalkDir;

/// The path of each source file's module, such as `["cli", "new", "ask"]`, and its code without comments.
fn modules() -> Vec<(Vec<String>, String)> {
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let files = WalkDir::new(&src).into_iter().map(|entry| entry.unwrap().into_path());
    let module = |file: &Path| {
        let path = file.strip_prefix(&src).unwrap().with_extension("");
        let parts = path.iter().map(|part| part.to_str().unwrap().to_owned()).filter(|part| part != "mod");
        let text = fs::read_to_string(file).unwrap();
        (
            parts.collect(),
            text.lines().filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n"),
        )
    };
    files.filter(|file| file.extension().is_some_and(|extension| extension == "rs")).map(|file| module(&file)).collect()
}

/// The modules directly below `layer` that the code of `module` names.
fn used_in(layer: &str, module: &[String], code: &str) -> Vec<String> {
    let parent = "super::".repeat(module.len() - 1);
    let paths = Regex::new(&format!(r"[^:](?:crate::{layer}::|{parent})(\w+|\{{[^;]*)")).unwrap();
    let first_parts = Regex::new(r"(?:^|[{,]\s*)(\w+)").unwrap();
    let lists = paths.captures_iter(code).map(|found| found.get(1).unwrap().as_str());
    lists.flat_map(|list| first_parts.captures_iter(list).map(|found| found[1].to_owned())).collect()
}

#[test]
fn no_command_imports_another() {
    let modules = modules();
    let is_command =
        |(path, code): &&(Vec<String>, String)| path[0] == "cli" && path.len() == 2 && code.contains("pub fn run(");
    let commands: Vec<_> = modules.iter().filter(is_command).map(|(path, _)| &path[1]).collect();
    assert!(commands.len() >= 8, "{commands:?}");
    let mut seen = 0;
    for (path, code) in modules.iter().filter(|(path, _)| path.len() > 1 && ["cli", "ops"].contains(&&*path[0])) {
        for used in used_in(&path[0], path, code) {
            assert!(used == path[1] || !commands.contains(&&used), "{} uses `{used}`", path.join("::"));
            seen += 1;
        }
    }
    assert!(seen > commands.len(), "the imports were not found");
}

#[test]
fn only_the_command_line_prints_and_only_acquire_and_migrate_run_programs() {
    let rules = [
        (r"crate::cli|clap::Args|print(ln)?!|io::std(out|err)\(", &["cli"][..]),
        (r"crate::ops", &["cli", "ops"]),
        (r"Command::new\(", &["ops::acquire", "ops::migrate"]),
    ];
    let modules = modules();
    for (pattern, homes) in rules {
        let pattern = Regex::new(pattern).unwrap();
        for (path, code) in modules.iter().filter(|(path, _)| path.last().unwrap() != "tests") {
            let name = path.join("::");
            let is_home = homes.iter().any(|home| name.starts_with(home));
            assert!(is_home || !pattern.is_match(code), "{name} has {pattern}, which belongs in {homes:?}");
        }
    }
}
