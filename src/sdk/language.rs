//! All that the rest of tfbridge knows of a language.

use std::sync::Arc;

use serde::Serialize;
use serde_json::{Value, json};

use super::app::{App, Local};
use super::names::{Key, Name, Namer};
use crate::model::program::Program;
use crate::model::{Metadata, Package, Parent, Usage};
use crate::plan::PlannedFile;
use crate::templates::Templates;

pub trait Language: Sync {
    /// The name in the config, and the folder below `sdk/`.
    fn name(&self) -> &'static str;

    /// What a sentence calls it: "In C#, ...".
    fn label(&self) -> &'static str;

    /// What a table of installation commands calls it.
    fn title(&self) -> &'static str {
        self.label()
    }

    /// Its name on a Markdown fence and in the registry's chooser.
    fn fence(&self) -> &'static str {
        self.name()
    }

    /// Whether a project has it unless its config lists others. Every schema has the settings of these.
    fn is_default(&self) -> bool {
        true
    }

    /// What programs import the SDK by, without any version.
    fn package_name(&self, meta: &Metadata) -> String;

    /// The command that adds the SDK to a program, and its one argument.
    fn install(&self, meta: &Metadata) -> (&'static str, String);

    /// Its entry in the schema's `language` section, with which Pulumi's own generator gives the names that ours does.
    fn schema_settings(&self, meta: &Metadata) -> (&'static str, Value);

    /// The reverse, for any package's schema: puts into `meta` what that entry says of the SDK's names.
    fn read_schema_settings(&self, _settings: &Value, _meta: &mut Metadata) {}

    /// What a project builds the SDK with.
    fn build(&self) -> Build;

    /// What a dev container tells the feature that installs the toolchain.
    fn feature_options(&self) -> Value {
        json!({ "version": self.build().version })
    }

    /// Its folder of `sdk-templates`. The `repo` folder in it has the language's part of the files around the SDK:
    ///
    /// - `make`, the recipe of `make sdk-NAME`;
    /// - `setup`, the steps of a workflow that install the toolchain;
    /// - `publish`, the job of the release workflow, in which `${TAG##*/}` is `vX.Y.Z`;
    /// - `install`, the command that installs the SDK from the folder `PROJECT`, after `make sdk-NAME`.
    ///
    /// All can print the toolchain's `version`, the SDK's `package` name, the URL of a private `registry`, and the
    /// project's `folder` in its repository, which is empty or ends in `/`.
    fn templates(&self) -> &'static Templates;

    /// Runs the naming pass.
    fn sdk<'a>(&self, input: Input<'a>) -> Box<dyn Sdk + 'a>;

    /// The files of the Pulumi project `name`, but for Pulumi.yaml. `locals` are the packages of its program.
    fn app(&self, program: &Program, name: &str, locals: Vec<Local>) -> App;
}

#[derive(Serialize)]
pub struct Build {
    /// Of the toolchain that the workflows and the dev container install.
    pub version: &'static str,
    /// The feature that installs it in a dev container.
    pub feature: &'static str,
    /// Whether `make` leaves a package in `dist/NAME`.
    pub has_archive: bool,
    /// Lines for the project's `.gitignore`.
    pub ignored: &'static [&'static str],
}

/// What an SDK is made from.
pub struct Input<'a> {
    pub package: &'a Package,
    pub usage: Arc<Usage>,
    pub namer: Namer<'a>,
}

/// One package in one language.
pub trait Sdk: Send + Sync {
    /// The files below `sdk/`.
    fn files(&self) -> Vec<PlannedFile<'_>>;

    /// The source of a program that uses only this package.
    fn program(&self, program: &Program) -> String;

    /// The example for the doc comment of `package.resources[resource]`.
    fn example(&self, package: &Package, resource: usize) -> String {
        self.program(package.first_example(Parent::Resource(resource)))
    }

    /// The public names that do not follow from the schema alone.
    fn names(&self) -> Vec<(Key, Name)>;

    /// Those of them that would surprise a user, one sentence each.
    fn renames(&self) -> Vec<String>;
}

/// Makes `LanguageId` from a list of variants, each with its [`Language`]. The config spells a variant in lower case.
macro_rules! languages {
    ($($variant:ident => $language:expr,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        #[derive(serde::Deserialize, schemars::JsonSchema, clap::ValueEnum)]
        #[serde(rename = "Language", rename_all = "lowercase")]
        pub enum LanguageId {
            $($variant,)*
        }

        impl LanguageId {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            /// The name in the config, and the folder below `sdk/`.
            pub fn name(self) -> &'static str {
                (*self).name()
            }
        }

        impl std::ops::Deref for LanguageId {
            type Target = dyn Language;

            fn deref(&self) -> &Self::Target {
                match self {
                    $(Self::$variant => &$language,)*
                }
            }
        }
    };
}

pub(super) use languages;
