//! The count of upstream's examples that are converted, and the list of those that are not.

use std::fmt::Write;

use crate::model::{Package, Parent};
use crate::plan::PlannedFile;

pub const EXAMPLES: &str = ".tfbridge/examples.txt";

/// How many of upstream's examples are converted, as a sentence without its full stop. None if there are none.
pub fn example_count(package: &Package) -> Option<String> {
    let all = || package.pages().flat_map(|page| package.examples(page));
    let (converted, count) = (all().flatten().count(), all().count());
    let partly = package.pages().flat_map(|page| package.omissions(page)).filter(|it| !it.is_empty()).count();
    let partly = if partly == 0 { String::new() } else { format!(", {partly} of them without a supporting block") };
    (count > 0).then(|| format!("{converted} of upstream's {count} examples are converted{partly}"))
}

pub fn file(package: &Package) -> Option<PlannedFile<'_>> {
    let mut text = example_count(package)? + ".\n";
    for page in package.pages() {
        let (prefix, entity) = match page {
            Parent::Resource(at) => ("", &package.resources[at].upstream),
            Parent::Function(at) => ("data.", &package.functions[at].upstream),
            Parent::Config | Parent::Provider | Parent::Type(_) => continue,
        };
        for (at, (example, omissions)) in package.examples(page).iter().zip(package.omissions(page)).enumerate() {
            let partly = omissions.iter().map(|it| format!("is shown without `{}`, which {}", it.address, it.reason));
            for remark in partly.chain(example.as_ref().err().cloned()) {
                let line = format!("Example {} of `{prefix}{}` {remark}.", at + 1, entity.terraform_name);
                let _ = writeln!(text, "{}", line.replace(char::is_control, " "));
            }
        }
    }
    Some(PlannedFile::generated(EXAMPLES, move || Ok(text.clone().into_bytes())))
}
