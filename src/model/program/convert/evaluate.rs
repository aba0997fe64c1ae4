//! Reduces an expression to a term: as far as that goes without knowing which input it feeds.

use ahash::HashMap;
use hcl_edit::Number;
use hcl_edit::expr::{BinaryOperator, Expression, ObjectKey, TraversalOperator, UnaryOperator};
use hcl_edit::structure::{Block, Structure};
use hcl_edit::template::{Element, Strip, Template};

use super::bind::{field, property};
use super::{Converter, Outcome, comments};
use crate::model::program::{Access, Reference, Value};
use crate::model::{Field, IdSource, Parent, Shape, Type};

pub enum Term<'a> {
    Null,
    Bool(bool),
    Number(Number),
    Text(String),
    List(Vec<Term<'a>>),
    /// An object, a map or the body of a block. Its names are distinct.
    Members(Vec<Member<'a>>),
    Reference(Referent<'a>),
    /// What the example does not declare, or another provider's. It becomes a config value.
    Outside(Outside),
    /// A string that the program computes.
    Computed(Value),
}

pub struct Member<'a> {
    pub name: String,
    pub term: Term<'a>,
    pub comments: Vec<String>,
}

/// A reference with what it has reached: nothing yet if it is to the whole step.
pub struct Referent<'a> {
    pub reference: Reference,
    pub reached: Option<(&'a Shape, &'a Type)>,
}

#[derive(Default)]
pub struct Outside {
    /// What tells it from others.
    pub address: String,
    /// The words of its config key.
    pub words: String,
    pub secret: bool,
    pub comment: Option<String>,
}

/// One part of a traversal.
enum Selector {
    Name(String),
    Index(usize),
    Splat,
}

impl<'a> Converter<'a> {
    pub(super) fn evaluate(&mut self, expression: &'a Expression) -> Outcome<Term<'a>> {
        self.deeper(|this| match expression {
            Expression::Null(_) => Ok(Term::Null),
            Expression::Bool(value) => Ok(Term::Bool(**value)),
            Expression::Number(value) => Ok(Term::Number(**value)),
            Expression::String(text) => this.text(text),
            Expression::Array(items) => {
                items.iter().map(|item| this.evaluate(item)).collect::<Outcome<_>>().map(Term::List)
            }
            Expression::Object(object) => this.object(object),
            Expression::StringTemplate(template) => match template.as_single_element() {
                Some(Element::Interpolation(only)) => this.evaluate(&only.expr),
                _ => this.template(template),
            },
            Expression::HeredocTemplate(heredoc) => this.template(&heredoc.template),
            Expression::Parenthesis(inner) => this.evaluate(inner.inner()),
            Expression::Variable(name) => Err(format!("uses `{}`, which is no value", name.as_str())),
            Expression::Traversal(traversal) => this.traversal(traversal),
            Expression::FuncCall(call) => this.call(call),
            Expression::Conditional(choice) => match this.evaluate(&choice.cond_expr)? {
                Term::Bool(holds) => this.evaluate(if holds { &choice.true_expr } else { &choice.false_expr }),
                _ => Err("has a condition that is not a constant".to_owned()),
            },
            Expression::UnaryOp(operation) => match (*operation.operator, this.evaluate(&operation.expr)?) {
                (UnaryOperator::Not, Term::Bool(value)) => Ok(Term::Bool(!value)),
                (UnaryOperator::Neg, term) => arithmetic(&Term::Number(0.into()), BinaryOperator::Minus, &term),
                _ => Err("negates what is not a constant".to_owned()),
            },
            Expression::BinaryOp(it) => {
                arithmetic(&this.evaluate(&it.lhs_expr)?, *it.operator, &this.evaluate(&it.rhs_expr)?)
            }
            Expression::ForExpr(_) => Err("has a `for` expression".to_owned()),
        })
    }

    fn text(&mut self, text: &str) -> Outcome<Term<'a>> {
        self.spend(text.len())?;
        Ok(Term::Text(text.to_owned()))
    }

