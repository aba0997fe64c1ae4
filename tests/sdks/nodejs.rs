//! The Node SDK, under TypeScript and Node.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use serde_json::{Value, json};

use crate::language::{Language, Parsed};
use crate::repo::{Repo, asset, copy_tree, observed, once, run, scratch, tfbridge, unique_scratch};
use crate::{corpus, deploy, examples, support};

struct Node;

crate::suite!(Node);

static MODULES: LazyLock<PathBuf> = LazyLock::new(|| support::toolchain("nodejs").join("node_modules"));

fn node() -> Command {
    let mut node = Command::new("node");
    node.arg("--max-old-space-size=8192").env("NODE_PATH", &*MODULES);
    node
}

fn script(name: &str) -> Command {
    let mut node = node();
    node.arg(asset("nodejs").join(name));
    node
}

fn tsc(project: &Path) -> Command {
    let mut tsc = node();
    tsc.arg(MODULES.join("typescript/bin/tsc")).arg("--project").arg(project);
    tsc
}

/// Lets code in `dir` import Pulumi.
fn link_modules(dir: &Path) {
    std::os::unix::fs::symlink(&*MODULES, dir.join("node_modules")).unwrap();
}

/// A copy of an SDK's sources, with its compiled package in `bin`. `compile` does the type-checking.
fn built(repo: &Repo, sdk: &Path) -> PathBuf {
    let origin = if sdk.starts_with(&repo.dir) { "ours" } else { "official" };
    let dir = once(&format!("nodejs/built/{}-{origin}", repo.label), |dir| {
        link_modules(dir);
        copy_tree(sdk, &dir.join("sdk"));
        run(tsc(&dir.join("sdk")).arg("--noCheck"));
        fs::copy(sdk.join("package.json"), dir.join("sdk/bin/package.json")).unwrap();
    });
    dir.join("sdk")
}

/// A project whose programs import the repo's compiled SDK by its name. Returns the folder and that name.
fn project(repo: &Repo, programs: &[String]) -> (PathBuf, String) {
    let outer = unique_scratch("nodejs/project");
    link_modules(&outer);
    let (dir, package) = (outer.join("project"), built(repo, &repo.sdk(Node::NAME)).join("bin"));
    let manifest: Value = serde_json::from_slice(&fs::read(package.join("package.json")).unwrap()).unwrap();
    let name = manifest["name"].as_str().unwrap();
    copy_tree(&package, &dir.join("node_modules").join(name));
    for (at, program) in programs.iter().enumerate() {
        fs::write(dir.join(format!("program{at}.ts")), program).unwrap();
    }
    let options =
        json!({"strict": true, "skipLibCheck": true, "noEmit": true, "module": "nodenext", "types": ["node"]});
    fs::write(dir.join("tsconfig.json"), json!({"compilerOptions": options}).to_string()).unwrap();
    (dir, name.to_owned())
}

impl Language for Node {
    const NAME: &'static str = "nodejs";
    const FENCE: &'static str = "typescript";

    /// One run of the compiler takes them all, since most of a small run goes to Pulumi's and Node's own types.
    fn compile(repos: &[Repo]) {
        let dir = unique_scratch("nodejs/compile");
        link_modules(&dir);
        repos.iter().for_each(|repo| copy_tree(&repo.sdk(Self::NAME), &dir.join(&repo.label)));
        let config = json!({
            "extends": format!("./{}/tsconfig.json", repos[0].label),
            "compilerOptions": {"rootDir": ".", "outDir": "bin"},
            "include": ["*/**/*.ts"],
        });
        fs::write(dir.join("tsconfig.json"), config.to_string()).unwrap();
        run(tsc(&dir).arg("--strict"));
        run(script("load.js").args(repos.iter().map(|repo| dir.join("bin").join(&repo.label))));
    }

    fn check_examples(repo: &Repo, programs: &[String]) {
        run(&mut tsc(&project(repo, programs).0));
    }

    fn run_example(repo: &Repo, program: &str) -> Value {
        let (dir, _) = project(repo, &[program.to_owned()]);
        run(tsc(&dir).args(["--noCheck", "--noEmit", "false"]));
        examples::on_engine(repo, node().arg(asset("examples/run.js")).arg(dir.join("program0.js")))
    }

    fn api(repo: &Repo, sdk: &Path) -> BTreeSet<String> {
        run(script("api.js").arg(built(repo, sdk))).lines().map(str::to_owned).collect()
    }

    fn parse(repo: &Repo) -> Parsed {
        serde_json::from_str(&run(script("parse.js").arg(repo.sdk(Self::NAME)))).unwrap()
    }

    fn observe(repo: &Repo, sdk: &Path, cases: &[Value]) -> Vec<Value> {
        observed(script("observe.js").arg(built(repo, sdk).join("bin")).arg(repo.package()), cases)
    }
}

