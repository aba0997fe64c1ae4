//! Turns an example in Terraform's language into a program, or says why that cannot be done faithfully.
//!
//! This file takes the top-level blocks. `evaluate` reduces their expressions to terms, which have no type yet, and
//! `bind` fits each term to the input that it feeds.

mod bind;
mod comments;
mod evaluate;
mod functions;
mod options;

use std::borrow::Cow;
use std::sync::LazyLock;

use ahash::{HashMap, HashSet};
use hcl_edit::expr::Expression;
use hcl_edit::parser::parse_body;
use hcl_edit::structure::{Block, Body, Structure};
use regex::Regex;

use super::{Case, Export, Program, Step, Variables};
use crate::model::{Entity, Package, Parent};

/// A longer example is left out, as is one that grows past `MAX_WORK` when its locals are filled in.
const MAX_BYTES: usize = 64 * 1024;
/// In expressions and bytes of text.
const MAX_WORK: usize = 256 * 1024;
/// Of expressions within one another, counted through references to later blocks.
const MAX_DEPTH: usize = 64;
/// With more blocks left out, little of the example would remain.
const MAX_OMISSIONS: usize = 2;

/// `%{suffix}` is no HCL. Docs that are made from tests have it for a value that the reader is to give.
static BLANK: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"%\{([A-Za-z][A-Za-z0-9_]*)\}").expect("a valid pattern"));

/// The error is why the example is left out, as the end of a sentence that starts with "it".
type Outcome<T> = Result<T, String>;

/// A package's resources and data sources, by their Terraform names.
pub struct Index {
    resources: HashMap<String, usize>,
    functions: HashMap<String, usize>,
    /// The first words of those names, by which a block is known to be this provider's.
    prefixes: HashSet<String>,
}

impl Index {
    pub fn new(package: &Package) -> Self {
        fn by_name<'a>(entities: impl Iterator<Item = &'a Entity>) -> HashMap<String, usize> {
            entities.enumerate().filter(|(_, it)| !it.is_copy).map(|(at, it)| (it.terraform_name.clone(), at)).collect()
        }
        let resources = by_name(package.resources.iter().map(|it| &it.upstream));
        let functions = by_name(package.functions.iter().map(|it| &it.upstream));
        let prefixes = resources.keys().chain(functions.keys()).map(|name| prefix(name).to_owned()).collect();
        Self { resources, functions, prefixes }
    }
}

/// A block that an example is shown without. References to it become config values.
pub struct Omission {
    pub address: String,
    /// As the end of a sentence that starts with "it".
    pub reason: String,
}

/// Converts an example on the page of `subject`. A block that fails is left out alone, unless the page is about it.
pub fn convert(package: &Package, index: &Index, subject: Parent, hcl: &str) -> Outcome<(Program, Vec<Omission>)> {
    if hcl.len() > MAX_BYTES {
        return Err(format!("is longer than {} KiB", MAX_BYTES / 1024));
    }
    let body = parse_body(hcl).or_else(|error| match BLANK.replace_all(hcl, "$${var.$1}") {
        // `%%{` is an escape, and stays text.
        Cow::Owned(filled) if !hcl.contains("%%{") => parse_body(&filled),
        _ => Err(error),
    });
    let body = body.map_err(|error| format!("is not valid HCL at line {}", error.location().line()))?;
    let mut omissions: Vec<Omission> = Vec::new();
    loop {
        let mut converter = Converter::new(Catalog { package, index });
        let outcome = converter.run(&body, &omissions);
        let Converter { program, culprit, .. } = converter;
        let shows_subject = || program.steps.iter().any(|step| step.target == subject);
        match (outcome, culprit) {
            (Ok(()), _) if omissions.is_empty() || shows_subject() => return Ok((program, omissions)),
            (Err(reason), Some((address, target))) if target != Some(subject) && omissions.len() < MAX_OMISSIONS => {
                omissions.push(Omission { address, reason });
            }
            (outcome, _) => {
                let first = omissions.into_iter().map(|it| it.reason).chain(outcome.err()).next();
                return Err(first.unwrap_or_default());
            }
        }
    }
}

