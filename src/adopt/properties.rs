//! Carries over the names, shapes and flags of properties, by comparing the model with what was published.

use serde_json::Value;

use super::Bridge;
use super::members::Members;
use super::names::Names;
use super::pairing::Pairs;
use crate::model::{Field, Package, Property, Section, Shape, Type, join};
use crate::project::{EntityOverride, Literal, NumberType, Overrides};
use crate::pulumi;

/// What tfgen does to a whole provider: it hides `id` and SDKv2's `timeouts`, and auto-names only if asked to.
pub fn carry_conventions(bridge: &Bridge, pairs: &Pairs, defaults: &Package, overrides: &mut Overrides) {
    let [mut hides_id, mut hides_timeouts, mut auto_names] = [const { Vec::new() }; 3];
    let mut optional_names = Vec::new();
    for (section, _, entity, pair) in pairs.of(defaults) {
        let members = pair.members();
        for (field, name) in entity.fields.iter().zip(Names::find(bridge, members, &entity.fields).of_fields) {
            let key = (section, entity.terraform_name.as_str());
            if section == Section::DataSources && field.terraform_name == "id" && field.optional && field.computed {
                hides_id.push((key, name.is_none_or(|name| members.requires_input(name).is_none())));
            }
            // The newest tfgen publishes it under our default name, which `hide-id` below would take away.
            if section == Section::Resources
                && field.terraform_name == "id"
                && name == Some(&field.name)
                && !field.hidden
            {
                overrides.property(section, key.1, "id").name = Some(field.name.clone());
            }
            if field.terraform_name == "timeouts" && !field.hidden {
                hides_timeouts.push((key, name.is_none()));
            }
            // An optional and computed name has the same flags either way.
            if let Some(name) = name.filter(|_| field.auto_name.is_some() && !field.computed) {
                let is_made_up =
                    members.requires_input(name) == Some(false) && members.requires_output(name) == Some(true);
                auto_names.push((key, is_made_up));
                optional_names.extend((is_made_up && field.optional).then_some(key));
            }
        }
    }
    if defaults
        .resources
        .iter()
        .flat_map(|resource| &resource.upstream.fields)
        .any(|field| field.terraform_name == "id" && !field.hidden)
    {
        overrides.entity(Section::Resources, "*").hide_id = Some(true);
    }
    set_by_majority(overrides, &hides_id, false, |settings| &mut settings.hide_id);
    set_by_majority(overrides, &hides_timeouts, false, |settings| &mut settings.hide_timeouts);
    set_by_majority(overrides, &auto_names, true, |settings| &mut settings.auto_name);
    // Our plugin makes up an optional name only when it is asked to.
    for (section, name) in optional_names {
        overrides.entity(section, name).auto_name = Some(true);
    }
    if auto_names.is_empty() && !defaults.resources.is_empty() {
        overrides.entity(Section::Resources, "*").auto_name = Some(false);
    }
}

/// Sets a key for a whole section where most of it differs from `default`, and then for each exception.
fn set_by_majority(
    overrides: &mut Overrides,
    seen: &[((Section, &str), bool)],
    default: bool,
    key: fn(&mut EntityOverride) -> &mut Option<bool>,
) {
    for group in seen.chunk_by(|a, b| a.0.0 == b.0.0) {
        let flipped = 2 * group.iter().filter(|(_, value)| *value != default).count() > group.len();
        let usual = default != flipped;
        if flipped {
            *key(overrides.entity(group[0].0.0, "*")) = Some(usual);
        }
        for ((section, name), value) in group.iter().filter(|(_, value)| *value != usual) {
            *key(overrides.entity(*section, name)) = Some(*value);
        }
    }
}

/// Adds an override for each difference between `package` and what was published.
///
/// Returns a sentence for each name that is only a guess.
pub fn carry(bridge: &Bridge, pairs: &Pairs, package: &Package, overrides: &mut Overrides) -> Vec<String> {
    let provider_token = format!("{}:index:Provider", bridge.name);
    let provider = Members::of_entity(&provider_token, &bridge.api.provider);
    let mut walk = Walk { bridge, package, overrides, guesses: Vec::new(), section: Section::Provider, entity: "" };
    walk.object(&package.provider.upstream.fields, &package.provider.properties, provider, "", false);

    let resources = package.resources.iter().map(|it| (Section::Resources, &it.upstream, &it.properties));
    let functions = package.functions.iter().map(|it| (Section::DataSources, &it.upstream, &it.properties));
    for (section, entity, properties) in resources.chain(functions).filter(|(_, entity, _)| !entity.is_copy) {
        if let Some(pair) = pairs.by_name.get(&(section, entity.terraform_name.clone())) {
            (walk.section, walk.entity) = (section, &entity.terraform_name);
            walk.object(&entity.fields, properties, pair.members(), "", false);
        }
    }
    walk.guesses
}

