//! What is refused before a tag, because it would fail after it.

use std::fs::{self, File};

use crate::runner::Job;
use crate::sandbox::{RANDOM, Sandbox};
use crate::support::{assert_contains, fail, outcome, run};

/// Settings, and what `tfbridge release` says of them. It takes those of which it says nothing.
type Case = (&'static [(&'static str, &'static str, &'static str)], &'static [&'static str]);

const URL: &str = "plugin-download-url";
const CASES: [Case; 17] = [
    (&[("package", "license", "Apache 2.0")], &["`Apache 2.0` is not an SPDX expression", "like `Apache-2.0`"]),
    (&[("package", "license", "Proprietary")], &["like `LicenseRef-Proprietary`"]),
    (&[("package", "license", "MPL-2.0 OR")], &["not an SPDX expression"]),
    (&[("package", "license", "(MIT OR GPL-3.0) AND LicenseRef-Acme")], &[]),
    (&[("package", URL, "s3://bucket/plugins")], &["cannot download a plugin from `s3://bucket/plugins`"]),
    (&[("package", URL, "gitlab://gitlab.com/acme/random")], &["gitlab://HOST/PROJECT_ID"]),
    (&[("package", URL, "github://api.github.com/acme/infra/random")], &["github://api.github.com/OWNER/NAME"]),
    (&[("package", URL, "github://github.com/acme/random")], &["github://api.github.com/OWNER/NAME"]),
    (&[("package", URL, "https://github.com/acme/random")], &["github://api.github.com/OWNER/NAME"]),
    (&[("package", URL, "gitlab://gitlab.com/42")], &[]),
    (&[("package", URL, "https://example.com/v${VERSION}")], &[]),
    (&[("package", "version", "1.0.0-nightly.2")], &["PyPI refuses version 1.0.0-nightly.2"]),
    (&[("package", "version", "1.0.0+build")], &["PyPI refuses"]),
    (&[("package", "version", "1.0.0-nightly.2"), ("python", "registry", "none")], &[]),
    (&[("package", "version", "v1.0.0-rc.1")], &[]),
    (&[("go", "module", "example.com/random/sdk/v2")], &["Go takes no version 0.1.0"]),
    (&[("go", "module", "example.com/random/sdk/v2"), ("package", "version", "2.0.0")], &[]),
];

#[test]
fn release_refuses_values_that_a_registry_or_pulumi_would() {
    let sandbox = Sandbox::new();
    sandbox.scaffold_small(&[&format!("{RANDOM}@1.0.0"), "--languages", "python,go"]);
    let (config, record) = (sandbox.read("tfbridge.toml"), sandbox.project.join(".tfbridge/released.json"));
    for (settings, said) in CASES {
        sandbox.write("tfbridge.toml", &config);
        sandbox.configure(settings);
        let ended = outcome(&mut sandbox.in_project("tfbridge", &["release"]));
        assert_eq!(ended.code, Some(i32::from(!said.is_empty())), "{settings:?}: {}", ended.stderr);
        assert_contains(&ended.stderr, said);
        assert!(fs::remove_file(&record).is_err() || said.is_empty(), "{settings:?} was recorded");
    }
    assert_contains(&sandbox.read("sdk/go.mod"), &["module example.com/random/sdk/v2\n"]);

    sandbox.write("tfbridge.toml", &config.replace("[package]\n", "[package]\nkeywords = ['category/tools']\n"));
    sandbox.configure(&[("package", "license", "Apache 2.0")]);
    assert_contains(&sandbox.read("sdk/python/pyproject.toml"), &["license = \"LicenseRef-Apache-2.0\""]);
    assert_contains(&fail(&mut sandbox.in_project("tfbridge", &["release"]), 1), &["no category `tools`", "SPDX"]);
}

