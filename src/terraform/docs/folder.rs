//! Finds a provider's pages in either of the registry's layouts.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::{Docs, Page, page};
use crate::error::{Error, Result};
use crate::terraform::{Named, Provider, Schema};
use crate::text::{MIB, Source};

const MAX_PAGE_BYTES: u64 = 8 * MIB;
const RESOURCES: [&str; 2] = ["resources", "r"];
const DATA_SOURCES: [&str; 2] = ["data-sources", "d"];

/// Reads the docs in `dir`, which is a checkout or its docs folder. `None` if it has none.
pub fn read(dir: &Path, provider: &Provider) -> Result<Option<Docs>> {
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
    Ok(Some(Docs {
        index: index
            .map(|path| text(&path))
            .transpose()?
            .map(|text| page::parse(&text, &provider.config.block))
            .unwrap_or_default(),
        resources: pages(&files(&RESOURCES)?, &provider.resources)?,
        data_sources: pages(&files(&DATA_SOURCES)?, &provider.data_sources)?,
    }))
}

/// A page belongs to the name of its file, which mostly lacks the provider's prefix, or else to the name in its title.
fn pages(files: &[PathBuf], schemas: &Named<Schema>) -> Result<BTreeMap<String, Page>> {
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
    let mut found: Vec<_> = files.par_iter().map(parse).collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
    found.sort_by_key(|(named_by_file, ..)| !named_by_file);
    let mut pages = BTreeMap::new();
    for (_, page, name) in found {
        pages.entry(name).or_insert(page);
    }
    Ok(pages)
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
