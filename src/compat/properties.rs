//! The changes to the properties of one resource or function, at every depth.

use std::collections::{BTreeMap, HashSet, VecDeque};

use super::Both;
use super::change::{Change, Kind, Severity, Subject, quoted};
use super::diff::Versions;
use super::pairing::Pairing;
use super::signatures::compare_members;
use crate::model::plural;
use crate::project::Language;
use crate::pulumi::{Entity, Fingerprint, Object, Properties, Property, Required, Type, sdk_name};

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

/// How Go takes the inputs among some members.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum GoForm {
    /// A resource's or the provider's, as interfaces such as `pulumi.StringInput`.
    #[default]
    Interfaces,
    /// A function's or a nested type's, as plain values too.
    Plain,
}

#[derive(Default)]
pub struct Members<'a> {
    by_name: BTreeMap<&'a str, Member<'a>>,
    go_form: GoForm,
    /// Their names in the order of a call, if they are passed by position.
    positions: &'a [String],
}

impl<'a> Members<'a> {
    pub fn of_entity(entity: &'a Entity, is_function: bool) -> Self {
        let go_form = if is_function { GoForm::Plain } else { GoForm::Interfaces };
        Self { go_form, ..Self::default() }.with_inputs(&entity.inputs).with_outputs(&entity.outputs, |_| true)
    }

    /// A provider function's parameters have nothing to do with its results of the same names.
    pub fn of_parameters(function: &'a Entity) -> Self {
        let positions = &function.signature.parameters;
        Self { go_form: GoForm::Plain, positions, ..Self::default() }.with_inputs(&function.inputs)
    }

    pub fn of_results(function: &'a Entity) -> Self {
        Self::default().with_outputs(&function.outputs, |_| true)
    }

    fn position(&self, name: &str) -> Option<usize> {
        self.positions.iter().position(|it| it == name)
    }

    /// The SDKs offer only a provider's strings as outputs.
    pub fn of_provider(provider: &'a Entity) -> Self {
        let is_string = |property: &Property| property.ty.is("string");
        Self::default().with_inputs(&provider.inputs).with_outputs(&provider.outputs, is_string)
    }

    /// Programs read configuration, and any of it may be unset.
    pub fn of_config(variables: &'a Properties) -> Self {
        let member =
            |property| Member { property, input: None, output: Some(Use { property, required: Required::default() }) };
        Self {
            by_name: variables.iter().map(|(name, property)| (name.as_str(), member(property))).collect(),
            go_form: GoForm::Plain,
            positions: &[],
        }
    }

    fn of_type(object: &'a Object, flow: Flow) -> Self {
        let members = Self { go_form: GoForm::Plain, ..Self::default() };
        if flow.input { members.with_inputs(&object.properties) } else { members }
            .with_outputs(&object.properties, |_| flow.output)
    }

    fn with_inputs(mut self, properties: &'a Properties) -> Self {
        for (name, property) in properties.iter().filter(|(name, _)| *name != "__self__") {
            self.member(name, property).input = Some(Use { property, required: property.required_input });
        }
        self
    }

