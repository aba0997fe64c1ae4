//! A folder that Go takes as a module proxy.

use std::collections::BTreeMap;
use std::path::Path;

use crate::write;

/// Publishes files named `MODULE@VERSION/PATH`, and returns the proxy's URL.
pub fn publish(folder: &Path, files: &[(String, String)]) -> String {
    let mut releases: BTreeMap<(&str, &str), Vec<&(String, String)>> = BTreeMap::new();
    for file in files {
        let (module, rest) = file.0.split_once('@').unwrap();
        releases.entry((module, rest.split('/').next().unwrap())).or_default().push(file);
    }
    for ((module, version), files) in &releases {
        let at = |name: String| folder.join(module).join("@v").join(name);
        let go_mod = files.iter().find(|(name, _)| *name == format!("{module}@{version}/go.mod"));
        write(at(format!("{version}.mod")), go_mod.map_or(format!("module {module}\n"), |(_, text)| text.clone()));
        write(at(format!("{version}.info")), format!(r#"{{"Version":"{version}"}}"#));
        write(at(format!("{version}.zip")), zip(files));
        let versions: Vec<&str> =
            releases.keys().filter(|(other, _)| other == module).map(|(_, version)| *version).collect();
        write(at("list".to_owned()), versions.join("\n"));
    }
    format!("file://{}", folder.display())
}

/// A zip archive without compression.
fn zip(files: &[&(String, String)]) -> Vec<u8> {
    let (mut body, mut index) = (Vec::new(), Vec::new());
    let long = |number: usize| u32::try_from(number).unwrap().to_le_bytes();
    let short = |number: usize| u16::try_from(number).unwrap().to_le_bytes();
    for (name, text) in files {
        let mut crc = flate2::Crc::new();
        crc.update(text.as_bytes());
        let header = [
            &short(10)[..],
            &[0; 8],
            &crc.sum().to_le_bytes(),
            &long(text.len()),
            &long(text.len()),
            &short(name.len()),
            &[0; 2],
        ]
        .concat();
        index.extend([b"PK\x01\x02\x0a\x00", &header[..], &[0; 10], &long(body.len()), name.as_bytes()].concat());
        body.extend([b"PK\x03\x04", &header[..], name.as_bytes(), text.as_bytes()].concat());
    }
    let count = short(files.len());
    [&body[..], &index, b"PK\x05\x06", &[0; 4], &count, &count, &long(index.len()), &long(body.len()), &[0; 2]].concat()
}
