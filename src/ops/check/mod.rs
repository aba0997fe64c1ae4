//! `check`: computes a project's files, and compares them with those on disk.

mod excerpt;
mod finding;

use std::path::PathBuf;

use serde::Serialize;

pub use finding::{Finding, Kind};

use super::acquire::link;
use super::changes::{Changes, changes_since};
use super::project_dir::ProjectDir;
use super::{Reporter, bump, guesses, last_release};
use crate::compat::Baseline;
use crate::emit::Emitter;
use crate::error::{Result, Status};
use crate::model::{self, Package, Unmatched};
use crate::plan::{Access, Comparison};
use crate::project::{CONFIG, LOCK, Project, Snapshot};
use crate::published::Published;
use crate::pulumi::Api;
use crate::terraform::{self, MAX_SCHEMA_BYTES};
use crate::text::{Source, counted, shell_word};
use excerpt::Excerpt;

/// How many files of each kind get a diff.
const EXCERPTS: usize = 3;

pub struct Options {
    pub root: PathBuf,
    /// Upstream's newest schema.
    pub schema: Option<PathBuf>,
    /// A released Pulumi schema to judge changes against.
    pub against: Option<PathBuf>,
}

#[derive(Serialize)]
pub struct Report {
    pub findings: Vec<Finding>,
    /// The one command that settles every finding, if any does.
    pub fix: Option<String>,
    #[serde(flatten)]
    pub changes: Changes,
}

impl Report {
    pub fn status(&self) -> Status {
        self.changes.status().max(if self.findings.is_empty() { Status::Done } else { Status::Finding })
    }
}

pub fn run(options: &Options, reporter: &dyn Reporter) -> Result<Report> {
    let dir = ProjectDir::open(&options.root, Access::Read, reporter)?;
    // Whatever is computed from half-written or damaged inputs would only mislead.
    let unsound = |findings, fix| Ok(Report { findings, fix, changes: Changes::new(Vec::new(), None) });
    if dir.workspace.recover()? {
        let finding = Finding::new(Kind::Interrupted, ".tfbridge/pending", "a run of `regenerate` stopped halfway");
        return unsound(vec![finding], Some(dir.command("regenerate", "")));
    }
    let damaged = dir.workspace.damaged_snapshot()?;
    if damaged.is_empty() {
        return examine(options, &dir, reporter);
    }
    let finding =
        |path| Finding::new(Kind::Snapshot, path, "is gone, or does not have the hash in `.tfbridge/manifest`");
    unsound(damaged.iter().map(finding).collect(), repair(&dir, &damaged))
}

/// The command that gets past `damaged` stored files. There is none if only version control can.
fn repair(dir: &ProjectDir, damaged: &[String]) -> Option<String> {
    let flags = if dir.has_lost_schema(damaged) {
        format!("--force {}", dir.fetch_flag(&*dir.read_config().ok()?))
    } else if Baseline::read(&dir.root, &dir.read(None).ok()?, &[]).is_ok() {
        "--force".to_owned()
    } else {
        "--force --allow-breaking".to_owned()
    };
    Some(dir.command("regenerate", &flags))
}

fn examine(options: &Options, dir: &ProjectDir, reporter: &dyn Reporter) -> Result<Report> {
    let mut project = dir.read(None)?;
    guesses::keep_undone(&mut project)?;
    let read = |path: &PathBuf| Source::read(path, MAX_SCHEMA_BYTES);
    let wanted = project.config.query_for_file();
    let latest = options.schema.as_ref().map(|path| terraform::parse(&read(path)?, Some(&wanted))).transpose()?;
    let released = options.against.as_ref().map(|path| Api::parse(&read(path)?)).transpose()?;
    if project.is_unpinned() {
        reporter.note(&format!(
            "the project is unpinned and cannot be released: pin it with `{}`",
            dir.command("regenerate", "--upstream-version VERSION")
        ));
    }

    link::pin(&mut project, reporter)?;
    let mut package = model::build(&project, Unmatched::Refuse)?;
    let (comparison, generated) = dir.compare(&mut project, &mut package, true)?;
    let mut findings = drift(&project, &comparison);
    add_excerpts(&mut findings, dir, &project, &package)?;
    drop(comparison);

    // A record that cannot be read is a finding already, and what the project gives is the best stand-in.
    let mut generated = generated.unwrap_or_default();
    let previous = latest.and_then(|provider| project.replace_provider(provider, |warning| reporter.warn(warning)));
    if let Some(previous) = previous {
        if generated.is_current() {
            generated = Published::of(&project, &package)?.into();
        }
        // An override of something that upstream removed is a symptom, and the removal is the news.
        (package, _) = bump::build(&mut project, previous, true, Unmatched::Ignore)?;
        generated.carry_over(&mut project, &mut package, Unmatched::Ignore)?;
        generated.keep_names(&mut project, &package);
        findings.push(Finding::new(Kind::UpstreamMoved, Snapshot::SCHEMA, "differs from the schema that was given"));
        findings.extend(model::build(&project, Unmatched::Refuse).err().into_iter().flat_map(Finding::of_overrides));
    }
    let released = released.map(|api| Published::of_schema(api, &project.lock.kept.sdks)).transpose()?;
    let baseline = released.map_or(generated, Baseline::from);
    let mut changes = changes_since(&baseline, &project, &package)?;
    if options.against.is_none() && !changes.changes.is_empty() {
        changes = last_release::count_from(changes, &dir.root, &project, &package, reporter);
    }
    if changes.breaking() > 0 {
        let message = format!("{} for users of the SDKs", counted(changes.breaking(), "breaking change"));
        findings.push(Finding::new(Kind::Breaking, format!("{}/schema.json", package.meta.plugin_dir()), message));
    }
    let fix = fix(options, dir, &project, &findings);
    super::leak((project, package));
    Ok(Report { findings, fix, changes })
}

