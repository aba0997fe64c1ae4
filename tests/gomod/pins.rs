//! `tfbridge pins`: each rule of the resolver, and the surveyed providers.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;
use tempfile::TempDir;

use crate::support::{self, assert_contains, fail, run};
use crate::{BRIDGE, FORK, HASHICORP, as_saved, each, go, offline, proxy, read, report, write};

const HEAD: &str = "module a.com/p\ngo 1.22\n";
const NEW_PLUGIN_GO: &str = "require github.com/hashicorp/terraform-plugin-go v0.31.0\n";

fn pins_of(file: &Path, args: &[&str]) -> (i32, Value) {
    report(offline().arg("pins").arg(file).args(args))
}

fn pins(go_mod: &str, args: &[&str]) -> (i32, Value) {
    let dir = TempDir::new().unwrap();
    pins_of(&write(dir.path().join("upstream.mod"), go_mod), args)
}

/// The lines of a section that upstream asked for, but for the `go` line.
fn upstream_lines(section: &Value) -> Vec<&str> {
    let lines = each(section, "directive").into_iter().zip(each(section, "from"));
    lines.filter(|(line, from)| *from == "upstream" && !line.starts_with("go ")).map(|(line, _)| line).collect()
}

#[track_caller]
fn assert_has(section: &Value, line: &str) {
    assert!(each(section, "directive").contains(&line), "`{line}` is not in {section:#}");
}

fn surveyed() -> Vec<PathBuf> {
    let dir = support::reference_data("gomods");
    let is_provider = |name: &str| name.ends_with(".mod") && !name.starts_with("bridge-");
    let entries = fs::read_dir(dir).unwrap().map(Result::unwrap);
    let files: Vec<_> =
        entries.filter(|entry| is_provider(entry.file_name().to_str().unwrap())).map(|entry| entry.path()).collect();
    assert_eq!(files.len(), 30);
    files
}

fn assert_go_accepts_what_pins_prints(upstream: &Path) {
    let dir = TempDir::new().unwrap();
    for format in ["gomod", "shim-gomod"] {
        let args = ["--tfgen", "--checkout", "up stream/é", "--format", format];
        let text = run(offline().arg("pins").arg(upstream).args(args));
        write(dir.path().join("go.mod"), &text);
        let read: Value = serde_json::from_str(&run(&mut go(dir.path(), &["mod", "edit", "-json"]))).unwrap();
        assert_eq!(read["Replace"].as_array().unwrap().len(), text.matches(" => ").count(), "{text}");
    }
}

#[test]
#[ignore = "needs toolchains"]
fn go_accepts_the_pins_of_an_odd_go_mod() {
    let dir = TempDir::new().unwrap();
    let odd = format!("{HEAD}godebug a=1\nexclude b.com/x v1.0.0\nreplace b.com/y => \"./a (b)\"\n");
    assert_go_accepts_what_pins_prints(&write(dir.path().join("odd.mod"), odd));
}

#[test]
fn a_replace_below_the_bridge_is_dropped_with_its_family() {
    let go_mod = format!(
        "{HEAD}require google.golang.org/grpc v0.0.0\nreplace (\n\
         go.opentelemetry.io/otel => go.opentelemetry.io/otel v1.38.0\n\
         go.opentelemetry.io/other => go.opentelemetry.io/other v0.1.0\n\
         google.golang.org/grpc => google.golang.org/grpc v1.40.0\n\
         github.com/spf13/afero => github.com/spf13/afero v1.2.2\n\
         golang.org/x/net => golang.org/x/net v0.99.0\n)\n"
    );
    let (_, found) = pins(&go_mod, &[]);
    assert_eq!(
        upstream_lines(&found["provider"]),
        [
            "replace google.golang.org/grpc v0.0.0 => google.golang.org/grpc v1.40.0",
            "replace github.com/spf13/afero => github.com/spf13/afero v1.2.2",
            "replace golang.org/x/net => golang.org/x/net v0.99.0",
        ]
    );
    let warnings = found["warnings"].to_string();
    assert!(warnings.contains("grpc") && !warnings.contains("opentelemetry"), "only grpc is compiled by upstream");

    let (_, found) = pins(&go_mod, &["--keep", "go.opentelemetry.io/otel", "--drop", "golang.org/x/net"]);
    assert_has(&found["provider"], "replace go.opentelemetry.io/other => go.opentelemetry.io/other v0.1.0");
    assert_has(&found["dropped"], "replace golang.org/x/net => golang.org/x/net v0.99.0");
}

