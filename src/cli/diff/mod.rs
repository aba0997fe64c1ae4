//! `tfbridge diff`: the changes between two schemas.

pub mod report;

use std::path::{Path, PathBuf};

use super::regenerate::revision::{planned_version, upstream_query};
use super::schema::default_project;
use super::ui::Ui;
use crate::compat::{self, Api, Kind, Version};
use crate::error::{Error, Result, Status};
use crate::model::{self, Unmatched};
use crate::project::{CONFIG, ConfigFile, LOCK, Lock, Project, Snapshot};
use crate::terraform::{self, MAX_SCHEMA_BYTES, Provider, Query};
use crate::text::Source;
use report::{Changes, Format};

const EXAMPLES: &str = "\
Examples:
  tfbridge diff random-3.1.0.json random-3.9.0.json
  tfbridge diff released/schema.json provider/cmd/pulumi-resource-random/schema.json --format markdown

Exit status: 0 no breaking change, 3 breaking changes.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A Terraform provider's schema or a Pulumi package's, or - for stdin
    old: PathBuf,
    /// The later version, of either kind
    new: PathBuf,
    /// Apply this project's overrides and lock to Terraform schemas
    #[arg(short = 'C', long = "directory", value_name = "DIR")]
    project: Option<PathBuf>,
    /// The provider, if a file holds several: [[HOST/]NAMESPACE/]TYPE
    #[arg(long)]
    address: Option<String>,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// List every change, however many there are
    #[arg(long)]
    all: bool,
}

enum Schema {
    Pulumi(Box<Api>),
    Terraform(Box<Provider>),
}

pub fn run(args: Args, ui: &Ui) -> Result<Status> {
    if args.old == Path::new("-") && args.new == args.old {
        return Err(Error::new("only one schema can come from stdin").hint("give the other as a file"));
    }
    let read_settings = |root: &PathBuf| Ok((ConfigFile::read(&root.join(CONFIG))?, Lock::read(&root.join(LOCK))?));
    let settings = args.project.as_ref().map(read_settings).transpose()?;
    let wanted = args.address.as_deref().map(str::parse::<Query>).transpose()?;
    let wanted = wanted.or_else(|| settings.as_ref().map(|(config, _)| upstream_query(config, true)));
    let (old, new) = (read(&args.old, wanted.as_ref())?, read(&args.new, wanted.as_ref())?);

    // Tokens start with the package's name, so both sides must have the same one.
    let name = match (&old, &new) {
        (Schema::Pulumi(api), _) | (_, Schema::Pulumi(api)) => model::package_name(&api.name),
        (Schema::Terraform(provider), _) => model::package_name(&provider.address.name),
    };
    let is_bump = matches!((&old, &new), (Schema::Terraform(_), Schema::Terraform(_)));
    let has_version = settings.is_some() || matches!(old, Schema::Pulumi(_));
    let version = |schema| {
        let project = match (schema, &settings) {
            (Schema::Pulumi(api), _) => return Ok(Version { api: *api, origins: None }),
            (Schema::Terraform(provider), None) => default_project(*provider, Some(&name))?,
            (Schema::Terraform(provider), Some((config, lock))) => Project {
                lock: lock.clone().unwrap_or_default(),
                ..Project::new(config.clone(), Snapshot::new(*provider))
            },
        };
        planned_version(&project, &model::build(&project, Unmatched::Ignore)?)
    };
    let (old, new) = rayon::join(|| version(old), || version(new));
    let (old, new) = (old?, new?);
    let last = old.api.version.as_deref().filter(|_| has_version);
    let changes = Changes::new(compat::diff(&old, &new), last);

    match args.format {
        Format::Json => report::print_json(ui, "diff", changes.status(), &changes)?,
        format => report::print(ui, &changes.render(format, args.all))?,
    }
    let moved = |kind| matches!(kind, Kind::ShapeChanged | Kind::Renamed | Kind::TypeRenamed);
    if is_bump && changes.changes.iter().any(|change| moved(change.kind)) {
        ui.note("`tfbridge regenerate` keeps old names and shapes where it can; its `--dry-run` shows what remains");
    }
    Ok(changes.status())
}

fn read(path: &Path, wanted: Option<&Query>) -> Result<Schema> {
    let source = Source::read(path, MAX_SCHEMA_BYTES)?;
    if Api::is_meant_by(&source) {
        Ok(Schema::Pulumi(Box::new(Api::parse(&source)?)))
    } else {
        Ok(Schema::Terraform(Box::new(terraform::parse(&source, wanted)?)))
    }
}
