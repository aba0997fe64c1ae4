//! The Makefile and its build program, around a plugin that compiles in no time.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::json;

use crate::sandbox::{
    HOST, Layout, MODULE, PLATFORMS, RANDOM, Sandbox, is_executable, launcher, publish, quoted, script, tool_path,
};
use crate::support::{assert_contains, fail, outcome, run};

const UPSTREAM: &str = "bin/terraform-provider-random";
const VARIABLE: &str = "TFBRIDGE_PROVIDER_RANDOM";

fn release() -> String {
    format!("{RANDOM}@3.9.0")
}

/// A pinned project whose mirror has these other platforms, packed and unpacked by turns.
fn pinned(tool: &str, layout: Layout, others: &[&str]) -> Sandbox {
    let sandbox = Sandbox::with(tool);
    publish(&sandbox.mirror, &release(), HOST, layout, &format!("# {HOST}\n{}", launcher("3.9.0")));
    for (platform, layout) in others.iter().zip([Layout::Packed, Layout::Unpacked].into_iter().cycle()) {
        publish(&sandbox.mirror, &release(), platform, layout, &format!("# {platform}"));
    }
    run(&mut sandbox.scaffold(&[&release(), "--languages", "go"]));
    sandbox.shrink_plugin();
    sandbox
}

pub fn archive(sandbox: &Sandbox, platform: &str) -> PathBuf {
    sandbox.project.join(format!("dist/pulumi-resource-random-v0.1.0-{}.tar.gz", platform.replace('_', "-")))
}

/// Unpacks an archive, and checks that it holds a plugin compiled for `platform`.
pub fn unpack(sandbox: &Sandbox, platform: &str) -> PathBuf {
    let dir = sandbox.dir.join(platform);
    fs::create_dir_all(&dir).unwrap();
    run(Command::new("tar").arg("-xzf").arg(archive(sandbox, platform)).current_dir(&dir));
    let (os, arch) = platform.split_once('_').unwrap();
    let plugin = dir.join(format!("pulumi-resource-random{}", suffix(platform)));
    let settings = run(Command::new("go").args(["version", "-m"]).arg(&plugin));
    assert_contains(&settings, &[&format!("GOOS={os}"), &format!("GOARCH={arch}"), "CGO_ENABLED=0"]);
    assert!(is_executable(&plugin));
    dir
}

fn suffix(platform: &str) -> &'static str {
    if platform.starts_with("windows") { ".exe" } else { "" }
}

