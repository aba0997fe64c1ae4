//! Asks upstream's executable for what its schema does not say, and stores the answers.
//!
//! We have it validate and plan made-up values, and read what it says. The provider is never configured, and never
//! asked to read, apply or import.

mod answers;
mod grpc;
mod plan;
mod process;
mod session;
mod survey;
mod tree;
mod validate;
mod wire;

use std::env;
use std::path::Path;
use std::time::Duration;

use super::Sources;
use crate::error::{Error, Result};
use crate::ops::Reporter;
use crate::plan::InterruptHold;
use crate::project::{Project, Snapshot};
use crate::terraform::Provider;
use crate::terraform::facts::Facts;

/// The variable that gives the seconds after which a call counts as a hang.
const TIMEOUT: &str = "TFBRIDGE_FACTS_TIMEOUT";
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(120);

/// `None` if asking is switched off.
pub(super) fn ask(
    executable: &Path,
    provider: &Provider,
    sources: &Sources,
    reporter: &dyn Reporter,
) -> Result<Option<Facts>> {
    if sources.no_facts {
        return Ok(None);
    }
    let timeout = timeout()?;
    // A provider ignores Ctrl-C, so we must live to end it.
    let hold = InterruptHold::start();
    let progress = reporter.progress("Asking the provider", survey::steps(provider), "steps");
    let asked = survey::ask(executable, provider, timeout, &progress, &|| hold.check().is_err());
    drop(progress);
    hold.check()?;
    asked.gaps.iter().for_each(|gap| reporter.note(gap));
    asked.warnings.iter().for_each(|warning| reporter.warn(warning));
    Ok(Some(asked.facts))
}

fn timeout() -> Result<Duration> {
    let Some(text) = env::var_os(TIMEOUT).filter(|text| !text.is_empty()) else { return Ok(DEFAULT_TIMEOUT) };
    let seconds = text.to_str().and_then(|text| text.parse().ok()).filter(|&seconds| seconds > 0);
    seconds.map(Duration::from_secs).ok_or_else(|| {
        Error::new(format!("{TIMEOUT} is `{}`, which is not a number of seconds", text.display()))
            .hint("set it to a whole number above 0, or unset it")
    })
}

/// Stores the facts of the release that `project` has just moved to; `None` if it was not asked.
///
/// `previous` is the snapshot that the project had, if the schema has changed. It is set if the facts do.
pub(super) fn update(
    project: &mut Project,
    facts: Option<Facts>,
    previous: &mut Option<Snapshot>,
    reporter: &dyn Reporter,
) {
    let stored = &project.snapshot.facts;
    let facts = match facts {
        Some(facts) => {
            reporter.note(&format!("learnt from the provider: {}", facts.summary()));
            facts
        }
        None if previous.is_none() || stored.is_empty() => return,
        None => {
            reporter.warn(
                "the stored facts are those of the old schema, and go with it: to learn them anew, give `--upstream-version` or `--provider-binary`, without `--schema` and `--no-facts`",
            );
            Facts::default()
        }
    };
    if facts != *stored {
        previous.get_or_insert_with(|| project.snapshot.clone());
        project.snapshot.facts = facts;
    }
}
