//! The pins of a project, from `new` through later changes.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use crate::source::{INTERNAL_MAIN, MODULE, SDK_MAIN, checkout, new_linked};
use crate::support::{assert_contains, fail, outcome, repo, run, scaffold};
use crate::{archive, as_saved, offline, proxy, read, schema, write};

const LIBRARY: &str = "replace b.com/lib => b.com/lib v1.0.0\n";

struct Linked {
    dir: TempDir,
    source: PathBuf,
    root: PathBuf,
}

impl Linked {
    /// A checkout whose go.mod has these lines too, and no project yet.
    fn source(lines: &str) -> Self {
        let dir = TempDir::new().unwrap();
        let source = checkout(&dir.path().join("source"), "main.go", INTERNAL_MAIN);
        append(&source.join("go.mod"), lines);
        Self { root: dir.path().join("project"), source, dir }
    }

    fn new(lines: &str, args: &[&str]) -> Self {
        let linked = Self::source(lines);
        run(new_linked(&linked.source, &linked.root).args(args));
        linked
    }

    fn command(&self, command: &str) -> Command {
        let mut tfbridge = offline();
        tfbridge.args([command, "-C"]).arg(&self.root);
        tfbridge
    }

    fn read(&self, path: &str) -> String {
        read(self.root.join(path))
    }

    fn edit(&self, path: &str, from: &str, to: &str) {
        assert_contains(&self.read(path), &[from]);
        write(self.root.join(path), self.read(path).replace(from, to));
    }

    fn configure(&self, lines: &str) {
        self.edit("tfbridge.toml", "[linked]\n", &format!("[linked]\n{lines}\n"));
    }

    fn git(&self, args: &[&str]) -> String {
        let mut git = Command::new("git");
        git.args(["-c", "user.name=test", "-c", "user.email=test@example.com"]).args(args).current_dir(&self.source);
        run(git.env("GIT_CONFIG_GLOBAL", "/dev/null").env("GIT_COMMITTER_DATE", "2024-01-02T05:04:05+02:00"))
    }
}

fn append(path: &Path, lines: &str) {
    write(path, read(path) + lines);
}

fn files(root: &Path) -> Vec<(PathBuf, Vec<u8>)> {
    let entries = walkdir::WalkDir::new(root).sort_by_file_name().into_iter().map(Result::unwrap);
    let file = |path: &Path| (path.strip_prefix(root).unwrap().to_owned(), fs::read(path).unwrap());
    entries.filter(|entry| entry.path().is_file()).map(|entry| file(entry.path())).collect()
}

#[test]
fn a_checkout_gives_the_same_project_anywhere_and_check_needs_neither_it_nor_go() {
    let (one, other) = (Linked::new(LIBRARY, &[]), Linked::source(LIBRARY));
    let [.., utf16] = as_saved(&read(other.source.join("go.mod")));
    write(other.source.join("go.mod"), utf16);
    run(new_linked(Path::new("./source/"), Path::new("project")).current_dir(&other.dir));
    assert!(files(&one.root) == files(&other.root));
    assert_contains(&one.read("provider/go.mod"), &[&format!("{MODULE} => ../../source "), "b.com/lib v1.0.0"]);
    assert_contains(&one.read("provider/shim/go.mod"), &[&format!("{MODULE} => ../../../source "), "b.com/lib v1.0.0"]);
    fs::remove_dir_all(&one.source).unwrap();
    run(one.command("check").env("PATH", ""));
}

#[test]
fn a_new_project_requires_just_what_the_plugin_is_built_and_tested_with() {
    let requires = |go_mod: &str| {
        let lines = go_mod.lines().filter(|line| line.starts_with('\t') && !line.ends_with("// indirect"));
        lines.map(str::to_owned).collect::<Vec<_>>()
    };
    let generated = requires(&scaffold(&schema(), &[]).read("provider/go.mod"));
    assert!(!generated.is_empty());
    assert_eq!(generated, requires(&read(repo("templates/plugin/go.mod"))));
}

