//! Finding a provider's constructors in its source.
//!
//! The go.mod cannot tell: many providers require the SDK and serve only the Framework. So this reads what
//! `main` refers to, and keeps the functions whose declared result is a provider.

mod arguments;
mod syntax;

use std::collections::HashMap;
use std::fs;
use std::path::Path;
use std::rc::Rc;

use syntax::{File, Function, Span};

use super::bridge::{FRAMEWORK, MUX, PLUGIN_GO, SDK, SDK_V1};
use super::constructor::{Constructor, Kind, Returned};
use crate::error::{Error, Result};

const STATE_IT: &str = "state it, as in `--constructor 'sdkv2:internal/provider.Provider()'`, or in `constructors` under `[linked]` in tfbridge.toml";
const BINARY: &str = "or use the `binary` runtime, which works for any provider";

/// How many calls deep to look when `main` only hands over to another package.
const DEPTH: usize = 3;

type Package = Rc<Vec<File>>;

/// Whether `root` looks like a provider's source, and not a folder that merely holds a go.mod.
pub fn has_code(root: &Path) -> bool {
    program_folders(root).iter().any(|folder| root.join(folder).join("main.go").is_file())
}

/// The constructors of the provider whose module, `module`, is in `root`. There are several if it is muxed.
pub fn detect(root: &Path, module: &str) -> Result<Vec<Constructor>> {
    let mut tree = Tree { root, module, packages: HashMap::new() };
    let mut unimportable = None;
    for folder in program_folders(root) {
        let package = tree.package(&folder)?;
        let files: Vec<&File> = package.iter().filter(|file| file.package() == "main").collect();
        let scopes: Vec<Scope> =
            files.iter().map(|file| Scope { package: &package, folder: &folder, file, span: file.whole() }).collect();
        let found = tree.search(&scopes, DEPTH)?;
        if !found.is_empty() {
            return Ok(found);
        }
        for file in files {
            for function in &file.functions {
                if shape(&package, file, function)?.is_some() {
                    unimportable.get_or_insert((function.name.clone(), file.place(function.body.start)));
                }
            }
        }
    }
    Err(match unimportable {
        Some((name, place)) => {
            Error::new(format!("the constructor `{name}` is in package `main`, which Go cannot import"))
                .at(place)
                .hint("move it to a package of its own")
        }
        None => Error::new("cannot find the provider's constructor from its `main` package")
            .at(root.display())
            .hint(STATE_IT),
    }
    .hint(BINARY))
}

/// The root, then the folders of `cmd` with those named like a provider first.
fn program_folders(root: &Path) -> Vec<String> {
    let entries = fs::read_dir(root.join("cmd")).into_iter().flatten().flatten();
    let mut folders: Vec<String> =
        entries.map(|entry| format!("cmd/{}", entry.file_name().to_string_lossy())).collect();
    folders.sort_by_key(|folder| (!folder.contains("provider"), folder.clone()));
    [vec![".".to_owned(), "cmd".to_owned()], folders].concat()
}

struct Tree<'a> {
    root: &'a Path,
    module: &'a str,
    packages: HashMap<String, Package>,
}

/// Code in which to look for constructors.
struct Scope<'a> {
    package: &'a Package,
    folder: &'a str,
    file: &'a File,
    span: Span,
}

/// A mention of one of upstream's exported functions.
struct Mention<'a> {
    scope: &'a Scope<'a>,
    /// The index of the function's name.
    at: usize,
    folder: String,
    package: Package,
    /// The indexes of the declaration's file in the package, and of the declaration in the file.
    declared: (usize, usize),
}

impl Mention<'_> {
    fn declaration(&self) -> (&File, &Function) {
        let file = &self.package[self.declared.0];
        (file, &file.functions[self.declared.1])
    }

    fn is_after_serve(&self) -> bool {
        (self.scope.span.start..self.at).any(|at| self.scope.file.word(at) == "Serve")
    }
}

