//! Files that are not a schema, that are past a limit, or that were saved in another way.

use std::fs;
use std::io::Write;
use std::process::Command;

use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::{Value, json};

use crate::garden::{mapped, provider, schema_command, schema_file};
use crate::support::{assert_contains, fail, outcome, run};

#[track_caller]
fn refused(content: impl AsRef<[u8]>, parts: &[&str]) {
    let message = fail(&mut schema_command(content).0, 2);
    assert_contains(&message, &["error: in.json", "hint: "]);
    assert_contains(&message, parts);
}

fn garden() -> String {
    fs::read_to_string(schema_file()).unwrap()
}

#[test]
fn the_wrong_file_is_named_for_what_it_is() {
    let lines: Vec<_> = garden().lines().take(20).map(str::to_owned).collect();
    refused(lines.join("\n"), &["in.json:20:", "truncated", "terraform providers schema -json"]);
    refused("", &["empty", "terraform init"]);
    refused(r#"{"name": "garden", "resources": {}}"#, &["a Pulumi schema"]);
    refused(r#"{"version": 4, "terraform_version": "1.11.4", "resources": []}"#, &["a Terraform state"]);
    refused(r#"{"format_version": "1.0", "terraform_version": "1.11.4", "values": {}}"#, &["a Terraform state"]);
    refused(r#"{"format_version": "1.2", "terraform_version": "1.11.4", "planned_values": {}}"#, &["a Terraform plan"]);
    refused(r#"{"format_version": "1.0"}"#, &["no provider", "required_providers"]);
    refused("[1, 2]", &["invalid schema"]);
    refused(*b"PK\x03\x04\xff", &["not UTF-8 text", "compressed"]);
    refused(garden().replace("\"1.0\"", "\"2.0\""), &["in.json:2:21", "`2.0`", "upgrade tfbridge"]);
}

#[test]
fn a_gzipped_schema_is_read_as_the_plain_one_is() {
    let mut packer = GzEncoder::new(Vec::new(), Compression::fast());
    packer.write_all(garden().as_bytes()).unwrap();
    let packed = packer.finish().unwrap();
    assert_eq!(run(&mut schema_command(&packed).0), run(&mut schema_command(garden()).0));
    refused(&packed[..packed.len() / 2], &["gzip", "cut short"]);
}

#[test]
fn a_fault_inside_a_resource_has_its_line_and_its_resource() {
    let text = garden().replace(r#""rain_sensor": {"type": "bool""#, r#""rain_sensor": {"type": "boolean""#);
    let line = text.lines().position(|line| line.contains("rain_sensor")).unwrap() + 1;
    refused(text, &[&format!("in.json:{line}:"), "in `garden_water_timer`", "`boolean`"]);
    refused(
        provider(json!({ "p_a": { "attributes": { "x": { "optional": true } } } })).to_string(),
        &["`p_a.x`", "`nested_type`"],
    );
    refused(garden().replace("\"serial\"", "\"tags\""), &["`tags` is given twice"]);
}

#[test]
fn text_around_the_json_is_quoted() {
    let warning = "╷\n│ Warning: Provider development overrides are in effect\n╵\n";
    refused(
        format!("{warning}{}", garden()),
        &["above the JSON", "`Warning: Provider development overrides are in effect`", "2>&1"],
    );
    refused(format!("{}{warning}", garden()), &["after the JSON", "Provider development overrides"]);
}

#[test]
fn several_providers_need_an_address() {
    let file = json!({ "format_version": "1.0", "provider_schemas": { "a.example/north/mill": {}, "a.example/south/mill": {} } });
    let both = "`a.example/north/mill`, `a.example/south/mill`";
    refused(file.to_string(), &["several providers", both, "address"]);
    assert_contains(&fail(schema_command(file.to_string()).0.arg("mill"), 2), &["`mill` fits several", both]);
    assert_contains(&fail(schema_command(file.to_string()).0.arg("kiln"), 2), &["no provider `kiln`", both]);
    assert_contains(&fail(schema_command(file.to_string()).0.arg("a/b/c/d"), 2), &["not a provider address"]);
    assert_contains(&fail(schema_command(file.to_string()).0.arg("mill@~>3"), 2), &["not an exact version"]);
}

#[test]
fn a_bad_name_gets_the_corrected_one() {
    for name in ["terraform-provider-garden", "pulumi-garden", "Garden", "garden!"] {
        assert_contains(
            &fail(schema_command(garden()).0.args(["--name", name]), 2),
            &["--name", name, "hint: use `garden`"],
        );
    }
}

#[test]
fn a_file_as_people_save_it_gives_the_same_bytes() {
    let text = garden();
    let expected = run(&mut schema_command(&text).0);
    let utf16 = |unit: fn(u16) -> [u8; 2]| format!("\u{feff}{text}").encode_utf16().flat_map(unit).collect::<Vec<_>>();
    let sorted_and_compact = serde_json::from_str::<Value>(&text).unwrap().to_string();
    let variants: [Vec<u8>; 5] = [
        format!("\u{feff}{text}").into(),
        text.replace('\n', "\r\n").into(),
        sorted_and_compact.into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ];
    for variant in variants {
        assert_eq!(run(&mut schema_command(variant).0), expected);
    }
}

/// A resource whose blocks nest `depth` deep, counting the attribute at the bottom.
fn nested(depth: usize) -> String {
    let open = r#"{"block_types": {"b": {"nesting_mode": "list", "block": "#.repeat(depth - 1);
    let body = format!(r#"{open}{{"attributes": {{"x": {{"type": ["list", "string"]}}}}}}{}"#, "}}}".repeat(depth - 1));
    provider(json!({ "p_a": "BODY" })).to_string().replace("\"BODY\"", &body)
}

#[test]
fn nesting_up_to_the_limit_is_read() {
    let schema: Value = serde_json::from_str(&run(&mut schema_command(nested(32)).0)).unwrap();
    assert_eq!(schema["types"].as_object().unwrap().len(), 31);
}

/// With 10 CPU seconds and 400 MB of data at most.
#[track_caller]
fn refused_under_a_cap(prepare: impl FnOnce(&std::path::Path), parts: &[&str]) {
    let (command, dir) = schema_command("");
    prepare(&dir.path().join("in.json"));
    let mut capped = Command::new("sh");
    capped
        .args(["-c", "ulimit -t 10 && ulimit -d 400000 && exec \"$@\"", "sh"])
        .arg(command.get_program())
        .args(command.get_args());
    assert_contains(&fail(capped.current_dir(&dir), 2), parts);
}

#[test]
fn input_past_a_limit_is_refused_under_a_cap_on_time_and_memory() {
    let with = |text: String| move |path: &std::path::Path| fs::write(path, text).unwrap();
    let many =
        |count: usize, value: Value| (0..count).map(|index| (format!("p_{index}"), value.clone())).collect::<Value>();
    let attribute = |ty: &str| {
        provider(json!({ "p_a": { "attributes": { "x": { "type": "TYPE" } } } })).to_string().replace("\"TYPE\"", ty)
    };
    let lists = |depth: usize| attribute(&format!("{}\"string\"{}", "[\"list\",".repeat(depth), "]".repeat(depth)));

    refused_under_a_cap(|path| fs::File::create(path).unwrap().set_len(513 << 20).unwrap(), &["limit of 512 MiB"]);
    refused_under_a_cap(with(nested(33)), &["`p_a.b.b.b", "limit of 32 levels"]);
    refused_under_a_cap(with(nested(100_000)), &["`p_a`", "limit of 32 levels"]);
    refused_under_a_cap(with(lists(40)), &["`p_a.x`", "limit of 32"]);
    refused_under_a_cap(with(lists(1_000_000)), &["`p_a`", "limit of 32"]);
    refused_under_a_cap(with(provider(many(50_001, json!({}))).to_string()), &["limit of 50000"]);
    let wide = json!({ "p_a": { "attributes": many(10_001, json!({ "type": "string" })) } });
    refused_under_a_cap(with(provider(wide).to_string()), &["`p_a`", "limit of 10000 properties"]);
    refused_under_a_cap(with(provider(json!({ "p".repeat(513): {} })).to_string()), &["limit of 512 bytes"]);
}

#[test]
fn a_huge_description_is_cut_with_a_warning() {
    let file =
        provider(json!({ "p_a": { "attributes": { "x": { "type": "string", "description": "é".repeat(200_000) } } } }));
    assert_contains(
        &outcome(&mut schema_command(file.to_string()).0).stderr,
        &["warning: the text of `p_a.x` was cut to 256 KiB"],
    );
    assert_eq!(mapped(&file)["resources"]["p:index/a:A"]["properties"]["x"]["description"], "é".repeat(128 * 1024));
}
