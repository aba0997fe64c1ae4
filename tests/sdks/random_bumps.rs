//! Random bumps whose new names collide with published ones: where `regenerate` reports no break, the language's own
//! listing of the new SDK has every line of the old one's.
//!
//! One package holds many independent families of resources and data sources, so that a compiler runs only twice.
//! `TFBRIDGE_SEED` tries other bumps than the usual ones.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::fs;

use serde_json::{Value, json};

use crate::dice::Dice;
use crate::language::Language;
use crate::outline;
use crate::repo::{Recipe, Repo, copy_tree, run, scratch, tfbridge};

const FAMILIES: usize = 30;

/// What the languages append to a name, so that a block `rim_array` meets the array of the block `rim`.
const ENDINGS: [&str; 11] =
    ["s", "_array", "_args", "_output", "_input", "_map", "_ptr", "_state", "_result", "_type", "_value"];
/// Words that a language reserves, and pairs that are one name in some language.
const TRAPS: [&str; 14] = [
    "opts",
    "opts_",
    "get",
    "get_value",
    "element_type",
    "get_element_type",
    "elem",
    "from",
    "from_",
    "ETag",
    "e_tag",
    "ssl_mode",
    "ssl-mode",
    "builder",
];
const TYPES: [&str; 4] = ["string", "number", "bool", r#"["list","string"]"#];
const FLAGS: [&str; 5] = ["", "", "optional computed", "computed", "required"];
const BLOCKS: [&str; 5] = ["block:one", "block:list", "block:list", "block:single", "block:map"];

/// An attribute or a block; or a resource, a data source or a function, whose key is then its line in an outline.
#[derive(Clone, Default)]
struct Node {
    /// What follows its name in an outline.
    kind: String,
    members: BTreeMap<String, Node>,
}

/// Resources, data sources and functions whose names have the same first word. The last family is the provider's settings.
type Family = BTreeMap<String, Node>;

fn first_word(family: usize) -> String {
    format!("k{family}x")
}

/// Mostly a name that is built on one of the `known`.
fn name_near<'a>(dice: &mut Dice, known: impl Iterator<Item = &'a String>) -> String {
    let stem = dice.pick(known.map(String::as_str).chain(["rim"]));
    match dice.below(8) {
        0 => dice.pick(TRAPS).to_owned(),
        1 => dice.pick(["axle", "hub", "rim"]).to_owned(),
        2 | 3 => stem.rsplit_once('_').map_or(stem, |(start, _)| start).to_owned(),
        _ => format!("{stem}{}", dice.pick(ENDINGS)),
    }
}

impl Node {
    fn is_block(&self) -> bool {
        self.kind.starts_with("block")
    }

    fn add_member(&mut self, dice: &mut Dice, depth: usize) {
        let name = name_near(dice, self.members.keys());
        let mut member = Self::default();
        if depth < 2 && dice.one_in(2) {
            member.kind = dice.pick(BLOCKS).to_owned();
            (0..=dice.below(2)).for_each(|_| member.add_member(dice, depth + 1));
        } else {
            member.kind = format!("{} {}", dice.pick(TYPES), dice.pick(&FLAGS[..4]));
        }
        self.members.entry(name).or_insert(member);
    }

    fn change(&mut self, dice: &mut Dice, depth: usize) {
        if self.members.is_empty() || !dice.one_in(3) {
            return self.add_member(dice, depth);
        }
        let name = dice.pick(self.members.keys()).clone();
        let member = self.members.get_mut(&name).unwrap();
        match dice.below(12) {
            0 => drop(self.members.remove(&name)),
            1..5 if member.is_block() => member.kind = dice.pick(BLOCKS).to_owned(),
            _ if member.is_block() => member.change(dice, depth + 1),
            _ => member.kind = format!("{} {}", member.kind.split(' ').next().unwrap(), dice.pick(FLAGS)),
        }
    }

    fn write(&self, text: &mut String, depth: usize) {
        for (name, member) in &self.members {
            writeln!(text, "{}{name} {}", "  ".repeat(depth), member.kind).unwrap();
            member.write(text, depth + 1);
        }
    }
}