#[test]
fn folders_are_rebased_pointed_at_the_commit_or_dropped() {
    let go_mod = format!(
        "{HEAD}require a.com/p/client/v2 v2.0.0-00010101000000-000000000000\nrequire b.com/real v1.0.0\n\
         replace a.com/p/client/v2 => ./client\nreplace b.com/real => ../real\n"
    );
    let (code, found) = pins(&go_mod, &["--checkout", "upstream"]);
    assert_eq!(code, 0);
    assert_eq!(
        upstream_lines(&found["provider"]),
        ["replace a.com/p/client/v2 => ../upstream/client", "replace b.com/real => ../real"]
    );
    assert_has(&found["shim"], "replace a.com/p => ../../upstream");

    let (code, found) = pins(&go_mod, &["--module-version", "v1.0.1-0.20240102030405-abcdef123456"]);
    assert_eq!(code, 0);
    assert_eq!(
        upstream_lines(&found["provider"]),
        ["replace a.com/p/client/v2 => a.com/p/client/v2 v2.0.0-20240102030405-abcdef123456"]
    );
    assert_has(&found["dropped"], "replace b.com/real => ../real");

    let (code, found) = pins(&go_mod, &["--module-version", "v1.0.0"]);
    assert_eq!(code, 1);
    assert_contains(&found["conflicts"].to_string(), &["placeholder", "--local", "binary"]);
}

#[test]
fn upstream_is_required_where_go_finds_it_and_held_there() {
    let (_, found) = pins("module bare\n", &["--module", "b.com/bare", "--module-version", "1.2.0"]);
    for file in ["provider", "shim"] {
        assert_has(&found[file], "require bare v0.0.0");
        assert_has(&found[file], "replace bare => b.com/bare v1.2.0");
    }
    let untagged = "v2.0.0-20240102030405-abcdef123456";
    let (_, found) = pins("module a.com/p/v2\n", &["--module-version", untagged]);
    assert_has(&found["provider"], &format!("replace a.com/p/v2 => a.com/p/v2 {untagged}"));
    assert_has(&found["provider"], "require a.com/p/v2/shim v0.0.0");

    let required_by_the_bridge = "github.com/hashicorp/terraform-provider-tls";
    let (_, found) = pins(&format!("module {required_by_the_bridge}\n"), &["--module-version", "v1.2.0", "--no-shim"]);
    assert_has(&found["provider"], &format!("replace {required_by_the_bridge} => {required_by_the_bridge} v1.2.0"));
    assert_eq!(found["shim"], Value::Array(vec![]));
}

#[test]
fn the_bridges_fork_beats_upstreams_at_any_version() {
    let sdk = "github.com/hashicorp/terraform-plugin-sdk/v2";
    let (code, found) =
        pins(&format!("{HEAD}require {sdk} v2.38.0\nreplace {sdk} v2.38.0 => b.com/sdk/v2 v2.0.1\n"), &["--tfgen"]);
    assert_eq!((code, upstream_lines(&found["provider"]).len(), upstream_lines(&found["dropped"]).len()), (0, 0, 1));
    assert_contains(&found["warnings"].to_string(), &["patches in it are lost"]);
}

#[test]
fn go_godebug_and_excludes_are_carried_unless_they_would_undo_a_require() {
    let go_mod = "module a.com/p\ngo 1.26\ntoolchain go1.26.1\ngodebug tlsrsakex=1\nexclude b.com/x v1.0.0\nexclude google.golang.org/grpc v1.77.0\n";
    let (_, found) = pins(go_mod, &[]);
    assert_has(&found["provider"], "go 1.26.0");
    assert_eq!(upstream_lines(&found["provider"]), ["godebug tlsrsakex=1", "exclude b.com/x v1.0.0"]);
    assert_eq!(upstream_lines(&found["dropped"]), ["exclude google.golang.org/grpc v1.77.0"]);
}

