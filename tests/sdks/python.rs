//! The Python SDK, under the interpreter and mypy.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{LazyLock, Mutex};

use serde_json::{Value, json};

use crate::language::{Language, Parsed};
use crate::repo::{Repo, asset, copy_tree, observed, once, run, scratch, tfbridge, unique_scratch};
use crate::{corpus, deploy, examples, support};

struct Python;

crate::suite!(Python);

static INTERPRETER: LazyLock<PathBuf> = LazyLock::new(|| support::toolchain("python").join("bin/python"));

/// The interpreter, able to import `sdk`.
fn python(sdk: &Path) -> Command {
    let mut python = Command::new(&*INTERPRETER);
    python.arg("-B").env("PYTHONPATH", sdk);
    python
}

fn script(name: &str, sdk: &Path) -> Command {
    let mut python = python(sdk);
    python.arg(asset("python").join(name)).arg(package(sdk));
    python
}

fn project(sdk: &Path) -> toml::Value {
    fs::read_to_string(sdk.join("pyproject.toml")).unwrap().parse::<toml::Table>().unwrap().remove("project").unwrap()
}

fn package(sdk: &Path) -> String {
    project(sdk)["name"].as_str().unwrap().to_owned()
}

/// Ours as it is, or a copy of Pulumi's that can be imported.
fn importable(repo: &Repo, sdk: &Path) -> PathBuf {
    if sdk.starts_with(&repo.dir) {
        return sdk.to_owned();
    }
    once(&format!("python/official/{}", repo.label), |copy| {
        copy_tree(sdk, copy);
        // It reads its version from an installation's metadata.
        let (name, version) = (package(sdk), project(sdk)["version"].as_str().unwrap().to_owned());
        let metadata = copy.join(format!("{name}-{version}.dist-info"));
        fs::create_dir(&metadata).unwrap();
        fs::write(metadata.join("METADATA"), format!("Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"))
            .unwrap();
        // The package `config` hides the file of a resource of that name, and its `outputs` then replace the root's.
        let root = copy.join(name);
        if root.join("config.py").exists() {
            fs::rename(root.join("config.py"), root.join("config_.py")).unwrap();
            let index = fs::read_to_string(root.join("__init__.py")).unwrap();
            fs::write(root.join("__init__.py"), index.replace("from .config import", "from .config_ import")).unwrap();
        }
    })
}

/// Runs take turns on one cache, which saves checking Pulumi's own types again.
fn mypy(sdk: &Path, target: &Path) {
    static CACHE: LazyLock<Mutex<PathBuf>> = LazyLock::new(|| Mutex::new(scratch("python/mypy")));
    let cache = CACHE.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
    let mut mypy = Command::new(&*INTERPRETER);
    run(mypy.args(["-m", "mypy", "--strict", "--cache-dir"]).arg(&*cache).arg(target).env("MYPYPATH", sdk));
}

impl Language for Python {
    const NAME: &'static str = "python";
    const FENCE: &'static str = "python";

    fn compile(repos: &[Repo]) {
        for sdk in repos.iter().map(|repo| repo.sdk(Self::NAME)) {
            run(&mut script("load.py", &sdk));
            mypy(&sdk, &sdk.join(package(&sdk)));
        }
    }

    fn check_examples(repo: &Repo, programs: &[String]) {
        let dir = unique_scratch("python/examples");
        for (at, program) in programs.iter().enumerate() {
            fs::write(dir.join(format!("program{at}.py")), program).unwrap();
        }
        mypy(&repo.sdk(Self::NAME), &dir);
    }

    fn run_example(repo: &Repo, program: &str) -> Value {
        let file = unique_scratch("python/examples").join("program.py");
        fs::write(&file, program).unwrap();
        examples::on_engine(repo, python(&repo.sdk(Self::NAME)).arg(asset("examples/run.py")).arg(file))
    }

    fn api(repo: &Repo, sdk: &Path) -> BTreeSet<String> {
        run(&mut script("api.py", &importable(repo, sdk))).lines().map(str::to_owned).collect()
    }

    fn parse(repo: &Repo) -> Parsed {
        let sdk = repo.sdk(Self::NAME);
        serde_json::from_str(&run(python(&sdk).arg(asset("python/parse.py")).arg(&sdk))).unwrap()
    }

