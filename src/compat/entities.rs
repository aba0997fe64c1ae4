//! The provider, the resources and the functions of a package, seen alike.

use crate::model::{Entity, Field, Package, Resource, Section, Token};
use crate::project::{Kept, KeptEntity, KeptProperty};

pub struct AnyEntity<'a> {
    pub section: Section,
    pub token: &'a Token,
    pub aliases: &'a [String],
    pub upstream: &'a Entity,
    /// A provider function's, in the order of the call.
    pub parameters: &'a [Field],
}

/// Deprecated copies follow their originals, and are left out.
pub fn entities(package: &Package) -> impl Iterator<Item = AnyEntity<'_>> {
    fn resource(section: Section, it: &Resource) -> AnyEntity<'_> {
        AnyEntity { section, token: &it.token, aliases: &it.aliases, upstream: &it.upstream, parameters: &[] }
    }
    let resources = package.resources.iter().map(|it| resource(Section::Resources, it));
    let functions = package.functions.iter();
    let functions = functions.map(|it| AnyEntity {
        section: it.section(),
        token: &it.token,
        aliases: &[],
        upstream: &it.upstream,
        parameters: it.signature.as_ref().map_or(&[], |signature| &signature.fields),
    });
    [resource(Section::Provider, &package.provider)]
        .into_iter()
        .chain(resources)
        .chain(functions)
        .filter(|it| !it.upstream.is_copy)
}

pub fn kept_entity<'a>(kept: &'a mut Kept, section: Section, name: &str) -> &'a mut KeptEntity {
    match section {
        Section::Provider => &mut kept.provider,
        Section::Resources => kept.resources.entry(name.to_owned()).or_default(),
        Section::DataSources => kept.data_sources.entry(name.to_owned()).or_default(),
        Section::Functions => kept.functions.entry(name.to_owned()).or_default(),
    }
}

pub fn kept_property<'a>(kept: &'a mut Kept, section: Section, name: &str, path: &str) -> &'a mut KeptProperty {
    kept_entity(kept, section, name).properties.entry(path.to_owned()).or_default()
}
