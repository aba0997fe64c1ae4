//! Naming a provider on the command line: by its address, or by what people have at hand instead.

use std::path::Path;

use crate::error::{Error, Result};
use crate::terraform::{Query, parse_version};

const REPOSITORY_PREFIX: &str = "terraform-provider-";

/// The flags that stand for the positional address of `new` and `adopt`, spelled as in the other commands.
#[derive(clap::Args)]
#[group(id = "provider")]
pub struct Args {
    /// The same as the argument ADDRESS
    #[arg(long = "address", value_name = "ADDRESS", conflicts_with = "address")]
    pub address_flag: Option<String>,
    /// The provider's version, in place of @VERSION
    #[arg(long, value_name = "VERSION")]
    upstream_version: Option<String>,
}

impl Args {
    pub fn query(&self, positional: Option<&str>) -> Result<Option<Query>> {
        let query = positional.or(self.address_flag.as_deref()).map(parse).transpose()?;
        let Some(text) = self.upstream_version.as_deref() else { return Ok(query) };
        let version = (text != "latest").then(|| parse_version(text)).transpose()?;
        match query {
            Some(query) if query.version.is_none() || query.version == version => Ok(Some(Query { version, ..query })),
            Some(_) => Err(Error::new("the address and `--upstream-version` name different versions").hint("give one")),
            None => Err(Error::new("`--upstream-version` needs the provider's address")
                .hint(format!("name the provider too, as in `random --upstream-version {text}`"))),
        }
    }
}

/// Reads an address, the URL of the provider's page in a registry, or its repository on GitHub.
pub fn parse(text: &str) -> Result<Query> {
    let text = text.trim().trim_end_matches("@latest");
    if text.contains(".json") && Path::new(text).is_file() {
        return Err(Error::new(format!("`{text}` is a file, not a provider address"))
            .hint(format!("give a schema as `--schema {text}`")));
    }
    let without_scheme = text.split_once("://").map_or(text, |(_, rest)| rest);
    let location = without_scheme.split(['?', '#']).next().unwrap_or_default();
    let location = location.replacen("git@github.com:", "github.com/", 1).replacen("git@github.com/", "github.com/", 1);
    let (location, pinned) = location.split_at(location.find('@').unwrap_or(location.len()));
    let parts: Vec<_> = location.trim_start_matches("www.").trim_end_matches('/').split('/').collect();
    let (mut address, page) = match parts.as_slice() {
        ["search.opentofu.org", "provider", namespace, name, page @ ..] => {
            (vec!["registry.opentofu.org", *namespace, *name], page)
        }
        [host, "providers", namespace, name, page @ ..] => (vec![*host, *namespace, *name], page),
        ["github.com", owner, name, page @ ..] if name.starts_with(REPOSITORY_PREFIX) => {
            (vec![*owner, name.trim_end_matches(".git")], page)
        }
        ["github.com", ..] if without_scheme != text => {
            return Err(Error::new(format!("`{text}` is not the repository of a provider"))
                .hint(format!("its name would start with `{REPOSITORY_PREFIX}`; or write `NAMESPACE/TYPE`")));
        }
        address => (address.to_vec(), &[][..]),
    };
    if let Some(name) = address.last_mut() {
        *name = name.trim_start_matches(REPOSITORY_PREFIX);
    }
    let mut query: Query = (address.join("/") + pinned).parse()?;
    query.version = query.version.or_else(|| page.iter().find_map(|part| parse_version(part).ok()));
    Ok(query)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_people_paste_is_an_address() {
        let registry = "registry.terraform.io/hashicorp/random";
        for (text, address, version) in [
            ("random@latest", "random", None),
            ("terraform-provider-random@v3.9.0", "random", Some("3.9.0")),
            ("hashicorp/terraform-provider-random", "hashicorp/random", None),
            ("https://registry.terraform.io/providers/hashicorp/random/latest/docs#schema", registry, None),
            ("registry.terraform.io/providers/hashicorp/random/3.9.0/docs/resources/id", registry, Some("3.9.0")),
            ("https://registry.terraform.io/hashicorp/random/", registry, None),
            ("https://search.opentofu.org/provider/acme/dns/v1.0.0", "registry.opentofu.org/acme/dns", Some("1.0.0")),
            ("https://github.com/Acme/terraform-provider-dns/releases/tag/v1.0.0", "acme/dns", Some("1.0.0")),
            ("github.com/acme/terraform-provider-dns@1.0.0", "acme/dns", Some("1.0.0")),
            ("https://www.github.com/acme/terraform-provider-dns/tree/main", "acme/dns", None),
            ("git@github.com:acme/terraform-provider-dns.git", "acme/dns", None),
            ("github.com/acme/dns", "github.com/acme/dns", None),
            ("localhost:8443/providers/dns", "localhost:8443/providers/dns", None),
        ] {
            let query = parse(text).unwrap();
            let found = query.version.as_ref().map(ToString::to_string);
            assert_eq!((query.to_string().as_str(), found.as_deref()), (address, version), "{text}");
        }
        for text in ["https://github.com/acme/dns", "https://registry.terraform.io/modules/a/b/c", "random@3", ""] {
            assert!(parse(text).is_err(), "{text}");
        }
    }
}
