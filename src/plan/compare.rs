//! How the disk differs from the plan, file by file.

use std::collections::HashMap;

use rayon::prelude::*;
use serde::Serialize;

use super::disk::{Disk, Found};
use super::journal::{Staging, Step};
use super::manifest::{Entry, Manifest, Owner, hash, with_lf};
use super::matcher::{Match, Matcher};
use super::paths::{self, MANIFEST, Unmanaged};
use super::{Content, PlannedFile};
use crate::error::Result;
use crate::text::{MIB, Source};

const MAX_EDITED_FILE: u64 = 64 * MIB;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum State {
    /// We wrote it, and it is gone. `stale` says whether what we would write has changed too.
    Missing { stale: bool },
    /// It is as we wrote it, or we never wrote it, and the inputs now give something else.
    Stale,
    /// It is not as we wrote it.
    Edited { stale: bool },
    /// We have no record of it, and it is where a generated file belongs.
    Foreign,
    /// It is as we wrote it, and no longer generated.
    LeftOver,
    /// A merged file, with a sentence for each of our lines that is missing or different.
    Lines(Vec<String>),
    /// The config, the lock or the snapshot takes a new value.
    Input,
    /// The manifest is not the one that belongs to these files.
    Manifest,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    Create,
    Update,
    Remove,
}

pub struct Difference {
    pub path: String,
    pub state: State,
    pub action: Action,
    /// Why the action cannot be taken, even by force.
    pub obstacle: Option<String>,
    pub(super) step: Step,
}

impl Difference {
    /// Whether the action would lose something that the user wrote.
    pub fn loses_work(&self) -> bool {
        matches!(self.state, State::Edited { .. } | State::Foreign)
    }

    /// Inputs go first and the manifest last. Removals precede writes, for a name that changes only in case.
    fn order(&self) -> (u8, &str) {
        let rank = match (&self.state, self.action) {
            (State::Input, _) => 0,
            (State::Lines(_), _) => 1,
            (State::Manifest, _) => 4,
            (_, Action::Remove) => 2,
            _ => 3,
        };
        (rank, &self.path)
    }
}

pub struct Comparer<'a> {
    pub disk: &'a Disk,
    pub unmanaged: &'a Unmanaged,
    /// Takes the new content of each file that differs, so that applying renders nothing.
    pub staging: Option<&'a Staging<'a>>,
}