impl Tree<'_> {
    fn package(&mut self, folder: &str) -> Result<Package> {
        if let Some(package) = self.packages.get(folder) {
            return Ok(package.clone());
        }
        let package =
            Rc::new(syntax::read_package(&if folder == "." { self.root.to_owned() } else { self.root.join(folder) })?);
        self.packages.insert(folder.to_owned(), package.clone());
        Ok(package)
    }

    /// The folder of the upstream package that `file` calls `name`.
    fn folder_of(&mut self, file: &File, name: &str) -> Result<Option<String>> {
        for (given, path) in file.imports() {
            let folder = if path == self.module {
                Some(".")
            } else {
                path.strip_prefix(self.module).and_then(|rest| rest.strip_prefix('/'))
            };
            let Some(folder) = folder.filter(|_| super::is_import_path(path)) else { continue };
            if given == Some(name)
                || (given.is_none() && self.package(folder)?.iter().any(|file| file.package() == name))
            {
                return Ok(Some(folder.to_owned()));
            }
        }
        Ok(None)
    }

    /// Each function once, in the order of first mention. A call is preferred, since it shows the arguments.
    fn mentions<'s>(&mut self, scopes: &'s [Scope<'s>]) -> Result<Vec<Mention<'s>>> {
        let mut mentions: Vec<Mention> = Vec::new();
        for scope in scopes {
            let file = scope.file;
            for at in scope.span.clone().filter(|&at| at > 1 && file.word(at).starts_with(char::is_uppercase)) {
                let folder = match file.word(at - 1) {
                    "." => self.folder_of(file, file.word(at - 2))?,
                    _ => (file.package() != "main" && file.word(at + 1) != ":").then(|| scope.folder.to_owned()),
                };
                let Some(folder) = folder else { continue };
                let package = self.package(&folder)?;
                let is_it = |function: &Function| function.receiver.is_none() && function.name == file.word(at);
                let declared = package
                    .iter()
                    .enumerate()
                    .find_map(|(index, file)| Some((index, file.functions.iter().position(is_it)?)));
                let Some(declared) = declared else { continue };
                let earlier =
                    mentions.iter().position(|earlier| earlier.folder == folder && earlier.declared == declared);
                let mention = Mention { scope, at, folder, package, declared };
                match earlier {
                    Some(index) if file.word(at + 1) == "(" || mention.is_after_serve() => mentions[index] = mention,
                    Some(_) => {}
                    None => mentions.push(mention),
                }
            }
        }
        Ok(mentions)
    }

    fn search(&mut self, scopes: &[Scope], depth: usize) -> Result<Vec<Constructor>> {
        let mentions = self.mentions(scopes)?;
        let mut parts = Vec::new();
        for mention in &mentions {
            let (file, function) = mention.declaration();
            parts.extend(shape(&mention.package, file, function)?.map(|shape| (mention, shape)));
        }
        if parts.is_empty() {
            for mention in mentions.iter().filter(|_| depth > 0) {
                let (file, function) = mention.declaration();
                let inner =
                    Scope { package: &mention.package, folder: &mention.folder, file, span: function.body.clone() };
                let found = self.search(&[inner], depth - 1)?;
                if !found.is_empty() {
                    return Ok(found);
                }
            }
        }
        let muxes = |path: &str| path.starts_with(MUX) && path.ends_with("muxserver");
        if scopes.iter().any(|scope| scope.file.imports().any(|(_, path)| muxes(path))) {
            // The other parts may take the SDK's, and need it configured before them.
            parts.sort_by_key(|(_, shape)| shape.kind != Kind::Sdkv2);
        } else {
            // One thing is served: a finished server rather than a part of one, and what `Serve` is given.
            parts.sort_by_key(|(mention, shape)| {
                (matches!(shape.kind, Kind::Sdkv2 | Kind::Framework), !mention.is_after_serve())
            });
            parts.truncate(1);
        }
        let has_primary = parts.first().is_some_and(|(_, shape)| shape.kind == Kind::Sdkv2);
        let described =
            (0..).zip(parts).map(|(index, (mention, shape))| self.describe(mention, shape, has_primary && index > 0));
        described.collect()
    }

    fn describe(&mut self, mention: &Mention, shape: Shape, has_primary: bool) -> Result<Constructor> {
        let mut constructor = Constructor::new(shape.kind, &mention.folder, "");
        let arguments = arguments::choose(self, mention, has_primary, &mut constructor.imports)
            .map_err(|error| error.hint(STATE_IT).hint(BINARY))?;
        constructor.call = format!("{}({})", mention.declaration().1.name, arguments.join(", "));
        match shape.results[..] {
            [Returned::Provider] => {}
            [Returned::Factory] => constructor.call.push_str("()"),
            _ => constructor.results = shape.results,
        }
        Ok(constructor)
    }
}

