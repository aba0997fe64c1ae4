//! A folder of Tera templates, compiled into the executable.

mod shape;
mod stencil;
#[cfg(test)]
mod tests;

use std::cell::RefCell;
use std::fmt::Display;
use std::io::Write;
use std::sync::Arc;

use ahash::HashMap;
use include_dir::Dir;
use serde::Serialize;
use tera::{Context, Tera};
use thread_local::ThreadLocal;

use self::shape::{Constant, Parts, Token};
use self::stencil::Stencil;
use super::sdk::GENERATED;
use crate::error::{Error, Result};
use crate::plan::Output;

/// A longer shape seldom comes twice, so its stencil is not kept.
const LONGEST_SHAPE: usize = 512;
/// Far more than any real provider has. It bounds the memory that a schema can make the stencils take.
const MOST_STENCILS: usize = 2048;

/// A variable of a template, and what writes its text straight into the file.
pub type Gap<'a> = (&'static str, &'a dyn Fn(&mut Output) -> Result<()>);

type Stencils = HashMap<Vec<Token>, Arc<Stencil>>;

pub struct Templates {
    tera: Tera,
    /// By shape, which here ends with the template's name. Each thread has its own, so that none waits for another.
    stencils: ThreadLocal<RefCell<Stencils>>,
}

impl Templates {
    /// Loads every `*.tera` file below `dir`, named by its path without that suffix. All can print `generated`.
    ///
    /// # Panics
    /// If a template does not parse, which no input can cause.
    pub fn load(dir: &Dir<'static>) -> Self {
        let mut sources = Vec::new();
        collect(dir, &mut sources);
        let mut tera = Tera::default();
        tera.autoescape_on(Vec::<&str>::new());
        tera.global_context().insert("generated", GENERATED);
        tera.add_raw_templates(sources).unwrap_or_else(|error| panic!("a built-in template is invalid: {error}"));
        Self { tera, stencils: ThreadLocal::new() }
    }

    /// Renders a template with the fields of `view` as its variables.
    pub fn render(&self, name: &str, view: &impl Serialize) -> Result<Vec<u8>> {
        let mut out = Vec::new();
        self.write(name, view, &mut out).map(|()| out)
    }

    /// The same, onto the end of `out`.
    pub fn write(&self, name: &str, view: &impl Serialize, out: &mut impl Write) -> Result<()> {
        let context = Context::from_serialize(view).map_err(|error| bug(name, error))?;
        self.tera.render_to(name, &context, out).map_err(|error| bug(name, error))
    }

    /// Writes the same text as [`Self::write`], but runs the template only once for each shape of view.
    ///
    /// The template may print and join the view's strings, and ask whether one is empty. It cannot look into them:
    /// what it compares must be a boolean or an enum.
    pub fn stamp(&self, name: &'static str, view: &impl Serialize, out: &mut Output) -> Result<()> {
        self.frame(name, view, &[], out)
    }

    /// Stamps a template for each view in turn.
    pub fn stamp_all(
        &self,
        name: &'static str,
        views: impl IntoIterator<Item: Serialize>,
        out: &mut Output,
    ) -> Result<()> {
        views.into_iter().try_for_each(|view| self.stamp(name, &view, out))
    }

    /// Stamps a template that has `gaps` among its variables: a long list has a shape of its own, but a gap has not.
    pub fn frame(&self, name: &'static str, view: &impl Serialize, gaps: &[Gap], out: &mut Output) -> Result<()> {
        let mut parts = Parts::of(view).map_err(|_| bug(name, "its view cannot be stamped"))?;
        parts.shape.pop();
        parts.shape.extend(gaps.iter().flat_map(|(variable, _)| [Token::Key(Constant(variable)), Token::Text]));
        parts.shape.extend([Token::End, Token::Word(Constant(name))]);
        let stencil = self.stencil(name, &parts.shape)?;
        for (fixed, hole) in stencil.steps() {
            out.push(fixed);
            match hole.checked_sub(parts.count_texts()) {
                None => out.push(parts.text(hole)),
                Some(gap) => gaps[gap].1(out)?,
            }
        }
        out.push(stencil.tail());
        Ok(())
    }

    fn stencil(&self, name: &str, shape: &[Token]) -> Result<Arc<Stencil>> {
        let mut stencils = self.stencils.get_or_default().borrow_mut();
        if let Some(known) = stencils.get(shape) {
            return Ok(Arc::clone(known));
        }
        let stencil = Stencil::cut(shape, |context| self.tera.render(name, context));
        let stencil = Arc::new(stencil.map_err(|error| bug(name, error))?);
        if shape.len() <= LONGEST_SHAPE && stencils.len() < MOST_STENCILS {
            stencils.insert(shape.to_vec(), Arc::clone(&stencil));
        }
        Ok(stencil)
    }
}

fn bug(template: &str, cause: impl Display) -> Error {
    Error::new(format!("cannot render the template `{template}`: {cause}")).hint("this is a bug in tfbridge")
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
