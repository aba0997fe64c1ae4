//! `pins`: the go.mod lines that a bridge of some provider needs.

use std::path::{Path, PathBuf};

use super::Reporter;
use super::acquire::link::{self, go, release};
use crate::error::{Error, Result, Status};
use crate::gomod::bridge::Bridge;
use crate::gomod::resolve::{self, Origin, Overrides, Pins, Request, Upstream};
use crate::gomod::{self, Directive, GoMod, Pin, Version, constructor, source};

pub struct Options {
    /// Upstream's go.mod, its folder, or `-` for standard input.
    pub go_mod: PathBuf,
    pub bridge_version: Option<Version>,
    /// Whether the lines are for a hand-made bridge, rather than for the generated plugin.
    pub tfgen: bool,
    /// The tag, pseudo-version or commit for Go to download.
    pub module_version: Option<String>,
    /// The path for Go to download, where that is not the one in the go.mod.
    pub module: Option<String>,
    /// Where the bridge's repository has a checkout of upstream.
    pub checkout: Option<String>,
    pub no_shim: bool,
    pub hold_plugin_go: bool,
    pub keep: Vec<String>,
    pub drop: Vec<String>,
}

pub struct Report {
    /// Upstream's module path.
    pub upstream: String,
    pub bridge: Bridge,
    /// The shim's module path, if there is one.
    pub shim: Option<String>,
    pub pins: Pins,
}

pub fn run(options: &Options, reporter: &dyn Reporter) -> Result<Report> {
    if let Some(version) = options.bridge_version.as_ref().filter(|_| !options.tfgen) {
        resolve::check_plugin_compiles(version).map_err(|error| error.at("--bridge-version"))?;
    }
    let file = if options.go_mod.is_dir() { options.go_mod.join("go.mod") } else { options.go_mod.clone() };
    let (_, go_mod) = link::read_go_mod(&file, reporter)?;
    go_mod.check_overridden(&options.keep).and(go_mod.check_overridden(&options.drop))?;
    let folder = file.parent().filter(|_| file.ends_with("go.mod")).map(|folder| Path::new(".").join(folder));

    let (origin, assumption) = match find_origin(options, go_mod.module(), folder.as_deref())? {
        Some(origin) => (origin, None),
        None => {
            let (origin, assumption) = resolve::assume_origin(go_mod.module());
            (origin, Some(assumption))
        }
    };
    let upstream = describe_upstream(options, &go_mod, folder.as_deref(), origin)?;
    let shim = upstream.shim.clone();
    let overrides =
        Overrides { add: &[], keep: &options.keep, drop: &options.drop, hold_plugin_go: options.hold_plugin_go };
    let request = Request { tfgen: options.tfgen, upstream: Some(upstream), overrides };
    let bridge = options.bridge_version.as_ref().map_or_else(|| Ok(resolve::choose_bridge(&request)), go::bridge)?;
    let mut pins = resolve::resolve(&request, &bridge);
    pins.warnings.extend(assumption);
    Ok(Report { upstream: go_mod.module().to_owned(), bridge, shim, pins })
}

/// Where upstream's code comes from, if the options or the `folder` around its go.mod say so.
fn find_origin(options: &Options, module: &str, folder: Option<&Path>) -> Result<Option<Origin>> {
    let location = options.module.clone().unwrap_or_else(|| module.to_owned());
    if !gomod::is_import_path(&location) {
        return Err(Error::new(format!("`{location}` is not a module path"))
            .hint("write one such as `github.com/acme/terraform-provider-acme`"));
    }
    Ok(match (&options.checkout, &options.module_version) {
        (Some(checkout), _) => Some(Origin::Checkout(checkout.clone())),
        (None, Some(query)) if !resolve::is_bare(&location) => {
            let version = go::module_version(&location, query)?;
            Some(Origin::published(module, location, version, None))
        }
        _ => folder
            .and_then(|folder| release::in_folder(folder, module))
            .map(|release| Origin::published(module, release.location, release.version, release.commit)),
    })
}

/// Without the code in `folder`, the constructor is taken to be internal, as most are.
fn describe_upstream<'a>(
    options: &Options,
    go_mod: &'a GoMod,
    folder: Option<&Path>,
    origin: Origin,
) -> Result<Upstream<'a>> {
    let module = go_mod.module();
    let constructors = folder.and_then(|folder| source::detect(folder, module).ok());
    let shim = match &constructors {
        _ if options.no_shim => None,
        Some(constructors) => constructor::shim_path(module, constructors, "shim")?,
        None => Some(format!("{module}/shim")),
    };
    let imports = constructors.filter(|_| !options.tfgen).map(|found| constructor::imported_modules(&found));
    Ok(Upstream { go_mod, origin, shim, imports: imports.unwrap_or_default() })
}

impl Report {
    pub fn status(&self) -> Status {
        if self.pins.conflicts.is_empty() { Status::Done } else { Status::Finding }
    }

    /// The text of `provider/go.mod`, under a module path that the user is to change.
    pub fn provider_go_mod(&self) -> Result<String> {
        go_mod_text("example.com/bridge/provider", &self.pins.provider)
    }

    /// The text of `provider/shim/go.mod`.
    pub fn shim_go_mod(&self) -> Result<String> {
        let no_shim = || Error::new("this provider needs no shim").hint("use `--format gomod`");
        go_mod_text(self.shim.as_ref().ok_or_else(no_shim)?, &self.pins.shim)
    }
}

fn go_mod_text(module: &str, pins: &[Pin]) -> Result<String> {
    let lines = [&[Directive::Module(module.to_owned()).into()], pins].concat();
    Ok(gomod::merge("go.mod", "", &lines, &[])?.0)
}
