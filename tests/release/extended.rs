//! What takes too long for CI.

use crate::build::unpack;
use crate::deploy::install_and_deploy;
use crate::sandbox::{HOST, Layout, PLATFORMS, RANDOM, Sandbox, publish, publish_real};
use crate::support::run;

/// Each platform is a cold build of the bridge. Those least like this one come first.
#[test]
#[ignore = "extended"]
fn the_real_plugin_compiles_for_six_platforms() {
    let sandbox = Sandbox::with("terraform");
    let release = format!("{RANDOM}@3.9.0");
    publish_real(&sandbox.mirror, &release, Layout::Unpacked);
    for platform in PLATFORMS.into_iter().filter(|&platform| platform != HOST) {
        publish(&sandbox.mirror, &release, platform, Layout::Packed, "# a stand-in");
    }
    run(&mut sandbox.scaffold(&[&release]));
    for platform in ["windows_amd64", "darwin_arm64", "linux_amd64", "linux_arm64", "darwin_amd64", "windows_arm64"] {
        run(sandbox.make(&["dist"]).env("PLATFORMS", platform.replace('_', "-")));
        unpack(&sandbox, platform);
        eprintln!("built {platform}");
    }
}

#[test]
#[ignore = "extended"]
fn the_examples_of_other_versions_deploy() {
    for release in
        ["registry.invalid/acme/tls@3.1.0", "registry.invalid/acme/tls@4.3.0", "registry.invalid/acme/random@3.1.0"]
    {
        let sandbox = Sandbox::with("terraform");
        publish_real(&sandbox.mirror, release, Layout::Unpacked);
        run(&mut sandbox.scaffold(&[release]));
        install_and_deploy(&sandbox);
    }
}

#[test]
#[ignore = "extended"]
fn make_builds_the_sdks_and_leaves_the_repo_clean() {
    let sandbox = Sandbox::new();
    sandbox.scaffold_small(&[]);
    sandbox.commit_all();
    // `sdk-dotnet` needs NuGet.
    run(&mut sandbox.make(&["sdk-nodejs", "sdk-python", "sdk-go"]));
    for package in ["nodejs/pulumi-random-0.1.0.tgz", "python/pulumi_random-0.1.0-py3-none-any.whl"] {
        assert!(sandbox.project.join("dist").join(package).is_file(), "{package}");
    }
    run(&mut sandbox.make(&["check"]));
    let status = sandbox.git(&["status", "--porcelain"]);
    assert!(status.lines().all(|line| line.ends_with("sdk/go.mod") || line.ends_with("sdk/go.sum")), "{status}");
}
