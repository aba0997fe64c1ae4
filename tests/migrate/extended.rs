//! Estates on real backends, and the project files under the real package managers.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};

use crate::estate::{Provider, Site, copy_tree, kept, state, terraform};
use crate::support::postgres::Postgres;
use crate::support::{assert_contains, outcome, repo, run, toolchain};

#[test]
#[ignore = "needs toolchains"]
fn postgresql_moves_with_no_write() {
    let (postgres, dir) = (Postgres::start(), kept("postgresql"));
    let providers = [Provider::released("postgresql", "1.26.0"), Provider::released("random", "3.9.0")];
    fs::copy(repo("tests/migrate/postgresql.tf"), dir.join("main.tf")).unwrap();
    let terraform = terraform(&dir, &["."], &providers);
    let apply =
        || run(terraform(&["apply", "-auto-approve", "-no-color", "-parallelism=1"]).envs(postgres.variables()));
    apply();
    let packages: Vec<_> =
        providers.iter().map(|it| it.package(dir.join(it.name), &["--languages", "python"], "")).collect();
    let mut site = Site::new(packages.leak());
    postgres.variables().iter().for_each(|(name, value)| _ = site.stack.env(name, value));

    let writes = postgres.writes();
    assert_contains(&writes.concat(), &["CREATE ROLE", "ALTER DEFAULT PRIVILEGES"]);
    let done = outcome(&mut site.migrate(&dir.join("terraform.tfstate")));
    assert_contains(&done.stdout, &["Moved 13 resources"]);
    assert_eq!(done.stderr, "");
    let program = site.read("Pulumi.yaml");
    assert_contains(
        &program,
        &["password: ${userReaderPassword.result}", "role: ${userWriterRole.name}", "schema: ${sales.name}"],
    );
    assert!(![program, site.read("Pulumi.test.yaml"), site.stack.state()].concat().contains("hush-"));
    site.assert_unchanged();

    // As the closing message says.
    let state: Value = serde_json::from_slice(&fs::read(dir.join("terraform.tfstate")).unwrap()).unwrap();
    let removed = |it: &Value| {
        let [type_name, name] = ["type", "name"].map(|key| it[key].as_str().unwrap());
        format!("removed {{\n  from = {type_name}.{name}\n  lifecycle {{\n    destroy = false\n  }}\n}}\n")
    };
    fs::write(dir.join("main.tf"), state["resources"].as_array().unwrap().iter().map(removed).collect::<String>())
        .unwrap();
    apply();
    assert_eq!(run(&mut terraform(&["state", "list"])), "");
    assert_eq!(postgres.writes(), writes);

    site.edit("Pulumi.yaml", "connectionLimit: 17", "connectionLimit: 18");
    site.stack.up();
    let limits = || postgres.query("select rolconnlimit from pg_roles where rolname like 'shop%' order by 1");
    assert_eq!(limits(), "-1\n17\n18");
    site.stack.pulumi(&["destroy", "--yes", "--skip-preview", "--parallel=1"]);
    assert_eq!(
        (limits(), postgres.query("select count(*) from pg_database where datname = 'shop'")),
        (String::new(), "0".to_owned())
    );
}

/// `pulumi install` needs the language's host, so this runs what that would.
#[test]
#[ignore = "needs toolchains"]
fn the_project_files_find_the_local_sdks() {
    let packages = vec![Provider::released("random", "3.9.0").package(kept("a package"), &[], "")].leak();
    let mut state = state();
    state["resources"].as_array_mut().unwrap().retain(|it| it["type"] == "random_pet");
    state["outputs"] = json!({});
    let (dotnet, feed) = (toolchain("dotnet").join("bin/dotnet"), kept("feed"));
    copy_tree(&repo("tests/sdks/dotnet"), &feed);
    run(Command::new(&dotnet).args(["build", "Pulumi"]).current_dir(&feed));
    let csharp = format!(
        "sed -i s/net8.0/net6.0/ test.csproj && NUGET_PACKAGES=$PWD/.packages {dotnet:?} build --source {:?} -p:UseAppHost=false",
        feed.join("Pulumi/bin/Debug")
    );
    for (language, check) in [
        ("nodejs", "npm install --no-audit --no-fund --ignore-scripts && npx tsc --noEmit"),
        (
            "python",
            "python3 -m venv venv && venv/bin/pip install -qr requirements.txt && venv/bin/python -c 'import pulumi_random'",
        ),
        ("go", "go mod tidy && go list -deps ."),
        ("dotnet", &csharp),
    ] {
        let site = Site::new(packages);
        fs::write(site.stack.path("state.json"), state.to_string()).unwrap();
        let report = run(site.migrate("state.json".as_ref()).args(["--language", language, "--format", "json"]));
        let setup: Vec<String> =
            serde_json::from_value(serde_json::from_str::<Value>(&report).unwrap()["setup"].take()).unwrap();
        let script = setup.join(" && ").replace("pulumi install", check);
        run(Command::new("sh").args(["-c", &script]).current_dir(site.stack.path("test")));
    }
}

