//! Stories of a small project, and every step of a write failing in turn.

use std::collections::BTreeMap;
use std::fs;
use std::io;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use tempfile::TempDir;

use super::*;
use crate::error::{Error, Result};

/// Fails one step of a write. After a kill nothing else happens either, not even the cleaning up.
#[derive(Default)]
pub struct Fault {
    at: Option<usize>,
    kill: bool,
    steps: AtomicUsize,
}

impl Fault {
    pub fn step(&self) -> io::Result<()> {
        let step = self.steps.fetch_add(1, SeqCst);
        match self.at {
            Some(at) if step == at || (self.kill && step > at) => Err(io::ErrorKind::StorageFull.into()),
            _ => Ok(()),
        }
    }
}

fn text(content: impl Into<String>) -> impl Fn() -> Result<Vec<u8>> + Send + Sync {
    let content: String = content.into();
    move || Ok(content.clone().into_bytes())
}

/// Version 2 changes, adds, removes and recases files.
fn plan(version: usize) -> Vec<PlannedFile<'static>> {
    let pin = format!("pin {version}\n");
    let merge = move |old: Option<&str>| {
        let theirs = old.unwrap_or_default().lines().filter(|line| !line.starts_with("pin "));
        let text = theirs.fold(pin.clone(), |text, line| text + line + "\n");
        Ok(Merged { changes: (old != Some(&text)).then(|| "the pin differs".to_owned()).into_iter().collect(), text })
    };
    vec![
        PlannedFile::input("tfbridge.toml", text(format!("name = 'x'\nupstream = {version}\n"))),
        PlannedFile::input("tfbridge.lock", text(format!("kept = {version}\n"))),
        PlannedFile::input(".tfbridge/schema.json", text(format!("[{version}]\n"))),
        PlannedFile::merged("provider/go.mod", merge),
        PlannedFile::seeded("README.md", text(format!("readme {version}\n"))),
        PlannedFile::seeded(format!("examples/v{version}"), text("example\n")),
        PlannedFile::generated("sdk/same", text("same\n")),
        PlannedFile::generated("sdk/changed", text(format!("changed\n{version}\n"))),
        PlannedFile::generated(format!("sdk/v{version}/deep/only"), text("only\n")),
        PlannedFile::generated(["sdk/Case", "sdk/CASE"][version - 1], text("case\n")),
    ]
}

fn project() -> TempDir {
    let dir = TempDir::new().unwrap();
    create(dir.path(), &plan(1), &|| ()).unwrap();
    fs::write(dir.path().join("provider/go.mod"), "pin 1\nmine\n").unwrap();
    fs::write(dir.path().join("sdk/notes"), "mine\n").unwrap();
    dir
}

/// Every file and folder; a folder has no content.
fn tree(root: &Path) -> BTreeMap<String, Option<String>> {
    let entries = walkdir::WalkDir::new(root).min_depth(1).into_iter().map(Result::unwrap);
    let name = |path: &Path| path.strip_prefix(root).unwrap().to_string_lossy().replace('\\', "/");
    entries.map(|entry| (name(entry.path()), fs::read_to_string(entry.path()).ok())).collect()
}

fn read(dir: &TempDir, path: &str) -> String {
    fs::read_to_string(dir.path().join(path)).unwrap()
}

/// Returns the paths of the hand edits that stopped it.
fn update(root: &Path, version: usize, fault: Fault) -> Result<Vec<String>> {
    let mut workspace = Workspace::open(root, Access::Write, || ())?;
    workspace.disk.fault = fault;
    workspace.recover()?;
    let comparison = workspace.compare(&plan(version), &Unmanaged::new([]), &|| ())?;
    let edits: Vec<String> =
        comparison.differences.iter().filter(|it| it.loses_work()).map(|it| it.path.clone()).collect();
    if edits.is_empty() { comparison.apply() } else { Ok(edits) }
}

fn finish(root: &Path, version: usize) -> Vec<String> {
    update(root, version, Fault::default()).unwrap()
}

fn states(root: &Path, version: usize, unmanaged: &[&str]) -> Vec<(String, State)> {
    let workspace = Workspace::open(root, Access::Read, || ()).unwrap();
    let comparison = workspace.compare(&plan(version), &Unmanaged::new(unmanaged.iter().copied()), &|| ()).unwrap();
    comparison.differences.into_iter().map(|it| (it.path, it.state)).collect()
}

