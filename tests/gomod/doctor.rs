//! `tfbridge doctor`: logs as people paste them, and go.mod files as people break them.

use std::fs::{self, File};
use std::path::Path;
use std::process::Stdio;

use serde_json::Value;
use tempfile::TempDir;

use crate::source::{INTERNAL_MAIN, checkout, new_linked};
use crate::support::{self, assert_contains, fail, run};
use crate::{BRIDGE, FORK, HASHICORP, as_saved, each, offline, read, report, write};

/// The exit code and the report for a log alone.
pub fn diagnose(log: impl AsRef<[u8]>) -> (i32, Value) {
    let dir = TempDir::new().unwrap();
    report(offline().arg("doctor").arg(write(dir.path().join("build.log"), log)).current_dir(&dir))
}

pub fn codes(report: &Value) -> Vec<&str> {
    each(&report["findings"], "code")
}

/// A log as it arrives from a chat, from CI and from Windows.
fn as_pasted(log: &str) -> Vec<Vec<u8>> {
    let lines = |change: &dyn Fn(&str) -> String| log.lines().map(|line| change(line) + "\n").collect::<String>();
    let link = regex::Regex::new(r"(https://)?[a-z.]+\.(com|test|io)/[\w./@-]*\w").unwrap();
    let slack = link.replace_all(&log.replace('>', "&gt;"), "<http://$0|$0>").replace('"', "\u{201d}");
    let file = regex::Regex::new(r"\S*\.go:").unwrap();
    let windows =
        file.replace_all(log, |path: &regex::Captures| path[0].replace("../..", "C:/Users/A B").replace('/', "\\"));
    let wrap = |line: &str| {
        line.as_bytes().chunks(80).map(|part| str::from_utf8(part).unwrap()).collect::<Vec<_>>().join("\n")
    };
    let texts = [
        format!("any idea? ```{slack}```"),
        log.split_whitespace().collect::<Vec<_>>().join(" "),
        log.split_whitespace().collect::<Vec<_>>().join("\r"),
        lines(&|line| format!("> {}", line.replace('\t', "\u{a0}\u{a0}").replace('*', "\\*"))),
        lines(&|line| format!("2026-01-02T03:04:05.6789012Z \x1b[31m{line}\x1b[0m")),
        windows.lines().map(|line| wrap(line) + "\n").collect(),
        format!(
            "go : {}",
            windows.replacen(
                '\n',
                "\nAt line:1 char:1\n+ go build ./...\n+ ~~~~~~~~~~~~~~\n    + CategoryInfo : NotSpecified\n\n",
                1
            )
        ),
    ];
    texts.into_iter().map(String::into_bytes).chain(as_saved(&windows).into_iter().skip(2)).collect()
}

#[track_caller]
fn assert_diagnosed(log: &str, expected: &[&str]) -> Value {
    for pasted in as_pasted(log) {
        let (code, found) = diagnose(&pasted);
        assert_eq!((code, &codes(&found)[..]), (1, expected), "{}", String::from_utf8_lossy(&pasted));
    }
    let (_, found) = diagnose(log);
    assert_eq!((&codes(&found)[..], &found["unrecognised"]), (expected, &Value::Null), "{log}");
    found
}