#[test]
fn a_library_too_new_for_a_hand_made_bridge_is_a_conflict_or_moves_the_bridge() {
    let (code, found) = pins(&format!("{HEAD}{NEW_PLUGIN_GO}"), &["--tfgen", "--bridge-version", "v3.120.0"]);
    assert_eq!(code, 1);
    assert_contains(&found["conflicts"].to_string(), &["--bridge-version v3.125.0", "--hold-plugin-go", "`binary`"]);

    let (_, implied) = pins(&format!("module a.com/p\nrequire {HASHICORP}-framework v1.19.0\n"), &["--tfgen"]);
    assert_eq!(implied["bridge"], "v3.125.0");
    let (code, found) = pins(&format!("{HEAD}{}", NEW_PLUGIN_GO.replace("31", "99")), &["--tfgen"]);
    assert_eq!(code, 1);
    assert_contains(&found["conflicts"].to_string(), &["no bridge that tfbridge knows"]);
}

#[test]
fn the_libraries_are_held_down_on_request() {
    for args in [&["--hold-plugin-go"][..], &["--hold-plugin-go", "--tfgen"]] {
        let (code, found) = pins(&format!("{HEAD}{NEW_PLUGIN_GO}require {HASHICORP}-framework v1.19.0\n"), args);
        assert_eq!((code, &found["bridge"]), (0, &"v3.120.0".into()));
        assert_has(&found["provider"], &format!("replace {HASHICORP}-go => {HASHICORP}-go v0.29.0"));
        assert_has(&found["provider"], &format!("replace {HASHICORP}-framework => {HASHICORP}-framework v1.16.1"));
    }
}

#[test]
fn the_generated_plugin_follows_upstreams_libraries_on_the_tested_bridge() {
    for (requires, plugin_go, sdk, warning) in [
        (&["-go v0.31.0", "-sdk/v2 v2.41.1"][..], "v0.31.0", None, None),
        (&["-framework v1.19.0"], "v0.31.0", None, None),
        (&["-go v0.31.0", "-sdk/v2 v2.37.0 // indirect"], "v0.31.0", Some("v2.40.0"), None),
        (&["-go v0.30.0"], "v0.29.0", None, None),
        (&["-go v0.14.0", "-sdk/v2 v2.24.1"], "v0.29.0", Some("v2.38.1"), None),
        (&["-go v0.99.0"], "v0.31.0", None, Some("tested up to v0.31.0")),
    ] {
        let requires: String = requires.iter().map(|library| format!("require {HASHICORP}{library}\n")).collect();
        let (code, found) = pins(&format!("{HEAD}{requires}"), &["--module-version", "v1.0.0"]);
        assert_eq!((code, &found["bridge"], &found["tested"]), (0, &"v3.120.0".into(), &true.into()));
        let lines = each(&found["provider"], "directive");
        let required =
            |library| lines.iter().find_map(|line| line.strip_prefix(&format!("require {HASHICORP}{library} ")));
        assert_eq!((required("-go"), required("-sdk/v2")), (Some(plugin_go), sdk), "{requires}");
        assert!(!lines.iter().any(|line| line.contains(FORK) || line.contains("pulumi/pkg")), "{lines:?}");
        match warning {
            Some(warning) => assert_contains(&found["warnings"].to_string(), &[warning]),
            None => assert_eq!(found["warnings"], Value::Array(vec![])),
        }
    }
}

#[test]
fn a_later_bridge_is_taken_with_a_warning_and_needs_its_fork_only_by_hand() {
    let (code, found) = pins(HEAD, &["--bridge-version", "v3.136.0"]);
    assert_eq!((code, &found["tested"]), (0, &false.into()));
    assert_has(&found["provider"], &format!("require {BRIDGE} v3.136.0"));
    assert_contains(&found["warnings"].to_string(), &["untested"]);
    assert!(!found["provider"].to_string().contains(FORK));
    assert_contains(&pins(HEAD, &["--bridge-version", "v3.136.0", "--tfgen"]).1["provider"].to_string(), &[FORK]);
}

#[test]
fn sdk_v1_is_pointed_to_binary_and_gets_its_pin_in_a_hand_made_bridge() {
    let go_mod = format!(
        "{HEAD}require github.com/hashicorp/terraform-plugin-sdk v1.17.2\nrequire github.com/hashicorp/terraform-plugin-test/v2 v2.2.1 // indirect\n"
    );
    let (code, found) = pins(&go_mod, &[]);
    assert_eq!(code, 1);
    assert_contains(&found["conflicts"].to_string(), &["version 1", "`binary`"]);
    let (_, found) = pins(&go_mod, &["--tfgen"]);
    assert_has(
        &found["provider"],
        "replace github.com/hashicorp/terraform-exec => github.com/hashicorp/terraform-exec v0.15.0",
    );
}

