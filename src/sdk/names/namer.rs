//! What every naming pass works through: it lets kept names choose first, and notes the exceptions.

use std::borrow::Cow;
use std::collections::BTreeMap;

use ahash::HashMap;

use super::{Key, Name, ORDER, SubjectKind};
use crate::model::{Package, Parent};
use crate::sdk::text::is_identifier;

/// A [`Key`] that borrows its parts.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Place<'a> {
    kind: SubjectKind,
    token: &'a str,
    role: &'a str,
    member: Option<&'a str>,
}

impl<'a> Place<'a> {
    pub fn of(package: &'a Package, parent: Parent, role: &'a str) -> Self {
        let kind = match parent {
            Parent::Config => SubjectKind::Config,
            Parent::Provider => SubjectKind::Provider,
            Parent::Resource(_) => SubjectKind::Resource,
            Parent::Function(_) => SubjectKind::Function,
            Parent::Type(_) => SubjectKind::Type,
        };
        Self { kind, token: if kind.has_token() { &package.token(parent).text } else { "" }, role, member: None }
    }

    pub fn enumeration(token: &'a str, role: &'a str) -> Self {
        Self { kind: SubjectKind::Type, token, role, member: None }
    }

    pub fn module(module: &'a str, role: &'a str) -> Self {
        Self { kind: SubjectKind::Module, token: module, role, member: None }
    }

    pub fn member(self, property: &'a str) -> Self {
        Self { member: Some(property), ..self }
    }

    pub(super) fn parse(text: &'a str) -> Option<Self> {
        let mut words = text.split(' ');
        let word = words.next()?;
        let kind = SubjectKind::ALL.into_iter().find(|kind| kind.word() == word)?;
        let token = if kind.has_token() { words.next()? } else { "" };
        let place = Self { kind, token, role: words.next()?, member: words.next() };
        words.next().is_none().then_some(place)
    }

    pub fn key(self) -> Key {
        let Self { kind, token, role, member } = self;
        Key { kind, token: token.to_owned(), role: role.to_owned(), member: member.map(str::to_owned) }
    }
}

/// The name that something asks for, unless the lock keeps another for it.
pub struct Wish<'a> {
    usual: Cow<'a, str>,
    instead: Option<Cow<'a, str>>,
    configured: bool,
    rare: bool,
}

impl<'a> Wish<'a> {
    /// `usual` may depend on nothing but the subject's own token or property.
    pub fn new(usual: impl Into<Cow<'a, str>>) -> Self {
        Self { usual: usual.into(), instead: None, configured: false, rare: false }
    }

    /// Asks for this instead, such as the arguments of a class that had to give way.
    pub fn instead(self, name: impl Into<Cow<'a, str>>) -> Self {
        Self { instead: Some(name.into()), ..self }
    }

    /// Whether the config states the name, and so wins over the lock.
    pub fn configured(self, configured: bool) -> Self {
        Self { configured, ..self }
    }

    /// Whether a subject can gain this name in a later release. It is then always listed, so that a new one shows.
    pub fn rare(self, rare: bool) -> Self {
        Self { rare, ..self }
    }
}

/// A name that goes in the list.
pub struct Exception {
    pub key: Key,
    pub name: Name,
    /// What it asked for, if the lock aside that is not what it got.
    wanted: Option<String>,
    is_kept: bool,
}

impl Exception {
    pub fn entry(&self) -> (Key, Name) {
        (self.key.clone(), self.name.clone())
    }

    /// Says why the name of `subject` is not what it asked for, if so.
    pub fn sentence(&self, subject: &str) -> Option<String> {
        let reason = if self.is_kept { "as it was published" } else { "because that name is taken" };
        self.wanted.as_ref().map(|wanted| format!("`{wanted}` of `{subject}` is `{}`, {reason}", self.name.is))
    }
}

pub struct Namer<'a> {
    pub package: &'a Package,
    kept: HashMap<Place<'a>, &'a str>,
    only_kept: bool,
    exceptions: Vec<Exception>,
}

impl<'a> Namer<'a> {
    /// `kept` is the language's part of the lock. An entry that is no name, or fits nothing, is ignored.
    pub fn new(package: &'a Package, kept: Option<&'a BTreeMap<String, String>>) -> Self {
        let entries = kept.into_iter().flatten().filter_map(|(key, name)| Some((Place::parse(key)?, name.as_str())));
        let kept = entries.filter(|(place, name)| place.role.ends_with(ORDER) || is_identifier(name)).collect();
        Self { package, kept, only_kept: false, exceptions: Vec::new() }
    }

    pub fn place(&self, parent: Parent, role: &'a str) -> Place<'a> {
        Place::of(self.package, parent, role)
    }

    pub fn kept(&self, place: Place<'a>) -> Option<&'a str> {
        if self.kept.is_empty() { None } else { self.kept.get(&place).copied() }
    }

    /// Whether the lock keeps the name of any property in this role.
    pub(super) fn keeps_members(&self, role: &str) -> bool {
        self.kept.keys().any(|place| place.role == role && place.member.is_some())
    }

    /// Runs `pass` for the kept names alone, and again for the rest. It must use the same scopes both times.
    pub fn run(&mut self, mut pass: impl FnMut(&mut Self)) {
        if !self.kept.is_empty() {
            self.only_kept = true;
            pass(self);
            self.only_kept = false;
        }
        pass(self);
    }

    /// Fills `slot`, if it is empty and this is its turn. `claim` takes the nearest free name to the one it is given.
    pub fn assign(
        &mut self,
        slot: &mut Cow<'a, str>,
        place: Place<'a>,
        wish: Wish<'a>,
        claim: impl FnOnce(Cow<'a, str>) -> Cow<'a, str>,
    ) {
        let Wish { usual, instead, configured, rare } = wish;
        let kept = if self.only_kept && !configured { self.kept(place) } else { None };
        if !slot.is_empty() || (self.only_kept && kept.is_none() && !configured) {
            return;
        }
        let wanted = instead.as_ref().filter(|_| kept.is_none()).unwrap_or(&usual);
        *slot = claim(kept.map_or_else(|| wanted.clone(), Cow::Borrowed));
        if *slot != usual || rare {
            self.exceptions.push(Exception {
                key: place.key(),
                wanted: (slot != wanted).then(|| wanted.to_string()),
                is_kept: kept.is_some(),
                name: Name { is: slot.to_string(), usual: if rare { String::new() } else { usual.into() }, configured },
            });
        }
    }

    /// Lists a name that is not claimed in any scope, unless it is the usual one.
    pub fn note(&mut self, place: Place<'a>, name: Name) {
        if name.is != name.usual {
            self.exceptions.push(Exception { key: place.key(), name, wanted: None, is_kept: false });
        }
    }

    /// In the order in which they were named.
    pub fn finish(self) -> Vec<Exception> {
        self.exceptions
    }
}
