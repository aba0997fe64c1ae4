//! Packing and publishing the Java SDK, against stand-ins for Maven Central and a private repository.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::os::unix::fs::symlink;
use std::{fs, thread};

use crate::runner::Job;
use crate::sandbox::{Sandbox, script};
use crate::support::{assert_contains, run, toolchain};
use crate::workflows::lint;

const LOGIN: [(&str, &str); 2] = [("MAVEN_USERNAME", "ann"), ("MAVEN_PASSWORD", "hush")];
const FILES: &str = "io/acme/random/0.1.0/random-0.1.0";

fn project() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.scaffold_small(&["--languages", "java", "--java-package", "io.acme.random"]);
    let java = toolchain("java");
    symlink(java.join("bin/mvn"), sandbox.bin.join("mvn")).unwrap();
    symlink(java.join("package/lib/jvm/bin/jar"), sandbox.bin.join("jar")).unwrap();
    sandbox
}

/// Runs the job on a copy of `dist/java`, as the workflow's artifact is.
fn publish(sandbox: &Sandbox, variables: &[(&str, &str)]) -> Result<String, String> {
    run(&mut sandbox.in_project("sh", &["-c", "rm -rf artifact && cp -r dist/java artifact"]));
    let job = Job::of(&sandbox.project.join(".github/workflows/release.yml"), "publish-java");
    job.run(sandbox, &sandbox.project.join("artifact"), &[&LOGIN, variables].concat())
}

/// A `curl` that has the version if `$EXISTS` is set, and whose portal ends in `$STATE`.
fn play_central(sandbox: &Sandbox) {
    let answers = r#"echo "curl $*" >&2
case "$*" in
  *--head\ *) [ -n "$EXISTS" ] ;;
  */upload*) echo some-id ;;
  */status?id=some-id) echo "{\"deploymentState\":\"$STATE\"}" ;;
esac"#;
    script(&sandbox.bin.join("curl"), answers);
}

