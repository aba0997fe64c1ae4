//! The random life of one resource. Many live side by side in one configuration, and share a schedule.

use std::collections::BTreeMap;

use heck::ToLowerCamelCase;
use serde_json::{Value, json};

use crate::dice::Dice;
use crate::shape::{Field, Presence, Shape};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Command {
    Up,
    /// An `up` in which some creates and updates fail.
    FailingUp,
    /// A refresh, after some objects have changed or gone.
    Refresh,
    Destroy,
}

pub fn schedule(batch: usize) -> Vec<Command> {
    let mut middle = [Command::Up, Command::Refresh, Command::Up, Command::FailingUp];
    if batch > 0 {
        Dice::new(&format!("batch {batch}")).shuffle(&mut middle);
    }
    [&[Command::Up], &middle[..], &[Command::Up, Command::Destroy]].concat()
}

/// What is done to one resource for one command.
#[derive(Clone, Default)]
pub struct Step {
    /// None while the resource is not in the configuration.
    pub config: Option<Value>,
    pub ignored: Vec<IgnoredPath>,
    pub mishap: Option<Mishap>,
}

#[derive(Clone, Debug)]
pub enum Mishap {
    /// `refused` or `halfway`.
    Fault(&'static str),
    /// New values of attributes.
    Drift(Value),
    Gone,
}

#[derive(Clone, Default)]
pub struct IgnoredPath {
    pub terraform: String,
    pub pulumi: String,
}

impl IgnoredPath {
    /// The attribute that this path leads into, unless it ends there.
    pub fn enters(&self) -> Option<&str> {
        Some(self.terraform.split_once(['.', '['])?.0)
    }

    /// Whether that attribute, which the provider logs unless it is null, lacks an object that the path goes through.
    pub fn breaks_off_in(&self, attribute: Option<&String>) -> bool {
        let mut keys = self.terraform.split("[\"").skip(1).filter_map(|rest| Some(rest.split_once("\"].")?.0));
        attribute.is_none_or(|text| keys.any(|key| !text.contains(&format!("\"{key}\": "))))
    }
}

pub struct Sequence<'a> {
    /// The resource's name, and its key in the backend.
    pub key: String,
    pub kind: &'a str,
    pub shape: &'a Shape,
    pub steps: Vec<Step>,
}

impl<'a> Sequence<'a> {
    pub fn new(number: usize, shapes: &'a BTreeMap<String, Shape>, schedule: &[Command]) -> Self {
        let key = format!("s{number}");
        let dice = &mut Dice::new(&key);
        let (kind, shape) = shapes.iter().cycle().nth(number % shapes.len()).unwrap();
        let mut config = shape.generate(dice);
        let ignorable: Vec<_> = (0..dice.pick([0, 0, 2, 4])).map(|_| ignored_path(shape, &config, dice)).collect();

        let mut steps: Vec<Step> = Vec::new();
        for &command in schedule {
            let mut step = Step { mishap: None, ..steps.last().cloned().unwrap_or_default() };
            if let Command::Up | Command::FailingUp = command {
                for _ in 0..dice.pick([0, 1, 1, 2, 4]) {
                    shape.edit(&mut config, dice);
                }
                config["key"] = json!(key);
                step.ignored = ignorable.iter().filter(|_| !dice.one_in(4)).cloned().collect();
                // After a failure, Pulumi's engine deletes nothing that has left the program.
                let may_leave = command == Command::Up || step.config.is_none();
                step.config = (!(may_leave && dice.one_in(8))).then(|| config.clone());
            }
            step.mishap = match command {
                Command::FailingUp if dice.one_in(2) => Some(Mishap::Fault(dice.pick(["refused", "halfway"]))),
                Command::Refresh if dice.one_in(8) => Some(Mishap::Gone),
                Command::Refresh if !dice.one_in(3) => Some(Mishap::Drift(drift(shape, dice))),
                _ => None,
            };
            steps.push(step);
        }
        Self { key, kind, shape, steps }
    }
}

/// A path to something in this configuration. It never enters a set, which Terraform would refuse.
fn ignored_path(root: &Shape, config: &Value, dice: &mut Dice) -> IgnoredPath {
    let (mut path, mut pointer, mut shape) = (IgnoredPath::default(), String::new(), root);
    loop {
        let Some(value) = config.pointer(&pointer).filter(|value| !value.is_null()) else { return path };
        let (step, terraform, pulumi, inner) = match shape {
            Shape::Object(fields) => {
                let is_input = |field: &Field| field.presence != Presence::Computed && !field.write_only;
                let (name, field) = dice.pick(fields.iter().filter(|(name, field)| *name != "key" && is_input(field)));
                let dot = if pointer.is_empty() { "" } else { "." };
                (name.clone(), format!("{dot}{name}"), format!("{dot}{}", name.to_lower_camel_case()), &field.shape)
            }
            Shape::List(element) if !value[0].is_null() => ("0".into(), "[0]".into(), "[0]".into(), &**element),
            // Terraform keeps these in an object, and for a path to one of its keys ignores them all.
            Shape::Map(element) if element.has(&|field| matches!(field.shape, Shape::Dynamic)) => return path,
            // The state has the path in clear, so it must not name a secret key.
            Shape::Map(element) if *value != json!({}) && !element.has_secret_keys() => {
                let key = dice.pick(value.as_object().unwrap().keys());
                (key.clone(), format!("[{key:?}]"), format!("[{key:?}]"), &**element)
            }
            _ => return path,
        };
        path.terraform += &terraform;
        path.pulumi += &pulumi;
        (pointer, shape) = (format!("{pointer}/{step}"), inner);
        if dice.one_in(3) {
            return path;
        }
    }
}

fn drift(shape: &Shape, dice: &mut Dice) -> Value {
    // No backend holds a write-only value, and JSON cannot give the types of a dynamic value's neighbours.
    let is_awkward = |field: &Field| field.write_only || matches!(field.shape, Shape::Dynamic);
    let fields = shape.fields().iter().filter(|(name, field)| {
        !["key", "id", "timeouts"].contains(&name.as_str()) && !field.write_only && !field.shape.has(&is_awkward)
    });
    let change = |_| {
        let (name, field) = dice.pick(fields.clone());
        let is_computed = field.presence == Presence::Computed;
        (name.clone(), if is_computed { field.shape.generate(dice) } else { field.generate(dice) })
    };
    (0..2).map(change).collect()
}
