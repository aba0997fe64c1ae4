//! Goes through a provider's entities, within a budget, and gathers the answers.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;
use std::time::Duration;

use super::plan::{Defaults, Planning};
use super::session::{Budget, Session};
use super::tree::{self, Leaf, Node};
use super::validate::Validation;
use super::wire::Subject;
use crate::terraform::facts::{EntityFacts, Fact, Facts};
use crate::terraform::{Block, Provider};

/// A call takes time in proportion to the entity's properties. An entity gets this many, divided by their number.
const PROPERTY_CALLS: usize = 100_000;
const MIN_CALLS: usize = 2;
const MAX_CALLS: usize = 400;
/// Enough to find, by halving, the one value among many that a validator panics on.
const VALIDATION_CRASHES: usize = 8;
const PLAN_CRASHES: usize = 2;
/// Starting again takes time in proportion to all the provider's properties. Validating or planning ends after this
/// many crashes, divided by their number.
const PROPERTY_CRASHES: usize = 4_000_000;
const MIN_CRASHES: usize = 10;
const MAX_CRASHES: usize = 100;
const MAX_HANGS: usize = 3;
/// Planning also ends if most of this many resources, the first, crash: the provider cannot plan unconfigured.
const TRIAL_RESOURCES: usize = 20;

pub struct Asked {
    pub facts: Facts,
    /// What was not learnt and why, a sentence each. The same provider always gives the same.
    pub gaps: Vec<String>,
    /// What was lost to this machine or this run.
    pub warnings: Vec<String>,
}

/// How many times [`ask`] calls `advance`, at most.
pub fn steps(provider: &Provider) -> usize {
    1 + 2 * provider.resources.len() + provider.data_sources.len()
}

/// Asks `executable`, whose schema is `provider`. It cannot fail: what goes wrong costs the facts concerned.
///
/// A call that takes longer than `timeout` is a hang. Once `is_interrupted`, it returns early.
pub fn ask(
    executable: &Path,
    provider: &Provider,
    timeout: Duration,
    advance: &dyn Fn(),
    is_interrupted: &dyn Fn() -> bool,
) -> Asked {
    let mut asked = Asked { facts: Facts::default(), gaps: Vec::new(), warnings: Vec::new() };
    let failure = match Session::new(executable, timeout, is_interrupted) {
        Ok(session) => {
            let properties = entities(provider).map(|(_, block)| tree::flatten(&tree::nodes(block)).len()).sum();
            let mut survey = Survey { session, advance, properties, asked: &mut asked };
            survey.validate_all(provider);
            survey.plan_all(provider);
            survey.infer_integers(provider);
            survey.session.over
        }
        Err(reason) => Some(reason),
    };
    asked.warnings.extend(failure.map(|reason| format!("could not ask the provider for facts: {reason}")));
    asked.facts.resources.retain(|_, facts| !facts.is_empty());
    asked.facts.data_sources.retain(|_, facts| !facts.is_empty());
    asked
}

struct Survey<'a> {
    session: Session<'a>,
    advance: &'a dyn Fn(),
    /// Of all entities together.
    properties: usize,
    asked: &'a mut Asked,
}

/// The entities that crashed or hung the provider in one kind of call.
#[derive(Default)]
struct Casualties {
    crashes: usize,
    crashed: Vec<String>,
    hung: Vec<String>,
    /// Those that were not asked, because of the others.
    skipped: usize,
}

impl<'a> Survey<'a> {
    fn validate_all(&mut self, provider: &'a Provider) {
        let mut casualties = Casualties::default();
        // The settings come last: the SDK checks its whole schema in each call about them.
        for (subject, block) in entities(provider) {
            let nodes = tree::nodes(block);
            if casualties.are_too_many(self.properties) {
                casualties.skipped += 1;
            } else {
                let weight = if subject == Subject::Settings { self.properties } else { tree::flatten(&nodes).len() };
                self.session.begin(Budget { calls: calls(weight), crashes: VALIDATION_CRASHES });
                self.validate(subject, block, &nodes);
                casualties.record(subject, &self.session);
            }
            (self.advance)();
        }
        casualties.report("validating", self.asked);
    }

    fn validate(&mut self, subject: Subject<'a>, block: &Block, nodes: &[Node]) {
        let facts = self.asked.facts.of(subject);
        let mut validation = Validation { session: &mut self.session, subject, nodes, facts };
        // In the order of their worth, should the budget run out.
        validation.integers();
        validation.allowed_values();
        validation.one_item_limits();
        validation.greatest_values();
        validation.deprecations(block.deprecated && block.deprecation_message.is_none());
    }