#[test]
fn a_bump_changes_our_lines_and_keeps_the_users() {
    let linked = Linked::new(&format!("{LIBRARY}replace b.com/gone => b.com/gone v1.0.0\n"), &[]);
    let theirs = "\n// For hooks.go.\nrequire c.com/mine v1.0.0 // why\n\nreplace c.com/mine => c.com/fork v1.0.1\n";
    append(&linked.root.join("provider/go.mod"), theirs);
    linked.edit("provider/go.mod", "grpc v1.77.0", "grpc v1.80.0 // indirect");
    linked.edit("provider/go.mod", "go 1.24.7", "go 1.25.0");
    run(&mut linked.command("check"));

    let go_mod = linked.source.join("go.mod");
    write(&go_mod, read(&go_mod).replace("lib v1.0.0", "lib v1.1.0").replace("b.com/gone", "b.com/come"));
    run(&mut linked.command("regenerate"));
    assert_contains(&linked.read("provider/go.mod"), &[theirs, "grpc v1.80.0", "go 1.25.0"]);
    for file in ["provider/go.mod", "provider/shim/go.mod"] {
        assert_contains(&linked.read(file), &["b.com/lib v1.1.0", "b.com/come"]);
        assert!(!linked.read(file).contains("b.com/gone"));
    }
    run(&mut linked.command("check"));
}

#[test]
fn a_lost_pin_is_drift_that_regenerate_mends() {
    let linked = Linked::new(LIBRARY, &[]);
    linked.edit("provider/go.mod", "=> ./shim", "=> ./elsewhere");
    linked.edit("provider/shim/go.mod", "\tb.com/lib", "\t// b.com/lib");
    let check = outcome(&mut linked.command("check"));
    assert_eq!(check.code, Some(1));
    assert_contains(&check.stdout, &["=> ./shim", LIBRARY.trim()]);
    run(&mut linked.command("regenerate"));
    run(&mut linked.command("check"));
}

#[test]
fn the_config_overrides_pins_and_its_mistakes_have_a_place() {
    let linked = Linked::new(&format!("{LIBRARY}replace b.com/old => b.com/old v1.0.0\n"), &[]);
    linked.configure("add = [\"replace b.com/lib => ../lib\", \"exclude b.com/bad v1.0.0\"]\ndrop = [\"b.com/old\"]");
    fail(&mut linked.command("check"), 1);
    run(&mut linked.command("regenerate"));
    assert_contains(&linked.read("provider/go.mod"), &["b.com/lib => ../lib ", "exclude b.com/bad v1.0.0"]);
    assert_contains(&linked.read("provider/shim/go.mod"), &["b.com/lib => ../../lib "]);
    assert!(!linked.read("provider/go.mod").contains("b.com/old"));

    let config = linked.read("tfbridge.toml");
    for (from, to, message) in [
        ("\"b.com/old\"", "\"b.com/olt\"", "nearest match is `b.com/old`"),
        ("=> ../lib", "=> lib", "has no version"),
        ("exclude b.com/bad v1.0.0", "module other", "not a line that tfbridge manages"),
        (
            "[linked]\n",
            "[linked]\nconstructors = [{ kind = \"sdkv2\", package = \"a\\\"b\", call = \"New()\" }]\n",
            "not the path of a Go package",
        ),
        (
            "[linked]\n",
            "[linked]\nconstructors = [{ kind = \"sdkv2\", package = \"a\", call = \"a.New()\" }]\n",
            "leave out the package's name",
        ),
        ("[plugin]\n", "[plugin]\nbridge-version = \"v3.54.1\"\n", "too old"),
    ] {
        write(linked.root.join("tfbridge.toml"), config.replace(from, to));
        assert_contains(&fail(&mut linked.command("regenerate"), 2), &["tfbridge.toml:", message]);
    }
}

#[test]
fn a_conflict_writes_nothing() {
    let contradiction = format!("{LIBRARY}{}", LIBRARY.replace("v1.0.0", "v1.1.0"));
    let linked = Linked::source(&contradiction);
    assert_contains(&fail(&mut new_linked(&linked.source, &linked.root), 1), &["contradict", "tfbridge.toml"]);
    assert!(!linked.root.exists());

    let linked = Linked::new("", &[]);
    let before = files(&linked.root);
    append(&linked.source.join("go.mod"), &contradiction);
    fail(&mut linked.command("regenerate"), 1);
    assert!(files(&linked.root) == before);
}

