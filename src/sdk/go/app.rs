//! A Go module around a program.

use super::{Go, program};
use crate::model::Package;
use crate::model::program::Program;
use crate::sdk::app::{self, App, Local};
use crate::sdk::text::quoted;

/// `go mod tidy`, which `pulumi install` runs, adds Pulumi's runtime at the version that the SDKs ask for.
pub fn write(program: &Program, name: &str, locals: Vec<Local>) -> App {
    let directives = |(package, root): (&Package, &str)| {
        let (module, major) = (&package.meta.go_sdk_module, package.meta.version.major);
        format!("\nrequire {module} v{major}.0.0\n\nreplace {module} => {}\n", quoted(&format!("{root}/sdk")))
    };
    let directives: String = app::used(&locals).into_iter().map(directives).collect();
    let sdks: Vec<_> = locals.into_iter().map(|local| Go::new(local.input)).collect();
    let files = [
        ("main.go", program::print(program, &sdks.iter().collect::<Vec<_>>())),
        // A bare name could be that of a package of the standard library.
        ("go.mod", format!("module example.com/{name}\n\ngo 1.24\n{directives}")),
    ];
    App { runtime: " go", files: files.map(|(path, text)| (path.to_owned(), text)).into(), ..App::default() }
}
