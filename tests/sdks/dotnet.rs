//! The .NET SDK under `dotnet build`, against the stand-in for Pulumi's runtime in `dotnet/Pulumi`.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use serde_json::Value;

use crate::language::{Language, Parsed};
use crate::repo::{Repo, asset, copy_tree, observed, once, run, unique_scratch};
use crate::support;

pub struct Dotnet;

crate::suite!(Dotnet);

impl Language for Dotnet {
    const NAME: &'static str = "dotnet";
    const FENCE: &'static str = "csharp";

    /// Starting MSBuild and the compiler takes longer than most SDKs do. So only the first is built from its project
    /// file, without the analyzers, which run where a package is packed. One run of the compiler checks the others.
    fn compile(repos: &[Repo]) {
        let dir = workspace();
        copy_tree(&repos[0].sdk(Self::NAME), &dir.join("sdk"));
        run(dotnet(&dir).args(["build", "sdk", "-warnaserror", "-p:RunAnalyzers=false"]));
        run(inspect().arg("check").args(repos[1..].iter().map(|repo| repo.sdk(Self::NAME))));
    }

    fn check_examples(repo: &Repo, programs: &[String]) {
        let file = unique_scratch("dotnet/examples").join("programs.json");
        fs::write(&file, serde_json::to_vec(programs).unwrap()).unwrap();
        run(inspect().arg("examples").arg(assembly(repo, &repo.sdk(Self::NAME))).arg(file));
    }

    fn run_example(repo: &Repo, program: &str) -> Value {
        let dir = unique_scratch("dotnet/examples");
        fs::write(dir.join("Program.cs"), program).unwrap();
        fs::write(dir.join("note.txt"), crate::examples::case()["file"].as_str().unwrap()).unwrap();
        let files = [assembly(repo, &repo.sdk(Self::NAME)), dir.join("Program.cs"), asset("examples/case.json")];
        serde_json::from_str(&run(inspect().arg("run").args(files))).unwrap()
    }

    fn api(repo: &Repo, sdk: &Path) -> BTreeSet<String> {
        run(inspect().arg("api").arg(assembly(repo, sdk))).lines().map(str::to_owned).collect()
    }

    fn parse(repo: &Repo) -> Parsed {
        serde_json::from_str(&run(inspect().arg("parse").arg(repo.sdk(Self::NAME)))).unwrap()
    }

    fn observe(repo: &Repo, sdk: &Path, cases: &[Value]) -> Vec<Value> {
        observed(inspect().arg("observe").arg(assembly(repo, sdk)).arg(repo.package()), cases)
    }

    fn cannot_observe(case: &Value) -> Option<&'static str> {
        case["expect"].get("warnings").map(|_| "C# marks deprecation with an attribute, for the compiler")
    }
}

pub fn dotnet(dir: &Path) -> Command {
    static DOTNET: LazyLock<PathBuf> = LazyLock::new(|| support::toolchain("dotnet").join("bin/dotnet"));
    let mut dotnet = Command::new(&*DOTNET);
    // The stand-in must never reach the user's own cache of packages.
    dotnet.current_dir(dir).env("NUGET_PACKAGES", dir.join(".packages"));
    dotnet
}

/// The built stand-in and the program that reads SDKs.
fn tools() -> PathBuf {
    once("dotnet/tools", |dir| {
        copy_tree(&asset("dotnet"), dir);
        run(dotnet(dir).args(["build", "Inspect", "-warnaserror"]));
    })
}

fn inspect() -> Command {
    let mut inspect = dotnet(&tools());
    inspect.arg("Inspect/bin/Debug/net6.0/Inspect.dll");
    inspect
}

/// An empty folder whose only source of packages holds the stand-in.
pub fn workspace() -> PathBuf {
    let dir = unique_scratch("dotnet/work");
    let feed = tools().join("Pulumi/bin/Debug");
    let sources =
        format!(r#"<packageSources><clear /><add key="local" value="{}" /></packageSources>"#, feed.display());
    fs::write(dir.join("nuget.config"), format!("<configuration>{sources}</configuration>")).unwrap();
    dir
}

fn assembly(repo: &Repo, sdk: &Path) -> PathBuf {
    let side = if sdk == repo.sdk(Dotnet::NAME) { "ours" } else { "official" };
    let emit = |dir: &Path| drop(run(inspect().arg("emit").arg(sdk).arg(dir.join("sdk.dll"))));
    once(&format!("dotnet/assemblies/{}-{side}", repo.label), emit).join("sdk.dll")
}
