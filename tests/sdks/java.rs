//! The Java SDK, under javac and Pulumi's own runtime.

use std::collections::BTreeSet;
use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{LazyLock, Mutex};

use serde_json::Value;

use crate::language::{Language, Parsed};
use crate::repo::{Repo, asset, observed, once, run, unique_scratch};
use crate::{examples, support};

pub struct Java;

crate::suite!(Java);

pub static TOOLCHAIN: LazyLock<PathBuf> = LazyLock::new(|| support::toolchain("java"));

/// What an SDK's POM asks for, with every warning an error.
const STRICT: [&str; 4] = ["--release", "11", "-Xlint:all", "-Werror"];
/// A program may use what is deprecated.
const PROGRAM: [&str; 4] = ["--release", "11", "-Xlint:all,-deprecation,-classfile", "-Werror"];

impl Language for Java {
    const NAME: &'static str = "java";
    const FENCE: &'static str = "java";
    const OFFICIAL_MARKS_SECRET_INPUTS: bool = false;

    fn compile(repos: &[Repo]) {
        repos.iter().for_each(|repo| drop(ours(repo)));
    }

    fn check_examples(repo: &Repo, programs: &[String]) {
        compile_programs(&[ours(repo)], programs);
    }

    fn run_example(repo: &Repo, program: &str) -> Value {
        let app = compile_programs(&[ours(repo)], &[program.to_owned()]);
        examples::on_engine(repo, java(&[app, ours(repo)]).arg("program0.App").env("PULUMI_DRY_RUN", "false"))
    }

    /// Pulumi's generator panics on a resource called `Config` beside settings, so it is given the name that ours has.
    fn official(repo: &Repo) -> PathBuf {
        let generate = |dir: &Path| {
            let schema = fs::read_to_string(repo.schema_path()).unwrap();
            let [token, renamed] = [":index/config:Config\"", ":index/config:ConfigResource\""];
            fs::write(dir.join("schema.json"), schema.replace(token, renamed)).unwrap();
            run(support::official_sdk().arg(dir.join("schema.json")).arg(dir).arg(Self::NAME));
            for file in sources(dir).into_iter().filter(|file| file.ends_with("ConfigResource.java")) {
                fs::write(&file, fs::read_to_string(&file).unwrap().replace(renamed, token)).unwrap();
            }
        };
        once(&format!("official/{}-java", repo.label), generate).join(Self::NAME)
    }

    fn api(repo: &Repo, sdk: &Path) -> BTreeSet<String> {
        let classes = classes(repo, sdk);
        run(java(&[tools(), classes.clone()]).arg("Api").arg(classes)).lines().map(str::to_owned).collect()
    }

    fn parse(repo: &Repo) -> Parsed {
        serde_json::from_str(&run(java(&[tools()]).arg("Parse").arg(repo.sdk(Self::NAME)))).unwrap()
    }

    fn observe(repo: &Repo, sdk: &Path, cases: &[Value]) -> Vec<Value> {
        let classes = classes(repo, sdk);
        let mut java = java(&[tools(), classes.clone()]);
        // It sets each case's variables in its own process.
        java.args(["--add-opens", "java.base/java.util=ALL-UNNAMED", "Observe"]);
        observed(java.arg(classes).arg(repo.package()), cases)
    }

    fn cannot_observe(case: &Value) -> Option<&'static str> {
        let expects = |key| case["expect"].get(key).is_some();
        if expects("warnings") {
            Some("Java marks deprecation with an annotation, for the compiler")
        } else if expects("pluginDownloadURL") && case["do"] != "create" {
            Some("the runtime sends a download URL only for a resource that it creates")
        } else {
            None
        }
    }
}

/// The JVM, with these and Pulumi's runtime on its class path.
pub fn java(path: &[PathBuf]) -> Command {
    let mut java = Command::new(TOOLCHAIN.join("bin/java"));
    java.arg("-cp").arg(std::env::join_paths([path, &[TOOLCHAIN.join("lib/*")]].concat()).unwrap());
    java
}

