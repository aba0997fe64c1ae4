//! The tree of fields of one resource, data source or provider configuration.

mod naming;
mod overrides;
mod top_level;

use std::collections::HashMap;
use std::ops::Deref;

use super::Section;
use super::doc::fuller;
use super::facts::Known;
use super::inflect::singular;
use super::members::{Body, Member, Value};
use super::rules::{PropertyRule, join};
use super::signatures::{Call, PARAMETERS};
use super::{Choices, Doc, Entity, Field, IdSource, Mention, Object, Shape, Signature, names};
use crate::error::Result;
use crate::project::{ConfigFile, EntityOverride, KeptEntity, NumberType};
use crate::terraform::docs::Page;
use crate::terraform::facts::EntityFacts;
use crate::terraform::{Block, Nesting, Type};

/// All that decides one entity's fields.
pub struct Builder<'a> {
    pub config: &'a ConfigFile,
    pub section: Section,
    pub terraform_name: &'a str,
    /// The Terraform name without the provider's prefix.
    pub short_name: &'a str,
    pub settings: &'a EntityOverride,
    pub rules: Vec<&'a PropertyRule<'a>>,
    /// The paths that are secret unless an override says otherwise.
    pub guessed_secrets: Vec<String>,
    /// Whether an override that does not fit is an error.
    pub strict: bool,
    pub kept: Option<&'a KeptEntity>,
    /// The lock's flag of that name.
    pub promised_outputs: bool,
    pub facts: Option<&'a EntityFacts>,
    pub page: Option<&'a Page>,
    /// Every resource and data source, by Terraform name.
    pub entities: &'a HashMap<&'a str, Mention>,
    pub renames: Vec<String>,
}

/// What holds some members.
#[derive(Clone, Copy)]
struct Holder<'h> {
    path: &'h str,
    /// What the names of the members' types start with.
    type_name: &'h str,
    /// Whether a program can give it.
    is_input: bool,
    /// Whether its members are a function's parameters or its one result, where a list's name gets no plural.
    is_signature: bool,
}

impl<'h> Holder<'h> {
    fn top(type_name: &'h str) -> Self {
        Self { path: "", type_name, is_input: true, is_signature: false }
    }
}

/// A member with all that is settled before its name is.
struct Draft<'a> {
    known: Known<'a>,
    path: String,
    hidden: bool,
    /// Whether it and all around it are inputs.
    is_input: bool,
    /// Whether programs may leave it out, whatever the schema says.
    is_relaxed: bool,
    in_signature: bool,
    name: String,
    former_names: Vec<String>,
}

impl<'a> Deref for Draft<'a> {
    type Target = Known<'a>;

    fn deref(&self) -> &Known<'a> {
        &self.known
    }
}

impl Draft<'_> {
    /// The name that the config or the lock gives its nested type or enum.
    fn stated_type_name(&self) -> Option<String> {
        let kept = self.kept.and_then(|kept| kept.type_name.as_ref()).filter(|kept| names::is_identifier(kept));
        self.settings.type_name.as_ref().or(kept).cloned()
    }
}

impl<'a> Builder<'a> {
    /// `root` starts the names of its nested types.
    pub fn entity(&mut self, block: &'a Block, root: &str) -> Result<Entity> {
        let mut fields = self.fields(Body::Block(block), Holder::top(root))?;
        let mut id = IdSource::Missing;
        if self.section == Section::Resources {
            id = self.id_source(&fields);
            self.auto_name(&mut fields);
        }
        Ok(Entity {
            terraform_name: self.terraform_name.to_owned(),
            fields,
            id,
            delete_before_replace: self.settings.delete_before_replace,
            is_copy: false,
        })
    }

    /// A provider function's results and signature. `root` starts the names of its nested types.
    pub fn function(&mut self, results: &'a Block, call: &'a Call, root: &str) -> Result<(Entity, Signature)> {
        let result_type = if call.returns_value { root.to_owned() } else { format!("{root}Result") };
        let holder = Holder { is_signature: call.returns_value, ..Holder::top(&result_type) };
        let fields = self.fields(Body::Block(results), holder)?;
        let entity = Entity { terraform_name: self.terraform_name.to_owned(), fields, ..Entity::default() };

        let holder = Holder { path: PARAMETERS, is_signature: true, ..Holder::top(root) };
        let mut fields = self.fields(Body::Block(&call.parameters), holder)?;
        let positions: HashMap<_, _> = call.order.iter().zip(0_usize..).collect();
        fields.sort_by_key(|field| positions[&field.terraform_name]);
        // No language lets a required argument follow an optional one.
        let required =
            fields.iter().rposition(|field| !field.optional || field.required_input).map_or(0, |last| last + 1);
        fields.iter_mut().enumerate().for_each(|(index, field)| field.required_input = index < required);
        let Call { variadic, returns_value, .. } = *call;
        Ok((entity, Signature { parameters: Vec::new(), fields, variadic, returns_value }))
    }

