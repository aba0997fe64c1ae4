//! Released providers, linked and deployed: `cargo test --test gomod extended -- --ignored`.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, Mutex};
use std::{fs, thread};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::engine::{Plugin, Stack};
use crate::support::{self, run};
use crate::{go, write};

/// Links a published module, with the schema that Terraform prints for an executable built from it.
fn link(dir: &Path, address: &str, module: &str, version: &str) -> Plugin {
    let download: Value =
        serde_json::from_str(&run(&mut go(dir, &["mod", "download", "-json", &format!("{module}@v{version}")])))
            .unwrap();
    let source = PathBuf::from(download["Dir"].as_str().unwrap());
    let name = address.rsplit('/').next().unwrap();
    let platform = run(&mut go(dir, &["env", "GOOS", "GOARCH"])).trim().replace('\n', "_");
    let executable =
        dir.join(format!("plugins/registry.terraform.io/{address}/{version}/{platform}/terraform-provider-{name}"));
    run(go(&source, &["build", "-o"]).arg(executable));
    write(
        dir.join("main.tf.json"),
        json!({ "terraform": { "required_providers": { name: { "source": address } } } }).to_string(),
    );
    let terraform = |args: &[&str]| {
        run(Command::new(support::toolchain("terraform").join("bin/terraform"))
            .args(args)
            .current_dir(dir)
            .env("CHECKPOINT_DISABLE", "1"))
    };
    terraform(&["init", "-input=false", "-plugin-dir=plugins"]);
    let schema = write(dir.join("schema.json"), terraform(&["providers", "schema", "-json"]));

    let root = dir.join("project");
    let mut new = support::tfbridge();
    new.args(["new", &format!("{address}@{version}"), "--runtime", "linked"]);
    run(new.arg("--schema").arg(schema).arg("--source").arg(source).arg("--out").arg(&root));
    fs::remove_dir_all(dir.join("plugins")).unwrap();
    let plugin = Plugin::build(&root, None);
    for command in ["check", "doctor"] {
        run(support::tfbridge().args([command, "-C"]).arg(&root));
    }
    plugin
}

#[test]
#[ignore = "builds a released provider"]
fn time_links_through_a_shim_on_plugin_go_31() {
    let dir = TempDir::new().unwrap();
    let module = "github.com/hashicorp/terraform-provider-time";
    let stack = Stack::new(&link(dir.path(), "hashicorp/time", module, "0.14.2"));
    for (days, expected) in [(1, "2024-02-29T00:00:00Z"), (2, "2024-03-01T00:00:00Z")] {
        let properties = format!("{{ baseRfc3339: '2024-02-28T00:00:00Z', offsetDays: {days} }}");
        stack.program(&format!("resources:\n  due:\n    type: time:Offset\n    properties: {properties}")).up();
        assert_eq!(stack.resource("due")["outputs"]["rfc3339"], expected);
        stack.up_unchanged();
    }
    stack.destroy();
}

#[test]
#[ignore = "builds a released provider"]
fn openstack_links_with_no_edit() {
    let dir = TempDir::new().unwrap();
    let address = "terraform-provider-openstack/openstack";
    let module = "github.com/terraform-provider-openstack/terraform-provider-openstack/v3";
    let mut stack = Stack::new(&link(dir.path(), address, module, "3.4.0"));
    let (url, key_pair) = serve_openstack();
    stack
        .env("OS_AUTH_URL", format!("{url}/v3"))
        .env("OS_USERNAME", "user")
        .env("OS_PASSWORD", "password")
        .env("OS_USER_DOMAIN_NAME", "default");
    stack.program("resources:\n  key:\n    type: openstack:ComputeKeypairV2\n    properties: { name: deploy, publicKey: ssh-ed25519 AAAA }").up();
    assert_eq!(key_pair.lock().unwrap()["keypair"]["public_key"], "ssh-ed25519 AAAA");
    assert_eq!(stack.resource("key")["outputs"]["fingerprint"], "aa:bb");
    stack.refresh();
    stack.up_unchanged();
    stack.destroy();
    assert_eq!(*key_pair.lock().unwrap(), Value::Null);
}

/// As much of OpenStack as one key pair takes. Returns its URL, and the key pair that it holds.
fn serve_openstack() -> (String, Arc<Mutex<Value>>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    let catalog =
        json!([{ "type": "compute", "endpoints": [{ "interface": "public", "url": format!("{url}/compute/v2.1") }] }]);
    let key_pair = Arc::new(Mutex::new(Value::Null));
    let shared = key_pair.clone();
    thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let mut reader = BufReader::new(&stream);
            let head: Vec<String> =
                reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
            let length = head.iter().find_map(|line| line.strip_prefix("Content-Length: ")?.parse().ok());
            let sent: Value = serde_json::from_reader(reader.take(length.unwrap_or(0))).unwrap_or_default();
            let mut held = shared.lock().unwrap();
            let request = head.first().map_or("", String::as_str);
            let (status, body) = match request.split(' ').next() {
                _ if request.contains("/auth/tokens") => {
                    (201, json!({ "token": { "catalog": catalog, "expires_at": "2999-01-01T00:00:00Z" } }))
                }
                Some("POST") => {
                    *held = sent;
                    held["keypair"]["fingerprint"] = "aa:bb".into();
                    (200, held.clone())
                }
                Some("DELETE") => (202, held.take()),
                _ => (if held.is_null() { 404 } else { 200 }, held.clone()),
            };
            let headers = "Content-Type: application/json\r\nX-Subject-Token: token\r\nConnection: close";
            let _ = write!(stream, "HTTP/1.1 {status} \r\n{headers}\r\n\r\n{body}");
        }
    });
    (url, key_pair)
}
