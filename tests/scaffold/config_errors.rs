//! A wrong `tfbridge.toml` gets its line, its cause and the nearest match, and changes nothing.

use std::fs;

use serde_json::Value;

use crate::garden::{self, keys, project_with};
use crate::new::files;
use crate::support::{assert_contains, fail, repo};

/// The fault is on the last line of `toml`.
const CASES: &[(&str, &[&str])] = &[
    ("[resource.garden_bed]", &["unknown key `resource`", "nearest match is `resources`"]),
    ("[resources.garden_bed]\nauto_name = false", &["unknown key `auto_name`", "`auto-name`"]),
    ("[resources.garden_bed]\nexclude = \"yes\"", &["expected a boolean"]),
    ("[resources.garden_bed.properties]\nlength_cm = { type = \"int\" }", &["`int`", "`integer`"]),
    ("[resources.garden_bad]", &["no resource matches `garden_bad`", "nearest match is `garden_bed`"]),
    ("[data-sources.\"garden_x*\"]", &["no data source matches"]),
    (
        "[resources.garden_bed.properties]\n\"rows.crop\" = { secret = true }",
        &["`rows.crop`", "nearest match is `row.crop`"],
    ),
    ("[provider.properties]\napiToken = { secret = true }", &["of the provider", "nearest match is `api_token`"]),
    ("[resources.garden_bed.properties]\nname = { type = \"integer\" }", &["`garden_bed.name`", "not a number"]),
    ("[resources.garden_bed.properties]\n\"g*\" = { max-items-one = true }", &["can take these keys"]),
    ("[resources.garden_bed.properties]\nserial = { env = [\"A\"] }", &["`env`", "input"]),
    ("[resources.garden_bed.properties]\nname = { env = [\"A B\"] }", &["`env`", "letters"]),
    ("[resources.garden_bed.properties]\nname = { default = 1 }", &["`default`"]),
    ("[resources.garden_bed.properties]\nlength_cm = { type = \"integer\", default = 1.5 }", &["`default`"]),
    ("[resources.garden_bed.properties]\nname = { name = \"urn\" }", &["reserves"]),
    ("[resources.garden_bed.properties]\nname = { name = \"tags\" }", &["`garden_bed.name` and `garden_bed.tags`"]),
    ("[resources.garden_bed.properties]\ntimeouts = { name = \"limits\" }", &["finds `timeouts` by that name"]),
    ("[resources.garden_bed]\nname = \"Watertimer\"", &["`garden_bed` and `garden_water_timer`"]),
    ("[resources.garden_bed]\nname = \"a b\"", &["cannot be the name"]),
    ("[resources.garden_bed]\ntoken = \"other:index/bed:Bed\"", &["cannot be the token"]),
    ("[resources.garden_bed]\nmodule = \"../up\"", &["cannot be a module"]),
    ("[resources.garden_bed]\naliases = [\"garden:index/waterTimer:WaterTimer\"]", &["cannot be an alias"]),
    ("[resources.garden_bed]\ndeprecated-tokens = [\"garden:index/bed:Bed\"]", &["cannot be a deprecated token"]),
    ("[resources.garden_bed]\nid = \"serail\"", &["nearest match is `serial`"]),
    ("[resources.garden_bed]\nid = \"gate_code\"", &["other than a secret"]),
    ("[data-sources.garden_crop]\nauto-name = true", &["only to resources"]),
    ("[modules]\ntypes = [\"water_\"]", &["cannot be a module"]),
    ("[modules]\nwater = [\"watr_\"]", &["nearest match is `water_`"]),
    ("[python]\npackage = \"import\"", &["`python.package`"]),
    ("[nodejs]\npackage = \"$(x)\"", &["`nodejs.package`"]),
];

#[test]
fn each_fault_has_its_line_and_its_fix() {
    let project = project_with("");
    let path = project.root.join("tfbridge.toml");
    let (head, mut before) = (project.read("tfbridge.toml"), files(&project.root));
    for (toml, parts) in CASES {
        let text = format!("{head}{toml}");
        fs::write(&path, &text).unwrap();
        let message = fail(project.command("regenerate").arg("--allow-breaking"), 2);
        assert_contains(&message, &[&format!("tfbridge.toml:{}:", text.lines().count()), "hint: "]);
        assert_contains(&message, parts);
        before.insert("tfbridge.toml".to_owned(), text.into());
    }
    assert!(files(&project.root) == before);
}

#[test]
fn the_json_schema_and_the_manual_have_every_key() {
    let schema: Value = serde_json::from_str(&garden::project().read(".tfbridge/config.schema.json")).unwrap();
    assert_eq!(schema["additionalProperties"], false);
    assert_eq!(schema["definitions"]["PropertyOverride"]["properties"]["max-items-one"]["type"][0], "boolean");
    let manual = ["config", "pins"].map(|page| fs::read_to_string(repo(&format!("docs/{page}.md"))).unwrap()).concat();
    for table in schema["definitions"].as_object().unwrap().values().chain([&schema]) {
        for key in keys(&table["properties"]) {
            let spellings = [format!("`{key}`"), format!("[{key}"), format!("{key} = "), format!(".{key}]")];
            assert!(spellings.iter().any(|spelling| manual.contains(spelling)), "the manual lacks `{key}`");
        }
    }
}
