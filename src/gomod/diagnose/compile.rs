//! The compiler's errors. They name the package that imports, never the module at fault, so whose code it is decides.

use std::sync::LazyLock;

use regex::Regex;

use super::{Context, ERRORS_READ, Finding, excerpt, modules};
use crate::gomod::Version;
use crate::gomod::bridge::{self, BRIDGE, Bridge, PULUMI_PKG, PULUMI_SDK, SDK};
use crate::gomod::version::pattern;

#[derive(Clone, Copy, PartialEq)]
enum Owner {
    Bridge,
    Upstream,
    /// A module that the bridge requires.
    BridgeDependency,
    OtherDependency,
    /// The code that calls the constructor.
    Glue,
    Unrelated,
}

struct CompileError<'a> {
    /// From the last `# package` line.
    package: &'a str,
    file: &'a str,
    message: &'a str,
}

macro_rules! says {
    ($text:expr, $source:literal) => {{
        static PATTERN: LazyLock<Regex> = LazyLock::new(|| pattern($source));
        PATTERN.is_match($text)
    }};
}

/// The findings in a log that is on one line, and the first error in the project's own code that has none.
pub fn explain(log: &str, context: &Context) -> (Vec<Finding>, Option<String>) {
    let bridge = context.bridge.cloned().or_else(|| Bridge::known(&bridge::DEFAULT));
    let about_a_bridge = context.bridge.is_some() || log.contains("pulumi") || log.contains("terraform-");
    let (mut findings, mut unexplained) = (Vec::new(), None);
    for error in errors(log) {
        let owner = match error.owner(context, bridge.as_ref()) {
            Owner::BridgeDependency | Owner::OtherDependency if !about_a_bridge => Owner::Unrelated,
            owner => owner,
        };
        let shown = format!("{} {}", error.file.rsplit("/pkg/mod/").next().unwrap_or_default(), error.message);
        match error.explain(owner, context) {
            Some(finding) => findings.push(finding.seen(&shown)),
            None if matches!(owner, Owner::Glue | Owner::Unrelated)
                && !says!(
                    error.message,
                    r"^(missing go\.sum|use of internal|no required module|too many errors|[^ ]+@v)"
                ) =>
            {
                unexplained.get_or_insert_with(|| excerpt(&shown));
            }
            None => {}
        }
    }
    (findings, unexplained.filter(|_| !log.contains("requires Go 1.")))
}

fn errors(log: &str) -> Vec<CompileError<'_>> {
    static MARK: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"(?:^| )(?:# ([0-9A-Za-z._~+-]+/[0-9A-Za-z._~+/-]+)|([^ ]*\.go:[0-9]+(?::[0-9]+)?:))")
    });
    let marks: Vec<_> = MARK.captures_iter(log).take(ERRORS_READ).collect();
    let (mut errors, mut package) = (Vec::new(), "");
    for (index, mark) in marks.iter().enumerate() {
        package = mark.get(1).map_or(package, |name| name.as_str());
        if let Some(file) = mark.get(2) {
            let end = marks.get(index + 1).and_then(|next| next.get(0)).map_or(log.len(), |next| next.start());
            let message = log[file.end()..end].trim();
            let end = message.char_indices().nth(600).map_or(message.len(), |(offset, _)| offset);
            errors.push(CompileError {
                package,
                file: file.as_str(),
                message: message[..end].split(" make").next().unwrap_or_default(),
            });
        }
    }
    // Someone has cut the message out of its line.
    if errors.is_empty() && says!(log, r"^(undefined: [0-9A-Za-z_.]+|[0-9A-Za-z_.]+ undefined( \(type .{0,300})?)$") {
        errors.push(CompileError { package: "", file: "", message: log });
    }
    errors
}

