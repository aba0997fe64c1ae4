//! The errors of the `go` command itself: versions, downloads and go.mod syntax.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::{Context, ERRORS_READ, Finding};
use crate::gomod::Version;
use crate::gomod::bridge::{SDK, SDK_FORK};
use crate::gomod::version::pattern;

type Explain = fn(&Captures, &Context) -> Finding;

/// In a pattern, `PATH` is a module or package path, and `VER` a version.
const RULES: [(&str, Explain); 25] = [
    (
        r#"(?:@(VER): parsing go\.mod: )?module declares its path as: "?(PATH)"? .{0,40}?but was required as: "?(PATH)"#,
        wrong_path,
    ),
    (r#"malformed module path "(PATH)": missing dot in first path element"#, |found, context| {
        Finding::new(
            "bare-module-no-replace",
            format!("`{}` names no host, so Go cannot download it without a replace", &found[1]),
        )
        .fix(located(&found[1], context))
    }),
    (
        r"(?:/kubernetes@v1\.([0-9.]+) requires )?(PATH)@v0\.0\.0(?:-00010101000000-0{12})?: (?:reading|invalid version)[^@]{0,60}",
        placeholder,
    ),
    (r"()reading (PATH)/go\.mod at revision (?:[^ ]*/)?v0\.0\.0: unknown revision", placeholder),
    (r"module (PATH)@[^ ]+ found \(VER(?:, replaced by ([^ )]+))?\), but does not contain package (PATH)", no_package),
    (
        r"(?:cannot find module providing|no required module provides) package (PATH/shim)(?:[ :;]|$)",
        |found, context| no_shim(&found[1], context),
    ),
    (r"(?:imports (PATH/shim) [^ ]* ?)?use of internal package (PATH) not allowed", internal),
    (r#"(PATH): version "(VER)" invalid: should be"#, tag_mismatch),
    (
        r"(PATH)@(VER): invalid version: (?:module contains a go\.mod file, so (?:module path must match )?major version|go\.mod has (?:post-v[0-9]+|non-[^ ]+) module path .(PATH))",
        tag_mismatch,
    ),
    (
        r"(PATH)@(v[0-9][0-9A-Za-z.+-]*[.-])[0-9]{14}-([0-9a-f]{12}): invalid pseudo-version: does not match version-control timestamp \(expected ([0-9]{14})\)",
        |found, _| {
            Finding::new(
                "pseudo-version-time",
                "a pseudo-version must hold the time of the commit in UTC, not the author's or a local time",
            )
            .fix(format!("write the version of {} as `{}{}-{}`", &found[1], &found[2], &found[4], &found[3]))
        },
    ),
    (
        r"(PATH)@VER(?: \(replaced by [^)]{0,300}\))?: (?:replacement directory (.{1,300}?) does not exist|reading ([^ ]+)/go\.mod: open )",
        |found, _| {
            let folder = found.get(2).or(found.get(3)).map_or("", |folder| folder.as_str());
            Finding::new(
                "local-replace-missing",
                format!("{} is replaced by the folder `{folder}`, which is not there", &found[1]),
            )
            .fix("if that is a submodule or a checkout, fetch it: `git submodule update --init`")
            .fix(format!(
                "if the line was copied from another go.mod, remove it: `go mod edit -dropreplace={}`",
                &found[1]
            ))
        },
    ),
    (r"conflicting replacements for (PATH)", |found, context| {
        let right = context.pinned("replace", &found[1]).map(|pin| format!("`{}`", pin.directive));
        Finding::new("conflicting-replacements", format!("the go.mod replaces {} twice, in different ways", &found[1]))
            .fix(format!(
                "delete all of those lines but {}",
                right.unwrap_or("the one that upstream's go.mod has".to_owned())
            ))
    }),
    (r"(PATH)@VER used for two different module paths \((PATH) and (PATH)\)", |found, context| {
        let other = if found[2] == found[1] { &found[3] } else { &found[2] };
        if &found[1] == SDK_FORK {
            return fork_required(None, context);
        }
        Finding::new(
            "two-module-paths",
            format!("{} stands in for {other}, and is also used under its own path", &found[1]),
        )
        .fix(format!("import it only as {other}, and run `go mod edit -droprequire={}`", &found[1]))
    }),
    (
        r"ambiguous import: found package (PATH) in multiple modules: (PATH) (VER) \(.{0,500}?\) (PATH) (VER)",
        |found, context| {
            let (parent, version) =
                if found[2].len() < found[4].len() { (&found[2], &found[3]) } else { (&found[4], &found[5]) };
            Finding::new(
                "ambiguous-import",
                format!("{} was split out of {parent}, and {version} of that still has it", &found[1]),
            )
            .fix(format!("raise it past the split: `go get {parent}@latest` in provider/"))
            .fix(format!("or {}", context.add(&format!("exclude {parent} {version}"))))
        },
    ),
    (r"requires go >?= (1[0-9a-z.]*[0-9])(?: \(running go [^)]{0,60}\))?", go_too_old),
    (r"(?:note: module requires Go|go\.mod file indicates go) (1[0-9.]*[0-9])", go_too_old),
    (
        r"invalid go version '(1\.[0-9]+\.[0-9]+)': must match format|unknown directive: (?:toolchain|godebug|tool )",
        go_too_old,
    ),
    (r"download go(1[0-9a-z.]*[0-9])(?: for [a-z0-9/]+)?: toolchain not available", |found, _| {
        Finding::new(
            "go-too-old",
            format!("Go tried to download go{}, and there is no such release to be had", &found[1]),
        )
        .fix("write the `go` line in three parts, as in `go 1.24.7`, and install that release from https://go.dev/dl")
    }),
    (r"missing go\.sum entry", |_, _| {
        Finding::new("go-sum-missing", "go.sum lacks some of the modules that the build needs").fix(TIDY)
    }),
    (r"updates to go\.mod needed", |_, _| {
        Finding::new("go-mod-needs-update", "go.mod does not yet list all that the build needs").fix(TIDY)
    }),
    (r"verifying (PATH)@(VER)(?:/go\.mod)?: checksum mismatch", |found, _| {
        Finding::new("checksum-mismatch", format!("the download of {} {} differs from the one that go.sum recorded", &found[1], &found[2]))
            .fix("find out which of the two changed before going on: `git log -p -- '*go.sum'` shows whether go.sum was edited")
            .fix("if it was not, ask the module's owner whether the tag was moved; do not delete go.sum to get past this")
    }),
    (r"reading (https?://[^ ]+?)/@v/([^ ]+): (?:401 Unauthorized|403 Forbidden)", |found, _| {
        Finding::new(
            "proxy-refused",
            format!("the module proxy declines to serve {}; the go.mod is not at fault", &found[1]),
        )
        .fix("ask whoever runs the proxy (`go env GOPROXY`) to allow the module, or check your credentials for it")
    }),
    (
        r"(PATH)@(VER): (?:reading [^ ]+: (?:404 Not Found|410 Gone)|invalid version: unknown revision)",
        |found, context| {
            if found[2].starts_with("v0.0.0-00010101") || &found[2] == "v0.0.0" {
                return missing_placeholder(&found[1], None, context);
            }
            Finding::new("version-not-found", format!("Go cannot find {} {}", &found[1], &found[2]))
            .fix(format!("check that it is published: `go list -m -versions {}`; a private module needs `GOPRIVATE`", &found[1]))
            .fix("to build a provider that is not published, link its checkout: `tfbridge regenerate --source DIR --local`")
        },
    ),
    (r"go\.mod:1(?::[0-9]+)?: unexpected input character '(?:/ufeff|/ufffd|\x{fffd})?'", |_, _| {
        Finding::new("go-mod-encoding", "go.mod was saved with a byte order mark or as UTF-16, which Go does not read")
            .fix("save it as UTF-8 without a BOM")
    }),
    (
        r#"(?:^| )go: (?:command )?not found|make(?:\[[0-9]\])?: go: No such file|"go": executable file not found|'go' is not recognized"#,
        |_, _| {
            Finding::new("go-missing", "Go is not installed, or not on PATH").fix("install it from https://go.dev/dl")
        },
    ),
];

