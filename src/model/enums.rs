//! Enums of the strings that an input is known to take. They come after every other name, and move none.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use ahash::{HashMap, HashSet};

use super::names::{Versions, portable, upper_first};
use super::types::is_reserved;
use super::{Choices, Enum, EnumId, EnumMember, Field, ObjectType, Owner, Package, Parent, Property, Token};

/// Leaves room for the enum's own name, which Go puts in front.
const MAX_MEMBER: usize = 64;

/// The signs that are spelled in a member's name. Any other only separates words.
const SIGNS: [(char, &str); 8] = [
    ('!', "Not"),
    ('%', "Percent"),
    ('*', "Star"),
    ('+', "Plus"),
    ('<', "Less"),
    ('=', "Equal"),
    ('>', "Greater"),
    ('~', "Tilde"),
];

/// `kept` has published names by their values. They choose first.
pub fn members(values: &[String], kept: Option<&BTreeMap<String, String>>) -> Vec<EnumMember> {
    let listed: BTreeSet<_> = values.iter().collect();
    let kept = kept.into_iter().flatten().filter(|(_, name)| is_member_name(name));
    let wishes = kept.map(|(value, name)| (value, name.clone())).chain(listed.iter().map(|&it| (it, member_name(it))));
    let (mut taken, mut versions) = (HashSet::default(), Versions::default());
    let mut members = BTreeMap::new();
    for (value, mut name) in wishes {
        members.entry(value).or_insert_with(|| {
            let key = name.to_ascii_lowercase();
            if taken.contains(&key) {
                name = versions.next(key, &name, |name| !taken.contains(&name.to_ascii_lowercase()));
            }
            taken.insert(name.to_ascii_lowercase());
            EnumMember { name, value: value.clone(), retired: !listed.is_empty() && !listed.contains(value) }
        });
    }
    members.into_values().collect()
}

fn is_member_name(name: &str) -> bool {
    let joins_digits = |at: usize| {
        name.as_bytes().get(at - 1..=at + 1).is_some_and(|it| it[0].is_ascii_digit() && it[2].is_ascii_digit())
    };
    name.starts_with(|c: char| c.is_ascii_uppercase())
        && name.char_indices().all(|(at, c)| c.is_ascii_alphanumeric() || (c == '_' && joins_digits(at)))
}

/// `round-robin` and `ROUND_ROBIN` to `RoundRobin`, `TLSv1.2` to `TLSv1_2`, `<=` to `LessEqual`, `1h` to `Value1h`.
fn member_name(value: &str) -> String {
    let spelled = SIGNS.iter().fold(value.to_owned(), |text, (sign, word)| text.replace(*sign, &format!(" {word} ")));
    let mut name = String::new();
    for word in spelled.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(portable) {
        if name.ends_with(|c: char| c.is_ascii_digit()) && word.starts_with(|c: char| c.is_ascii_digit()) {
            name.push('_');
        }
        let is_shouted = !word.contains(|c: char| c.is_ascii_lowercase());
        name.push_str(&upper_first(&if is_shouted { word.to_ascii_lowercase().into() } else { word }));
    }
    name.truncate(MAX_MEMBER);
    match name.trim_end_matches('_') {
        _ if value.is_empty() => "Empty".to_owned(),
        name if name.starts_with(|c: char| c.is_ascii_uppercase()) => name.to_owned(),
        name => format!("Value{name}"),
    }
}

/// An enum that has no final name yet.
struct Draft {
    owner: Owner,
    choices: Choices,
    /// Each property by its parent and its index there.
    users: Vec<(Parent, usize)>,
}

/// Makes enums of the fields' choices, and gives the fields what was published.
pub fn publish(package: &mut Package) {
    let owners =
        (0..package.resources.len()).map(Owner::Resource).chain((0..package.functions.len()).map(Owner::Function));
    let drafts: Vec<_> = owners.flat_map(|owner| drafts(package, owner)).collect();
    let tokens = tokens(package, &drafts);
    for (index, (Draft { owner, choices, users }, token)) in drafts.into_iter().zip(tokens).enumerate() {
        let id = EnumId(index);
        if token.name != choices.type_name {
            let (wanted, name) = (&choices.type_name, &token.name);
            package.renames.push(format!("The enum `{wanted}` is named `{name}`: something else has that name."));
        }
        package.enums.push(Enum { token, owner, members: choices.members });
        match owner {
            Owner::Resource(at) => package.resources[at].enums.push(id),
            Owner::Function(at) => package.functions[at].enums.push(id),
            Owner::Config | Owner::Provider => {}
        }
        for (parent, index) in users {
            let properties = match parent {
                Parent::Resource(at) => &mut package.resources[at].properties,
                Parent::Function(at) => &mut package.functions[at].properties,
                Parent::Type(ty) => &mut package.types[ty.0].properties,
                Parent::Config | Parent::Provider => continue,
            };
            properties[index].choices = Some(id);
        }
    }
    let Package { resources, functions, types, enums, .. } = package;
    let resources = resources.iter_mut().map(|it| (&mut it.upstream, &it.properties));
    for (entity, properties) in resources.chain(functions.iter_mut().map(|it| (&mut it.upstream, &it.properties))) {
        settle(&mut entity.fields, properties, types, enums);
    }
}

