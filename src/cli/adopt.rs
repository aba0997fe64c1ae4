//! `tfbridge adopt`: a new project that keeps the API of an existing tfgen bridge.

use std::path::{self, PathBuf};

use super::schema::default_project;
use super::ui::Ui;
use super::{docs, link, new, upstream};
use crate::adopt::{self, Bridge};
use crate::compat::{self, Api, Severity, Version};
use crate::emit::Emitter;
use crate::error::{Error, Result, Status};
use crate::model::{self, Package};
use crate::plan;
use crate::project::Project;
use crate::terraform::Query;
use crate::text::{Source, counted};

const BREAKS_SHOWN: usize = 20;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  tfbridge adopt ../pulumi-random --schema schema.json --out pulumi-random")]
pub struct Args {
    /// The existing bridge's repository, which is only read
    dir: PathBuf,
    /// The provider, to pin its version or to pick it from several: [[HOST/]NAMESPACE/]TYPE[@VERSION]
    address: Option<String>,
    /// The output of `terraform providers schema -json`, or - for stdin
    #[arg(long, value_name = "FILE", required_unless_present = "address")]
    schema: Option<PathBuf>,
    /// The folder to create, or an empty one
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    docs: docs::Args,
}

pub fn run(args: Args, ui: &Ui) -> Result<Status> {
    let wanted = args.address.as_deref().map(str::parse::<Query>).transpose()?;
    let bridge = Bridge::read(&args.dir)?;
    model::check_name(&bridge.name).map_err(|error| error.at(&bridge.schema_file.name))?;
    refuse_inside(&args)?;
    plan::ensure_vacant(&args.out)?;

    let request =
        upstream::Request { wanted: wanted.as_ref(), schema: args.schema.as_deref(), binary: None, root: &args.out };
    let (provider, release) = upstream::obtain(&request, ui)?;
    let mut project = default_project(provider, Some(&bridge.name))?;
    release.record(&mut project)?;
    docs::apply(&args.docs, None, &mut project, ui)?;
    let (package, leftovers) = adopt::adopt(&bridge, &mut project)?;
    link::apply(&link::Args::default(), &mut project, &args.out, ui)?;

    let mut report = comparison(&bridge, &project, &package, &args)?;
    if !leftovers.is_empty() {
        report.push("Not carried over, or to check:".to_owned());
        report.extend(leftovers.iter().map(|leftover| format!("- {leftover}")));
    }
    new::write(&project, &package, &args.out, &report, ui)?;
    Ok(Status::Done)
}

fn refuse_inside(args: &Args) -> Result<()> {
    let out = path::absolute(&args.out).map_err(|error| Error::io("resolve", &args.out, &error))?;
    let old = args.dir.canonicalize().map_err(|error| Error::io("resolve", &args.dir, &error))?;
    if out.ancestors().find_map(|folder| folder.canonicalize().ok()).is_some_and(|folder| folder.starts_with(old)) {
        return Err(Error::new("the new project would be inside the old repository, which `adopt` never changes")
            .at(args.out.display())
            .hint("give `--out` a folder beside it"));
    }
    Ok(())
}

/// What still breaks for the users of the published package.
fn comparison(bridge: &Bridge, project: &Project, package: &Package, args: &Args) -> Result<Vec<String>> {
    let ours = Source::decode("the new schema".to_owned(), &Emitter::new(project, package).schema()?)?;
    let version = |source| Api::parse(source).map(|api| Version { api, origins: None });
    let mut breaks = compat::diff(&version(&bridge.schema_file)?, &version(&ours)?);
    breaks.retain(|change| change.severity == Severity::Breaking);
    if breaks.is_empty() {
        return Ok(vec!["No breaking change from the published schema.".to_owned()]);
    }
    let mut lines = vec![format!("{} from the published schema:", counted(breaks.len(), "breaking change"))];
    lines.extend(breaks.iter().take(BREAKS_SHOWN).map(|change| format!("- {}: {}", change.place(), change.message)));
    let new_schema = args.out.join(package.meta.plugin_dir()).join("schema.json");
    lines.push(format!("See all changes with `tfbridge diff {} {}`.", bridge.schema_file.name, new_schema.display()));
    Ok(lines)
}
