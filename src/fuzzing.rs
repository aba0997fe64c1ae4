//! Entry points for the fuzz targets in `fuzz/`. Only a fuzzer's build has this module.

use crate::emit::Emitter;
use crate::gomod::{self, GoMod, diagnose};
use crate::model::{self, Unmatched};
use crate::project::{ConfigFile, Project, Snapshot};
use crate::sdk::Sdks;
use crate::terraform::docs::{Page, Part, Section};
use crate::terraform::{self, Address, Query};
use crate::text::Source;

fn source(text: &str) -> Source {
    Source { name: "input".to_owned(), text: text.to_owned() }
}

fn garden() -> terraform::Provider {
    terraform::parse(&source(include_str!("../examples/garden.json")), None).expect("the example is valid")
}

/// A file that parses still does after our lines are merged into it, and a second merge changes nothing.
pub fn go_mod(text: &str) {
    let ours = GoMod::parse("ours", "go 1.24.7\nrequire a.example/b v1.2.3\nreplace a.example/b => ./b\n")
        .expect("a valid file");
    let pins: Vec<_> = ours.directives().cloned().map(gomod::Pin::from).collect();
    if let Ok((merged, _)) = gomod::merge("input", text, &pins, &[]) {
        let (again, changes) = gomod::merge("merged", &merged, &pins, &[]).expect("a merged file parses");
        assert_eq!((again, changes), (merged, Vec::new()));
    }
}

/// An address reads back as it is written.
pub fn address(text: &str) {
    if let Ok(query) = text.parse::<Query>() {
        let address = query.address();
        assert!(query.matches(&address));
        assert_eq!(Address::try_from(address.to_string()).expect("a written address parses"), address);
        model::check_name(&model::package_name(&address.name)).expect("every type gives a package name");
    }
}

pub fn docs(text: &str) {
    static PROVIDER: std::sync::LazyLock<terraform::Provider> = std::sync::LazyLock::new(garden);
    terraform::docs::page::title(text);
    terraform::docs::page::parse(text, &PROVIDER.resources.get("garden_bed").expect("the example has a bed").block);
}

/// Any text as an example is converted or left out, and what is converted prints in every language, inside its fence.
pub fn example(text: &str) {
    let mut snapshot = Snapshot::new(garden());
    let section = Section { level: 2, title: "Example".into(), parts: vec![Part::Hcl(text.into())] };
    snapshot.docs.resources.insert("garden_bed".to_owned(), Page { sections: vec![section], ..Page::default() });
    let config = ConfigFile::starter("garden", &snapshot.provider.address).expect("a valid config");
    let project = Project::new(config, snapshot);
    let package = model::build(&project, Unmatched::Refuse).expect("no override can fail");
    for program in package.pages().flat_map(|page| package.examples(page)).flatten() {
        for (language, code) in Sdks::new(&package, &project.lock.kept.sdks).programs(program) {
            let is_fence = |line: &str| line.trim_start().starts_with("```");
            let has_markup = ["{{%", "{{<", "<!--"].iter().any(|markup| code.contains(markup));
            assert!(!has_markup && !code.lines().any(is_fence), "{language}:\n{code}");
        }
    }
}

pub fn log(text: &str) {
    diagnose::diagnose(text, &diagnose::Context::default());
}

/// Any schema that is read gives a whole project.
pub fn schema(text: &str) {
    let Ok(provider) = terraform::parse(&source(text), None) else { return };
    let config =
        ConfigFile::starter(&model::package_name(&provider.address.name), &provider.address).expect("a valid config");
    let project = Project::new(config, Snapshot::new(provider));
    let package = model::build(&project, Unmatched::Refuse).expect("no override can fail");
    let emitter = Emitter::new(&project, &package);
    for file in emitter.files().expect("every file is planned") {
        file.fresh().expect("every file renders");
    }
}