/// Changes a resource or data source, or adds one or a function that is named like it, or like one of its members.
fn change_family(family: &mut Family, dice: &mut Dice) {
    let (title, node) = dice.pick(family.iter_mut().filter(|(title, _)| !title.starts_with("function")));
    let Some((_, name)) = title.split_once(' ').filter(|_| dice.one_in(3)) else { return node.change(dice, 0) };
    let name = match dice.below(6) {
        0 | 1 => name.to_owned(),
        2 => name.replacen("dice_", "dice_get_", 1),
        3 => format!("{name}{}", dice.pick(ENDINGS)),
        _ => format!("{name}_{}", dice.pick(node.members.keys().map(String::as_str).chain(["rim"]))),
    };
    if dice.one_in(5) {
        let result = dice.pick(["string", r#"["object",{"rim":["object",{"hub":"bool"}]}]"#]);
        let members = [(dice.pick(TRAPS).to_owned(), Node { kind: "string".to_owned(), ..Node::default() })].into();
        let name = format!("function {} ", name.trim_start_matches("dice_"));
        if !family.keys().any(|title| title.starts_with(&name)) {
            family.insert(name + result, Node { members, ..Node::default() });
        }
        return;
    }
    let newcomer = family.entry(format!("{} {name}", dice.pick(["resource", "resource", "data"]))).or_default();
    newcomer.add_member(dice, 0);
}

fn changed(families: &[Family], dice: &mut Dice, times: usize) -> Vec<Family> {
    let mut families = families.to_vec();
    families.iter_mut().for_each(|family| (0..times).for_each(|_| change_family(family, dice)));
    families
}

fn schema(families: &[Family]) -> Vec<u8> {
    let mut text = String::new();
    for (title, node) in families.iter().flatten() {
        writeln!(text, "{title}").unwrap();
        node.write(&mut text, 1);
    }
    outline::schema("dice", &text, &|_| String::new())
}

/// An enum for each top-level string, and an integer for each such number. The first bump loses these facts.
fn facts(families: &[Family]) -> Value {
    let mut facts = json!({});
    for (title, node) in families.iter().flatten() {
        let (section, name) = match title.split_once(' ') {
            Some(("resource", name)) => ("resources", name),
            Some(("data", name)) => ("data_sources", name),
            _ => continue,
        };
        for member in node.members.keys() {
            facts[section][name]["properties"][member] = json!({ "integer": true, "values": ["args", "array", "rim"] });
        }
    }
    facts
}

/// Regenerates with the next version of each family for which no break is reported. Returns the version and the report.
///
/// An input that becomes optional is no break, but a listing shows its wider type as another signature. So those
/// families stay behind too; `tests/update/programs.rs` compiles programs against such changes.
fn bump(repo: &Repo, old: &[Family], mut new: Vec<Family>) -> (Vec<Family>, Value) {
    let file = repo.upstream_schema();
    let regenerate = |families: &[Family], flags: &[&str]| {
        fs::write(&file, schema(families)).unwrap();
        let mut command = tfbridge();
        command.args(["regenerate", "--format", "json", "-C"]).arg(&repo.dir).arg("--schema").arg(&file).args(flags);
        serde_json::from_str::<Value>(&run(&mut command)).unwrap()
    };
    let trial = regenerate(&new, &["--dry-run", "--allow-breaking"]);
    for change in trial["changes"].as_array().unwrap() {
        if change["severity"] == "breaking" || change["kind"] == "input-optional" {
            let token = change["token"].as_str().unwrap_or_default().to_lowercase();
            let family = (0..FAMILIES).find(|&family| token.contains(&first_word(family))).unwrap_or(FAMILIES);
            new[family] = old[family].clone();
        }
    }
    let report = regenerate(&new, &[]);
    run(tfbridge().args(["check", "-C"]).arg(&repo.dir));
    (new, report)
}

pub fn a_bump_with_no_break_keeps_every_name_and_signature<L: Language>() {
    let seed = std::env::var("TFBRIDGE_SEED").unwrap_or_else(|_| "0".to_owned());
    let dice = &mut Dice::new(&seed);
    let titles = (0..FAMILIES).map(|at| format!("{} dice_{}", ["resource", "data"][at % 2], first_word(at)));
    let seeds: Vec<Family> = titles.chain(["provider".to_owned()]).map(|it| [(it, Node::default())].into()).collect();
    let first = changed(&seeds, dice, 4);
    let new = Repo::scaffold(&format!("bumps-{}", L::NAME), || Recipe {
        schema: schema(&first),
        arguments: ["--precise", "--languages", L::NAME].map(str::to_owned).into(),
        ..Recipe::default()
    });
    fs::write(new.dir.join(".tfbridge/upstream-facts.json"), facts(&first).to_string()).unwrap();
    run(tfbridge().args(["regenerate", "--allow-breaking", "-C"]).arg(&new.dir));
    // The old SDK is itself the result of a bump, so that it has names which only the lock explains.
    let (second, _) = bump(&new, &first, changed(&first, dice, 3));
    let old = Repo { label: format!("{}-old", new.label), dir: scratch(&format!("repos/{}-old", new.label)) };
    copy_tree(&new.dir, &old.dir);
    let (third, report) = bump(&new, &second, changed(&second, dice, 4));

    let bumped = second.iter().zip(&third).filter(|(a, b)| schema(&[(*a).clone()]) != schema(&[(*b).clone()])).count();
    let kept = report["kept"].as_array().unwrap().len();
    assert!(old.schema()["types"].as_object().unwrap().values().any(|it| it.get("enum").is_some()));
    assert!(bumped > FAMILIES / 3 && kept > 0, "only {bumped} families were bumped, and {kept} names kept");

    let [was, now] = [&old, &new].map(|repo| L::api(repo, &repo.sdk(L::NAME)));
    // A Python constructor ends in `__props__`, which no program passes.
    let lost: Vec<_> = was.difference(&now).map(String::as_str).filter(|line| !line.contains(" __props__ ")).collect();
    assert!(lost.is_empty(), "seed {seed} loses {} of {} lines:\n{:.6000}", lost.len(), was.len(), lost.join("\n"));
    assert!(now.len() > was.len());
    // Go's listing is only parsed, so it would not show a name that is declared twice.
    if L::NAME == "go" {
        L::compile(&[new]);
    }
    println!("{}: {bumped} bumps, {kept} newly kept, all {} lines remain", L::NAME, was.len());
}
