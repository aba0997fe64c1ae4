//! Random schemas, built from the words that generators trip over.
//!
//! `TFBRIDGE_SEED` tries other schemas than the usual ones.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::process::Command;

use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

use crate::behaviour::{self, entries};
use crate::language::Language;
use crate::repo::{Recipe, Repo, run};
use crate::{corpus, outline, portability, support};

const SCHEMAS: u64 = 3;

/// Few, so that joined names meet each other and the suffixes that the languages add.
const STEMS: &[&str] =
    &["thing", "things", "args", "state", "output", "input", "result", "array", "map", "ptr", "dict", "get", "type"];

const TRAPS: &[&str] = &[
    "provider",
    "config",
    "types",
    "index",
    "inputs",
    "outputs",
    "utilities",
    "object",
    "string",
    "error",
    "any",
    "optional",
    "sequence",
    "promise",
    "class",
    "default",
    "from",
    "lambda",
    "import",
    "func",
    "namespace",
    "self",
    "opts",
    "resource_name",
    "id",
    "urn",
    "pulumi",
    "builtins",
    "property",
    "str",
    "keys",
    "values",
    "element_type",
    "equals",
    "empty",
    "con",
    "test",
    "windows",
    "3d",
    "a1",
    "a_1",
    "ETag",
    "e_tag",
    "_link",
    "link",
    "tail_",
    "with-dash",
    "with_dash",
    "sslmode",
    "ssl_mode",
];

const TYPES: &[&str] = &["string", "number", "bool", "dynamic", r#"["list","string"]"#, r#"["map",["set","number"]]"#];
/// What provider functions take and return.
const VALUES: &[&str] =
    &["string", "dynamic", r#"["object",{"result":"number"}]"#, r#"["list",["object",{"args":"bool"}]]"#];
const FLAGS: &[&str] = &["", "required", "computed", "optional computed", "sensitive", "deprecated"];
const BLOCKS: &[&str] = &["block:one", "block:list", "block:set required", "block:single", "block:map"];

#[derive(Clone, Debug)]
struct Node {
    kind: String,
    children: BTreeMap<String, Node>,
}

fn name() -> impl Strategy<Value = String> + Clone {
    prop_oneof![
        3 => vec(select(STEMS), 1..3).prop_map(|words| words.join("_")),
        2 => select(TRAPS).prop_map(str::to_owned),
    ]
}

fn body() -> impl Strategy<Value = BTreeMap<String, Node>> {
    let attribute = (select(TYPES), select(FLAGS))
        .prop_map(|(ty, flags)| Node { kind: format!("{ty} {flags}"), children: BTreeMap::new() });
    let node = attribute.prop_recursive(2, 8, 3, |inner| {
        (select(BLOCKS), btree_map(name(), inner, 0..4))
            .prop_map(|(kind, children)| Node { kind: kind.into(), children })
    });
    btree_map(name(), node, 0..7)
}

fn write_body(text: &mut String, body: &BTreeMap<String, Node>, depth: usize) {
    for (name, node) in body {
        writeln!(text, "{}{name} {}", "  ".repeat(depth), node.kind).unwrap();
        write_body(text, &node.children, depth + 1);
    }
}

fn repo(seed: u64) -> Repo {
    Repo::scaffold(&format!("seed-{seed}"), || {
        let rng = TestRng::from_seed(RngAlgorithm::ChaCha, &seed.to_le_bytes().repeat(4));
        let parameters = vec((name(), select(VALUES), select(&["", "nullable"][..])), 0..4);
        let functions = btree_map(name(), (select(VALUES), parameters), 8);
        let strategy = (body(), btree_map(name(), body(), 25), btree_map(name(), body(), 12), functions);
        let tree = strategy.new_tree(&mut TestRunner::new_with_rng(Config::default(), rng));
        let (provider, resources, data_sources, functions) = tree.unwrap().current();
        let mut text = "provider\n".to_owned();
        write_body(&mut text, &provider, 1);
        for (section, entities) in [("resource", resources), ("data", data_sources)] {
            for (name, body) in entities {
                writeln!(text, "{section} dice_{name}").unwrap();
                write_body(&mut text, &body, 1);
            }
        }
        for (name, (result, parameters)) in functions {
            writeln!(text, "function {name} {result}").unwrap();
            parameters.iter().for_each(|(name, ty, flag)| writeln!(text, "  {name} {ty} {flag}").unwrap());
        }
        Recipe { schema: outline::schema("dice", &text, &str::to_owned), ..Recipe::default() }
    })
}

fn repos(count: u64) -> Vec<Repo> {
    let first = std::env::var("TFBRIDGE_SEED").map_or(0, |seed| seed.parse().unwrap());
    (first..first + count).map(repo).collect()
}

/// A clash either fails to compile, or makes one name stand for two things, so that a value goes astray.
pub fn random_schemas_have_no_clash<L: Language>() {
    let repos = repos(SCHEMAS);
    L::compile(&repos);
    for repo in &repos {
        let mut cases = behaviour::cases_from_schema(&repo.schema());
        // An observer finds a function by its usual name, which a provider's own may have had to give up.
        cases.retain(|case| case.get("order").is_none());
        behaviour::check::<L>(repo, cases);
    }
}

#[test]
fn random_schemas_keep_every_entity_under_portable_names() {
    for repo in repos(4 * SCHEMAS) {
        portability::assert_portable(&repo);
        let schema = repo.schema();
        let distinct =
            |section| entries(&schema[section]).map(|(token, _)| token.to_lowercase()).collect::<BTreeSet<_>>();
        // The provider's method is a function too.
        assert_eq!((distinct("resources").len(), distinct("functions").len()), (25, 21), "{}", repo.label);
    }
}

#[test]
#[ignore = "needs toolchains"]
fn random_schemas_are_valid_for_pulumi() {
    let pulumi = support::toolchain("pulumi").join("bin/pulumi");
    for repo in repos(4 * SCHEMAS).into_iter().chain([corpus::awkward()]) {
        let mut check = Command::new(&pulumi);
        check.env("PULUMI_HOME", crate::repo::scratch("schema-check")).env("PULUMI_SKIP_UPDATE_CHECK", "true");
        run(check.args(["schema", "check"]).arg(repo.schema_path()));
    }
}
