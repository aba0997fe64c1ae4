//! The keys of `tfbridge.toml` that change names, shapes and behaviour.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Overrides of the provider's settings.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct ProviderOverride {
    /// By Terraform path, such as `proxy.password`. `*` matches any text.
    pub properties: BTreeMap<String, PropertyOverride>,
}

/// Overrides of a resource, a data source or a provider function.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct EntityOverride {
    /// The last part of the token, such as `Bucket` or `getBucket`.
    pub name: Option<String>,
    pub module: Option<String>,
    /// The whole token, where `name` and `module` cannot spell it.
    pub token: Option<String>,
    /// Earlier tokens to go on publishing, each as a deprecated copy.
    pub deprecated_tokens: Option<Vec<String>>,
    /// Leaves it out of the package.
    pub exclude: Option<bool>,
    /// Makes its nested types of equal shape one type, under the shortest of their names.
    pub share_types: Option<bool>,
    /// Hides its `timeouts` block. A resource's is then served by the `customTimeouts` option.
    pub hide_timeouts: Option<bool>,
    /// Resources only: tokens that stacks may know it by, besides its default token.
    pub aliases: Option<Vec<String>>,
    /// Resources only: the C# class.
    pub csharp_name: Option<String>,
    /// Resources only: the top-level attribute whose value is the Pulumi ID.
    pub id: Option<String>,
    /// Hides the optional and computed `id` that SDKv2 adds to everything. A data source keeps it as a result.
    pub hide_id: Option<bool>,
    /// Resources only: whether a name that is left out is made from the resource's. By default it is where the
    /// provider needs a name or would make one up itself.
    pub auto_name: Option<bool>,
    /// Resources only: the top-level attribute to name. The default is `name`.
    pub auto_name_property: Option<String>,
    /// Resources only: the default is 255.
    pub auto_name_max_length: Option<usize>,
    /// Resources only: what stands before the random suffix. The default is `-`.
    pub auto_name_separator: Option<String>,
    /// Resources only: whether the old resource is deleted before its replacement is created. By default it is,
    /// unless the replacement gets another made-up name.
    pub delete_before_replace: Option<bool>,
    /// By Terraform path, such as `rule.port`. `*` matches any text.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub properties: BTreeMap<String, PropertyOverride>,
}

/// Overrides of an attribute or block.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct PropertyOverride {
    /// The Pulumi name, in camelCase.
    pub name: Option<String>,
    /// For a number, or a collection of them. `string` keeps every digit of one beyond 2^53.
    #[serde(rename = "type")]
    pub number_type: Option<NumberType>,
    pub secret: Option<bool>,
    /// For a list or set: true makes it its one element, false an array.
    pub max_items_one: Option<bool>,
    /// The name of its enum, or of its nested type, which those below it then extend.
    pub type_name: Option<String>,
    /// The C# member.
    pub csharp_name: Option<String>,
    /// For a string, number or boolean input: environment variables that supply it when it is left out.
    pub env: Option<Vec<String>>,
    /// For a string, number or boolean input: its value when it is left out and no variable is set.
    pub default: Option<Literal>,
    /// Whether the SDKs demand the input. The provider still validates it.
    pub required_input: Option<bool>,
    /// Whether the SDKs promise the output.
    pub required_output: Option<bool>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum NumberType {
    Integer,
    Number,
    String,
}

/// A default value. It has the type of its property; a number's may be an integer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a boolean, a number or a string")]
pub enum Literal {
    Bool(bool),
    Integer(i64),
    Number(f64),
    String(String),
}

/// Sets each listed key of `$base` that `$over` has.
macro_rules! overlay {
    ($base:ident, $over:ident: $($key:ident)*) => {
        $(if $over.$key.is_some() {
            $base.$key.clone_from(&$over.$key);
        })*
    };
}

impl EntityOverride {
    /// Takes the keys of a more specific override, but for its properties.
    pub fn overlay(&mut self, over: &Self) {
        overlay!(self, over: name module token exclude share_types hide_timeouts aliases csharp_name id hide_id);
        overlay!(self, over: auto_name auto_name_property auto_name_max_length auto_name_separator);
        overlay!(self, over: delete_before_replace deprecated_tokens);
    }

    /// The first key that is set and means nothing for a data source.
    pub fn resource_only_key(&self) -> Option<&'static str> {
        [
            ("aliases", self.aliases.is_some()),
            ("csharp-name", self.csharp_name.is_some()),
            ("id", self.id.is_some()),
            ("auto-name", self.auto_name.is_some()),
            ("auto-name-property", self.auto_name_property.is_some()),
            ("auto-name-max-length", self.auto_name_max_length.is_some()),
            ("auto-name-separator", self.auto_name_separator.is_some()),
            ("delete-before-replace", self.delete_before_replace.is_some()),
        ]
        .into_iter()
        .find_map(|(key, set)| set.then_some(key))
    }
}

impl PropertyOverride {
    /// Takes the keys of a more specific override.
    pub fn overlay(&mut self, over: &Self) {
        overlay!(self, over: name number_type secret max_items_one type_name csharp_name env default);
        overlay!(self, over: required_input required_output);
    }
}
