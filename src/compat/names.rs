//! Names that move in one language alone: as changes, and as what the lock must keep so that they do not.

use std::collections::HashMap;
use std::collections::btree_map::Entry;

use super::Both;
use super::change::{Change, Kind, Severity, Subject, quoted};
use crate::model::{Package, Parent};
use crate::project::{KeptNames, Language};
use crate::published::Published;
use crate::pulumi::{Api, Entity, Property, module_and_name};
use crate::sdk::{self, Key, Moved, PublicNames, SubjectKind};

/// What a Go module's path starts with until the project has a repository. Nobody can have imported it.
const PLACEHOLDER_HOST: &str = "example.com/";

/// The names that differ between two versions. `with_orders` counts the order of positional arguments as one.
pub fn changes(versions: Both<&Published>, with_orders: bool) -> Vec<Change> {
    let (old, new) = rayon::join(|| Subjects::of(&versions.old.api), || Subjects::of(&versions.new.api));
    let names = old.tokens.respell(&versions.new.names);
    let moved = sdk::moved(&versions.old.names, &names, &|key| old.has(key) && new.has(key));
    // A side that does not know the package's name has not lost it.
    let is_news = |moved: &&Moved| match moved.key.kind {
        SubjectKind::Package => !moved.now.is_empty(),
        _ => with_orders || !moved.key.is_order(),
    };
    moved.iter().filter(is_news).map(|moved| change(moved, &old)).collect()
}

/// What the lock, which now has `current`, must keep for `package` to have the names of all the `published` versions.
pub fn keep(published: &[Published], package: &Package, current: &KeptNames) -> KeptNames {
    let subject = |parent| match parent {
        Parent::Config | Parent::Provider => None,
        Parent::Resource(_) => Some((SubjectKind::Resource, package.token(parent).text.as_str())),
        Parent::Function(_) => Some((SubjectKind::Function, package.token(parent).text.as_str())),
        Parent::Type(_) => Some((SubjectKind::Type, package.token(parent).text.as_str())),
    };
    let enums = package.enums.iter().map(|it| (SubjectKind::Type, it.token.text.as_str()));
    let tokens = Tokens::new(package.parents().filter_map(subject).chain(enums));
    let mut names = PublicNames::new();
    published.iter().for_each(|version| merge(&mut names, tokens.respell(&version.names)));
    let subjects: Vec<_> = published.iter().map(|version| Subjects::of(&version.api)).collect();
    sdk::keep(package, &names, &|key| subjects.iter().any(|it| it.has(key)), current)
}

/// Adds another branch's names. Of two orders the longer is the one that has grown.
fn merge(names: &mut PublicNames, others: PublicNames) {
    for (language, others) in others {
        let names = names.entry(language).or_default();
        for (key, other) in others {
            match names.entry(key) {
                Entry::Vacant(free) => drop(free.insert(other)),
                Entry::Occupied(mut ours) if ours.key().is_order() && other.is.len() > ours.get().is.len() => {
                    ours.insert(other);
                }
                Entry::Occupied(_) => {}
            }
        }
    }
}

fn change(moved: &Moved, old: &Subjects) -> Change {
    let key = &moved.key;
    let subject = match key.kind {
        SubjectKind::Package | SubjectKind::Module => Subject::Package,
        SubjectKind::Config => Subject::Config,
        SubjectKind::Provider => Subject::Provider,
        SubjectKind::Resource => Subject::Resource,
        SubjectKind::Function => Subject::Function,
        SubjectKind::Type => Subject::Type,
    };
    let kind = match moved.language {
        _ if subject == Subject::Package => Kind::SdkChanged,
        Language::Dotnet => Kind::CsharpRenamed,
        Language::Go => Kind::GoRenamed,
        _ => Kind::SdkRenamed,
    };
    let last_part = |path| str::rsplit(path, '/').next();
    let leaves_placeholder = moved.was.starts_with(PLACEHOLDER_HOST) && last_part(&moved.was) == last_part(&moved.now);
    let member = old.property(key).and_then(|property| property.terraform_name.as_ref());
    let terraform = old.entity(key).and_then(|entity| entity.terraform_name.as_ref());
    Change {
        severity: if leaves_placeholder { Severity::Notable } else { kind.severity() },
        subject,
        token: matches!(subject, Subject::Resource | Subject::Function | Subject::Type).then(|| key.token.clone()),
        path: key.member.clone(),
        kind,
        terraform: terraform.map(|owner| member.map_or_else(|| owner.clone(), |member| format!("{owner}.{member}"))),
        message: format!("in {}, {}", moved.language.label(), sentence(moved)),
        restore: None,
    }
}

