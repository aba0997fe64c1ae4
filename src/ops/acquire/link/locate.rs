//! Where upstream's code comes from, and how its provider is made.

use std::fs;
use std::path::{Component, Path, PathBuf};

use super::{Options, go, read_go_mod, release, remove_key};
use crate::error::{Error, Result};
use crate::gomod::{GoMod, Version, constructor, resolve, source};
use crate::ops::Reporter;
use crate::project::linked::Located;
use crate::project::{Project, Snapshot};

/// Finds upstream's module and constructors, and records them in the project's config, lock and snapshot.
pub struct Locator<'a> {
    pub options: &'a Options,
    pub project: &'a mut Project,
    pub root: &'a Path,
    pub reporter: &'a dyn Reporter,
}

impl Locator<'_> {
    pub fn locate(&mut self) -> Result<()> {
        let options = self.options;
        let stored = self.project.lock.pins.upstream.clone();
        let checkout = self.project.config.linked.path.as_ref().map(|path| self.root.join(path));
        let code_beside_go_mod =
            options.go_mod.as_deref().filter(|file| file.ends_with("go.mod")).and_then(Path::parent);
        let code_beside_go_mod =
            code_beside_go_mod.map(|folder| Path::new(".").join(folder)).filter(|folder| source::has_code(folder));
        let no_flags = options.go_mod.is_none() && options.module_version.is_none();

        let mut located = match (options.source.as_ref().or(code_beside_go_mod.as_ref()), checkout, stored) {
            (Some(folder), ..) => self.locate_source(folder)?,
            (None, Some(folder), Some(stored)) if no_flags && !folder.join("go.mod").exists() => {
                self.reporter.warn(&format!(
                    "upstream's checkout is not at `{}`, so the pins stay as they were",
                    folder.display()
                ));
                stored
            }
            (None, Some(folder), _) if no_flags => self.read_source(&folder)?.1,
            (None, None, Some(stored)) if no_flags && self.is_current(&stored) => stored,
            (None, _, stored) => self.locate_download(stored.unwrap_or_default())?,
        };
        located.release = self.project.config.upstream.version.clone();
        let config = &self.project.config.linked;
        if located.assumed && config.constructors.is_empty() {
            let guess = located
                .constructors
                .iter()
                .map(|constructor| format!("`{constructor}`"))
                .collect::<Vec<_>>()
                .join(" and ");
            self.reporter.warn(&format!(
                "without upstream's source its constructor is a guess, {guess}: give `--source DIR` or `--constructor`"
            ));
        }
        if located.version.is_none() && config.path.is_none() {
            self.reporter.warn("upstream's module version is unknown, so `go mod tidy` will take the latest: give `--module-version V`");
        }
        self.project.lock.pins.upstream = Some(located);
        Ok(())
    }

    /// Whether what the lock has stored still describes the release that the config names.
    fn is_current(&self, stored: &Located) -> bool {
        let config = &self.project.config;
        let has_constructor = !stored.constructors.is_empty() || !config.linked.constructors.is_empty();
        stored.release == config.upstream.version
            && (stored.version.is_some() || stored.release.is_none())
            && has_constructor
    }

    fn store_go_mod(&mut self, file: &Path) -> Result<GoMod> {
        let (source, go_mod) = read_go_mod(file, self.reporter)?;
        self.project.snapshot.go_mod = Some(source.with_lf().text);
        Ok(go_mod)
    }

    /// Reads upstream's go.mod and, unless the config states them, its constructors.
    fn read_source(&mut self, folder: &Path) -> Result<(GoMod, Located)> {
        if !folder.join("go.mod").is_file() {
            return Err(Error::new("there is no go.mod in this folder").at(folder.display()).hint(
                "name the root of the provider's checkout; one from before Go modules needs the `binary` runtime",
            ));
        }
        let go_mod = self.store_go_mod(&folder.join("go.mod"))?;
        let located = self.detect_constructors(folder, go_mod.module())?;
        Ok((go_mod, located))
    }

    fn detect_constructors(&self, folder: &Path, module: &str) -> Result<Located> {
        let constructors_stated = !self.project.config.linked.constructors.is_empty();
        let constructors = if constructors_stated { Vec::new() } else { source::detect(folder, module)? };
        let shim = folder.join("shim").is_dir().then(|| "pulumishim".to_owned());
        Ok(Located { constructors, shim, ..Located::default() })
    }

    /// From `--source`. If the folder holds a published release, Go downloads that; otherwise it builds from the folder.
    fn locate_source(&mut self, folder: &Path) -> Result<Located> {
        let (go_mod, mut located) = self.read_source(folder)?;
        let module = go_mod.module();
        let path = relative(self.root, folder)?;
        let inside = !path.starts_with("..");
        let local = self.options.local || inside || self.project.config.linked.path.as_ref() == Some(&path);
        let release = release::in_folder(folder, module).filter(|_| !local);
        if let Some(query) = &self.options.module_version {
            let location = release.map_or_else(|| self.location(module, None), |release| release.location);
            located.version = Some(go::module_version(&location, query)?);
            located.location = Some(location).filter(|location| location != module);
        } else if let Some(release) = release {
            if let Some(wanted) = self.tag().filter(|tag| !release.tags.is_empty() && !release.tags.contains(tag)) {
                self.reporter.warn(&format!(
                    "the source is tagged {}, but the schema is of {wanted}: check out that tag",
                    release.tags[0]
                ));
            }
            located.commit = release.commit.filter(|_| go_mod.requires().any(|(_, version)| version.is_placeholder()));
            (located.version, located.location) =
                (Some(release.version), Some(release.location).filter(|location| location != module));
        } else {
            if !inside {
                self.reporter.note(&format!(
                    "the plugin builds from `{path}`, which CI will not have: move it into the project, as a submodule say, \
                     or give `--module-version V` if it is published"
                ));
            }
            self.project.config.set("linked", "path", path)?;
            return Ok(located);
        }
        self.forget_checkout()?;
        Ok(located)
    }

    /// Without a checkout: from a go.mod, or from the module that Go downloads.
    fn locate_download(&mut self, stored: Located) -> Result<Located> {
        let mut go_mod = match (&self.options.go_mod, &self.project.snapshot.go_mod) {
            (Some(file), _) => self.store_go_mod(file)?,
            (None, Some(text)) => GoMod::parse_module(Snapshot::GO_MOD, text)?,
            (None, None) => return Err(self.project.not_located()),
        };
        let go_mod_given = self.options.go_mod.is_some();
        let mut location = self.location(go_mod.module(), stored.location.as_deref());
        let followed_tags = stored.version.as_ref().is_some_and(|version| version.commit().is_none());
        let version = match (&self.options.module_version, self.tag()) {
            (Some(query), _) => Some(go::module_version(&location, query)?),
            _ if stored.version.is_some() && stored.release == self.project.config.upstream.version => {
                stored.version.clone()
            }
            (None, Some(tag)) if tag.fits(&location) => Some(tag),
            // A module whose path has followed its tags so far has probably moved on to the next `/vN`.
            (None, Some(tag)) if followed_tags && !go_mod_given => {
                location = tag.path_for(&location);
                Some(tag)
            }
            (None, Some(tag)) => return Err(resolve::tag_mismatch(&tag, &location)),
            (None, None) => None,
        };
        let constructors_stated = !self.project.config.linked.constructors.is_empty();
        let download = version
            .as_ref()
            .filter(|_| !(go_mod_given && constructors_stated))
            .map(|version| go::download(&location, &version.to_string()));
        let mut located = match download {
            Some(Ok(module)) if go_mod_given => self.detect_constructors(&module.dir, go_mod.module())?,
            Some(Ok(module)) => {
                let located;
                (go_mod, located) = self.read_source(&module.dir)?;
                located
            }
            Some(Err(error)) if !go_mod_given => {
                return Err(error
                    .hint("give a Git clone of that version with `--source DIR`, or its go.mod with `--go-mod FILE`"));
            }
            None if !go_mod_given => return Err(self.project.not_located()),
            _ if constructors_stated || !stored.constructors.is_empty() => Located { commit: None, ..stored },
            _ => Located { constructors: constructor::guess(&go_mod), assumed: true, ..Located::default() },
        };
        (located.version, located.location) = (version, Some(location).filter(|location| location != go_mod.module()));
        self.forget_checkout()?;
        Ok(located)
    }

    /// Where Go downloads `module` from. The registry has every provider at `github.com/NAMESPACE/terraform-provider-TYPE`.
    fn location(&self, module: &str, stored: Option<&str>) -> String {
        let config = &self.project.config;
        let address = &config.upstream.address;
        match config.linked.module.as_deref().or(stored) {
            Some(location) => location.to_owned(),
            None if resolve::is_bare(module) => resolve::location_in(
                &format!("github.com/{}/terraform-provider-{}", address.namespace, address.name),
                module,
            ),
            None => module.to_owned(),
        }
    }

    /// The Git tag that the provider's version has by convention.
    fn tag(&self) -> Option<Version> {
        Version::typed(&self.project.config.upstream.version.as_ref()?.to_string()).ok()
    }

    fn forget_checkout(&mut self) -> Result<()> {
        remove_key(self.project, "linked", "path")
    }
}