const TIDY: &str = "run `go mod tidy` in provider/, or in the folder where the build failed";

static PATTERNS: LazyLock<Vec<Regex>> = LazyLock::new(|| {
    let expand =
        |source: &str| source.replace("PATH", "[0-9A-Za-z._~+/-]*[0-9A-Za-z]").replace("VER", "v[0-9][0-9A-Za-z.+-]*");
    RULES.iter().map(|(source, _)| pattern(&expand(source))).collect()
});

/// `log` is on one line.
pub fn explain(log: &str, context: &Context) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (pattern, (_, explain)) in PATTERNS.iter().zip(RULES) {
        findings
            .extend(pattern.captures_iter(log).take(ERRORS_READ).map(|found| explain(&found, context).seen(&found[0])));
    }
    findings
}

/// `version` is the one at which the fork is required.
pub fn fork_required(version: Option<&str>, context: &Context) -> Finding {
    let replace = match version.filter(|_| context.bridge.is_none()) {
        Some(version) => context.add(&format!("replace {SDK} => {SDK_FORK} {version}")),
        None => context.fork_fix(None),
    };
    Finding::new(
        "sdk-fork-required",
        "Pulumi's fork of the Terraform SDK is written as a require, but it works only as a replace",
    )
    .fix(format!("run `go mod edit -droprequire={SDK_FORK}` in provider/, and import the SDK only as {SDK}"))
    .fix(format!("then {replace}"))
}

fn wrong_path(found: &Captures, context: &Context) -> Finding {
    let (version, declared, required) = (found.get(1).map(|version| version.as_str()), &found[2], &found[3]);
    if required == SDK_FORK {
        return fork_required(version, context);
    }
    let lines = format!(
        "`require {declared} {}` and `replace {declared} => {required} {}`",
        Version::zero(declared),
        version.unwrap_or("VERSION")
    );
    let cause = format!("the module at {required} calls itself `{declared}`, and Go takes it only under that name");
    let finding = Finding::new("bare-module-required", cause);
    finding
        .fix(format!("import it as `{declared}`, and run `go mod edit -droprequire={required}`"))
        .fix(format!("then put {lines} in provider/go.mod, and in the shim's"))
}