fn sources(dir: &Path) -> Vec<PathBuf> {
    let files = walkdir::WalkDir::new(dir).into_iter().map(|entry| entry.unwrap().into_path());
    files.filter(|path| path.extension().is_some_and(|it| it == "java")).collect()
}

/// The compiled programs of `java/tools`.
fn tools() -> PathBuf {
    once("java/tools", |dir| {
        let mut javac = Command::new(TOOLCHAIN.join("bin/javac"));
        javac.args(["-Xlint:all,-classfile", "-Werror", "-proc:none", "-cp"]).arg(TOOLCHAIN.join("lib/*"));
        run(javac.arg("-d").arg(dir).args(sources(&asset("java/tools"))));
    })
}

/// Compiles into `out`, against `path` and only those jars that an SDK's POM names.
fn javac(flags: &[&str], path: &[PathBuf], sources: &[PathBuf], out: &Path) {
    // It ends with its input, when this process does.
    static COMPILER: LazyLock<Mutex<Child>> = LazyLock::new(|| {
        let mut java = java(&[tools()]);
        Mutex::new(java.args(["-Xmx8g", "Compile"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap())
    });
    let jars = ["pulumi", "jsr305", "gson"].map(|name| TOOLCHAIN.join(format!("lib/{name}.jar")));
    let path = std::env::join_paths([path, &jars].concat()).unwrap();
    let words =
        [flags, &["-encoding", "UTF-8", "-proc:none", "-cp", path.to_str().unwrap(), "-d", out.to_str().unwrap()]];
    let words = words.concat().into_iter().chain(sources.iter().map(|it| it.to_str().unwrap()));
    let job = unique_scratch("java/jobs").join("arguments");
    fs::write(&job, words.map(|word| format!("{word:?}\n")).collect::<String>()).unwrap();

    let mut code = String::new();
    let mut compiler = COMPILER.lock().unwrap();
    writeln!(compiler.stdin.as_mut().unwrap(), "{}", job.display()).unwrap();
    BufReader::new(compiler.stdout.as_mut().unwrap()).read_line(&mut code).unwrap();
    drop(compiler);
    assert!(code == "0\n", "javac failed:\n{:.6000}", fs::read_to_string(job.with_extension("log")).unwrap());
}

/// The folder of the classes of our SDK.
pub fn ours(repo: &Repo) -> PathBuf {
    once(&format!("java/classes/{}", repo.label), |dir| javac(&STRICT, &[], &sources(&repo.sdk(Java::NAME)), dir))
}

fn classes(repo: &Repo, sdk: &Path) -> PathBuf {
    if sdk.starts_with(&repo.dir) {
        return ours(repo);
    }
    once(&format!("java/official/{}", repo.label), |dir| {
        javac(&["-nowarn"], &[], &sources(sdk), dir);
        // Its Gradle build would write this.
        let file = dir.join(format!("com/pulumi/{}/version.txt", repo.package()));
        fs::write(file, repo.schema()["version"].as_str().unwrap()).unwrap();
    })
}

/// Compiles examples as `program0.App` and so on, and returns the folder of those.
pub fn compile_programs(path: &[PathBuf], programs: &[String]) -> PathBuf {
    let dir = unique_scratch("java/programs");
    for (at, program) in programs.iter().enumerate() {
        let package = format!("program{at}");
        fs::create_dir(dir.join(&package)).unwrap();
        fs::write(dir.join(&package).join("App.java"), program.replacen("myproject", &package, 1)).unwrap();
    }
    javac(&PROGRAM, path, &sources(&dir), &dir);
    dir
}

/// Compiles one of `java/programs`, and returns the folder of its classes.
pub fn compile_asset(path: &[PathBuf], class: &str) -> PathBuf {
    let dir = unique_scratch("java/programs");
    javac(&PROGRAM, path, &[class, "Inline"].map(|class| asset(&format!("java/programs/{class}.java"))), &dir);
    dir
}
