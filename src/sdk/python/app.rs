//! A Python project around a program.

use super::{Python, program};
use crate::model::program::Program;
use crate::sdk::app::{self, App, Local};

const RUNTIME: &str = "\n  name: python\n  options:\n    toolchain: pip\n    virtualenv: venv";

pub fn write(program: &Program, locals: Vec<Local>) -> App {
    let paths: String = app::used(&locals).iter().map(|(_, root)| format!("{root}/sdk/python\n")).collect();
    let sdks: Vec<_> = locals.into_iter().map(|local| Python::new(local.input)).collect();
    let files = [
        ("__main__.py", program::print(program, &sdks.iter().collect::<Vec<_>>())),
        ("requirements.txt", format!("pulumi>=3.165,<4\n{paths}")),
        (".gitignore", "__pycache__/\n/venv/\n".to_owned()),
    ];
    App { runtime: RUNTIME, files: files.map(|(path, text)| (path.to_owned(), text)).into(), ..App::default() }
}
