//! The compiler's errors. They name the package that imports, never the module at fault, so whose code it is decides.

use std::sync::LazyLock;

use regex::Regex;

use super::{Context, ERRORS_READ, Finding, excerpt, modules, skew};
use crate::gomod::Version;
use crate::gomod::bridge::{self, BRIDGE, Bridge, SDK_FORK};
use crate::gomod::version::pattern;

/// Whose code an error is in.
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
    let bridge = context.bridge_or_default();
    let about_a_bridge = context.bridge.is_some() || log.contains("pulumi") || log.contains("terraform-");
    let (mut findings, mut unexplained) = (Vec::new(), None);
    for error in errors(log) {
        let owner = match error.owner(context, bridge.as_ref()) {
            Owner::BridgeDependency | Owner::OtherDependency if !about_a_bridge => Owner::Unrelated,
            owner => owner,
        };
        let shown = format!("{} {}", error.file_in_cache(), error.message);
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
    /// The file, without the folder of Go's module cache. Where `GOMODCACHE` has moved that, it ends at a host's name.
    fn file_in_cache(&self) -> &str {
        static FROM_HOST: LazyLock<Regex> = LazyLock::new(|| pattern(r"^[^@]*/([a-z0-9-]+(?:\.[a-z0-9-]+)+/[^@]*@.*)"));
        let moved = || Some(FROM_HOST.captures(self.file)?.get(1)?.as_str());
        self.file.rsplit_once("/pkg/mod/").map(|(_, file)| file).or_else(moved).unwrap_or(self.file)
    }

    /// The path and version of the downloaded module that the file is in.
    fn module(&self) -> Option<(&str, Version)> {
        let (path, rest) = self.file_in_cache().rsplit_once('@')?;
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
            Some(path) if path.starts_with("github.com/pulumi/") && path != SDK_FORK => Owner::BridgeDependency,
            Some(_) => Owner::OtherDependency,
            None => Owner::Unrelated,
        }
    }

    fn explain(&self, owner: Owner, context: &Context) -> Option<Finding> {
        let message = self.message;
        let bridge_version = self.module().filter(|_| owner == Owner::Bridge).map(|(_, version)| version);
        let module = self.module().map(|(path, _)| path);
        let undefined = says!(message, r"undefined|unknown field|has no field or method|missing method");
        let arity = says!(message, r"^(too many|not enough) arguments in call to|^assignment mismatch");
        if says!(message, r"does not implement (tfprotov[56]|tfplugin[56])\.[A-Za-z]*Server.{0,30}missing") {
            return Some(skew::server_behind_plugin_go(self.module(), context));
        } else if says!(
            message,
            r"(ProviderInfo|info\.Provider) has no field or method|MustApplyAutoAliasing undefined|^undefined: (tfbridge|tfbridgetokens|tks|tokens)\.|literal of type (tfbridge|info)\."
        ) && owner != Owner::Bridge
        {
            return Some(bridge_too_old(context));
        } else if !undefined && !arity && !says!(message, r"^cannot use |^invalid operation|^cannot convert") {
            return None;
        }
        let about_hashicorp = says!(
            message,
            r"(undefined: |type \*?|types? )(schema|tfprotov[56]|resource|datasource|provider|action|list|statestore|identityschema)\."
        );
        if owner == Owner::Upstream
            && undefined
            && about_hashicorp
            && let Some(finding) = skew::library_too_old(context)
        {
            return Some(finding);
        }
        Some(match owner {
            Owner::Bridge
                if self.file.contains("tfshim/sdk-v2")
                    || says!(
                        message,
                        r"SchemaMap|(^|[ *])(schema\.(Resource|Provider|GRPC|Plan|Instance)|terraform\.)"
                    ) =>
            {
                skew::fork_missing(bridge_version.as_ref(), context)
            }
            Owner::Bridge
                if !context.generated
                    && (arity
                        || says!(
                            message,
                            r"(^|[ *])(workspace|plugin|resource|pschema|pulumirpc|codegen|gogen|nodejsgen|pygen|dotnetgen|pcl|diag|cmdutil|schema)\.[A-Z]"
                        )) =>
            {
                skew::pulumi_modules(bridge_version.as_ref(), context)
            }
            Owner::Bridge | Owner::BridgeDependency => skew::in_bridge(module, context),
            Owner::Upstream if arity => {
                let cause = "upstream is compiled against another version of a client library than its own; an old `+incompatible` version wins unless it is replaced";
                skew::in_upstream(Finding::new("incompatible-client", cause), module, context)
            }
            Owner::Upstream | Owner::OtherDependency => {
                let cause = "upstream is compiled against another version of a dependency than its own, as when one of its replaces is not in provider/go.mod";
                skew::in_upstream(Finding::new("upstream-replace-missing", cause), module, context)
            }
            Owner::Glue => return self.explain_glue(context),
            Owner::Unrelated => return None,
        })
    }

    fn explain_glue(&self, context: &Context) -> Option<Finding> {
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

fn bridge_too_old(context: &Context) -> Finding {
    let latest = Context { bridge: None, ..*context };
    Finding::new("bridge-too-old", "the code is written for a later bridge than the one that go.mod requires")
        .fix(format!("run `go get {BRIDGE}@{}` in provider/", bridge::DEFAULT))
        .fix(format!("then {}", latest.fork_fix(Some(&bridge::DEFAULT))))
}
