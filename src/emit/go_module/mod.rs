//! The go.mod files, and the Go that links upstream into the plugin.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use include_dir::include_dir;
use serde::Serialize;

use super::templates::Templates;
use crate::error::{Error, Result};
use crate::gomod::bridge::{self, Bridge, FRAMEWORK, MUX, PLUGIN_GO, PULUMI_PKG, PULUMI_SDK, SDK};
use crate::gomod::constructor::{Constructor, Kind, Returned};
use crate::gomod::{self, Directive, Pin};
use crate::model::{Metadata, Package};
use crate::plan::{Merged, PlannedFile};
use crate::project::Project;
use crate::project::linked::Link;

pub const PROVIDER: &str = "provider/go.mod";
pub const SHIM: &str = "provider/shim/go.mod";

const HEADER: &str = "// tfbridge maintains some of these lines, and keeps any that you or `go mod tidy` add.\n";

static TEMPLATES: LazyLock<Templates> =
    LazyLock::new(|| Templates::load(&include_dir!("$CARGO_MANIFEST_DIR/templates/linked")));

pub fn files<'a>(project: &'a Project, package: &'a Package) -> Result<Vec<PlannedFile<'a>>> {
    let link = project.link()?;
    let (bridge, mut pins) = project.pins(link.as_ref())?;
    pins.refuse_conflicts()?;
    let mut stored = project.stored_lock.as_ref().map(|lock| lock.pins.clone()).unwrap_or_default();
    stored.provider.retain(|line| !is_left_to_tidy(line, &bridge));
    let requires_sdk = pins.provider.iter().any(|pin| pin.directive.key() == ("require", SDK, None));
    let mut files = vec![go_mod(PROVIDER, &package.meta.go_provider_module, pins.provider, stored.provider)];
    let Some(link) = link else { return Ok(files) };

    let upstream_go = format!("{}/upstream.go", package.meta.plugin_dir());
    let server = Server::new(project, &link, requires_sdk);
    let server_go = if link.shim.is_some() { "provider/shim/shim.go" } else { &upstream_go };
    files.push(PlannedFile::generated(server_go, move || TEMPLATES.render("server.go", &server)));
    if let Some(shim) = link.shim {
        files.push(go_mod(SHIM, &shim, pins.shim, stored.shim));
        let view = BTreeMap::from([("shim", shim)]);
        files.push(PlannedFile::generated(upstream_go, move || TEMPLATES.render("through_shim.go", &view)));
    }
    Ok(files)
}

/// The plugin of tfbridge 0.1 required these modules, so a user's `hooks.go` may depend on their versions. They stay
/// in the file when they are no longer pinned, and `go mod tidy` removes them if nothing imports them.
fn is_left_to_tidy(line: &Directive, bridge: &Bridge) -> bool {
    matches!(line, Directive::Require(path, version)
        if [PULUMI_PKG, SDK].contains(&&path[..]) && bridge.floor(path) == Some(version))
}

/// `sdk/go.mod`, which requires Pulumi's SDK and the modules in `also`.
pub fn sdk(meta: &Metadata, also: &[(&str, &str)]) -> Result<PlannedFile<'static>> {
    let bridge = Bridge::known(&bridge::DEFAULT).ok_or_else(|| Error::new("the default bridge is not in the table"))?;
    let mut lines = vec![Directive::Go(bridge.go.clone())];
    for (path, version) in also {
        lines.push(Directive::require(path, version.parse()?));
    }
    lines.extend(bridge.floor(PULUMI_SDK).map(|version| Directive::require(PULUMI_SDK, version.clone())));
    Ok(go_mod("sdk/go.mod", &meta.go_sdk_module, lines.into_iter().map(Pin::from).collect(), Vec::new()))
}

