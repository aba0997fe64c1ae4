//! Questions to the provider's validation: we send a wrong value, and its complaint tells what is right.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use rmpv::Value;

use super::answers::{self, Listed};
use super::session::{Session, Silence};
use super::tree::{self, Collection, Leaf, Node, Sample, is_within};
use super::wire::{Diagnostic, Subject};
use crate::terraform::facts::EntityFacts;

/// Of each kind and entity, the shallowest are asked. A marker holds its question's number, so this bounds its length.
const MAX_QUESTIONS: usize = 2000;
/// The Framework goes through the entity's whole schema for each value. It gets this many, divided by the properties.
const FRAMEWORK_PROPERTY_QUESTIONS: usize = 2_000_000;

pub struct Validation<'s, 'a> {
    pub session: &'s mut Session<'a>,
    pub subject: Subject<'s>,
    pub nodes: &'s [Node],
    pub facts: &'s mut EntityFacts,
}

/// A value to try for one property.
struct Question<'a> {
    node: &'a Node,
    value: Value,
}

/// What came of some questions, each known by its index.
struct Outcome<T> {
    answers: BTreeMap<usize, T>,
    /// Those that the provider looked at, and had no such complaint about.
    accepted: Vec<usize>,
}

impl<'s> Validation<'s, '_> {
    pub fn integers(&mut self) {
        let is_number = |node: &Node| matches!(node.leaf, Leaf::Number);
        let questions = self.questions(is_number, |node, index| node.holding(answers::fraction(index).into()));
        let mut is_framework = false;
        let mut unread = BTreeSet::new();
        let outcome = self.settle(&questions, |_, diagnostics| {
            is_framework |= diagnostics.iter().any(|it| answers::is_from_framework(&it.summary));
            let outputs = errors(diagnostics).filter(|(_, text)| answers::is_unread_output(text));
            unread.extend(outputs.map(|(diagnostic, _)| diagnostic.path.clone()));
            errors(diagnostics).filter_map(|(_, text)| Some((answers::not_whole(&text)?, ()))).collect()
        });
        outcome.answers.keys().for_each(|&index| self.facts.at(&questions[index].node.path).integer = true);
        // The SDK looks neither at the value of an output nor at the numbers in a map.
        for node in outcome.accepted.iter().map(|&index| questions[index].node) {
            let is_read = node.is_input
                && !node.collections.contains(&Collection::Map)
                && !unread.iter().any(|place| is_within(&node.path, place));
            if is_read || is_framework {
                self.facts.at(&node.path).fraction = true;
            }
        }
    }

    pub fn greatest_values(&mut self) {
        let is_integer = |node: &Node| self.facts.properties.get(&node.path).is_some_and(|fact| fact.integer);
        let questions = self.questions(
            |node| node.is_input && is_integer(node),
            |node, index| node.holding(answers::huge(index).into()),
        );
        let outcome = self.settle(&questions, |_, diagnostics| {
            // Of several limits on one number the least comes last, and stays.
            let mut limits: Vec<_> = errors(diagnostics).filter_map(|(_, text)| answers::too_great(&text)).collect();
            limits.sort_by(|a, b| b.cmp(a));
            limits
        });
        outcome.answers.iter().for_each(|(&index, &max)| self.facts.at(&questions[index].node.path).max = Some(max));
    }

    pub fn allowed_values(&mut self) {
        let questions = self.questions(
            |node| node.is_input && matches!(node.leaf, Leaf::String),
            |node, index| node.holding(answers::word(index).into()),
        );
        let by_path: HashMap<_, _> = questions.iter().enumerate().map(|(index, it)| (&it.node.path, index)).collect();
        let outcome = self.settle(&questions, |_, diagnostics| {
            let mut complaints: BTreeMap<usize, BTreeSet<String>> = BTreeMap::new();
            for (diagnostic, text) in errors(diagnostics).filter(|(_, text)| !is_about_presence(text)) {
                if let Some(index) = by_path.get(&diagnostic.path).copied().or_else(|| answers::word_in(&text)) {
                    complaints.entry(index).or_default().insert(text);
                }
            }
            // A second complaint means a choice of forms, such as `None` or an address, which no list covers.
            let alone = complaints.into_iter().filter(|(_, texts)| texts.len() == 1);
            let alone = alone.filter_map(|(index, mut texts)| Some((index, texts.pop_first()?)));
            // Of a map, a complaint that does not quote the value may be about the key.
            let is_about_value = |(index, text): &(usize, String)| {
                questions.get(*index).is_some_and(|it| !it.node.collections.contains(&Collection::Map))
                    || answers::word_in(text) == Some(*index)
            };
            alone.filter(is_about_value).filter_map(|(index, text)| Some((index, answers::listed(&text)?))).collect()
        });
        let lists = outcome.answers.into_iter().map(|(index, listed)| (questions[index].node, listed));
        for (node, listed) in self.confirmed(lists.collect()) {
            self.facts.at(&node.path).values = listed.values;
        }
    }

    /// Drops each list without quotes that has a word which the provider does not take as a value.
    fn confirmed(&mut self, mut lists: Vec<(&'s Node, Listed)>) -> Vec<(&'s Node, Listed)> {
        for position in 0.. {
            let is_open = |listed: &Listed| !listed.is_quoted && position < listed.values.len();
            let open: Vec<_> = lists.iter().filter(|(_, listed)| is_open(listed)).collect();
            if open.is_empty() {
                break;
            }
            let questions: Vec<_> = (open.iter())
                .map(|(node, listed)| Question { node, value: node.holding(listed.values[position].as_str().into()) })
                .collect();
            let outcome = self.settle(&questions, |asked, diagnostics| {
                let repeated: Vec<_> = errors(diagnostics).filter_map(|(_, text)| answers::listed(&text)).collect();
                asked.iter().filter(|&&index| repeated.contains(&open[index].1)).map(|&index| (index, ())).collect()
            });
            let passed: HashSet<_> = outcome.accepted.iter().map(|&index| &questions[index].node.path).collect();
            lists.retain(|(node, listed)| !is_open(listed) || passed.contains(&node.path));
        }
        lists
    }

    pub fn one_item_limits(&mut self) {
        let is_open =
            |node: &Node| node.is_input && node.is_list() && !node.has_one_item && !matches!(node.leaf, Leaf::Other);
        let mut questions = self.questions(is_open, |node, _| node.two_items());
        // The SDK does not look inside a list that is too long, so each depth has its own calls.
        for level in questions.chunk_by_mut(|a, b| a.node.depth == b.node.depth) {
            let level = &*level;
            let outcome = self.settle(level, |asked, diagnostics| {
                let limits = errors(diagnostics).filter(|(_, text)| answers::is_one_item_limit(text));
                limits.filter_map(|(diagnostic, _)| Some((meant_by(diagnostic, level, asked)?, ()))).collect()
            });
            outcome.answers.keys().for_each(|&index| self.facts.at(&level[index].node.path).one_item = true);
        }
    }

    /// `is_deprecated` says that the entity as a whole lacks its text.
    pub fn deprecations(&mut self, is_deprecated: bool) {
        let questions = self.questions(|node| node.is_input && node.lacks_deprecation_text, |_, _| tree::unknown());
        let (top_level, nested): (Vec<_>, Vec<_>) = questions.iter().partition(|question| question.node.depth == 1);
        if is_deprecated || !top_level.is_empty() {
            let Ok(diagnostics) = self.session.validate(self.subject, &self.config(&[])) else { return };
            let text_at = |path: &str| deprecation_texts(&diagnostics, |at| at == path).into_iter().next();
            self.facts.deprecation = text_at("").filter(|_| is_deprecated);
            for question in &top_level {
                if let Some(text) = text_at(&question.node.path) {
                    self.facts.at(&question.node.path).deprecation = Some(text);
                }
            }
        }
        // The Framework warns only of a known value, and inside a set a warning does not say what it is about.
        for node in top_level.iter().chain(&nested).map(|question| question.node) {
            let text_of = |path: &str| self.facts.properties.get(path)?.deprecation.as_ref();
            if text_of(&node.path).is_some() {
                continue;
            }
            let question = Question { node, value: node.sample(Sample::First) };
            let Ok(diagnostics) = self.session.validate(self.subject, &self.config(&[&question])) else { continue };
            let exact = deprecation_texts(&diagnostics, |at| at == node.path);
            let mut around = deprecation_texts(&diagnostics, |at| !at.is_empty() && is_within(&node.path, at));
            let ancestors = node.path.match_indices('.').map(|(end, _)| &node.path[..end]);
            around.retain(|text| !ancestors.clone().any(|ancestor| text_of(ancestor) == Some(text)));
            if let Some(text) = exact.into_iter().next().or(around.pop_first().filter(|_| around.is_empty())) {
                self.facts.at(&node.path).deprecation = Some(text);
            }
        }
    }

    fn questions(&self, wanted: impl Fn(&Node) -> bool, value: impl Fn(&Node, usize) -> Value) -> Vec<Question<'s>> {
        let all = tree::flatten(self.nodes);
        let is_sdk = self.nodes.iter().any(|node| node.path == "id" && node.is_input && !node.is_required);
        let affordable = if is_sdk { MAX_QUESTIONS } else { FRAMEWORK_PROPERTY_QUESTIONS / all.len().max(1) };
        let nodes = all.into_iter().filter(|node| wanted(node)).take(affordable.min(MAX_QUESTIONS));
        nodes.enumerate().map(|(index, node)| Question { node, value: value(node, index) }).collect()
    }

    /// Asks all the questions in one call, then again those whose answer may have been hidden.
    ///
    /// `read` gets the indexes that a call asked and its diagnostics, and gives the answers in them.
    fn settle<T>(
        &mut self,
        questions: &[Question],
        mut read: impl FnMut(&[usize], &[Diagnostic]) -> Vec<(usize, T)>,
    ) -> Outcome<T> {
        let mut outcome = Outcome { answers: BTreeMap::new(), accepted: Vec::new() };
        let mut groups = vec![(0..questions.len()).collect::<Vec<_>>()];
        while let Some(mut group) = groups.pop().filter(|group| !group.is_empty()) {
            let asked: Vec<_> = group.iter().map(|&index| &questions[index]).collect();
            let diagnostics = match self.session.validate(self.subject, &self.config(&asked)) {
                Ok(diagnostics) => diagnostics,
                Err(Silence::Crashed | Silence::Refused) => {
                    if group.len() > 1 {
                        groups.extend([group.split_off(group.len() / 2), group]);
                    }
                    continue;
                }
                Err(Silence::Hung | Silence::Spent | Silence::Over(_)) => {
                    // Which of a block's faults the Framework names first is left to chance, so an unfinished
                    // round of nested answers would differ from run to run.
                    outcome.answers.retain(|&index, _| questions[index].node.depth == 1);
                    break;
                }
            };
            let found = read(&group, &diagnostics).into_iter().filter(|(index, _)| group.contains(index));
            outcome.answers.extend(found);
            let is_alone = group.len() == 1;
            group.retain(|index| !outcome.answers.contains_key(index));

            let places = |hides: &dyn Fn(&Diagnostic, &str) -> bool| -> Vec<&str> {
                errors(&diagnostics).filter(|(it, text)| hides(it, text)).map(|(it, _)| it.path.as_str()).collect()
            };
            let is_below = |places: &[&str], index: &usize| {
                places.iter().any(|place| is_within(&questions[*index].node.path, place))
            };
            // The Framework stops reading a block at its first value of the wrong type.
            let stops = places(&|_, text| {
                answers::not_whole(text).or(answers::too_great(text).map(|(index, _)| index)).is_some()
            });
            let stops: Vec<_> = stops.into_iter().filter_map(|place| place.split('.').next()).collect();
            let has_news = asked.len() > group.len();
            let (again, group): (Vec<_>, Vec<_>) = group.into_iter().partition(|it| has_news && is_below(&stops, it));
            let unclear = places(&|diagnostic, text| {
                let is_vague =
                    answers::is_one_item_limit(text) && asked.iter().all(|it| it.node.path != diagnostic.path);
                answers::is_conflict(text) || is_vague
            });
            let (apart, accepted): (Vec<_>, Vec<_>) = group.into_iter().partition(|index| is_below(&unclear, index));
            outcome.accepted.extend(accepted);
            if !is_alone {
                groups.extend(branches(questions, &apart));
            }
            groups.extend(Some(again).filter(|again| !again.is_empty()));
        }
        outcome
    }

    /// A configuration with the questions' values.
    ///
    /// Other top-level inputs are unknown, which silences conflicts. Inside a block they are left out, since the SDK
    /// skips a block that holds an unknown.
    fn config(&self, questions: &[&Question]) -> Value {
        fn value(node: &Node, values: &HashMap<&str, &Value>, parents: &HashSet<&str>) -> Value {
            match values.get(node.path.as_str()) {
                Some(&value) => value.clone(),
                None if parents.contains(node.path.as_str()) => node.holding_object(|it| value(it, values, parents)),
                None if node.depth == 1 && node.is_input && !node.is_sdk_extra() => tree::unknown(),
                None => node.absent(),
            }
        }
        let values = questions.iter().map(|it| (it.node.path.as_str(), &it.value)).collect();
        let paths = questions.iter().map(|it| it.node.path.as_str());
        let parents = paths.flat_map(|path| path.match_indices('.').map(|(end, _)| &path[..end])).collect();
        tree::object(self.nodes, |node| value(node, &values, &parents))
    }
}

