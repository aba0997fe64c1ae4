//! Comparing a go.mod with the pins, to name a faulty line before any build does.

use std::collections::HashMap;
use std::path::Path;

use super::{Context, Finding, modules, skew};
use crate::gomod::bridge::{BRIDGE, Bridge, PLUGIN_GO, SDK, SDK_FORK};
use crate::gomod::resolve::is_held_below;
use crate::gomod::{Author, Directive, Entry, GoMod, Pin, Target};
use crate::text::counted;

pub struct Audit<'a> {
    /// What messages call the file.
    pub name: &'a str,
    /// The folder that it is in.
    pub folder: &'a Path,
    pub go_mod: &'a GoMod,
    pub wanted: &'a [Pin],
    pub context: &'a Context<'a>,
}

impl Audit<'_> {
    pub fn run(&self) -> Vec<Finding> {
        let mut findings: Vec<Finding> =
            self.wanted.iter().filter(|pin| !pin.is_carried()).filter_map(|pin| self.absent(pin)).collect();
        findings.extend(self.not_carried());
        let mut first = HashMap::new();
        for entry in &self.go_mod.entries {
            let earlier: &Entry = first.entry(entry.directive.key()).or_insert(entry);
            findings.extend(self.faulty(entry, earlier).map(|finding| finding.seen(&self.place(entry))));
        }
        for (line, verb) in &self.go_mod.unknown {
            let finding = Finding::new("go-mod-syntax", format!("`{verb}` is not a go.mod directive"))
                .fix("correct or remove the line");
            findings.push(finding.seen(&format!("{}:{line}", self.name)));
        }
        findings
    }

    /// Upstream's replaces that the file lacks.
    pub fn missing(go_mod: &GoMod, wanted: &[Pin]) -> Vec<Directive> {
        wanted
            .iter()
            .filter(|pin| pin.is_carried())
            .map(|pin| pin.directive.clone())
            .filter(|line| !go_mod.directives().any(|found| found == line))
            .collect()
    }

    fn not_carried(&self) -> Option<Finding> {
        let missing = Self::missing(self.go_mod, self.wanted);
        let cause = format!(
            "{} lacks {} of upstream's, which Go does not inherit",
            self.name,
            counted(missing.len(), "replace")
        );
        let fix = |line: &Directive| match self.go_mod.entries.iter().find(|entry| entry.directive.key() == line.key())
        {
            _ if self.context.generated => format!("run `tfbridge regenerate`, which writes `{line}`"),
            Some(entry) => format!("change line {} to `{line}`", entry.line),
            None => format!("add `{line}`"),
        };
        let fixes: Vec<String> = missing.iter().map(fix).collect();
        (!fixes.is_empty()).then(|| Finding { fixes, ..Finding::new("upstream-replace-missing", cause) })
    }

    fn place(&self, entry: &Entry) -> String {
        format!("{}:{}: {}", self.name, entry.line, entry.directive)
    }

    fn absent(&self, pin: &Pin) -> Option<Finding> {
        let line = &pin.directive;
        let same_key = || self.go_mod.entries.iter().filter(|entry| entry.directive.key() == line.key());
        if same_key().any(|entry| entry.directive.satisfies(line)) {
            return None;
        }
        let code = match (line.key(), pin.from) {
            (("replace", SDK, _), Author::Bridge) => "sdk-fork-missing",
            (("replace", path, _), _) if path.ends_with("shim") => "shim-replace-missing",
            (("go", ..), _) => "go-mod-needs-update",
            _ => "pin-missing",
        };
        let found = same_key().next();
        let cause = match found {
            Some(entry) => format!("{} has `{}` where it needs `{line}`: {}", self.name, entry.directive, pin.reason),
            None => format!("{} lacks `{line}`: {}", self.name, pin.reason),
        };
        let fix = if self.context.generated {
            "run `tfbridge regenerate`".to_owned()
        } else {
            format!("put `{line}` in {}, and run `go mod tidy` there", self.name)
        };
        Some(Finding::new(code, cause).fix(fix).seen(&found.map_or(self.name.to_owned(), |entry| self.place(entry))))
    }

    /// What is wrong with one line. `earlier` is the first line of the file about the same thing, or the line itself.
    fn faulty(&self, entry: &Entry, earlier: &Entry) -> Option<Finding> {
        let is_pinned = self.wanted.iter().any(|pin| pin.directive == entry.directive);
        // The shim is also tidied alone, but it is built without the bridge.
        let bridge = self.context.bridge.filter(|_| self.go_mod.required(BRIDGE).is_some());
        match &entry.directive {
            Directive::Require(path, version) if path == SDK_FORK => {
                Some(modules::fork_required(Some(&version.to_string()), self.context))
            }
            Directive::Require(path, _) if path.ends_with("/shim") && self.folder.join("shim/go.mod").exists() => {
                let reported = self.wanted.iter().any(|pin| pin.directive.key() == ("replace", path, None));
                (self.go_mod.replacement(path).is_none() && !reported).then(|| modules::no_shim(path, self.context))
            }
            Directive::Require(path, _) if path == PLUGIN_GO && !self.context.generated => {
                self.plugin_go_too_new(bridge?)
            }
            Directive::Replace(replace) if earlier.directive != entry.directive => Some(
                Finding::new(
                    "conflicting-replacements",
                    format!("line {} already replaces {} in another way", earlier.line, replace.path),
                )
                .fix("delete one of the two lines"),
            ),
            Directive::Replace(replace) => match &replace.target {
                Target::Folder(folder)
                    if !self.folder.join(folder).join("go.mod").exists()
                        && self.go_mod.required(&replace.path).is_some() =>
                {
                    Some(
                        Finding::new(
                            "local-replace-missing",
                            format!("{} is replaced by `{folder}`, where there is no go.mod", replace.path),
                        )
                        .fix("put the checkout there, as with `git submodule update --init`, or correct the path"),
                    )
                }
                _ if is_pinned => None,
                _ => {
                    let dropped = self
                        .context
                        .pins?
                        .dropped
                        .iter()
                        .find(|pin| pin.directive == entry.directive && pin.from == Author::Upstream);
                    // The generated plugin compiles few of the bridge's modules, and a tidy go.mod lists those.
                    let is_harmful = match self.context.generated {
                        true => self.go_mod.required(&replace.path).is_some(),
                        false => dropped.is_some() || replace.path.starts_with("go.opentelemetry.io/"),
                    };
                    let below = is_harmful && is_held_below(replace, bridge?);
                    let floor = bridge?.floor(&replace.path).filter(|_| below)?;
                    let cause =
                        format!("{} is held below {floor}, which bridge {} needs", replace.path, bridge?.version);
                    Some(
                        Finding::new("replace-below-bridge", cause)
                            .fix(format!("run `go mod edit -dropreplace={}` in provider/", replace.path)),
                    )
                }
            },
            _ => None,
        }
    }

    fn plugin_go_too_new(&self, bridge: &Bridge) -> Option<Finding> {
        (self.go_mod.effective(PLUGIN_GO)?.series() > bridge.floor(PLUGIN_GO)?.series()).then(|| {
            let cause = format!("{PLUGIN_GO} is newer than bridge {} can take", bridge.version);
            skew::needs_later_bridge("plugin-go-too-new", &cause, self.context)
        })
    }
}