fn go_mod(path: &'static str, module: &str, mut wanted: Vec<Pin>, previous: Vec<Directive>) -> PlannedFile<'static> {
    wanted.insert(0, Directive::Module(module.to_owned()).into());
    PlannedFile::merged(path, move |text| {
        let (text, changes) = gomod::merge(path, text.unwrap_or(HEADER), &wanted, &previous)?;
        Ok(Merged { text, changes })
    })
}

/// The view of `server.go.tera`: the function that calls upstream's constructors.
#[derive(Serialize)]
struct Server {
    in_shim: bool,
    function: &'static str,
    /// What upstream is told its version is.
    version: String,
    imports: Vec<String>,
    /// Whether to import a small package of the SDK, only so that `go mod tidy` keeps the SDK's require.
    keeps_sdk: bool,
    parts: Vec<Part>,
    muxed: bool,
}

/// One constructor of the provider.
#[derive(Serialize)]
struct Part {
    kind: Kind,
    call: String,
    /// What the call's results are assigned to.
    variables: String,
    fallible: bool,
    /// The variable that holds a function to call for the provider.
    factory: Option<String>,
    /// The variable that holds the provider.
    value: String,
    /// The variable that holds it as a server.
    server: String,
}

impl Server {
    fn new(project: &Project, link: &Link, requires_sdk: bool) -> Self {
        let has = |kind| link.constructors.iter().any(|constructor| constructor.kind == kind);
        let muxed = link.constructors.len() > 1;
        let libraries = [
            (format!("{PLUGIN_GO}/tfprotov6"), true),
            (format!("{PLUGIN_GO}/tfprotov5"), has(Kind::Protocol5)),
            (format!("{FRAMEWORK}/providerserver"), has(Kind::Framework)),
            (format!("{MUX}/tf5to6server"), has(Kind::Sdkv2) || has(Kind::Protocol5)),
            (format!("{MUX}/tf6muxserver"), muxed),
        ];
        let mut imports: Vec<_> =
            libraries.into_iter().filter(|(_, used)| *used).map(|(path, _)| (path, String::new())).collect();
        let primary = link.constructors.iter().position(|constructor| constructor.kind == Kind::Sdkv2);
        let mut parts = Vec::new();
        for (index, constructor) in link.constructors.iter().enumerate() {
            let first = link.constructors.iter().take_while(|earlier| earlier.package != constructor.package).count();
            let package = format!("package{}", first + 1);
            imports.push((constructor.import_path(link.go_mod.module()), format!("{package} ")));
            imports.extend(constructor.imports.iter().map(|(name, path)| (path.clone(), format!("{name} "))));
            parts.push(Part::new(constructor, &package, index + 1, primary == Some(index)));
        }
        imports.sort();
        imports.dedup();
        Self {
            in_shim: link.shim.is_some(),
            function: if link.shim.is_some() { "Server" } else { "upstream" },
            version: project.config.upstream.version.as_ref().map_or("dev".to_owned(), ToString::to_string),
            imports: imports.into_iter().map(|(path, name)| format!("{name}\"{path}\"")).collect(),
            keeps_sdk: requires_sdk && !has(Kind::Sdkv2),
            parts,
            muxed,
        }
    }
}

impl Part {
    fn new(constructor: &Constructor, package: &str, number: usize, is_primary: bool) -> Self {
        let value = if is_primary { "primary".to_owned() } else { format!("provider{number}") };
        let factory = format!("factory{number}");
        let variables = constructor.results.iter().map(|result| match result {
            Returned::Provider => &value,
            Returned::Factory => &factory,
            Returned::Error => "err",
            Returned::Ignored => "_",
        });
        Self {
            kind: constructor.kind,
            call: format!("{package}.{}", constructor.call),
            variables: if constructor.results.is_empty() {
                value.clone()
            } else {
                variables.collect::<Vec<&str>>().join(", ")
            },
            fallible: constructor.results.contains(&Returned::Error),
            factory: constructor.results.contains(&Returned::Factory).then_some(factory),
            server: format!("server{number}"),
            value,
        }
    }
}