#[test]
#[ignore = "needs toolchains"]
fn maven_central_gets_one_bundle_and_its_verdict_counts() {
    let sandbox = project();
    lint(&sandbox);
    sandbox.write("dist/java/pom.xml", &sandbox.read("sdk/java/pom.xml"));
    sandbox.write("dist/java/random-0.1.0.jar", "");
    play_central(&sandbox);
    script(&sandbox.bin.join("gpg"), r#"for last; do :; done; touch "./$last.asc""#);
    let key = ("MAVEN_SIGNING_KEY", "key");

    let job = Job::of(&sandbox.project.join(".github/workflows/release.yml"), "publish-java");
    assert_contains(&job.run(&sandbox, &sandbox.dir, &[]).unwrap(), &["::warning::Not published"]);
    assert_contains(&publish(&sandbox, &[]).unwrap_err(), &["set the secret MAVEN_SIGNING_KEY"]);
    assert_contains(&publish(&sandbox, &[key, ("STATE", "FAILED")]).unwrap_err(), &["has not accepted", "FAILED"]);
    let again = publish(&sandbox, &[key, ("EXISTS", "yes")]).unwrap();
    assert!(again.contains(&format!("maven2/{FILES}.pom")) && !again.contains("upload"), "{again}");

    let log = publish(&sandbox, &[key, ("STATE", "PUBLISHING")]).unwrap();
    assert_contains(&log, &["Bearer YW5uOmh1c2g= --form bundle=@bundle.zip"]);
    let bundle = run(&mut sandbox.in_project("jar", &["--list", "--file", "artifact/bundle.zip"]));
    let mut files: Vec<_> = bundle.lines().filter(|line| !line.ends_with('/')).collect();
    files.sort_unstable();
    let wanted = ["jar", "pom"].map(|kind| ["", ".asc", ".md5", ".sha1"].map(|it| format!("{FILES}.{kind}{it}")));
    assert_eq!(files, wanted.concat());

    sandbox.configure(&[("java", "registry", "https://example.com/maven")]);
    lint(&sandbox);
    assert!(!sandbox.read(".github/workflows/release.yml").contains("sonatype"));
}

mod extended {
    use super::*;

    /// Plays a Maven repository that takes files only from `ann`, and each only once. Returns its URL.
    fn repository() -> String {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}/releases", listener.local_addr().unwrap());
        thread::spawn(move || {
            let mut files = HashMap::new();
            for stream in listener.incoming() {
                let mut stream = BufReader::new(stream.unwrap());
                let head: Vec<_> =
                    (&mut stream).lines().map_while(Result::ok).take_while(|it| !it.is_empty()).collect();
                let Some((method, path)) = head.first().and_then(|line| line.rsplit_once(' ')?.0.split_once(' '))
                else {
                    continue;
                };
                let length =
                    head.iter().find_map(|it| it.to_lowercase().strip_prefix("content-length: ")?.parse().ok());
                let mut body = vec![0; length.unwrap_or(0)];
                stream.read_exact(&mut body).unwrap();
                let (status, body) = match method {
                    "PUT" if !head.iter().any(|line| line.ends_with("Basic YW5uOmh1c2g=")) => (401, Vec::new()),
                    "PUT" => (if files.insert(path.to_owned(), body).is_none() { 201 } else { 409 }, Vec::new()),
                    _ => files.get(path).map_or((404, Vec::new()), |file| (200, file.clone())),
                };
                let headers = format!("content-length: {}\r\nwww-authenticate: Basic realm=\"r\"", body.len());
                let _ = write!(stream.get_mut(), "HTTP/1.1 {status} -\r\n{headers}\r\nconnection: close\r\n\r\n");
                let _ = stream.get_mut().write_all(if method == "HEAD" { &[] } else { &body });
            }
        });
        url
    }

    const PROGRAM: &str = r#"public class App {
    public static void main(String[] args) {
        var result = com.pulumi.test.Mocks.ResourceResult.of(java.util.Optional.of("id"), java.util.Map.of());
        com.pulumi.test.PulumiTest.withMocks(it -> java.util.concurrent.CompletableFuture.completedFuture(result)).runTest(ctx -> {
            var pet = new io.acme.random.Pet("rex", io.acme.random.PetArgs.builder().build());
            System.out.println(pet.pulumiResourceType() + " " + io.acme.random.Utilities.getVersion());
        }).throwOnError();
    }
}"#;

    #[test]
    #[ignore = "needs toolchains, and gpg"]
    fn what_make_packs_is_signed_published_and_used_from_gradle() {
        let sandbox = project();
        let url = repository();
        let log = run(&mut sandbox.make(&["sdk-java"]));
        assert!(!log.contains("[WARNING]"), "{log}");
        let javadoc = run(&mut sandbox.in_project("jar", &["--list", "--file", "dist/java/random-0.1.0-javadoc.jar"]));
        assert_contains(&javadoc, &["io/acme/random/Pet.html"]);
        run(&mut sandbox.in_project("tfbridge", &["check"]));

        let homes = ["owner", "runner"].map(|name| sandbox.dir.join(name));
        homes.iter().for_each(|home| fs::create_dir(home).unwrap());
        let gpg = |args: &[&str]| {
            let mut gpg =
                sandbox.in_project("gpg", &["--batch", "--pinentry-mode", "loopback", "--passphrase", "open"]);
            run(gpg.args(args).env("GNUPGHOME", &homes[0]))
        };
        gpg(&["--quick-generate-key", "test@example.com", "ed25519"]);
        let key = gpg(&["--armor", "--export-secret-keys"]);
        play_central(&sandbox);
        let signing = [("MAVEN_SIGNING_KEY", &*key), ("MAVEN_SIGNING_PASSWORD", "open"), ("STATE", "PUBLISHED")];
        publish(&sandbox, &[&signing[..], &[("GNUPGHOME", homes[1].to_str().unwrap())]].concat()).unwrap();
        for ending in [".pom", ".jar", "-sources.jar", "-javadoc.jar"] {
            let file = format!("artifact/bundle/{FILES}{ending}");
            gpg(&["--verify", &format!("{file}.asc"), &file]);
        }
        homes
            .iter()
            .for_each(|home| drop(run(sandbox.command("gpgconf").args(["--kill", "all"]).env("GNUPGHOME", home))));

        fs::remove_file(sandbox.bin.join("curl")).unwrap();
        sandbox.configure(&[("java", "registry", &url)]);
        assert_contains(&publish(&sandbox, &[]).unwrap(), &["BUILD SUCCESS"]);
        assert_contains(&publish(&sandbox, &[]).unwrap(), &["published already"]);

        let build = format!(
            "plugins {{ id 'application' }}\napplication {{ mainClass = 'App' }}\n\
             repositories {{ maven {{ url = '{url}'; allowInsecureProtocol = true }}; mavenCentral() }}\n\
             dependencies {{ implementation 'io.acme:random:0.1.0' }}\n"
        );
        let app = tempfile::TempDir::with_prefix("app").unwrap();
        fs::create_dir_all(app.path().join("src/main/java")).unwrap();
        fs::write(app.path().join("build.gradle"), build).unwrap();
        fs::write(app.path().join("src/main/java/App.java"), PROGRAM).unwrap();
        let mut gradle = sandbox.command(toolchain("gradle").join("bin/gradle"));
        assert_contains(&run(gradle.args(["--quiet", "run"]).current_dir(&app)), &["random:index/pet:Pet 0.1.0"]);
    }
}
