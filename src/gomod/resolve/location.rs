//! The path and version under which Go can download a module.

use super::Origin;
use crate::error::{Error, Status};
use crate::gomod::{Version, path_major, without_major};

/// Where a hand-made bridge keeps its checkout of upstream, by custom.
const CHECKOUT: &str = "upstream";

/// The origin to go on with when only a go.mod is known, and a warning that says so.
pub fn assume_origin(module: &str) -> (Origin, String) {
    if is_bare(module) {
        let warning = format!(
            "Go cannot download a module named `{module}`, so these lines expect a checkout in `{CHECKOUT}`; \
             if it is published, give `--module PATH --module-version V`"
        );
        return (Origin::Checkout(CHECKOUT.to_owned()), warning);
    }
    let warning =
        format!("a go.mod does not say its own version, so there is no require of {module}: give `--module-version V`");
    (Origin::Unknown, warning)
}

/// Whether a module path names no host, so that Go cannot download it.
pub fn is_bare(module: &str) -> bool {
    !module.split('/').next().is_some_and(|host| host.contains('.'))
}

/// The path under which Go downloads `module` from the root of `repository`.
pub fn location_in(repository: &str, module: &str) -> String {
    match path_major(module) {
        _ if without_major(module).eq_ignore_ascii_case(repository) => module.to_owned(),
        Ok(Some(major)) if major >= 2 => format!("{}/v{major}", without_major(repository)),
        _ => repository.to_owned(),
    }
}

/// The error for a tag such as `v3.0.0` on a module whose path does not end in `/v3`.
pub fn tag_mismatch(tag: &Version, location: &str) -> Error {
    Error::new(format!("Go cannot use the tag {tag}, since it does not fit the module path `{location}`"))
        .hint("give a Git clone at that tag with `--source DIR`, or the tag's commit with `--module-version COMMIT`")
        .hint("or use the `binary` runtime, which needs nothing from upstream's go.mod")
        .with_status(Status::Finding)
}
