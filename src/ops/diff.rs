//! `diff`: the changes between two schemas.

use std::path::{Path, PathBuf};

use super::changes::Changes;
use crate::compat::{self, Kind};
use crate::error::{Error, Result};
use crate::model::{self, Unmatched};
use crate::project::{CONFIG, ConfigFile, LOCK, Lock, Project, Snapshot};
use crate::published::Published;
use crate::pulumi::Api;
use crate::terraform::{self, MAX_SCHEMA_BYTES, Provider, Query};
use crate::text::Source;

pub struct Options {
    pub old: PathBuf,
    pub new: PathBuf,
    /// The project whose overrides and lock apply to Terraform schemas.
    pub project: Option<PathBuf>,
    pub wanted: Option<Query>,
}

pub struct Report {
    pub changes: Changes,
    /// Whether `regenerate` could spare users some of them.
    pub some_can_be_kept: bool,
}

enum Schema {
    Pulumi(Box<Api>),
    Terraform(Box<Provider>),
}

pub fn run(options: &Options) -> Result<Report> {
    if options.old == Path::new("-") && options.new == options.old {
        return Err(Error::new("only one schema can come from stdin").hint("give the other as a file"));
    }
    let read_settings = |root: &PathBuf| Ok((ConfigFile::read(&root.join(CONFIG))?, Lock::read(&root.join(LOCK))?));
    let settings = options.project.as_ref().map(read_settings).transpose()?;
    let wanted = options.wanted.clone().or_else(|| settings.as_ref().map(|(config, _)| config.query_for_file()));
    let (old, new) = (read(&options.old, wanted.as_ref())?, read(&options.new, wanted.as_ref())?);

    // Tokens start with the package's name, so both sides must have the same one.
    let name = match (&old, &new) {
        (Schema::Pulumi(api), _) | (_, Schema::Pulumi(api)) => model::package_name(&api.name),
        (Schema::Terraform(provider), _) => model::package_name(&provider.address.name),
    };
    let is_bump = matches!((&old, &new), (Schema::Terraform(_), Schema::Terraform(_)));
    let lock = settings.as_ref().and_then(|(_, lock)| lock.as_ref()).map(Lock::in_current_format).unwrap_or_default();
    let version = |schema| {
        let project = match (schema, &settings) {
            (Schema::Pulumi(api), _) => return Published::of_schema(*api, &lock.kept.sdks),
            (Schema::Terraform(provider), None) => Project::with_defaults(*provider, &name)?,
            (Schema::Terraform(provider), Some((config, _))) => {
                Project { lock: lock.clone(), ..Project::new(config.clone(), Snapshot::new(*provider)) }
            }
        };
        let mut published = Published::of(&project, &model::build(&project, Unmatched::Ignore)?)?;
        if settings.is_none() {
            published.forget_identity();
        }
        Ok(published)
    };
    let (old, new) = rayon::join(|| version(old), || version(new));
    let (old, new) = (old?, new?);
    let last = old.api.version.as_deref();
    let changes = Changes::new(if is_bump { compat::preview_bump(&old, &new) } else { compat::diff(&old, &new) }, last);
    let moved = |kind| {
        let in_one_language = matches!(kind, Kind::CsharpRenamed | Kind::GoRenamed | Kind::SdkRenamed);
        in_one_language || matches!(kind, Kind::ShapeChanged | Kind::Renamed | Kind::TypeRenamed)
    };
    Ok(Report { some_can_be_kept: is_bump && changes.changes.iter().any(|change| moved(change.kind)), changes })
}

fn read(path: &Path, wanted: Option<&Query>) -> Result<Schema> {
    let source = Source::read(path, MAX_SCHEMA_BYTES)?;
    if Api::is_schema(&source) {
        Ok(Schema::Pulumi(Box::new(Api::parse(&source)?)))
    } else {
        Ok(Schema::Terraform(Box::new(terraform::parse(&source, wanted)?)))
    }
}