#[test]
fn two_targets_for_one_module_are_a_conflict_and_print_no_go_mod() {
    let dir = TempDir::new().unwrap();
    let file = write(
        dir.path().join("x.mod"),
        format!("{HEAD}replace b.com/x => b.com/x v1.0.0\nreplace b.com/x => b.com/x v1.1.0\n"),
    );
    let result = support::outcome(offline().arg("pins").arg(file).args(["--format", "gomod"]));
    assert_eq!((result.code, &result.stdout[..]), (Some(1), ""));
    assert_contains(&result.stderr, &["contradict"]);
}

#[test]
fn a_go_mod_gives_the_same_pins_however_it_was_saved() {
    let dir = TempDir::new().unwrap();
    let text = format!("{HEAD}replace (\n\tb.com/x => b.com/y v1.0.0 // é\n)\nreplace b.com/z => b.com/z v1.0.0");
    let clean = pins(&text, &[]);
    assert_eq!(upstream_lines(&clean.1["provider"]).len(), 2);
    for bytes in as_saved(&text) {
        assert_eq!(pins_of(&write(dir.path().join("é x.mod"), bytes), &[]), clean);
    }
}

#[test]
fn bad_input_is_refused_with_its_place_and_a_fix() {
    let dir = TempDir::new().unwrap();
    let many: String = (0..6000).map(|number| format!("require b.com/m{number} v1.0.0\n")).collect();
    for (text, args, code, message) in [
        (format!("{HEAD}replace a=>b\n"), &[][..], 2, "x.mod:3: this `replace` line is malformed"),
        (format!("{HEAD}require (\n"), &[], 2, "x.mod:3: this `require` block is never closed"),
        (format!("{HEAD}b.com/x v1.0.0\n"), &[], 2, "x.mod:3: `b.com/x` is not a go.mod directive"),
        (format!("{HEAD}require\u{a0}b.com/x v1.0.0\n"), &[], 2, "U+00A0"),
        ("module \"a\\\"; import \\\"b\"\n".to_owned(), &[], 2, "not a valid module path"),
        (HEAD.replace('\n', "\r"), &[], 2, "carriage return alone"),
        (String::new(), &[], 2, "no `module` line"),
        (many, &[], 2, "limit of 5000 directives"),
        (" ".repeat(2 << 20), &[], 2, "limit of 1 MiB"),
        (HEAD.to_owned(), &["--module-version", "v3.9.0"], 1, "--module-version COMMIT"),
        (HEAD.to_owned(), &["--bridge-version", "v3.119.0"], 2, "too old for the generated plugin"),
        (HEAD.to_owned(), &["--bridge-version", "v3.999.0"], 2, "it knows these without: v3.54.1"),
        (format!("{HEAD}replace b.com/xy => ./x\n"), &["--keep", "b.com/x"], 2, "nearest match is `b.com/xy`"),
    ] {
        let stderr = fail(offline().arg("pins").arg(write(dir.path().join("x.mod"), text)).args(args), code);
        assert_contains(&stderr, &[message, "hint:"]);
    }
}