/// Regenerating cannot undo a break against a release, so that alone has no command.
fn fix(options: &Options, dir: &ProjectDir, project: &Project, findings: &[Finding]) -> Option<String> {
    let has = |kind| findings.iter().any(|finding| finding.kind == kind);
    let upstream = match options.schema.as_ref().filter(|_| has(Kind::UpstreamMoved)) {
        // A file does not say its version, and the old pin would be wrong for it.
        Some(path) => {
            let version = project.config.upstream.version.as_ref().map_or("", |_| " --upstream-version VERSION");
            Some(format!("--schema {}{version}", shell_word(&path.to_string_lossy())))
        }
        None if !has(Kind::UpstreamVersion) => None,
        None if project.snapshot.superseded => Some(dir.name_version_flags()),
        None => Some(dir.fetch_flag(&project.config)),
    };
    let flags = [
        upstream,
        has(Kind::Edited).then(|| "--force".to_owned()),
        has(Kind::Breaking).then(|| "--allow-breaking".to_owned()),
    ];
    let flags: Vec<_> = flags.into_iter().flatten().collect();
    findings.iter().any(|finding| finding.kind != Kind::Breaking).then(|| dir.command("regenerate", &flags.join(" ")))
}

fn drift(project: &Project, comparison: &Comparison) -> Vec<Finding> {
    let mut findings: Vec<_> = comparison.differences.iter().flat_map(Finding::of).collect();
    // The manifest changes with any other file, and is news only alone.
    if findings.len() > 1 {
        findings.retain(|finding| finding.kind != Kind::Manifest);
    }
    if let Some(stored) = project.stored_lock.as_ref().filter(|stored| stored.tfbridge != project.lock.tfbridge) {
        findings.retain(|finding| matches!(finding.kind, Kind::Edited | Kind::Missing));
        let message =
            format!("tfbridge {} generated this project, and this is {}", stored.tfbridge, project.lock.tfbridge);
        findings.push(Finding::new(Kind::ToolVersion, LOCK, message));
    }
    findings.extend(project.pin_mismatch().map(|message| Finding::new(Kind::UpstreamVersion, CONFIG, message)));
    findings.sort_by(|a, b| (a.kind, &a.path).cmp(&(b.kind, &b.path)));
    findings
}

fn add_excerpts(findings: &mut [Finding], dir: &ProjectDir, project: &Project, package: &Package) -> Result<()> {
    if !findings.iter().any(|finding| finding.kind.has_diff()) {
        return Ok(());
    }
    let emitter = Emitter::new(project, package);
    let files = emitter.files()?;
    for group in findings.chunk_by_mut(|a, b| a.kind == b.kind).filter(|group| group[0].kind.has_diff()) {
        let per_file = group.chunk_by_mut(|a, b| a.path == b.path).filter_map(|same| same.last_mut());
        for finding in per_file.take(EXCERPTS) {
            let Some(file) = files.iter().find(|file| file.path == finding.path) else { continue };
            if let Some(Excerpt { line, diff }) =
                dir.workspace.versions(file)?.and_then(|(actual, wanted)| Excerpt::of(&actual, &wanted))
            {
                (finding.line, finding.diff) = (Some(line), Some(diff));
            }
        }
    }
    Ok(())
}
