//! What in the config would make a release fail after its tag is pushed. None of it keeps a project from being generated.

use super::{Metadata, Registry, licence};
use crate::gomod::path_major;
use crate::project::{Config, Language};

/// The keywords `category/NAME` that Pulumi's registry takes.
const CATEGORIES: [&str; 7] = ["cloud", "database", "infrastructure", "monitoring", "network", "utility", "vcs"];

#[derive(Clone, Debug)]
pub struct Obstacle {
    pub kind: ObstacleKind,
    pub cause: String,
    /// A change to the config.
    pub fix: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ObstacleKind {
    /// A value that a registry or Pulumi refuses.
    Wrong,
    /// A default under which nothing can be published.
    Undecided,
    /// Only some ways of releasing need it.
    Advice,
}

/// A cause and its fix.
type Found = Option<(String, String)>;

pub fn all(config: &Config, meta: &Metadata) -> Vec<Obstacle> {
    use ObstacleKind::{Advice, Undecided, Wrong};
    let unset = |value: &Option<String>, cause: &str, fix: &str| value.is_none().then(|| (cause.into(), fix.into()));
    let found = [
        (Undecided, hosting(config, meta)),
        (Undecided, names(meta)),
        (Wrong, config.package.license.as_deref().and_then(licence_text)),
        (Wrong, meta.plugin_download_url.as_deref().and_then(download_url)),
        (Wrong, python_version(meta)),
        (Wrong, go_major(meta)),
        (Wrong, category(meta)),
        (Advice, unset(&meta.publisher, "Pulumi's registry needs a publisher", "set `publisher` under [package]")),
        (
            Advice,
            unset(
                &config.tfbridge.repository,
                "the workflows do not know where to get tfbridge",
                "set `repository` under [tfbridge]",
            ),
        ),
    ];
    found.into_iter().filter_map(|(kind, found)| found.map(|(cause, fix)| Obstacle { kind, cause, fix })).collect()
}

fn hosting(config: &Config, meta: &Metadata) -> Found {
    let (cause, key) = match (&config.package.repository, &meta.plugin_download_url) {
        (None, _) => ("the repository is a placeholder", "repository"),
        (_, None) => ("Pulumi would not know where to download the plugin", "plugin-download-url"),
        _ => return None,
    };
    Some((cause.to_owned(), format!("set `{key}` under [package]")))
}

fn names(meta: &Metadata) -> Found {
    // Go's name follows from the repository.
    let outlets = meta.languages.iter().filter(|&&language| language != Language::Go).map(|&it| (it, meta.outlet(it)));
    let (tables, names): (Vec<_>, Vec<_>) = outlets
        .filter(|(_, outlet)| outlet.is_foreign && outlet.registry == Registry::Public)
        .map(|(language, outlet)| (format!("[{}]", language.name()), format!("`{}`", outlet.name)))
        .unzip();
    (!names.is_empty()).then(|| {
        (
            format!("these names are Pulumi's to publish: {}", names.join(", ")),
            format!("set `package` under {}", tables.join(", ")),
        )
    })
}

fn licence_text(text: &str) -> Found {
    (!licence::is_expression(text)).then(|| {
        let like = licence::suggestion(text);
        (
            format!("the licence `{text}` is not an SPDX expression"),
            format!("write `license` under [package] like `{like}` (https://spdx.org/licenses/)"),
        )
    })
}

fn download_url(url: &str) -> Found {
    let (scheme, rest) = url.split_once("://")?;
    let (host, path) = rest.split_once('/').unwrap_or((rest, ""));
    let parts = path.split('/').filter(|part| !part.is_empty()).count();
    let github = "`github://api.github.com/OWNER/NAME`";
    let form = match scheme {
        "github" if host.is_empty() || host == "github.com" || !(1..=2).contains(&parts) => github,
        "gitlab" if host.is_empty() || parts != 1 => "`gitlab://HOST/PROJECT_ID`",
        // The page of a repository, below which no archive lies.
        "https" | "http" if host == "github.com" && parts <= 2 => github,
        "github" | "gitlab" | "git" | "https" | "http" if !host.is_empty() => return None,
        _ => "the `https://` URL of the archives' folder",
    };
    Some((
        format!("Pulumi cannot download a plugin from `{url}`"),
        format!("write `plugin-download-url` under [package] as {form}"),
    ))
}

fn python_version(meta: &Metadata) -> Found {
    let is_for_pypi =
        meta.languages.contains(&Language::Python) && meta.outlet(Language::Python).registry == Registry::Public;
    let spelled = meta.python_version();
    (is_for_pypi && spelled.contains('+')).then(|| {
        (
            format!(
                "PyPI refuses version {}, which Python can spell only as the local version {spelled}",
                meta.version
            ),
            "give `version` under [package] no `+`, and no pre-release but `alpha.N`, `beta.N`, `rc.N` or `dev.N`"
                .into(),
        )
    })
}

fn go_major(meta: &Metadata) -> Found {
    let module = &meta.go_sdk_module;
    let fits = path_major(module).is_ok_and(|major| major.is_none_or(|major| major == meta.version.major));
    (meta.languages.contains(&Language::Go) && !fits).then(|| {
        (
            format!("Go takes no version {} of the module `{module}`", meta.version),
            "write `module` under [go] without a major version".to_owned(),
        )
    })
}

fn category(meta: &Metadata) -> Found {
    let mut named = meta.keywords.iter().filter_map(|keyword| keyword.strip_prefix("category/"));
    named.find(|name| !CATEGORIES.contains(name)).map(|name| {
        (
            format!("Pulumi's registry has no category `{name}`"),
            format!("in `keywords` under [package], follow `category/` with one of {}", CATEGORIES.join(", ")),
        )
    })
}
