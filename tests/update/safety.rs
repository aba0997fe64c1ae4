//! Real kills, failed writes, links and rival runs. The unit tests of `plan` fail each step of a write in turn.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::fixture::{broken_version, grown_version, project, project_of, tree, write_schema};
use crate::support::{assert_contains, fail, run, tfbridge};

const DOTNET_ONLY: &[&str] = &["--languages", "dotnet"];

/// Each version changes a hundred resources, and replaces a hundred more.
fn many(version: usize) -> Value {
    let members = json!({ format!("size{version}"): "number optional" });
    let names = (0..100).flat_map(|n| [format!("p_same{n}"), format!("p_of{version}_{n}")]);
    names.map(|name| (name, members.clone())).collect()
}

fn start(command: &mut Command) -> Child {
    command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap()
}

/// Whether the condition came true while the child ran.
fn reaches(child: &mut Child, condition: impl Fn() -> bool) -> bool {
    while !condition() {
        if child.try_wait().unwrap().is_some() {
            return false;
        }
    }
    true
}

#[test]
fn after_a_kill_the_next_run_ends_in_the_same_bytes() {
    let whole = project_of(&many(1), DOTNET_ONLY);
    run(whole.with_schema("regenerate", &many(2)).args(["--allow-breaking", "--upstream-version", "2.0.0"]));
    let moments: [fn(&Path) -> bool; 4] = [
        |root| root.join(".tfbridge/pending/20").exists(),
        |root| root.join(".tfbridge/pending/journal.json").exists(),
        |root| !root.join("sdk/dotnet/Of10.cs").exists(),
        |root| root.join("sdk/dotnet/Of20.cs").exists(),
    ];
    for moment in moments {
        // On a busy machine the run may end before the kill arrives.
        let killed = (0..20).find_map(|_| {
            let project = project_of(&many(1), DOTNET_ONLY);
            let mut child = start(project.with_schema("regenerate", &many(2)).args([
                "--allow-breaking",
                "--upstream-version",
                "2.0.0",
            ]));
            reaches(&mut child, || moment(&project.root));
            child.kill().unwrap();
            child.wait().unwrap();
            project.root.join(".tfbridge/pending").exists().then_some(project)
        });
        let project = killed.expect("no run was killed in time");
        if project.root.join(".tfbridge/pending/journal.json").exists() {
            assert_eq!(project.findings(1), ["interrupted .tfbridge/pending"]);
            run(&mut project.command("regenerate"));
        } else {
            project.assert_clean();
            run(project.with_schema("regenerate", &many(2)).args(["--allow-breaking", "--upstream-version", "2.0.0"]));
        }
        assert_eq!(project.tree(), whole.tree());
    }
}

#[test]
fn new_leaves_nothing_after_ctrl_c_and_starts_over_after_a_kill() {
    let inputs = TempDir::new().unwrap();
    let schema = write_schema(inputs.path(), "schema.json", &many(1));
    let new = |dir: &TempDir| {
        let mut command = tfbridge();
        command.args(["new", "--out", "a/b", "--schema"]).arg(&schema).current_dir(dir);
        command
    };
    let stopped_by = |signal: &str| {
        let attempt = |_| {
            let dir = TempDir::new().unwrap();
            let mut child = start(&mut new(&dir));
            if reaches(&mut child, || dir.path().join("a/b/.tfbridge-new").exists()) {
                run(Command::new("sh").args(["-c", &format!("kill -{signal} {}", child.id())]));
            }
            let output = child.wait_with_output().unwrap();
            (!dir.path().join("a/b/tfbridge.toml").exists()).then_some((dir, output))
        };
        (0..20).find_map(attempt).expect("no run was stopped in time")
    };
    let (dir, output) = stopped_by("INT");
    assert_eq!((output.status.code(), output.stderr.len(), tree(dir.path()).len()), (Some(130), 0, 0));
    let (dir, _) = stopped_by("KILL");
    run(&mut new(&dir));
    assert!(!dir.path().join("a/b/.tfbridge-new").exists());
    run(tfbridge().args(["check", "-C", "a/b"]).current_dir(&dir));
}

