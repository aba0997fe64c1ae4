//! Random sequences of configurations must make the same calls, and leave the same objects, as they do in Terraform.
//!
//! `ORACLE_SEQUENCES=17,240` runs just those sequences. `ORACLE_PLUGIN=FOLDER` judges the plugin in that folder.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::ops::Range;
use std::{env, fs};

use serde_json::Value;

use crate::curio::{self, Call, Effect};
use crate::sequence::{Sequence, Step, schedule};
use crate::shape::Shape;
use crate::support::engine::Plugin;
use crate::tools::{Batch, Round};

/// How many sequences share a configuration. Both tools slow down on a larger state.
const BATCH_SIZE: usize = 100;

fn shapes() -> BTreeMap<String, Shape> {
    let schema: Value = serde_json::from_slice(&fs::read(curio::schema_file()).unwrap()).unwrap();
    let provider = schema["provider_schemas"].as_object().unwrap().values().next().unwrap();
    let resources = provider["resource_schemas"].as_object().unwrap();
    resources.iter().map(|(name, schema)| (name.clone(), Shape::of_resource(schema))).collect()
}

/// Whether this part of a call must be equal in both tools.
fn is_comparable(part: &str, call: &Call, effect: &Effect, step: &Step) -> bool {
    // To delete what it replaces, Terraform sends the private data and identity of its plan for the new object.
    let is_replaced = call["action"] == "delete" && effect.calls.len() > 1;
    match part {
        "private" | "identity" => !is_replaced,
        // Terraform applies `ignore_changes` only while planning, but Pulumi's engine before any plugin sees the inputs.
        _ if part.starts_with("config.") => step.ignored.is_empty() || part.ends_with("_wo"),
        _ => true,
    }
}

struct Difference {
    what: String,
    theirs: String,
    ours: String,
}

fn differences(theirs: &Effect, ours: &Effect, step: &Step) -> Vec<Difference> {
    let difference = |what: String, theirs: Option<&String>, ours: Option<&String>| {
        let [theirs, ours] = [theirs, ours].map(|text| text.map_or("none", |text| text.trim_end()).to_owned());
        Difference { what, theirs, ours }
    };
    if theirs.actions() != ours.actions() {
        let [theirs, ours] = [theirs, ours].map(|effect| format!("{:?}", effect.actions()));
        return vec![Difference { what: "calls".into(), theirs, ours }];
    }
    let mut found = Vec::new();
    for (their_call, our_call) in theirs.calls.iter().zip(&ours.calls) {
        for part in their_call.keys().chain(our_call.keys()).collect::<BTreeSet<_>>() {
            if their_call.get(part) != our_call.get(part) && is_comparable(part, their_call, theirs, step) {
                let what = format!("{} {part}", their_call["action"]);
                found.push(difference(what, their_call.get(part), our_call.get(part)));
            }
        }
    }
    if found.is_empty() && theirs.object != ours.object {
        found.push(difference("object".into(), theirs.object.as_ref(), ours.object.as_ref()));
    }
    found
}

/// Terraform takes an ignored value from the configuration for a replacement, and for an object that is new in an update.
/// Pulumi's engine has overwritten every ignored path below the top level by then, and no plugin gets to see what was there.
fn is_the_engines_doing(difference: &Difference, step: &Step, theirs: &Effect) -> bool {
    let Some((part, attribute)) = difference.what.split_once('.') else { return false };
    let mut paths = step.ignored.iter().filter(|path| path.enters() == Some(attribute));
    match part {
        "create planned" | "create config" => paths.next().is_some(),
        "update planned" => paths.any(|path| path.breaks_off_in(theirs.calls[0].get(&format!("prior.{attribute}")))),
        _ => false,
    }
}

enum Verdict {
    Agrees,
    /// It agreed until [the engine made it differ](is_the_engines_doing).
    CutShort,
    /// The first step that differs, and those that led there.
    Differs(String),
}

