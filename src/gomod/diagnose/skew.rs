//! The findings for code that is compiled against another version of a module than it was written for.
//!
//! A replace is named as the cause only if `provider/go.mod` has one that fits, or lacks one that it should have.

use super::{Audit, Context, Finding};
use crate::gomod::bridge::{self, BRIDGE, Bridge, FRAMEWORK, MUX, PLUGIN_GO, PULUMI_PKG, PULUMI_SDK, SDK};
use crate::gomod::{Author, Version};

const USE_BINARY: &str = "or use the `binary` runtime, which compiles nothing of upstream";

/// For an error in the bridge, or in `module`, which the bridge uses.
pub fn in_bridge(module: Option<&str>, context: &Context) -> Finding {
    let replaces = context.replaces_against_bridge();
    let pulumi_module = module.filter(|module| module.starts_with("github.com/pulumi/") && *module != BRIDGE);
    match (replaces.as_deref(), pulumi_module) {
        (Some([]) | None, Some(module)) => pulumi_modules(None, context)
            .fix(format!("or raise the module that fails to match them: `go get {module}@latest` in provider/")),
        (Some([]), None) => without_replace(module.unwrap_or("the bridge")),
        (Some(replaces), _) => {
            let paths: Vec<&str> = replaces.iter().take(10).map(|replace| &replace.path[..]).collect();
            let cause = format!("a replace holds a module away from the version that the bridge needs: {}", paths.join(", "));
            let is_carried = |path: &str| context.pinned("replace", path).is_some() && context.generated;
            let fix = |path: &&str| match is_carried(path) {
                true => format!(
                    "list `{path}` in `drop` under `[linked]` in tfbridge.toml, or take it out of `keep` or `add`, \
                     and run `tfbridge regenerate`"
                ),
                false => format!("run `go mod edit -dropreplace={path}` in provider/"),
            };
            Finding { fixes: paths.iter().map(fix).collect(), ..Finding::new("replace-below-bridge", cause) }
        }
        (None, None) => Finding::new(
            "replace-below-bridge",
            "a module is not at the version that the bridge needs; the log does not show why, but a replace is the usual cause",
        )
        .fix("run `tfbridge doctor -C DIR` with this log: it names the line if there is one"),
    }
}

/// For an error in upstream, or in `module`, which upstream uses. `missing_replace` is the finding if one may be missing.
pub fn in_upstream(missing_replace: Finding, module: Option<&str>, context: &Context) -> Finding {
    let missing = context.go_mod.zip(context.pins).map(|(go_mod, pins)| Audit::missing(go_mod, &pins.provider));
    match (missing.as_deref(), context.upstream) {
        (Some(missing @ [_, ..]), _) => {
            let fixes = missing.iter().take(5).map(|line| context.restore(&line.to_string()));
            Finding { fixes: fixes.collect(), ..missing_replace }
        }
        (Some([]), Some(_)) => {
            let cause = "upstream is compiled against a later version of a dependency than its own, which another module requires";
            let mut finding = Finding::new("module-skew", cause).fix(format!(
                "hold that dependency at the version in upstream's go.mod: {}",
                context.add("replace MODULE => MODULE VERSION")
            ));
            let dropped = context.pins.iter().flat_map(|pins| &pins.dropped).filter(|pin| pin.from == Author::Upstream);
            let dropped: Vec<String> = dropped.map(|pin| format!("`{}`", pin.directive.key().1)).collect();
            if !dropped.is_empty() {
                finding = finding.fix(format!("or keep a replace that was dropped: {}", dropped.join(", ")));
            }
            finding.fix(USE_BINARY)
        }
        // The `binary` runtime has no upstream, so this is a module that the user's own code imports.
        (Some([]), None) if context.generated => without_replace(module.unwrap_or("a module")),
        _ => missing_replace.fix(
            "copy all of upstream's replaces into provider/go.mod, any outside the block too: \
             `tfbridge doctor -C DIR --go-mod UPSTREAM_GO_MOD` names the missing ones",
        ),
    }
}

fn without_replace(module: &str) -> Finding {
    let cause = format!("{module} is compiled against a later version of a dependency than it was written for");
    let finding = Finding::new("module-skew", cause).fix(
        "find what raises that dependency with `go mod graph` in provider/, and lower it with `go get MODULE@VERSION`",
    );
    match module.contains('/') && module != BRIDGE {
        true => finding.fix(format!("or raise the module that fails: `go get {module}@latest` in provider/")),
        false => finding,
    }
}

