//! The SDKs. A language is a module here, a folder in `sdk-templates` and a line in the list below.
//!
//! Each works in two steps. A naming pass decides every public name (see [`names`]), and then views of the package
//! are rendered with those names.

// A new kind of type must fail to compile wherever it has to be spelled.
#![warn(clippy::wildcard_enum_match_arm)]

pub mod app;
mod file_names;
mod language;
mod listing;
mod markdown;
mod modules;
mod names;
mod plugin_record;
mod print;
mod scope;
mod text;
pub mod yaml;

use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

pub use self::dotnet::StatedNames;
pub use self::java::{JavaConfig, JavaCoordinates};
pub use self::language::{Build, Language, Sdk};
use self::language::{Input, languages};
pub use self::names::{Key, Moved, ORDER, PublicNames, SubjectKind, keep, moved};
use self::names::{Name, Namer};
use crate::model::program::Program;
use crate::model::{Package, Usage};
use crate::project::KeptNames;

mod dotnet;
mod go;
mod java;
mod nodejs;
mod python;

languages! {
    Nodejs => nodejs::NodeLanguage,
    Python => python::PythonLanguage,
    Dotnet => dotnet::DotnetLanguage,
    Go => go::GoLanguage,
    Java => java::JavaLanguage,
}

/// The SDKs of a package, in the order of the list, with their names decided.
pub struct Sdks<'a> {
    package: &'a Package,
    sdks: Vec<(LanguageId, Box<dyn Sdk + 'a>)>,
    names: OnceLock<PublicNames>,
}

impl<'a> Sdks<'a> {
    pub fn new(package: &'a Package, kept: &'a KeptNames) -> Self {
        let usage = Arc::new(Usage::new(package));
        let sdk = |&language: &LanguageId| {
            let namer = Namer::new(package, kept.get(language.name()));
            (language, language.sdk(Input { package, usage: Arc::clone(&usage), namer }))
        };
        Self { package, sdks: package.meta.languages.par_iter().map(sdk).collect(), names: OnceLock::new() }
    }

    /// A program that uses only this package, in each language and in YAML, each after the name of its fence.
    pub fn programs(&self, program: &Program) -> Vec<(&'static str, String)> {
        let in_languages = self.sdks.iter().map(|(language, sdk)| (language.fence(), sdk.program(program)));
        in_languages.chain([("yaml", yaml::print(program, &[self.package]))]).collect()
    }

    /// The public names that do not follow from the schema alone.
    pub fn names(&self) -> &PublicNames {
        self.names.get_or_init(|| {
            let of_language = |(language, sdk): &(LanguageId, Box<dyn Sdk + 'a>)| {
                let package = (Key::package(), Name::configured(language.package_name(&self.package.meta)));
                (language.name().to_owned(), sdk.names().into_iter().chain([package]).collect())
            };
            self.sdks.par_iter().map(of_language).collect()
        })
    }
}

impl<'a> Deref for Sdks<'a> {
    type Target = [(LanguageId, Box<dyn Sdk + 'a>)];

    fn deref(&self) -> &Self::Target {
        &self.sdks
    }
}
