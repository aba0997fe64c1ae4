//! Fits a term to the input that it feeds, with the conversions that Terraform would make.

use super::evaluate::{Member, Outside, Referent, Term};
use super::{Converter, Outcome};
use crate::model::program::{Access, Config, Input, Value};
use crate::model::{Field, Package, Parent, Property, Shape, Type};

/// An input, or a part of one, in Terraform's shape and in Pulumi's.
#[derive(Clone, Copy)]
struct Wanted<'a> {
    /// For messages.
    name: &'a str,
    shape: &'a Shape,
    ty: &'a Type,
    secret: bool,
}

const TEXT: Wanted = Wanted { name: "a string", shape: &Shape::String, ty: &Type::String, secret: false };
const DYNAMIC: Wanted = Wanted { name: "a dynamic value", shape: &Shape::Any, ty: &Type::Any, secret: false };

pub fn field<'a>(fields: &'a [Field], name: &str) -> Outcome<&'a Field> {
    let at = fields.binary_search_by_key(&name, |field| &field.terraform_name);
    let field = at.map(|at| &fields[at]).map_err(|_| format!("names `{name}`, which the schema does not have"))?;
    if field.hidden { Err(format!("names `{name}`, which the package hides")) } else { Ok(field) }
}

/// The property that a field is published as, and its index.
pub fn property<'a>(package: &'a Package, parent: Parent, field: &Field) -> Outcome<(usize, &'a Property)> {
    let properties = package.properties(parent);
    let at = properties.binary_search_by_key(&&field.name, |property| &property.name);
    at.map(|at| (at, &properties[at])).map_err(|_| format!("names `{}`, which the package hides", field.terraform_name))
}

/// Whether it is a collection of primitives so deep that Go's runtime has no type for it.
pub fn is_untyped_in_go(ty: &Type) -> bool {
    let levels =
        std::iter::successors(Some(ty), |ty| if let Type::List(ty) | Type::Map(ty) = ty { Some(ty) } else { None });
    levels.count() > 4 && ty.object().is_none()
}

/// Whether the input is named for JSON, and the text starts as JSON does but is none.
fn is_broken_json(name: &str, text: &str) -> bool {
    name.split('_').any(|word| word == "json")
        && text.trim_start().starts_with('{')
        && serde_json::from_str::<serde::de::IgnoredAny>(text).is_err()
}

fn is_number(ty: &Type) -> bool {
    matches!(ty, Type::Integer | Type::Number)
}

impl<'a> Converter<'a> {
    /// The inputs of a step or an object. One that is required and missing is taken from the config.
    pub(super) fn inputs(
        &mut self,
        members: Vec<Member<'a>>,
        fields: &'a [Field],
        parent: Parent,
        label: &str,
    ) -> Outcome<Vec<Input>> {
        let mut inputs = Vec::with_capacity(members.len());
        let mut is_set = vec![false; self.catalog.package.properties(parent).len()];
        for Member { name, term, comments } in members {
            let field = field(fields, &name)?;
            if !field.is_input() {
                return Err(format!("sets `{name}`, which the provider computes"));
            }
            let is_absent = match &term {
                Term::List(items) => items.is_empty() && matches!(field.shape, Shape::One(_)),
                term => matches!(term, Term::Null),
            };
            if !is_absent {
                let input = self.input(term, field, parent, label)?;
                is_set[input.property] = true;
                inputs.push(Input { comments, ..input });
            }
        }
        for field in fields.iter().filter(|field| field.required_input && !field.hidden) {
            let (at, property) = property(self.catalog.package, parent, field)?;
            if !is_set[at] && property.required_input {
                self.spend(field.terraform_name.len() + label.len())?;
                inputs.push(self.input(missing(field, label, self.program.steps.len()), field, parent, label)?);
            }
        }
        Ok(inputs)
    }

