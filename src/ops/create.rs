//! Writes a new project, for `new` and `adopt`.

use std::mem::ManuallyDrop;
use std::path::PathBuf;

use super::Reporter;
use crate::emit::Emitter;
use crate::error::Result;
use crate::model::Package;
use crate::plan;
use crate::project::Project;

/// The project and the package are never freed: the process is about to end, and that takes a noticeable time.
pub struct Created {
    pub root: PathBuf,
    pub project: ManuallyDrop<Project>,
    pub package: ManuallyDrop<Package>,
    /// A sentence for each name that differs from the usual rule.
    pub renames: Vec<String>,
    /// More lines for the summary.
    pub advice: Vec<String>,
}

pub fn write(
    mut project: Project,
    package: Package,
    root: PathBuf,
    mut advice: Vec<String>,
    reporter: &dyn Reporter,
) -> Result<Created> {
    project.assume_pinned_version();
    project.snapshot.provider.warnings.iter().for_each(|warning| reporter.warn(warning));
    if root.join("README.md").exists() {
        advice.push("Kept your README.md. `make help` lists what can be built.".to_owned());
    }
    if root.join(".gitignore").exists() {
        advice.push("Kept your .gitignore: add `/bin/`, `/dist/` and `node_modules/` to it.".to_owned());
    }
    let renames = {
        let emitter = Emitter::new(&project, &package);
        let files = emitter.files()?;
        plan::create(&root, &files, &reporter.progress("Writing", files.len(), "files"))?;
        emitter.renames().to_vec()
    };
    Ok(Created { root, project: ManuallyDrop::new(project), package: ManuallyDrop::new(package), renames, advice })
}
