//! The released OpenStack provider, against a mock of its identity and key pair APIs on loopback.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

use serde_json::{Value, json};

use crate::plugins::{assert_absent, released};
use crate::support::assert_contains;
use crate::support::engine::Stack;

const PASSWORD: &str = "correct-horse-battery";
const PROGRAM: &str = r#"
resources:
  key: {type: openstack:ComputeKeypairV2, properties: {name: deploy, publicKey: ssh-ed25519 AAAA}}
outputs:
  fingerprint: ${key.fingerprint}"#;

#[derive(Clone)]
struct Cloud {
    url: String,
    key_pair: Arc<Mutex<Option<Value>>>,
}

impl Cloud {
    fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let cloud = Self { url: format!("http://{}", listener.local_addr().unwrap()), key_pair: Arc::default() };
        let server = cloud.clone();
        thread::spawn(move || listener.incoming().for_each(|connection| server.serve(&connection.unwrap())));
        cloud
    }

    fn serve(&self, mut connection: &TcpStream) {
        let mut reader = BufReader::new(connection);
        let head: Vec<_> = (&mut reader).lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
        let length =
            head.iter().find_map(|line| line.strip_prefix("Content-Length: ")).map_or(0, |it| it.parse().unwrap());
        let mut body = vec![0; length];
        reader.read_exact(&mut body).unwrap();
        let (status, reply) = self.answer(&head[0], &serde_json::from_slice(&body).unwrap_or_default());
        let headers = "Content-Type: application/json\r\nX-Subject-Token: ticket\r\nConnection: close";
        write!(connection, "HTTP/1.1 {status} Mock\r\n{headers}\r\n\r\n{reply}").unwrap();
    }

    fn answer(&self, request: &str, body: &Value) -> (u16, Value) {
        let mut key_pair = self.key_pair.lock().unwrap();
        let user = &body["auth"]["identity"]["password"]["user"];
        match request.trim_end_matches(" HTTP/1.1") {
            "POST /v3/auth/tokens" if user["name"] == "demo" && user["password"] == PASSWORD => {
                let endpoints = json!([{"interface": "public", "url": format!("{}/compute", self.url)}]);
                (201, json!({"token": {"catalog": [{"type": "compute", "endpoints": endpoints}]}}))
            }
            "POST /v3/auth/tokens" => (401, json!({"error": {"code": 401, "message": "Wrong password."}})),
            "POST /compute/os-keypairs" => {
                key_pair.insert(body["keypair"].clone())["fingerprint"] = json!("aa:bb");
                (200, json!({"keypair": *key_pair}))
            }
            "GET /compute/os-keypairs/deploy" if key_pair.is_some() => (200, json!({"keypair": *key_pair})),
            "DELETE /compute/os-keypairs/deploy" => (202, json!({"keypair": key_pair.take()})),
            _ => (404, json!({})),
        }
    }

    fn stored(&self) -> Option<Value> {
        self.key_pair.lock().unwrap().clone()
    }
}

fn stack() -> Stack {
    let mut stack = Stack::new(released("openstack", "1.31.0"));
    // Whoever runs the tests may have a real cloud's settings in their environment.
    for (name, _) in std::env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("OS_")) {
        stack.env(&name.to_string_lossy(), "");
    }
    stack.env("OS_DOMAIN_NAME", "default").env("OS_PROJECT_NAME", "demo").program(PROGRAM);
    stack
}

#[test]
#[ignore = "needs toolchains"]
fn takes_credentials_from_stack_config() {
    let (cloud, mut stack) = (Cloud::start(), stack());
    let settings = [("authUrl", &*format!("{}/v3", cloud.url)), ("userName", "demo"), ("password", PASSWORD)];
    // In clear, as a careless user would. The plugin alone must keep it secret from here on.
    let settings = settings.map(|(key, value)| format!("--plaintext=openstack:{key}={value}"));
    stack.pulumi(&["config", "set-all", &settings[0], &settings[1], &settings[2]]);

    let output = stack.env("TF_LOG", "DEBUG").up();
    assert_contains(&output, &["[DEBUG]", "openstack_compute_keypair_v2 create options"]);
    assert_absent(&output, &[PASSWORD]);
    assert_absent(&stack.state(), &[PASSWORD]);
    assert_eq!(cloud.stored().unwrap()["public_key"], "ssh-ed25519 AAAA");
    assert_absent(&stack.env("TF_LOG", "").up_unchanged(), &["[DEBUG]"]);
    stack.destroy();
    assert_eq!(cloud.stored(), None);
}

#[test]
#[ignore = "needs toolchains"]
fn takes_credentials_from_the_environment_and_shows_a_refusal() {
    let (cloud, mut stack) = (Cloud::start(), stack());
    stack.env("OS_AUTH_URL", format!("{}/v3", cloud.url)).env("OS_USERNAME", "demo").env("TF_LOG", "DEBUG");
    stack.env("OS_PASSWORD", "incorrect-horse");
    let output = stack.up_fails();
    assert_contains(&output, &["error: ", "Error creating OpenStack compute client: Authentication failed"]);
    assert_absent(&output, &["incorrect-horse"]);

    assert_absent(&stack.env("OS_PASSWORD", PASSWORD).up(), &[PASSWORD]);
    assert_eq!(stack.outputs()["fingerprint"], "aa:bb");
    assert_absent(&stack.state(), &[PASSWORD]);
}