/// A project whose update to version 2 was killed at each step in turn, until one runs to its end.
fn killed_projects() -> impl Iterator<Item = TempDir> {
    (0..).map_while(|at| {
        let dir = project();
        update(dir.path(), 2, Fault { at: Some(at), kill: true, ..Fault::default() }).is_err().then_some(dir)
    })
}

#[test]
fn an_update_changes_our_files_and_no_others() {
    let dir = project();
    assert_eq!(states(dir.path(), 1, &[]), []);
    assert!(finish(dir.path(), 2).is_empty());
    assert_eq!(states(dir.path(), 2, &[]), []);
    assert_eq!(read(&dir, "provider/go.mod"), "pin 2\nmine\n");
    assert_eq!(read(&dir, "README.md"), "readme 1\n");
    let files = tree(dir.path());
    for path in ["sdk/notes", "sdk/CASE", "sdk/v2/deep/only", "examples/v1", "examples/v2"] {
        assert!(files.contains_key(path), "{path}");
    }
    for path in ["sdk/Case", "sdk/v1", ".tfbridge/pending"] {
        assert!(!files.contains_key(path), "{path}");
    }
}

#[test]
fn a_fault_at_any_step_and_again_in_recovery_ends_in_the_same_bytes() {
    let clean = project();
    finish(clean.path(), 2);
    let expected = tree(clean.path());
    for kill in [true, false] {
        let fault = |at| Fault { at: Some(at), kill, ..Fault::default() };
        let mut faults = 0;
        for at in 0.. {
            let dir = project();
            if update(dir.path(), 2, fault(at)).is_ok() {
                break;
            }
            faults += 1;
            let _ = update(dir.path(), 2, fault(at % 7));
            assert!(finish(dir.path(), 2).is_empty(), "half-done work was taken for an edit after step {at}");
            assert_eq!(tree(dir.path()), expected, "after step {at}");
        }
        assert!(faults > 40, "only {faults} steps");
    }
}

#[test]
fn recovery_alone_gives_the_old_project_or_the_new_one() {
    let (old, new) = (project(), project());
    finish(new.path(), 2);
    let mut finished = 0;
    for dir in killed_projects() {
        finished += usize::from(Workspace::open(dir.path(), Access::Write, || ()).unwrap().recover().unwrap());
        assert!([tree(old.path()), tree(new.path())].contains(&tree(dir.path())));
    }
    assert!(finished > 10);
}

#[test]
fn an_edit_made_after_a_kill_is_kept() {
    for dir in killed_projects() {
        fs::write(dir.path().join("sdk/changed"), "mine\n").unwrap();
        assert_eq!(finish(dir.path(), 2), ["sdk/changed"]);
        assert_eq!(read(&dir, "sdk/changed"), "mine\n");
    }
}

#[test]
fn a_project_restored_after_a_kill_stays_restored() {
    let old = tree(project().path());
    for dir in killed_projects().filter(|dir| read(dir, ".tfbridge/schema.json") == "[2]\n") {
        for (path, content) in &old {
            match content {
                Some(content) => fs::write(dir.path().join(path), content).unwrap(),
                None => fs::create_dir_all(dir.path().join(path)).unwrap(),
            }
        }
        assert!(!Workspace::open(dir.path(), Access::Write, || ()).unwrap().recover().unwrap());
        assert_eq!(states(dir.path(), 1, &[]), []);
    }
}

#[test]
fn a_manifest_with_both_sides_of_a_conflict_heals() {
    let (dir, theirs) = (project(), project());
    finish(theirs.path(), 2);
    let both = format!(
        "<<<<<<< ours\n{}=======\n{}>>>>>>> theirs\n",
        read(&dir, paths::MANIFEST),
        read(&theirs, paths::MANIFEST)
    );
    fs::write(dir.path().join(paths::MANIFEST), both).unwrap();
    assert!(finish(dir.path(), 2).is_empty());
    assert_eq!(read(&dir, paths::MANIFEST), read(&theirs, paths::MANIFEST));
}

