//! The go SDK.

use super::sdk::Sdk;
use crate::model::Package;
use crate::plan::PlannedFile;

struct Empty;

pub fn sdk(_: &Package) -> Box<dyn Sdk + '_> {
    Box::new(Empty)
}

impl Sdk for Empty {
    fn files(&self) -> Vec<PlannedFile<'_>> {
        Vec::new()
    }

    fn example(&self, _: usize) -> String {
        String::new()
    }

    fn renames(&self) -> Vec<String> {
        Vec::new()
    }
}
