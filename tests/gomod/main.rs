//! Pins, the linked runtime and `doctor`, through the executable.

#[path = "../support/mod.rs"]
mod support;

mod doctor;
mod extended;
mod newest;
mod pins;
mod project;
mod proxy;
mod source;
mod standin;
mod upgrade;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use support::{Outcome, outcome, repo};

const BRIDGE: &str = "github.com/pulumi/pulumi-terraform-bridge/v3";
const HASHICORP: &str = "github.com/hashicorp/terraform-plugin";
const FORK: &str = "replace github.com/hashicorp/terraform-plugin-sdk/v2 => github.com/pulumi/terraform-plugin-sdk/v2";

/// The executable, with a Go that can download nothing.
fn offline() -> Command {
    let mut command = support::tfbridge();
    command.env("GOPROXY", "off").env("GOTOOLCHAIN", "local");
    command
}

fn go(folder: &Path, args: &[&str]) -> Command {
    let mut command = Command::new("go");
    command.args(args).current_dir(folder).env("CGO_ENABLED", "0");
    command
}

fn schema() -> PathBuf {
    repo("tests/gomod/fixtures/schema.json")
}

fn write(path: impl AsRef<Path>, content: impl AsRef<[u8]>) -> PathBuf {
    let path = path.as_ref();
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, content).unwrap();
    path.to_owned()
}

fn read(path: impl AsRef<Path>) -> String {
    fs::read_to_string(&path).unwrap_or_else(|error| panic!("{}: {error}", path.as_ref().display()))
}

/// The files in a text where each starts with a line `-- NAME --`.
fn archive(text: &str) -> Vec<(String, String)> {
    let file = |part: &str| {
        part.split_once(" --\n").map(|(name, content)| (name.to_owned(), format!("{}\n", content.trim_end()))).unwrap()
    };
    text.split("\n-- ").skip(1).map(file).collect()
}

/// A text as Windows and its editors save it.
fn as_saved(text: &str) -> [Vec<u8>; 3] {
    let windows = text.replace('\n', "\r\n");
    let utf16 = format!("\u{feff}{windows}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    [format!("\u{feff}{text}").into_bytes(), windows.into_bytes(), utf16]
}

/// Runs a command with `--format json`.
#[track_caller]
fn report(command: &mut Command) -> (i32, Value) {
    let Outcome { code, stdout, stderr } = outcome(command.args(["--format", "json"]));
    (code.unwrap(), serde_json::from_str(&stdout).unwrap_or_else(|_| panic!("{command:?}\n{stdout}\n{stderr}")))
}

/// One string field of each item of a JSON array.
fn each<'a>(items: &'a Value, field: &str) -> Vec<&'a str> {
    items.as_array().unwrap().iter().map(|item| item[field].as_str().unwrap()).collect()
}
