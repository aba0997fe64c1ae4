//! The comments above and beside a block or an attribute.

use std::sync::LazyLock;

use hcl_edit::Decorate;
use regex::Regex;

/// A line of HCL that was commented out.
static CODE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"^(?:[\w-]+ *= *\S|[\w-]+(?: +"[^"]*")* *\{$|[\]}],?$|\.\.\.$)"#).expect("a valid pattern")
});

/// Their lines, without marks. Nothing if they hold code, which would stay in Terraform's language.
pub fn of(item: &impl Decorate) -> Vec<String> {
    let decor = item.decor();
    let lines = [decor.prefix(), decor.suffix()].into_iter().flatten().flat_map(|text| text.lines());
    let lines = lines.map(|line| line.trim().trim_end_matches("*/").trim_start_matches(['#', '/', '*']).trim());
    let lines: Vec<_> = lines.filter(|line| !line.is_empty()).map(str::to_owned).collect();
    if lines.iter().any(|line| CODE.is_match(line)) { Vec::new() } else { lines }
}
