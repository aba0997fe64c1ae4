//! Terraform schemas from a short notation, so that a fixture can be read at a glance.
//!
//! A line at the margin is `provider`, `resource NAME` or `data NAME`. Below it, two spaces deeper for each level:
//!
//! - `NAME TYPE FLAG...` is an attribute. `TYPE` is a word or JSON; with no flag but `sensitive` it is optional.
//! - `NAME block:MODE FLAG...` is a block; the mode `one` is a list of at most one.
//! - `NAME nested:MODE FLAG...` is a nested attribute.
//!
//! `function NAME TYPE` at the margin is a provider function. Below it are its parameters in order, each `NAME TYPE`
//! and perhaps `nullable` or `variadic`.

use std::iter::Peekable;

use serde_json::{Value, json};

type Line<'a> = (usize, Vec<&'a str>);

/// `describe` gives the description of each name.
pub fn schema(provider: &str, outline: &str, describe: &dyn Fn(&str) -> String) -> Vec<u8> {
    let mut lines = outline
        .lines()
        .filter(|line| !line.trim().is_empty() && !line.trim().starts_with('#'))
        .map(|line| ((line.len() - line.trim_start().len()) / 2, line.split_whitespace().collect()))
        .peekable();
    let mut sections = json!({"provider": {"version": 0, "block": {}}});
    while let Some((_, words)) = lines.next() {
        let words: Vec<&str> = words;
        if words[0] == "function" {
            sections["functions"][words[1]] = function(&words, &mut lines, describe);
            continue;
        }
        let mut entry = json!({"version": 0, "block": block(&mut lines, 1, describe)});
        entry["block"]["description"] = describe(words[words.len() - 1]).into();
        if words.get(2) == Some(&"deprecated") {
            entry["block"]["deprecated"] = true.into();
        }
        match words[0] {
            "provider" => sections["provider"] = entry,
            "resource" => sections["resource_schemas"][words[1]] = entry,
            "data" => sections["data_source_schemas"][words[1]] = entry,
            other => panic!("`{other}` does not start a section"),
        }
    }
    let address = format!("registry.terraform.io/acme/{provider}");
    serde_json::to_vec(&json!({"format_version": "1.0", "provider_schemas": {address: sections}})).unwrap()
}

fn type_of(word: &str) -> Value {
    serde_json::from_str(word).unwrap_or_else(|_| json!(word))
}

fn function<'a>(
    head: &[&str],
    lines: &mut Peekable<impl Iterator<Item = Line<'a>>>,
    describe: &dyn Fn(&str) -> String,
) -> Value {
    let mut function = json!({"description": describe(head[1]), "return_type": type_of(head[2]), "parameters": []});
    if head.contains(&"deprecated") {
        function["deprecation_message"] = describe(head[1]).into();
    }
    while let Some((_, words)) = lines.next_if(|line| line.0 == 1) {
        let is = |flag| words[2..].contains(&flag);
        let parameter = json!({"name": words[0], "type": type_of(words[1]), "description": describe(words[0]), "is_nullable": is("nullable")});
        match is("variadic") {
            true => function["variadic_parameter"] = parameter,
            false => function["parameters"].as_array_mut().unwrap().push(parameter),
        }
    }
    function
}

fn block<'a>(
    lines: &mut Peekable<impl Iterator<Item = Line<'a>>>,
    depth: usize,
    describe: &dyn Fn(&str) -> String,
) -> Value {
    let mut body = json!({});
    while let Some((_, words)) = lines.next_if(|line| line.0 == depth) {
        let (name, kind, flags) = (words[0], words[1], &words[2..]);
        let mut children = block(lines, depth + 1, describe);
        if let Some(mode) = kind.strip_prefix("block:") {
            children["description"] = describe(name).into();
            body["block_types"][name] = json!({
                "nesting_mode": if mode == "one" { "list" } else { mode },
                "min_items": u8::from(flags.contains(&"required")),
                "max_items": u8::from(mode == "one"),
                "block": children,
            });
            continue;
        }
        let mut attribute = match kind.strip_prefix("nested:") {
            Some(mode) => {
                children["nesting_mode"] = mode.into();
                json!({"nested_type": children})
            }
            None => json!({"type": type_of(kind)}),
        };
        attribute["description"] = describe(name).into();
        attribute["optional"] = (!flags.contains(&"required") && !flags.contains(&"computed")).into();
        for flag in flags {
            attribute[flag] = true.into();
        }
        body["attributes"][name] = attribute;
    }
    body
}
