//! The folder of the Pulumi project: a new one that gets a program, or the user's own.

use std::fs;
use std::path::{self, Component, Path, PathBuf};

use regex::Regex;

use crate::error::{Error, Result};
use crate::text::{MIB, Source};

/// Pulumi's limit.
const MAX_NAME: usize = 100;

/// What a project file says.
pub struct ProjectFile {
    pub name: String,
    pub is_yaml: bool,
}

impl ProjectFile {
    pub fn read(dir: &Path) -> Result<Self> {
        let path =
            ["Pulumi.yaml", "Pulumi.yml"].iter().map(|name| dir.join(name)).find(|path| path.exists()).ok_or_else(
                || {
                    Error::new("the folder has no Pulumi.yaml").at(dir.display()).hint(
                        "with `--names`, `--out` is the folder of your program; without, a program is written there",
                    )
                },
            )?;
        let source = Source::read(&path, 64 * MIB)?;
        let find = |pattern| Regex::new(pattern).expect("the pattern is valid").captures(&source.text);
        let name = find(r#"(?m)^["']?name["']?\s*:\s*["']?([\w.-]+)"#).ok_or_else(|| {
            Error::new("the project has no name").at(&source.name).hint("add a line such as `name: infra`")
        })?;
        let is_yaml = find(r#"(?m)^runtime\s*:\s*(\{?\s*name\s*:\s*)?["']?yaml\b"#).is_some();
        Ok(Self { name: name[1].to_owned(), is_yaml })
    }
}

/// The name of a new project, from its folder. It is not that of a package, whose config it would then share.
pub fn project_name<'a>(dir: &Path, mut packages: impl Iterator<Item = &'a str>) -> String {
    let folder = resolved(dir).file_name().unwrap_or_default().to_string_lossy().into_owned();
    let words: Vec<_> =
        folder.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter(|it| !it.is_empty()).collect();
    match words.join("-").chars().take(MAX_NAME).collect::<String>() {
        name if name.is_empty() => "infra".to_owned(),
        name if name == "pulumi" || packages.any(|package| package == name) => name + "-infra",
        name => name,
    }
}

/// An absolute path with no links, of which the end need not exist.
fn resolved(path: &Path) -> PathBuf {
    let path = path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let through = |start: &Path| Some(start.canonicalize().ok()?.join(path.strip_prefix(start).ok()?));
    path.ancestors().find_map(through).unwrap_or(path.clone()).components().collect()
}

/// The way from one folder to another, with `/` between its parts. It starts with a dot, or else at a drive.
pub fn relative(from: &Path, to: &Path) -> String {
    let (from, to) = (resolved(from), resolved(to));
    let shared = from.components().zip(to.components()).take_while(|(a, b)| a == b).count();
    if shared == 0 {
        return to.to_string_lossy().trim_start_matches(r"\\?\").replace('\\', "/");
    }
    let up = from.components().skip(shared).map(|_| Component::ParentDir);
    let start = (from.components().count() == shared).then_some(Component::CurDir);
    let parts = start.into_iter().chain(up).chain(to.components().skip(shared));
    parts.map(|part| part.as_os_str().to_string_lossy()).collect::<Vec<_>>().join("/")
}

/// Files and folders that are removed again unless the run succeeds.
#[derive(Default)]
pub struct Written {
    files: Vec<PathBuf>,
    folders: Vec<PathBuf>,
}

impl Written {
    pub fn write(&mut self, path: PathBuf, text: &str) -> Result<()> {
        let folder = path.parent().unwrap_or(Path::new(""));
        let missing = folder.ancestors().take_while(|it| !it.as_os_str().is_empty() && !it.exists());
        self.folders.splice(..0, missing.map(Path::to_owned));
        self.expect(path.clone());
        fs::create_dir_all(folder).and_then(|()| fs::write(&path, text)).map_err(|error| {
            Error::io("write", &path, &error).hint("check the folder's permissions and the free space")
        })
    }

    /// Notes a file that another program is about to write, unless it is there already.
    pub fn expect(&mut self, path: PathBuf) {
        self.files.extend((!path.exists()).then_some(path));
    }

    pub fn keep(&mut self) {
        self.files.clear();
        self.folders.clear();
    }
}

impl Drop for Written {
    fn drop(&mut self) {
        // The error that led here is the one to report.
        self.files.iter().for_each(|file| _ = fs::remove_file(file));
        self.folders.iter().for_each(|folder| _ = fs::remove_dir(folder));
    }
}