struct Walk<'a> {
    bridge: &'a Bridge,
    package: &'a Package,
    overrides: &'a mut Overrides,
    guesses: Vec<String>,
    section: Section,
    entity: &'a str,
}

impl Walk<'_> {
    /// `moved` says that something above is being renamed, which will rename the types here by itself.
    fn object(&mut self, fields: &[Field], properties: &[Property], members: Members, parent: &str, moved: bool) {
        let names = Names::find(self.bridge, members, fields);
        for (at, (field, name)) in fields.iter().zip(&names.of_fields).enumerate() {
            let path = join(parent, &field.terraform_name);
            let Some((name, spec)) = name.and_then(|name| Some((name, members.get(name)?))) else {
                if !field.hidden && names.is_taken(&field.name) {
                    self.overrides.property(self.section, self.entity, &path).name = Some(format!("{}New", field.name));
                }
                // tfgen cannot publish an input called `id`, so no program gives one.
                if self.section == Section::Resources && path == "id" && field.required_input {
                    self.overrides.property(self.section, self.entity, &path).required_input = Some(false);
                }
                continue;
            };
            if names.guessed == Some(at) {
                self.guesses.push(format!(
                    "`{}` is named `{name}`, the one published property that was left: delete that `name` if they differ.",
                    self.section.label(self.entity, &path)
                ));
            }
            let settings = self.overrides.property(self.section, self.entity, &path);
            let Some(property) =
                properties.iter().find(|property| property.name == field.name).filter(|_| !field.hidden)
            else {
                settings.name = (field.terraform_name == "id").then(|| name.to_owned());
                continue;
            };

            let flipped = match (&field.shape, depth(&property.ty).cmp(&spec.ty.depth())) {
                (Shape::List(_), std::cmp::Ordering::Greater) => Some(true),
                (Shape::One(_), std::cmp::Ordering::Less) => Some(false),
                _ => None,
            };
            // A flip may be all that the name needs.
            let renamed = flipped.is_none() && name != field.name;
            settings.max_items_one = flipped.or(settings.max_items_one);
            settings.name = renamed.then(|| name.to_owned()).or(settings.name.take());
            if spec.ty.leaf().is("integer") && *innermost(&property.ty) == Type::Number {
                settings.number_type = Some(NumberType::Integer);
            }
            if spec.secret && !field.secret {
                settings.secret = Some(true);
            }
            if let Some(member) =
                spec.csharp_name.as_deref().filter(|member| property.csharp_name.as_deref() != Some(member))
            {
                settings.csharp_name = Some(member.to_owned());
            }

            let (env, default) = defaults(spec, field);
            let settled = env == field.env && default == field.default;
            (settings.env, settings.default) = ((!env.is_empty()).then_some(env), default);
            // A default makes an input optional by itself.
            if settled && field.is_input() && members.requires_input(name) == Some(!property.required_input) {
                settings.required_input = Some(!property.required_input);
            }
            if self.section != Section::Provider && members.requires_output(name) == Some(!property.required_output) {
                settings.required_output = Some(!property.required_output);
            }

            if let (Some(object), Some(id), Some(nested)) =
                (field.shape.object(), property.ty.object(), Members::of_type(&self.bridge.api, spec))
            {
                let type_name = nested.token.rsplit(':').next().unwrap_or_default();
                let moved = moved || renamed || flipped.is_some();
                let retyped = !moved && type_name != object.type_name && settings.type_name.is_none();
                if retyped {
                    settings.type_name = Some(type_name.to_owned());
                }
                self.object(&object.fields, &self.package[id].properties, nested, &path, moved || retyped);
            }
        }
    }
}

/// The variables and the value that supply an input, where the field can take them.
fn defaults(spec: &pulumi::Property, field: &Field) -> (Vec<String>, Option<Literal>) {
    let value = spec.default.as_ref().unwrap_or(&Value::Null);
    let default = match field.shape {
        _ if !field.is_input() => return (Vec::new(), None),
        Shape::Bool => value.as_bool().map(Literal::Bool),
        Shape::Integer | Shape::Number => value.as_i64().map(Literal::Integer).or(value.as_f64().map(Literal::Number)),
        Shape::String => value.as_str().map(|text| Literal::String(text.to_owned())),
        _ => return (Vec::new(), None),
    };
    (spec.env.clone(), default)
}

fn depth(ty: &Type) -> usize {
    match ty {
        Type::List(element) | Type::Map(element) => 1 + depth(element),
        _ => 0,
    }
}

fn innermost(ty: &Type) -> &Type {
    match ty {
        Type::List(element) | Type::Map(element) => innermost(element),
        _ => ty,
    }
}