/// `bridge` is the version that the log names.
pub fn pulumi_modules(bridge: Option<&Version>, context: &Context) -> Finding {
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

/// For an error that Pulumi's fork of the SDK would mend. `bridge` is the version that the log names.
pub fn fork_missing(bridge: Option<&Version>, context: &Context) -> Finding {
    let wanted = context.bridge.and_then(Bridge::fork);
    if context.go_mod.zip(wanted).is_some_and(|(go_mod, fork)| go_mod.replacement(SDK) == Some(&fork.target)) {
        return in_bridge(None, context);
    }
    let cause = "the bridge is compiled against the wrong Terraform SDK: the replace for Pulumi's fork is missing, or is another bridge's";
    Finding::new("sdk-fork-missing", cause).fix(context.fork_fix(bridge))
}

/// For a server in `module` that lacks a method of plugin-go's interface.
pub fn server_behind_plugin_go(module: Option<(&str, Version)>, context: &Context) -> Finding {
    const CODE: &str = "plugin-go-too-new";
    match module {
        Some((path @ (SDK | FRAMEWORK | MUX), version)) if context.generated => {
            let plugin_go = context.go_mod.and_then(|go_mod| go_mod.effective(PLUGIN_GO));
            let fitting = plugin_go.and_then(bridge::generation_of).and_then(|known| bridge::version_in(known, path));
            let later = fitting.filter(|fitting| *fitting > version).map_or("latest".to_owned(), |it| it.to_string());
            let cause = format!("terraform-plugin-go is newer than {path} {version} can implement");
            Finding::new(CODE, cause).fix(format!("run `go get {path}@{later}` in provider/"))
        }
        Some((path, _)) if context.generated => {
            let cause = format!("terraform-plugin-go is newer than the server in {path} can implement");
            let finding = Finding::new(CODE, cause).fix("link a release of upstream that is written for it");
            finding.fix("or hold the libraries down: `tfbridge regenerate --hold-plugin-go`").fix(USE_BINARY)
        }
        // Without the fork, Go compiles the old SDK that the bridge names, which fails before the bridge does.
        Some((SDK, version)) if context.bridge_or_default().is_some_and(|it| Some(&version) < it.floor(SDK)) => {
            fork_missing(None, context)
        }
        _ => needs_later_bridge(
            CODE,
            "terraform-plugin-go is newer than the bridge, or its fork of the SDK, can implement",
            context,
        ),
    }
}

/// For upstream's use of something that HashiCorp's libraries in the build lack. `None` if nothing holds them back.
pub fn library_too_old(context: &Context) -> Option<Finding> {
    const CODE: &str = "sdk-too-new";
    let cause = "upstream uses API that the Terraform SDK or Framework in this build does not have yet";
    if !context.generated {
        return Some(needs_later_bridge(CODE, cause, context));
    }
    let held = [PLUGIN_GO, FRAMEWORK, SDK]
        .into_iter()
        .find(|path| context.go_mod.is_some_and(|it| it.replacement(path).is_some()))?;
    Some(Finding::new(CODE, cause).fix(format!(
        "stop holding {held} down: take `hold-plugin-go`, or your own replace, out of tfbridge.toml and run `tfbridge regenerate`"
    )))
}

/// For a hand-made bridge, whose version limits those of HashiCorp's libraries.
pub fn needs_later_bridge(code: &'static str, cause: &str, context: &Context) -> Finding {
    let current = context.bridge.map_or(bridge::DEFAULT, |bridge| bridge.version.clone());
    let sdk = Bridge::known(&current).and_then(|bridge| bridge.floor(SDK).cloned());
    let later = Bridge::all_known().find(|bridge| bridge.version > current && bridge.floor(SDK) > sdk.as_ref());
    let later = later.map_or("V".to_owned(), |bridge| bridge.version.to_string());
    let mut finding = Finding::new(code, cause).fix(format!(
        "move to a later bridge and its fork: `tfbridge pins UPSTREAM_GO_MOD --tfgen --bridge-version {later}` prints the lines"
    ));
    if code == "plugin-go-too-new" {
        finding = finding.fix("or hold the libraries down, with `--hold-plugin-go`");
    }
    finding.fix("or link an older release of upstream, or let `tfbridge new` make the plugin, which has no such limit")
}
