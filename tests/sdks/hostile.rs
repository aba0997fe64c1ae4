//! Descriptions that look like code stay comments, and can be read back.

use std::fs;

use serde_json::{Value, json};

use crate::language::Language;
use crate::repo::{Recipe, Repo, scratch};
use crate::{outline, support};

/// An identifier with this word in it came out of a description.
const MARKER: &str = "ESCAPED";

const PAYLOADS: [&str; 16] = [
    "close */ export const ESCAPED = 1; /* open",
    "twice **// var ESCAPED = 1 /*",
    "triple \"\"\"; ESCAPED = 1; \"\"\" and ''' too",
    "slash first \\\"\"\"; ESCAPED = 1 #",
    "quote last \"",
    "backslash last \\",
    "star last *",
    "escapes \\N{x} \\u1 \\x",
    "lines\nESCAPED = 1\n\n\tindented\n//go:build ESCAPED\n#error ESCAPED",
    "returns\rESCAPED = 1\u{85}ESCAPED = 2\u{2028}ESCAPED = 3\u{2029}ESCAPED = 4",
    "controls \0 \u{1b}[1m \u{202e}turned\u{202c} \u{feff} gone",
    "</summary> public class ESCAPED {} <b> &amp; ]]>",
    "@ts-expect-error ESCAPED",
    "@internal @deprecated {@link ESCAPED",
    "{{ 271 * 331 }} {% raw %} ${ESCAPED} `tick",
    "wide é 漢 🧪",
];

/// Those that end a comment, and that Markdown keeps as one paragraph.
const IMPORT_PAYLOADS: [usize; 5] = [0, 1, 2, 3, 11];

/// Each payload describes an input, a nested property, an argument and a setting; all of them together describe each
/// resource and function. They are also default values, the package's own texts, and upstream's words on import.
fn own() -> (Repo, Vec<String>) {
    let all = PAYLOADS.join("\n");
    let lines = |indent: &str| (0..PAYLOADS.len()).map(|at| format!("{indent}text{at} string\n")).collect::<String>();
    let body = format!("{}  inner block:one\n{}", lines("  "), lines("    "));
    let describe = |name: &str| match name.strip_prefix("text").and_then(|at| at.parse::<usize>().ok()) {
        Some(at) => PAYLOADS[at].to_owned(),
        None => all.clone(),
    };
    let defaults = json!({"properties": {"text0": {"default": all}, "inner.text0": {"default": all}}});
    let overrides = json!({
        "package": {"description": all, "publisher": PAYLOADS[0], "display-name": PAYLOADS[2]},
        "provider": defaults,
        "resources": {"rude_note": defaults},
    });
    let repo = Repo::scaffold("rude", || Recipe {
        schema: outline::schema(
            "rude",
            &format!(
                "provider\n{body}resource rude_note\n{body}data rude_note\n{body}function note string deprecated\n{}",
                lines("  ")
            ),
            &describe,
        ),
        overrides: toml::to_string(&overrides).unwrap(),
        arguments: vec!["--docs".to_owned(), docs_with_import()],
    });
    let imports = IMPORT_PAYLOADS.map(|at| format!("Import with {}", PAYLOADS[at]));
    let command = format!("pulumi import rude:index/note:Note example '{}'", PAYLOADS[0]);
    (repo, PAYLOADS.into_iter().map(str::to_owned).chain([all, command]).chain(imports).collect())
}

/// The folder of a page whose section on import has payloads in its prose and in its command.
fn docs_with_import() -> String {
    let dir = scratch("rude-docs/resources");
    let prose = IMPORT_PAYLOADS.map(|at| format!("Import with {}\n\n", PAYLOADS[at])).concat();
    let page = format!("# rude_note\n\n## Import\n\n{prose}```sh\nterraform import rude_note.a {}\n```\n", PAYLOADS[0]);
    fs::write(dir.join("note.md"), page).unwrap();
    dir.parent().unwrap().display().to_string()
}

fn outside() -> (Repo, Vec<String>) {
    let schema = fs::read(support::reference_data("made").join("hostile-text.json")).unwrap();
    let parsed: Value = serde_json::from_slice(&schema).unwrap();
    let mut descriptions = Vec::new();
    for provider in parsed["provider_schemas"].as_object().unwrap().values() {
        for section in ["resource_schemas", "data_source_schemas"] {
            for entry in provider[section].as_object().unwrap().values() {
                let attributes = entry["block"]["attributes"].as_object().unwrap();
                let described = attributes.iter().filter(|(name, _)| *name != "id").map(|(_, attribute)| attribute);
                let texts = described.chain([&entry["block"]]).filter_map(|item| item["description"].as_str());
                descriptions.extend(texts.map(str::to_owned));
            }
        }
    }
    (Repo::scaffold("hostile", || Recipe { schema, ..Recipe::default() }), descriptions)
}

pub fn text_stays_text<L: Language>() {
    assert_stays_text::<L>(own());
}

pub fn outside_text_stays_text<L: Language>() {
    assert_stays_text::<L>(outside());
}

fn assert_stays_text<L: Language>((repo, descriptions): (Repo, Vec<String>)) {
    L::compile(std::slice::from_ref(&repo));
    let parsed = L::parse(&repo);
    assert!(parsed.identifiers.contains("Provider"), "no identifiers were read");
    let escaped: Vec<_> = parsed.identifiers.iter().filter(|name| name.contains(MARKER)).collect();
    assert!(escaped.is_empty(), "{escaped:?} became code");
    assert!(!parsed.docs.iter().any(|doc| doc.contains("89701")), "a description was run as a template");
    for description in &descriptions {
        assert!(parsed.docs.iter().any(|doc| holds(doc, description)), "cannot read back {description:?}");
    }
}

/// Whether `doc` has the visible words of `description`, in order. Layout and invisible characters may differ.
fn holds(mut doc: &str, description: &str) -> bool {
    let invisible = |c: char| {
        c.is_whitespace()
            || c.is_control()
            || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
    };
    description.split(invisible).all(|word| doc.split_once(word).inspect(|(_, rest)| doc = rest).is_some())
}