#[test]
fn leaving_the_linked_runtime_takes_back_what_go_raised_for_it() {
    let linked = Linked::new("require github.com/hashicorp/terraform-plugin-go v0.31.0\n", &["--hold-plugin-go"]);
    linked.edit(
        "provider/go.mod",
        "\tgithub.com/hashicorp/terraform-plugin-go v0.29.0",
        "\tgithub.com/hashicorp/terraform-plugin-go v0.31.0",
    );
    append(
        &linked.root.join("provider/go.mod"),
        "require github.com/hashicorp/terraform-plugin-mux v0.23.1 // indirect\n",
    );
    run(&mut linked.command("check"));
    linked.edit("tfbridge.toml", "runtime = \"linked\"", "runtime = \"binary\"");
    run(&mut linked.command("regenerate"));
    let go_mod = linked.read("provider/go.mod");
    assert_contains(&go_mod, &["terraform-plugin-go v0.29.0", "go-plugin v1.7.0"]);
    assert!(!go_mod.contains("mux") && !go_mod.contains("=>") && !go_mod.contains(MODULE), "{go_mod}");
    assert!(!linked.root.join("provider/shim/shim.go").exists());
    run(&mut linked.command("check"));

    linked.edit("tfbridge.toml", "runtime = \"binary\"", "runtime = \"linked\"");
    run(&mut linked.command("regenerate"));
    assert_contains(&linked.read("provider/go.mod"), &["=> ./shim", "held down"]);
}

#[test]
fn a_pushed_commit_is_downloaded_and_anything_else_is_built_in_place() {
    let linked = Linked::source("");
    let go_mod = |args: &[&str]| {
        let _ = fs::remove_dir_all(&linked.root);
        run(new_linked(&linked.source, &linked.root).args(args));
        linked.read("provider/go.mod")
    };
    let in_place = format!("{MODULE} => ../../source ");
    for args in [&["init", "-q"][..], &["add", "."], &["commit", "-qm", "first"], &["tag", "v3.9.0"]] {
        linked.git(args);
    }
    linked.git(&["remote", "add", "origin", "https://user:token@example.com/ACME/terraform-provider-acme.git"]);
    assert_contains(&go_mod(&[]), &[&in_place]);

    linked.git(&["update-ref", "refs/remotes/origin/main", "HEAD"]);
    let pseudo = format!("v2.0.0-20240102030405-{}", &linked.git(&["rev-parse", "HEAD"])[..12]);
    assert_contains(&go_mod(&[]), &[&format!("\t{MODULE} {pseudo}\n"), &format!("{MODULE} => {MODULE} {pseudo}")]);
    assert_contains(&go_mod(&["--local"]), &[&in_place]);

    linked.git(&["tag", "v2.5.0"]);
    assert_contains(&go_mod(&[]), &[&format!("\t{MODULE} v2.5.0\n")]);
    linked.git(&["remote", "set-url", "origin", "git@example.org:fork/acme.git"]);
    assert_contains(
        &go_mod(&[]),
        &[&format!("\t{MODULE} v2.0.0\n"), &format!("{MODULE} => example.org/fork/acme/v2 v2.5.0")],
    );

    append(&linked.source.join("main.go"), "// A patch.\n");
    assert_contains(&go_mod(&[]), &[&in_place]);
    assert_contains(&go_mod(&["--module-version", "2.4.0"]), &[&format!("\t{MODULE} v2.4.0\n")]);
}