#[test]
fn a_write_that_fails_changes_nothing() {
    let project = project();
    let before = project.tree();
    let bump = project.with_schema("regenerate", &grown_version());
    let mut limited = Command::new("sh");
    limited.args(["-c", "trap '' XFSZ; ulimit -f 2; exec \"$@\"", "sh"]).arg(bump.get_program()).args(bump.get_args());
    assert_contains(&fail(&mut limited, 2), &["cannot write", "nothing was changed"]);
    assert_eq!(project.tree(), before);

    let set_mode =
        |mode| fs::set_permissions(project.root.join("sdk/dotnet/Box.cs"), PermissionsExt::from_mode(mode)).unwrap();
    set_mode(0o444);
    assert_contains(
        &fail(&mut project.with_schema("regenerate", &grown_version()), 2),
        &["`sdk/dotnet/Box.cs` is read-only"],
    );
    assert_eq!(project.tree(), before);
    set_mode(0o750);
    run(&mut project.with_schema("regenerate", &grown_version()));
    assert_eq!(fs::metadata(project.root.join("sdk/dotnet/Box.cs")).unwrap().permissions().mode() & 0o777, 0o750);
}

#[test]
fn two_runs_take_turns() {
    let project = project();
    let before = project.tree();
    let rival = File::open(&project.root).unwrap();
    rival.lock().unwrap();
    let mut runs = [grown_version(), broken_version()]
        .map(|parts| start(project.with_schema("regenerate", &parts).arg("--allow-breaking")));
    for child in &mut runs {
        let mut line = String::new();
        BufReader::new(child.stderr.as_mut().unwrap()).read_line(&mut line).unwrap();
        assert_contains(&line, &["waiting for another tfbridge"]);
    }
    assert_eq!(project.tree(), before);
    rival.unlock().unwrap();
    assert!(runs.iter_mut().all(|child| child.wait().unwrap().success()));
    assert!(project.root.join("sdk/dotnet/New.cs").exists());
    project.assert_clean();
}

#[test]
fn nothing_is_written_or_removed_through_a_link() {
    for (link, code) in [
        ("sdk/dotnet", 2),
        ("sdk", 2),
        (".tfbridge", 2),
        ("tfbridge.toml", 2),
        ("sdk/dotnet/Box.cs", 0),
        ("sdk/dotnet/Old.cs", 0),
    ] {
        let project = project();
        let outside = project.dir.path().join("outside");
        fs::create_dir(&outside).unwrap();
        fs::rename(project.root.join(link), outside.join("target")).unwrap();
        symlink(outside.join("target"), project.root.join(link)).unwrap();
        let before = tree(&outside);
        let mut bump = project.with_schema("regenerate", &broken_version());
        let message = fail(bump.args(["--force", "--allow-breaking", "--upstream-version", "2.0.0"]), code);
        assert_eq!(message.contains("is a symbolic link"), code == 2, "{link}: {message}");
        assert_eq!(tree(&outside), before, "{link}");
    }
}

#[test]
fn the_manifest_cannot_remove_files_outside_the_project_or_in_git() {
    let project = project();
    let mut manifest = project.read(".tfbridge/manifest");
    let hash = manifest.lines().find(|line| line.ends_with(" NOTICE")).unwrap().split(' ').nth(1).unwrap().to_owned();
    fs::create_dir(project.root.join(".git")).unwrap();
    symlink(project.dir.path(), project.root.join("up")).unwrap();
    let absolute = project.dir.path().join("absolute");
    let paths = ["../parent", "sdk/../../detour", "up/linked", ".git/config", absolute.to_str().unwrap()];
    for path in paths {
        project.write(path, project.read("NOTICE"));
        manifest += &format!("generated {hash} {path}\n");
    }
    project.write(".tfbridge/manifest", manifest);
    assert_eq!(project.findings(1), ["manifest .tfbridge/manifest"]);
    run(project.command("regenerate").arg("--force"));
    assert!(paths.iter().all(|path| project.root.join(path).exists()));
    project.assert_clean();
}
