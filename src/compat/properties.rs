//! The changes to the properties of one resource or function, at every depth.

use std::collections::{BTreeMap, HashSet, VecDeque};

use super::Both;
use super::api::{Api, Entity, Fingerprint, Object, Properties, Property, Required, Type, sdk_name};
use super::change::{Change, Kind, Severity, Subject, quoted};
use super::origins::Origin;
use super::pairing::Pairing;
use crate::model::plural;

#[derive(Clone, Copy)]
struct Use<'a> {
    property: &'a Property,
    required: Required,
}

/// A property as an input, an output or both.
#[derive(Clone, Copy)]
struct Member<'a> {
    property: &'a Property,
    input: Option<Use<'a>>,
    output: Option<Use<'a>>,
}

#[derive(Default)]
pub struct Members<'a> {
    by_name: BTreeMap<&'a str, Member<'a>>,
    /// Whether they are a function's, whose arguments Go takes as plain values.
    plain: bool,
}

impl<'a> Members<'a> {
    pub fn of_entity(entity: &'a Entity, plain: bool) -> Self {
        Self { plain, ..Self::default() }.with_inputs(&entity.inputs).with_outputs(&entity.outputs, |_| true)
    }

    /// The SDKs offer only a provider's strings as outputs.
    pub fn of_provider(provider: &'a Entity) -> Self {
        let is_string = |property: &Property| matches!(&property.ty, Type::Other(name) if &**name == "string");
        Self::default().with_inputs(&provider.inputs).with_outputs(&provider.outputs, is_string)
    }

    /// Programs read configuration, and any of it may be unset.
    pub fn of_config(variables: &'a Properties) -> Self {
        let member = |property| Member { property, input: None, output: Some(Use { property, required: [false; 2] }) };
        Self {
            by_name: variables.iter().map(|(name, property)| (name.as_str(), member(property))).collect(),
            plain: false,
        }
    }

    fn of_type(object: &'a Object, flow: Flow) -> Self {
        let members = Self { plain: flow.plain, ..Self::default() };
        if flow.input { members.with_inputs(object) } else { members }.with_outputs(object, |_| flow.output)
    }

    fn with_inputs(mut self, object: &'a Object) -> Self {
        for (name, property) in object.properties.iter().filter(|(name, _)| *name != "__self__") {
            self.member(name, property).input = Some(Use { property, required: object.required_input(name) });
        }
        self
    }

    fn with_outputs(mut self, object: &'a Object, offered: impl Fn(&Property) -> bool) -> Self {
        for (name, property) in object.properties.iter().filter(|(_, property)| offered(property)) {
            self.member(name, property).output = Some(Use { property, required: object.required_output(name) });
        }
        self
    }

    fn member(&mut self, name: &'a str, property: &'a Property) -> &mut Member<'a> {
        self.by_name.entry(name).or_insert(Member { property, input: None, output: None })
    }
}

/// The directions in which values of a nested type travel.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Flow {
    input: bool,
    output: bool,
    plain: bool,
}

#[derive(Clone, Default)]
pub struct Place<'a> {
    path: Option<String>,
    terraform: Option<String>,
    origins: Both<Option<&'a Origin>>,
    /// Of the resource, function or type that this is in. The names of nested types extend it.
    pub type_names: Both<String>,
}

impl<'a> Place<'a> {
    pub fn root(origins: Both<Option<&'a Origin>>, type_names: Both<String>) -> Self {
        let terraform = origins.new.or(origins.old).map(|origin| origin.terraform_name.clone());
        Self { path: None, terraform, origins, type_names }
    }

    fn child(&self, names: Both<Option<&str>>) -> Self {
        let origins = self.origins.zip(names).map(|(origin, name)| origin?.children.get(name?));
        let name = names.old.or(names.new).unwrap_or_default();
        let terraform = self.terraform.as_ref().zip(origins.new.or(origins.old));
        Self {
            path: Some(self.path.as_ref().map_or_else(|| name.to_owned(), |path| format!("{path}.{name}"))),
            terraform: terraform.map(|(path, origin)| format!("{path}.{}", origin.terraform_name)),
            origins,
            type_names: self.type_names.clone(),
        }
    }
}

/// Types may be shared or even cyclic, so each pair of them is visited once, from a queue, at its shortest path.
pub struct Walk<'a> {
    apis: Both<&'a Api>,
    subject: Subject,
    token: Option<&'a str>,
    seen: HashSet<(&'a str, &'a str, Flow)>,
    queue: VecDeque<(Place<'a>, Both<&'a Object>, Flow)>,
    changes: Vec<Change>,
}

impl<'a> Walk<'a> {
    pub fn new(apis: Both<&'a Api>, subject: Subject, token: Option<&'a str>) -> Self {
        Self { apis, subject, token, seen: HashSet::new(), queue: VecDeque::new(), changes: Vec::new() }
    }

    /// Visits the nested types that were reached, and returns all changes, the gravest first.
    pub fn finish(mut self) -> Vec<Change> {
        while let Some((place, objects, flow)) = self.queue.pop_front() {
            self.enum_values(&place, objects);
            self.members(place, objects.map(|object| Members::of_type(object, flow)));
        }
        self.changes.sort();
        self.changes
    }