#[test]
fn gives_the_exact_fix_for_each_error_of_a_first_bridge() {
    let upstream = "github.com/acme/terraform-provider-acme";
    let fork_2023 = format!("{FORK} v2.0.0-20230710100801-03a71d0fca3d");
    let story = [
        (
            format!("# {BRIDGE}/pkg/tfshim/sdk-v2\n../../go/pkg/mod/{BRIDGE}@v3.54.1/pkg/tfshim/sdk-v2/provider.go:80:22: r.SchemaMap undefined (type *schema.Resource has no field or method SchemaMap)\n"),
            "sdk-fork-missing",
            fork_2023.clone(),
        ),
        (
            "go: github.com/pulumi/terraform-plugin-sdk/v2@v2.0.0-20230710100801-03a71d0fca3d: parsing go.mod:\n\tmodule declares its path as: github.com/hashicorp/terraform-plugin-sdk/v2\n\t        but was required as: github.com/pulumi/terraform-plugin-sdk/v2\n".to_owned(),
            "sdk-fork-required",
            fork_2023,
        ),
        ("# github.com/me/pulumi-acme/provider\n./resources.go:60:26: undefined: acme\nmake: *** [Makefile:40: tfgen] Error 2\n".to_owned(), "constructor-not-imported", "/shim => ./shim".to_owned()),
        (
            "./resources.go:150:7: prov.MustApplyAutoAliasing undefined (type tfbridge.ProviderInfo has no field or method MustApplyAutoAliasing)\n".to_owned(),
            "bridge-too-old",
            format!("go get {BRIDGE}@v3.120.0"),
        ),
        ("go: go.mod file indicates go 1.21, but maximum version supported by tidy is 1.19\n".to_owned(), "go-too-old", "Go 1.21 or later".to_owned()),
        ("go: errors parsing go.mod:\n/src/go.mod:3: invalid go version '1.21.0': must match format 1.23\n".to_owned(), "go-too-old", "Go 1.21.0 or later".to_owned()),
        (
            "go: k8s.io/kubernetes@v1.24.10 requires\n\tk8s.io/api@v0.0.0: reading k8s.io/api/go.mod at revision v0.0.0: unknown revision v0.0.0\n".to_owned(),
            "placeholder-version",
            "replace k8s.io/api => k8s.io/api v0.24.10".to_owned(),
        ),
        (
            format!("go: finding module for package {upstream}/shim\n\t{upstream}/shim: module {upstream}@latest found (v0.6.2), but does not contain package {upstream}/shim\n"),
            "shim-replace-missing",
            format!("replace {upstream}/shim => ./shim"),
        ),
        (
            format!("# {upstream}/internal/provider/vm\n../../go/pkg/mod/{upstream}@v0.6.2/internal/provider/vm/resource.go:290:15: vmBuilder.Input undefined (type *builder.VMBuilder has no field or method Input)\n"),
            "upstream-replace-missing",
            "--go-mod".to_owned(),
        ),
    ];
    for (log, code, fix) in story {
        assert_contains(&assert_diagnosed(&log, &[code])["findings"][0]["fixes"].to_string(), &[&fix]);
    }
    for (fragment, code) in [
        ("r.SchemaMap undefined", "sdk-fork-missing"),
        ("undefined: acme", "constructor-not-imported"),
        ("prov.MustApplyAutoAliasing undefined", "bridge-too-old"),
        ("`vmBuilder.Input undefined`", "upstream-replace-missing"),
    ] {
        assert_eq!(codes(&diagnose(fragment).1), [code]);
    }
}

#[test]
fn a_module_is_recognised_wherever_the_module_cache_is() {
    let sdk = "github.com/hashicorp/terraform-plugin-sdk/v2";
    for cache in ["/go/pkg/mod/", "/builds/first.last/modules/", ""] {
        let log = format!(
            "# {sdk}/helper/schema\n{cache}{sdk}@v2.33.0/helper/schema/provider.go:518:9: *GRPCProviderServer does not \
             implement tfprotov5.ProviderServer (missing method CloseEphemeralResource)\n"
        );
        assert_eq!(codes(&diagnose(&log).1), ["sdk-fork-missing"], "{log}");
    }
}

#[test]
fn finds_nothing_in_other_logs_and_says_when_it_does_not_recognise_an_error() {
    for (log, unrecognised) in [
        ("", None),
        ("go: downloading github.com/pkg/errors v0.9.1\nok  \texample.com/app\t0.01s\n", None),
        (
            "npm ERR! code E403\nnpm error 403 Forbidden - checksum mismatch\n",
            Some("npm error 403 Forbidden - checksum mismatch"),
        ),
        ("TypeError: undefined: x is not a function\n", Some("TypeError: undefined: x is not a function")),
        ("# example.com/app\n./main.go:7:2: undefined: handler\n", Some("./main.go:7:2: undefined: handler")),
        (
            "# example.com/pulumi-acme/provider\n./hooks.go:9:1: missing return\n",
            Some("./hooks.go:9:1: missing return"),
        ),
        ("go: something new went wrong\n", Some("go: something new went wrong")),
    ] {
        let (code, found) = diagnose(log);
        assert_eq!((code, codes(&found).len(), found["unrecognised"].as_str()), (0, 0, unrecognised), "{log}");
    }
}

