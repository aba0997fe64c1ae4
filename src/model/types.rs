//! The table of nested types. Two paths share a type only if they spell the same name and are equal all the way down.

use std::collections::hash_map::Entry;
use std::hash::{Hash, Hasher};

use ahash::{HashMap, HashMapExt, HashSet};
use rayon::prelude::*;

use super::names::Versions;
use super::rules::join;
use super::{Field, Object, ObjectType, Owner, Property, Shape, Token, Type, TypeId};

/// The fields of one owner, whose objects are to become types.
pub struct Tree<'a> {
    pub owner: Owner,
    pub module: &'a str,
    /// What messages call the owner.
    pub label: String,
    pub share_types: bool,
    pub fields: &'a mut [Field],
}

/// What the table gives back to an owner.
pub struct Published {
    pub properties: Vec<Property>,
    pub types: Vec<TypeId>,
}

pub type Fingerprint = [u8; 16];

/// An object at one path. An owner's are listed parents first, in Terraform's order.
struct Candidate<'a> {
    name: &'a str,
    fixed: bool,
    shape: Fingerprint,
}

/// One distinct pair of name and shape.
struct Slot<'a> {
    module: &'a str,
    name: &'a str,
    fixed: bool,
    /// The last tree and candidate that have it. Its descriptions are the type's.
    last: (usize, usize),
}

/// `trees` are in the order in which the official bridge writes types, since there the last one written keeps a name.
pub fn publish(package: &str, trees: &mut [Tree], renames: &mut Vec<String>) -> (Vec<ObjectType>, Vec<Published>) {
    let candidates: Vec<_> = trees.par_iter().map(candidates).collect();
    let (slots, ids) = slots(trees, &candidates);
    let (names, losers) = unique_names(&slots);
    let sources: Vec<_> = slots.iter().map(|slot| slot.last).collect();
    let lost: HashMap<_, _> = losers.into_iter().map(|id| (id, slots[id].name.to_owned())).collect();
    drop(candidates);

    let results: Vec<_> = (trees.par_iter_mut().zip(&ids).enumerate())
        .map(|(index, (tree, ids))| {
            let mut writer = Writer {
                package,
                module: tree.module,
                owner: tree.owner,
                tree: index,
                next: 0,
                ids,
                names: &names,
                sources: &sources,
                lost: &lost,
                types: Vec::new(),
                renames: Vec::new(),
            };
            let properties = writer.properties(tree.fields, &tree.label, Place::TopLevel);
            (properties, writer.types, writer.renames)
        })
        .collect();

    let mut table: Vec<_> = std::iter::repeat_with(|| None).take(names.len()).collect();
    let mut published = Vec::with_capacity(results.len());
    for (properties, types, notes) in results {
        published.push(Published { properties, types: types.iter().map(|(id, _)| *id).collect() });
        types.into_iter().for_each(|(id, ty)| table[id.0] = Some(ty));
        renames.extend(notes);
    }
    (table.into_iter().map(|ty| ty.expect("each type has one source")).collect(), published)
}

fn candidates<'a>(tree: &'a Tree) -> Vec<Candidate<'a>> {
    let mut all = Vec::new();
    collect(tree.fields, tree.owner, Place::TopLevel, &mut all);
    if tree.share_types {
        let mut best: HashMap<Fingerprint, &str> = HashMap::new();
        // A stated name beats the shortest, and a path keeps the name stated for it.
        let mut ranked: Vec<_> = all.iter().collect();
        ranked.sort_by_key(|candidate| (!candidate.fixed, candidate.name.len(), candidate.name));
        for candidate in ranked {
            best.entry(candidate.shape).or_insert(candidate.name);
        }
        all.iter_mut()
            .filter(|candidate| !candidate.fixed)
            .for_each(|candidate| candidate.name = best[&candidate.shape]);
    }
    all
}

/// The distinct shapes among a resource's or function's objects.
pub fn count_shapes(fields: &[Field], owner: Owner) -> usize {
    let mut all = Vec::new();
    collect(fields, owner, Place::TopLevel, &mut all);
    all.iter().map(|candidate| candidate.shape).collect::<HashSet<_>>().len()
}

