//! The estate as a program in each SDK's language, on packages with renames, modules and precise types.
//!
//! But for Java's, Pulumi's language hosts are not published as modules, so the stand-in of the SDKs' tests starts each program.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;
use std::process::Command;

use serde_json::{Map, Value, json};

use crate::estate::{Site, copy_tree, curated_packages};
use crate::support::{outcome, repo, run, toolchain};

pub fn moved(language: &str) -> Site {
    let site = Site::with_estate(curated_packages());
    site.moves(&["--language", language]);
    site
}

/// Makes the engine run `command` for the runtime `language`.
pub fn host(site: &mut Site, language: &str, command: &[&str]) {
    let path = site.stack.path(&format!("hosts/pulumi-language-{language}"));
    let (python, script) = (toolchain("python").join("bin/python"), repo("tests/sdks/examples/stand_ins.py"));
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, format!("#!/bin/sh\nexec {python:?} {script:?} host '{}' \"$@\"\n", json!(command))).unwrap();
    fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
    let hosts = site.stack.path("hosts");
    put_on_path(site, &hosts);
}

fn put_on_path(site: &mut Site, folder: &Path) {
    let tool = site.stack.tool("pulumi");
    let (_, path) = tool.get_envs().find(|(name, _)| *name == "PATH").unwrap();
    let path = format!("{}:{}", text(folder), path.unwrap().display());
    site.stack.env("PATH", path);
}

fn text(path: &Path) -> &str {
    path.to_str().unwrap()
}

#[test]
#[ignore = "needs toolchains"]
fn nodejs() {
    let mut site = moved("nodejs");
    let (dir, modules) = (site.stack.path("test"), toolchain("nodejs").join("node_modules"));
    symlink(&modules, site.stack.path("node_modules")).unwrap();
    // One run of the compiler takes the program and the sources of its SDKs.
    let mut paths = Map::new();
    for package in site.packages {
        let name = &package.plugin.name;
        copy_tree(&package.root.join("sdk/nodejs"), &dir.join("sdks").join(name));
        copy_tree(&package.root.join("sdk/nodejs"), &dir.join("bin/sdks").join(name));
        fs::create_dir_all(dir.join("node_modules/@pulumi")).unwrap();
        symlink(dir.join("bin/sdks").join(name), dir.join("node_modules/@pulumi").join(name)).unwrap();
        paths.insert(format!("@pulumi/{name}"), json!([format!("./sdks/{name}/index.ts")]));
    }
    let config =
        json!({"extends": "./tsconfig.json", "compilerOptions": {"paths": paths}, "include": ["sdks/**/*.ts"]});
    fs::write(dir.join("all.json"), config.to_string()).unwrap();
    run(Command::new("node").arg(modules.join("typescript/bin/tsc")).arg("--project").arg(dir.join("all.json")));
    let (runner, program) = (repo("tests/sdks/examples/run.js"), dir.join("bin/index.js"));
    host(
        &mut site,
        "nodejs",
        &["env", &format!("NODE_PATH={}", text(&modules)), "node", text(&runner), text(&program)],
    );

    site.assert_unchanged();
    site.edit("bin/index.js", "before the edit", "after the edit");
    site.assert_updates_and_destroys();
}

#[test]
#[ignore = "needs toolchains"]
fn python() {
    let mut site = moved("python");
    let requirements = site.read("requirements.txt");
    let paths: Vec<_> = requirements.lines().filter(|line| line.starts_with('.')).collect();
    let (python, runner) = (toolchain("python").join("bin/python"), repo("tests/sdks/examples/run.py"));
    host(
        &mut site,
        "python",
        &["env", &format!("PYTHONPATH={}", paths.join(":")), text(&python), text(&runner), "__main__.py"],
    );

    site.assert_unchanged();
    site.edit("__main__.py", "before the edit", "after the edit");
    site.assert_updates_and_destroys();
}

#[test]
#[ignore = "needs toolchains"]
fn go() {
    let mut site = moved("go");
    let dir = site.stack.path("test");
    let go = |arguments: &[&str]| run(Command::new("go").args(arguments).current_dir(&dir).env("CGO_ENABLED", "0"));
    assert_eq!(outcome(Command::new("gofmt").arg("-d").arg(&dir)).stdout, "");
    // With the plugin's versions of all other modules, Go has compiled them already.
    let plugin: Value =
        serde_json::from_str(&go(&["mod", "edit", "-json", text(&repo("templates/plugin/go.mod"))])).unwrap();
    let bridge = plugin["Require"]
        .as_array()
        .unwrap()
        .iter()
        .find(|it| it["Path"].as_str().unwrap().contains("terraform-bridge"));
    let [path, version] = ["Path", "Version"].map(|key| bridge.unwrap()[key].as_str().unwrap());
    go(&["mod", "edit", &format!("-require={path}@{version}")]);
    let program = site.stack.path("go-program");
    let build =
        || go(&["build", "-mod=mod", "-gcflags=github.com/example/...=-N -l", "-ldflags=-s -w", "-o", text(&program)]);
    build();
    host(&mut site, "go", &[text(&program)]);

    site.assert_unchanged();
    site.edit("main.go", "before the edit", "after the edit");
    build();
    site.assert_updates_and_destroys();
}

/// Against the stand-in for Pulumi's runtime. Only .NET 6 builds without NuGet.
#[test]
#[ignore = "needs toolchains"]
fn csharp_compiles() {
    let site = moved("dotnet");
    let project = site.read("test.csproj");
    let references = project.lines().filter_map(|line| line.trim().strip_prefix("<ProjectReference Include=\""));
    let sources = references.map(|rest| {
        let sdk = site.stack.path("test").join(rest.split('"').next().unwrap());
        assert!(sdk.is_file(), "{}", sdk.display());
        format!("<Compile Include=\"{}/**/*.cs\" />", text(sdk.parent().unwrap()))
    });
    // As one assembly they take a fraction of the time.
    let dir = site.stack.path("csharp");
    copy_tree(&repo("tests/sdks/dotnet/Pulumi"), &dir);
    fs::copy(repo("tests/sdks/dotnet/nuget.config"), dir.join("nuget.config")).unwrap();
    fs::write(dir.join("Program.cs"), site.read("Program.cs")).unwrap();
    let settings = "<OutputType>Exe</OutputType><TargetFramework>net6.0</TargetFramework><Nullable>enable</Nullable>\
        <ImplicitUsings>enable</ImplicitUsings><UseAppHost>false</UseAppHost><RunAnalyzers>false</RunAnalyzers>";
    let sources: String = sources.collect();
    let all = format!(
        r#"<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup>{settings}</PropertyGroup><ItemGroup>{sources}</ItemGroup></Project>"#
    );
    fs::write(dir.join("Pulumi.csproj"), all).unwrap();
    run(Command::new(toolchain("dotnet").join("bin/dotnet")).args(["build", "-warnaserror"]).current_dir(dir));
}

mod extended {
    use super::*;

    /// Under Pulumi's own host, which runs Maven on the project as it was written.
    #[test]
    #[ignore = "needs toolchains"]
    fn java() {
        let mut site = moved("java");
        ["java", "pulumi-java"].into_iter().for_each(|name| put_on_path(&mut site, &toolchain(name).join("bin")));

        site.assert_unchanged();
        site.edit("src/main/java/myproject/App.java", "before the edit", "after the edit");
        site.assert_updates_and_destroys();
    }
}