#[test]
fn a_go_mod_alone_makes_a_project_and_says_what_it_guessed() {
    let dir = TempDir::new().unwrap();
    let file = write(dir.path().join("upstream.mod"), format!("module terraform-provider-acme\n{LIBRARY}"));
    let new = |address: &str, out: &str| {
        let mut command = offline();
        command.args(["new", address, "--runtime", "linked", "--schema"]).arg(schema());
        command.arg("--go-mod").arg(&file).arg("--out").arg(dir.path().join(out));
        command
    };
    let made = outcome(&mut new("acme/acme@1.2.0", "project"));
    assert_contains(&made.stderr, &["is a guess, `sdkv2:internal/provider.Provider()`"]);
    assert_contains(
        &read(dir.path().join("project/provider/go.mod")),
        &["terraform-provider-acme => github.com/acme/terraform-provider-acme v1.2.0", "b.com/lib v1.0.0"],
    );
    assert_contains(&fail(&mut new("acme/acme@3.0.0", "other"), 1), &["cannot use the tag v3.0.0", "--source"]);
}

#[test]
fn each_runtime_refuses_what_does_not_fit_it() {
    let dir = TempDir::new().unwrap();
    for (args, message) in [
        (&["--runtime", "linked"][..], "--source DIR"),
        (&["--runtime", "linked", "--source", "."], "no go.mod in this folder"),
        (&["--go-mod", "go.mod"], "--runtime linked"),
        (&["--bridge-version", "v3.118.0"], "too old for the generated plugin"),
        (&["--source", "mistyped"], "mistyped: there is no such folder"),
        (&["--runtime", "linked", "--source", "mistyped"], "mistyped: there is no such folder"),
    ] {
        assert_contains(
            &fail(offline().args(["new", "--schema"]).arg(schema()).args(args).current_dir(&dir), 2),
            &[message],
        );
    }
}

#[test]
#[ignore = "needs toolchains"]
fn a_new_upstream_version_is_read_through_go_even_across_a_major_version() {
    let dir = TempDir::new().unwrap();
    let mut files = Vec::new();
    for (version, main, lines) in [("2.1.0", INTERNAL_MAIN, LIBRARY), ("2.2.0", SDK_MAIN, ""), ("3.0.0", SDK_MAIN, "")]
    {
        let module = MODULE.replace("/v2", &format!("/v{}", &version[..1]));
        let mut tree = archive(include_str!("fixtures/library.txt"));
        tree[0].1.push_str(lines);
        tree.push(("main.go".to_owned(), format!("package main\n{}\n", main.replace('@', MODULE))));
        files.extend(
            tree.into_iter().map(|(name, text)| (format!("{module}@v{version}/{name}"), text.replace(MODULE, &module))),
        );
    }
    let url = proxy::publish(&dir.path().join("proxy"), &files);
    let tfbridge = |args: &[&str]| {
        let mut command = offline();
        command
            .env("GOPROXY", &url)
            .env("GOSUMDB", "off")
            .env("GOMODCACHE", dir.path().join("cache"))
            .env("GOFLAGS", "-modcacherw");
        command.args(args).arg("--schema").arg(schema()).current_dir(&dir);
        command
    };
    let go_mod = || read(dir.path().join("project/provider/go.mod"));
    write(dir.path().join("upstream.mod"), &files[0].1);
    run(&mut tfbridge(&[
        "new",
        "acme/acme@2.1.0",
        "--runtime",
        "linked",
        "--go-mod",
        "upstream.mod",
        "--out",
        "project",
    ]));
    assert_contains(&read(dir.path().join("project/provider/shim/shim.go")), &["New(version)()", "\"2.1.0\""]);

    let bump = |version| tfbridge(&["regenerate", "-C", "project", "--upstream-version", version]);
    run(&mut bump("2.2.0"));
    assert!(
        go_mod().contains(&format!("{MODULE} v2.2.0")) && !go_mod().contains("shim") && !go_mod().contains("b.com/lib")
    );
    assert_contains(&fail(&mut bump("2.3.0"), 2), &["--source DIR"]);
    run(&mut bump("3.0.0"));
    assert!(go_mod().contains("terraform-provider-acme/v3 v3.0.0") && !go_mod().contains(MODULE));

    let before = go_mod();
    fs::remove_file(dir.path().join("project/tfbridge.lock")).unwrap();
    run(&mut bump("3.0.0"));
    assert_eq!(go_mod(), before);
}