    /// Ours must do the same for dicts as for classes. Pulumi's leave a dict's keys untranslated in places.
    fn observe(repo: &Repo, sdk: &Path, cases: &[Value]) -> Vec<Value> {
        let sdk = &importable(repo, sdk);
        let records = |style| observed(script("observe.py", sdk).arg(repo.package()).arg(style), cases);
        let with_classes = records("classes");
        if sdk.starts_with(&repo.dir) {
            for ((case, classes), dicts) in cases.iter().zip(&with_classes).zip(records("dicts")) {
                assert_eq!(comparable(classes), comparable(&dicts), "classes, then dicts, in {}", case["name"]);
            }
        }
        with_classes
    }
}

/// A record without what depends on the style: wording, and the order of keys in JSON text.
fn comparable(record: &Value) -> Value {
    let mut record = if record.get("error").is_some() { json!({"error": true}) } else { record.clone() };
    record["warnings"].take();
    for input in record["inputs"].as_object_mut().into_iter().flat_map(|inputs| inputs.values_mut()) {
        if let Some(object) = input.as_str().filter(|text| text.contains('{')).and_then(|text| text.parse().ok()) {
            *input = object;
        }
    }
    record
}

#[test]
#[ignore = "needs toolchains"]
fn one_resource_loads_only_its_own_file() {
    let program = "import sys, acme_shop as shop
shop.storage.Bin, shop.storage.BinLidArgs
print(*sorted(name.removeprefix('acme_shop.') for name in sys.modules if name.startswith('acme_shop.')))";
    let loaded = run(python(&corpus::shop().sdk(Python::NAME)).arg("-c").arg(program));
    assert_eq!(loaded.trim(), "_utilities storage storage._inputs storage.bin");
}

#[test]
#[ignore = "needs toolchains"]
fn published_import_paths_are_typed() {
    mypy(&corpus::shop().sdk(Python::NAME), &asset("python/typed.py"));
}

#[test]
#[ignore = "needs toolchains"]
fn built_sdks_install_and_deploy() {
    let app = scratch("python/app");
    run(Command::new(&*INTERPRETER).args(["-m", "venv"]).arg(&app));
    let mut install = Command::new(app.join("bin/pip"));
    install.args(["install", "--no-compile", "pulumi==3.272.0"]);
    for repo in deploy::repos() {
        let copy = scratch(&format!("python/build-{}", repo.label));
        run(tfbridge().args(["new", "--schema"]).arg(repo.upstream_schema()).arg("--out").arg(&copy));
        run(Command::new(&*INTERPRETER).args(["-m", "build"]).current_dir(copy.join("sdk/python")));
        let built = fs::read_dir(copy.join("sdk/python/dist")).unwrap().map(|entry| entry.unwrap().path());
        install.args(built.filter(|path| path.extension().unwrap() == "whl"));
        run(tfbridge().args(["check", "-C"]).arg(&copy));
    }
    run(&mut install);
    let files = run(Command::new(app.join("bin/pip")).args(["show", "--files", "pulumi_tls"]));
    support::assert_contains(&files, &["py.typed", "pulumi-plugin.json", "_inputs.pyi", "config/__init__.pyi"]);
    deploy::creates_and_destroys(&[app.join("bin/python").as_ref(), asset("python/deploy.py").as_ref()]);
}

#[test]
#[ignore = "needs toolchains"]
fn a_provider_function_runs_on_the_engine() {
    deploy::calls_a_provider_function(python(&deploy::time().sdk(Python::NAME)).arg(asset("python/parse_time.py")));
}

#[test]
fn the_manifest_has_the_projects_identity() {
    let sdk = corpus::shop().sdk(Python::NAME);
    let project = project(&sdk);
    assert_eq!(
        ["name", "version", "license"].map(|key| project[key].as_str().unwrap()),
        ["acme_shop", "1.2.3a4", "MIT"]
    );
    assert_eq!(project["authors"][0]["name"].as_str(), Some("Acme Stores"));
    let plugin: Value = serde_json::from_slice(&fs::read(sdk.join("acme_shop/pulumi-plugin.json")).unwrap()).unwrap();
    let server = "https://example.com/plugins";
    assert_eq!(plugin, json!({"resource": true, "name": "shop", "version": "1.2.3-alpha.4", "server": server}));
}

#[test]
fn descriptions_spell_names_as_python_does() {
    let shelf = fs::read_to_string(corpus::shop().sdk(Python::NAME).join("acme_shop/shelf.py")).unwrap();
    support::assert_contains(
        &shelf,
        &["All about `width`.", "All about `lock_code`.", "All about `Shelf`.", "```python"],
    );
}
