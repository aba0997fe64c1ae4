//! What the suite needs from a language, and the tests that every language then gets.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::repo::Repo;

/// A method that takes `sdk` gets either ours, `repo.sdk(NAME)`, or Pulumi's, `official(repo)`.
/// Tests run in parallel on shared repos, so an adapter builds in a `repo::scratch` folder or behind a lock.
pub trait Language {
    /// The folder below `sdk/`.
    const NAME: &'static str;
    /// The tag of this language's code fences in descriptions.
    const FENCE: &'static str;
    /// Whether an explicit provider's inputs, but for strings, are sent as JSON text.
    const PROVIDER_INPUTS_AS_JSON: bool = true;
    /// Whether Pulumi's own SDK sends a secret input as a secret, as ours all do.
    const OFFICIAL_MARKS_SECRET_INPUTS: bool = true;

    /// The SDK that Pulumi's own generator makes from our schema.
    fn official(repo: &Repo) -> PathBuf {
        repo.official(Self::NAME)
    }

    /// Panics unless the strictest usual checks pass on each SDK.
    fn compile(repos: &[Repo]);

    /// Panics unless each program type-checks against the SDK.
    fn check_examples(repo: &Repo, programs: &[String]);

    /// Runs a program as `examples.rs` describes, and gives the record of what it did.
    fn run_example(repo: &Repo, program: &str) -> Value;

    /// One line for each public name and signature.
    fn api(repo: &Repo, sdk: &Path) -> BTreeSet<String>;

    /// Our SDK as the language's own parser reads it.
    fn parse(repo: &Repo) -> Parsed;

    /// One record for each case, as `behaviour.rs` describes.
    fn observe(repo: &Repo, sdk: &Path, cases: &[Value]) -> Vec<Value>;

    /// Why the language cannot show this case, if so.
    fn cannot_observe(_case: &Value) -> Option<&'static str> {
        None
    }
}

#[derive(serde::Deserialize)]
pub struct Parsed {
    /// Each doc comment, without its markers and with the language's escapes undone.
    pub docs: Vec<String>,
    pub identifiers: BTreeSet<String>,
}

/// Declares the shared tests for a [`Language`] in the current module.
#[macro_export]
macro_rules! suite {
    ($language:ty) => {
        $crate::suite!($language, "needs toolchains":
            corpus::awkward_inputs_compile,
            corpus::released_providers_compile,
            corpus::examples_type_check,
            examples::converted_examples_compile,
            examples::example_sends_what_terraform_would,
            golden::golden_projects_compile,
            random_bumps::a_bump_with_no_break_keeps_every_name_and_signature,
            random_schemas::random_schemas_have_no_clash,
            behaviour::behaves_as_specified,
            behaviour::sends_every_awkward_input,
            drop_in::has_the_official_api,
            drop_in::sends_the_official_requests,
            hostile::text_stays_text
        );

        mod extended {
            use super::*;

            $crate::suite!($language, "needs toolchains":
                corpus::largest_providers_compile,
                drop_in::larger_providers_have_the_official_api_and_requests
            );
        }

        mod reference {
            use super::*;

            $crate::suite!($language, "needs the reference data":
                corpus::invented_inputs_compile,
                hostile::outside_text_stays_text
            );

            mod extended {
                use super::*;

                $crate::suite!($language, "needs the reference data":
                    corpus::whole_corpus_compiles,
                    examples::upstreams_examples_compile
                );
            }
        }
    };
    ($language:ty, $reason:literal: $($module:ident::$check:ident),*) => {
        $(
            #[test]
            #[ignore = $reason]
            fn $check() {
                $crate::$module::$check::<$language>();
            }
        )*
    };
}
