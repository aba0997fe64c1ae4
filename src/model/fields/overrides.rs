//! Decides which overrides a property takes, and explains one that it cannot.

use super::Builder;
use crate::error::{Error, Result};
use crate::model::Section;
use crate::model::members::{Member, Value};
use crate::model::names::{has_letter, is_identifier, is_property_name};
use crate::project::{Literal, NumberType, PropertyOverride};
use crate::terraform::Type;

impl Builder<'_> {
    /// The keys of every rule that matches the property and fits it. A pattern passes over what it does not fit.
    pub(super) fn overrides(&self, member: &Member, path: &str, top_level: bool) -> Result<PropertyOverride> {
        let mut merged = PropertyOverride::default();
        for rule in self.rules.iter().filter(|rule| rule.matches(path)) {
            let mut with_rule = merged.clone();
            with_rule.overlay(rule.values);
            let refusal = |(key, reason)| {
                Error::new(format!("`{}` cannot take this `{key}`: {reason}", self.full_path(path)))
                    .at(rule.place(self.config, key))
                    .hint("change or delete the key")
            };
            match (self.invalid(&with_rule, top_level), self.misfit(&with_rule, member, top_level)) {
                (None, None) => {
                    rule.mark_used();
                    merged = with_rule;
                }
                (Some(invalid), _) if self.strict => return Err(refusal(invalid)),
                (_, Some(misfit)) if self.strict && rule.exact => rule.mark_misfit(|| refusal(misfit)),
                _ => {}
            }
        }
        if self.guessed_secrets.iter().any(|guess| guess == path) {
            merged.secret.get_or_insert(true);
        }
        Ok(merged)
    }

    /// A key whose value is wrong, and why.
    fn invalid(&self, values: &PropertyOverride, top_level: bool) -> Option<(&'static str, &'static str)> {
        let identifier = "use letters, digits and `_`, and no digit first";
        let fails =
            |value: &Option<String>, valid: fn(&str) -> bool| value.as_deref().is_some_and(|value| !valid(value));
        first([
            (fails(&values.name, is_property_name), "name", "use letters, digits, `_` and `-`"),
            (fails(&values.name, has_letter), "name", "Pulumi wants at least one letter"),
            (
                values.name.as_deref().is_some_and(|name| self.is_reserved(name, top_level)),
                "name",
                "Pulumi reserves that name",
            ),
            (fails(&values.type_name, is_identifier), "type-name", identifier),
            (fails(&values.csharp_name, is_identifier), "csharp-name", identifier),
            (values.env.iter().flatten().any(|name| !is_identifier(name)), "env", identifier),
            (
                matches!(values.default, Some(Literal::Number(number)) if !number.is_finite()),
                "default",
                "it is not finite",
            ),
        ])
    }

    /// A key that this property has no use for, and why.
    fn misfit(
        &self,
        values: &PropertyOverride,
        member: &Member,
        top_level: bool,
    ) -> Option<(&'static str, &'static str)> {
        let primitive = match member.value {
            Value::Type(ty @ (Type::Bool | Type::Number | Type::String)) if member.is_input() => Some(ty),
            _ => None,
        };
        let is_integer = values.number_type == Some(NumberType::Integer);
        let default_fits = match (&values.default, primitive) {
            (Some(default), Some(Type::Number)) if values.number_type == Some(NumberType::String) => {
                matches!(default, Literal::String(text) if text.parse().is_ok_and(f64::is_finite))
            }
            (Some(Literal::Number(_)), Some(Type::Number)) => !is_integer,
            (Some(Literal::Integer(value)), Some(Type::Number)) => !is_integer || i32::try_from(*value).is_ok(),
            (None, _) | (Some(Literal::Bool(_)), Some(Type::Bool)) | (Some(Literal::String(_)), Some(Type::String)) => {
                true
            }
            _ => false,
        };
        let is_timeouts = top_level && self.section == Section::Resources && member.name == "timeouts";
        let in_function = self.section == Section::Functions;
        let fixed = "a provider function's signature is upstream's";
        let can_be_enum = self.config.package.precise_types && member.leaf() == Some(&Type::String);
        first([
            (in_function && values.max_items_one.is_some(), "max-items-one", fixed),
            (in_function && values.env.is_some(), "env", fixed),
            (in_function && values.default.is_some(), "default", fixed),
            (in_function && values.required_input.is_some(), "required-input", fixed),
            (values.name.is_some() && is_timeouts, "name", "the plugin finds `timeouts` by that name"),
            (values.number_type.is_some() && member.leaf() != Some(&Type::Number), "type", "it is not a number"),
            (values.max_items_one.is_some() && !member.is_list(), "max-items-one", "it is not a list or a set"),
            (
                values.type_name.is_some() && member.body().is_none() && !can_be_enum,
                "type-name",
                "it has no nested type",
            ),
            (values.env.is_some() && primitive.is_none(), "env", "it is not a string, number or boolean input"),
            (!default_fits, "default", "it is not an input of that value's type"),
            (values.required_input == Some(true) && !member.is_input(), "required-input", "it is computed"),
        ])
    }
}

fn first<const N: usize>(faults: [(bool, &'static str, &'static str); N]) -> Option<(&'static str, &'static str)> {
    faults.into_iter().find_map(|(applies, key, reason)| applies.then_some((key, reason)))
}
