//! `adopt`: a new project that keeps the API of an existing tfgen bridge.

use std::path::{self, PathBuf};

use super::Reporter;
use super::acquire::{self, Sources};
use super::create::{self, Created};
use crate::adopt::{self, Bridge};
use crate::compat::{self, Severity};
use crate::emit::Emitter;
use crate::error::{Error, Result};
use crate::model::{self, Package};
use crate::plan;
use crate::project::{ConfigFile, Project};
use crate::published::Published;
use crate::pulumi::Api;
use crate::terraform::Query;
use crate::text::{Source, counted};

const BREAKS_SHOWN: usize = 20;

pub struct Options {
    /// The existing bridge's repository.
    pub dir: PathBuf,
    pub wanted: Option<Query>,
    pub sources: Sources,
    pub out: PathBuf,
}

pub fn run(options: &Options, reporter: &dyn Reporter) -> Result<Created> {
    let Options { dir, wanted, sources, out } = options;
    let bridge = Bridge::read(dir)?;
    model::check_name(&bridge.name).map_err(|error| error.at(&bridge.schema_file.name))?;
    refuse_inside(options)?;
    plan::ensure_vacant(out)?;

    let release = acquire::obtain(wanted.as_ref(), sources, out, reporter)?;
    let config = ConfigFile::starter(&bridge.name, &release.provider.address)?;
    let mut project = acquire::start(config, release, sources, out, reporter)?;
    let (package, leftovers) = adopt::adopt(&bridge, &mut project)?;

    let mut advice = comparison(&bridge, &project, &package, options)?;
    if !leftovers.is_empty() {
        advice.push("Not carried over, or to check:".to_owned());
        advice.extend(leftovers.iter().map(|leftover| format!("- {leftover}")));
    }
    create::write(project, package, out.clone(), advice, reporter)
}

fn refuse_inside(options: &Options) -> Result<()> {
    let out = path::absolute(&options.out).map_err(|error| Error::io("resolve", &options.out, &error))?;
    let old = options.dir.canonicalize().map_err(|error| Error::io("resolve", &options.dir, &error))?;
    if out.ancestors().find_map(|folder| folder.canonicalize().ok()).is_some_and(|folder| folder.starts_with(old)) {
        return Err(Error::new("the new project would be inside the old repository, which `adopt` never changes")
            .at(options.out.display())
            .hint("give `--out` a folder beside it"));
    }
    Ok(())
}

/// What still breaks for the users of the published package.
fn comparison(bridge: &Bridge, project: &Project, package: &Package, options: &Options) -> Result<Vec<String>> {
    let ours = Source::decode("the new schema".to_owned(), &Emitter::new(project, package).schema()?)?;
    let version = |source| Published::of_schema(Api::parse(source)?, &project.lock.kept.sdks);
    let mut breaks = compat::diff(&version(&bridge.schema_file)?, &version(&ours)?);
    breaks.retain(|change| change.severity == Severity::Breaking);
    if breaks.is_empty() {
        return Ok(vec!["No breaking change from the published schema.".to_owned()]);
    }
    let mut lines = vec![format!("{} from the published schema:", counted(breaks.len(), "breaking change"))];
    lines.extend(breaks.iter().take(BREAKS_SHOWN).map(|change| format!("- {}: {}", change.place(), change.message)));
    let new_schema = options.out.join(package.meta.plugin_dir()).join("schema.json");
    lines.push(format!("See all changes with `tfbridge diff {} {}`.", bridge.schema_file.name, new_schema.display()));
    Ok(lines)
}
