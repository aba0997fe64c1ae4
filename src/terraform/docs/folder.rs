//! Finds a provider's pages in either of the registry's layouts.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::{Docs, Page, borrowed, page, variables};
use crate::error::{Error, Result};
use crate::terraform::{Named, Provider, Schema};
use crate::text::{MIB, Source};

const MAX_PAGE_BYTES: u64 = 8 * MIB;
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

/// A page belongs to the name of its file, which mostly lacks the provider's prefix, or else to the name in its title.
fn pages(files: &[PathBuf], schemas: &Named<Schema>, skipped: &mut Vec<Error>) -> BTreeMap<String, Page> {
    let short_names = schemas.names().filter_map(|name| Some((name.split_once('_')?.1, name)));
    let by_stem: HashMap<_, _> = short_names.chain(schemas.names().map(|name| (name, name))).collect();
    let parse = |path: &PathBuf| {
        let text = text(path)?;
        let by_file = by_stem.get(stem(path)).map(|&name| name.to_owned());
        let named_by_file = by_file.is_some();
        let name = by_file.or_else(|| {
            let title = page::title(&text)?;
            title.split([' ', ':', '`']).find(|word| schemas.get(word).is_some()).map(str::to_owned)
        });
        Ok(name.and_then(|name| Some((named_by_file, page::parse(&text, &schemas.get(&name)?.block), name))))
    };
    let parsed: Vec<Result<_>> = files.par_iter().map(parse).collect();
    let mut found: Vec<_> =
        parsed.into_iter().filter_map(|page| page.map_err(|error| skipped.push(error)).ok()?).collect();
    found.sort_by_key(|(named_by_file, ..)| !named_by_file);
    let mut pages = BTreeMap::new();
    for (_, page, name) in found {
        pages.entry(name).or_insert(page);
    }
    pages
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