    fn input(&mut self, term: Term<'a>, field: &'a Field, parent: Parent, label: &str) -> Outcome<Input> {
        let (at, property) = property(self.catalog.package, parent, field)?;
        let wanted =
            Wanted { name: &field.terraform_name, shape: &field.shape, ty: &property.ty, secret: field.secret };
        match self.bind(term, wanted, label)? {
            Value::String(text) if is_broken_json(wanted.name, &text) => {
                Err(format!("gives `{}` text that is not JSON", wanted.name))
            }
            value => Ok(Input::new(at, value)),
        }
    }

    pub(super) fn string(&mut self, term: Term<'a>) -> Outcome<Value> {
        self.bind(term, TEXT, "")
    }

    pub(super) fn dynamic(&mut self, term: Term<'a>) -> Outcome<Value> {
        self.bind(term, DYNAMIC, "")
    }

    /// An output of the stack may hold objects, in Pulumi's names.
    pub(super) fn export(&mut self, term: Term<'a>) -> Outcome<Value> {
        match term {
            Term::Reference(referent) => Ok(Value::Reference(referent.reference)),
            Term::List(items) => {
                items.into_iter().map(|item| self.export(item)).collect::<Outcome<_>>().map(Value::List)
            }
            Term::Members(members) => {
                let entry = |Member { name, term, .. }| Ok((name, self.export(term)?));
                members.into_iter().map(entry).collect::<Outcome<_>>().map(Value::Map)
            }
            term => self.dynamic(term),
        }
    }

    fn bind(&mut self, term: Term<'a>, wanted: Wanted<'a>, label: &str) -> Outcome<Value> {
        let misfit = || format!("gives `{}` a value that does not fit it", wanted.name);
        let inner = |shape: &'a Shape, ty: &'a Type| Wanted { shape, ty, ..wanted };
        let value = match (term, wanted.shape, wanted.ty) {
            (Term::Reference(referent), ..) => self.reference(referent, wanted),
            (Term::Outside(outside), ..) => self.config(outside, wanted),
            // `"<TTL>"` is a blank for the reader to fill in, and only a string can show one.
            (Term::Text(blank), _, Type::Bool | Type::Integer | Type::Number)
                if blank.starts_with('<') && blank.ends_with('>') =>
            {
                self.config(Outside { words: blank.to_lowercase(), address: blank, ..Outside::default() }, wanted)
            }
            // A block is a list of one, whatever its nesting.
            (Term::List(mut items), Shape::One(_) | Shape::Object(_), _) if items.len() == 1 => {
                let shape = if let Shape::One(shape) = wanted.shape { shape } else { wanted.shape };
                Some(self.bind(items.remove(0), inner(shape, wanted.ty), label)?)
            }
            (term @ Term::Members(_), Shape::One(shape), ty) => Some(self.bind(term, inner(shape, ty), label)?),
            (_, Shape::One(_), _) => None,
            (Term::Members(members), Shape::Object(object), Type::Object(id)) => {
                Some(Value::Object(self.inputs(members, &object.fields, Parent::Type(*id), label)?))
            }
            (Term::List(items), Shape::List(shape), Type::List(ty)) => {
                Some(self.list(items, inner(shape, ty), label)?)
            }
            (Term::Members(members), Shape::Map(shape), Type::Map(ty)) => {
                Some(self.map(members, inner(shape, ty), label)?)
            }
            (Term::List(items), _, Type::Any) => Some(self.list(items, wanted, label)?),
            (Term::Members(members), _, Type::Any) => Some(self.map(members, wanted, label)?),
            (Term::Null, _, Type::Any) => Some(Value::Null),
            (Term::Computed(value), _, Type::String | Type::Any) => Some(value),
            (Term::Bool(value), _, Type::Bool | Type::Any) => Some(Value::Bool(value)),
            (Term::Text(text), _, Type::String | Type::Any) => Some(Value::String(text)),
            (Term::Text(text), _, Type::Bool) => text.parse().ok().map(Value::Bool),
            (term, _, Type::String) => term.constant_text().map(Value::String),
            (term, _, Type::Number | Type::Any) => term.constant_number().map(Value::Number),
            (term, _, Type::Integer) => {
                term.constant_number().filter(|&it| f64::from(it as i32) == it).map(Value::Number)
            }
            _ => None,
        };
        value.ok_or_else(misfit)
    }

