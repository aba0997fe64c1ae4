//! A folder of Tera templates, compiled into the executable.

use include_dir::Dir;
use serde::Serialize;
use tera::{Context, Tera};

use crate::error::{Error, Result};

/// Most files fit this many bytes, and so are never moved while they grow.
const USUAL_FILE: usize = 64 * 1024;

pub struct Templates(Tera);

impl Templates {
    /// Loads every `*.tera` file below `dir`, named by its path without that suffix.
    ///
    /// # Panics
    /// If a template does not parse, which no input can cause.
    pub fn load(dir: &Dir<'static>) -> Self {
        let mut sources = Vec::new();
        collect(dir, &mut sources);
        let mut tera = Tera::default();
        tera.autoescape_on(Vec::<&str>::new());
        tera.add_raw_templates(sources).unwrap_or_else(|error| panic!("a built-in template is invalid: {error}"));
        Self(tera)
    }

    /// Renders a template with the fields of `view` as its variables.
    pub fn render(&self, name: &str, view: &impl Serialize) -> Result<Vec<u8>> {
        let mut out = Vec::with_capacity(USUAL_FILE);
        self.append(name, view, &mut out).map(|()| out)
    }

    /// Renders onto the end of `out`, for a file that is too large for one view.
    pub fn append(&self, name: &str, view: &impl Serialize, out: &mut Vec<u8>) -> Result<()> {
        Context::from_serialize(view).and_then(|context| self.0.render_to(name, &context, out)).map_err(|error| {
            Error::new(format!("cannot render the template `{name}`: {error}")).hint("this is a bug in tfbridge")
        })
    }
}

fn collect(dir: &Dir<'static>, sources: &mut Vec<(String, String)>) {
    for file in dir.files() {
        let path = file.path().to_string_lossy();
        if let (Some(name), Some(text)) = (path.strip_suffix(".tera"), file.contents_utf8()) {
            sources.push((name.to_owned(), text.to_owned()));
        }
    }
    dir.dirs().for_each(|child| collect(child, sources));
}
