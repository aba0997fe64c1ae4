//! A provider's executable that is in no registry.

use std::env::consts::EXE_SUFFIX;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use semver::Version;
use sha2::{Digest, Sha256};

use crate::error::{Error, Result};
use crate::terraform::{Address, Query, parse_version};

const PREFIX: &str = "terraform-provider-";

/// The entry for the lock.
pub fn checksum(path: &Path) -> Result<String> {
    let digest = || -> io::Result<String> {
        if !fs::metadata(path)?.is_file() {
            return Err(io::Error::other("it is not a file"));
        }
        let mut file = BufReader::new(File::open(path)?);
        let mut hash = Sha256::new();
        while let chunk @ [_, ..] = file.fill_buf()? {
            hash.update(chunk);
            let length = chunk.len();
            file.consume(length);
        }
        Ok(hash.finalize().iter().map(|byte| format!("{byte:02x}")).collect())
    };
    match digest() {
        Ok(hex) => Ok(format!("sha256:{hex}")),
        Err(error) => Err(Error::io("read", path, &error).hint("give the path of the provider's executable")),
    }
}

/// The parts of a name such as `terraform-provider-orch_v1.2.0_x5.exe`: the type, the version, and so on.
fn name_parts(path: &Path) -> impl Iterator<Item = &str> {
    let name = path.file_name().and_then(|name| name.to_str()).unwrap_or_default();
    name.trim_end_matches(".exe").strip_prefix(PREFIX).into_iter().flat_map(|rest| rest.split('_'))
}

/// Whether a file has the name of a provider's executable.
pub(super) fn is_named_so(path: &Path) -> bool {
    name_parts(path).next().is_some()
}

/// The version that an executable's file name gives, if any.
pub fn named_version(path: &Path) -> Option<Version> {
    parse_version(name_parts(path).nth(1)?).ok()
}

pub(super) fn address(path: &Path, query: Option<&Query>) -> Result<Address> {
    let named = || name_parts(path).next()?.parse::<Query>().ok();
    let query = query.cloned().or_else(named).ok_or_else(|| {
        Error::new(format!("the file is not named `{PREFIX}TYPE`, so it does not say which provider it is"))
            .at(path.display())
            .hint("give an address too, such as `localhost/acme/orch@1.0.0`")
    })?;
    // Terraform's defaults would credit the provider to HashiCorp.
    Ok(match query.namespace {
        Some(_) => query.address(),
        None => Address { host: "localhost".to_owned(), namespace: "local".to_owned(), name: query.name },
    })
}

/// Makes `mirror` an unpacked mirror that holds a copy of the executable.
pub(super) fn place(path: &Path, mirror: &Path, address: &Address, version: &Version, platform: &str) -> Result<()> {
    let package = mirror.join(address.to_string()).join(version.to_string()).join(platform);
    let copy = package.join(format!("{PREFIX}{}{EXE_SUFFIX}", address.name));
    let place = || -> io::Result<()> {
        fs::create_dir_all(&package)?;
        fs::copy(path, &copy)?;
        // A download or an unzipped file has often lost its mode.
        #[cfg(unix)]
        fs::set_permissions(&copy, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
        Ok(())
    };
    place().map_err(|error| Error::io("write", &copy, &error))
}