#[derive(Clone, Copy)]
struct Catalog<'a> {
    package: &'a Package,
    index: &'a Index,
}

impl<'a> Catalog<'a> {
    fn entity(&self, target: Parent) -> &'a Entity {
        match target {
            Parent::Resource(at) => &self.package.resources[at].upstream,
            Parent::Function(at) => &self.package.functions[at].upstream,
            Parent::Provider | Parent::Config | Parent::Type(_) => &self.package.provider.upstream,
        }
    }

    /// What a `resource` or `data` block declares. None if it is another provider's.
    fn target(&self, kind: &str, ty: &str) -> Outcome<Option<Parent>> {
        let target = match kind {
            "data" => self.index.functions.get(ty).map(|&at| Parent::Function(at)),
            _ => self.index.resources.get(ty).map(|&at| Parent::Resource(at)),
        };
        if target.is_none() && self.index.prefixes.contains(prefix(ty)) {
            return Err(format!("uses `{ty}`, which the package does not have"));
        }
        Ok(target)
    }
}

fn prefix(name: &str) -> &str {
    name.split('_').next().unwrap_or(name)
}

/// A block that becomes a step.
struct Declaration<'a> {
    block: &'a Block,
    target: Parent,
    label: &'a str,
    /// How many blocks before it have its address. Docs show variants of one block in that way.
    namesakes: usize,
    progress: Progress,
}

#[derive(Clone, Copy)]
enum Progress {
    Waiting,
    Open,
    Step(usize),
}

struct Converter<'a> {
    catalog: Catalog<'a>,
    declarations: Vec<Declaration<'a>>,
    /// Indexes into `declarations`, by `TYPE.LABEL`, `data.TYPE.LABEL` or `provider.NAME.ALIAS`.
    addresses: HashMap<String, usize>,
    variables: HashMap<&'a str, &'a Body>,
    locals: HashMap<&'a str, &'a Expression>,
    program: Program,
    /// Indexes into the program's config, by the address of what each stands for.
    config: HashMap<String, usize>,
    config_keys: Variables,
    depth: usize,
    work: usize,
    /// The address of the resource or data source that failed, and what it declares if the package has that.
    culprit: Option<(String, Option<Parent>)>,
}

impl<'a> Converter<'a> {
    fn new(catalog: Catalog<'a>) -> Self {
        Self {
            catalog,
            declarations: Vec::new(),
            addresses: HashMap::default(),
            variables: HashMap::default(),
            locals: HashMap::default(),
            program: Program::default(),
            config: HashMap::default(),
            config_keys: Variables::new(Case::Camel, |key| key == "pulumi"),
            depth: 0,
            work: 0,
            culprit: None,
        }
    }

    fn run(&mut self, body: &'a Body, omissions: &[Omission]) -> Outcome<()> {
        for structure in body {
            match structure {
                Structure::Block(block) => self.survey(block, omissions)?,
                Structure::Attribute(_) => return Err("is a fragment".to_owned()),
            }
        }
        // An explicit provider is declared only once something uses it.
        for at in 0..self.declarations.len() {
            if self.declarations[at].target != Parent::Provider {
                self.step(at)?;
            }
        }
        if self.program.steps.is_empty() {
            return Err("has no resource or data source of this provider".to_owned());
        }
        let mut keys = Variables::new(Case::Camel, |_| false);
        for block in body.get_blocks("output") {
            let (Some(label), Some(value)) = (block.labels.first(), block.body.get_attribute("value")) else {
                return Err("has an output with no name or no value".to_owned());
            };
            let term = self.evaluate(&value.value)?;
            let value = self.export(term)?;
            self.program.exports.push(Export {
                key: keys.claim(label, "output"),
                value,
                comments: comments::of(block),
            });
        }
        Ok(())
    }