    fn list(&mut self, items: Vec<Term<'a>>, element: Wanted<'a>, label: &str) -> Outcome<Value> {
        items.into_iter().map(|item| self.bind(item, element, label)).collect::<Outcome<_>>().map(Value::List)
    }

    fn map(&mut self, members: Vec<Member<'a>>, element: Wanted<'a>, label: &str) -> Outcome<Value> {
        let entry = |Member { name, term, .. }| Ok((name, self.bind(term, element, label)?));
        members.into_iter().map(entry).collect::<Outcome<_>>().map(Value::Map)
    }

    /// An object cannot be passed on, since the types of outputs and of inputs differ in most languages.
    fn reference(&self, Referent { mut reference, reached }: Referent<'a>, wanted: Wanted<'a>) -> Option<Value> {
        let (shape, ty) = reached.filter(|(_, ty)| ty.object().is_none())?;
        let inner = |shape: &'a Shape, ty: &'a Type| Wanted { shape, ty, ..wanted };
        let whole = |reference, shape, ty| Referent { reference, reached: Some((shape, ty)) };
        match (shape, ty, wanted.shape, wanted.ty) {
            (Shape::One(from), _, Shape::One(to), _) => {
                self.reference(whole(reference, from, ty), inner(to, wanted.ty))
            }
            (Shape::One(from), _, Shape::List(to), Type::List(to_type)) => {
                Some(Value::List(vec![self.reference(whole(reference, from, ty), inner(to, to_type))?]))
            }
            (Shape::List(from), Type::List(from_type), Shape::One(to), _) => {
                reference.path.push(Access::Index(0));
                self.reference(whole(reference, from, from_type), inner(to, wanted.ty))
            }
            (Shape::One(_), ..) | (_, _, Shape::One(_), _) => None,
            (.., to) if to == ty || *to == Type::Any || (is_number(ty) && is_number(to)) => {
                Some(Value::Reference(reference))
            }
            (.., Type::String) if is_number(ty) => Some(Value::Template(vec![Value::Reference(reference)])),
            _ => None,
        }
    }

    /// A config value has the type of the first input that it feeds.
    fn config(&mut self, outside: Outside, wanted: Wanted) -> Option<Value> {
        if wanted.ty.object().is_some() || is_untyped_in_go(wanted.ty) {
            return None;
        }
        let Outside { address, words, secret, comment } = outside;
        let at = *self.config.entry(address).or_insert_with(|| {
            let ty = if *wanted.ty == Type::Any { Type::String } else { wanted.ty.clone() };
            let key = self.config_keys.claim(&words, "value");
            self.program.config.push(Config { key, ty, secret: false, comments: comment.into_iter().collect() });
            self.program.config.len() - 1
        });
        let config = &mut self.program.config[at];
        config.secret |= secret || wanted.secret;
        match wanted.ty {
            ty if *ty == config.ty || *ty == Type::Any => Some(Value::Config(at)),
            Type::String if is_number(&config.ty) => Some(Value::Template(vec![Value::Config(at)])),
            _ => None,
        }
    }
}

/// What stands for a required input that the example leaves out: an empty block, or a value from outside.
fn missing<'a>(field: &Field, label: &str, step: usize) -> Term<'a> {
    if field.shape.object().is_some() {
        return Term::List(vec![Term::Members(Vec::new())]);
    }
    let words = format!("{label}_{}", field.terraform_name);
    Term::Outside(Outside { address: format!("{step} {words}"), words, ..Outside::default() })
}
