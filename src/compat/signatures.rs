//! The changes to how a provider function is called, and to the enums of inputs.

use std::collections::HashMap;

use super::Both;
use super::change::{Kind, quoted};
use super::properties::{Place, Walk};
use crate::pulumi::{Entity, EnumValue, Object};

/// What the parameters and results do not show one by one.
pub fn compare_calls(walk: &mut Walk, place: &Place, functions: Both<&Entity>) {
    let Both { old, new } = functions.map(|function| &function.signature);
    let mut report = |message: String| walk.report(place, Kind::SignatureChanged, message);
    // The options follow the last parameter, so even an optional one at the end moves them.
    let has_moved = |(at, name): (usize, &String)| new.parameters[at] != *name && new.parameters.contains(name);
    if old.parameters.len() != new.parameters.len() || old.parameters.iter().enumerate().any(has_moved) {
        let [was, now] = [old, new].map(|it| quoted(format!("({})", it.parameters.join(", "))));
        report(format!("its positional parameters were {was} and are now {now}"));
    } else if old.parameters.is_empty() && functions.old.inputs.is_empty() && !functions.new.inputs.is_empty() {
        report("had no arguments; calls in Go and Node now take them before the options".to_owned());
    } else if let Some((_, now)) = old.variadic.zip(new.variadic).filter(|(was, now)| was != now) {
        report(format!("its last parameter is {} variadic", if now { "now" } else { "no longer" }));
    }
    if old.returns_value != new.returns_value {
        let [was, now] = [old, new].map(|it| if it.returns_value { "one value" } else { "an object" });
        report(format!("returned {was} and now returns {now}"));
    }
}

/// Members are paired by their values. An object has none.
pub fn compare_members(walk: &mut Walk, place: &Place, enums: Both<&Object>) {
    let by_value = |it: &'_ EnumValue| it.value.to_string();
    let mut added: HashMap<_, _> = enums.new.values.iter().map(|it| (by_value(it), it)).collect();
    for old in &enums.old.values {
        let value = quoted(&old.value);
        let Some(new) = added.remove(&by_value(old)) else {
            walk.report(place, Kind::Removed, format!("the value {value} was removed"));
            continue;
        };
        if let Some((was, now)) = old.name.as_ref().zip(new.name.as_ref()).filter(|(was, now)| was != now) {
            let (was, now) = (quoted(was), quoted(now));
            walk.report(place, Kind::Renamed, format!("the member {was} for the value {value} is now named {now}"));
        }
        match (old.deprecated, new.deprecated) {
            (false, true) => walk.report(place, Kind::Deprecated, format!("the value {value} is now deprecated")),
            (true, false) => {
                walk.report(place, Kind::Undeprecated, format!("the value {value} is no longer deprecated"));
            }
            _ => {}
        }
    }
    for new in added.into_values() {
        walk.report(place, Kind::Added, format!("new value {}", quoted(&new.value)));
    }
}
