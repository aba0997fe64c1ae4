//! How a provider is made in Go.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::bridge::{FRAMEWORK, MUX, PLUGIN_GO, SDK};
use super::file::{GoMod, is_import_path};
use crate::error::{Error, Result};

/// A Go call that makes the provider, or one part of a muxed provider.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Constructor {
    pub kind: Kind,
    /// The package's folder in upstream's module, such as `internal/provider`, or a full import path.
    pub package: String,
    /// What follows the package's name, such as `Provider()` or `New(version)()`. It can use `ctx`, `version`
    /// and `primary`, which is the `sdkv2` provider of an earlier entry.
    pub call: String,
    /// What the call returns, where that is not the provider alone.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub results: Vec<Returned>,
    /// Further packages that the arguments use, by the name that they use.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub imports: BTreeMap<String, String>,
}

/// The Go type that a constructor gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// `*schema.Provider` of the Terraform plugin SDK v2.
    Sdkv2,
    /// `provider.Provider` of the Plugin Framework.
    Framework,
    /// `tfprotov5.ProviderServer`.
    Protocol5,
    /// `tfprotov6.ProviderServer`.
    Protocol6,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Returned {
    /// The provider.
    Provider,
    /// A function without arguments that returns the provider.
    Factory,
    /// An `error`.
    Error,
    /// Anything else.
    Ignored,
}

impl Kind {
    const ALL: [Self; 4] = [Self::Sdkv2, Self::Framework, Self::Protocol5, Self::Protocol6];

    pub fn name(self) -> &'static str {
        match self {
            Self::Sdkv2 => "sdkv2",
            Self::Framework => "framework",
            Self::Protocol5 => "protocol5",
            Self::Protocol6 => "protocol6",
        }
    }
}

impl Constructor {
    pub fn new(kind: Kind, package: &str, call: &str) -> Self {
        Self { kind, package: package.to_owned(), call: call.to_owned(), results: Vec::new(), imports: BTreeMap::new() }
    }

    pub fn import_path(&self, module: &str) -> String {
        let first = self.package.split('/').next().unwrap_or_default();
        match &self.package[..] {
            "." => module.to_owned(),
            package if first.contains('.') || first == module => package.to_owned(),
            package => format!("{module}/{package}"),
        }
    }

    /// Refuses what would not even parse as Go. Whether it compiles is for Go to say.
    pub fn validate(&self) -> Result<()> {
        let is_name = |name: &String| {
            name.starts_with(char::is_alphabetic) && name.chars().all(|c| c == '_' || c.is_alphanumeric())
        };
        let count = |wanted: &[Returned]| self.results.iter().filter(|result| wanted.contains(result)).count();
        let paths = [&self.package].into_iter().filter(|package| *package != ".").chain(self.imports.values());
        if let Some(path) = paths.into_iter().find(|path| !is_import_path(path)) {
            Err(Error::new(format!("`{path}` is not the path of a Go package"))
                .hint("write one such as `internal/provider`"))
        } else if let Some(name) = self.imports.keys().find(|name| !is_name(name)) {
            Err(Error::new(format!("`{name}` cannot be the name of an import")).hint("use letters, digits and `_`"))
        } else if !self.call.starts_with(char::is_uppercase)
            || !self.call.ends_with([')', '}'])
            || self.call.contains(char::is_control)
        {
            Err(Error::new(format!("`{}` is not a call of an exported Go function", self.call))
                .hint("leave out the package's name, and write it on one line: `Provider()` or `New(version)()`"))
        } else if !self.results.is_empty()
            && (count(&[Returned::Provider, Returned::Factory]) != 1 || count(&[Returned::Error]) > 1)
        {
            Err(Error::new("`results` needs one `provider` or `factory`, and at most one `error`")
                .hint("call the others `ignored`"))
        } else {
            Ok(())
        }
    }
}

/// The constructors in HashiCorp's templates for new providers, for when only a go.mod is known.
pub fn guess(go_mod: &GoMod) -> Vec<Constructor> {
    let sdk = Constructor::new(Kind::Sdkv2, "internal/provider", "Provider()");
    let framework = Constructor::new(Kind::Framework, "internal/provider", "New(version)()");
    match (go_mod.requires_directly(FRAMEWORK), go_mod.requires_directly(SDK) && go_mod.requires_directly(MUX)) {
        (true, true) => vec![sdk, framework],
        (true, false) => vec![framework],
        (false, _) => vec![sdk],
    }
}

/// HashiCorp's libraries that are compiled in when these constructors are served.
pub fn imported_modules(constructors: &[Constructor]) -> Vec<&'static str> {
    let has = |kinds: &[Kind]| constructors.iter().any(|constructor| kinds.contains(&constructor.kind));
    let mux = constructors.len() > 1 || has(&[Kind::Sdkv2, Kind::Protocol5]);
    [(PLUGIN_GO, true), (SDK, has(&[Kind::Sdkv2])), (FRAMEWORK, has(&[Kind::Framework])), (MUX, mux)]
        .into_iter()
        .filter_map(|(path, used)| used.then_some(path))
        .collect()
}

/// The module path of the shim, if any of these packages is internal.
///
/// Go lets a package import `a/internal/b` only if its own path starts with `a`, whatever module it is in.
pub fn shim_path(module: &str, constructors: &[Constructor], name: &str) -> Result<Option<String>> {
    let paths = constructors.iter().flat_map(|part| part.imports.values().cloned().chain([part.import_path(module)]));
    let parents: Vec<String> =
        paths.filter_map(|path| Some(format!("{path}/").rsplit_once("/internal/")?.0.to_owned() + "/")).collect();
    let Some(deepest) = parents.iter().max_by_key(|parent| parent.len()) else { return Ok(None) };
    match parents.iter().find(|parent| !deepest.starts_with(*parent)) {
        Some(other) => {
            Err(Error::new(format!("no one package can import from both `{deepest}internal` and `{other}internal`"))
                .hint("state a constructor that makes the whole provider, or use the `binary` runtime"))
        }
        None if deepest.contains("/internal/") => {
            Err(Error::new(format!("the plugin cannot import a shim below `{deepest}`"))
                .hint("state a constructor that is below one `internal` folder at most, or use the `binary` runtime"))
        }
        None => Ok(Some(format!("{deepest}{name}"))),
    }
}

/// `KIND:PACKAGE.CALL`, as `--constructor` takes it.
impl FromStr for Constructor {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let parsed = text.split_once(':').and_then(|(kind, rest)| {
            let (package, call) = rest.split_at(rest.split('(').next()?.rfind('.')?);
            Some(Self::new(Kind::ALL.into_iter().find(|known| known.name() == kind)?, package, &call[1..]))
        });
        let constructor = parsed.ok_or_else(|| {
            let kinds = Kind::ALL.map(Kind::name).join(", ");
            Error::new(format!("write it as `sdkv2:internal/provider.Provider()`; the kinds are {kinds}"))
        })?;
        constructor.validate().map(|()| constructor)
    }
}

impl fmt::Display for Constructor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}.{}", self.kind.name(), self.package, self.call)
    }
}