/// `to` as seen from `from`, with `/` between folders. `from` need not exist.
fn relative(from: &Path, to: &Path) -> Result<String> {
    let (from_root, to_root) = (resolved(from)?, resolved(to)?);
    let shared = from_root.components().zip(to_root.components()).take_while(|(a, b)| a == b).count();
    let up = from_root.components().skip(shared).map(|_| Some(".."));
    let parts: Option<Vec<&str>> =
        up.chain(to_root.components().skip(shared).map(|part| part.as_os_str().to_str())).collect();
    parts.filter(|parts| shared > 0 && !parts.is_empty()).map(|parts| parts.join("/")).ok_or_else(|| {
        Error::new("a go.mod cannot name this folder from the project")
            .at(to.display())
            .hint("move the checkout into the project, or beside it")
    })
}

/// The absolute path without links, as far as it exists.
fn resolved(path: &Path) -> Result<PathBuf> {
    let mut real = PathBuf::new();
    for part in std::path::absolute(path).map_err(|error| Error::io("resolve", path, &error))?.components() {
        match part {
            Component::ParentDir => drop(real.pop()),
            Component::Normal(name) => real = fs::canonicalize(real.join(name)).unwrap_or_else(|_| real.join(name)),
            _ => real.push(part),
        }
    }
    Ok(real)
}
