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
use super::{Doc, Entity, Field, IdSource, Mention, Object, Shape, names};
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
    pub facts: Option<&'a EntityFacts>,
    pub page: Option<&'a Page>,
    /// Every resource and data source, by Terraform name.
    pub entities: &'a HashMap<&'a str, Mention>,
    pub renames: Vec<String>,
}

/// A member with all that is settled before its name is.
struct Draft<'a> {
    known: Known<'a>,
    path: String,
    hidden: bool,
    name: String,
    former_names: Vec<String>,
}

impl<'a> Deref for Draft<'a> {
    type Target = Known<'a>;

    fn deref(&self) -> &Known<'a> {
        &self.known
    }
}

impl<'a> Builder<'a> {
    /// `root` starts the names of its nested types.
    pub fn entity(&mut self, block: &'a Block, root: &str) -> Result<Entity> {
        let mut fields = self.fields(Body::Block(block), "", root)?;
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

    fn fields(&mut self, body: Body<'a>, parent: &str, parent_type: &str) -> Result<Vec<Field>> {
        let members = body.members().into_iter();
        let mut drafts = members.map(|member| self.draft(member, parent)).collect::<Result<Vec<_>>>()?;
        self.name_all(&mut drafts, parent.is_empty())?;
        let docs: Vec<_> = drafts.iter().map(|draft| self.doc(draft, &drafts)).collect();
        let mut fields = Vec::with_capacity(drafts.len());
        for (draft, doc) in drafts.into_iter().zip(docs) {
            fields.push(self.field(draft, doc, parent_type)?);
        }
        Ok(fields)
    }

    fn draft(&self, member: Member<'a>, parent: &str) -> Result<Draft<'a>> {
        let path = join(parent, member.name);
        let member = Member { optional: member.optional && !self.is_only_a_result(&member, &path), ..member };
        let settings = self.overrides(&member, &path, parent.is_empty())?;
        let kept = self.kept.and_then(|kept| kept.properties.get(&path));
        let former_names = kept.map(|kept| kept.former_names.clone()).unwrap_or_default();
        let fact = self.facts.and_then(|facts| facts.properties.get(&path));
        let mut known = Known { member, fact, kept, settings, precise: self.config.package.precise_types };
        // A shape that the config changes does not take the name that was kept for the other shape.
        if known.is_single() != known.is_single_without_config() && member.is_list() {
            known.kept = None;
        }
        let mut draft = Draft { known, path, hidden: false, name: String::new(), former_names };
        draft.hidden = parent.is_empty() && self.is_hidden(&draft);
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

    fn field(&mut self, draft: Draft<'a>, doc: Doc, parent_type: &str) -> Result<Field> {
        let object = draft.member.body().map(|body| self.object(body, &draft, parent_type)).transpose()?;
        let shape = shape(draft.member.value, draft.is_single(), draft.number_type(), object);
        let (replaces, learnt_deprecation) = (draft.replaces(), draft.learnt_deprecation().map(str::to_owned));
        let Known { member, settings, kept, .. } = draft.known;
        let env = settings.env.unwrap_or_default();
        let has_default = !env.is_empty() || settings.default.is_some();
        let stays_required = kept.is_some_and(|kept| kept.required_input) && member.is_input();
        let stays_optional = kept.is_some_and(|kept| kept.optional_output);
        Ok(Field {
            terraform_name: member.name.to_owned(),
            name: draft.name,
            former_names: draft.former_names,
            shape,
            doc,
            deprecation: member.deprecation.map(str::to_owned),
            learnt_deprecation,
            replaces,
            optional: member.optional,
            computed: member.computed,
            required_input: settings
                .required_input
                .unwrap_or((stays_required || (!member.optional && !member.computed)) && !has_default),
            required_output: settings
                .required_output
                .unwrap_or(!stays_optional && (!member.optional || member.computed)),
            secret: settings.secret.unwrap_or(member.sensitive),
            hidden: draft.hidden,
            auto_name: None,
            env,
            default: settings.default,
            csharp_name: settings.csharp_name,
        })
    }

    fn object(&mut self, body: Body<'a>, draft: &Draft, parent_type: &str) -> Result<Object> {
        // The types of configuration keep their variable's plural.
        let is_array = draft.member.is_list() && !draft.is_single() && !parent_type.is_empty();
        let name = draft.settings.type_name.clone().unwrap_or_else(|| {
            let word = is_array.then(|| singular(&draft.name)).filter(|word| !word.is_empty());
            names::nested_type(parent_type, word.as_deref().unwrap_or(&draft.name))
        });
        let fields = self.fields(body, &draft.path, &name)?;
        let kept = draft.kept.and_then(|kept| kept.type_name.clone()).filter(|kept| names::is_identifier(kept));
        let kept = kept.filter(|_| draft.settings.type_name.is_none());
        Ok(Object {
            type_name_fixed: kept.is_some() || draft.settings.type_name.is_some(),
            type_name: kept.unwrap_or(name),
            fields,
        })
    }

    /// `aws_vpc.cidr_block`, for messages.
    fn full_path(&self, path: &str) -> String {
        self.section.label(self.terraform_name, path)
    }
}

/// `object` is what lies below the value's collections, if that is an object.
fn shape(value: Value, flattened: bool, number: NumberType, object: Option<Object>) -> Shape {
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
                list(Box::new(shape(Value::Type(element), false, number, object)))
            }
            // The official bridge takes a map of unknown elements for a map of strings.
            Type::Map(element) if **element == Type::Dynamic => Shape::Map(Box::new(Shape::String)),
            Type::Map(element) => Shape::Map(Box::new(shape(Value::Type(element), false, number, object))),
        },
    }
}