#[test]
fn reads_a_pipe_keeps_the_terminal_safe_and_refuses_a_huge_log() {
    let dir = TempDir::new().unwrap();
    let log = write(dir.path().join("build.log"), "go: an error\x1b]0;title\x07\n");
    for args in [&["doctor"][..], &["doctor", "-"]] {
        let stdout = run(offline().args(args).stdin(File::open(&log).unwrap()).current_dir(&dir));
        assert!(stdout.contains("does not recognise") && !stdout.contains('\x1b'), "{stdout}");
    }
    File::create(&log).unwrap().set_len(33 << 20).unwrap();
    assert_contains(&fail(offline().arg("doctor").arg(&log), 2), &["limit of 32 MiB"]);
    assert_contains(&fail(offline().args(["doctor", "-C"]).arg(dir.path()), 2), &["neither a `tfbridge.toml`"]);
}

#[test]
fn a_pipe_that_stays_open_and_silent_is_not_waited_for() {
    let dir = TempDir::new().unwrap();
    let (reader, _kept_open) = std::io::pipe().unwrap();
    let result = support::outcome(offline().arg("doctor").stdin(Stdio::from(reader)).env("PATH", "").current_dir(&dir));
    assert_contains(&result.stderr, &["no log is read", "`tfbridge doctor -`"]);
    assert_contains(&result.stdout, &["go-missing"]);
}

/// The report on a repository's go.mod files. With a log, even an empty one, the toolchain is left out.
fn examine(root: &Path, args: &[&str]) -> Value {
    report(offline().args(["doctor", "-", "-C"]).arg(root).args(args)).1
}

#[test]
fn checks_a_hand_made_bridge_against_upstreams_go_mod() {
    let dir = TempDir::new().unwrap();
    let (root, lone) = (dir.path().join("bridge"), "b.com/platform => b.com/platform v0.0.2");
    let telemetry = "replace go.opentelemetry.io/otel => go.opentelemetry.io/otel v0.20.0\n";
    let upstream = format!(
        "module a.com/terraform-provider-a\ngo 1.18\nreplace (\n\tb.com/api => b.com/api v0.24.10\n)\nreplace {lone}\n{telemetry}"
    );
    let upstream = write(dir.path().join("upstream.mod"), upstream);
    let args = ["--go-mod", upstream.to_str().unwrap()];
    let pins = |format| {
        run(offline().arg("pins").arg(&upstream).args(["--tfgen", "--module-version", "0.6.2", "--format", format]))
    };
    let clean = pins("gomod") + "replace c.com/own => c.com/own v1.0.0\n";
    write(root.join("provider/shim/go.mod"), pins("shim-gomod"));
    let without = |text: &str| {
        clean.lines().filter(|line| !line.contains(text)).map(|line| format!("{line}\n")).collect::<String>()
    };

    for (go_mod, expected, fix) in [
        (clean.clone(), &[][..], ""),
        (without(lone), &["upstream-replace-missing"], lone),
        (clean.replace("platform v0.0.2", "platform v1.1.1"), &["upstream-replace-missing"], lone),
        (without("pulumi/terraform-plugin-sdk"), &["sdk-fork-missing"], "v2.0.0-20250923233607-7f1981c8674a"),
        (clean.replace("v3 v3.120.0", "v3 v3.105.0"), &["sdk-fork-missing"], "v2.0.0-20250221232320-8d4cfd37a3cd"),
        (
            clean.clone() + "require github.com/pulumi/terraform-plugin-sdk/v2 v2.0.0\n",
            &["sdk-fork-required"],
            "-droprequire",
        ),
        (without("./shim"), &["shim-replace-missing"], "a.com/terraform-provider-a/shim => ./shim"),
        (clean.clone() + telemetry, &["replace-below-bridge"], "-dropreplace=go.opentelemetry.io/otel"),
        (clean.clone() + "replace c.com/own => c.com/own v1.1.0\n", &["conflicting-replacements"], "delete one"),
        (
            clean.clone() + "require github.com/hashicorp/terraform-plugin-go v0.31.0\n",
            &["plugin-go-too-new"],
            "v3.125.0",
        ),
        (clean.clone() + "require c.com/x v1.0.0\nreplace c.com/x => ../x\n", &["local-replace-missing"], "submodule"),
        (clean.clone() + "replace a=>b\n", &["go-mod-syntax"], "with spaces"),
        (format!("\u{feff}{clean}"), &["go-mod-encoding"], "without a BOM"),
    ] {
        write(root.join("provider/go.mod"), &go_mod);
        let found = examine(&root, &args);
        assert_eq!(codes(&found), expected, "{go_mod}");
        assert_contains(&found["findings"][0]["fixes"].to_string(), &[fix]);
    }

    write(root.join("provider/go.mod"), without(lone));
    let log =
        write(dir.path().join("build.log"), "../a.com/terraform-provider-a@v0.6.2/vm.go:1:1: b.Input undefined\n");
    let (_, found) = report(offline().arg("doctor").arg(log).args(args).current_dir(root.join("provider")));
    assert_contains(&found["findings"][0]["fixes"].to_string(), &[lone]);
}

