//! tfbridge pins a package and the generated build fetches it, so both must choose the same one among the mirrors.

use std::fs;

use crate::build::unpack;
use crate::sandbox::{HOST, Layout, RANDOM, Sandbox, launcher, publish};
use crate::support::{assert_contains, fail, run};

const OTHER: &str = "darwin_amd64";

/// What the mirrors hold, each package as its mirror, version and platform; and the mirrors that serve 3.9.0 for this
/// machine and for `OTHER`. `listed` is in `TFBRIDGE_MIRROR`, `above` is beside the project, and `tool` is in the CLI
/// configuration.
type Case = (&'static [(&'static str, &'static str, &'static str)], [&'static str; 2]);

const CASES: [Case; 4] = [
    (&[("listed", "3.9.0", HOST), ("above", "3.9.0", HOST), ("above", "3.9.0", OTHER)], ["listed", "above"]),
    (&[("above", "3.9.0", HOST), ("above", "3.9.0", OTHER), ("tool", "3.9.0", HOST)], ["above", "above"]),
    (&[("above", "3.9.0", OTHER), ("tool", "3.9.0", HOST), ("tool", "3.9.0", OTHER)], ["tool", "tool"]),
    (&[("listed", "3.1.0", HOST), ("tool", "3.9.0", HOST), ("tool", "3.9.0", OTHER)], ["tool", "tool"]),
];

#[test]
#[ignore = "needs toolchains"]
fn the_build_takes_the_packages_that_were_pinned() {
    // One folder serves all cases, so that Go compiles the build program once.
    let sandbox = Sandbox::with("terraform");
    let listed = sandbox.dir.join("listed");
    let mirrors = [("listed", &listed), ("above", &sandbox.dir.join("terraform.d/plugins")), ("tool", &sandbox.mirror)];
    let tools = ["terraform", "tofu"].map(crate::sandbox::tool_path);
    for ((packages, expected), tool) in CASES.iter().flat_map(|case| tools.iter().map(move |tool| (case, tool))) {
        for folder in mirrors.iter().map(|(_, folder)| *folder).chain([&sandbox.project]) {
            let _ = fs::remove_dir_all(folder);
            fs::create_dir_all(folder).unwrap();
        }
        for (name, version, platform) in *packages {
            let (_, folder) = mirrors.iter().find(|(mirror, _)| mirror == name).unwrap();
            let body = format!("# from {name}\n{}", launcher("3.9.0"));
            publish(folder, &format!("{RANDOM}@{version}"), platform, Layout::Unpacked, &body);
        }
        let settings = [("TFBRIDGE_MIRROR", &listed), ("TFBRIDGE_TERRAFORM", tool)];
        run(sandbox.scaffold(&[&format!("{RANDOM}@3.9.0"), "--languages", "go"]).envs(settings));
        sandbox.shrink_plugin();
        // The build refuses a package that is not pinned.
        run(sandbox.make(&["dist"]).envs(settings).env("PLATFORMS", format!("{HOST} {OTHER}").replace('_', "-")));
        for (platform, mirror) in [HOST, OTHER].into_iter().zip(expected) {
            let shipped = fs::read_to_string(unpack(&sandbox, platform).join("terraform-provider-random")).unwrap();
            assert!(shipped.contains(&format!("# from {mirror}")), "{packages:?} with {tool:?}: {shipped}");
        }
    }
}

#[test]
#[ignore = "needs toolchains"]
fn neither_passes_over_a_damaged_package() {
    let sandbox = Sandbox::with("terraform");
    let release = format!("{RANDOM}@3.9.0");
    publish(&sandbox.mirror, &release, HOST, Layout::Unpacked, &launcher("3.9.0"));
    run(&mut sandbox.scaffold(&[&release, "--languages", "go"]));
    let local = publish(&sandbox.dir.join("terraform.d/plugins"), &release, HOST, Layout::Packed, "");
    fs::write(&local, "half a download").unwrap();

    let pin_again = || sandbox.regenerate(&["--upstream-version", "3.9.0"]);
    assert_contains(&fail(&mut pin_again(), 2), &["replace that package in the mirror, or remove it"]);
    assert_contains(&fail(&mut sandbox.make(&["provider"]), 2), &["not a valid zip file"]);
    fs::remove_file(local).unwrap();
    run(&mut pin_again());
}
