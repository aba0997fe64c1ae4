//! Questions to the provider's planning. Without being configured, a provider may well panic on them.

use std::collections::BTreeMap;

use rmpv::Value;

use super::session::Session;
use super::tree::{self, Collection, Leaf, Node, Sample, is_within};
use super::wire::Plan;
use crate::terraform::facts::EntityFacts;

/// Deeper blocks are left out of a plan: a schema that nests itself would make every plan slow.
const MAX_DEPTH: usize = 6;
/// The least integer that a float cannot hold.
const BEYOND_FLOAT: i64 = (1 << 53) + 1;
const MAX_DEFAULT_BYTES: usize = 200;

pub type Defaults = BTreeMap<String, serde_json::Value>;

pub struct Planning<'s, 'a> {
    pub session: &'s mut Session<'a>,
    pub resource: &'s str,
    pub nodes: &'s [Node],
    pub facts: &'s mut EntityFacts,
}

impl<'s> Planning<'s, '_> {
    /// Learns what replaces the resource and which outputs are integers.
    ///
    /// Returns what may be defaults.
    pub fn all(&mut self) -> Defaults {
        let created = self.create_with_defaults(Sample::First);
        let defaults = created.as_ref().map(|plan| self.defaults_in(plan)).unwrap_or_default();
        let is_legacy = created.map(|plan| plan.is_legacy);
        // A plan that failed does not say what the resource is written with. Only the SDK adds an optional `id`.
        if is_legacy
            .unwrap_or_else(|| self.nodes.iter().any(|node| node.name == "id" && node.is_input && !node.is_required))
        {
            let sets = self.replacements_on_create();
            self.integers_in_state();
            sets.into_iter().for_each(|set| self.replacements_in_set(set, set, &defaults));
        } else {
            self.replacements_on_update();
        }
        defaults
    }

    /// Keeps those of `defaults` that come again with other inputs. The session must have been restarted.
    pub fn confirm(&mut self, defaults: &Defaults) {
        let again = self.create_with_defaults(Sample::Second).map(|plan| self.defaults_in(&plan)).unwrap_or_default();
        for (path, value) in again.into_iter().filter(|(path, value)| defaults.get(path) == Some(value)) {
            self.facts.at(&path).default = Some(value);
        }
    }

    /// Plans with the required inputs and one element in each block, or else with only the required blocks.
    fn create_with_defaults(&mut self, sample: Sample) -> Option<Plan> {
        fn value(node: &Node, sample: Sample, all_blocks: bool) -> Value {
            match node.is_object() {
                true if node.is_plannable() && (all_blocks || node.is_required) => {
                    node.holding_object(|child| value(child, sample, all_blocks))
                }
                false if node.is_required => node.sample(sample),
                _ => node.absent(),
            }
        }
        let config = |all_blocks| tree::object(self.nodes, |node| value(node, sample, all_blocks));
        let (full, least) = (config(true), config(false));
        self.create(&full).or_else(|| if least == full { None } else { self.create(&least) })
    }

    fn defaults_in(&self, plan: &Plan) -> Defaults {
        let mut defaults = Defaults::new();
        let mut sets = Vec::new();
        tree::walk(self.nodes, &plan.state, &mut |node, value| {
            if node.collections.contains(&Collection::Set) {
                sets.push(&node.path);
            }
            if !node.is_plannable() || node.is_required || node.is_sensitive || !node.collections.is_empty() {
                return;
            }
            let Some(default) = scalar(value) else { return };
            // The SDK fills what was left out of a set's element with zeros.
            let is_zero = default == false || default == 0;
            if !(is_zero && plan.is_legacy && sets.iter().any(|set| is_within(&node.path, set))) {
                defaults.insert(node.path.clone(), default);
            }
        });
        defaults
    }

    /// The SDK names, even in the plan of a new resource, each input that is set and would replace it.
    ///
    /// Its paths stop at a set. Returns the sets of objects that it named, since the cause may be inside them.
    fn replacements_on_create(&mut self) -> Vec<&'s Node> {
        for depth in 1..=self.depth() {
            let config = self.down_to(depth, |_| tree::unknown(), Node::absent);
            let plan = self.create(&config);
            self.mark(plan, |node| node.depth == depth);
        }
        // A provider may ignore the change to an unknown value. A block's mark here can be that of something in it.
        let sample = |node: &Node| node.sample(Sample::First);
        let plan = self.create(&self.down_to(MAX_DEPTH, sample, sample));
        let is_named = |node: &Node| plan.as_ref().is_some_and(|plan| plan.replaces.contains(&node.path));
        let mut sets = tree::flatten(self.nodes);
        sets.retain(|node| node.is_object() && node.collections.contains(&Collection::Set) && is_named(node));
        self.mark(plan, |node| !node.is_object());
        sets
    }

    /// Changes one input at a time of `object`, which is the only element of `set` or lies within it.
    fn replacements_in_set(&mut self, set: &Node, object: &Node, defaults: &Defaults) {
        fn only(nodes: &[Node], path: &str, value: &Value) -> Value {
            tree::object(nodes, |node| match is_within(path, &node.path) {
                true if node.path == path => value.clone(),
                true => node.holding(only(node.children(), path, value)),
                false if node.path == "id" => node.sample(Sample::First),
                false => node.absent(),
            })
        }
        let mut replaces = |node: &&Node| {
            let values = match node.is_object() {
                true => [node.absent(), node.holding_object(Node::absent)],
                false => [node.sample(Sample::First), node.sample(Sample::Second)],
            };
            let [prior, config] = values.map(|value| only(self.nodes, &node.path, &value));
            self.update(&prior, &config).is_some_and(|plan| plan.replaces.contains(&set.path))
        };
        let inputs = || object.children().iter().filter(|node| node.is_plannable());
        let causes: Vec<_> = inputs().filter(|node| replaces(node)).collect();
        // A changed element is one removed and one added, with a zero or a default for what was left out. If such an
        // input is a cause, any change to an element replaces the resource. Its own plain inputs are marked for that,
        // and nothing can be learnt of what lies deeper.
        let is_never_unset = |node: &Node| {
            defaults.contains_key(&node.path)
                || node.collections.is_empty() && matches!(node.leaf, Leaf::Bool | Leaf::Number)
        };
        if causes.len() > 1 && causes.len() == inputs().count() && inputs().any(is_never_unset) {
            let own = causes.iter().filter(|node| object.path == set.path && !node.is_object());
            own.for_each(|node| self.facts.at(&node.path).replaces = true);
            return;
        }
        causes.iter().for_each(|node| self.facts.at(&node.path).replaces = true);
        inputs().filter(|node| node.is_object()).for_each(|node| self.replacements_in_set(set, node, defaults));
    }

    /// The Framework names them only in an update. A made-up string may be refused, and then an unknown is tried.
    fn replacements_on_update(&mut self) {
        let (first, second) = (|node: &Node| node.sample(Sample::First), |node: &Node| node.sample(Sample::Second));
        for depth in 1..=self.depth() {
            let plan =
                self.update(&self.down_to(depth, first, first), &self.down_to(depth, second, first)).or_else(|| {
                    let prior = self.down_to(depth, Node::absent, Node::absent);
                    self.update(&prior, &self.down_to(depth, |_| tree::unknown(), Node::absent))
                });
            self.mark(plan, |node| node.depth == depth);
        }
    }

    /// The SDK passes a prior state through its own types, where a float loses the last digit that an integer keeps.
    fn integers_in_state(&mut self) {
        fn value(node: &Node, with_outputs: bool) -> Value {
            match node.leaf {
                Leaf::String if node.path == "id" && with_outputs => node.sample(Sample::First),
                _ if node.depth > MAX_DEPTH || node.is_sdk_extra() || node.is_write_only => node.absent(),
                _ if !node.is_input && !with_outputs => node.absent(),
                Leaf::Number => node.holding(BEYOND_FLOAT.into()),
                Leaf::Object(_) => node.holding_object(|child| value(child, with_outputs)),
                Leaf::Bool | Leaf::String | Leaf::Other if node.is_required => node.sample(Sample::First),
                Leaf::Bool | Leaf::String | Leaf::Other => node.absent(),
            }
        }
        let is_open = |node: &Node| matches!(node.leaf, Leaf::Number) && self.facts.lacks_number_type(&node.path);
        let mut changeable = self.nodes.iter().filter(|node| node.is_plannable() && node.collections.is_empty());
        let changed = changeable.find(|node| matches!(node.leaf, Leaf::String | Leaf::Bool));
        let Some(changed) = changed.filter(|_| tree::flatten(self.nodes).into_iter().any(is_open)) else {
            return;
        };
        let with = |sample, with_outputs| {
            tree::object(
                self.nodes,
                |it| if it.name == changed.name { it.sample(sample) } else { value(it, with_outputs) },
            )
        };
        let prior = with(Sample::First, true);
        let plan = self.plan(&prior, &with(Sample::Second, true), &with(Sample::Second, false));
        // A plan without a change is the prior state untouched, and would make every number look like an integer.
        let has_changed = |plan: &Plan| plan.state[changed.name.as_str()] != prior[changed.name.as_str()];
        let Some(plan) = plan.filter(|plan| plan.is_legacy && has_changed(plan)) else { return };
        tree::walk(self.nodes, &plan.state, &mut |node, value| match value.as_f64() {
            _ if !self.facts.lacks_number_type(&node.path) => {}
            _ if value.as_i64() == Some(BEYOND_FLOAT) => self.facts.at(&node.path).integer = true,
            Some(rounded) if rounded == BEYOND_FLOAT as f64 => self.facts.at(&node.path).fraction = true,
            _ => {}
        });
    }

    /// The depth of the deepest input.
    fn depth(&self) -> usize {
        let inputs = tree::flatten(self.nodes).into_iter().filter(|node| node.is_plannable());
        inputs.map(|node| node.depth).max().unwrap_or(0)
    }

    /// A configuration with one element in each block above `depth`. `at` gives the inputs at that depth, and `above`
    /// the others.
    fn down_to(&self, depth: usize, at: fn(&Node) -> Value, above: fn(&Node) -> Value) -> Value {
        fn value(node: &Node, depth: usize, at: fn(&Node) -> Value, above: fn(&Node) -> Value) -> Value {
            match node.is_plannable() {
                false => node.absent(),
                true if node.depth == depth => at(node),
                true if node.is_object() => node.holding_object(|child| value(child, depth, at, above)),
                true => above(node),
            }
        }
        tree::object(self.nodes, |node| value(node, depth, at, above))
    }

    /// Records the inputs that `plan` names as causes of replacement, among those that it was `about`.
    fn mark(&mut self, plan: Option<Plan>, about: impl Fn(&Node) -> bool) {
        let Some(plan) = plan else { return };
        for node in tree::flatten(self.nodes) {
            if node.is_plannable() && about(node) && plan.replaces.contains(&node.path) {
                self.facts.at(&node.path).replaces = true;
            }
        }
    }

    fn create(&mut self, config: &Value) -> Option<Plan> {
        self.plan(&Value::Nil, config, config)
    }

    fn update(&mut self, prior: &Value, config: &Value) -> Option<Plan> {
        self.plan(prior, config, config)
    }

    fn plan(&mut self, prior: &Value, proposed: &Value, config: &Value) -> Option<Plan> {
        self.session.plan(self.resource, prior, proposed, config).ok().filter(|plan| !plan.failed)
    }
}

impl Node {
    fn is_plannable(&self) -> bool {
        self.is_input && !self.is_write_only && !self.is_sdk_extra() && self.depth <= MAX_DEPTH
    }
}

/// A planned value as a default: known, short, and not the time of asking.
fn scalar(value: &Value) -> Option<serde_json::Value> {
    match value {
        Value::Boolean(value) => Some((*value).into()),
        Value::Integer(value) => value.as_i64().map(Into::into),
        Value::F64(value) => serde_json::Number::from_f64(*value).map(Into::into),
        Value::String(text) => {
            let text = text.as_str().filter(|text| (1..=MAX_DEFAULT_BYTES).contains(&text.len()))?;
            (!super::answers::has_time_of_day(text)).then(|| text.into())
        }
        _ => None,
    }
}