#[test]
fn a_journal_cannot_reach_outside_the_project() {
    let dir = TempDir::new().unwrap();
    let root = dir.path().join("project");
    create(&root, &plan(1), &|| ()).unwrap();
    fs::create_dir(root.join(paths::PENDING_DIR)).unwrap();
    fs::write(root.join(paths::PENDING_DIR).join("0"), "stray").unwrap();
    fs::write(root.join(paths::PENDING_DIR).join("journal.json"), r#"[{"path":"../stray","before":null,"staged":0}]"#)
        .unwrap();
    finish(&root, 1);
    assert!(!dir.path().join("stray").exists() && !root.join(paths::PENDING_DIR).exists());
}

#[test]
fn unmanaged_patterns_cover_files_and_folders() {
    let unmanaged = Unmanaged::new(["./Makefile", "docs/", "sdk/**/*.md"]);
    for path in ["Makefile", "docs/a/b.md", "sdk/README.md", "sdk/go/README.md"] {
        assert!(unmanaged.covers(path), "{path}");
    }
    for path in ["sdk/Makefile", "docs2/a", "sdk/go/a.go"] {
        assert!(!unmanaged.covers(path), "{path}");
    }
    let dir = project();
    fs::write(dir.path().join("sdk/same"), "mine\n").unwrap();
    assert_eq!(states(dir.path(), 1, &[]), [("sdk/same".to_owned(), State::Edited { stale: false })]);
    assert_eq!(states(dir.path(), 1, &["sdk/s*"]), []);
}

#[test]
fn create_refuses_unsafe_and_colliding_paths() {
    let cases: [&[&str]; 9] = [
        &["../a"],
        &["/a"],
        &["a\\b"],
        &["C:a"],
        &[".Git/a"],
        &["a", "A"],
        &["a/b", "A/c"],
        &["a", "a/b"],
        &[paths::MANIFEST],
    ];
    for case in cases {
        let dir = TempDir::new().unwrap();
        let files: Vec<_> = case.iter().map(|path| PlannedFile::generated(*path, text(""))).collect();
        assert!(create(&dir.path().join("out"), &files, &|| ()).is_err(), "{case:?}");
        assert!(tree(dir.path()).is_empty());
    }
}

#[test]
fn a_failed_create_leaves_what_was_there() {
    let dir = TempDir::new().unwrap();
    fs::create_dir(dir.path().join(".git")).unwrap();
    let mut files = plan(1);
    files.push(PlannedFile::generated("broken", || Err(Error::new("cannot render"))));
    for out in [dir.path().to_owned(), dir.path().join("a/b")] {
        assert_eq!(create(&out, &files, &|| ()).unwrap_err().cause, "cannot render");
        assert_eq!(tree(dir.path()).into_keys().collect::<Vec<_>>(), [".git"]);
    }
    create(dir.path(), &plan(1), &|| ()).unwrap();
    assert!(create(dir.path(), &plan(1), &|| ()).unwrap_err().cause.contains("not empty"));
}

#[test]
fn a_file_of_several_pieces_is_verified_to_its_last_byte() {
    let wanted = "a\n".repeat(output::PIECE);
    let plan = |content: &str| [PlannedFile::generated("big", text(content.to_owned()))];
    let changed_at = |at: usize| format!("{}b{}", &wanted[..at], &wanted[at + 1..]);
    let mut others = vec![wanted[..output::PIECE].to_owned(), format!("{wanted}a"), String::new()];
    others.extend([0, output::PIECE - 1, output::PIECE, wanted.len() - 1].map(changed_at));

    for other in &others {
        let dir = TempDir::new().unwrap();
        create(dir.path(), &plan(other), &|| ()).unwrap();
        let workspace = Workspace::open(dir.path(), Access::Write, || ()).unwrap();
        let compare = || workspace.compare(&plan(&wanted), &Unmanaged::new([]), &|| ()).unwrap();
        let comparison = compare();
        assert_eq!(comparison.get("big").unwrap().state, State::Stale);
        comparison.apply().unwrap();
        assert!(read(&dir, "big") == wanted && compare().differences.is_empty());

        fs::write(dir.path().join("big"), other).unwrap();
        assert_eq!(compare().get("big").unwrap().state, State::Edited { stale: false });
        fs::write(dir.path().join("big"), wanted.replace('\n', "\r\n")).unwrap();
        assert!(compare().differences.is_empty());
    }
}

#[test]
fn a_hash_does_not_depend_on_where_pieces_end() {
    for (ending, plain) in [("\r\nb", "\nb"), ("\rb", "\rb"), ("\r", "\r"), ("\r\r\n", "\r\n")] {
        let start = "a".repeat(output::PIECE - 1);
        let file = PlannedFile::generated("big", text(format!("{start}{ending}")));
        let entry = manifest::Entry::of(&file, |_| ()).unwrap().unwrap();
        assert_eq!(entry.hash, blake3::hash(format!("{start}{plain}").as_bytes()).to_hex()[..32], "{ending:?}");
    }
}