/// Lists the objects below `fields`, and returns the fingerprint of the object that has these fields.
fn collect<'a>(fields: &'a [Field], owner: Owner, place: Place, all: &mut Vec<Candidate<'a>>) -> Fingerprint {
    let mut bytes = Bytes(Vec::with_capacity(64 * fields.len() + 8));
    std::mem::discriminant(&owner).hash(&mut bytes);
    for field in fields.iter().filter(|field| !field.hidden) {
        let default = field.default.as_ref().map(|default| format!("{default:?}"));
        // A type that was published as one must stay one, so what was required counts as required.
        let (required_input, required_output) = place.required(owner, field);
        let required = (required_input || was_required(owner, field), required_output);
        (&field.name, required, field.secret, &field.deprecation).hash(&mut bytes);
        (&field.env, default, &field.csharp_name, published_type(&field.shape, TypeId(0))).hash(&mut bytes);
        if let Some(object) = field.shape.object() {
            let index = all.len();
            all.push(Candidate {
                name: &object.type_name,
                fixed: object.type_name_fixed,
                shape: Fingerprint::default(),
            });
            all[index].shape = collect(&object.fields, owner, place.below(owner, field), all);
            all[index].shape.hash(&mut bytes);
        }
    }
    std::array::from_fn({
        let hash = blake3::hash(&bytes.0);
        move |index| hash.as_bytes()[index]
    })
}

/// Collects what `Hash` writes, for a hash that is strong enough to stand for equality.
struct Bytes(Vec<u8>);

impl Hasher for Bytes {
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    fn finish(&self) -> u64 {
        self.0.len() as u64
    }
}

/// The distinct types, and for each tree the type of each candidate.
fn slots<'a>(trees: &'a [Tree], candidates: &[Vec<Candidate<'a>>]) -> (Vec<Slot<'a>>, Vec<Vec<TypeId>>) {
    let mut slots: Vec<Slot> = Vec::new();
    let mut known = HashMap::with_capacity(candidates.iter().map(Vec::len).sum());
    let mut ids = Vec::with_capacity(trees.len());
    for (tree_index, (tree, candidates)) in trees.iter().zip(candidates).enumerate() {
        let of_tree = candidates.iter().enumerate().map(|(index, candidate)| {
            let id = *known.entry((tree.module, candidate.name, candidate.shape)).or_insert(slots.len());
            if id == slots.len() {
                slots.push(Slot { module: tree.module, name: candidate.name, fixed: false, last: (0, 0) });
            }
            slots[id].fixed |= candidate.fixed;
            slots[id].last = (tree_index, index);
            TypeId(id)
        });
        ids.push(of_tree.collect());
    }
    (slots, ids)
}

/// Each slot's final name, and the slots that lost theirs.
fn unique_names(slots: &[Slot]) -> (Vec<String>, Vec<usize>) {
    let mut holders: HashMap<(&str, &str), usize> = HashMap::with_capacity(slots.len());
    let mut losers = Vec::new();
    for (id, slot) in slots.iter().enumerate() {
        match holders.entry((slot.module, slot.name)) {
            _ if is_reserved(slot.module, slot.name) => losers.push(id),
            Entry::Vacant(free) => drop(free.insert(id)),
            Entry::Occupied(mut held) => {
                let holder = &slots[*held.get()];
                losers.push(if (slot.fixed, slot.last) > (holder.fixed, holder.last) { held.insert(id) } else { id });
            }
        }
    }
    losers.sort_unstable();
    let mut names: Vec<_> = slots.iter().map(|slot| slot.name.to_owned()).collect();
    let (mut given, mut versions) = (HashSet::default(), Versions::default());
    for &id in &losers {
        let module = slots[id].module;
        let is_free =
            |name: &str| !holders.contains_key(&(module, name)) && !given.contains(&(module, name.to_owned()));
        names[id] = versions.next(format!("{module}:{}", slots[id].name), slots[id].name, is_free);
        given.insert((module, names[id].clone()));
    }
    (names, losers)
}

/// Whether Pulumi refuses a type of this name.
pub fn is_reserved(module: &str, name: &str) -> bool {
    name == "pulumi" || (module == Token::ROOT && name.eq_ignore_ascii_case("provider"))
}

/// Where an object is, as far as that decides what its SDK types require.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    TopLevel,
    Nested,
    /// In configuration, or below a result that is no argument.
    NeverGiven,
}