/// What a function that makes a provider returns.
struct Shape {
    kind: Kind,
    results: Vec<Returned>,
}

fn shape(package: &Package, file: &File, function: &Function) -> Result<Option<Shape>> {
    let mut kind = None;
    let mut results = Vec::new();
    for result in &function.results {
        results.push(match provider_type(package, file, result)?.filter(|_| kind.is_none()) {
            Some((found, returned)) => {
                kind = Some(found);
                returned
            }
            None if file.words(result) == ["error"] => Returned::Error,
            None => Returned::Ignored,
        });
    }
    Ok(kind.map(|kind| Shape { kind, results }))
}

/// The kind of provider that a type is, or is a factory of.
fn provider_type(package: &Package, file: &File, span: &Span) -> Result<Option<(Kind, Returned)>> {
    let words = file.words(span);
    let (returned, words) = match &words[..] {
        ["func", "(", ")", rest @ ..] => (Returned::Factory, rest),
        words => (Returned::Provider, words),
    };
    let (import, name) = match words.strip_prefix(&["*"]).unwrap_or(words) {
        [import, ".", name] => (file.import(import).unwrap_or_default(), *name),
        [name] => return Ok(own_type(package, name).map(|kind| (kind, returned))),
        _ => return Ok(None),
    };
    let within = |module: &str| import.strip_prefix(module).and_then(|rest| rest.strip_prefix('/'));
    Ok(match (within(SDK).or(within(FRAMEWORK)).or(within(PLUGIN_GO)), name) {
        (Some("helper/schema"), "Provider") => Some((Kind::Sdkv2, returned)),
        (Some("plugin"), "ProviderFunc") => Some((Kind::Sdkv2, Returned::Factory)),
        (Some("provider"), _) if name == "Provider" || name.starts_with("ProviderWith") => {
            Some((Kind::Framework, returned))
        }
        (Some("tfprotov5"), _) if name.starts_with("ProviderServer") => Some((Kind::Protocol5, returned)),
        (Some("tfprotov6"), _) if name.starts_with("ProviderServer") => Some((Kind::Protocol6, returned)),
        (None, "Provider" | "ResourceProvider")
            if within(SDK_V1).or(within("github.com/hashicorp/terraform")).is_some() =>
        {
            return Err(Error::new(
                "the provider is built on version 1 of the Terraform plugin SDK, which the plugin cannot link",
            )
            .at(file.place(span.start))
            .hint("use the `binary` runtime, which works for any provider")
            .with_status(crate::error::Status::Finding));
        }
        _ => None,
    })
}

/// The kind of one of the package's own types, going by its methods.
fn own_type(package: &Package, name: &str) -> Option<Kind> {
    let with_method = |method: &str| {
        package.iter().find(|file| {
            file.functions.iter().any(|function| function.receiver.as_deref() == Some(name) && function.name == method)
        })
    };
    if let Some(file) = with_method("PlanResourceChange") {
        return Some(if file.import("tfprotov6").is_some() { Kind::Protocol6 } else { Kind::Protocol5 });
    }
    ["Resources", "DataSources", "Configure"]
        .into_iter()
        .all(|method| with_method(method).is_some())
        .then_some(Kind::Framework)
}