fn judge(sequence: &Sequence, batch: &Batch, theirs: &[Round], ours: &[Round]) -> Verdict {
    let (mut history, mut was_deployed) = (String::new(), false);
    for (index, step) in sequence.steps.iter().enumerate() {
        let (theirs, ours) = (&theirs[index].effects[&sequence.key], &ours[index].effects[&sequence.key]);
        let resource = sequence.pulumi_resource(index).unwrap_or_default();
        let command = batch.schedule[index];
        writeln!(history, "  {index}. {command:?} {:?} -> {:?}: {resource}", step.mishap, theirs.actions()).unwrap();
        let found = differences(theirs, ours, step);
        if found.is_empty() {
            was_deployed = step.config.is_some();
            continue;
        }
        if was_deployed && found.iter().all(|difference| is_the_engines_doing(difference, step, theirs)) {
            return Verdict::CutShort;
        }
        let mut report = format!("{} ({}) differs in step {index}:\n", sequence.key, sequence.kind);
        for Difference { what, theirs, ours } in found {
            writeln!(report, "  {what}\n    Terraform: {theirs}\n    plugin:    {ours}").unwrap();
        }
        return Verdict::Differs(report + &history);
    }
    Verdict::Agrees
}

/// Returns how often Terraform made each series of calls in one step, such as `delete create`.
fn assert_agreement(numbers: Range<usize>) -> BTreeMap<String, usize> {
    let numbers: Vec<usize> = match env::var("ORACLE_SEQUENCES") {
        Ok(list) => list.split(',').map(|number| number.parse().unwrap()).collect(),
        Err(_) => numbers.collect(),
    };
    let other = env::var_os("ORACLE_PLUGIN");
    let other = other.map(|folder| Plugin { name: "curio".into(), version: "0.1.0".into(), folder: folder.into() });
    let shapes = shapes();
    let (mut tally, mut differing, mut cut_short, mut bad_commands) = (BTreeMap::new(), Vec::new(), 0, 0);
    for numbers in numbers.chunk_by(|one, next| one / BATCH_SIZE == next / BATCH_SIZE) {
        let schedule = schedule(numbers[0] / BATCH_SIZE);
        let sequences = numbers.iter().map(|&number| Sequence::new(number, &shapes, &schedule)).collect();
        let batch = Batch { schedule, sequences };
        let theirs = batch.through_terraform();
        let ours = batch.through_pulumi(other.as_ref().unwrap_or_else(|| curio::plugin()));
        for (step, (theirs, ours)) in theirs.iter().zip(&ours).enumerate() {
            if theirs.succeeded != ours.succeeded {
                let said = ours.output.rsplit("Diagnostics:").next().unwrap();
                println!("In step {step} from s{} on, only one tool failed. Pulumi said: {said}", numbers[0]);
                bad_commands += 1;
            }
            if !ours.leaks.is_empty() {
                println!(
                    "After step {step} from s{} on, the state has secrets in clear: {:#?}",
                    numbers[0], ours.leaks
                );
                bad_commands += 1;
            }
            for effect in theirs.effects.values() {
                *tally.entry(effect.actions().join(" ")).or_default() += 1;
            }
        }
        for sequence in &batch.sequences {
            match judge(sequence, &batch, &theirs, &ours) {
                Verdict::Agrees => {}
                Verdict::CutShort => cut_short += 1,
                Verdict::Differs(report) => {
                    println!("{report}");
                    differing.push(sequence.key.clone());
                }
            }
        }
        let (last, differing) = (numbers.last().unwrap(), differing.len());
        println!("Up to s{last}, {differing} differ and {cut_short} are cut short. Terraform's calls: {tally:?}");
    }
    assert!(differing.is_empty(), "{} of {} sequences differ: {differing:?}", differing.len(), numbers.len());
    assert_eq!(bad_commands, 0, "commands that failed in only one tool, or stored a secret in clear");
    tally
}

#[test]
#[ignore = "needs toolchains"]
fn random_sequences_do_what_they_do_in_terraform() {
    let tally = assert_agreement(0..70);
    if env::var_os("ORACLE_SEQUENCES").is_none() {
        assert_eq!(Vec::from_iter(tally.keys()), ["", "create", "delete", "delete create", "update"]);
    }
}

mod extended {
    #[test]
    #[ignore = "takes about ten minutes"]
    fn two_thousand_sequences_do_what_they_do_in_terraform() {
        super::assert_agreement(0..2000);
    }
}
