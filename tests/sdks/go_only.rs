//! What the Go SDK does that the other languages have no counterpart for.

use std::fs;

use proptest::collection::vec;
use proptest::sample::select;
use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::TestRunner;
use serde_json::json;

use crate::go::{Go, assert_formatted, go, write_module};
use crate::language::Language;
use crate::repo::{Recipe, Repo, asset, copy_tree, run, scratch, tfbridge};
use crate::support::assert_contains;
use crate::{behaviour, corpus, deploy, outline};

/// What gofmt looks for in a doc comment.
const MARKUP: &[&str] = &[
    "\n",
    "\n",
    "\n\n",
    "\n\n",
    " ",
    "  ",
    "\t",
    "\r",
    "\u{a0}",
    "Title",
    "Two words",
    "text.",
    "é",
    "'s",
    "''",
    "``",
    "```",
    "```hcl",
    "`",
    "# ",
    "#",
    "#\t",
    "- ",
    "* ",
    "+ ",
    "• ",
    "1. ",
    "2) ",
    "{",
    "}",
    "\\",
    "[link]",
    "[Name]",
    "[link]: https://example.com",
    "+build x",
    "//go:build x",
    "go:generate",
    "Deprecated:",
    "/*",
    "*/",
];

#[test]
#[ignore = "needs toolchains"]
fn any_description_is_formatted_as_gofmt_would() {
    let texts = vec(vec(select(MARKUP), 1..14).prop_map(|parts| parts.concat()), 3000);
    let texts = texts.new_tree(&mut TestRunner::deterministic()).unwrap().current();
    // A setting's comment stands on a function, a resource's above further sections, and a property's in a struct too.
    let entity = |at: usize| match at % 30 {
        0 => format!("resource wordy_t{at}\n"),
        1 => format!("data wordy_t{at} deprecated\n"),
        2 => format!("  t{at} string deprecated\n"),
        _ => format!("  t{at} string\n"),
    };
    let text = format!("provider\n{}", (2..texts.len()).map(entity).collect::<String>());
    let describe =
        |name: &str| name.rsplit('t').next().unwrap().parse().map_or(String::new(), |at: usize| texts[at].clone());
    let arguments = vec!["--languages".into(), "go".into()];
    let repo = Repo::scaffold("wordy", || Recipe {
        schema: outline::schema("wordy", &text, &describe),
        arguments,
        ..Recipe::default()
    });
    assert_formatted(&repo.sdk("go"));
}

#[test]
fn each_clash_is_resolved_by_its_rule_and_reported() {
    let report = fs::read_to_string(corpus::fixture("clash").dir.join(".tfbridge/renames.txt")).unwrap();
    let lines: Vec<_> = report.lines().filter_map(|line| line.strip_prefix("In Go, ")).collect();
    let wanted = [
        "the resource `Output` is `OutputResource`.",
        "the resource `RouteMap` is `RouteMapResource`.",
        "the type `RouteHopPtr` is `RouteHopPtrType`.",
        "the type `RouteStopArray` is `RouteStopArrayType`.",
        "the module `aux` is the package `aux` at `example.com/acme/clash/sdk/v2/go/routes/aux_`.",
        "the module `default` is the package `default_` at `example.com/acme/clash/sdk/v2/go/routes/default`.",
        "`Route.customResourceState` is the field `CustomResourceState_`.",
        "`RouteHop.defaults` is the field `Defaults_`.",
        "`RouteHop.elementType` is the field `ElementType_`.",
    ];
    assert_eq!(lines, wanted);
}

#[test]
#[ignore = "needs toolchains"]
fn clashing_names_compile_and_carry_their_values() {
    let repo = corpus::fixture("clash");
    Go::compile(std::slice::from_ref(&repo));
    let mut cases = behaviour::cases_from_schema(&repo.schema());
    // Two tokens with one middle part register as one module.
    for token in ["clash:index/shared:First", "clash:index/shared:Second"] {
        cases.push(json!({"name": "shared", "do": "rehydrate", "token": token, "expect": {"token": token}}));
    }
    behaviour::check::<Go>(&repo, cases);
}

