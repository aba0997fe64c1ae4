//! A published provider with every trap of `fixtures/standin.txt`, built with the real bridge.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use crate::doctor::{codes, diagnose};
use crate::source::new_linked;
use crate::support::engine::{Plugin, Stack};
use crate::support::{assert_contains, outcome, run};
use crate::{archive, go, offline, proxy, read, report, write};

struct Standin {
    dir: TempDir,
    host: String,
    /// The made-up modules, then the real ones.
    online: String,
    /// The same, but with only those real ones that Go has already, so that no search for a made-up one leaves here.
    cached: String,
    source: PathBuf,
}

impl Standin {
    fn publish() -> Self {
        let text = include_str!("fixtures/standin.txt");
        let mut hasher = DefaultHasher::new();
        text.hash(&mut hasher);
        let (dir, host) = (TempDir::new().unwrap(), format!("standin-{:x}.test", hasher.finish()));
        let url = proxy::publish(&dir.path().join("proxy"), &archive(&text.replace("HOST", &host)));
        let setting = |name| run(&mut go(dir.path(), &["env", name])).trim().to_owned();
        let (online, cached) =
            (format!("{url},{}", setting("GOPROXY")), format!("{url},file://{}/cache/download", setting("GOMODCACHE")));
        let mut standin = Self { dir, host, online, cached, source: PathBuf::new() };
        standin.source = standin.download(&format!("{}/terraform-provider-acme@v0.6.2", standin.host));
        standin
    }

    fn download(&self, module: &str) -> PathBuf {
        let printed = run(self.with(&self.online, &mut go(self.dir.path(), &["mod", "download", "-json", module])));
        serde_json::from_str::<Value>(&printed).unwrap()["Dir"].as_str().unwrap().into()
    }

    fn with<'a>(&self, proxy: &str, command: &'a mut Command) -> &'a mut Command {
        command.env("GOPROXY", proxy).env("GONOSUMDB", &self.host).env("CGO_ENABLED", "0")
    }

    /// What Go prints when `go_mod` is put in the place of a working one, with which it must fail to tidy or to
    /// compile `packages`. Nothing is linked.
    fn failure(&self, proxy: &str, provider: &Path, go_mod: &str, packages: &str) -> String {
        write(provider.join("go.mod"), go_mod);
        let commands = [&["mod", "tidy"][..], &["list", "-export", packages]];
        let mut results = commands.into_iter().map(|args| outcome(self.with(proxy, &mut go(provider, args))));
        results.find(|result| result.code != Some(0)).unwrap_or_else(|| panic!("it builds with:\n{go_mod}")).stderr
    }
}

fn without(go_mod: &str, text: &str) -> String {
    assert_contains(go_mod, &[text]);
    go_mod.lines().filter(|line| !line.contains(text)).map(|line| format!("{line}\n")).collect()
}

#[test]
#[ignore = "needs toolchains"]
fn it_builds_and_deploys_with_our_pins_and_fails_without_any_one_of_them() {
    let standin = Standin::publish();
    let root = standin.dir.path().join("project");
    run(&mut new_linked(&standin.source, &root));
    let ours = read(root.join("provider/go.mod"));
    assert_contains(&ours, &["/terraform-provider-acme v0.6.2\n"]);
    run(standin.with(&standin.online, Command::new("make").arg("provider").current_dir(&root)));
    for command in ["check", "doctor"] {
        run(offline().args([command, "-C"]).arg(&root));
    }
    let stack = Stack::new(&Plugin { name: "acme".into(), version: "0.1.0".into(), folder: root.join("bin") });
    stack.program("resources:\n  vm:\n    type: acme:Machine").up();
    let machine = stack.resource("vm");
    assert_eq!((&machine["id"], &machine["outputs"]["layout"]), (&"new machine".into(), &"with a tablet".into()));

    let provider = root.join("provider");
    let tidied = read(provider.join("go.mod"));
    let shim = format!("{}/terraform-provider-acme/shim", standin.host);
    for (go_mod, cause, fix) in [
        (without(&tidied, "// tfbridge: upstream"), "placeholder-version", "mount-utils v0.24.10"),
        (without(&tidied, "/mount-utils =>"), "placeholder-version", "mount-utils v0.24.10"),
        (without(&without(&tidied, "=> ./shim"), "/shim v0.0.0"), "shim-replace-missing", "=> ./shim"),
        (without(&tidied, "=> ./shim"), "shim-replace-missing", "=> ./shim"),
        (without(&tidied, "/client-go =>"), "incompatible-client", "client-go v0.24.10"),
        (without(&tidied, "/platform =>"), "upstream-replace-missing", "platform v0.0.2-0.20230209065814-98f56beae339"),
    ] {
        let log = standin.failure(&standin.cached, &provider, &go_mod, &shim);
        assert_eq!(codes(&diagnose(&log).1), [cause], "{log}");
        let (_, found) = report(offline().args(["doctor", "-C"]).arg(&root).arg(write(root.join("build.log"), &log)));
        assert_contains(&found["findings"][0]["fixes"].to_string(), &[fix]);
    }
}

#[test]
#[ignore = "needs toolchains"]
fn the_lines_for_a_hand_made_bridge_build_and_fail_without_the_fork_or_with_a_dropped_replace() {
    let standin = Standin::publish();
    let (provider, upstream) =
        (standin.dir.path().join("bridge/provider"), format!("{}/terraform-provider-acme", standin.host));
    let pins =
        |format| run(offline().arg("pins").arg(standin.source.join("go.mod")).args(["--tfgen", "--format", format]));
    write(provider.join("go.mod"), pins("gomod"));
    write(provider.join("shim/go.mod"), pins("shim-gomod"));
    write(
        provider.join("shim/shim.go"),
        format!("package shim\nimport \"{upstream}/internal/provider\"\nvar Provider = provider.Provider\n"),
    );
    let imports = format!("import \"{upstream}/shim\"\nimport shimv2 \"{}/pkg/tfshim/sdk-v2\"", crate::BRIDGE);
    write(
        provider.join("resources.go"),
        format!("package provider\n{imports}\nvar Provider = shimv2.NewProvider(shim.Provider())\n"),
    );
    for args in [&["mod", "tidy"][..], &["build", "./..."]] {
        run(standin.with(&standin.online, &mut go(&provider, args)));
    }
    run(offline().args(["doctor", "--go-mod"]).arg(standin.source.join("go.mod")).current_dir(&provider));

    let tidied = read(provider.join("go.mod"));
    let telemetry = "replace go.opentelemetry.io/otel => go.opentelemetry.io/otel v0.20.0\n";
    for (go_mod, cause, fix) in [
        (without(&tidied, "pulumi/terraform-plugin-sdk"), "sdk-fork-missing", crate::FORK),
        (tidied.clone() + telemetry, "replace-below-bridge", "-dropreplace=go.opentelemetry.io/otel"),
    ] {
        let log = standin.failure(&standin.online, &provider, &go_mod, "./...");
        assert_eq!(codes(&diagnose(&log).1), [cause], "{log}");
        let (_, found) =
            report(offline().arg("doctor").arg(write(provider.join("build.log"), &log)).current_dir(&provider));
        assert_contains(&found["findings"][0]["fixes"].to_string(), &[fix]);
    }
}
