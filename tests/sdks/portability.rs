//! A repo can be checked out and built on Windows and macOS as it is on Linux.

use std::collections::HashMap;

use crate::corpus;
use crate::repo::Repo;

/// Leaves 60 of Windows' 260 characters for the folder of the checkout.
const MAX_PATH: usize = 200;

/// Go builds a file whose name ends in `_` and one of these only for tests, or for that system or processor.
const GO_SUFFIXES: &str = "test aix android darwin dragonfly freebsd hurd illumos ios js linux nacl netbsd openbsd \
    plan9 solaris wasip1 windows zos 386 amd64 amd64p32 arm armbe arm64 arm64be loong64 mips mipsle mips64 mips64le \
    mips64p32 mips64p32le ppc ppc64 ppc64le riscv riscv64 s390 s390x sparc sparc64 wasm";

fn faults(paths: &[String]) -> Vec<String> {
    let mut faults = Vec::new();
    let mut spellings = HashMap::new();
    for path in paths {
        let prefixes = path.match_indices('/').map(|(at, _)| &path[..at]).chain([path.as_str()]);
        for prefix in prefixes {
            let first = *spellings.entry(prefix.to_lowercase()).or_insert(prefix);
            if first != prefix {
                faults.push(format!("{first} and {prefix} differ only in case"));
            }
        }
        // A Java file is named as its class, which programs use, so only the name of the file has a limit there.
        let is_too_long = match path.rsplit('/').next().unwrap().strip_suffix(".java") {
            Some(class) => format!("{class}$Builder.class").len() > 255,
            None => path.len() > MAX_PATH,
        };
        if is_too_long {
            faults.push(format!("{path} is too long"));
        }
        if path.split('/').any(is_special_to_windows) {
            faults.push(format!("{path} is special to Windows"));
        }
        if path.strip_prefix("sdk/").and_then(|path| path.strip_suffix(".go")).is_some_and(is_special_to_go) {
            faults.push(format!("{path} is special to Go"));
        }
    }
    faults
}

fn is_special_to_windows(name: &str) -> bool {
    let stem = name.split('.').next().unwrap().to_lowercase();
    let numbered = |device| stem.strip_prefix(device).is_some_and(|n| n.len() == 1 && n.parse::<u8>().is_ok());
    ["con", "prn", "aux", "nul"].contains(&stem.as_str())
        || numbered("com")
        || numbered("lpt")
        || name.ends_with(['.', ' '])
        || name.contains(|c: char| c.is_control() || r#"<>:"\|?*"#.contains(c))
}

fn is_special_to_go(path: &str) -> bool {
    path.split('/').any(|name| name.starts_with(['_', '.']) || ["testdata", "vendor"].contains(&name))
        || path.rsplit_once('_').is_some_and(|(_, last)| GO_SUFFIXES.split_whitespace().any(|suffix| suffix == last))
}

pub fn assert_portable(repo: &Repo) {
    assert_eq!(faults(&repo.paths()), [""; 0], "in {}", repo.label);
}

#[test]
fn each_kind_of_fault_is_found() {
    let long = "x".repeat(MAX_PATH + 1);
    for path in ["sdk/Go/b.go", "sdk/nodejs/aux.ts", "sdk/go/load_test.go", "sdk/go/_a.go", "a:b", &long] {
        assert_eq!(faults(&["sdk/go/a.go".to_owned(), path.to_owned()]).len(), 1, "{path}");
    }
}

#[test]
fn awkward_inputs_give_portable_paths() {
    [corpus::shop(), corpus::awkward()].iter().for_each(assert_portable);
}

mod extended {
    use super::*;

    #[test]
    #[ignore = "scaffolds the largest providers"]
    fn largest_providers_give_portable_paths() {
        let releases = ["aws-6.46.0", "azurerm-4.74.0", "google-7.33.0", "oci-8.3.0"];
        releases.into_iter().map(corpus::released).for_each(|repo| assert_portable(&repo));
    }
}

mod reference {
    use super::*;

    #[test]
    #[ignore = "needs the reference data"]
    fn invented_inputs_give_portable_paths() {
        [corpus::invented("made"), corpus::invented("reports")].concat().iter().for_each(assert_portable);
    }
}
