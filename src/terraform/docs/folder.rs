//! Finds a provider's pages in either of the registry's layouts.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use rayon::prelude::*;
use regex::Regex;

use super::{Docs, Page, borrowed, page, shared, variables};
use crate::error::{Error, Result};
use crate::terraform::{Named, Provider, Schema};
use crate::text::{MIB, Source};

const MAX_PAGE_BYTES: u64 = 8 * MIB;
/// A page is searched for this many of the names that start with its own, and shared by this many of them.
const MAX_LONGER_NAMES: usize = 64;
const MAX_SHARING: usize = 8;
static DECLARATION: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"(?m)^(?:resource|data) +"([a-z0-9_]+)""#).expect("a valid pattern"));
const RESOURCES: [&str; 2] = ["resources", "r"];
const DATA_SOURCES: [&str; 2] = ["data-sources", "d"];

/// Reads the docs in `dir`, which is a checkout or its docs folder. `None` if it has none.
///
/// A page that cannot be read is left out, and its error is added to `skipped`.
pub fn read(dir: &Path, provider: &Provider, skipped: &mut Vec<Error>) -> Result<Option<Docs>> {
    let holds_pages = |root: &PathBuf| RESOURCES.iter().chain(&DATA_SOURCES).any(|name| root.join(name).is_dir());
    let roots: Vec<_> = ["docs", "website/docs", ""].iter().map(|root| dir.join(root)).filter(holds_pages).collect();
    if roots.is_empty() {
        return Ok(None);
    }
    let files = |folders: &[&str]| {
        let folders = roots.iter().flat_map(|root| folders.iter().map(|folder| root.join(folder)));
        folders.map(|folder| markdown_files(&folder)).collect::<Result<Vec<_>>>().map(|files| files.concat())
    };
    let index = files(&[""])?.into_iter().find(|path| stem(path) == "index");
    let index = index.and_then(|path| text(&path).map_err(|error| skipped.push(error)).ok()).unwrap_or_default();
    let mut docs = Docs {
        index: page::parse(&index, &provider.config.block),
        resources: pages(&files(&RESOURCES)?, &provider.resources, skipped),
        data_sources: pages(&files(&DATA_SOURCES)?, &provider.data_sources, skipped),
        variables: BTreeMap::new(),
    };
    docs.variables = variables::of_settings(&index, &docs.index, &provider.config.block);
    // The provider's own examples are settings in Terraform's syntax, and its other sections are about those.
    docs.index.sections.clear();
    borrowed::add(&mut docs, provider);
    Ok(Some(docs))
}

/// How a page is known to be about a resource, the surest way first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Claim {
    /// The name of its file, which mostly lacks the provider's prefix.
    File,
    Title,
    /// The name of its file starts that of the resource, which it mentions and which has no file.
    Shared,
    /// Its example declares a resource that has no file, and whose name is nearly that of the page's.
    Example,
}

fn pages(files: &[PathBuf], schemas: &Named<Schema>, skipped: &mut Vec<Error>) -> BTreeMap<String, Page> {
    let short_names = schemas.names().filter_map(|name| Some((name.split_once('_')?.1, name)));
    let by_stem: BTreeMap<_, _> = short_names.chain(schemas.names().map(|name| (name, name))).collect();
    let with_file: HashSet<_> = files.iter().filter_map(|path| by_stem.get(stem(path)).copied()).collect();
    let parse = |path: &PathBuf| {
        let text = text(path)?;
        let by_title = || {
            let title = page::title(&text)?;
            title.split([' ', ':', '`']).find(|word| schemas.get(word).is_some()).map(str::to_owned)
        };
        let by_file = by_stem.get(stem(path)).map(|&name| (Claim::File, name.to_owned()));
        if let Some((claim, name)) = by_file.or_else(|| Some((Claim::Title, by_title()?))) {
            return Ok(Vec::from_iter(schemas.get(&name).map(|it| (claim, page::parse(&text, &it.block), name))));
        }
        let start = format!("{}_", stem(path));
        let longer = by_stem.range(start.as_str()..).take_while(|(stem, _)| stem.starts_with(&start));
        let longer = longer.map(|(_, &name)| name).take(MAX_LONGER_NAMES).filter(|name| !with_file.contains(name));
        let names: Vec<_> = longer.filter(|name| shared::mentions(&text, name)).take(MAX_SHARING).collect();
        let part = |&name: &&str| {
            Some((Claim::Shared, page::parse_shared(&text, &schemas.get(name)?.block, name, &names), name.to_owned()))
        };
        if !names.is_empty() {
            return Ok(names.iter().filter_map(part).collect());
        }
        let mut declared = DECLARATION.captures_iter(&text).map(|found| found[1].to_owned());
        let name = declared.find(|name| !with_file.contains(name.as_str()) && is_nearly(name, stem(path)));
        let page = |name: String| Some((Claim::Example, page::parse(&text, &schemas.get(&name)?.block), name));
        Ok(Vec::from_iter(name.and_then(page)))
    };
    let parsed: Vec<Result<_>> = files.par_iter().map(parse).collect();
    let mut found: Vec<_> =
        parsed.into_iter().filter_map(|pages| pages.map_err(|error| skipped.push(error)).ok()).flatten().collect();
    found.sort_by(|(a, ..), (b, ..)| a.cmp(b));
    let mut pages = BTreeMap::new();
    for (_, page, name) in found {
        pages.entry(name).or_insert(page);
    }
    pages
}

/// Whether the name, without the provider's prefix, is the stem but for one word inside either.
fn is_nearly(name: &str, stem: &str) -> bool {
    let mut both: [Vec<_>; 2] = [name.split('_').skip(1).collect(), stem.split('_').collect()];
    both.sort_by_key(Vec::len);
    let [short, long] = both;
    let same = short.iter().zip(&long).take_while(|(a, b)| a == b).count();
    long.len() == short.len() + 1 && (1..short.len()).contains(&same) && short[same..] == long[same + 1..]
}

fn markdown_files(folder: &Path) -> Result<Vec<PathBuf>> {
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let paths = fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<_> = paths.map_err(|error| Error::io("list", folder, &error))?;
    paths
        .retain(|path| path.is_file() && path.extension().is_some_and(|suffix| suffix == "md" || suffix == "markdown"));
    paths.sort();
    Ok(paths)
}

/// `vpc` of `vpc.html.markdown`.
fn stem(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()?.split('.').next()).unwrap_or_default()
}

fn text(path: &Path) -> Result<String> {
    Ok(Source::read(path, MAX_PAGE_BYTES)?.with_lf().text)
}