    fn with_outputs(mut self, properties: &'a Properties, offered: impl Fn(&Property) -> bool) -> Self {
        for (name, property) in properties.iter().filter(|(_, property)| offered(property)) {
            self.member(name, property).output = Some(Use { property, required: property.required_output });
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
}

/// Where a change is, within a resource or function.
#[derive(Clone, Default)]
pub struct Place {
    /// The Pulumi names that lead to it, with dots between them.
    path: Option<String>,
    /// The same in Terraform's names, which start with the entity's.
    terraform: Option<String>,
    /// Whether both versions give Terraform's names, by which a renamed property is found.
    has_terraform_names: bool,
    /// Of the resource, function or type that this is in. The names of nested types extend it.
    pub type_names: Both<String>,
}

impl Place {
    pub fn root(entities: Both<Option<&Entity>>, type_names: Both<String>) -> Self {
        let Both { old, new } = entities.map(|entity| entity?.terraform_name.as_ref());
        Self { path: None, terraform: new.or(old).cloned(), has_terraform_names: old.and(new).is_some(), type_names }
    }

    fn child(&self, members: Both<Option<(&str, &Property)>>) -> Self {
        let name = members.old.or(members.new).map_or("", |(name, _)| name);
        let Both { old, new } = members.map(|member| member?.1.terraform_name.as_ref());
        Self {
            path: Some(self.path.as_ref().map_or_else(|| name.to_owned(), |path| format!("{path}.{name}"))),
            terraform: self.terraform.as_ref().zip(new.or(old)).map(|(path, name)| format!("{path}.{name}")),
            has_terraform_names: self.has_terraform_names,
            type_names: self.type_names.clone(),
        }
    }
}

/// Types may be shared or even cyclic, so each pair of them is visited once, from a queue, at its shortest path.
pub struct Walk<'a> {
    versions: Versions<'a>,
    subject: Subject,
    token: Option<&'a str>,
    seen: HashSet<(&'a str, &'a str, Flow)>,
    queue: VecDeque<(Place, Both<&'a Object>, Flow)>,
    changes: Vec<Change>,
}

impl<'a> Walk<'a> {
    pub fn new(versions: Versions<'a>, subject: Subject, token: Option<&'a str>) -> Self {
        Self { versions, subject, token, seen: HashSet::new(), queue: VecDeque::new(), changes: Vec::new() }
    }

    /// Visits the nested types that were reached, and returns all changes, the gravest first.
    pub fn finish(mut self) -> Vec<Change> {
        while let Some((place, objects, flow)) = self.queue.pop_front() {
            compare_members(&mut self, &place, objects);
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
            restore: None,
        });
    }

    pub fn members(&mut self, place: Place, members: Both<Members<'a>>) {
        let (old, new) = (&members.old.by_name, &members.new.by_name);
        let terraform_name = |member: Member<'a>| member.property.terraform_name.as_ref();
        let mut pairing = Pairing::new(old.keys().copied(), new.keys().copied())
            .by(|name| terraform_name(old[name]), |name| terraform_name(new[name]))
            .by_name()
            .by(|name| members.old.position(name), |name| members.new.position(name));
        if !place.has_terraform_names {
            // A value that becomes a list takes the plural of its name, and the other way round.
            let key = |name: &str, member: &Member, flipped: bool| {
                let list = matches!(member.property.ty, Type::List(_));
                Some((if list { name.to_owned() } else { plural(name) }, list != flipped))
            };
            pairing = pairing.by(|name| key(name, &old[name], false), |name| key(name, &new[name], true));
        }
        for name in pairing.removed {
            self.report(
                &place.child(Both { old: Some((name, old[name].property)), new: None }),
                Kind::Removed,
                "removed",
            );
        }
        for name in pairing.added {
            let (kind, message) = match new[name].input {
                Some(input) if input.required.anywhere() => {
                    (Kind::InputRequired, format!("new required input{}", only_in(input.required)))
                }
                Some(_) => (Kind::Added, "new property".to_owned()),
                None => (Kind::Added, "new output".to_owned()),
            };
            self.report(&place.child(Both { old: None, new: Some((name, new[name].property)) }), kind, message);
        }
        for (old_name, new_name) in pairing.pairs {
            let (names, pair) =
                (Both { old: old_name, new: new_name }, Both { old: old[old_name], new: new[new_name] });
            let place =
                place.child(Both { old: (old_name, pair.old.property), new: (new_name, pair.new.property) }.map(Some));
            self.directions(&place, pair, members.new.go_form);
            self.flags(&place, pair);
            self.types(&place, names, pair);
            self.choices(&place, pair);
        }
    }

    /// Inputs break when they become stricter, and outputs when they become looser. The opposite changes break only
    /// in a language that has a type of its own for an optional value.
    fn directions(&mut self, place: &Place, members: Both<Member>, go_form: GoForm) {
        let gained = |uses: Both<Option<Use>>| match uses {
            Both { old: Some(old), new: Some(new) } => new.required.without(old.required),
            _ => Required::default(),
        };
        let lost = |uses: Both<Option<Use>>| gained(Both { old: uses.new, new: uses.old });
        let (inputs, outputs) = (members.map(|it| it.input), members.map(|it| it.output));
        let ty = &members.new.property.ty;
        // Where the property breaks programs in every language, the types of one are not a second break.
        let breaks_all = gained(inputs).anywhere() || lost(outputs).anywhere();
        let retyped = if breaks_all || self.versions.is_preview { Severity::Notable } else { Severity::Breaking };

        match (inputs.old, inputs.new) {
            (Some(_), None) => self.report(place, Kind::InputRemoved, "can no longer be set"),
            (None, Some(new)) if new.required.anywhere() => {
                self.report(place, Kind::InputRequired, "is now a required input");
            }
            (None, Some(_)) => self.report(place, Kind::InputAdded, "can now be set"),
            _ if gained(inputs).anywhere() => {
                self.report(place, Kind::InputRequired, format!("is now a required input{}", only_in(gained(inputs))));
            }
            // An optional `pulumi.StringPtrInput` accepts any `pulumi.StringInput`, but that is not so for objects.
            _ if lost(inputs).in_others
                && self.is_pointer_in_go(ty)
                && !inputs.new.is_some_and(|input| input.property.was_required)
                && (go_form == GoForm::Plain || ty.token().is_some()) =>
            {
                self.report_as(retyped, place, Kind::InputOptional, "is now an optional input; Go takes a pointer");
            }
            _ if lost(inputs).anywhere() => self.report(place, Kind::InputOptional, "is now an optional input"),
            _ => {}
        }
        match (outputs.old, outputs.new) {
            // A provider's setting is an output only while it is a string, and its new type is reported.
            _ if self.subject == Subject::Provider && !members.old.property.ty.is_like(ty) => {}
            (Some(_), None) => self.report(place, Kind::OutputRemoved, "can no longer be read"),
            (None, Some(_)) => self.report(place, Kind::OutputAdded, "can now be read"),
            _ if lost(outputs).anywhere() => {
                self.report(
                    place,
                    Kind::OutputOptional,
                    format!("its output may now be absent{}", only_in(lost(outputs))),
                );
            }
            _ if gained(outputs).in_others && (self.is_pointer_in_go(ty) || self.is_nullable_value_in_csharp(ty)) => {
                let message = "its output is now always present; Go and C# drop the pointer or `?`";
                self.report_as(retyped, place, Kind::OutputRequired, message);
            }
            _ if gained(outputs).in_others && self.is_optional_in_java(ty) => {
                let message = "its output is now always present; Java drops the `Optional`";
                self.report_as(retyped, place, Kind::OutputRequired, message);
            }
            _ if gained(outputs).anywhere() => {
                self.report(place, Kind::OutputRequired, "its output is now always present")
            }
            _ => {}
        }
    }

    /// Whether there is a Go SDK, and an optional value of this type is a pointer in it.
    fn is_pointer_in_go(&self, ty: &Type) -> bool {
        self.versions.both_have(Language::Go) && ty.depth() == 0 && !ty.is("Any")
    }

    /// Whether there is a .NET SDK, and an optional value of this type is a `Nullable` in it.
    fn is_nullable_value_in_csharp(&self, ty: &Type) -> bool {
        self.versions.both_have(Language::Dotnet) && ["boolean", "integer", "number"].iter().any(|name| ty.is(name))
    }

    /// Whether there is a Java SDK, and it gives an optional output of this type as an `Optional`.
    fn is_optional_in_java(&self, ty: &Type) -> bool {
        self.versions.both_have(Language::Java) && (ty.depth() == 0 || self.subject == Subject::Resource)
    }

    fn flags(&mut self, place: &Place, members: Both<Member>) {
        let secret = members.map(|member| [member.input, member.output].iter().flatten().any(|it| it.property.secret));
        match (secret.old, secret.new) {
            (false, true) => self.report(place, Kind::SecretGained, "is now a secret"),
            (true, false) => self.report(place, Kind::SecretLost, "is no longer a secret: state and logs will show it"),
            _ => {}
        }
        let properties = members.map(|member| member.property);
        self.annotations(place, properties.map(|property| (property.deprecated, property.description)));
        if (&properties.old.env, &properties.old.default) != (&properties.new.env, &properties.new.default) {
            let Both { old, new } = properties.map(shown_default);
            self.report(place, Kind::DefaultChanged, format!("its default changed from {old} to {new}"));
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

    /// Reports a new name, shape, type or type name as one change, then queues the nested type.
    fn types(&mut self, place: &Place, names: Both<&str>, members: Both<Member<'a>>) {
        let typed =
            |old: Option<Use<'a>>, new: Option<Use<'a>>| Some(Both { old: &old?.property.ty, new: &new?.property.ty });
        let (input, output) =
            (typed(members.old.input, members.new.input), typed(members.old.output, members.new.output));
        let tokens = |types: Both<&'a Type>| types.old.token().zip(types.new.token());
        let mut reported = false;
        for types in [input, output].into_iter().flatten() {
            reported = reported || self.type_change(place, names, types);
            let Some((old, new)) = tokens(types) else { continue };
            let carries = |side: Option<Both<&'a Type>>| side.and_then(tokens) == Some((old, new));
            let flow = Flow { input: carries(input), output: carries(output) };
            self.visit_later(place, Both { old, new }, flow);
        }
    }

    /// Compares the enums of an input. It takes any string beside the members, so gaining an enum breaks nothing.
    fn choices(&mut self, place: &Place, members: Both<Member<'a>>) {
        let Some((old, new)) = members.old.input.zip(members.new.input) else { return };
        match (old.property.choices.as_deref(), new.property.choices.as_deref()) {
            (None, None) => {}
            (None, Some(new)) => self.report(place, Kind::Added, format!("new enum {}", quoted(sdk_name(new)))),
            (Some(old), None) => {
                self.report(place, Kind::TypeChanged, format!("no longer takes {}", quoted(sdk_name(old))));
            }
            (Some(old), Some(new)) => {
                if let Some((was, now)) = renamed_type(place, Some(Both { old, new })) {
                    let message = format!("its enum {} is now named {}", quoted(was), quoted(now));
                    self.report(place, Kind::TypeRenamed, message);
                }
                self.visit_later(place, Both { old, new }, Flow { input: true, output: false });
            }
        }
    }

    fn visit_later(&mut self, place: &Place, tokens: Both<&'a str>, flow: Flow) {
        let apis = self.versions.apis;
        if let Some((old, new)) = apis.old.types.get(tokens.old).zip(apis.new.types.get(tokens.new))
            && self.seen.insert((tokens.old, tokens.new, flow))
        {
            let place = Place { type_names: tokens.map(sdk_name), ..place.clone() };
            self.queue.push_back((place, Both { old, new }, flow));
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
        } else if let Some((old, new)) =
            renamed_type(place, old.token().zip(new.token()).map(|(old, new)| Both { old, new }))
        {
            (Kind::TypeRenamed, format!("its type {} is now named {}", quoted(old), quoted(new)))
        } else {
            return false;
        };
        self.report(place, kind, message);
        true
    }
}

/// The two names, unless they differ only as those of their parents do, which has been reported.
fn renamed_type(place: &Place, tokens: Option<Both<&str>>) -> Option<(String, String)> {
    let Both { old, new } = tokens.filter(|tokens| tokens.old != tokens.new)?.map(sdk_name);
    let own_part = old.strip_prefix(&place.type_names.old);
    let follows_parent = own_part.is_some() && own_part == new.strip_prefix(&place.type_names.new);
    (old != new && !follows_parent).then_some((old, new))
}

/// The variables and the value that supply an input, in the order in which they are tried.
fn shown_default(property: &Property) -> String {
    let variables = property.env.iter().map(|name| format!("${name}"));
    let sources: Vec<_> = variables.chain(property.default.iter().map(ToString::to_string)).collect();
    if sources.is_empty() { "none".to_owned() } else { quoted(sources.join(" or ")) }
}

fn only_in(views: Required) -> &'static str {
    match (views.in_node, views.in_others) {
        (true, false) => " in Node",
        (false, true) => " in Python, .NET and Go",
        _ => "",
    }
}
