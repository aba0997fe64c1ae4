//! What the Java SDK does that the other languages have no counterpart for.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};

use crate::java::{Java, TOOLCHAIN, compile_asset, java, ours};
use crate::language::Language;
use crate::repo::{Recipe, Repo, copy_tree, run, scratch, tfbridge};
use crate::support::{self, assert_contains};
use crate::{behaviour, corpus, deploy, examples, outline};

/// The fixture with Java's clashes, enums and provider functions.
fn kettle() -> Repo {
    corpus::fixture("kettle")
}

#[test]
fn only_a_project_that_names_it_has_java() {
    let project = support::scaffold(&support::repo("examples/garden.json"), &[]);
    let schema: Value = serde_json::from_str(&project.read("provider/cmd/pulumi-resource-garden/schema.json")).unwrap();
    assert!(!project.root.join("sdk/java").exists() && schema["language"].get("java").is_none());
    assert!(!project.read("Makefile").contains("java"));

    let config = project.read("tfbridge.toml").replace("[package]\n", "[package]\nlanguages = [\"java\"]\n");
    fs::write(project.root.join("tfbridge.toml"), config).unwrap();
    run(project.command("regenerate").arg("--allow-breaking"));
    assert_contains(&project.read("sdk/java/pom.xml"), &["<groupId>com.pulumi</groupId>", "<artifactId>garden<"]);
    assert_contains(&project.read("Makefile"), &["sdk-java:"]);
    assert_contains(&project.read("docs/_index.md"), &["```java\npackage myproject;"]);
    assert_contains(&project.read(".devcontainer/devcontainer.json"), &["features/java:1", "installMaven"]);

    project.append_config("[java]\npackage = \"io.acme.garden\"");
    let refusal = support::outcome(&mut project.command("regenerate"));
    assert_eq!(refusal.code, Some(3));
    assert_contains(
        &(refusal.stdout + &refusal.stderr),
        &["in Java, the package `com.pulumi.garden` is now `io.acme.garden`"],
    );
}

#[test]
fn an_output_that_loses_its_optional_breaks_only_java() {
    let dir = scratch("java/diff");
    let mut schema = corpus::shop().schema();
    for (languages, code) in [(json!({"nodejs": {}}), 0), (json!({"java": {}}), 3)] {
        schema["language"] = languages;
        for (file, required) in [("old.json", json!([])), ("new.json", json!(["tags"]))] {
            schema["resources"]["shop:index/shelf:Shelf"]["required"] = required;
            fs::write(dir.join(file), schema.to_string()).unwrap();
        }
        let diff = support::outcome(tfbridge().current_dir(&dir).args(["diff", "old.json", "new.json"]));
        assert_eq!((diff.code, diff.stdout.contains("Java drops")), (Some(code), code == 3), "{}", diff.stdout);
    }
}

#[test]
fn a_name_that_java_or_maven_would_refuse_is_an_error() {
    let project = support::scaffold(&support::repo("examples/garden.json"), &["--languages", "java"]);
    let config = project.read("tfbridge.toml");
    let keys = [
        ("package", "garden"),
        ("package", "com.new.garden"),
        ("package", "com.Acme.garden"),
        ("package", "java.garden"),
        ("group", "a</groupId>"),
        ("artifact", "${x}"),
        ("packages.water", "../x"),
    ];
    for (key, value) in keys {
        fs::write(project.root.join("tfbridge.toml"), format!("{config}\n[java]\n{key} = \"{value}\"\n")).unwrap();
        let error = support::fail(&mut project.command("regenerate"), 2);
        assert_contains(&error, &[&format!("`{value}` cannot be `java.{key}`"), "tfbridge.toml:", "write it like"]);
    }
}

#[test]
fn adopting_a_bridge_keeps_its_java_sdk_under_its_names() {
    let dir = scratch("java/adopted");
    let shop = corpus::shop();
    let mut schema = shop.schema();
    schema["language"]["java"] =
        json!({"basePackage": "io.acme.", "packages": {"shop": "store", "storage": "back.room"}});
    let plugin = dir.join("old/provider/cmd/pulumi-resource-shop");
    [&plugin, &dir.join("old/sdk/java")].into_iter().for_each(|folder| fs::create_dir_all(folder).unwrap());
    fs::write(plugin.join("schema.json"), schema.to_string()).unwrap();

    let mut adopt = tfbridge();
    let summary =
        run(adopt.current_dir(&dir).args(["adopt", "old", "--out", "new", "--schema"]).arg(shop.upstream_schema()));
    assert!(!summary.contains("in Java"), "{summary}");
    assert!(dir.join("new/sdk/java/src/main/java/io/acme/store/back/room/Bin.java").exists());
    let pom = fs::read_to_string(dir.join("new/sdk/java/pom.xml")).unwrap();
    assert_contains(&pom, &["<groupId>io.acme</groupId>", "<artifactId>shop</artifactId>"]);
}