/// Each error with all its text.
fn errors(diagnostics: &[Diagnostic]) -> impl Iterator<Item = (&Diagnostic, String)> {
    diagnostics.iter().filter(|it| it.is_error).map(|it| (it, format!("{}\n{}", it.summary, it.detail)))
}

/// Whether a complaint is about which properties are set together, and not about a value.
fn is_about_presence(text: &str) -> bool {
    answers::is_conflict(text) || text.starts_with("Invalid Attribute Combination")
}

/// The question that a complaint without a marker is about, if only one can be meant.
fn meant_by(diagnostic: &Diagnostic, questions: &[Question], asked: &[usize]) -> Option<usize> {
    let mut meant = asked.iter().filter(|&&index| is_within(&questions[index].node.path, &diagnostic.path));
    meant.next().copied().filter(|_| meant.next().is_none())
}

/// Splits a group of questions where their paths first part.
fn branches(questions: &[Question], group: &[usize]) -> Vec<Vec<usize>> {
    let step = |index: usize, depth: usize| questions[index].node.path.split('.').nth(depth);
    let deepest = group.iter().map(|&index| questions[index].node.depth).max().unwrap_or(0);
    let parting = (0..deepest).find(|&depth| group.iter().any(|&index| step(index, depth) != step(group[0], depth)));
    let mut branches: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    group.iter().for_each(|&index| branches.entry(step(index, parting.unwrap_or(0))).or_default().push(index));
    branches.into_values().collect()
}

/// The texts of the deprecation warnings at the paths that `is_at` picks.
fn deprecation_texts(diagnostics: &[Diagnostic], is_at: impl Fn(&str) -> bool) -> BTreeSet<String> {
    let warnings = diagnostics.iter().filter(|it| !it.is_error && it.summary.to_lowercase().contains("deprecated"));
    warnings.filter(|it| is_at(&it.path)).map(|it| it.detail.trim().to_owned()).filter(|it| !it.is_empty()).collect()
}