    pub fn report(&mut self, place: &Place, kind: Kind, message: impl Into<String>) {
        self.report_as(kind.severity(), place, kind, message);
    }

    pub fn report_as(&mut self, severity: Severity, place: &Place, kind: Kind, message: impl Into<String>) {
        self.changes.push(Change {
            severity,
            subject: self.subject,
            token: self.token.map(str::to_owned),
            path: place.path.clone(),
            kind,
            terraform: place.terraform.clone(),
            message: message.into(),
        });
    }

    pub fn members(&mut self, place: Place<'a>, members: Both<Members<'a>>) {
        let (old, new) = (&members.old.by_name, &members.new.by_name);
        let origins = place.origins;
        let mut pairing = Pairing::new(old.keys().copied(), new.keys().copied())
            .by(|name| Origin::name_in(origins.old, name), |name| Origin::name_in(origins.new, name))
            .by_name();
        if origins.old.is_none() || origins.new.is_none() {
            // A value that becomes a list takes the plural of its name, and the other way round.
            let key = |name: &str, member: &Member, flipped: bool| {
                let list = matches!(member.property.ty, Type::List(_));
                Some((if list { name.to_owned() } else { plural(name) }, list != flipped))
            };
            pairing = pairing.by(|name| key(name, &old[name], false), |name| key(name, &new[name], true));
        }
        for name in pairing.removed {
            self.report(&place.child(Both { old: Some(name), new: None }), Kind::Removed, "removed");
        }
        for name in pairing.added {
            let (kind, message) = match new[name].input {
                Some(input) if input.required.contains(&true) => {
                    (Kind::InputRequired, format!("new required input{}", only_in(input.required)))
                }
                Some(_) => (Kind::Added, "new property".to_owned()),
                None => (Kind::Added, "new output".to_owned()),
            };
            self.report(&place.child(Both { old: None, new: Some(name) }), kind, message);
        }
        for (old_name, new_name) in pairing.pairs {
            let (names, pair) =
                (Both { old: old_name, new: new_name }, Both { old: old[old_name], new: new[new_name] });
            let place = place.child(names.map(Some));
            self.directions(&place, pair, members.new.plain);
            self.flags(&place, names, pair);
            self.types(&place, names, pair, members.new.plain);
        }
    }

    /// Inputs break when they become stricter, and outputs when they become looser.
    fn directions(&mut self, place: &Place, members: Both<Member>, plain: bool) {
        let turned = |from: Use, to: Use| [0, 1].map(|view| !from.required[view] && to.required[view]);
        match (members.old.input, members.new.input) {
            (Some(_), None) => self.report(place, Kind::InputRemoved, "can no longer be set"),
            (None, Some(new)) if new.required.contains(&true) => {
                self.report(place, Kind::InputRequired, "is now a required input")
            }
            (None, Some(_)) => self.report(place, Kind::InputAdded, "can now be set"),
            (Some(old), Some(new)) if turned(old, new).contains(&true) => {
                self.report(
                    place,
                    Kind::InputRequired,
                    format!("is now a required input{}", only_in(turned(old, new))),
                );
            }
            (Some(old), Some(new)) if plain && turned(new, old)[1] => {
                self.report_as(
                    Severity::Notable,
                    place,
                    Kind::InputOptional,
                    "is now an optional input; Go takes a pointer",
                );
            }
            (Some(old), Some(new)) if turned(new, old).contains(&true) => {
                self.report(place, Kind::InputOptional, "is now an optional input");
            }
            _ => {}
        }
        match (members.old.output, members.new.output) {
            // A provider's setting is an output only while it is a string, and its new type is told.
            _ if self.subject == Subject::Provider && !members.old.property.ty.is_like(&members.new.property.ty) => {}
            (Some(_), None) => self.report(place, Kind::OutputRemoved, "can no longer be read"),
            (None, Some(_)) => self.report(place, Kind::OutputAdded, "can now be read"),
            (Some(old), Some(new)) if turned(new, old).contains(&true) => {
                self.report(
                    place,
                    Kind::OutputOptional,
                    format!("its output may now be absent{}", only_in(turned(new, old))),
                );
            }
            (Some(old), Some(new)) if turned(old, new).contains(&true) => {
                let go = if turned(old, new)[1] { "; Go and C# drop the pointer or `?`" } else { "" };
                self.report(place, Kind::OutputRequired, format!("its output is now always present{go}"));
            }
            _ => {}
        }
    }

