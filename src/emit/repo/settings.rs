//! The repo's JSON files: what the build program is told, and the dev container.

use serde_json::{Value, json};

use super::view::Repo;
use crate::model::{Metadata, Obstacle, ObstacleKind, Registry};
use crate::project::{Language, Project};
use crate::templates::GENERATED;
use crate::terraform::tool_names;

/// `tools/build/project.json`. The program's own code is the same in every project.
pub fn build(project: &Project, meta: &Metadata) -> Value {
    let upstream = &project.config.upstream;
    json!({
        "//": GENERATED,
        "name": meta.name,
        "version": meta.version,
        "tag": meta.tag(),
        "directory": meta.directory.as_deref().unwrap_or("."),
        "obstacles": meta.obstacles.iter().map(obstacle).collect::<Vec<_>>(),
        "limits": size_limits(meta),
        "runtime": project.config.plugin.runtime.name(),
        "upstream": {
            "address": upstream.address,
            "version": upstream.version,
            "variable": meta.provider_variable(),
            "binary": upstream.binary,
            "module": project.link().ok().flatten().map(|link| link.go_mod.module().to_owned()),
            "checksums": project.lock.checksums,
            "tools": tool_names(Some(&upstream.address.host)),
        },
    })
}

fn obstacle(Obstacle { kind, cause, fix }: &Obstacle) -> Value {
    let (refuses, renames) = (*kind != ObstacleKind::Advice, *kind == ObstacleKind::Undecided);
    json!({ "cause": cause, "fix": fix, "refuses": refuses, "renames": renames })
}

/// The limits that can be checked before anything is compiled.
fn size_limits(meta: &Metadata) -> Vec<Value> {
    let limits = [
        (Language::Go, json!({ "registry": "Go", "folder": "sdk", "mib": 500, "compressed": false })),
        (Language::Python, json!({ "registry": "PyPI", "folder": "sdk/python", "mib": 100, "compressed": true })),
    ];
    let applies = |language| meta.languages.contains(&language) && meta.outlet(language).registry == Registry::Public;
    limits.into_iter().filter(|(language, _)| applies(*language)).map(|(_, limit)| limit).collect()
}

pub fn dev_container(repo: &Repo, meta: &Metadata) -> Value {
    let versions = repo.toolchains();
    let mut features = json!({});
    let mut add = |name: &str, options: Value| features[format!("ghcr.io/devcontainers/features/{name}")] = options;
    add("go:1", json!({ "version": versions.go }));
    add("rust:1", json!({ "profile": "minimal" }));
    for language in &meta.languages {
        add(language.build().feature, language.feature_options());
    }
    // Terraform also fetches from OpenTofu's registry, since the build always names the host.
    add("terraform:1", json!({ "version": versions.terraform, "tflint": "none", "terragrunt": "none" }));
    json!({
        "name": format!("pulumi-{}", meta.name),
        "image": "mcr.microsoft.com/devcontainers/base:bookworm",
        "features": features,
        "postCreateCommand": {
            "pulumi": format!("curl -fsSL https://get.pulumi.com | sh -s -- --version {}", versions.pulumi),
            "tfbridge": "sh tools/install-tfbridge.sh",
        },
    })
}
