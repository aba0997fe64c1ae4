//! `tfbridge diff`.

use super::ui::Ui;
use crate::error::{Error, Result, Status};

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args, _: &Ui) -> Result<Status> {
    Err(Error::new("this command is not implemented yet"))
}