    fn fields(&mut self, body: Body<'a>, holder: Holder) -> Result<Vec<Field>> {
        let members = body.members().into_iter();
        let mut drafts = members.map(|member| self.draft(member, body, holder)).collect::<Result<Vec<_>>>()?;
        self.name_all(&mut drafts, holder.path.is_empty())?;
        let docs: Vec<_> = drafts.iter().map(|draft| self.doc(draft, &drafts)).collect();
        let mut fields = Vec::with_capacity(drafts.len());
        for (draft, doc) in drafts.into_iter().zip(docs) {
            fields.push(self.field(draft, doc, holder)?);
        }
        Ok(fields)
    }

    fn draft(&self, mut member: Member<'a>, body: Body, holder: Holder) -> Result<Draft<'a>> {
        let (path, top_level) = (join(holder.path, member.name), holder.path.is_empty());
        member.optional &= !(top_level && self.is_result_only(&member));
        let settings = self.overrides(&member, &path, top_level)?;
        let kept = self.kept.and_then(|kept| kept.properties.get(&path));
        let former_names = kept.map(|kept| kept.former_names.clone()).unwrap_or_default();
        let fact = self.facts.and_then(|facts| facts.properties.get(&path));
        let mut known = Known { member, fact, kept, settings, precise: self.config.package.precise_types };
        // A shape that the config changes does not take the name that was kept for the other shape.
        if known.is_single() != known.is_single_without_config() && member.is_list() {
            known.kept = None;
        }
        let is_input = holder.is_input && member.is_input();
        let is_relaxed = match body {
            // SDKv2 writes a block as an object type, which cannot say what is optional. Terraform takes all to be.
            Body::Object(object) => is_input && object.optional.is_empty() && self.section != Section::Functions,
            // The provider may read a setting from a variable of its own.
            Body::Block(_) | Body::Attributes(_) => top_level && self.section == Section::Provider,
        };
        let in_signature = holder.is_signature;
        let mut draft =
            Draft { known, path, hidden: false, is_input, is_relaxed, in_signature, name: String::new(), former_names };
        draft.hidden = top_level && self.is_hidden(&draft);
        Ok(draft)
    }

    /// The fuller of the schema's description and that of upstream's docs, and then what the facts add.
    fn doc(&self, draft: &Draft, siblings: &[Draft]) -> Doc {
        let text = fuller(draft.member.description, self.page.and_then(|page| page.property(&draft.path))).cloned();
        let mut doc = Doc::new(text.or_else(|| self.conventional_doc(draft).map(Into::into)));
        doc.find_mentions(|word| match siblings.binary_search_by_key(&word, |sibling| sibling.member.name) {
            // An `id` mostly means the ID that every Pulumi resource has, or another resource's.
            Ok(index) => {
                (!siblings[index].hidden && word != "id").then(|| Mention::Property(siblings[index].name.clone()))
            }
            Err(_) => self.entities.get(word).cloned(),
        });
        doc.append(|text| draft.notes(text));
        doc
    }

    fn field(&mut self, draft: Draft<'a>, doc: Doc, holder: Holder) -> Result<Field> {
        let object = draft.member.body().map(|body| self.object(body, &draft, holder)).transpose()?;
        let shape = self.shape(draft.member.value, draft.is_single(), draft.number_type(), object);
        let choices = self.choices(&draft, holder);
        let (replaces, learnt_deprecation) = (draft.replaces(), draft.learnt_deprecation().map(str::to_owned));
        let Known { member, settings, kept, .. } = draft.known;
        let env = settings.env.unwrap_or_default();
        let has_default = !env.is_empty() || settings.default.is_some();
        let stays_required = kept.is_some_and(|kept| kept.required_input) && member.is_input();
        let stays_optional = kept.is_some_and(|kept| kept.optional_output);
        let is_demanded = (stays_required || (!member.optional && !member.computed)) && !has_default;
        let is_promised = (!member.optional || member.computed) && (!draft.is_relaxed || self.promised_outputs);
        Ok(Field {
            terraform_name: member.name.to_owned(),
            name: draft.name,
            former_names: draft.former_names,
            shape,
            choices,
            doc,
            deprecation: member.deprecation.map(str::to_owned),
            learnt_deprecation,
            replaces,
            optional: member.optional || (draft.is_relaxed && !holder.path.is_empty()),
            computed: member.computed,
            required_input: settings.required_input.unwrap_or(is_demanded && !draft.is_relaxed),
            required_output: settings.required_output.unwrap_or(is_promised && !stays_optional),
            was_required: is_demanded && draft.is_relaxed && self.promised_outputs && settings.required_input.is_none(),
            secret: settings.secret.unwrap_or(member.sensitive),
            hidden: draft.hidden,
            auto_name: None,
            env,
            default: settings.default,
            csharp_name: settings.csharp_name,
        })
    }

    fn object(&mut self, body: Body<'a>, draft: &Draft, holder: Holder) -> Result<Object> {
        let name = self.type_name(draft, holder);
        let below = Holder { path: &draft.path, type_name: &name, is_input: draft.is_input, is_signature: false };
        let fields = self.fields(body, below)?;
        let stated = draft.stated_type_name();
        Ok(Object { type_name_fixed: stated.is_some(), type_name: stated.unwrap_or(name), fields })
    }

    /// The provider's settings have no enums: the engine passes them as text.
    fn choices(&self, draft: &Draft, holder: Holder) -> Option<Box<Choices>> {
        let can_have = draft.is_input && !draft.hidden && self.section != Section::Provider;
        let members = Some(draft.enum_members()).filter(|members| can_have && !members.is_empty())?;
        let stated = draft.stated_type_name();
        let type_name_fixed = stated.is_some();
        let type_name = stated.unwrap_or_else(|| names::upper_first(&self.type_name(draft, holder)).into_owned());
        Some(Box::new(Choices { type_name, type_name_fixed, members }))
    }

    /// The name that the types below a member extend.
    fn type_name(&self, draft: &Draft, holder: Holder) -> String {
        // The types of configuration and of provider functions keep the plural.
        let keeps_plural = holder.type_name.is_empty() || self.section == Section::Functions;
        draft.settings.type_name.clone().unwrap_or_else(|| {
            let is_array = draft.member.is_list() && !draft.is_single() && !keeps_plural;
            let word = is_array.then(|| singular(&draft.name)).filter(|word| !word.is_empty());
            names::nested_type(holder.type_name, word.as_deref().unwrap_or(&draft.name))
        })
    }

    /// `aws_vpc.cidr_block`, for messages.
    fn full_path(&self, path: &str) -> String {
        self.section.label(self.terraform_name, path)
    }

    /// `object` is what lies below the value's collections, if that is an object.
    fn shape(&self, value: Value, flattened: bool, number: NumberType, object: Option<Object>) -> Shape {
        let list = if flattened { Shape::One } else { Shape::List };
        match value {
            Value::Nested { nesting, .. } => {
                let object = object.map_or(Shape::Any, Shape::Object);
                match nesting {
                    Nesting::Single | Nesting::Group => object,
                    Nesting::List | Nesting::Set => list(Box::new(object)),
                    Nesting::Map => Shape::Map(Box::new(object)),
                }
            }
            Value::Type(ty) => match ty {
                Type::Bool => Shape::Bool,
                Type::Number => match number {
                    NumberType::Integer => Shape::Integer,
                    NumberType::String => Shape::String,
                    NumberType::Number => Shape::Number,
                },
                Type::String => Shape::String,
                Type::Dynamic | Type::Tuple(_) => Shape::Any,
                Type::Object(_) => object.map_or(Shape::Any, Shape::Object),
                Type::List(element) | Type::Set(element) => {
                    list(Box::new(self.shape(Value::Type(element), false, number, object)))
                }
                // The official bridge takes a map of unknown elements for a map of strings, but not in a provider function.
                Type::Map(element) if **element == Type::Dynamic && self.section != Section::Functions => {
                    Shape::Map(Box::new(Shape::String))
                }
                Type::Map(element) => Shape::Map(Box::new(self.shape(Value::Type(element), false, number, object))),
            },
        }
    }
}