mod reference {
    use std::io::{BufRead, BufReader};
    use std::path::PathBuf;
    use std::process::Stdio;

    use heck::ToLowerCamelCase;

    use super::*;
    use crate::support::reference_data;

    /// Pulumi may plan only what Terraform would next. Where it plans nothing, the estate is refreshed, edited and destroyed.
    fn scenario(name: &str) -> Vec<String> {
        let dir = kept(name);
        let mut driver = Command::new(toolchain("moto").join("bin/python"));
        driver
            .arg("-B")
            .arg(repo("tests/migrate/aws.py"))
            .arg(reference_data(&format!("differential/{name}.yaml")))
            .arg(&dir);
        let tools = format!("{}:{}", toolchain("terraform").join("bin").display(), std::env::var("PATH").unwrap());
        // It ends when its input closes, also after a panic here.
        let mut driver = driver.env("PATH", tools).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let line = BufReader::new(driver.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let found: Value = serde_json::from_str(&line).unwrap();
        let path = |key: &str| PathBuf::from(found[key].as_str().unwrap());

        let aws = Provider { name: "aws", schema: path("schema"), executable: path("executable") };
        let mut site = Site::new(vec![aws.package(dir.join("package"), &["--languages", "python"], "")].leak());
        let writes = || fs::read_to_string(path("calls")).unwrap();
        let before = writes();
        let report: Value =
            serde_json::from_str(&run(site.migrate(&path("state")).args(["--format", "json"]))).unwrap();
        for missing in report["config"].as_array().unwrap().iter().filter(|it| it["set"] == false) {
            site.stack.pulumi(&["config", "set", "--secret", missing["key"].as_str().unwrap(), "write-only"]);
        }
        fs::write(dir.join("Pulumi.yaml"), site.read("Pulumi.yaml")).unwrap();
        found["variables"]
            .as_object()
            .unwrap()
            .iter()
            .for_each(|(name, it)| _ = site.stack.env(name, it.as_str().unwrap()));
        for (name, value) in found["settings"].as_object().unwrap() {
            let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
            site.stack.pulumi(&["config", "set", "--plaintext", &format!("aws:{}", name.to_lower_camel_case()), &text]);
        }

        let preview: Value = serde_json::from_str(&run(&mut site.stack.command(&["preview", "--json"]))).unwrap();
        let steps =
            preview["steps"].as_array().unwrap().iter().filter(|it| it["op"] == "update" || it["op"] == "replace");
        let steps = steps.filter(|it| !it["urn"].as_str().unwrap().contains("pulumi:providers:"));
        let planned: serde_json::Map<_, _> = steps
            .map(|it| (it["urn"].as_str().unwrap().rsplit("::").next().unwrap().to_owned(), it["op"].clone()))
            .collect();
        fs::write(dir.join("preview.json"), format!("{preview:#}")).unwrap();
        // Terraform may plan more: a value that moto never reports stays in its configuration, but is in no state.
        assert!(
            planned.iter().all(|(name, step)| found["pending"][name] == *step),
            "{planned:?}: see {}",
            dir.display()
        );
        if planned.is_empty() {
            site.stack.up_unchanged();
            site.stack.pulumi(&["up", "--refresh", "--yes", "--skip-preview", "--diff", "--expect-no-changes"]);
            assert_eq!(writes(), before);
            site.stack.pulumi(&["config", "set", "aws:defaultTags", r#"[{"tags": {"edited": "afterwards"}}]"#]);
            site.stack.up();
            assert_contains(&writes(), &["afterwards"]);
            // Only its role's end detaches one scenario's policy, and in Terraform too nothing orders those two.
            outcome(&mut site.stack.command(&["destroy", "--yes", "--skip-preview", "--continue-on-error"]));
            site.stack.destroy();
        }
        drop(driver.stdin.take());
        assert!(driver.wait().unwrap().success());
        planned.into_iter().map(|(name, _)| name).collect()
    }

    #[test]
    #[ignore = "needs the reference data"]
    fn aws_common_resources() {
        assert_eq!(scenario("aws"), [""; 0]);
    }

    #[test]
    #[ignore = "needs the reference data"]
    fn aws_ignored_changes() {
        assert_eq!(scenario("aws-ignore"), [""; 0]);
    }

    #[test]
    #[ignore = "needs the reference data"]
    fn aws_fixed_and_made_up_names() {
        assert_eq!(scenario("aws-replace"), ["halfway"]);
    }

    #[test]
    #[ignore = "needs the reference data"]
    fn aws_failed_creates_stay_tainted() {
        assert_ne!(scenario("aws-failed"), [""; 0]);
    }
}
