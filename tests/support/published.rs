//! The packages in the reference data that Pulumi's own route made from a provider's source, with upstream's docs.

use std::path::{Path, PathBuf};
use std::process::Command;

use super::{provider_executable, reference_data, released_schema, run};

/// Each with the release of upstream that we compare it with.
const RELEASES: [(&str, &str); 6] = [
    ("docker", "4.2.0"),
    ("grafana", "4.29.0"),
    ("keycloak", "5.7.0"),
    ("postgresql", "1.26.0"),
    ("tls", "4.3.0"),
    ("vault", "5.8.0"),
];

#[derive(Clone, Copy)]
pub struct Release {
    pub name: &'static str,
    pub version: &'static str,
}

impl Release {
    pub fn all() -> [Self; 6] {
        RELEASES.map(|(name, version)| Self { name, version })
    }

    pub fn named(name: &str) -> Self {
        Self::all().into_iter().find(|release| release.name == name).unwrap()
    }

    /// It has `schema.json.gz`, `go.mod.gz`, `docs.tar.gz` and mostly `bridge-metadata.json.gz`.
    pub fn folder(self) -> PathBuf {
        reference_data(&format!("published/{}", self.name))
    }

    pub fn terraform_schema(self) -> PathBuf {
        released_schema(&format!("{}-{}", self.name, self.version))
    }

    pub fn executable(self) -> PathBuf {
        provider_executable(self.name, self.version)
    }

    /// What `new` needs beside the schema for precise types and upstream's docs, which are unpacked in `dir`.
    pub fn arguments(self, dir: &Path) -> Vec<String> {
        run(Command::new("tar").arg("-xzf").arg(self.folder().join("docs.tar.gz")).arg("-C").arg(dir));
        let (docs, executable) = (dir.display().to_string(), self.executable().display().to_string());
        ["--precise", "--docs", &docs, "--provider-binary", &executable].map(str::to_owned).into()
    }
}
