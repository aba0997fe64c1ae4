//! The jobs that publish, against stand-ins for the registries and GitHub.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::mpsc;
use std::{fs, thread};

use serde_json::{Value, json};

use crate::runner::Job;
use crate::sandbox::{RANDOM, Sandbox, script};
use crate::support::{assert_contains, fail, repo, run};
use crate::workflows::lint;

const RELEASE: &str = ".github/workflows/release.yml";

/// Plays npm's registry, and GitHub as the issuer of identity tokens. Returns its address, and each upload's token and body.
fn npm_registry() -> (String, mpsc::Receiver<(String, Value)>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (address, (sender, uploads)) = (listener.local_addr().unwrap().to_string(), mpsc::channel());
    thread::spawn(move || {
        let mut published = None;
        for stream in listener.incoming() {
            let mut stream = BufReader::new(stream.unwrap());
            let head: Vec<_> = (&mut stream).lines().map_while(Result::ok).take_while(|it| !it.is_empty()).collect();
            let header = |name: &str| head.iter().find_map(|it| Some(it.to_lowercase().strip_prefix(name)?.to_owned()));
            let mut body = vec![0; header("content-length: ").map_or(0, |length| length.parse().unwrap())];
            stream.read_exact(&mut body).unwrap();
            let token = header("authorization: bearer ").unwrap_or_default();
            let answer = match head.first().map_or("", String::as_str) {
                request if request.starts_with("GET /identity") => Some(json!({ "value": "workflow" })),
                request if request.contains("/oidc/") => (token == "workflow").then(|| json!({ "token": "exchanged" })),
                request if request.starts_with("PUT") => {
                    let package: Value = serde_json::from_slice(&body).unwrap();
                    published = Some(package.clone()).filter(|it| it["dist-tags"]["latest"].is_string());
                    sender.send((token, package)).unwrap();
                    Some(json!({}))
                }
                _ => published.clone(),
            };
            let (status, text) = answer.map_or((404, "{}".to_owned()), |answer| (200, answer.to_string()));
            let headers =
                format!("content-type: application/json\r\ncontent-length: {}\r\nconnection: close", text.len());
            let _ = write!(stream.get_mut(), "HTTP/1.1 {status} -\r\n{headers}\r\n\r\n{text}");
        }
    });
    (address, uploads)
}

#[test]
#[ignore = "needs toolchains"]
fn npm_is_published_to_as_a_trusted_publisher_or_else_with_the_token() {
    let sandbox = Sandbox::new();
    sandbox.scaffold_small(&["--languages", "nodejs", "--nodejs-package", "@acme/random"]);
    let job = Job::of(&sandbox.project.join(RELEASE), "publish-nodejs");
    assert_contains(&job.text, &["id-token: write"]);

    let (address, uploads) = npm_registry();
    let (registry, issuer) = (format!("http://{address}/"), format!("http://{address}/identity"));
    // What setup-node writes.
    sandbox.write("artifact/npmrc", &format!("//{address}/:_authToken=${{NODE_AUTH_TOKEN}}\n"));
    let artifact = sandbox.project.join("artifact");
    let publish = |version: &str, more: &[(&str, &str)]| {
        sandbox
            .write("artifact/package/package.json", &json!({ "name": "@acme/random", "version": version }).to_string());
        run(sandbox.command("tar").args(["-czf", "sdk.tgz", "package"]).current_dir(&artifact));
        let tag = format!("my-bridges/random/v{version}");
        let settings = [
            ("TAG", tag.as_str()),
            ("GITHUB_ACTIONS", "true"),
            ("ACTIONS_ID_TOKEN_REQUEST_URL", ""),
            ("npm_config_registry", &registry),
            ("npm_config_noproxy", "127.0.0.1"),
            ("npm_config_userconfig", "npmrc"),
            ("npm_config_cache", "cache"),
            ("npm_config_update_notifier", "false"),
        ];
        job.run(&sandbox, &artifact, &[&settings[..], more].concat())
    };
    let uploaded = || uploads.try_recv().ok().map(|(token, package)| (token, package["dist-tags"].clone()));

    assert_contains(&publish("1.0.0", &[]).unwrap_err(), &["::error::Not published to npm", "trusted publisher"]);
    publish("1.0.0-rc.1", &[("NPM_TOKEN", "stored")]).unwrap();
    assert_eq!(uploaded(), Some(("stored".into(), json!({ "next": "1.0.0-rc.1" }))));
    publish("1.0.0", &[("ACTIONS_ID_TOKEN_REQUEST_URL", &issuer), ("ACTIONS_ID_TOKEN_REQUEST_TOKEN", "job")]).unwrap();
    assert_eq!(uploaded(), Some(("exchanged".into(), json!({ "latest": "1.0.0" }))));
    assert_contains(&publish("1.0.0", &[]).unwrap(), &["published already"]);
    assert_eq!(uploaded(), None);
}