#[test]
#[ignore = "needs toolchains"]
fn a_secret_result_is_secret_in_the_output_form_and_readable_in_the_plain_one() {
    let case = |action: &str, is_secret: bool| {
        json!({
            "name": action, "do": action, "token": "clash:index/getRoute:getRoute", "inputs": {},
            "returns": {"secret": {"$secret": "s"}},
            "expect": {"outputs": {"secret": "s"}, "resultIsSecret": is_secret},
        })
    };
    behaviour::check::<Go>(&corpus::fixture("clash"), vec![case("invoke", false), case("invokeOutput", true)]);
}

#[test]
#[ignore = "needs toolchains"]
fn defaults_reach_into_objects_that_are_outputs() {
    let mut row = json!({"rowHeight": 1, "binSizes": {}, "dividers": []});
    let inputs = json!({"label": "a", "light": {"$output": {}}, "rows": {"$output": [row]}});
    row["finish"] = "matt".into();
    let sent = json!({"label": "a", "color": "oak", "light": {"watts": 7.5}, "rows": [row]});
    let case = json!({"name": "a", "do": "create", "token": "shop:index/shelf:Shelf", "inputs": inputs, "expect": {"inputs": sent}});
    behaviour::check::<Go>(&corpus::shop(), vec![case]);
}

#[test]
fn comments_spell_names_as_go_does_and_mark_deprecation() {
    let shop = corpus::shop();
    let shelf = fs::read_to_string(shop.dir.join("sdk/go/shop/shelf.go")).unwrap();
    assert_contains(
        &shelf,
        &["\t// All about `SerialNumber`.\n\tSerialNumber ", "\t// Deprecated: Deprecated\n\tOldLabel "],
    );
    assert_contains(
        &shelf,
        &["// # Example\n//\n//\tpackage main\n", "shop.NewShelf(ctx, \"example\", &shop.ShelfArgs{"],
    );
    assert_contains(
        &fs::read_to_string(shop.dir.join("sdk/go/shop/cart.go")).unwrap(),
        &["//\n// Deprecated: Deprecated\ntype Cart struct"],
    );
}

#[test]
#[ignore = "needs toolchains"]
fn the_module_is_whole_and_tidying_it_is_no_drift() {
    let dir = scratch("go/tidied");
    copy_tree(&corpus::fixture("clash").dir, &dir);
    let sdk = dir.join("sdk");
    run(go(&sdk).args(["mod", "tidy"]));
    let packages = run(go(&sdk).args([
        "list",
        "-deps",
        "-f",
        "{{if .Module}}{{if .Module.Main}}{{.ImportPath}}{{end}}{{end}}",
        "./...",
    ]));
    let mut packages: Vec<_> =
        packages.lines().map(|it| it.strip_prefix("example.com/acme/clash/sdk/v2/go/").unwrap()).collect();
    packages.sort_unstable();
    assert_eq!(
        packages,
        ["routes", "routes/aux_", "routes/config", "routes/default", "routes/internal", "routes/storage"]
    );
    run(tfbridge().arg("check").arg("-C").arg(&dir));
}

#[test]
#[ignore = "needs toolchains"]
fn programs_deploy_and_call_a_provider_function() {
    let dir = scratch("go/deploy");
    write_module(&dir, "deploy");
    copy_tree(&asset("go/deploy"), &dir);
    for repo in deploy::repos().into_iter().chain([deploy::time()]) {
        let module = format!("example.com/pulumi-{}/sdk", repo.package());
        let replace = format!("{module}={}", repo.dir.join("sdk").display());
        run(go(&dir).args(["mod", "edit", "-require", &format!("{module}@v0.0.0"), "-replace", &replace]));
    }
    run(go(&dir).arg("vet"));
    run(go(&dir).args(["build", "-ldflags=-s -w", "-o", "deploy"]));
    deploy::creates_and_destroys(&[dir.join("deploy").as_os_str()]);
    deploy::calls_a_provider_function(&std::process::Command::new(dir.join("deploy")));
}

mod extended {
    use super::*;

    #[test]
    #[ignore = "compiles Pulumi's SDK anew, with the versions that it asks for itself"]
    fn the_makefile_builds_the_module_as_it_is() {
        let dir = scratch("go/made");
        copy_tree(&corpus::fixture("clash").dir, &dir);
        run(std::process::Command::new("make").arg("sdk-go").current_dir(&dir).env("CGO_ENABLED", "0"));
        run(tfbridge().arg("check").arg("-C").arg(&dir));
    }
}
