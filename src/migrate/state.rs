//! Reads the state of Terraform or OpenTofu. It holds secrets, so no message quotes a value.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use ahash::{HashMap, HashSet};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::error::Category;
use serde_json::value::RawValue;

use super::address::{self, Keyed, ProviderBlock};
use crate::error::{Error, Result};
use crate::text::{MIB, Source};

const MAX_BYTES: u64 = 512 * MIB;
/// The format of every Terraform since 0.12, and of OpenTofu.
const FORMAT: u64 = 4;
const PULL: &str = "pass the state itself: `terraform state pull | tfbridge migrate - ...`";

#[derive(Default)]
pub struct State<'a> {
    pub blocks: Vec<Block>,
    /// Those that are managed and current.
    pub instances: Vec<Instance<'a>>,
    pub providers: Vec<ProviderBlock>,
    pub outputs: BTreeMap<String, Output<'a>>,
    /// Addresses, as are `deposed`.
    pub data_sources: Vec<String>,
    pub deposed: Vec<String>,
}

/// A `resource` block, which has instances in every instance of its module.
pub struct Block {
    /// With no keys, as dependencies name it.
    pub address: String,
    pub type_name: String,
}

pub struct Instance<'a> {
    pub address: String,
    pub block: usize,
    pub provider: usize,
    pub module: Vec<Keyed>,
    pub own: Keyed,
    pub attributes: &'a RawValue,
    pub object: Object<'a>,
}

#[derive(Deserialize)]
pub struct Output<'a> {
    #[serde(borrow)]
    pub value: &'a RawValue,
    #[serde(default)]
    pub sensitive: bool,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Object<'a> {
    index_key: Option<Key>,
    /// OpenTofu has it here for a provider with `for_each`.
    provider: Option<String>,
    deposed: Option<String>,
    status: Option<String>,
    pub schema_version: u64,
    #[serde(borrow)]
    attributes: Option<&'a RawValue>,
    #[serde(borrow)]
    pub sensitive_attributes: Option<&'a RawValue>,
    pub private: Option<String>,
    #[serde(borrow)]
    pub identity: Option<&'a RawValue>,
    pub identity_schema_version: u64,
    /// Every block that it depends on, also through others.
    #[serde(alias = "depends_on")]
    pub dependencies: Vec<String>,
    pub create_before_destroy: bool,
}

impl Object<'_> {
    pub fn is_tainted(&self) -> bool {
        self.status.as_deref() == Some("tainted")
    }
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Key {
    Index(u64),
    Text(String),
}

#[derive(Deserialize)]
struct Document<'a> {
    #[serde(default, borrow)]
    resources: Vec<Resource<'a>>,
    #[serde(default, borrow)]
    outputs: BTreeMap<String, Output<'a>>,
}

#[derive(Deserialize)]
struct Resource<'a> {
    #[serde(default)]
    module: String,
    mode: String,
    #[serde(rename = "type")]
    type_name: String,
    name: String,
    provider: Option<String>,
    #[serde(default, borrow)]
    instances: Vec<Object<'a>>,
}

/// Reads a file, or standard input for `-`.
pub fn read(path: &Path) -> Result<Source> {
    Source::read(path, MAX_BYTES).map_err(|error| {
        let mut start = [0; 4];
        if path.is_file()
            && File::open(path).and_then(|mut it| it.read_exact(&mut start)).is_ok()
            && &start == b"PK\x03\x04"
        {
            Error::new("this is a plan file, or another zip archive, and not a state").at(path.display()).hint(PULL)
        } else if path == Path::new("-") {
            error.hint(format!("a plan file will not do; {PULL}"))
        } else {
            error
        }
    })
}

pub fn parse(source: &Source) -> Result<State<'_>> {
    check_kind(source)?;
    let document: Document = serde_json::from_str(&source.text).map_err(|error| malformed(source, &error))?;
    let mut reader = Reader::default();
    reader.state.outputs = document.outputs;
    for resource in document.resources {
        reader.add(resource).map_err(|error| error.at(&source.name))?;
    }
    let mut seen = HashSet::default();
    if let Some(twice) = reader.state.instances.iter().find(|instance| !seen.insert(&instance.address)) {
        return Err(Error::new(format!("the state has `{}` twice", twice.address)).at(&source.name).hint(PULL));
    }
    Ok(reader.state)
}

