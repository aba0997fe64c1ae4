//! Provider addresses: `host/namespace/type`.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};

const DEFAULT_HOST: &str = "registry.terraform.io";
const DEFAULT_NAMESPACE: &str = "hashicorp";
const OPENTOFU_REGISTRY: &str = "registry.opentofu.org";
const MAX_PART: usize = 128;

/// A whole address, in lower case. Its parts hold only letters, digits, `-`, `_` and, in the host, `.` and `:`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Address {
    pub host: String,
    pub namespace: String,
    /// What Terraform calls the provider's type: `random`.
    pub name: String,
}

/// `[[HOST/]NAMESPACE/]TYPE[@VERSION]`, as a user types it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Query {
    pub host: Option<String>,
    pub namespace: Option<String>,
    pub name: String,
    pub version: Option<semver::Version>,
}

impl Query {
    /// Whether every part that was given agrees.
    pub fn matches(&self, address: &Address) -> bool {
        self.name == address.name
            && self.namespace.as_ref().is_none_or(|namespace| *namespace == address.namespace)
            && self.host.as_ref().is_none_or(|host| *host == address.host)
    }

    /// The address with Terraform's defaults for the parts left out.
    pub fn address(&self) -> Address {
        Address {
            host: self.host.clone().unwrap_or_else(|| DEFAULT_HOST.to_owned()),
            namespace: self.namespace.clone().unwrap_or_else(|| DEFAULT_NAMESPACE.to_owned()),
            name: self.name.clone(),
        }
    }
}

impl From<&Address> for Query {
    fn from(address: &Address) -> Self {
        let Address { host, namespace, name } = address.clone();
        Self { host: Some(host), namespace: Some(namespace), name, version: None }
    }
}

impl FromStr for Query {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (path, version) = match text.split_once('@') {
            Some((path, version)) => (path, Some(parse_version(version)?)),
            None => (text, None),
        };
        let path = path.to_ascii_lowercase();
        let mut parts = path.rsplit('/').map(str::to_owned);
        let (name, namespace, host) = (parts.next().unwrap_or_default(), parts.next(), parts.next());
        // Terraform writes the namespace of a provider from before version 0.13 as `-`.
        let valid = parts.next().is_none()
            && is_part(&name, "-_")
            && namespace.as_deref().is_none_or(|part| part == "-" || is_part(part, "-_"))
            && host.as_deref().is_none_or(|part| is_part(part, "-_.:"));
        if !valid {
            return Err(Error::new(format!("`{text}` is not a provider address"))
                .hint("write it as `[HOST/]NAMESPACE/TYPE`, such as `hashicorp/random`"));
        }
        Ok(Self { host, namespace, name, version })
    }
}

fn is_part(part: &str, punctuation: &str) -> bool {
    part.len() <= MAX_PART
        && part.starts_with(|c: char| c.is_ascii_alphanumeric())
        && part.chars().all(|c| c.is_ascii_alphanumeric() || punctuation.contains(c))
}

/// One exact provider version, with or without a leading `v`.
pub fn parse_version(text: &str) -> Result<semver::Version> {
    text.strip_prefix('v').unwrap_or(text).parse().map_err(|_| {
        Error::new(format!("`{text}` is not an exact version")).hint("give all three numbers, such as `3.9.0`")
    })
}

impl fmt::Display for Query {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.host.iter().chain(&self.namespace).try_for_each(|part| write!(f, "{part}/"))?;
        f.write_str(&self.name)
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}/{}", self.host, self.namespace, self.name)
    }
}

impl TryFrom<String> for Address {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        match text.parse::<Query>()? {
            Query { version: Some(_), .. } => Err(Error::new(format!("the address `{text}` must not hold a version"))),
            query => Ok(query.address()),
        }
    }
}

impl From<Address> for String {
    fn from(address: Address) -> Self {
        address.to_string()
    }
}

/// The programs that can fetch from `host`, the one whose registry it is first.
pub fn tool_names(host: Option<&str>) -> [&'static str; 2] {
    if host == Some(OPENTOFU_REGISTRY) { ["tofu", "terraform"] } else { ["terraform", "tofu"] }
}