fn text(path: &Path) -> String {
    fs::read_to_string(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

#[test]
#[ignore = "needs toolchains"]
fn a_changed_package_is_refused() {
    for (tool, layout) in [("terraform", Layout::Unpacked), ("tofu", Layout::Packed)] {
        let sandbox = pinned(tool, layout, &[]);
        run(&mut sandbox.make(&["provider"]));
        assert!(is_executable(&sandbox.project.join(UPSTREAM)));

        publish(&sandbox.mirror, &release(), HOST, layout, "# changed");
        // What was verified is kept, so nothing is fetched.
        run(&mut sandbox.make(&["provider"]));
        assert!(!sandbox.read(UPSTREAM).contains("changed"));

        run(&mut sandbox.make(&["clean"]));
        for target in ["provider", "dist"] {
            let said = fail(sandbox.make(&[target]).env("PLATFORMS", HOST.replace('_', "-")), 2);
            assert_contains(
                &said,
                &["checksum mismatch", "the mirror", "tfbridge regenerate --upstream-version 3.9.0"],
            );
        }
        assert!(!sandbox.project.join(UPSTREAM).exists() && !archive(&sandbox, HOST).exists());
    }
}

#[test]
#[ignore = "needs toolchains"]
fn the_variable_spares_the_fetch() {
    let sandbox = Sandbox::new();
    sandbox.scaffold_small(&[&release()]);
    sandbox.shrink_plugin();
    assert_contains(&fail(&mut sandbox.make(&["provider"]), 2), &["this test has no Terraform", VARIABLE]);
    let said = fail(sandbox.make(&["provider"]).env("TFBRIDGE_TERRAFORM", "absent"), 2);
    assert_contains(&said, &["`absent` is not installed", "install Terraform or OpenTofu"]);
    assert_contains(&fail(sandbox.make(&["provider"]).env(VARIABLE, "absent"), 2), &["absent", VARIABLE]);

    sandbox.write("my build", "mine");
    // Settings for other Go work must not turn this into a cross build.
    run(sandbox.make(&["install"]).env(VARIABLE, "my build").env("GOOS", "plan9"));
    let installed = sandbox.dir.join("pulumi home/plugins/resource-random-v0.1.0");
    assert_eq!(text(&installed.join("terraform-provider-random")), "mine");
    run(&mut Command::new(installed.join("pulumi-resource-random")));
}

#[test]
#[ignore = "needs toolchains"]
fn an_unpinned_project_refuses_only_a_release() {
    let sandbox = Sandbox::new();
    sandbox.scaffold_small(&[]);
    sandbox.shrink_plugin();
    let built = outcome(&mut sandbox.make(&["install"]));
    assert_eq!(built.code, Some(0), "{}", built.stderr);
    assert_contains(&built.stderr, &["no upstream version is pinned", VARIABLE]);
    for target in ["dist", "release-check"] {
        assert_contains(&fail(&mut sandbox.make(&[target]), 2), &["cannot release", "--upstream-version"]);
    }
}

#[test]
#[ignore = "needs toolchains"]
fn a_version_without_checksums_builds_with_a_warning() {
    for tool in ["terraform", "tofu"] {
        let sandbox = Sandbox::with(tool);
        publish(&sandbox.mirror, &release(), HOST, Layout::Packed, "# fetched");
        sandbox.scaffold_small(&[&release()]);
        sandbox.shrink_plugin();
        assert_contains(&outcome(&mut sandbox.make(&["provider"])).stderr, &["pins no checksums"]);
        assert_contains(&sandbox.read(UPSTREAM), &["# fetched"]);
    }
}

#[test]
#[ignore = "needs toolchains"]
fn a_failed_build_points_to_doctor() {
    let sandbox = Sandbox::new();
    sandbox.scaffold_small(&[]);
    sandbox.shrink_plugin();
    sandbox.write("provider/cmd/pulumi-resource-random/more.go", "package main\n\nvar _ = missing\n");
    assert_contains(
        &fail(&mut sandbox.make(&["provider"]), 2),
        &["undefined: missing", "tfbridge doctor bin/build.log"],
    );
    assert_contains(&sandbox.read("bin/build.log"), &["undefined: missing"]);
}

/// Go compiles its runtime anew for each platform, so only the extended tests build all six.
#[test]
#[ignore = "needs toolchains"]
fn dist_packs_each_platform_with_its_own_executable_and_notices() {
    // Like many providers, this one has no windows_arm64.
    let others: Vec<_> =
        PLATFORMS.into_iter().filter(|&platform| platform != HOST && platform != "windows_arm64").collect();
    let sandbox = pinned("tofu", Layout::Unpacked, &others);
    sandbox.write("LICENSE", "ours");
    sandbox.write("licenses/more/README", "more");
    assert_eq!(run(&mut sandbox.make(&["-s", "platforms"])), format!("{}\n", json!(PLATFORMS)).replace('_', "-"));
    let chosen = [HOST, "darwin_amd64", "windows_arm64"];
    let built =
        outcome(sandbox.make(&["dist"]).env("PLATFORMS", chosen.join(" ").replace('_', "-")).env(VARIABLE, "ignored"));
    assert_eq!(built.code, Some(0), "{}", built.stderr);
    assert_contains(&built.stderr, &["no package for windows-arm64"]);

    for platform in chosen {
        let dir = unpack(&sandbox, platform);
        let upstream = dir.join(format!("terraform-provider-random{}", suffix(platform)));
        assert!(is_executable(&upstream));
        assert_contains(&text(&upstream), &[&format!("# {}", platform.replace("windows_arm64", "windows_amd64"))]);
        assert_contains(&text(&dir.join("NOTICE")), &["Apache-2.0", RANDOM, "3.9.0"]);
        assert_eq!(text(&dir.join("licenses/terraform-provider-random/LICENSE.txt")), "upstream's licence\n");
        assert_eq!(
            (text(&dir.join("LICENSE")), text(&dir.join("licenses/more/README"))),
            ("ours".into(), "more".into())
        );
    }
    let first = fs::read(archive(&sandbox, HOST)).unwrap();
    run(&mut sandbox.make(&["clean"]));
    run(&mut sandbox.make(&["dist", "PLATFORMS=host"]));
    assert!(first == fs::read(archive(&sandbox, HOST)).unwrap(), "a second build differs");
}

#[test]
#[ignore = "needs toolchains"]
fn a_platform_must_be_known_mirrored_and_pinned() {
    let sandbox = pinned("terraform", Layout::Packed, &[]);
    assert_contains(&fail(&mut sandbox.make(&["dist", "PLATFORMS=beos-ppc"]), 2), &["beos-ppc", "linux-amd64"]);
    sandbox.write("custom.mk", "PLATFORMS = darwin-amd64\n");
    assert_eq!(run(&mut sandbox.make(&["--silent", "platforms"])), "[\"darwin-amd64\"]\n");
    assert_contains(&fail(&mut sandbox.make(&["dist"]), 2), &["but not for darwin_amd64", "the mirror", "PLATFORMS"]);
    publish(&sandbox.mirror, &release(), "darwin_amd64", Layout::Packed, "# added later");
    assert_contains(&fail(&mut sandbox.make(&["dist"]), 2), &["checksum mismatch", "added after"]);
}

/// The way taken with a registry. A wrapper hides that the packages come from a mirror, and plays `providers mirror`.
#[test]
#[ignore = "needs toolchains"]
fn without_a_visible_mirror_the_tool_installs_and_downloads() {
    let sandbox = pinned("terraform", Layout::Unpacked, &[]);
    let remote = sandbox.dir.join("remote");
    let zip = publish(&remote, &release(), "darwin_amd64", Layout::Packed, "# downloaded");
    let wrapper = format!(
        "if [ \"$*\" = 'providers mirror -platform=darwin_amd64 packed' ]; then exec cp -R {} packed; fi\n\
         [ \"$1\" = init ] && TF_LOG= TF_LOG_PATH= exec {} \"$@\"",
        quoted(&remote),
        quoted(&tool_path("terraform"))
    );
    script(&sandbox.bin.join("terraform"), &wrapper);
    let dist = || sandbox.make(&["dist", "PLATFORMS=darwin-amd64"]);
    assert_contains(&fail(&mut dist(), 2), &["checksum mismatch"]);

    let sum = run(Command::new("sha256sum").stdin(fs::File::open(zip).unwrap()));
    let settings = "tools/build/project.json";
    sandbox.write(settings, &sandbox.read(settings).replace("\"h1:", &format!("\"zh:{}\", \"h1:", &sum[..64])));
    run(&mut dist());
    assert_contains(&text(&unpack(&sandbox, "darwin_amd64").join("terraform-provider-random")), &["# downloaded"]);

    run(&mut sandbox.make(&["provider"]));
    assert_contains(&sandbox.read(UPSTREAM), &[HOST]);
    run(&mut sandbox.make(&["clean"]));
    publish(&sandbox.mirror, &release(), HOST, Layout::Unpacked, "# changed");
    assert_contains(
        &fail(&mut sandbox.make(&["provider"]), 2),
        &["`terraform init` failed", "checksums", "if you trust it"],
    );
}

#[test]
#[ignore = "needs toolchains"]
fn a_linked_plugin_ships_alone_with_its_modules_licence() {
    let sandbox = Sandbox::new();
    sandbox.scaffold_linked();
    sandbox.shrink_plugin();
    let module = format!("module small\n\ngo 1.22\n\nreplace {MODULE} => ../upstream\n");
    sandbox.write("provider/go.mod", &module);
    sandbox.write("provider/cmd/pulumi-resource-random/link.go", &format!("package main\n\nimport _ \"{MODULE}\"\n"));
    sandbox.write("upstream/go.mod", &format!("module {MODULE}\n"));
    sandbox.write("upstream/provider.go", "package provider\n");
    sandbox.write("upstream/COPYING", "theirs");
    run(sandbox.make(&["install", "dist"]).env("PLATFORMS", HOST.replace('_', "-")));
    let dir = unpack(&sandbox, HOST);
    assert_eq!(text(&dir.join("licenses/terraform-provider-random/COPYING")), "theirs");
    assert_contains(&text(&dir.join("NOTICE")), &["compiled together"]);
    assert!(!dir.join("terraform-provider-random").exists());
}