impl CompileError<'_> {
    /// The path and version of the downloaded module that the file is in.
    fn module(&self) -> Option<(&str, Version)> {
        let (path, rest) = self.file.rsplit("/pkg/mod/").next()?.rsplit_once('@')?;
        Some((path, rest.split('/').next()?.parse().ok()?))
    }

    fn owner(&self, context: &Context, bridge: Option<&Bridge>) -> Owner {
        let module = self.module().map(|(path, _)| path);
        let name = module.unwrap_or(if self.package.is_empty() { self.file } else { self.package });
        let is_glue = says!(self.file, r"(^|/)(resources|upstream|shim)\.go:") || name.ends_with("/shim");
        let required = |path: &str| bridge.is_some_and(|bridge| bridge.floor(path).is_some());
        match module {
            _ if name.contains("pulumi-terraform-bridge") => Owner::Bridge,
            None if self.file.is_empty() && says!(self.message, r"SchemaMap|schema\.") => Owner::Bridge,
            None if self.file.is_empty() => {
                if says!(self.message, r"^undefined: [a-z0-9_]+$") {
                    Owner::Glue
                } else {
                    Owner::Upstream
                }
            }
            None if is_glue && !self.file.contains("/internal/") => Owner::Glue,
            _ if name.contains("terraform-provider-")
                || context.upstream.is_some_and(|upstream| name.starts_with(upstream)) =>
            {
                Owner::Upstream
            }
            Some(path) if required(path) || path.starts_with("go.opentelemetry.io/") => Owner::BridgeDependency,
            Some(_) => Owner::OtherDependency,
            None => Owner::Unrelated,
        }
    }

    fn explain(&self, owner: Owner, context: &Context) -> Option<Finding> {
        let message = self.message;
        let bridge_version = self.module().filter(|_| owner == Owner::Bridge).map(|(_, version)| version);
        let undefined = says!(message, r"undefined|unknown field|has no field or method|missing method");
        let arity = says!(message, r"^(too many|not enough) arguments in call to|^assignment mismatch");
        if says!(message, r"does not implement (tfprotov[56]|tfplugin[56])\.[A-Za-z]*Server.{0,30}missing") {
            // Without the fork, Go compiles the old SDK that the bridge names, which fails before the bridge does.
            let bridge = context.bridge.cloned().or_else(|| Bridge::known(&bridge::DEFAULT));
            let forked = bridge.as_ref().and_then(|bridge| bridge.floor(SDK));
            if self.module().is_some_and(|(path, version)| path == SDK && Some(&version) < forked) {
                return Some(fork_missing(None, context));
            }
            return Some(too_new(
                "plugin-go-too-new",
                "terraform-plugin-go is newer than the bridge, or its fork of the SDK, can implement",
                context,
            ));
        } else if says!(
            message,
            r"(ProviderInfo|info\.Provider) has no field or method|MustApplyAutoAliasing undefined|^undefined: (tfbridge|tfbridgetokens|tks|tokens)\.|literal of type (tfbridge|info)\."
        ) && owner != Owner::Bridge
        {
            return Some(bridge_too_old(context));
        } else if !undefined && !arity && !says!(message, r"^cannot use |^invalid operation|^cannot convert") {
            return None;
        }
        Some(match owner {
            Owner::Bridge if self.file.contains("tfshim/sdk-v2") || says!(message, r"SchemaMap|(^|[ *])(schema\.(Resource|Provider|GRPC|Plan|Instance)|terraform\.)") => {
                fork_missing(bridge_version.as_ref(), context)
            }
            Owner::Bridge if arity || says!(message, r"(^|[ *])(workspace|plugin|resource|pschema|pulumirpc|codegen|gogen|nodejsgen|pygen|dotnetgen|pcl|diag|cmdutil|schema)\.[A-Z]") => {
                pulumi_skew(bridge_version.as_ref(), context)
            }
            Owner::Bridge | Owner::BridgeDependency => held_below(context),
            Owner::Upstream if undefined && says!(message, r"(undefined: |type \*?|types? )(schema|tfprotov[56]|resource|datasource|provider|action|list|statestore|identityschema)\.") => {
                too_new("sdk-too-new", "upstream uses API that the Terraform SDK or Framework in this build does not have yet", context)
            }
            Owner::Upstream if arity => context.carry(Finding::new(
                "incompatible-client",
                "upstream is compiled against another version of a client library than its own; an old `+incompatible` version wins unless it is replaced",
            )),
            Owner::Upstream | Owner::OtherDependency => context.carry(Finding::new(
                "upstream-replace-missing",
                "upstream is compiled against another version of a dependency than its own, as when one of its replaces is not in provider/go.mod",
            )),
            Owner::Glue => return self.glue(context),
            Owner::Unrelated => return None,
        })
    }

    fn glue(&self, context: &Context) -> Option<Finding> {
        let restate =
            "correct `constructors` under `[linked]` in tfbridge.toml, or run `tfbridge regenerate --source DIR`";
        let generated = context.generated || self.message.contains("package1.") || self.file.contains("upstream.go");
        if says!(self.message, r"(value of|variable of|\() ?(func )?type (func\(|plugin\.ProviderFunc)") {
            let finding = Finding::new(
                "constructor-shape",
                "the constructor returns a function that makes the provider, not the provider itself",
            );
            return Some(finding.fix(if generated {
                format!("add `()` to the call: {restate}")
            } else {
                "call the result too: add `()` after the constructor's arguments".to_owned()
            }));
        } else if generated {
            return Some(
                Finding::new("constructor-shape", "the call of upstream's constructor does not match its declaration")
                    .fix(restate),
            );
        }
        let name = self.message.strip_prefix("undefined: ")?.split(' ').next()?;
        let shim = format!("{}/shim", context.upstream.unwrap_or("UPSTREAM_MODULE"));
        Some(
            Finding::new(
                "constructor-not-imported",
                format!("`{name}` is used as upstream's constructor or its package, but nothing imports it"),
            )
            .fix("import the package that upstream's main.go takes the provider from")
            .fix(format!("or {}", modules::shim_recipe(&shim))),
        )
    }
}