fn sentence(moved: &Moved) -> String {
    if let Some((was, now)) = moved.displaced_argument() {
        return format!("{} now stands where {} did among the positional arguments", quoted(now), quoted(was));
    }
    let (was, now) = (quoted(&moved.was), quoted(&moved.now));
    match moved.key.kind {
        SubjectKind::Package => format!("the package {was} is now {now}"),
        _ if moved.now.is_empty() => format!("{was} is gone"),
        _ if moved.configured => format!("{was} is now {now}"),
        _ => format!("{was} is now {now}, because another name came or went"),
    }
}

/// A version's tokens by what a program knows them by, which is their module and name. The rest of one may change.
struct Tokens<'a>(HashMap<(SubjectKind, (&'a str, &'a str)), &'a str>);

impl<'a> Tokens<'a> {
    fn new(tokens: impl Iterator<Item = (SubjectKind, &'a str)>) -> Self {
        Self(tokens.map(|(kind, token)| ((kind, module_and_name(token)), token)).collect())
    }

    fn find(&self, key: &Key) -> Option<&'a str> {
        let tokens: &HashMap<_, _> = &self.0;
        tokens.get(&(key.kind, module_and_name(&key.token))).copied()
    }

    /// Another version's names, with this version's token for each subject that both have.
    fn respell(&self, names: &PublicNames) -> PublicNames {
        let key = |key: &Key| Key { token: self.find(key).unwrap_or(&key.token).to_owned(), ..key.clone() };
        let languages = names.iter().map(|(language, names)| {
            (language.clone(), names.iter().map(|(old, name)| (key(old), name.clone())).collect())
        });
        languages.collect()
    }
}

/// Everything in one version that can have a name.
struct Subjects<'a> {
    api: &'a Api,
    tokens: Tokens<'a>,
}

impl<'a> Subjects<'a> {
    fn of(api: &'a Api) -> Self {
        let tokens = (api.resources.keys().map(|token| (SubjectKind::Resource, token.as_str())))
            .chain(api.functions.keys().map(|token| (SubjectKind::Function, token.as_str())))
            .chain(api.types.keys().map(|token| (SubjectKind::Type, token.as_str())));
        Self { api, tokens: Tokens::new(tokens) }
    }

    fn has(&self, key: &Key) -> bool {
        match key.kind {
            _ if key.member.is_some() => self.property(key).is_some() || self.has_enum_member(key),
            SubjectKind::Package | SubjectKind::Config | SubjectKind::Provider => true,
            SubjectKind::Module => {
                let mut tokens = self.api.resources.keys().chain(self.api.functions.keys());
                tokens.any(|token| module_and_name(token).0 == key.token)
            }
            SubjectKind::Resource | SubjectKind::Function | SubjectKind::Type => self.tokens.find(key).is_some(),
        }
    }

    fn has_enum_member(&self, key: &Key) -> bool {
        let object = self.tokens.find(key).and_then(|token| self.api.types.get(token));
        object.is_some_and(|it| it.values.iter().any(|value| value.name == key.member))
    }

    fn entity(&self, key: &Key) -> Option<&'a Entity> {
        match key.kind {
            SubjectKind::Config | SubjectKind::Provider => Some(&self.api.provider),
            SubjectKind::Resource => self.api.resources.get(self.tokens.find(key)?),
            SubjectKind::Function => self.api.functions.get(self.tokens.find(key)?),
            SubjectKind::Package | SubjectKind::Module | SubjectKind::Type => None,
        }
    }

    fn property(&self, key: &Key) -> Option<&'a Property> {
        let name = key.member.as_ref()?;
        match key.kind {
            SubjectKind::Config => self.api.config.get(name),
            SubjectKind::Type => self.api.types.get(self.tokens.find(key)?)?.properties.get(name),
            _ => self.entity(key).and_then(|entity| entity.outputs.get(name).or_else(|| entity.inputs.get(name))),
        }
    }
}
