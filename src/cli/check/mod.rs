//! `tfbridge check`: computes the files and compares.

mod excerpt;
mod finding;
mod print;

use std::path::PathBuf;

use super::diff::report::Changes;
use super::link;
use super::new::summary::shell_word;
use super::regenerate::revision::{self, Baseline, Site};
use super::ui::Ui;
use crate::compat::{Api, Version};
use crate::emit::Emitter;
use crate::error::{Result, Status};
use crate::model::{self, Package, Unmatched};
use crate::plan::{Access, Comparison};
use crate::project::{LOCK, Project, Runtime, Snapshot};
use crate::terraform::{self, MAX_SCHEMA_BYTES};
use crate::text::{Source, counted};
use excerpt::Excerpt;
use finding::{Finding, Kind};
use print::{Format, Report};

/// How many files of each kind get a diff.
const EXCERPTS: usize = 3;

const EXAMPLES: &str = "\
Examples:
  tfbridge check
  tfbridge check --schema latest.json --format github

Exit status: 0 no drift, 1 drift, 3 breaking changes.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The project's folder
    #[arg(short = 'C', long = "directory", value_name = "DIR", default_value = ".")]
    root: PathBuf,
    /// Also check whether upstream has moved: the output of `terraform providers schema -json`, or - for stdin
    #[arg(long, value_name = "FILE")]
    schema: Option<PathBuf>,
    /// Judge breaking changes against this released Pulumi schema instead of the project's own
    #[arg(long, value_name = "FILE")]
    against: Option<PathBuf>,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// List every file and change, however many there are
    #[arg(long)]
    all: bool,
}

pub fn run(args: Args, ui: &Ui) -> Result<Status> {
    let site = Site::open(&args.root, Access::Read, ui)?;
    let findings = unsound_inputs(&site)?;
    let (findings, changes) =
        if findings.is_empty() { examine(&args, &site, ui)? } else { (findings, Changes::new(Vec::new(), None)) };
    let report = Report { fix: fix(&args, &site, &findings), findings, changes };
    report.print(ui, args.format, args.all, &args.root)?;
    Ok(report.status())
}

/// Whatever is computed from half-written or damaged inputs would only mislead.
fn unsound_inputs(site: &Site) -> Result<Vec<Finding>> {
    if site.workspace.recover()? {
        return Ok(vec![Finding::new(Kind::Interrupted, ".tfbridge/pending", "a run of `regenerate` stopped halfway")]);
    }
    let damaged =
        |path| Finding::new(Kind::Snapshot, path, "is gone, or does not have the hash in `.tfbridge/manifest`");
    Ok(site.workspace.damaged_snapshot()?.into_iter().map(damaged).collect())
}

fn examine(args: &Args, site: &Site, ui: &Ui) -> Result<(Vec<Finding>, Changes)> {
    let mut project = site.read()?;
    let read = |path: &PathBuf| Source::read(path, MAX_SCHEMA_BYTES);
    let wanted = revision::upstream_query(&project.config, true);
    let latest = args.schema.as_ref().map(|path| terraform::parse(&read(path)?, Some(&wanted))).transpose()?;
    let released = args.against.as_ref().map(|path| Api::parse(&read(path)?)).transpose()?;
    let upstream = &project.config.upstream;
    if project.config.plugin.runtime == Runtime::Binary && upstream.version.is_none() && upstream.binary.is_none() {
        ui.note(format!(
            "the project is unpinned and cannot be released: pin it with `{}`",
            site.command("--upstream-version V")
        ));
    }

    link::pin(&mut project, ui)?;
    let mut package = model::build(&project, Unmatched::Refuse)?;
    let (comparison, mapping) = site.survey(&mut project, &mut package)?;
    let mut findings = drift(&project, &comparison);
    add_excerpts(&mut findings, site, &project, &package)?;

    let latest = latest.and_then(|mut provider| revision::has_moved(&project, &mut provider, ui).then_some(provider));
    let baseline = match released {
        Some(api) => Some(Version { api, origins: None }),
        None => match site.baseline(&project, &comparison, mapping) {
            Baseline::Outdated(old) => Some(*old),
            // A schema that cannot be read is a finding already, and the project's own is the best stand-in.
            _ => latest.is_some().then(|| revision::planned_version(&project, &package)).transpose()?,
        },
    };
    if let Some(provider) = latest {
        // An override of something that upstream removed is a symptom, and the removal is the news.
        package = revision::bump(&mut project, provider, true, Unmatched::Ignore, ui)?;
        findings.push(Finding::new(Kind::UpstreamMoved, Snapshot::SCHEMA, "differs from the schema that was given"));
    }
    let changes = match baseline {
        Some(old) => revision::changes_since(&old, &project, &package)?,
        None => Changes::new(Vec::new(), None),
    };
    if changes.breaking() > 0 {
        let message = format!("{} for users of the SDKs", counted(changes.breaking(), "breaking change"));
        findings.push(Finding::new(Kind::Breaking, format!("{}/schema.json", package.meta.plugin_dir()), message));
    }
    // The process is about to end, and freeing a large provider piece by piece takes a noticeable time.
    std::mem::forget((project, package));
    Ok((findings, changes))
}

/// Regenerating cannot undo a break against a release, so that alone has no command.
fn fix(args: &Args, site: &Site, findings: &[Finding]) -> Option<String> {
    let has = |kind| findings.iter().any(|finding| finding.kind == kind);
    let schema = args.schema.as_ref().map(|path| shell_word(&path.to_string_lossy()));
    let flags = [
        schema.filter(|_| has(Kind::UpstreamMoved)).map(|path| format!("--schema {path}")),
        (has(Kind::Edited) || has(Kind::Snapshot)).then(|| "--force".to_owned()),
        has(Kind::Breaking).then(|| "--allow-breaking".to_owned()),
    ];
    let flags: Vec<_> = flags.into_iter().flatten().collect();
    findings.iter().any(|finding| finding.kind != Kind::Breaking).then(|| site.command(&flags.join(" ")))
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
    findings.sort_by(|a, b| (a.kind, &a.path).cmp(&(b.kind, &b.path)));
    findings
}

fn add_excerpts(findings: &mut [Finding], site: &Site, project: &Project, package: &Package) -> Result<()> {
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
                site.workspace.versions(file)?.and_then(|(actual, wanted)| Excerpt::of(&actual, &wanted))
            {
                (finding.line, finding.diff) = (Some(line), Some(diff));
            }
        }
    }
    Ok(())
}
