//! `pyproject.toml`.

use std::borrow::Cow;

use crate::error::Result;
use crate::model::Metadata;
use crate::sdk::text::one_line;
use crate::templates::GENERATED;

pub fn pyproject(meta: &Metadata, modules: &[Cow<str>]) -> Result<Vec<u8>> {
    let package = meta.python_package.as_str();
    let inner = ["config"].into_iter().chain(modules.iter().map(AsRef::as_ref).filter(|name| *name != "config"));
    let packages: Vec<_> =
        [package.to_owned()].into_iter().chain(inner.map(|name| format!("{package}.{name}"))).collect();
    let authors: Vec<_> = meta.publisher.iter().map(|name| toml::toml! { name = (one_line(name)) }).collect();
    let manifest = toml::toml! {
        [build-system]
        requires = ["setuptools>=77"]
        build-backend = "setuptools.build_meta"

        [project]
        name = package
        version = (meta.python_version())
        description = (one_line(&meta.description))
        readme = "README.md"
        license = (meta.license.as_str())
        authors = authors
        keywords = (meta.keywords.iter().map(|keyword| one_line(keyword)).collect::<Vec<_>>())
        requires-python = ">=3.9"
        dependencies = ["pulumi>=3.165,<4", "semver>=2.13", "typing-extensions>=4.11,<5"]

        [project.urls]
        Homepage = (meta.homepage.as_deref().unwrap_or(&meta.repository))
        Repository = (meta.repository.as_str())

        [tool.setuptools]
        packages = packages

        [tool.setuptools.package-data]
        "*" = ["*.pyi", "py.typed", "pulumi-plugin.json"]
    };
    Ok(format!("# {GENERATED}\n\n{manifest}").into_bytes())
}
