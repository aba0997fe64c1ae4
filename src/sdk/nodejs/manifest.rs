//! `package.json` and `tsconfig.json`.

use serde::Serialize;
use serde_json::{Value, json};

use crate::error::Result;
use crate::json;
use crate::model::Metadata;
use crate::sdk::plugin_record::PluginRecord;
use crate::sdk::text::one_line;

/// Leaves in `bin` a folder that can be linked or published.
const BUILD: &str = r#"tsc && node -e "for (const f of ['package.json', 'README.md']) fs.copyFileSync(f, 'bin/' + f)""#;

/// Programs import files by their path from the package's root, so a pack compiles them in place, then tidies up.
/// In `bin`, which has no `tsconfig.json`, both steps do nothing.
const PREPACK: &str = r#"node -e "process.exit(+fs.existsSync('tsconfig.json'))" || tsc --outDir ."#;
const POSTPACK: &str = r#"node -e "if (fs.existsSync('tsconfig.json')) for (const f of require('./tsconfig.json').files) for (const e of ['js', 'd.ts']) fs.rmSync(f.slice(0, -2) + e)""#;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Manifest<'a> {
    name: &'a str,
    version: String,
    description: String,
    keywords: &'a [String],
    #[serde(skip_serializing_if = "Option::is_none")]
    author: Option<Value>,
    license: &'a str,
    homepage: &'a str,
    repository: Value,
    files: [&'static str; 4],
    scripts: Value,
    dependencies: Value,
    dev_dependencies: Value,
    pulumi: PluginRecord<'a>,
}

pub fn package(meta: &Metadata) -> Result<Vec<u8>> {
    json::pretty(&Manifest {
        name: &meta.node_package,
        version: meta.version.to_string(),
        description: one_line(&meta.description),
        keywords: &meta.keywords,
        author: meta.publisher.as_deref().map(|name| json!({"name": one_line(name)})),
        license: &meta.license,
        homepage: meta.homepage.as_ref().unwrap_or(&meta.repository),
        repository: json!({"type": "git", "url": format!("git+{}.git", meta.repository), "directory": meta.folder() + "sdk/nodejs"}),
        files: ["**/*.js", "**/*.d.ts", "!bin", "!node_modules"],
        scripts: json!({"build": BUILD, "prepack": PREPACK, "postpack": POSTPACK}),
        dependencies: json!({"@pulumi/pulumi": "^3.142.0"}),
        dev_dependencies: json!({"@types/node": "^20.0.0", "typescript": "^5.9.0"}),
        pulumi: PluginRecord::new(meta),
    })
}

pub fn tsconfig(files: Vec<String>) -> Result<Vec<u8>> {
    let options = json!({
        "declaration": true,
        "module": "nodenext",
        "outDir": "bin",
        "rootDir": ".",
        "skipLibCheck": true,
        "strict": true,
        "target": "es2020",
        "types": ["node"],
    });
    json::pretty(&json!({"compilerOptions": options, "files": files}))
}