impl Place {
    fn below(self, owner: Owner, field: &Field) -> Self {
        match (self, owner) {
            (Self::TopLevel, Owner::Config) => Self::NeverGiven,
            (Self::TopLevel, Owner::Function(_)) if !field.is_input() => Self::NeverGiven,
            (Self::TopLevel, _) => Self::Nested,
            _ => self,
        }
    }

    /// Whether the field is required as an input, and as an output.
    fn required(self, owner: Owner, field: &Field) -> (bool, bool) {
        match (self, owner) {
            (Self::TopLevel, Owner::Provider) => (field.required_input, field.required_input || field.was_required),
            (Self::TopLevel, Owner::Config) => {
                (false, field.required_output && field.env.is_empty() && field.default.is_none())
            }
            (_, Owner::Provider) => (field.required_input, false),
            (Self::NeverGiven, _) => (false, field.required_output),
            _ => (field.required_input, field.required_output),
        }
    }
}

/// Programs never give the configuration's types.
fn was_required(owner: Owner, field: &Field) -> bool {
    field.was_required && owner != Owner::Config
}

/// Walks one tree in the order of its candidates, naming its objects and building the types that it owns.
struct Writer<'a> {
    package: &'a str,
    module: &'a str,
    owner: Owner,
    tree: usize,
    next: usize,
    ids: &'a [TypeId],
    names: &'a [String],
    sources: &'a [(usize, usize)],
    lost: &'a HashMap<usize, String>,
    types: Vec<(TypeId, ObjectType)>,
    renames: Vec<String>,
}

impl Writer<'_> {
    fn properties(&mut self, fields: &mut [Field], path: &str, place: Place) -> Vec<Property> {
        let mut properties = Vec::with_capacity(fields.len());
        for (position, field) in fields.iter_mut().filter(|field| !field.hidden).enumerate() {
            let below = place.below(self.owner, field);
            let id = match field.shape.object_mut() {
                Some(object) => self.object(object, &join(path, &field.terraform_name), below),
                None => TypeId(0),
            };
            let (required_input, required_output) = place.required(self.owner, field);
            properties.push(Property {
                name: field.name.clone(),
                ty: published_type(&field.shape, id),
                choices: None,
                doc: field.doc.clone(),
                deprecation: field.learnt_deprecation.as_ref().or(field.deprecation.as_ref()).cloned(),
                secret: field.secret,
                replaces: field.replaces,
                input: place != Place::TopLevel || field.is_input() || matches!(self.owner, Owner::Config),
                required_input,
                required_output,
                was_required: was_required(self.owner, field),
                env: field.env.clone(),
                default: field.default.clone(),
                csharp_name: field.csharp_name.clone(),
                position,
            });
        }
        properties.sort_by(|a, b| a.name.cmp(&b.name));
        properties
    }

    fn object(&mut self, object: &mut Object, path: &str, place: Place) -> TypeId {
        let index = self.next;
        self.next += 1;
        let id = self.ids[index];
        let name = &self.names[id.0];
        object.type_name.clone_from(name);
        let properties = self.properties(&mut object.fields, path, place);
        if self.sources[id.0] == (self.tree, index) {
            if let Some(wanted) = self.lost.get(&id.0) {
                self.renames.push(format!(
                    "The type of `{}` is named `{name}`: {} has `{wanted}`.",
                    path.escape_debug(),
                    if is_reserved(self.module, wanted) { "Pulumi" } else { "another shape" }
                ));
            }
            let token = Token::with_file(self.package, self.module, name, name);
            self.types.push((id, ObjectType { token, owner: self.owner, properties }));
        }
        id
    }
}

/// `object` is the type of the object below the shape's collections, if it has one.
fn published_type(shape: &Shape, object: TypeId) -> Type {
    match shape {
        Shape::Bool => Type::Bool,
        Shape::Integer => Type::Integer,
        Shape::Number => Type::Number,
        Shape::String => Type::String,
        Shape::Any => Type::Any,
        Shape::List(element) => Type::List(Box::new(published_type(element, object))),
        Shape::One(element) => published_type(element, object),
        Shape::Map(element) => Type::Map(Box::new(published_type(element, object))),
        Shape::Object(_) => Type::Object(object),
    }
}
