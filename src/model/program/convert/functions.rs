//! The functions of Terraform that every language has, or that can be worked out at once.

use hcl_edit::expr::FuncCall;

use super::evaluate::{Outside, Term, last_of_each};
use super::{Converter, Outcome};
use crate::model::program::Value;

impl<'a> Converter<'a> {
    pub(super) fn call(&mut self, call: &'a FuncCall) -> Outcome<Term<'a>> {
        let name = call.name.name.as_str();
        let unknown = || format!("calls `{name}`");
        if call.name.is_namespaced() || call.args.expand_final() {
            return Err(unknown());
        }
        let arguments = call.args.iter().map(|argument| self.evaluate(argument));
        let mut arguments = arguments.collect::<Outcome<Vec<_>>>()?.into_iter();
        let first = arguments.next().ok_or_else(unknown)?;
        let mut rest: Vec<_> = arguments.collect();
        let base64 = |value| Term::Computed(Value::Base64(Box::new(value)));
        Ok(match (name, first, &mut rest[..]) {
            ("jsonencode", term, []) => Term::Computed(Value::Json(Box::new(self.dynamic(term)?))),
            ("base64encode", term, []) => base64(self.string(term)?),
            ("file", Term::Text(path), []) if !path.starts_with('~') => Term::Computed(Value::File(path)),
            ("filebase64", Term::Text(path), []) if !path.starts_with('~') => base64(Value::File(path)),
            // Only Terraform reads `~` as the home folder.
            ("file", Term::Text(path), []) => Term::Outside(Outside {
                address: format!("file({path})"),
                words: path.rsplit('/').next().unwrap_or_default().to_owned(),
                comment: Some(format!("The contents of {path}")),
                secret: false,
            }),
            ("file", Term::Outside(path), []) => Term::Outside(Outside {
                address: format!("file({})", path.address),
                words: format!("{}_contents", path.words),
                ..path
            }),
            ("toset", Term::List(items), []) => {
                let mut seen = ahash::HashSet::default();
                Term::List(
                    items
                        .into_iter()
                        .filter(|item| item.constant_text().is_none_or(|text| seen.insert(text)))
                        .collect(),
                )
            }
            // The input's type makes the same conversion.
            ("tolist" | "tomap", term, []) | ("toset", term @ (Term::Reference(_) | Term::Outside(_)), []) => term,
            ("tostring", term, []) => self.joined(vec![term])?,
            ("sensitive", Term::Outside(outside), []) => Term::Outside(Outside { secret: true, ..outside }),
            ("lower", Term::Text(text), []) if text.is_ascii() => Term::Text(text.to_ascii_lowercase()),
            ("upper", Term::Text(text), []) if text.is_ascii() => Term::Text(text.to_ascii_uppercase()),
            ("trimspace", Term::Text(text), []) => Term::Text(text.trim().to_owned()),
            ("chomp", Term::Text(text), []) => Term::Text(text.trim_end_matches(['\r', '\n']).to_owned()),
            ("join", Term::Text(separator), [Term::List(items)]) => {
                self.spend(separator.len().saturating_mul(items.len()))?;
                let parts = std::mem::take(items).into_iter().flat_map(|item| [Term::Text(separator.clone()), item]);
                self.joined(parts.skip(1).collect())?
            }
            ("format", Term::Text(format), _) => self.joined(formatted(&format, rest).ok_or_else(unknown)?)?,
            ("concat", Term::List(mut items), _) => {
                for term in rest {
                    let Term::List(more) = term else { return Err(unknown()) };
                    items.extend(more);
                }
                Term::List(items)
            }
            ("merge", Term::Members(mut members), _) => {
                for term in rest {
                    let Term::Members(more) = term else { return Err(unknown()) };
                    members.extend(more);
                }
                Term::Members(last_of_each(members))
            }
            _ => return Err(unknown()),
        })
    }
}

/// The parts of a format whose verbs only insert their arguments.
fn formatted<'a>(format: &str, arguments: Vec<Term<'a>>) -> Option<Vec<Term<'a>>> {
    let mut arguments = arguments.into_iter();
    let (mut parts, mut rest) = (Vec::new(), format);
    while let Some((before, after)) = rest.split_once('%') {
        parts.push(Term::Text(before.to_owned()));
        parts.push(match after.bytes().next()? {
            b'%' => Term::Text("%".to_owned()),
            b's' | b'd' => arguments.next()?,
            _ => return None,
        });
        rest = &after[1..];
    }
    parts.push(Term::Text(rest.to_owned()));
    arguments.next().is_none().then_some(parts)
}
