//! A TypeScript project around a program.

use serde_json::{Map, json};

use super::{Node, program};
use crate::model::program::Program;
use crate::sdk::app::{self, App, Local};

pub fn write(program: &Program, name: &str, locals: Vec<Local>) -> App {
    let mut dependencies = Map::from_iter([("@pulumi/pulumi".to_owned(), json!("^3.142.0"))]);
    // A link to the sources would have to be compiled, and would bring its own copy of Pulumi's runtime.
    for (package, root) in app::used(&locals) {
        let meta = &package.meta;
        let archive = meta.node_package.trim_start_matches('@').replace('/', "-");
        dependencies.insert(
            meta.node_package.clone(),
            json!(format!("file:{root}/dist/nodejs/{archive}-{}.tgz", meta.version)),
        );
    }
    let manifest = json!({
        "name": name.to_ascii_lowercase(),
        "private": true,
        "main": "index.ts",
        "dependencies": dependencies,
        "devDependencies": {"@types/node": "^20.0.0", "typescript": "^5.9.0"},
    });
    let options =
        json!({"module": "nodenext", "outDir": "bin", "skipLibCheck": true, "strict": true, "target": "es2020"});
    let sdks: Vec<_> = locals.into_iter().map(|local| Node::new(local.input)).collect();
    let files = [
        ("index.ts", program::print(program, &sdks.iter().collect::<Vec<_>>())),
        ("package.json", format!("{manifest:#}\n")),
        ("tsconfig.json", format!("{:#}\n", json!({"compilerOptions": options, "files": ["index.ts"]}))),
        (".gitignore", "/bin/\n/node_modules/\n".to_owned()),
    ];
    let files = files.map(|(path, text)| (path.to_owned(), text)).into();
    App { runtime: " nodejs", files, needs_archives: true, ..App::default() }
}
