//! Spotting a resource or data source that upstream renamed, which shows as one removed and one added.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::Both;
use super::change::Subject;
use crate::model::Token;
use crate::pulumi::{Entity, module_and_name};

/// Every removed one is compared with every added one, so past this many pairs none is.
const MAX_PAIRS: usize = 4_000_000;
/// Nearly every resource has these, so they say nothing about it.
const COMMON_PROPERTIES: [&str; 2] = ["id", "timeouts"];

/// The added token that each removed one most likely became. A pair is given only if neither has an equal rival.
pub fn find<'a>(
    tokens: Both<&BTreeSet<&'a str>>,
    tables: Both<&'a BTreeMap<String, Entity>>,
) -> HashMap<&'a str, &'a str> {
    if tokens.old.len() * tokens.new.len() > MAX_PAIRS {
        return HashMap::new();
    }
    let profiles = |tokens: &BTreeSet<&'a str>, table: &'a BTreeMap<String, Entity>| -> Vec<_> {
        tokens.iter().filter_map(|token| Profile::of(token, &table[*token])).collect()
    };
    let (removed, added) = (profiles(tokens.old, tables.old), profiles(tokens.new, tables.new));
    let only_pair = removed.len() == 1 && added.len() == 1;
    let mut best = Both { old: HashMap::new(), new: HashMap::new() };
    for old in &removed {
        for new in &added {
            if let Some(likeness) = likeness(old, new, only_pair) {
                best.old.entry(old.token).or_insert_with(Best::default).consider(new.token, likeness);
                best.new.entry(new.token).or_insert_with(Best::default).consider(old.token, likeness);
            }
        }
    }
    let pairs = best.old.into_iter().filter_map(|(old, best)| Some((old, best.token?)));
    pairs.filter(|(old, new)| best.new[new].token == Some(old)).collect()
}

/// The lines for `tfbridge.toml` that give the added entity the removed one's token.
pub fn restoring_override(subject: Subject, tokens: Both<&str>, added: &Entity) -> String {
    let label = added.terraform_name.as_deref().unwrap_or_default();
    let (section, name) = match subject {
        Subject::Function if label.starts_with("function.") => ("functions", label.trim_start_matches("function.")),
        Subject::Function => ("data-sources", label.strip_prefix("data.").unwrap_or(label)),
        _ => ("resources", label),
    };
    let (module, class) = module_and_name(tokens.old);
    let package = tokens.old.split(':').next().unwrap_or_default();
    let line = |key: &str, value: &str| format!("{key} = {}\n", toml_edit::Value::from(value));
    let lines = if Token::new(package, module, class).text != tokens.old {
        line("token", tokens.old)
    } else if module == module_and_name(tokens.new).0 {
        line("name", class)
    } else {
        line("module", module) + &line("name", class)
    };
    format!("[{section}.{}]\n{lines}", toml_edit::Key::new(name))
}

/// What is compared of an entity.
struct Profile<'a> {
    token: &'a str,
    properties: BTreeSet<&'a str>,
    /// Of the Terraform name, without the provider's prefix.
    words: BTreeSet<&'a str>,
}

impl<'a> Profile<'a> {
    fn of(token: &'a str, entity: &'a Entity) -> Option<Self> {
        let properties = entity.outputs.values().filter_map(|property| property.terraform_name.as_deref());
        Some(Self {
            token,
            properties: properties.filter(|name| !COMMON_PROPERTIES.contains(name)).collect(),
            words: entity.terraform_name.as_ref()?.split('_').skip(1).collect(),
        })
    }
}

/// The percentage of properties in common, and then of words in the names.
type Likeness = (usize, usize);

/// `None` unless they look like one thing under two names.
fn likeness(old: &Profile, new: &Profile, only_pair: bool) -> Option<Likeness> {
    let overlap = |a: &BTreeSet<&str>, b: &BTreeSet<&str>| {
        let common = a.intersection(b).count();
        (common, 100 * common / (a.len() + b.len() - common).max(1))
    };
    let ((common, properties), (_, words)) =
        (overlap(&old.properties, &new.properties), overlap(&old.words, &new.words));
    // A few properties are often equal by chance, so the fewer there are, the more else must agree.
    let is_alike =
        (common >= 3 && properties >= 60) || (properties >= 50 && words > 0) || (properties == 100 && only_pair);
    is_alike.then_some((properties, words))
}

/// The likeliest partner so far. It has no token while two are tied.
#[derive(Default)]
struct Best<'a> {
    token: Option<&'a str>,
    likeness: Likeness,
}

impl<'a> Best<'a> {
    fn consider(&mut self, token: &'a str, likeness: Likeness) {
        if likeness >= self.likeness {
            *self = Self { token: (likeness > self.likeness).then_some(token), likeness };
        }
    }
}