    fn flags(&mut self, place: &Place, names: Both<&str>, members: Both<Member>) {
        let secret = members.map(|member| [member.input, member.output].iter().flatten().any(|it| it.property.secret));
        match (secret.old, secret.new) {
            (false, true) => self.report(place, Kind::SecretGained, "is now a secret"),
            (true, false) => self.report(place, Kind::SecretLost, "is no longer a secret: state and logs will show it"),
            _ => {}
        }
        let properties = members.map(|member| member.property);
        self.annotations(place, properties.map(|property| (property.deprecated, property.description)));
        if properties.old.default != properties.new.default {
            let Both { old, new } = properties.map(|it| it.default.as_ref().map_or_else(|| "none".to_owned(), quoted));
            self.report(place, Kind::DefaultChanged, format!("its default changed from {old} to {new}"));
        }
        if names.old == names.new {
            self.csharp_name(place, names.new, properties.map(|property| property.csharp_name.as_deref()));
        }
    }

    /// Compares whether something is deprecated, and its description.
    pub fn annotations(&mut self, place: &Place, annotations: Both<(bool, Fingerprint)>) {
        match (annotations.old.0, annotations.new.0) {
            (false, true) => self.report(place, Kind::Deprecated, "is now deprecated"),
            (true, false) => self.report(place, Kind::Undeprecated, "is no longer deprecated"),
            _ => {}
        }
        if annotations.old.1 != annotations.new.1 {
            self.report(place, Kind::DescriptionChanged, "its description changed");
        }
    }

    pub fn csharp_name(&mut self, place: &Place, name: &str, overrides: Both<Option<&str>>) {
        if overrides.old == overrides.new {
            return;
        }
        let Both { old, new } = overrides.map(|chosen| capitalised(chosen.unwrap_or(name)));
        if old != new {
            self.report(place, Kind::CsharpRenamed, format!("in C#, {} is now {}", quoted(old), quoted(new)));
        }
    }

    /// Tells a new name, shape, type or type name as one change, then queues the nested type.
    fn types(&mut self, place: &Place<'a>, names: Both<&str>, members: Both<Member<'a>>, plain: bool) {
        let typed =
            |old: Option<Use<'a>>, new: Option<Use<'a>>| Some(Both { old: &old?.property.ty, new: &new?.property.ty });
        let (input, output) =
            (typed(members.old.input, members.new.input), typed(members.old.output, members.new.output));
        let tokens = |types: Both<&'a Type>| types.old.token().zip(types.new.token());
        let mut told = false;
        for types in [input, output].into_iter().flatten() {
            told = told || self.type_change(place, names, types);
            let Some((old, new)) = tokens(types) else { continue };
            let carries = |side: Option<Both<&'a Type>>| side.and_then(tokens) == Some((old, new));
            let flow = Flow { input: carries(input), output: carries(output), plain };
            if let Some(objects) = self.apis.old.types.get(old).zip(self.apis.new.types.get(new))
                && self.seen.insert((old, new, flow))
            {
                let place = Place { type_names: Both { old, new }.map(sdk_name), ..place.clone() };
                self.queue.push_back((place, Both { old: objects.0, new: objects.1 }, flow));
            }
        }
    }

    fn type_change(&mut self, place: &Place, names: Both<&str>, types: Both<&Type>) -> bool {
        let Both { old, new } = types;
        let renamed = names.old != names.new;
        let and_name = || if renamed { format!(", and is named {}", quoted(names.new)) } else { String::new() };
        let (kind, message) = if new.is_list_of(old) {
            (Kind::ShapeChanged, format!("was one value and is now a list{}", and_name()))
        } else if old.is_list_of(new) {
            (Kind::ShapeChanged, format!("was a list and is now one value{}", and_name()))
        } else if !old.is_like(new) {
            (Kind::TypeChanged, format!("its type changed from {} to {}{}", quoted(old), quoted(new), and_name()))
        } else if renamed {
            (Kind::Renamed, format!("renamed to {}", quoted(names.new)))
        } else if let Some((old, new)) = renamed_type(place, types) {
            (Kind::TypeRenamed, format!("its type {} is now named {}", quoted(old), quoted(new)))
        } else {
            return false;
        };
        self.report(place, kind, message);
        true
    }

    fn enum_values(&mut self, place: &Place, enums: Both<&Object>) {
        for gone in enums.old.values.iter().filter(|value| !enums.new.values.contains(value)) {
            self.report(place, Kind::Removed, format!("the value {} was removed", quoted(&gone.value)));
        }
        for added in enums.new.values.iter().filter(|value| !enums.old.values.contains(value)) {
            self.report(place, Kind::Added, format!("new value {}", quoted(&added.value)));
        }
    }
}

/// The two names, unless they differ only as those of their parents do, which has been told.
fn renamed_type(place: &Place, types: Both<&Type>) -> Option<(String, String)> {
    let (old, new) = types.old.token().zip(types.new.token()).filter(|(old, new)| old != new)?;
    let (old, new) = (sdk_name(old), sdk_name(new));
    let own_part = old.strip_prefix(&place.type_names.old);
    let follows_parent = own_part.is_some() && own_part == new.strip_prefix(&place.type_names.new);
    (old != new && !follows_parent).then_some((old, new))
}

fn only_in(views: Required) -> &'static str {
    match views {
        [true, false] => " in Node",
        [false, true] => " in Python, .NET and Go",
        _ => "",
    }
}

pub fn capitalised(name: &str) -> String {
    let mut letters = name.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
