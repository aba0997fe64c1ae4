//! A Maven project around a program.

use serde::Serialize;

use super::project::{RUNTIME, pom_text};
use super::{FOLDER, Java, TEMPLATES, program};
use crate::model::program::Program;
use crate::sdk::app::{self, App, Local};

#[derive(Serialize)]
struct Pom {
    artifact: String,
    runtime: &'static str,
    /// The folder of each SDK, which is compiled with the program.
    sdks: Vec<String>,
}

pub fn write(program: &Program, name: &str, locals: Vec<Local>) -> App {
    let pom = Pom {
        artifact: name.replace(|c: char| !c.is_ascii_alphanumeric(), "-"),
        runtime: RUNTIME,
        sdks: app::used(&locals).into_iter().map(|(_, root)| pom_text(&format!("{root}/{FOLDER}"))).collect(),
    };
    let pom = TEMPLATES.render("app.pom.xml", &pom).expect("no value can fail it");
    let sdks: Vec<_> = locals.into_iter().map(|local| Java::new(local.input)).collect();
    let files = vec![
        ("src/main/java/myproject/App.java".to_owned(), program::print(program, &sdks.iter().collect::<Vec<_>>())),
        ("pom.xml".to_owned(), String::from_utf8_lossy(&pom).into_owned()),
        (".gitignore".to_owned(), "/target/\n".to_owned()),
    ];
    App { runtime: " java", files, ..App::default() }
}