#[test]
fn checks_a_generated_project_and_its_toolchain() {
    let dir = TempDir::new().unwrap();
    let root = dir.path().join("project");
    run(&mut new_linked(&checkout(&dir.path().join("source"), "main.go", INTERNAL_MAIN), &root));
    assert_eq!(codes(&examine(&root, &[])), [""; 0]);
    let (_, found) = report(offline().args(["doctor", "-C"]).arg(&root).env("PATH", ""));
    assert_eq!(codes(&found), ["go-missing"]);

    let go_mod = root.join("provider/go.mod");
    let raised = read(&go_mod).replace("sdk/v3 v3.218.0", "sdk/v3 v3.250.0").replace("go v0.29.0", "go v0.31.0");
    write(&go_mod, &raised);
    assert_eq!(codes(&examine(&root, &[])), [""; 0], "the plugin puts no limit on these");
    let error = "does not implement tfprotov6.ProviderServer (missing method GenerateResourceConfig)";
    let found = examine_log(&root, &format!("../{HASHICORP}-mux@v0.20.0/tf5to6server/server.go:1:1: x {error}"));
    assert_eq!(codes(&found), ["plugin-go-too-new"]);
    assert_contains(&found.to_string(), &[&format!("go get {HASHICORP}-mux@v0.23.1")]);

    let held = |module: &str| format!("replace {module} => {module} v1.0.0\n");
    let not_compiled = held("go.opentelemetry.io/otel");
    write(&go_mod, raised.replace("./shim", "./gone") + &held("google.golang.org/grpc") + &not_compiled);
    let found = examine(&root, &[]);
    assert_eq!(codes(&found), ["shim-replace-missing", "local-replace-missing", "replace-below-bridge"]);
    assert_contains(&found.to_string(), &["tfbridge regenerate", "-dropreplace=google.golang.org/grpc"]);
}

/// The report on a repository and a log of its build, in which `../` is the module cache.
fn examine_log(root: &Path, log: &str) -> Value {
    let log = write(root.join("build.log"), log.replace("../", "../go/pkg/mod/"));
    report(offline().arg("doctor").arg(log).arg("-C").arg(root)).1
}

