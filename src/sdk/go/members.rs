//! The Go names of properties: a field in the structs, and a method on their outputs.

use std::borrow::Cow;

use super::names::exported;
use crate::model::{Parent, Property, Usage};
use crate::sdk::names::{Key, Members, Name, Namer, separate};
use crate::sdk::text::{is_regular, pascal_case};

pub struct MemberNames<'a> {
    pub fields: Members<'a>,
    /// The methods of the output type that give each field.
    pub getters: Members<'a>,
    /// The same methods of the output of a pointer, which only nested types have.
    pub pointer_getters: Members<'a>,
}

/// The struct that has some properties, which decides what their names must avoid.
struct Struct<'a> {
    parent: Parent,
    name: Cow<'a, str>,
    has_defaults: bool,
}

impl<'a> MemberNames<'a> {
    pub fn new<'n>(namer: &Namer<'a>, usage: &Usage, struct_name: impl Fn(Parent) -> Cow<'n, str> + Sync) -> Self {
        let package = namer.package;
        let of = |parent| {
            let has_defaults = match parent {
                Parent::Function(_) => package.properties(parent).iter().any(|it| usage.fills(it)),
                Parent::Type(id) => usage.has_defaults(id),
                Parent::Config | Parent::Provider | Parent::Resource(_) => false,
            };
            (Struct { parent, name: struct_name(parent), has_defaults }, package.properties(parent))
        };
        let all_exported =
            |properties: &[Property]| properties.iter().map(|it| exported(&it.name).into_owned()).collect();
        // Settings are functions, which are named with the rest of their package.
        let is_plain = |parent, it: &Property| parent == Parent::Config || is_plain(&it.name);

        let fields = Members::new(namer, "field", pascal_case, is_plain, |parent, kept| {
            let (it, properties) = of(parent);
            let waits = |at: usize, name: &str| !is_regular(&properties[at].name) || it.reserves_field(name);
            separate(all_exported(properties), kept, waits, |name| it.reserves_field(name), "_")
        });
        let is_as_plain = |parent, it: &Property| is_plain(parent, it) && fields.are_usual(parent);
        let getters = Members::new(namer, "getter", pascal_case, is_as_plain, |parent, kept| {
            let (it, properties) = of(parent);
            let is_special =
                |at: usize| ["elementType", "isSecret"].iter().any(|it| it.eq_ignore_ascii_case(&properties[at].name));
            let getter = |(at, field): (usize, String)| if is_special(at) { format!("Get{field}") } else { field };
            let names = fields.of(parent).into_iter().enumerate().map(getter).collect();
            let waits = |at: usize, name: &str| is_special(at) || it.reserves_getter(name);
            separate(names, kept, waits, |name| it.reserves_getter(name), "_")
        });
        let has_none = |parent, it: &Property| !matches!(parent, Parent::Type(_)) || is_plain(parent, it);
        let pointer_getters = Members::new(namer, "pointer-getter", pascal_case, has_none, |parent, kept| {
            let (it, properties) = of(parent);
            let is_special = |name: &str| name == "ElementType" || name == "IsSecret";
            let is_reserved = |name: &str| name == "Elem" || it.reserves_getter(name);
            let mut names: Vec<String> = all_exported(properties);
            let special: Vec<_> = names.iter().map(|name| is_special(name)).collect();
            names.iter_mut().filter(|name| is_special(name)).for_each(|name| name.push_str("Prop"));
            let waits = |at: usize, name: &str| !is_regular(&properties[at].name) || special[at] || is_reserved(name);
            separate(names, kept, waits, is_reserved, "_")
        });
        Self { fields, getters, pointer_getters }
    }

    pub fn entries(&self) -> impl Iterator<Item = (Key, Name)> {
        [&self.fields, &self.getters, &self.pointer_getters].into_iter().flat_map(|it| it.entries(|_| false))
    }
}

/// Whether a property of this name has its usual names in any struct. It is quick, and may say no to one that does.
fn is_plain(name: &str) -> bool {
    // Every name that `Struct` reserves or treats specially, as a property.
    let is_listed = matches!(
        name,
        "iD" | "uRN"
            | "getProvider"
            | "elem"
            | "customResourceState"
            | "providerResourceState"
            | "pulumiResourceName"
            | "pulumiResourceType"
            | "terraformConfig"
            | "defaults"
            | "applyT"
            | "applyTWithContext"
            | "outputState"
    );
    let is_special = name.eq_ignore_ascii_case("elementType") || name.eq_ignore_ascii_case("isSecret");
    let may_convert = name.starts_with("to") && name.contains("Output");
    is_regular(name) && !is_listed && !is_special && !may_convert
}

impl Struct<'_> {
    fn is_conversion(&self, member: &str) -> bool {
        let form = member.strip_prefix("To").and_then(|rest| rest.strip_prefix(&*self.name));
        matches!(form, Some("Output" | "OutputWithContext" | "PtrOutput" | "PtrOutputWithContext"))
    }

    fn reserves_field(&self, field: &str) -> bool {
        match field {
            "ID" | "URN" | "GetProvider" | "ElementType" => true,
            "CustomResourceState" | "ProviderResourceState" | "PulumiResourceName" | "PulumiResourceType" => {
                matches!(self.parent, Parent::Provider | Parent::Resource(_))
            }
            "TerraformConfig" => self.parent == Parent::Provider,
            "Defaults" => self.has_defaults,
            _ => self.is_conversion(field),
        }
    }

    fn reserves_getter(&self, getter: &str) -> bool {
        matches!(getter, "ApplyT" | "ApplyTWithContext" | "ElementType" | "OutputState") || self.is_conversion(getter)
    }
}
