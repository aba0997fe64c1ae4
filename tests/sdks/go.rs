//! The Go SDK under gofmt, `go vet` and Pulumi's mocks.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

use crate::language::{Language, Parsed};
use crate::repo::{Repo, asset, copy_tree, observed, once, run};

pub struct Go;

crate::suite!(Go);

impl Language for Go {
    const NAME: &'static str = "go";
    const FENCE: &'static str = "go";
    const PROVIDER_INPUTS_AS_JSON: bool = false;

    fn compile(repos: &[Repo]) {
        for repo in repos {
            assert_clean(repo, "go");
        }
    }

    fn check_examples(repo: &Repo, programs: &[String]) {
        let module = module(repo, &repo.sdk(Self::NAME));
        // One package compiles much faster than one for each program.
        fs::create_dir_all(module.join("examples")).unwrap();
        for (number, program) in programs.iter().enumerate() {
            let own = ["func main", "readFile", "toBase64"].iter().filter(|_| number > 0);
            let program =
                own.fold(program.clone(), |it, name| it.replace(&format!("{name}("), &format!("{name}{number}(")));
            fs::write(module.join(format!("examples/program{number}.go")), program).unwrap();
        }
        assert_clean(repo, "examples");
    }

    fn run_example(repo: &Repo, program: &str) -> Value {
        let folder = module(repo, &repo.sdk(Self::NAME)).join("run");
        fs::create_dir_all(&folder).unwrap();
        fs::write(folder.join("main.go"), program).unwrap();
        run(go(&folder).args(["build", &unoptimized(repo), "-ldflags=-s -w", "-o", "program"]));
        crate::examples::on_engine(repo, &Command::new(folder.join("program")))
    }

    fn api(repo: &Repo, sdk: &Path) -> BTreeSet<String> {
        run(inspect().arg("api").arg(root_package(repo, sdk))).lines().map(str::to_owned).collect()
    }

    fn parse(repo: &Repo) -> Parsed {
        serde_json::from_str(&run(inspect().arg("parse").arg(root_package(repo, &repo.sdk(Self::NAME))))).unwrap()
    }

    fn observe(repo: &Repo, sdk: &Path, cases: &[Value]) -> Vec<Value> {
        let module = module(repo, sdk);
        let built = once(&format!("go/observers/{}", label(repo, sdk)), |dir| {
            let source = module.join("observe");
            copy_tree(&asset("go/observe"), &source);
            let table = run(inspect().arg("table").arg(root_package(repo, sdk)).arg(import_path(repo)));
            fs::write(source.join("table.go"), table).unwrap();
            run(go(&source).args(["build", &unoptimized(repo), "-ldflags=-s -w", "-o"]).arg(dir.join("observe")));
        });
        observed(Command::new(built.join("observe")).arg(repo.package()), cases)
    }

    fn cannot_observe(case: &Value) -> Option<&'static str> {
        case["expect"].get("warnings").map(|_| "Go marks deprecation in comments, for its tools")
    }
}

pub fn go(dir: &Path) -> Command {
    let mut go = Command::new("go");
    go.current_dir(dir).env("CGO_ENABLED", "0").env("GOWORK", "off");
    go
}

pub fn assert_formatted(dir: &Path) {
    let changes = crate::support::outcome(Command::new("gofmt").arg("-d").arg(dir));
    assert!(changes.code == Some(0) && changes.stdout.is_empty(), "{:.4000}\n{:.4000}", changes.stdout, changes.stderr);
}

fn assert_clean(repo: &Repo, folder: &str) {
    let module = module(repo, &repo.sdk(Go::NAME));
    assert_formatted(&module.join(folder));
    run(go(&module).args(["vet", &unoptimized(repo), &format!("./{folder}/...")]));
}

/// Optimizing the SDK would take most of the time. Its dependencies keep their flags, and so their place in the cache.
fn unoptimized(repo: &Repo) -> String {
    format!("-gcflags={}/...=-N -l", import_path(repo))
}

fn inspect() -> Command {
    let build = |dir: &Path| drop(run(go(dir).args(["build", "-o", "inspect"]).arg(asset("go/inspect/main.go"))));
    Command::new(once("go/inspect", build).join("inspect"))
}

fn is_ours(repo: &Repo, sdk: &Path) -> bool {
    sdk == repo.sdk(Go::NAME)
}

fn label(repo: &Repo, sdk: &Path) -> String {
    format!("{}{}", repo.label, if is_ours(repo, sdk) { "" } else { "-official" })
}

fn import_path(repo: &Repo) -> String {
    repo.schema()["language"]["go"]["importBasePath"].as_str().unwrap().to_owned()
}

/// Pulumi's generator leaves out the folder of the root package.
fn root_package(repo: &Repo, sdk: &Path) -> PathBuf {
    if is_ours(repo, sdk) { fs::read_dir(sdk).unwrap().next().unwrap().unwrap().path() } else { sdk.to_owned() }
}

/// Makes `dir` the module `name`, with all that an SDK or a program requires.
pub fn write_module(dir: &Path, name: &str) {
    let resolved = once("go/requirements", |dir| {
        for file in ["go.mod", "requirements.go"] {
            fs::copy(asset("go").join(file), dir.join(file)).unwrap();
        }
        run(go(dir).args(["list", "-mod=mod", "-deps", "."]));
    });
    let go_mod = fs::read_to_string(resolved.join("go.mod")).unwrap();
    fs::write(dir.join("go.mod"), go_mod.replacen("placeholder", name, 1)).unwrap();
    fs::copy(resolved.join("go.sum"), dir.join("go.sum")).unwrap();
}

/// A copy of the SDK, in a module of its own.
fn module(repo: &Repo, sdk: &Path) -> PathBuf {
    once(&format!("go/modules/{}", label(repo, sdk)), |dir| {
        let import_path = import_path(repo);
        let (module, package) = import_path.rsplit_once("/go/").unwrap();
        write_module(dir, module);
        copy_tree(&root_package(repo, sdk), &dir.join("go").join(package));
    })
}
