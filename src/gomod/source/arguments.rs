//! What to pass to a constructor: what `main` passes, where that can be written outside `main`.

use std::collections::BTreeMap;

use super::syntax::{File, Parameter, Span, is_identifier};
use super::{Mention, Returned, Tree, provider_type};
use crate::error::{Error, Result};
use crate::gomod::constructor::Kind;

type Imports = BTreeMap<String, String>;

/// Words that mean the same in any package.
const UNIVERSAL: [&str; 7] = ["nil", "true", "false", "string", "any", "map", "int"];

/// Names that the generated code gives a meaning of its own.
const TAKEN: [&str; 9] = ["ctx", "version", "primary", "err", "name", "schema", "mapping", "upstream", "main"];

/// The arguments for a call of `mention`. The packages that they use are added to `imports`.
pub fn choose(tree: &mut Tree, mention: &Mention, has_primary: bool, imports: &mut Imports) -> Result<Vec<String>> {
    let caller = mention.scope.file;
    let (file, function) = mention.declaration();
    let given = if caller.word(mention.at + 1) == "(" { caller.list(mention.at + 1) } else { Vec::new() };
    let mut arguments = Vec::new();
    for (index, parameter) in function.parameters.iter().enumerate() {
        let variadic = file.word(parameter.kind.start) == "...";
        let spans = if variadic { given.iter().skip(index).map(Some).collect() } else { vec![given.get(index)] };
        for span in spans {
            let mut chosen = by_role(mention, parameter, span, has_primary)?;
            if let (None, Some(span)) = (&chosen, span) {
                chosen = copied(tree, mention, span, imports)?;
            }
            // What is left of these types comes from a flag such as `-debug`, which the plugin is never given.
            let unset = (file.words(&parameter.kind) == ["bool"]).then(|| "false".to_owned());
            arguments.push(chosen.or(unset).ok_or_else(|| {
                let (name, kind) = (&parameter.name, file.text(&parameter.kind));
                Error::new(format!("cannot tell what to pass to `{}` as `{name} {kind}`", function.name))
                    .at(caller.place(mention.at))
            })?);
        }
    }
    Ok(arguments)
}

/// The three things that the generated code has at hand.
fn by_role(
    mention: &Mention,
    parameter: &Parameter,
    given: Option<&Span>,
    has_primary: bool,
) -> Result<Option<String>> {
    let (file, _) = mention.declaration();
    let passed = given.map_or("", |span| mention.scope.file.text(span));
    let is_version = |text: &str| text.to_lowercase().contains("version") && !text.contains(['"', '(']);
    let is_sdk = provider_type(&mention.package, file, &parameter.kind)? == Some((Kind::Sdkv2, Returned::Provider));
    let role = match file.words(&parameter.kind)[..] {
        ["context", ".", "Context"] => "ctx",
        ["string"] if is_version(&parameter.name) || is_version(passed) => "version",
        _ if !has_primary => return Ok(None),
        _ if is_sdk => "primary",
        ["interface", "{", "Meta", ..] => "primary",
        ["func", "(", ")", ..] if passed.ends_with(".Meta") => "primary.Meta",
        _ => return Ok(None),
    };
    Ok(Some(role.to_owned()))
}

/// The argument as it is written, if it is made of literals, imports and variables that are set to a literal.
fn copied(tree: &mut Tree, mention: &Mention, span: &Span, imports: &mut Imports) -> Result<Option<String>> {
    let file = mention.scope.file;
    if let [name] = file.words(span)[..]
        && let Some(literal) = mention.scope.package.iter().find_map(|file| literal_of(file, name))
    {
        return Ok(Some(literal.to_owned()));
    }
    for at in
        span.clone().filter(|&at| is_identifier(file.word(at)) && file.word(at - 1) != "." && file.word(at + 1) != ":")
    {
        let name = file.word(at);
        let is_package = file.word(at + 1) == ".";
        if UNIVERSAL.contains(&name) || (matches!(name, "version" | "ctx") && !is_package) {
            continue;
        }
        let own = tree
            .folder_of(file, name)?
            .map(|folder| if folder == "." { tree.module.to_owned() } else { format!("{}/{folder}", tree.module) });
        match own.or(file.import(name).map(str::to_owned)).filter(|_| is_package && !TAKEN.contains(&name)) {
            Some(path) => drop(imports.insert(name.to_owned(), path)),
            None => return Ok(None),
        }
    }
    Ok(on_one_line(file, span))
}

/// Joins the lines of an expression as gofmt would write them on one.
fn on_one_line(file: &File, span: &Span) -> Option<String> {
    let mut text = String::new();
    for at in span.clone().filter(|&at| file.word(at) != "," || !matches!(file.word(at + 1), ")" | "}" | "]")) {
        let spaced =
            at > span.start && file.text(&(at - 1..at + 1)).len() > file.word(at - 1).len() + file.word(at).len();
        if spaced && !text.ends_with(['(', '{', '[', '.']) && !matches!(file.word(at), ")" | "}" | "]") {
            text.push(' ');
        }
        text.push_str(file.word(at));
    }
    (!text.contains(char::is_control)).then_some(text)
}

/// The string in `name = "text"`, `name := "text"` or `name string = "text"`, or an empty one for `name string`.
fn literal_of<'a>(file: &'a File, name: &str) -> Option<&'a str> {
    let in_signature = |at: usize| {
        file.functions.iter().flat_map(|function| &function.parameters).any(|parameter| parameter.kind.contains(&at))
    };
    file.whole().filter(|&at| file.word(at) == name && is_identifier(name)).find_map(|at| {
        match file.words(&(at + 1..at + 5))[..] {
            ["=", literal, next, _] | [":" | "string", "=", literal, next]
                if literal.starts_with('"') && next != "+" =>
            {
                Some(literal)
            }
            ["string", next, ..] if next != "=" && !in_signature(at + 1) => Some("\"\""),
            _ => None,
        }
    })
}
