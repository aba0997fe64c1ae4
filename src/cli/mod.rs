//! Arguments, and everything that prints.

mod adopt;
mod check;
mod diff;
mod docs;
mod doctor;
mod facts;
mod link;
mod migrate;
mod new;
mod pins;
mod provider;
mod regenerate;
mod release;
mod report;
mod schema;
mod summary;
mod ui;

use std::env;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::error::{Result, Status};
use crate::project::CONFIG;
use ui::Ui;

const AFTER_HELP: &str = "\
Example:
  terraform providers schema -json > schema.json
  tfbridge new --schema schema.json --out pulumi-random

Exit status: 0 done, 1 a finding such as drift, 2 bad usage or input, 3 breaking changes.";

/// Turn a Terraform provider into a complete, publishable Pulumi provider
#[derive(Parser)]
#[command(name = "tfbridge", bin_name = "tfbridge", version, after_help = AFTER_HELP)]
struct Cli {
    /// Print only results and errors
    #[arg(short, long, global = true, display_order = 100)]
    quiet: bool,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
#[expect(clippy::large_enum_variant, reason = "a run has one command")]
enum Command {
    /// Scaffold a Pulumi provider from a Terraform provider
    New(new::Args),
    /// Bring a project up to date with its config or a new upstream version
    Regenerate(regenerate::Args),
    /// Check, offline and without writing, that a project's files are up to date
    Check(check::Args),
    /// Record a project's API and version as released, if the version is high enough
    Release(release::Args),
    /// List the changes between two schemas as the SDKs' users will feel them
    Diff(diff::Args),
    /// Print the Pulumi schema of a Terraform provider
    Schema(schema::Args),
    /// Resolve the Go versions and replace directives for a provider's go.mod
    Pins(pins::Args),
    /// Check the Go toolchain and go.mod files, or explain a failed build's log
    Doctor(doctor::Args),
    /// Start a project that keeps the published API of an existing tfgen bridge
    Adopt(adopt::Args),
    /// Move a Terraform state into a Pulumi stack, and write its program
    Migrate(migrate::Args),
    /// Print the completion script for a shell
    #[command(
        after_help = "Example:\n  tfbridge completions bash > ~/.local/share/bash-completion/completions/tfbridge"
    )]
    Completions { shell: clap_complete::Shell },
}

/// Runs the command line of this process.
pub fn run() -> ExitCode {
    let cli = Cli::parse();
    let ui = Ui { quiet: cli.quiet };
    let status = dispatch(cli.command, &ui).unwrap_or_else(|error| {
        ui.error(&error);
        error.status
    });
    ExitCode::from(status.code())
}

#[derive(clap::Args)]
struct ProjectArg {
    /// The project's folder [default: the project around the current folder]
    #[arg(short = 'C', long = "directory", value_name = "DIR")]
    #[arg(default_value_os_t = nearest_project(), hide_default_value = true)]
    root: PathBuf,
}

/// The way up to the project that the current folder is in: `.` at its top, and if there is none in this Git checkout.
fn nearest_project() -> PathBuf {
    let here = env::current_dir().unwrap_or_default();
    let mut folders = here.ancestors().enumerate();
    match folders.find(|(_, folder)| folder.join(CONFIG).exists() || folder.join(".git").exists()) {
        Some((levels @ 1.., folder)) if folder.join(CONFIG).exists() => std::iter::repeat_n("..", levels).collect(),
        _ => PathBuf::from("."),
    }
}

fn dispatch(command: Command, ui: &Ui) -> Result<Status> {
    match command {
        Command::New(args) => new::run(args, ui),
        Command::Regenerate(args) => regenerate::run(args, ui),
        Command::Check(args) => check::run(args, ui),
        Command::Release(args) => release::run(args, ui),
        Command::Diff(args) => diff::run(args, ui),
        Command::Schema(args) => schema::run(args, ui),
        Command::Pins(args) => pins::run(args, ui),
        Command::Doctor(args) => doctor::run(args, ui),
        Command::Adopt(args) => adopt::run(args, ui),
        Command::Migrate(args) => migrate::run(args, ui),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "tfbridge", &mut script);
            ui.result(script).map(|()| Status::Done)
        }
    }
}
