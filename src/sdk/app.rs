//! A whole Pulumi project around a program, which uses the SDKs where they are generated.

use std::sync::Arc;

use super::language::Input;
use super::names::Namer;
use super::{LanguageId, yaml};
use crate::model::program::{Bound, Program};
use crate::model::{Package, Usage};
use crate::project::KeptNames;
use crate::text::shell_word;

/// A package of the program, and where its project is.
pub struct Linked<'a> {
    pub package: &'a Package,
    pub kept: &'a KeptNames,
    /// Relative to the program, with `/` between folders.
    pub root: String,
}

/// The same, for a language to make its SDK of.
pub struct Local<'a> {
    pub input: Input<'a>,
    pub root: &'a str,
    /// Whether the program has a step in it. The others only keep their places in the list.
    pub is_used: bool,
}

#[derive(Default)]
pub struct App {
    /// What follows `runtime:` in Pulumi.yaml, from the space or line break on.
    pub runtime: &'static str,
    /// Paths and texts: the source, and what makes it find the SDKs.
    pub files: Vec<(String, String)>,
    /// Whether that points at what `make sdk-NAME` builds, and not at the sources.
    pub needs_archives: bool,
    /// Commands that get the program what it needs to run. [`write`] fills them in.
    pub setup: Vec<String>,
}

/// The project `name` with all its files. No language is YAML.
pub fn write(language: Option<LanguageId>, program: &Program, name: &str, linked: &[Linked]) -> App {
    let packages: Vec<_> = linked.iter().map(|it| it.package).collect();
    let head = |runtime: &str| format!("name: {}\nruntime:{runtime}\n", yaml::scalar(name));
    let Some(language) = language else {
        let text = format!("{}\n{}", head(" yaml"), yaml::print(program, &packages));
        return App { files: vec![("Pulumi.yaml".to_owned(), text)], ..App::default() };
    };
    let used: Vec<_> = Bound { program, packages: &packages }.used_packages().collect();
    let locals = linked.iter().enumerate().map(|(at, Linked { package, kept, root })| {
        let (usage, namer) = (Arc::new(Usage::new(package)), Namer::new(package, kept.get(language.name())));
        Local { input: Input { package, usage, namer }, root, is_used: used.contains(&at) }
    });
    let mut app = language.app(program, name, locals.collect());
    app.files.insert(0, ("Pulumi.yaml".to_owned(), head(app.runtime)));
    let make = |&at: &usize| format!("make -C {} sdk-{}", shell_word(&linked[at].root), language.name());
    app.setup = used.iter().filter(|_| app.needs_archives).map(make).chain(["pulumi install".to_owned()]).collect();
    app
}

/// Each package that the program uses, with its root.
pub fn used<'a>(locals: &[Local<'a>]) -> Vec<(&'a Package, &'a str)> {
    locals.iter().filter(|it| it.is_used).map(|it| (it.input.package, it.root)).collect()
}