    /// Notes what a top-level block declares. What is not this provider's is passed over, like a name never declared.
    fn survey(&mut self, block: &'a Block, omissions: &[Omission]) -> Outcome<()> {
        let labels: Vec<_> = block.labels.iter().map(|label| label.as_str()).collect();
        match (block.ident.as_str(), &labels[..]) {
            (kind @ ("resource" | "data"), &[ty, label]) => {
                let address = if kind == "data" { format!("data.{ty}.{label}") } else { format!("{ty}.{label}") };
                if omissions.iter().any(|it| it.address == address) {
                    return Ok(());
                }
                let target =
                    self.catalog.target(kind, ty).inspect_err(|_| self.culprit = Some((address.clone(), None)));
                if let Some(target) = target? {
                    self.declare(address, block, target, label)?;
                }
            }
            ("provider", &[name]) => {
                let alias = block.body.get_attribute("alias").and_then(|alias| alias.value.as_str());
                // The settings of the default provider are the stack's configuration.
                if let Some(alias) = alias.filter(|_| self.catalog.index.prefixes.contains(name)) {
                    self.declare(format!("provider.{name}.{alias}"), block, Parent::Provider, alias)?;
                }
            }
            ("variable", &[name]) => drop(self.variables.insert(name, &block.body)),
            ("locals", []) => {
                self.locals.extend(block.body.attributes().map(|local| (local.key.as_str(), &local.value)))
            }
            ("output" | "terraform" | "module" | "ephemeral", _) => {}
            (kind, _) => return Err(format!("has a `{kind}` block at its top level")),
        }
        Ok(())
    }

    fn declare(&mut self, address: String, block: &'a Block, target: Parent, label: &'a str) -> Outcome<()> {
        if label.is_empty() || label.contains([':', '.']) {
            return Err(format!("has `{label}` for a name"));
        }
        let earlier = self.addresses.insert(address, self.declarations.len());
        let namesakes = earlier.map_or(0, |earlier| self.declarations[earlier].namesakes + 1);
        self.declarations.push(Declaration { block, target, label, namesakes, progress: Progress::Waiting });
        Ok(())
    }

    /// The step of the block at an address, if the example declares one.
    fn step_at(&mut self, address: &str) -> Outcome<Option<usize>> {
        match self.addresses.get(address) {
            Some(&at) if self.declarations[at].namesakes > 0 => {
                Err(format!("refers to `{address}`, which it declares twice"))
            }
            at => at.copied().map(|at| self.step(at)).transpose(),
        }
    }

    /// The step of a declaration. It is made when first needed, which puts it before those that refer to it.
    fn step(&mut self, declaration: usize) -> Outcome<usize> {
        let Declaration { block, target, label, namesakes, progress } = self.declarations[declaration];
        match progress {
            Progress::Step(step) => return Ok(step),
            Progress::Open => return Err(format!("has a cycle through `{label}`")),
            Progress::Waiting => self.declarations[declaration].progress = Progress::Open,
        }
        let entity = self.catalog.entity(target);
        let step = self.deeper(|this| {
            let options = this.options(&block.body, target)?;
            let is_option = |structure: &&Structure| options::is_option(structure, target);
            let members = this.members(block.body.iter().filter(|structure| !is_option(structure)))?;
            let inputs = this.inputs(members, &entity.fields, target, label)?;
            // No label in Terraform has a dot.
            let name = if namesakes == 0 { label.to_owned() } else { format!("{label}.{}", namesakes + 1) };
            Ok(Step { options, comments: comments::of(block), ..Step::new(target, &name, inputs) })
        });
        // An explicit provider cannot be left out, since what uses it would then go to the default one.
        if step.is_err() && self.culprit.is_none() && target != Parent::Provider {
            let kind = if matches!(target, Parent::Function(_)) { "data." } else { "" };
            self.culprit = Some((format!("{kind}{}.{label}", entity.terraform_name), Some(target)));
        }
        let step = step?;
        self.declarations[declaration].progress = Progress::Step(self.program.steps.len());
        self.program.steps.push(step);
        Ok(self.program.steps.len() - 1)
    }

    fn deeper<T>(&mut self, work: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        self.spend(1)?;
        if self.depth == MAX_DEPTH {
            return Err("is nested too deeply".to_owned());
        }
        self.depth += 1;
        let outcome = work(self);
        self.depth -= 1;
        outcome
    }

    fn spend(&mut self, work: usize) -> Outcome<()> {
        self.work += work;
        if self.work > MAX_WORK { Err("grows too large when its names are filled in".to_owned()) } else { Ok(()) }
    }
}