#[test]
fn blames_a_replace_only_if_there_is_one() {
    let dir = TempDir::new().unwrap();
    let sound = format!(
        "module a.com/bridge\nrequire {BRIDGE} v3.120.0\n{FORK} v2.0.0-20250923233607-7f1981c8674a\n\
         replace b.com/own => b.com/own v0.1.0\nreplace golang.org/x/net => golang.org/x/net v0.99.0\n"
    );
    let held = format!("{sound}replace github.com/hashicorp/hcl/v2 => github.com/hashicorp/hcl/v2 v2.0.0\n");
    let in_yaml = "../github.com/pulumi/pulumi-yaml@v1.19.1/pkg/gen.go:1:1: n.Token undefined";
    let in_cty = "../github.com/zclconf/go-cty-yaml@v1.0.3/encode.go:1:1: undefined: cty.Old";
    let in_bridge = format!("../{BRIDGE}@v3.120.0/pkg/tfshim/sdk-v2/cty.go:1:1: undefined: hcl.Old");
    for (go_mod, log, code, fix) in [
        (&sound, in_yaml, "pulumi-sdk-skew", "go get github.com/pulumi/pulumi-yaml@latest"),
        (&sound, in_cty, "module-skew", "go get github.com/zclconf/go-cty-yaml@latest"),
        (&sound, &in_bridge, "module-skew", "go mod graph"),
        (&held, in_cty, "replace-below-bridge", "-dropreplace=github.com/hashicorp/hcl/v2"),
        (&held, &in_bridge, "replace-below-bridge", "-dropreplace=github.com/hashicorp/hcl/v2"),
    ] {
        write(dir.path().join("provider/go.mod"), go_mod);
        let found = examine_log(dir.path(), log);
        assert_eq!(codes(&found), [code], "{log}");
        assert_contains(&found["findings"][0]["fixes"].to_string(), &[fix]);
        assert_eq!(found["findings"].to_string().contains("replace"), go_mod == &held, "{found}");
    }
    assert_eq!(codes(&diagnose(in_yaml.replace("../", "../go/pkg/mod/")).1), ["pulumi-sdk-skew"]);

    let root = dir.path().join("project");
    run(&mut new_linked(&checkout(&dir.path().join("source"), "main.go", INTERNAL_MAIN), &root));
    let found = examine_log(&root, "../example.com/terraform-provider-acme/v2@v2.0.0/vm.go:1:1: b.Input undefined");
    assert_eq!(codes(&found), ["module-skew"], "upstream has no replace that could be missing");
}

#[test]
#[ignore = "needs toolchains"]
fn a_go_that_is_too_old_is_a_fault_unless_it_can_fetch_a_newer_one() {
    let project = support::scaffold(&crate::schema(), &[]);
    assert_contains(&run(project.command("doctor").env("GOTOOLCHAIN", "local")), &["no known fault in Go 1."]);
    write(project.root.join("provider/go.mod"), project.read("provider/go.mod").replace("go 1.24.7", "go 1.999.0"));
    assert_eq!(codes(&report(project.command("doctor").env("GOTOOLCHAIN", "local")).1), ["go-too-old"]);
    run(project.command("doctor").env("GOTOOLCHAIN", "auto"));
}

mod reference {
    use super::*;

    #[test]
    #[ignore = "needs the reference data"]
    fn names_the_cause_of_every_collected_log() {
        let dir = support::reference_data("go-errors");
        let mut count = 0;
        for path in fs::read_dir(dir).unwrap().map(|entry| entry.unwrap().path()) {
            // Several logs show one cause, and are named after it with a suffix.
            let name = path.file_stem().unwrap().to_str().unwrap();
            let cause = ["-2023", "-404", "-proxy", "-get", "-package", "-symbol"]
                .iter()
                .filter(|_| name != "internal-package")
                .find_map(|suffix| name.strip_suffix(suffix));
            match name {
                "constructor-not-imported" => assert_diagnosed(&read(&path), &[name, "bridge-too-old"]),
                "tag-below-path-major" => assert_diagnosed(&read(&path), &["tag-major-mismatch"]),
                _ => assert_diagnosed(&read(&path), &[cause.unwrap_or(name)]),
            };
            count += 1;
        }
        assert!(count >= 34);
    }

    #[test]
    #[ignore = "needs the reference data"]
    fn finds_nothing_in_published_bridges() {
        let shared = support::reference_data("");
        for (bridge, upstream) in [("random", "random-v3.9.0"), ("tls", "tls-v4.2.1")] {
            let upstream = shared.join(format!("gomods/{upstream}.mod"));
            let found = examine(&shared.join("bridges").join(bridge), &["--go-mod", upstream.to_str().unwrap()]);
            assert_eq!((codes(&found).len(), &found["checked"][2]), (0, &"provider/shim/go.mod".into()));
        }
    }
}