#[test]
fn each_clash_is_resolved_by_its_rule_and_reported() {
    let report = fs::read_to_string(kettle().dir.join(".tfbridge/renames.txt")).unwrap();
    let lines: Vec<_> = report.lines().filter_map(|line| line.strip_prefix("In Java, ")).collect();
    let lines: Vec<_> = lines.iter().map(|line| line.trim_end_matches(", because that name is taken.")).collect();
    let wanted = [
        "`Config` of `kettle:index/config:Config` is `ConfigResource`",
        "`LazyField` of `kettle:index/lazyField:LazyField` is `LazyFieldResource`",
        "`Utilities` of `kettle:index/utilities:Utilities` is `UtilitiesResource`",
        "`LidArgs` of `kettle:index/lid:Lid` is `LidArgs_`",
        "`Builder` of `kettle:config/builder:builder` is `Builder_`",
        "`GetBrewResult` of `kettle:index/getBrew:getBrew` is `GetBrewInvokeResult`",
        "`KettleFunctions` of `index` is `KettleFunctions_`",
        "`getBrewPlain` of `kettle:index/getBrew:getBrew` is `getBrewPlain_`",
        "`String.with-dash` is `withdash_`.",
    ];
    assert_eq!(lines, wanted);
}

#[test]
#[ignore = "needs toolchains"]
fn clashing_names_carry_their_values() {
    let repo = kettle();
    let mut cases = behaviour::cases_from_schema(&repo.schema());
    let settings = json!({"builder": {"class": "a", "with-dash": 2}, "limits": {"hot": [1.5]}});
    for (name, value) in behaviour::entries(&settings) {
        let config = json!({name: value.to_string()});
        cases.push(json!({"name": name, "do": "config", "token": name, "config": config, "expect": {"value": value}}));
    }
    behaviour::check::<Java>(&repo, cases);
}

/// Pulumi's SDK sends these as plain text, with the mark of a secret inside.
#[test]
#[ignore = "needs toolchains"]
fn a_secret_anywhere_in_a_setting_makes_its_json_secret() {
    let sign_in = json!({"user": "ann", "passPhrase": "open"});
    let case = json!({
        "name": "a", "do": "create", "token": "pulumi:providers:kettle",
        "inputs": {"pin": 7, "signIn": sign_in, "limits": {"hot": [1]}},
        "expect": {"inputs": {
            "pin": {"$secret": {"$json": 7}}, "signIn": {"$secret": {"$json": sign_in}}, "limits": {"$json": {"hot": [1]}},
        }},
    });
    behaviour::check::<Java>(&kettle(), vec![case]);
}

/// The shared cases that Java cannot show whole, but for the download URL.
#[test]
#[ignore = "needs toolchains"]
fn functions_behave_as_specified() {
    let mut cases: Vec<Value> = serde_json::from_str(include_str!("fixtures/shop.cases.json")).unwrap();
    cases.retain_mut(|case| {
        Java::cannot_observe(case).is_some()
            && case["expect"].as_object_mut().unwrap().remove("pluginDownloadURL").is_some()
    });
    behaviour::check::<Java>(&corpus::shop(), cases);
}

#[test]
#[ignore = "needs toolchains"]
fn enums_and_provider_functions_are_typed() {
    let sdk = ours(&kettle());
    let printed =
        run(java(&[compile_asset(&[sdk.clone(), TOOLCHAIN.join("lib/guava.jar")], "Kettle"), sdk]).arg("Kettle"));
    let wanted = [
        "first {metal=cast-iron, trims=[gold, none]}",
        "Optional[cast-iron]",
        "second {metal=tin, trims=[none]}",
        "Optional.empty",
        "kettle:index/join:join {options=-, parts=[a, b]}",
        "answer",
        "kettle:index/join:join {options=-}",
        "secret answer",
        "kettle:index/join:join {options=+}",
        "answer",
        "kettle:index/measure:measure {java=2.0}",
        "1.5",
        "kettle:index/wait:wait {}",
        "answer",
        "planned {}",
        "sealed: Optional[true]",
        "unknown",
    ];
    assert_eq!(printed.lines().collect::<Vec<_>>(), wanted);
}

