//! Colour, progress, questions, `--quiet` and a reader that goes away.

use std::fs;
use std::io::{Read, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{assert_contains, outcome, repo, tfbridge};

/// Runs tfbridge on a pseudo-terminal. Each answer is typed once its question is on the screen.
fn on_a_terminal(dir: &Path, variables: &str, args: &str, dialogue: &[(&str, &str)]) -> String {
    let line = format!("stty cols 200 rows 50; TERM=xterm {variables} \"$TFBRIDGE\" {args}");
    let mut script = Command::new("timeout");
    script
        .args(["120", "script", "--quiet", "--command", &line, "/dev/null"])
        .env("TFBRIDGE", env!("CARGO_BIN_EXE_tfbridge"));
    script.current_dir(dir).env_remove("NO_COLOR").stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = script.spawn().unwrap();
    let (mut keys, mut screen) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
    let mut shown = Vec::new();
    for (question, answer) in dialogue {
        while !shown.ends_with(question.as_bytes()) {
            let mut byte = [0];
            screen
                .read_exact(&mut byte)
                .unwrap_or_else(|_| panic!("no `{question}` in {}", String::from_utf8_lossy(&shown)));
            shown.extend(byte);
        }
        write!(keys, "{answer}\r").unwrap();
    }
    screen.read_to_end(&mut shown).unwrap();
    child.wait().unwrap();
    String::from_utf8_lossy(&shown).into_owned()
}

/// Writes `many.json`, whose project has enough files for a progress bar and whose schema overfills a pipe.
fn many_resources() -> TempDir {
    let resources: Value = (0..300).map(|index| (format!("p_r{index}"), json!({}))).collect();
    let schema = json!({ "format_version": "1.0", "provider_schemas": { "example.com/acme/p": { "resource_schemas": resources } } });
    let dir = TempDir::new().unwrap();
    fs::write(dir.path().join("many.json"), schema.to_string()).unwrap();
    dir
}

#[test]
fn colour_is_for_terminals_and_honours_no_color() {
    let dir = TempDir::new().unwrap();
    let coloured = |text: String| {
        assert_contains(&text, &["error:"]);
        text.contains("\x1b[")
    };
    assert!(coloured(on_a_terminal(dir.path(), "", "schema absent.json", &[])));
    assert!(!coloured(on_a_terminal(dir.path(), "NO_COLOR=1", "schema absent.json", &[])));
    assert!(!coloured(outcome(tfbridge().env_remove("NO_COLOR").args(["schema", "absent.json"])).stderr));
}

#[test]
fn long_work_shows_a_bar_on_a_terminal_unless_quiet() {
    let dir = many_resources();
    assert_contains(
        &on_a_terminal(dir.path(), "", "new --schema many.json --out a", &[]),
        &["Writing", " files", "Created a"],
    );
    assert_eq!(on_a_terminal(dir.path(), "", "new --schema many.json --out b --quiet", &[]), "");
    assert!(dir.path().join("b/tfbridge.toml").is_file());
    assert_eq!(outcome(tfbridge().args(["new", "--schema", "many.json"]).current_dir(&dir)).stderr, "");
}

#[test]
fn new_without_arguments_asks_and_asks_again_after_a_wrong_answer() {
    let dir = TempDir::new().unwrap();
    fs::copy(repo("examples/garden.json"), dir.path().join("garden.json")).unwrap();
    let dialogue = [
        ("schema file: ", "garden.json"),
        ("[garden]: ", "pulumi-yard"),
        ("use `yard`", ""),
        ("[none]: ", "github.com/acme/pulumi-garden"),
        ("[acme]: ", "Acme Inc."),
        ("[@acme/garden]: ", ""),
        ("[acme_garden]: ", ""),
        ("[Acme.Garden]: ", ""),
        ("[pulumi-garden]: ", ""),
    ];
    assert_contains(&on_a_terminal(dir.path(), "", "new", &dialogue), &["Created pulumi-garden"]);
    let config = fs::read_to_string(dir.path().join("pulumi-garden/tfbridge.toml")).unwrap();
    assert_contains(&config, &["name = \"garden\"", "repository = \"https://github.com/acme/pulumi-garden\""]);
    assert_contains(&config, &["publisher = \"Acme Inc.\"", "[python]\npackage = \"acme_garden\""]);
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let dir = many_resources();
    for args in [&["schema", "many.json"][..], &["new", "--schema", "many.json"], &["completions", "zsh"], &["--help"]]
    {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let outcome = outcome(tfbridge().args(args).current_dir(&dir).stdout(writer));
        assert_eq!((outcome.code, outcome.stderr.as_str()), (Some(0), ""), "{args:?}");
    }
}