/// One enum serves all of an owner's attributes of one name and the same values, and the outermost names it.
fn drafts(package: &Package, owner: Owner) -> Vec<Draft> {
    let entity = match owner {
        Owner::Resource(at) => &package.resources[at].upstream,
        Owner::Function(at) => &package.functions[at].upstream,
        Owner::Config | Owner::Provider => return Vec::new(),
    };
    let mut drafts: Vec<Draft> = Vec::new();
    let mut known = HashMap::default();
    // A shared type is at several paths. Where their values differ, its property has no enum.
    let mut chosen: BTreeMap<(Parent, usize), Option<usize>> = BTreeMap::new();
    let mut pending = VecDeque::from([(Parent::from(owner), &entity.fields)]);
    while let Some((parent, fields)) = pending.pop_front() {
        let properties = package.properties(parent);
        for (field, index) in fields.iter().filter_map(|field| Some((field, position(properties, field)?))) {
            let below = properties[index].ty.object().filter(|&id| package[id].owner == owner);
            pending.extend(below.zip(field.shape.object()).map(|(id, object)| (Parent::Type(id), &object.fields)));
            let Some(choices) = &field.choices else { continue };
            let name = if choices.type_name_fixed { &choices.type_name } else { &field.terraform_name };
            let draft = *known.entry((name, &choices.members)).or_insert_with(|| {
                drafts.push(Draft { owner, choices: Choices::clone(choices), users: Vec::new() });
                drafts.len() - 1
            });
            let slot = chosen.entry((parent, index)).or_insert(Some(draft));
            *slot = slot.filter(|&first| drafts[first].choices.members == choices.members);
        }
    }
    for (user, draft) in chosen {
        if let Some(draft) = draft {
            drafts[draft].users.push(user);
        }
    }
    drafts.retain(|draft| !draft.users.is_empty());
    drafts
}

fn position(properties: &[Property], field: &Field) -> Option<usize> {
    properties.binary_search_by_key(&&field.name, |property| &property.name).ok().filter(|_| !field.hidden)
}

/// A name that the config or the lock states gives way only to a type. Any other also avoids resources and functions.
fn tokens(package: &Package, drafts: &[Draft]) -> Vec<Token> {
    let key = |module: &str, name: &str| format!("{module}:{name}").to_ascii_lowercase();
    let of = |token: &Token| key(&token.module, &token.name);
    let mut taken: HashSet<_> = package.types.iter().map(|it| of(&it.token)).collect();
    let (mut tokens, mut versions) = (vec![Token::default(); drafts.len()], Versions::default());
    for fixed in [true, false] {
        for (draft, token) in drafts.iter().zip(&mut tokens).filter(|(it, _)| it.choices.type_name_fixed == fixed) {
            let module = &package.token(draft.owner.into()).module;
            let is_free = |name: &str| !taken.contains(&key(module, name)) && !is_reserved(module, name);
            let (wanted, other) = (draft.choices.type_name.clone(), format!("{}Enum", draft.choices.type_name));
            let name = [wanted, other.clone()].into_iter().find(|name| is_free(name));
            let name = name.unwrap_or_else(|| versions.next(key(module, &other), &other, is_free));
            *token = Token::with_file(&package.meta.name, module, &name, &name);
            taken.insert(of(token));
        }
        taken.extend(package.parents().filter(|it| !matches!(it, Parent::Type(_))).map(|it| of(package.token(it))));
    }
    tokens
}

fn settle(fields: &mut [Field], properties: &[Property], types: &[ObjectType], enums: &[Enum]) {
    for field in fields {
        let Some(property) = position(properties, field).map(|index| &properties[index]) else { continue };
        field.choices = property.choices.map(|id| {
            let Enum { token, members, .. } = &enums[id.0];
            Box::new(Choices { type_name: token.name.clone(), type_name_fixed: true, members: members.clone() })
        });
        if let Some((object, id)) = field.shape.object_mut().zip(property.ty.object()) {
            settle(&mut object.fields, &types[id.0].properties, types, enums);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(values: &[&str], kept: &[(&str, &str)]) -> Vec<String> {
        let values: Vec<_> = values.iter().map(|&it| it.to_owned()).collect();
        let kept = kept.iter().map(|&(value, name)| (value.to_owned(), name.to_owned())).collect();
        let mark = |it: EnumMember| if it.retired { format!("{} retired", it.name) } else { it.name };
        members(&values, Some(&kept)).into_iter().map(mark).collect()
    }

    #[test]
    fn any_value_has_a_name() {
        let cases = [
            ("round-robin", "RoundRobin"),
            ("ROUND_ROBIN", "RoundRobin"),
            ("TLSv1.2", "TLSv1_2"),
            ("<=", "LessEqual"),
            ("1h", "Value1h"),
            ("", "Empty"),
            ("/", "Value"),
            ("é", "U00e9"),
        ];
        for (value, name) in cases {
            assert_eq!(names(&[value], &[]), [name]);
            assert!(is_member_name(name));
        }
    }

    #[test]
    fn published_members_stay_and_choose_first() {
        assert_eq!(names(&["User", "user"], &[]), ["User", "UserV2"]);
        assert_eq!(names(&["User", "user"], &[("user", "User"), ("x", "X")]), ["UserV2", "User", "X retired"]);
        assert_eq!(names(&[], &[("x", "X"), ("y", "no name")]), ["X"]);
    }
}