fn located(module: &str, context: &Context) -> String {
    match context.pinned("replace", module) {
        Some(pin) => context.restore(&pin.directive.to_string()),
        None => context.add(&format!("replace {module} => github.com/OWNER/REPOSITORY VERSION")),
    }
}

fn placeholder(found: &Captures, context: &Context) -> Finding {
    missing_placeholder(
        &found[2],
        found.get(1).map(|release| release.as_str()).filter(|release| !release.is_empty()),
        context,
    )
}

/// Kubernetes v1.N.P needs its own modules at v0.N.P.
fn missing_placeholder(module: &str, kubernetes: Option<&str>, context: &Context) -> Finding {
    if module.ends_with("/shim") {
        return no_shim(module, context);
    }
    let cause = format!(
        "{module} is required at the placeholder v0.0.0, which works only with a replace, and Go does not inherit replaces"
    );
    let finding = Finding::new("placeholder-version", cause);
    match (context.pinned("replace", module), kubernetes) {
        (Some(pin), _) => finding.fix(context.restore(&pin.directive.to_string())),
        (None, Some(release)) => finding.fix(context.add(&format!("replace {module} => {module} v0.{release}"))),
        (None, None) => {
            finding.fix(format!("copy the replace of {module} from upstream's go.mod into provider/go.mod"))
        }
    }
    .fix("a shim's go.mod needs the same line; `tfbridge pins UPSTREAM_GO_MOD` lists all such lines at once")
}

fn no_package(found: &Captures, context: &Context) -> Finding {
    let (module, package) = (&found[1], &found[3]);
    match found.get(2) {
        _ if package.ends_with("/shim") => no_shim(package, context),
        Some(target) => Finding::new(
            "replace-below-bridge",
            format!("a replace holds {module} at {}, which lacks packages that are imported", target.as_str()),
        )
        .fix(if context.generated {
            format!("list `{module}` in `drop` under `[linked]` in tfbridge.toml, and run `tfbridge regenerate`")
        } else {
            format!("run `go mod edit -dropreplace={module}` in provider/")
        })
        .fix("do the same for the modules that are released with it, such as all of go.opentelemetry.io"),
        None => Finding::new(
            "package-removed",
            format!("{module} was raised to a version that no longer has the package {package}"),
        )
        .fix(
            context.add(&format!("replace {module} => {module} VERSION"))
                + "; VERSION is the one in upstream's go.mod, or the last that has the package",
        ),
    }
}

pub fn no_shim(shim: &str, context: &Context) -> Finding {
    Finding::new(
        "shim-replace-missing",
        format!("nothing tells Go that {shim} is the folder `./shim`, so it looks for it upstream"),
    )
    .fix(context.restore(&format!("replace {shim} => ./shim")))
}

fn internal(found: &Captures, _: &Context) -> Finding {
    let package = &found[2];
    let shim =
        format!("{}/shim", format!("{package}/").rsplit_once("/internal/").map_or(package, |(parent, _)| parent));
    match found.get(1) {
        Some(wrong) => Finding::new("shim-misnamed", format!("the shim is named {}, which is not below the path that may import {package}", wrong.as_str()))
            .fix(format!("write `module {shim}` in provider/shim/go.mod, and use that path in the require, the replace and the import")),
        None => Finding::new("internal-package", format!("{package} is internal, so only a module below upstream's path can import it"))
            .fix(shim_recipe(&shim)),
    }
}

pub fn shim_recipe(shim: &str) -> String {
    format!(
        "call an internal constructor from a module `{shim}` in provider/shim, with `require {shim} v0.0.0` and \
         `replace {shim} => ./shim` in provider/go.mod; `tfbridge new --runtime linked --source DIR` writes all of it"
    )
}

fn tag_mismatch(found: &Captures, _: &Context) -> Finding {
    let (module, tag) = (found.get(3).map_or(&found[1], |declared| declared.as_str()), &found[2]);
    Finding::new(
        "tag-major-mismatch",
        format!("Go cannot use the tag {tag}, since its major version does not fit the module's path"),
    )
    .fix(format!("use the pseudo-version of the tag's commit: `go list -m {module}@COMMIT` prints it"))
    .fix("or run `tfbridge pins GO_MOD` on a Git clone at that tag")
}

fn go_too_old(found: &Captures, _: &Context) -> Finding {
    let needed = found.get(1).map_or("1.24", |version| version.as_str());
    Finding::new("go-too-old", "the installed Go is older than a go.mod needs")
        .fix(format!("install Go {needed} or later from https://go.dev/dl"))
        .fix("or let Go 1.21 or later fetch it: `go env -w GOTOOLCHAIN=auto`")
}