#[test]
#[ignore = "needs toolchains"]
fn the_gate_wants_a_home_names_of_ones_own_its_tag_and_sizes_that_fit() {
    let sandbox = Sandbox::new();
    sandbox.scaffold_small(&[&format!("{RANDOM}@1.0.0")]);
    let gate = || sandbox.make(&["release-check"]);
    let names = "Pulumi's to publish: `@pulumi/random`, `pulumi_random`, `Pulumi.Random`";
    assert_contains(&fail(&mut gate(), 2), &["the repository is a placeholder", names, "needs a publisher"]);
    let recorded = outcome(&mut sandbox.in_project("tfbridge", &["release"]));
    assert_contains(&(recorded.stdout + &recorded.stderr), &["Recorded 0.1.0", names]);

    sandbox.configure(&[
        ("package", "repository", "https://git.example.com/acme/pulumi-random"),
        ("package", "license", "MPL 2.0"),
        ("package", "version", "2.1.0"),
        ("nodejs", "registry", "https://npm.example.com"),
        ("python", "package", "pulumi_random"),
        ("dotnet", "package", "pulumi.Dice"),
    ]);
    let said = fail(&mut gate(), 2);
    assert_contains(&said, &["plugin-download-url", "`MPL-2.0`", "to publish: `pulumi.Dice`\n", "--allow-breaking"]);
    assert_eq!(said.matches("error: cannot release").count(), 3);

    sandbox.configure(&[
        ("package", "repository", "https://github.com/acme/pulumi-random"),
        ("package", "license", "MPL-2.0"),
        ("dotnet", "package", "Acme.Dice"),
    ]);
    // These files take no room. The first is not in the Go module.
    let enlarge = |path: &str| File::create(sandbox.project.join(path)).unwrap().set_len(501 << 20).unwrap();
    enlarge("sdk/dotnet/Large.cs");
    run(gate().env("TAG", "v2.1.0"));
    assert_contains(&sandbox.read("docs/_index.md"), &["go get github.com/acme/pulumi-random/sdk/v2/go/random"]);

    enlarge("sdk/go/large.go");
    // Python's SDK is a few kilobytes when it is compressed.
    let settings = "tools/build/project.json";
    sandbox.write(settings, &sandbox.read(settings).replace("\"mib\": 100", "\"mib\": 0"));
    fs::create_dir(sandbox.dir.join(".git")).unwrap();
    let tag = "v2.1.0\"; `touch x` $(shell touch x)";
    assert_contains(
        &fail(gate().env("TAG", tag), 2),
        &[&format!("the tag is {tag}"), "501 MiB, and Go takes 500", "PyPI takes 0", "`directory = \"my project\"`"],
    );
    assert!(!sandbox.project.join("x").exists());
}

#[test]
#[ignore = "needs toolchains"]
fn the_release_workflow_publishes_only_a_recorded_version_that_is_high_enough() {
    let sandbox = Sandbox::new();
    let repository = "github.com/acme/pulumi-random";
    sandbox.scaffold_small(&[&format!("{RANDOM}@1.0.0"), "--repository", repository, "--languages", "go"]);
    let verify = Job::of(&sandbox.project.join(".github/workflows/release.yml"), "verify");
    let push_tag = |tag: &str| {
        sandbox.commit_all();
        let verdict = verify.run(&sandbox, &sandbox.project, &[("TAG", tag)]);
        sandbox.git(&["stash", "--quiet", "--include-untracked"]);
        verdict
    };
    let record = || run(&mut sandbox.in_project("tfbridge", &["release"]));

    assert_contains(&push_tag("v0.1.0").unwrap_err(), &["::error::Nothing was published. Run 'tfbridge release'"]);
    record();
    push_tag("v0.1.0").unwrap();

    sandbox.write("tfbridge.toml", &(sandbox.read("tfbridge.toml") + "\n[resources.random_pet]\nname = 'Cat'\n"));
    sandbox.configure(&[("package", "version", "0.1.1")]);
    assert_contains(&push_tag("v0.1.1").unwrap_err(), &["0.1.1 is too low", "0.2.0"]);
    sandbox.configure(&[("package", "version", "0.2.0")]);
    record();
    push_tag("v0.2.0").unwrap();
}