/// Tells apart the other files of Terraform's that get taken for a state.
fn check_kind(source: &Source) -> Result<()> {
    #[derive(Deserialize)]
    struct Signs {
        version: Option<u64>,
        encrypted_data: Option<IgnoredAny>,
        planned_values: Option<IgnoredAny>,
        format_version: Option<IgnoredAny>,
        backend: Option<IgnoredAny>,
        deployment: Option<IgnoredAny>,
    }
    let refuse = |cause: &str, hint: &str| Err(Error::new(cause).at(&source.name).hint(hint));
    match source.text.trim_start().chars().next() {
        None => {
            let hint =
                "`terraform state pull` prints nothing where there is no state: check the folder and the workspace";
            return refuse("the state is empty", hint);
        }
        Some('{') => {}
        Some(_) => return refuse("this is not a Terraform state, which is a JSON object", PULL),
    }
    match serde_json::from_str(&source.text).map_err(|error| malformed(source, &error))? {
        Signs { encrypted_data: Some(_), .. } => refuse(
            "the state is encrypted by OpenTofu",
            "have OpenTofu decrypt it: `tofu state pull | tfbridge migrate - ...`",
        ),
        Signs { planned_values: Some(_), .. } => refuse("this is a plan, and not a state", PULL),
        Signs { format_version: Some(_), .. } => {
            refuse("this is what a command with `-json` prints, such as `terraform show`, and not a whole state", PULL)
        }
        Signs { deployment: Some(_), .. } => refuse("this is a Pulumi stack, and not a Terraform state", PULL),
        Signs { version: Some(FORMAT), .. } => Ok(()),
        Signs { backend: Some(_), .. } => refuse("this file has only the settings of the state's backend", PULL),
        Signs { version: Some(version), .. } if version < FORMAT => refuse(
            &format!("the state has the old format {version}, of Terraform 0.11 or earlier"),
            "run `terraform apply` with Terraform 0.12 or later, which rewrites it",
        ),
        Signs { version: Some(version), .. } => refuse(
            &format!("the state has format {version}, and tfbridge {} reads format {FORMAT}", crate::VERSION),
            "upgrade tfbridge",
        ),
        Signs { version: None, .. } => refuse("this is not a Terraform state: it has no `version`", PULL),
    }
}

fn malformed(source: &Source, error: &serde_json::Error) -> Error {
    let message = crate::json::message(error);
    let cause = match error.classify() {
        Category::Eof => "the state is cut short".to_owned(),
        Category::Io | Category::Syntax => format!("the state is not valid JSON: {message}"),
        Category::Data if message.starts_with("missing field") => format!("the state is damaged: {message}"),
        // The parser would quote the value.
        Category::Data => "the state is damaged: this value has no place here".to_owned(),
    };
    Error::new(cause)
        .at(format!("{}:{}:{}", source.name, error.line(), error.column()))
        .hint("get it again with `terraform state pull`")
}

#[derive(Default)]
struct Reader<'a> {
    state: State<'a>,
    /// Indexes into the state's lists, by address.
    blocks: HashMap<String, usize>,
    providers: HashMap<String, usize>,
}

impl<'a> Reader<'a> {
    fn add(&mut self, resource: Resource<'a>) -> Result<()> {
        let Resource { module: module_text, mode, type_name, name, provider, instances } = resource;
        let Some((module, "")) = address::modules(&module_text) else {
            return Err(Error::new(format!("`{module_text}` is not the address of a module")).hint(PULL));
        };
        let dot = if module.is_empty() { "" } else { "." };
        match mode.as_str() {
            "managed" => {}
            "data" => {
                self.state.data_sources.push(format!("{module_text}{dot}data.{type_name}.{name}"));
                return Ok(());
            }
            _ => return Err(Error::new(format!("`{type_name}.{name}` has the unknown mode `{mode}`")).hint(PULL)),
        }
        let calls: String = module.iter().flat_map(|call| ["module.", &call.name, "."]).collect();
        let block = *self.blocks.entry(format!("{calls}{type_name}.{name}")).or_insert_with_key(|address| {
            self.state.blocks.push(Block { address: address.clone(), type_name: type_name.clone() });
            self.state.blocks.len() - 1
        });
        for object in instances {
            let key = object.index_key.as_ref().map(|key| match key {
                Key::Index(index) => index.to_string(),
                Key::Text(text) => address::quoted(text),
            });
            let brackets = key.as_ref().map(|key| format!("[{key}]")).unwrap_or_default();
            let address = format!("{module_text}{dot}{type_name}.{name}{brackets}");
            if object.deposed.as_ref().is_some_and(|key| !key.is_empty()) {
                self.state.deposed.push(address);
                continue;
            }
            let attributes = object.attributes.filter(|it| it.get().starts_with('{')).ok_or_else(|| {
                Error::new(format!("`{address}` has no attributes in the format of Terraform 0.12 and later"))
                    .hint("run `terraform apply -refresh-only`, which rewrites them")
            })?;
            let provider =
                self.provider(object.provider.as_deref().or(provider.as_deref()).unwrap_or_default(), &address)?;
            let (module, own) = (module.clone(), Keyed { name: name.clone(), key });
            self.state.instances.push(Instance { address, block, provider, module, own, attributes, object });
        }
        Ok(())
    }

    fn provider(&mut self, text: &str, of: &str) -> Result<usize> {
        if !self.providers.contains_key(text) {
            let unreadable = || Error::new(format!("`{of}` has `{text}` for the address of its provider")).hint(PULL);
            self.state.providers.push(ProviderBlock::parse(text).ok_or_else(unreadable)?);
            self.providers.insert(text.to_owned(), self.state.providers.len() - 1);
        }
        Ok(self.providers[text])
    }
}
