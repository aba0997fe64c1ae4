//! The names that are taken in one namespace.

use std::borrow::Cow;

use ahash::HashSet;

#[derive(Default)]
pub struct Scope<'a>(HashSet<Cow<'a, str>>);

impl<'a> Scope<'a> {
    pub fn reserving(names: impl IntoIterator<Item = &'a str>) -> Self {
        Self(names.into_iter().map(Cow::Borrowed).collect())
    }

    pub fn contains(&self, name: &str) -> bool {
        self.0.contains(name)
    }

    /// Returns `name`, with `_` appended until it is free.
    pub fn claim(&mut self, name: impl Into<Cow<'a, str>>) -> Cow<'a, str> {
        let mut name = name.into();
        while !self.0.insert(name.clone()) {
            name.to_mut().push('_');
        }
        name
    }

    /// Claims a public name of `token`, and adds a sentence to `renames` if it had to change.
    pub fn claim_for(
        &mut self,
        name: impl Into<Cow<'a, str>>,
        token: &impl std::fmt::Display,
        renames: &mut Vec<String>,
    ) -> Cow<'a, str> {
        let name = name.into();
        let wanted = name.len();
        let name = self.claim(name);
        if name.len() != wanted {
            renames.push(format!("`{}` of `{token}` is `{name}`, because that name is taken", &name[..wanted]));
        }
        name
    }
}
