//! The go_module files.

use crate::error::Result;
use crate::model::Package;
use crate::plan::PlannedFile;
use crate::project::Project;

pub fn files<'a>(_: &'a Project, _: &'a Package) -> Result<Vec<PlannedFile<'a>>> {
    Ok(Vec::new())
}