    fn plan_all(&mut self, provider: &'a Provider) {
        let mut casualties = Casualties::default();
        let mut unconfirmed: Vec<(&str, &Block, Defaults)> = Vec::new();
        let mut cannot_plan = false;
        for (index, (resource, schema)) in provider.resources.iter().enumerate() {
            cannot_plan |= index <= TRIAL_RESOURCES && casualties.crashed.len() > TRIAL_RESOURCES / 2;
            if cannot_plan || casualties.are_too_many(self.properties) {
                casualties.skipped += 1;
            } else {
                let nodes = tree::nodes(&schema.block);
                let defaults = self.planning(resource, &nodes).all();
                unconfirmed.extend((!defaults.is_empty()).then_some((resource, &schema.block, defaults)));
                casualties.record(Subject::Resource(resource), &self.session);
            }
            (self.advance)();
        }
        // What a provider makes up, or takes from its home folder, differs in a new process and is no default.
        self.session.restart();
        for (resource, block, defaults) in &unconfirmed {
            self.planning(resource, &tree::nodes(block)).confirm(defaults);
            casualties.record(Subject::Resource(resource), &self.session);
        }
        casualties.report("planning", self.asked);
    }

    fn planning<'s>(&'s mut self, resource: &'s str, nodes: &'s [Node]) -> Planning<'s, 'a> {
        self.session.begin(Budget { calls: calls(tree::flatten(nodes).len()), crashes: PLAN_CRASHES });
        let facts = self.asked.facts.of(Subject::Resource(resource));
        Planning { session: &mut self.session, resource, nodes, facts }
    }

    /// The SDK never tells the types of a data source's results. An output that got no answer is taken for an integer
    /// if, in the whole provider, some numbers of its name are integers and none takes a fraction.
    fn infer_integers(&mut self, provider: &'a Provider) {
        let names_of = |is: fn(&Fact) -> bool| -> HashSet<String> {
            let properties = self.asked.facts.entities().flat_map(|entity| &entity.properties);
            properties
                .filter(|(_, fact)| is(fact))
                .filter_map(|(path, _)| path.rsplit('.').next())
                .map(Into::into)
                .collect()
        };
        let names = &names_of(|fact| fact.integer) - &names_of(|fact| fact.fraction);
        for (subject, block) in entities(provider) {
            for node in tree::flatten(&tree::nodes(block)) {
                if !node.is_input && matches!(node.leaf, Leaf::Number) && names.contains(&node.name) {
                    self.asked.facts.of(subject).at(&node.path).integer = true;
                }
            }
        }
    }
}

fn entities(provider: &Provider) -> impl Iterator<Item = (Subject<'_>, &Block)> {
    let resources = provider.resources.iter().map(|(name, schema)| (Subject::Resource(name), &schema.block));
    let data_sources = provider.data_sources.iter().map(|(name, schema)| (Subject::DataSource(name), &schema.block));
    resources.chain(data_sources).chain([(Subject::Settings, &provider.config.block)])
}

fn calls(properties: usize) -> usize {
    (PROPERTY_CALLS / properties.max(1)).clamp(MIN_CALLS, MAX_CALLS)
}

impl Facts {
    fn of(&mut self, subject: Subject) -> &mut EntityFacts {
        let (section, name): (&mut BTreeMap<_, _>, _) = match subject {
            Subject::Settings => return &mut self.provider,
            Subject::Resource(name) => (&mut self.resources, name),
            Subject::DataSource(name) => (&mut self.data_sources, name),
        };
        section.entry(name.to_owned()).or_default()
    }
}

impl Casualties {
    fn record(&mut self, subject: Subject, session: &Session) {
        let label = match subject {
            Subject::Settings => "its settings".to_owned(),
            Subject::Resource(name) => format!("`{name}`"),
            Subject::DataSource(name) => format!("`data.{name}`"),
        };
        self.crashes += session.trouble.crashes;
        if session.trouble.hung {
            self.hung.push(label);
        } else if session.trouble.crashes > 0 && !self.crashed.contains(&label) {
            self.crashed.push(label);
        }
    }

    fn are_too_many(&self, properties: usize) -> bool {
        self.crashes >= (PROPERTY_CRASHES / properties.max(1)).clamp(MIN_CRASHES, MAX_CRASHES)
            || self.hung.len() >= MAX_HANGS
    }

    /// `doing` is the kind of call, as in `planning`.
    fn report(&self, doing: &str, asked: &mut Asked) {
        if !self.crashed.is_empty() {
            asked.gaps.push(format!("some facts are missing: the provider crashed {doing} {}", some(&self.crashed)));
        }
        if !self.hung.is_empty() {
            asked.warnings.push(format!("some facts are missing: the provider hung {doing} {}", some(&self.hung)));
        }
        if self.skipped > 0 {
            asked.gaps.push(format!("{doing} was then given up, with {} left to ask", self.skipped));
        }
    }
}

/// The first few of `labels`, and how many more there are.
fn some(labels: &[String]) -> String {
    match labels.split_at_checked(3) {
        Some((first, rest)) if !rest.is_empty() => format!("{} and {} more", first.join(", "), rest.len()),
        _ => labels.join(", "),
    }
}