#[test]
#[ignore = "needs toolchains"]
fn another_bridge_is_read_through_go_once_and_then_from_the_lock() {
    let dir = TempDir::new().unwrap();
    let bridge = format!(
        "module {BRIDGE}\ngo 1.25.3\n{NEW_PLUGIN_GO}require b.com/log v1.5.0\nrequire github.com/pulumi/pulumi/sdk/v3 v3.400.0\n\
         {FORK} v2.0.0-20270101000000-abcdefabcdef\nreplace b.com/test => ./test\n"
    );
    let url = proxy::publish(&dir.path().join("proxy"), &[(format!("{BRIDGE}@v3.999.0/go.mod"), bridge)]);
    // A made-up release under a real path must stay out of the real module cache.
    let through_go = || {
        let mut command = offline();
        command.env("GOPROXY", &url).env("GOSUMDB", "off").env("GOMODCACHE", dir.path().join("cache"));
        command
    };
    let upstream = write(dir.path().join("upstream.mod"), format!("{HEAD}replace b.com/log => b.com/log v1.4.0\n"));
    let (_, found) = report(through_go().arg("pins").arg(&upstream).args(["--tfgen", "--bridge-version", "v3.999.0"]));
    for line in [
        "go 1.25.3",
        "require github.com/pulumi/pulumi/sdk/v3 v3.400.0",
        &format!("{FORK} v2.0.0-20270101000000-abcdefabcdef"),
    ] {
        assert_has(&found["provider"], line);
    }
    assert_eq!(upstream_lines(&found["dropped"]), ["replace b.com/log => b.com/log v1.4.0"]);

    let root = dir.path().join("project");
    let mut new = through_go();
    new.args(["new", "--runtime", "linked", "--bridge-version", "v3.999.0", "--schema"]).arg(crate::schema());
    run(new.arg("--go-mod").arg(&upstream).arg("--out").arg(&root));
    let go_mod = read(root.join("provider/go.mod"));
    assert!(
        go_mod.contains("sdk/v3 v3.400.0") && !go_mod.contains("b.com/log") && !go_mod.contains("./test"),
        "{go_mod}"
    );
    for command in ["check", "regenerate"] {
        run(offline().args([command, "-C"]).arg(&root).env("PATH", ""));
    }
    assert_eq!(read(root.join("provider/go.mod")), go_mod);
}

mod reference {
    use super::*;

    #[test]
    #[ignore = "needs the reference data"]
    fn harvester_keeps_42_replaces_and_loses_the_7_of_opentelemetry() {
        let file = support::reference_data("gomods/harvester-v0.6.2.mod");
        for args in [&[][..], &["--tfgen"], &["--tfgen", "--bridge-version", "3.105.0"]] {
            let (code, pins) = pins_of(&file, args);
            let (carried, dropped) = (upstream_lines(&pins["provider"]), upstream_lines(&pins["dropped"]));
            assert_eq!((code, carried.len(), dropped.len()), (0, 42, 7));
            assert!(carried.contains(&"replace github.com/harvester/harvester => github.com/harvester/harvester v0.0.2-0.20230209065814-98f56beae339"));
            assert_eq!(upstream_lines(&pins["shim"]), carried);
            assert!(dropped.iter().all(|line| line.starts_with("replace go.opentelemetry.io/")));
            assert!(each(&pins["dropped"], "reason").iter().all(|reason| reason.contains("below")));
            assert!(each(&pins["provider"], "reason").iter().all(|reason| !reason.is_empty()));
            assert_eq!(pins["provider"].to_string().contains(FORK), !args.is_empty());
        }
        let (_, pins) = pins_of(&file, &["--tfgen", "--bridge-version", "v3.54.1"]);
        assert_eq!(upstream_lines(&pins["provider"]).len(), 49);
        assert_contains(&run(offline().arg("pins").arg(&file)), &["42 carried, 7 dropped", "below v1.39.0"]);
    }

    #[test]
    #[ignore = "needs the reference data"]
    fn all_surveyed_providers_link_on_the_tested_bridge_though_fourteen_need_a_later_one_by_hand() {
        let mut later = 0;
        for file in &surveyed() {
            let (code, by_hand) = pins_of(file, &["--tfgen"]);
            assert_eq!(code, 0, "{}", file.display());
            let (code, linked) = pins_of(file, &[]);
            assert_eq!((&linked["bridge"], &linked["tested"]), (&"v3.120.0".into(), &true.into()));
            assert!(!linked["provider"].to_string().contains(FORK));
            if by_hand["bridge"] != "v3.120.0" {
                later += 1;
                assert_eq!((code, &by_hand["bridge"], &by_hand["tested"]), (0, &"v3.125.0".into(), &false.into()));
                assert_has(&by_hand["provider"], &format!("{FORK} v2.0.0-20260318212141-5525259d096b"));
                assert_contains(&by_hand["warnings"].to_string(), &["untested"]);
                assert_has(&linked["provider"], &format!("require {HASHICORP}-go v0.31.0"));
            }
        }
        assert_eq!(later, 14);
    }

    #[test]
    #[ignore = "needs the reference data"]
    fn go_accepts_the_pins_of_every_surveyed_provider() {
        surveyed().iter().for_each(|file| assert_go_accepts_what_pins_prints(file));
    }
}