    /// Of two entries with one key, the later counts.
    fn object(&mut self, object: &'a hcl_edit::expr::Object) -> Outcome<Term<'a>> {
        let mut members = Vec::with_capacity(object.len());
        for (key, value) in object {
            let name = match key {
                ObjectKey::Ident(name) => self.text(name.as_str())?,
                ObjectKey::Expression(key) => self.evaluate(key)?,
            };
            let name = name.constant_text().ok_or("has a key that is not a constant")?;
            members.push(Member { name, term: self.evaluate(value.expr())?, comments: comments::of(key) });
        }
        Ok(Term::Members(last_of_each(members)))
    }

    /// A body. Blocks of one type make a list, or a map if they have labels.
    pub(super) fn members(&mut self, body: impl Iterator<Item = &'a Structure>) -> Outcome<Vec<Member<'a>>> {
        let mut members: Vec<Member> = Vec::new();
        let mut places = HashMap::default();
        for structure in body {
            let (name, term) = match structure {
                Structure::Attribute(attribute) => (attribute.key.as_str(), self.evaluate(&attribute.value)?),
                Structure::Block(block) => (block.ident.as_str(), self.deeper(|this| this.nested_block(block))?),
            };
            let (place, is_block) = *places.entry(name).or_insert((members.len(), structure.is_block()));
            match (members.get_mut(place).map(|member| &mut member.term), term, is_block && structure.is_block()) {
                (None, term, _) => {
                    members.push(Member { name: name.to_owned(), term, comments: comments::of(structure) })
                }
                (Some(Term::List(earlier)), Term::List(more), true) => earlier.extend(more),
                (Some(Term::Members(earlier)), Term::Members(more), true)
                    if earlier.iter().all(|it| it.name != more[0].name) =>
                {
                    earlier.extend(more);
                }
                _ => return Err(format!("sets `{name}` twice")),
            }
        }
        Ok(members)
    }

    fn nested_block(&mut self, block: &'a Block) -> Outcome<Term<'a>> {
        if block.has_ident("dynamic") || block.labels.len() > 1 {
            return Err(format!("has a `{}` block", block.ident.as_str()));
        }
        let term = Term::Members(self.members(block.body.iter())?);
        Ok(match block.labels.first() {
            Some(label) => Term::Members(vec![Member { name: label.as_str().to_owned(), term, comments: Vec::new() }]),
            None => Term::List(vec![term]),
        })
    }

    fn template(&mut self, template: &'a Template) -> Outcome<Term<'a>> {
        let part = |element: &'a Element| match element {
            Element::Literal(text) => self.text(text),
            Element::Interpolation(it) if it.strip == Strip::None => self.evaluate(&it.expr),
            Element::Interpolation(_) | Element::Directive(_) => Err("has a template directive".to_owned()),
        };
        let parts = template.iter().map(part).collect::<Outcome<_>>()?;
        self.joined(parts)
    }

    /// The string that the parts make together.
    pub(super) fn joined(&mut self, terms: Vec<Term<'a>>) -> Outcome<Term<'a>> {
        let mut parts = Vec::new();
        for term in terms {
            let inner = match self.string(term)? {
                Value::Template(inner) => inner,
                value => vec![value],
            };
            for part in inner {
                match (parts.last_mut(), part) {
                    (_, Value::String(text)) if text.is_empty() => {}
                    (Some(Value::String(before)), Value::String(text)) => before.push_str(&text),
                    (_, part) => parts.push(part),
                }
            }
        }
        Ok(match &mut parts[..] {
            [] => Term::Text(String::new()),
            [Value::String(text)] => Term::Text(std::mem::take(text)),
            _ => Term::Computed(Value::Template(parts)),
        })
    }

    fn traversal(&mut self, traversal: &'a hcl_edit::expr::Traversal) -> Outcome<Term<'a>> {
        let selectors = traversal.operators.iter().map(|operator| self.selector(operator));
        let selectors = selectors.collect::<Outcome<Vec<_>>>()?;
        let (mut term, used) = match &traversal.expr {
            Expression::Variable(root) => {
                let names = selectors
                    .iter()
                    .take(2)
                    .map_while(|it| if let Selector::Name(name) = it { Some(&**name) } else { None });
                self.root(root.as_str(), &names.collect::<Vec<_>>())?
            }
            other => (self.evaluate(other)?, 0),
        };
        for selector in selectors.into_iter().skip(used) {
            term = self.select(term, selector)?;
        }
        Ok(term)
    }

    fn selector(&mut self, operator: &'a TraversalOperator) -> Outcome<Selector> {
        let index = |index: Option<u64>| {
            index.and_then(|index| u16::try_from(index).ok()).map(|index| Selector::Index(index.into()))
        };
        let selector = match operator {
            TraversalOperator::GetAttr(name) => self.text(name.as_str())?.constant_text().map(Selector::Name),
            TraversalOperator::LegacyIndex(at) => index(Some(**at)),
            TraversalOperator::AttrSplat(_) | TraversalOperator::FullSplat(_) => Some(Selector::Splat),
            TraversalOperator::Index(key) => match self.evaluate(key)? {
                Term::Number(at) => index(at.as_u64()),
                Term::Text(key) => Some(Selector::Name(key)),
                _ => None,
            },
        };
        selector.ok_or_else(|| "has an index that is not a constant".to_owned())
    }

    /// What a traversal starts from, and how many of the `names` after `root` that takes.
    fn root(&mut self, root: &str, names: &[&str]) -> Outcome<(Term<'a>, usize)> {
        let (used, words) = match (root, names) {
            ("path", ["module" | "root" | "cwd", ..]) => return Ok((Term::Text(".".to_owned()), 1)),
            ("var", [name, ..]) => return Ok((self.variable(name)?, 1)),
            ("local", [name, ..]) => match self.locals.get(name) {
                Some(&local) => return Ok((self.evaluate(local)?, 1)),
                None => (1, (*name).to_owned()),
            },
            ("resource", [ty, label]) => return Ok((self.root(ty, &[label])?.0, 2)),
            ("module", [name, ..]) => (1, (*name).to_owned()),
            ("data" | "ephemeral", [ty, label]) => (2, block_words(ty, label)),
            (ty, [label, ..]) if ty.contains('_') || self.catalog.index.resources.contains_key(ty) => {
                (1, block_words(ty, label))
            }
            _ => return Err(format!("uses `{root}`, which is no value")),
        };
        let address = [&[root], &names[..used]].concat().join(".");
        let term = match self.step_at(&address)? {
            Some(step) => Term::Reference(Referent { reference: Reference { step, path: Vec::new() }, reached: None }),
            None => Term::Outside(Outside { address, words, secret: root == "ephemeral", comment: None }),
        };
        Ok((term, used))
    }

    /// A variable's default, if it has one.
    fn variable(&mut self, name: &str) -> Outcome<Term<'a>> {
        let declared = self.variables.get(name).copied();
        let setting = |key| declared.and_then(|body| body.get_attribute(key)).map(|setting| &setting.value);
        if let Some(default) = setting("default") {
            return self.evaluate(default);
        }
        let comment = setting("description").and_then(Expression::as_str).map(str::to_owned);
        self.spend(comment.as_ref().map_or(0, String::len))?;
        let secret = setting("sensitive").and_then(Expression::as_bool) == Some(true);
        Ok(Term::Outside(Outside { address: format!("var.{name}"), words: name.to_owned(), secret, comment }))
    }

    fn select(&mut self, term: Term<'a>, selector: Selector) -> Outcome<Term<'a>> {
        let selected = match (term, selector) {
            (Term::Outside(mut outside), selector) => {
                let word = match selector {
                    Selector::Name(name) => name,
                    Selector::Index(index) => index.to_string(),
                    Selector::Splat => "all".to_owned(),
                };
                outside.address.extend([".", &word]);
                outside.words.extend(["_", &word]);
                Some(Term::Outside(outside))
            }
            (_, Selector::Splat) => return Err("has a splat".to_owned()),
            (Term::List(items), Selector::Index(index)) => items.into_iter().nth(index),
            (Term::Members(members), Selector::Name(name)) => {
                members.into_iter().find(|it| it.name == name).map(|it| it.term)
            }
            (Term::Reference(referent), selector) => self.follow(referent, selector)?.map(Term::Reference),
            _ => None,
        };
        selected.ok_or_else(|| "selects a part that the value does not have".to_owned())
    }

    fn follow(
        &self,
        Referent { mut reference, reached }: Referent<'a>,
        selector: Selector,
    ) -> Outcome<Option<Referent<'a>>> {
        let package = self.catalog.package;
        let member = |fields: &'a [Field], parent, name: &str| {
            let field = field(fields, name)?;
            let (at, property) = property(package, parent, field)?;
            Ok::<_, String>((Some(Access::Property(at)), &field.shape, &property.ty))
        };
        let (access, shape, ty) = match (reached, selector) {
            (None, Selector::Name(name)) => {
                let target = self.program.steps[reference.step].target;
                let entity = self.catalog.entity(target);
                let is_text = field(&entity.fields, &name).ok().is_none_or(|id| matches!(id.shape, Shape::String));
                if name == "id" && is_text && matches!(&entity.id, IdSource::Attribute(source) if source == "id") {
                    (Some(Access::Id), &Shape::String, &Type::String)
                } else {
                    member(&entity.fields, target, &name)?
                }
            }
            (Some((Shape::Object(object), Type::Object(id))), Selector::Name(name)) => {
                member(&object.fields, Parent::Type(*id), &name)?
            }
            (Some((Shape::One(shape), ty)), Selector::Index(0)) => (None, &**shape, ty),
            (Some((Shape::List(shape), Type::List(ty))), Selector::Index(index)) => {
                (Some(Access::Index(index)), &**shape, &**ty)
            }
            // YAML has no escape for these in a path.
            (Some((Shape::Map(shape), Type::Map(ty))), Selector::Name(key)) if !key.contains(['\\', '}', '\n']) => {
                (Some(Access::Key(key)), &**shape, &**ty)
            }
            _ => return Ok(None),
        };
        if super::bind::is_untyped_in_go(ty) {
            return Err("refers to a list or map that is nested too deeply".to_owned());
        }
        reference.path.extend(access);
        Ok(Some(Referent { reference, reached: Some((shape, ty)) }))
    }
}

impl Term<'_> {
    /// The string that Terraform makes of a constant.
    pub fn constant_text(&self) -> Option<String> {
        match self {
            Self::Text(text) => Some(text.clone()),
            Self::Bool(value) => Some(value.to_string()),
            Self::Number(number) if number.is_f64() => number.as_f64().map(|number| number.to_string()),
            Self::Number(number) => Some(number.to_string()),
            _ => None,
        }
    }

    /// The number that Terraform makes of a constant, unless a float would change it.
    pub fn constant_number(&self) -> Option<f64> {
        let text = self.constant_text()?;
        text.parse()
            .ok()
            .filter(|number: &f64| number.abs() < 2f64.powi(53) || number.to_string() == text)
            .filter(|it| it.is_finite())
    }
}

/// Each name with its last member, where that stands.
pub fn last_of_each(members: Vec<Member>) -> Vec<Member> {
    let mut seen = ahash::HashSet::default();
    let mut members: Vec<_> = members.into_iter().rev().filter(|member| seen.insert(member.name.clone())).collect();
    members.reverse();
    members
}

/// `example_iam_role` for `aws_iam_role.example`, and `realm` for `keycloak_realm.realm`.
fn block_words(ty: &str, label: &str) -> String {
    let kind = ty.split_once('_').map_or(ty, |(_, kind)| kind);
    let last_word = kind.rsplit('_').next().unwrap_or(kind);
    if label.ends_with(last_word) { label.to_owned() } else { format!("{label}_{kind}") }
}

/// Only whole numbers are folded, since Terraform's fractions are more exact than floats.
fn arithmetic<'a>(left: &Term, operator: BinaryOperator, right: &Term) -> Outcome<Term<'a>> {
    let whole = |term: &Term| term.constant_text()?.parse::<i64>().ok();
    let folded = match (whole(left), operator, whole(right)) {
        (Some(0), BinaryOperator::Minus, None) => right.constant_number().and_then(|number| Number::from_f64(-number)),
        (Some(a), BinaryOperator::Plus, Some(b)) => a.checked_add(b).map(Number::from),
        (Some(a), BinaryOperator::Minus, Some(b)) => a.checked_sub(b).map(Number::from),
        (Some(a), BinaryOperator::Mul, Some(b)) => a.checked_mul(b).map(Number::from),
        (Some(a), BinaryOperator::Div, Some(b)) if a.checked_rem(b) == Some(0) => a.checked_div(b).map(Number::from),
        _ => None,
    };
    folded.map(Term::Number).ok_or_else(|| format!("uses the operator `{operator}` on more than whole constants"))
}