impl Comparer<'_> {
    /// The differences, in the order in which to settle them.
    pub fn run(&self, files: &[PlannedFile], progress: &(dyn Fn() + Sync)) -> Result<Vec<Difference>> {
        paths::validate(files)?;
        let stored = self.disk.look(MANIFEST)?;
        let old = Manifest::parse(stored.bytes());
        let planned: HashMap<String, &str> = files.iter().map(|file| (file.path.to_lowercase(), &*file.path)).collect();

        let mut differences = Vec::new();
        let mut recased = Vec::new();
        for path in old.paths().filter(|path| !self.unmanaged.covers(path) && *path != MANIFEST) {
            let successor = planned.get(&path.to_lowercase()).copied();
            if successor != Some(path)
                && let Some(removal) = self.left_over(path, &old)?
            {
                recased.extend(successor.map(|successor| (successor, removal.step.before.clone())));
                differences.push(removal);
            }
        }

        let compared = files.par_iter().with_max_len(1).map(|file| {
            self.staging.map_or(Ok(()), |staging| staging.hold.check())?;
            let predecessor = recased.iter().find(|(path, _)| *path == file.path).map(|(_, removed)| removed);
            let outcome = self.file(file, predecessor, &old);
            progress();
            outcome
        });
        let (entries, changed): (Vec<_>, Vec<_>) = compared.collect::<Result<Vec<_>>>()?.into_iter().unzip();
        differences.extend(changed.into_iter().flatten());

        let entries = files.iter().zip(entries).filter_map(|(file, entry)| Some((file.path.clone(), entry?)));
        // An unmanaged file that is no longer generated stays on record, to be removed once it is given back.
        let orphans =
            old.paths().filter(|path| !planned.contains_key(&path.to_lowercase()) && self.unmanaged.covers(path));
        let orphans = orphans.flat_map(|path| {
            let generated = old.entries(path).iter().filter(|entry| entry.owner == Owner::Generated);
            generated.map(|entry| (path.to_owned(), entry.clone()))
        });
        let manifest = entries.chain(orphans).collect::<Manifest>().render();
        if !holds(&stored, &manifest) {
            differences.push(self.write(MANIFEST, State::Manifest, &stored, &manifest)?);
        }
        differences.sort_by(|a, b| a.order().cmp(&b.order()));
        Ok(differences)
    }

    /// `predecessor` is the fingerprint of a file that is about to be removed, and whose path differs only in case.
    fn file(
        &self,
        file: &PlannedFile,
        predecessor: Option<&Option<String>>,
        old: &Manifest,
    ) -> Result<(Option<Entry>, Option<Difference>)> {
        let (path, owner) = (file.path.as_str(), Owner::of(file));
        // Where case is ignored, the new spelling finds that file.
        let look = || {
            let found = self.disk.look(path)?;
            Result::<_>::Ok(if predecessor.is_some_and(|removed| *removed == found.fingerprint()) {
                Found::Nothing
            } else {
                found
            })
        };
        let unmanaged = !matches!(file.content, Content::Input(_)) && self.unmanaged.covers(path);
        if owner == Some(Owner::Seeded) {
            let found = &look()?;
            let wanted = matches!(found, Found::Nothing) && !old.lists(path) && !unmanaged;
            let seed = wanted.then(|| self.write(path, State::Stale, found, &file.fresh()?));
            return Ok((Some(Entry::seeded()), seed.transpose()?));
        }
        // An unmanaged file keeps its entry, so that taking one over needs no regeneration.
        if unmanaged {
            return Ok((Entry::of(file, |_| ())?, None));
        }
        let mut matcher = Matcher::new(if predecessor.is_none() { self.disk.open(path)? } else { None });
        let entry = Entry::of(file, |piece| matcher.take(piece))?;
        let bytes = match matcher.finish() {
            Match::Same => return Ok((entry, None)),
            Match::Other(bytes) => bytes,
            Match::Prefix => file.fresh()?,
        };
        let found = &look()?;
        let difference = match (&file.content, &entry) {
            (Content::Merged(merge), _) => {
                let text = self.text(path, found)?;
                let merged = merge(text.as_deref()).map_err(|error| error.at(self.disk.root.join(path).display()))?;
                let state = if text.is_some() { State::Lines(merged.changes) } else { absent(path, false, old) };
                let differs = text.is_none_or(|text| text != merged.text);
                differs.then(|| self.edit(path, state, found, merged.text.as_bytes()))
            }
            (_, None) => {
                let same = self.text(path, found)?.is_some_and(|text| text.as_bytes() == bytes);
                (!same).then(|| self.edit(path, State::Input, found, &bytes))
            }
            (_, Some(entry)) => {
                ours(path, entry, found, &bytes, old).map(|state| self.write(path, state, found, &bytes))
            }
        };
        Ok((entry, difference.transpose()?))
    }

    fn left_over(&self, path: &str, old: &Manifest) -> Result<Option<Difference>> {
        let found = self.disk.look(path)?;
        let ours = |entry: &Entry| matches!(entry.owner, Owner::Generated | Owner::Snapshot);
        let state = match &found {
            Found::File { bytes, .. } if old.records(path, &hash(bytes)) => State::LeftOver,
            Found::File { .. } if old.entries(path).iter().all(ours) => State::Edited { stale: true },
            _ => return Ok(None),
        };
        let step = Step { path: path.to_owned(), before: found.fingerprint(), staged: None };
        Ok(Some(Difference {
            path: path.to_owned(),
            state,
            action: Action::Remove,
            obstacle: obstacle(path, &found),
            step,
        }))
    }

    /// The text of a file that the user edits, with `\n` line ends. A link is read, since the tools read it too.
    fn text(&self, path: &str, found: &Found) -> Result<Option<String>> {
        let place = self.disk.root.join(path);
        let source = match found {
            Found::File { bytes, .. } => Source::decode(place.display().to_string(), bytes)?,
            Found::Link | Found::Obstacle(_) if place.is_file() => Source::read(&place, MAX_EDITED_FILE)?,
            _ => return Ok(None),
        };
        Ok(Some(source.with_lf().text))
    }

    /// Changes a file that is partly the user's: it keeps its line ends, and is never put in the place of a link.
    fn edit(&self, path: &str, state: State, found: &Found, bytes: &[u8]) -> Result<Difference> {
        match found {
            Found::Link => self.write(path, state, &Found::Obstacle(format!("`{path}` is a symbolic link")), bytes),
            Found::File { bytes: old, .. } if with_lf(old).len() < old.len() => self.write(
                path,
                state,
                found,
                String::from_utf8_lossy(&with_lf(bytes)).replace('\n', "\r\n").as_bytes(),
            ),
            _ => self.write(path, state, found, bytes),
        }
    }

    fn write(&self, path: &str, state: State, found: &Found, bytes: &[u8]) -> Result<Difference> {
        let obstacle = obstacle(path, found);
        let permissions = if let Found::File { permissions, .. } = found { Some(permissions) } else { None };
        let precious = matches!(state, State::Input | State::Lines(_) | State::Manifest);
        let staging = self.staging.filter(|_| obstacle.is_none());
        let staged = staging.map(|staging| staging.stage(path, bytes, permissions, precious)).transpose()?;
        let action = if matches!(found, Found::Nothing) { Action::Create } else { Action::Update };
        let step = Step { path: path.to_owned(), before: found.fingerprint(), staged };
        Ok(Difference { path: path.to_owned(), state, action, obstacle, step })
    }
}

/// The state of a generated file or a part of the snapshot, unless all is well.
fn ours(path: &str, entry: &Entry, found: &Found, wanted: &[u8], old: &Manifest) -> Option<State> {
    if holds(found, wanted) {
        return None;
    }
    let stale = !old.records(path, &entry.hash);
    Some(match found.fingerprint() {
        _ if entry.owner == Owner::Snapshot => State::Input,
        None => absent(path, stale, old),
        Some(hash) if old.records(path, &hash) => State::Stale,
        Some(_) if old.lists(path) => State::Edited { stale },
        Some(_) => State::Foreign,
    })
}

fn absent(path: &str, stale: bool, old: &Manifest) -> State {
    if old.lists(path) { State::Missing { stale } } else { State::Stale }
}

fn holds(found: &Found, wanted: &[u8]) -> bool {
    matches!(found, Found::File { bytes, .. } if bytes == wanted || with_lf(bytes) == with_lf(wanted))
}

pub fn obstacle(path: &str, found: &Found) -> Option<String> {
    match found {
        Found::Obstacle(reason) => Some(reason.clone()),
        Found::File { permissions, .. } if permissions.readonly() => Some(format!("`{path}` is read-only")),
        _ => None,
    }
}