#[test]
#[ignore = "needs toolchains"]
fn one_resource_loads_only_its_own_file() {
    let (dir, name) = project(&corpus::shop(), &[]);
    let program = format!(
        r#"const shop = require("{name}");
        shop.storage.Bin;
        console.log(Object.keys(require.cache).flatMap((path) => path.split("/{name}/").slice(1)).sort().join(" "));"#
    );
    let loaded = run(node().arg("-e").arg(program).current_dir(dir));
    assert_eq!(loaded.trim(), "_catalog.js index.js storage/bin.js storage/index.js utilities.js");
}

#[test]
#[ignore = "needs toolchains"]
fn a_deep_import_type_checks_only_its_own_file() {
    let program =
        r#"import { Shelf } from "@acme/shop-sdk/shelf"; new Shelf("a", { label: "a", rows: [{ rowHeight: 1 }] });"#;
    let (dir, name) = project(&corpus::shop(), &[program.to_owned()]);
    let files = run(tsc(&dir).arg("--listFiles"));
    let read: Vec<_> = files.lines().filter_map(|path| Some(path.split_once(&format!("/{name}/"))?.1)).collect();
    assert_eq!(read, ["shelf.d.ts"]);
}

#[test]
#[ignore = "needs toolchains"]
fn published_import_paths_are_typed() {
    Node::check_examples(&corpus::shop(), &[fs::read_to_string(asset("nodejs/typed.ts")).unwrap()]);
}

#[test]
#[ignore = "needs toolchains"]
fn a_nested_type_is_given_its_defaults_on_request() {
    let (dir, name) = project(&corpus::fixture("defaults"), &[]);
    let program = format!(
        r#"const {{ input }} = require("{name}").types;
        const door = input.oven.rangeDoorProvideDefaults({{ glass: "clear", handle: {{}} }});
        const servings = [{{}}, {{ portions: 0 }}].map((given) => input.getRecipeServingProvideDefaults(given));
        console.log(JSON.stringify([door, ...servings]));"#
    );
    let filled = run(node().arg("-e").arg(program).env("DEFAULTS_LENGTH", "25").current_dir(dir));
    assert_eq!(filled.trim(), r#"[{"glass":"clear","handle":{"lengthCm":25}},{"portions":4},{"portions":0}]"#);
}

fn npm(dir: &Path) -> Command {
    let mut npm = Command::new("npm");
    npm.current_dir(dir).args(["--no-audit", "--no-fund", "--prefer-offline"]);
    npm
}

#[test]
#[ignore = "needs toolchains"]
fn packed_sdks_install_and_deploy() {
    let app = scratch("nodejs/app");
    fs::write(app.join("package.json"), "{}").unwrap();
    let mut install = npm(&app);
    install.args(["install", "--ignore-scripts", "@pulumi/pulumi@3.248.0"]);
    let mut installed = None;
    // A package can be packed from its sources or from its compiled folder.
    for (repo, folder) in deploy::repos().iter().zip([".", "./bin"]) {
        let copy = scratch(&format!("nodejs/pack-{}", repo.label));
        run(tfbridge().args(["new", "--schema"]).arg(repo.upstream_schema()).arg("--out").arg(&copy));
        let sdk = copy.join("sdk/nodejs");
        // Both have the same dependencies, so the second install finds them in place.
        if let Some(installed) = installed.replace(sdk.join("node_modules")) {
            fs::rename(installed, sdk.join("node_modules")).unwrap();
        }
        run(npm(&sdk).args(["install", "--ignore-scripts"]));
        run(npm(&sdk).args(["run", "build"]));
        let packed = run(npm(&sdk).args(["pack", folder]));
        install.arg(sdk.join(packed.lines().last().unwrap()));
        assert!(!sdk.join("index.js").exists(), "packing left compiled files among the sources");
        run(tfbridge().args(["check", "-C"]).arg(&copy));
    }
    run(&mut install);
    for file in ["index.d.ts", "types/input.d.ts", "config/index.js", "README.md"] {
        assert!(["random", "tls"].iter().all(|name| app.join("node_modules/@pulumi").join(name).join(file).exists()));
    }
    fs::copy(asset("nodejs/deploy.js"), app.join("deploy.js")).unwrap();
    deploy::creates_and_destroys(&["node".as_ref(), app.join("deploy.js").as_ref()]);
}

#[test]
#[ignore = "needs toolchains"]
fn a_provider_function_runs_on_the_engine() {
    let repo = deploy::time();
    deploy::calls_a_provider_function(script("parse-time.js").arg(built(&repo, &repo.sdk(Node::NAME)).join("bin")));
}

#[test]
fn the_manifest_has_the_projects_identity() {
    let sdk = corpus::shop().sdk(Node::NAME);
    let manifest: Value = serde_json::from_slice(&fs::read(sdk.join("package.json")).unwrap()).unwrap();
    assert_eq!(["name", "version", "license"].map(|key| &manifest[key]), ["@acme/shop-sdk", "1.2.3-alpha.4", "MIT"]);
    assert_eq!(manifest["author"]["name"], "Acme Stores");
    let plugin =
        json!({"resource": true, "name": "shop", "version": "1.2.3-alpha.4", "server": "https://example.com/plugins"});
    assert_eq!(manifest["pulumi"], plugin);
    assert!(fs::read_to_string(sdk.join("README.md")).unwrap().contains("https://example.com/shop.png"));
}