#[test]
#[ignore = "needs toolchains"]
fn a_private_registry_takes_the_place_of_the_public_one() {
    let sandbox = Sandbox::new();
    sandbox.scaffold_small(&["--nodejs-package", "@acme/random"]);
    sandbox.configure(&[
        ("nodejs", "registry", "https://example.com/npm/"),
        ("python", "registry", "https://example.com/pypi/"),
        ("dotnet", "registry", "https://example.com/nuget/index.json"),
    ]);
    lint(&sandbox);
    let workflow = sandbox.read(RELEASE);
    assert_contains(
        &workflow,
        &["registry-url: \"https://example.com/npm/\"", "repository-url: \"https://example.com/pypi/\""],
    );
    assert!(!["npmjs.org", "nuget.org", "--access", "skip-existing"].iter().any(|text| workflow.contains(text)));
    assert_contains(&sandbox.read("docs/_index.md"), &["`npm install @acme/random`, once", "example.com/npm/"]);

    script(&sandbox.bin.join("dotnet"), r#"echo "$@""#);
    let push = |secrets| Job::of(&sandbox.project.join(RELEASE), "publish-dotnet").run(&sandbox, &sandbox.dir, secrets);
    assert_contains(&push(&[]).unwrap(), &["::warning::Not published"]);
    let pushed = push(&[("NUGET_API_KEY", "key")]).unwrap();
    assert_contains(&pushed, &["--source https://example.com/nuget/index.json --api-key key"]);

    sandbox.configure(&[("nodejs", "registry", "none")]);
    assert!(!sandbox.read(RELEASE).contains("publish-nodejs") && sandbox.read(RELEASE).contains("make sdk-nodejs"));
    let config = sandbox.read("tfbridge.toml");
    for wrong in ["https://me:hush@example.com", "https://example.com/${{secrets.NPM_TOKEN}}", "example.com"] {
        sandbox.write("tfbridge.toml", &config.replace("\"none\"", &json!(wrong).to_string()));
        assert_contains(&fail(&mut sandbox.regenerate(&[]), 2), &["cannot be `nodejs.registry`"]);
    }
}

#[test]
#[ignore = "needs toolchains"]
fn two_projects_in_one_repository_have_their_own_workflows_tags_and_downloads() {
    const INFRA: &str = "https://github.com/acme/infra";
    let sandbox = Sandbox::new();
    sandbox.write("README.md", "");
    sandbox.commit_all();
    run(sandbox.command("git").args(["init", "--quiet", "--bare", "origin"]));
    let redirect = format!("url.{}.insteadOf", sandbox.dir.join("origin").display());
    let offline = [
        ("GIT_CONFIG_COUNT", "1"),
        ("GIT_CONFIG_KEY_0", &redirect),
        ("GIT_CONFIG_VALUE_0", INFRA),
        ("GIT_ALLOW_PROTOCOL", "file"),
    ];
    sandbox.git(&["remote", "add", "origin", INFRA]);

    // One is told its folder by the URL, and the other finds it from the checkout.
    let page = format!("{INFRA}/tree/main/my-bridges/yard");
    for (name, folder, repository) in
        [("yard", "my-bridges/yard", page.as_str()), ("lawn", "lawn", "git@github.com:acme/infra.git")]
    {
        let mut new = sandbox.in_project("tfbridge", &["new", "garden@1.0.0", "--name", name, "--out", folder]);
        new.args(["--repository", repository, "--languages", "go,python", "--python-package", name]);
        assert_contains(&run(new.arg("--schema").arg(repo("examples/garden.json"))), &["make workflows"]);
        assert_contains(&fail(&mut sandbox.make(&["-C", folder, "check"]), 2), &["make workflows"]);
        run(&mut sandbox.make(&["-C", folder, "workflows", "check"]));
        let released = run(&mut sandbox.in_project("tfbridge", &["release", "-C", folder]));
        assert_contains(&released, &[&format!("push the tag {folder}/v0.1.0")]);
        let url = format!("\"pluginDownloadURL\": \"{INFRA}/releases/download/{folder}/v${{VERSION}}\"");
        assert_contains(&sandbox.read(&format!("{folder}/provider/cmd/pulumi-resource-{name}/schema.json")), &[&url]);
    }
    sandbox.commit_all();
    let workflows = sandbox.project.join(".github/workflows");
    assert_eq!(fs::read_dir(&workflows).unwrap().count(), 6);
    lint(&sandbox);

    let job = |name: &str, tag: &str| {
        let variables = [&offline[..], &[("TAG", tag)]].concat();
        Job::of(&workflows.join("yard-release.yml"), name).run(&sandbox, &sandbox.project, &variables)
    };
    let tag = "my-bridges/yard/v0.1.0";
    assert_contains(&sandbox.read(".github/workflows/yard-release.yml"), &["tags: [\"my-bridges/yard/v[0-9]*\"]"]);
    assert_contains(&job("verify", "v0.1.0").unwrap_err(), &[&format!("needs the tag {tag}")]);
    job("verify", tag).unwrap();
    script(&sandbox.bin.join("gh"), r#"echo "$@""#);
    sandbox.write("dist/plugin.tar.gz", "");
    assert_contains(&job("publish-plugin", tag).unwrap(), &[&format!("create {tag} "), "--prerelease=false"]);

    // Go itself finds the module by the tag, and takes nothing of the other SDK.
    job("publish-go", tag).unwrap();
    let mut download = sandbox.command("go");
    download.args(["mod", "download", "-json", "github.com/acme/infra/my-bridges/yard/sdk@v0.1.0"]).envs(offline);
    download.env("GOPRIVATE", "*").env("GONOPROXY", "*").env("GOFLAGS", "-modcacherw");
    let module: Value =
        serde_json::from_str(&run(download.env("GOMODCACHE", sandbox.dir.join("tmp/modules")))).unwrap();
    let has = |path: &str| fs::exists(format!("{}/{path}", module["Dir"].as_str().unwrap())).unwrap();
    assert_eq!([has("go/yard"), has("python")], [true, false]);

    sandbox.write("lawn/NOTICE", "");
    let drift = Job::of(&workflows.join("lawn-build.yml"), "drift").run(&sandbox, &sandbox.project, &[]);
    assert_contains(&drift.unwrap_err(), &["::error file=lawn/NOTICE"]);
}

#[test]
fn a_download_through_githubs_api_keeps_bare_tags_in_a_folder() {
    let sandbox = Sandbox::new();
    sandbox.scaffold_small(&[&format!("{RANDOM}@1.0.0"), "--repository", "github.com/acme/infra/random"]);
    sandbox.configure(&[("package", "plugin-download-url", "github://api.github.com/acme/infra")]);
    assert_contains(&sandbox.read(".github/workflows/random-release.yml"), &["[\"v[0-9]*\"]", "refs/tags/random/sdk/"]);
    assert_contains(&run(&mut sandbox.in_project("tfbridge", &["release"])), &["push the tag v0.1.0"]);
}