#[test]
#[ignore = "needs toolchains"]
fn deprecation_is_an_annotation() {
    let shop = corpus::shop();
    let api = Java::api(&shop, &shop.sdk("java"));
    let deprecated: Vec<_> = api.iter().filter(|line| line.starts_with("deprecated ")).collect();
    assert!(deprecated.iter().all(|line| line.contains("shop.Cart ") || line.contains(".oldLabel(")), "{deprecated:?}");
    // The class, a getter in three classes, and two setters in two.
    assert_eq!(deprecated.len(), 8, "{deprecated:?}");
}

/// A file's name holds 255 bytes, a method 255 parameters and 64 KB, and a constant 64 KB.
#[test]
#[ignore = "needs toolchains"]
fn what_passes_javas_limits_still_compiles() {
    let repo = Repo::scaffold("vast", || {
        let block = |depth: usize| format!("{}{} block:one\n", "  ".repeat(depth), "long_name_".repeat(7) + "end");
        let nested: String = (1..=5).map(block).collect();
        let wide: String = (0..300).map(|at| format!("  field{at} string\n")).collect();
        let text = format!("resource vast_hall\n  id string computed\n{nested}{}note string\n{wide}", "  ".repeat(6));
        let inputs: String = (0..30).map(|at| format!("  field{at} = vast_hall.first.id\n")).collect();
        let halls: String = (0..45).map(|at| format!("resource \"vast_hall\" \"n{at}\" {{\n{inputs}}}\n")).collect();
        let first = format!("resource \"vast_hall\" \"first\" {{\n  field0 = \"{}\"\n}}\n", "${local.x}".repeat(10));
        let first = format!("locals {{\n  x = \"{}\"\n}}\n{first}", "x".repeat(7000));
        let docs = scratch("vast-docs/resources");
        fs::write(docs.join("hall.md"), format!("# vast_hall\n\n## Example Usage\n\n```hcl\n{first}{halls}```\n"))
            .unwrap();
        let arguments = vec!["--docs".to_owned(), docs.parent().unwrap().display().to_string()];
        Recipe { schema: outline::schema("vast", &text, &|_| String::new()), arguments, ..Recipe::default() }
    });
    let report = fs::read_to_string(repo.dir.join(".tfbridge/renames.txt")).unwrap();
    assert_contains(&report, &["In Java, the names of 3 classes would not fit a file"]);
    behaviour::check::<Java>(&repo, behaviour::cases_from_schema(&repo.schema()));
    let programs = examples::all(&repo, Java::FENCE);
    assert_contains(&programs[0], &["part2(ctx);", "String.join("]);
    Java::check_examples(&repo, &programs);
}

/// `program`, with the toolchain's `java` and `mvn` first on its path.
fn with_maven(program: &str, dir: &Path) -> Command {
    let mut command = Command::new(program);
    command.current_dir(dir).env("PATH", format!("{}:{}", TOOLCHAIN.join("bin").display(), env!("PATH")));
    command
}

#[test]
#[ignore = "needs toolchains"]
fn packed_sdks_name_their_plugins_and_deploy() {
    let dir = scratch("java/packed");
    let repos = deploy::repos();
    repos.iter().for_each(|repo| copy_tree(&repo.sdk("java"), &dir.join(repo.package())));
    // One run of Maven for both, each with its own POM as it was generated.
    let modules = repos.each_ref().map(|repo| format!("<module>{}</module>", repo.package())).concat();
    let own =
        "<groupId>com.example</groupId><artifactId>all</artifactId><version>0</version><packaging>pom</packaging>";
    let pom = format!("<project><modelVersion>4.0.0</modelVersion>{own}<modules>{modules}</modules></project>");
    fs::write(dir.join("pom.xml"), pom).unwrap();
    let log = run(with_maven("mvn", &dir).arg("package"));
    assert!(!log.contains("[WARNING]"), "{log}");

    let jar = |repo: &Repo| dir.join(format!("{0}/target/{0}-0.1.0.jar", repo.package()));
    let jars: Vec<PathBuf> = repos.iter().map(jar).collect();
    let plugins = run(java(&jars).args(["com.pulumi.bootstrap.internal.Main", "packages"]));
    assert_contains(&plugins, &[r#""name":"random","version":"0.1.0""#, r#""name":"tls","version":"0.1.0""#]);

    let java = java(&[&jars[..], &[compile_asset(&jars, "Deploy")]].concat());
    let program: Vec<_> = [java.get_program()].into_iter().chain(java.get_args()).chain(["Deploy".as_ref()]).collect();
    deploy::creates_and_destroys(&program);
}

#[test]
#[ignore = "needs toolchains"]
fn a_provider_function_runs_on_the_real_engine() {
    let sdk = ours(&deploy::time());
    deploy::calls_a_provider_function(
        java(&[compile_asset(std::slice::from_ref(&sdk), "ParseTime"), sdk]).arg("ParseTime"),
    );
}