fn fork_missing(bridge: Option<&Version>, context: &Context) -> Finding {
    let pinned = context.pinned("replace", SDK).or(context.pinned("require", SDK)).filter(|_| context.generated);
    let cause = "the bridge is compiled against the wrong Terraform SDK: the replace for Pulumi's fork is missing, or is another bridge's";
    match pinned {
        Some(pin) => Finding::new("pin-missing", "the bridge is compiled against the wrong Terraform SDK")
            .fix(context.restore(&pin.directive.to_string())),
        None => Finding::new("sdk-fork-missing", cause).fix(context.fork_fix(bridge)),
    }
}

pub fn too_new(code: &'static str, cause: &str, context: &Context) -> Finding {
    let current = context.bridge.map_or(bridge::DEFAULT, |bridge| bridge.version.clone());
    let sdk = Bridge::known(&current).and_then(|bridge| bridge.floor(SDK).cloned());
    let later = Bridge::all_known().find(|bridge| bridge.version > current && bridge.floor(SDK) > sdk.as_ref());
    let later = later.map_or("V".to_owned(), |bridge| bridge.version.to_string());
    let finding = Finding::new(code, cause).fix(if context.generated {
        format!("move to a later bridge: `tfbridge regenerate --bridge-version {later}`")
    } else {
        format!("move to a later bridge and its fork: `tfbridge pins UPSTREAM_GO_MOD --tfgen --bridge-version {later}` prints the lines")
    });
    let finding = if code == "plugin-go-too-new" {
        finding.fix("or hold the libraries down, with `--hold-plugin-go`")
    } else {
        finding
    };
    finding.fix("or link an older release of upstream, or use tfbridge's `binary` runtime")
}

fn bridge_too_old(context: &Context) -> Finding {
    let latest = Context { bridge: None, ..*context };
    Finding::new("bridge-too-old", "the code is written for a later bridge than the one that go.mod requires")
        .fix(format!("run `go get {BRIDGE}@{}` in provider/", bridge::DEFAULT))
        .fix(format!("then {}", latest.fork_fix(Some(&bridge::DEFAULT))))
}

pub fn pulumi_skew(bridge: Option<&Version>, context: &Context) -> Finding {
    let get = |version: &str| format!("run `go get {PULUMI_PKG}@{version} {PULUMI_SDK}@{version}` in provider/");
    let finding =
        Finding::new("pulumi-sdk-skew", "Pulumi's own modules are not at the version that the bridge is written for");
    match context.bridge_at(bridge).as_ref().and_then(|bridge| bridge.floor(PULUMI_PKG)) {
        Some(version) => finding.fix(get(&version.to_string())),
        None => finding
            .fix(format!("find that version: `go mod graph | grep 'pulumi-terraform-bridge/v3@.* {PULUMI_PKG}@'`"))
            .fix(format!("then {}", get("VERSION"))),
    }
}

fn held_below(context: &Context) -> Finding {
    Finding::new("replace-below-bridge", "a replace holds a module below the version that the bridge needs").fix(if context.generated {
        "list that module in `drop` under `[linked]` in tfbridge.toml, or take it out of `keep`, and run `tfbridge regenerate`"
    } else {
        "remove it, with the others of its family: `tfbridge doctor -C DIR --go-mod UPSTREAM_GO_MOD` names the lines"
    })
}
