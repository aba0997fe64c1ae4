//! What the .NET SDK does that the other languages have no counterpart for.

use std::fs;

use serde_json::{Value, json};

use crate::dotnet::{Dotnet, dotnet, workspace};
use crate::language::Language;
use crate::repo::{copy_tree, run};
use crate::support::assert_contains;
use crate::{behaviour, corpus};

const CONSUMER: &str = r#"<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup><OutputType>Exe</OutputType><TargetFramework>net6.0</TargetFramework><Nullable>enable</Nullable></PropertyGroup>
  <ItemGroup><PackageReference Include="Acme.Cloud.Clash" Version="2.1.0" /></ItemGroup>
</Project>"#;

const PROGRAM: &str = r#"
using Acme.Cloud.Clash;

var options = new Pulumi.InvokeOptions();
await GetRoute.InvokeAsync(options);
System.Console.WriteLine($"caller's version: {options.Version ?? "untouched"}");
new Acme.Cloud.Clash.Aux.Socket("socket");
new Acme.Cloud.Clash.DefaultNetwork.Vpc("vpc");
new Route("route", new() { Tools = "a", Hop = new Acme.Cloud.Clash.Inputs.RouteHopArgs() });
System.Console.WriteLine(Pulumi.Serialization.Engine.Record.ToJsonString());
Config.TypesValue = "set";
System.Console.WriteLine($"setting: {Config.TypesValue}");
"#;

#[test]
fn each_clash_is_resolved_by_its_rule_and_reported() {
    let report = fs::read_to_string(corpus::fixture("clash").dir.join(".tfbridge/renames.txt")).unwrap();
    let lines: Vec<_> = report.lines().filter_map(|line| line.strip_prefix("In C#, ")).collect();
    let wanted = [
        "the resource `Get` is `GetResource`.",
        "the resource `InputAttribute` is `InputAttributeResource`.",
        "the resource `Storage` is `StorageResource`.",
        "the input type `RouteHopGet` is `RouteHopGetType`.",
        "`Config.types` is `TypesValue`.",
        "`gate.gate` is `GateValue`.",
    ];
    assert_eq!(lines, wanted);
}

#[test]
#[ignore = "needs toolchains"]
fn clashing_names_carry_their_values() {
    let repo = corpus::fixture("clash");
    let mut cases = behaviour::cases_from_schema(&repo.schema());
    cases.push(json!({
        "name": "object-setting", "do": "config", "token": "gate", "config": {"gate": r#"{"gate": "g", "openAt": 9}"#},
        "expect": {"value": {"gate": "g", "openAt": 9}},
    }));
    behaviour::check::<Dotnet>(&repo, cases);
}

#[test]
#[ignore = "needs toolchains"]
fn a_collection_initializer_keeps_a_secret_list_secret() {
    let case = json!({
        "name": "a", "do": "create", "token": "shop:index/shelf:Shelf",
        "inputs": {"label": "a", "spareCodes": {"$initializer": ["5"]}, "tags": {"$initializer": {"k": "v"}}},
        "expect": {"inputs": {"label": "a", "color": "oak", "spareCodes": {"$secret": ["5"]}, "tags": {"k": "v"}}},
    });
    behaviour::check::<Dotnet>(&corpus::shop(), vec![case]);
}

#[test]
#[ignore = "needs toolchains"]
fn a_required_number_that_is_not_set_is_an_error_and_not_zero() {
    let case = |inputs: Value, expect: Value| json!({"name": "a", "do": "invoke", "token": "clash:index/getZoneInvoke:getZoneInvoke", "inputs": inputs, "expect": expect});
    let cases = vec![
        case(json!({}), json!({"error": {"$contains": "depth"}})),
        case(json!({"depth": 0}), json!({"inputs": {"depth": 0}})),
    ];
    behaviour::check::<Dotnet>(&corpus::fixture("clash"), cases);
}

#[test]
#[ignore = "needs toolchains"]
fn deprecation_is_an_attribute() {
    let shop = corpus::shop();
    let api = Dotnet::api(&shop, &shop.sdk("dotnet"));
    let obsolete: Vec<_> = api.iter().filter(|line| line.contains(" obsolete ")).collect();
    let wanted = ["Cart obsolete Cart", "ShelfArgs obsolete OldLabel", "ShelfState obsolete OldLabel"];
    assert_eq!(obsolete, wanted.map(|line| format!("Pulumi.Shop.{line}")).each_ref());
}

#[test]
fn comments_spell_names_as_csharp_does() {
    let shelf = fs::read_to_string(corpus::shop().dir.join("sdk/dotnet/Shelf.cs")).unwrap();
    assert_contains(
        &shelf,
        &["/// <summary>All about `SerialNumber`.</summary>", "/// <example><code>", "new Pulumi.Shop.Shelf("],
    );
}

#[test]
#[ignore = "needs toolchains"]
fn the_package_installs_in_an_empty_project_and_works_there() {
    let dir = workspace();
    copy_tree(&corpus::fixture("clash").sdk("dotnet"), &dir.join("sdk"));
    run(dotnet(&dir).args(["pack", "sdk", "-warnaserror", "-c", "Release", "-o", "feed"]));
    run(dotnet(&dir).args(["nuget", "add", "source", "--configfile", "nuget.config"]).arg(dir.join("feed")));
    fs::create_dir(dir.join("program")).unwrap();
    fs::write(dir.join("program/program.csproj"), CONSUMER).unwrap();
    fs::write(dir.join("program/Program.cs"), PROGRAM).unwrap();
    run(dotnet(&dir).args(["build", "program", "-warnaserror", "-p:UseAppHost=false", "-o", "built"]));
    let printed = run(dotnet(&dir).arg("built/program.dll"));
    assert_contains(
        &printed,
        &["caller's version: untouched", r#""hop":{"weight":2}"#, r#""utilities":"a""#, "setting: set"],
    );

    let installed = |path: &str| fs::read_to_string(dir.join(".packages/acme.cloud.clash/2.1.0").join(path)).unwrap();
    let plugin =
        json!({"resource": true, "name": "clash", "version": "2.1.0", "server": "https://example.com/plugins"});
    assert_eq!(serde_json::from_str::<Value>(&installed("content/pulumi-plugin.json")).unwrap(), plugin);
    assert_eq!(installed("content/version.txt").trim(), "2.1.0");
    assert_contains(&installed("lib/net6.0/Acme.Cloud.Clash.xml"), &["All about `IsSecret`."]);
    let metadata = [
        "<authors>Acme Networks</authors>",
        "<license type=\"expression\">MIT</license>",
        "<iconUrl>https://example.com/clash.png</iconUrl>",
        "<description>Routes &amp; &lt;zones&gt;; 100% of $(Configuration)</description>",
        "<readme>README.md</readme>",
        "<dependency id=\"Pulumi\" version=\"[3.76.1, 4.0.0)\"",
    ];
    assert_contains(&installed("acme.cloud.clash.nuspec"), &metadata);
}
