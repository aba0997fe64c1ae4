//! What a user has to know about a resource that was moved.

use serde::Serialize;

use super::estate::Member;
use super::exchange::Converted;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    Tainted,
    Changes,
    Refused,
    Ignored,
    SecretId,
    CreateBeforeDestroy,
    Timeouts,
    NotPlanned,
}

#[derive(Serialize)]
pub struct Finding {
    pub kind: Kind,
    pub address: String,
    /// It does not name the resource, so that many can share one.
    pub message: String,
}

impl Finding {
    /// The same as a sentence above the resource in the program.
    pub fn comment(&self) -> String {
        format!("{}.", crate::model::upper_first(&self.message.replace('\n', " ")))
    }
}

pub fn of(member: &Member, converted: &Converted) -> Vec<Finding> {
    let object = &member.instance.object;
    let quoted = |names: &[String]| names.iter().map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ");
    let mut findings = Vec::new();
    let mut add = |kind, message: &str| {
        findings.push(Finding { kind, address: member.instance.address.clone(), message: message.to_owned() });
    };
    if object.is_tainted() {
        add(
            Kind::Tainted,
            "tainted, so `pulumi up` replaces it, as Terraform would; to keep it, name it in TFBRIDGE_UNTAINT for that run",
        );
    }
    if !converted.changes.is_empty() {
        add(
            Kind::Changes,
            &format!(
                "without its settings, the provider plans to change {}; see whether `pulumi preview` does too",
                quoted(&converted.changes)
            ),
        );
    }
    for objection in &converted.objections {
        add(
            Kind::Refused,
            &format!("add or correct an input, which the state cannot supply: {}", objection.trim_end_matches('.')),
        );
    }
    if !converted.ignored.is_empty() {
        let names = quoted(&converted.ignored);
        add(
            Kind::Ignored,
            &format!(
                "the state's value of {names} would be a change as an input, so it needs `ignoreChanges` until you put in the original"
            ),
        );
    }
    if converted.secret_id {
        add(Kind::SecretId, "its ID holds a secret, and Pulumi stores every ID in clear");
    }
    if object.create_before_destroy {
        add(
            Kind::CreateBeforeDestroy,
            "it had `create_before_destroy`; to keep that order, set the option `deleteBeforeReplace` to false",
        );
    }
    if converted.timeouts {
        add(Kind::Timeouts, "it had `timeouts`; to keep them, set the option `customTimeouts`");
    }
    if !converted.planned {
        add(
            Kind::NotPlanned,
            "the provider cannot plan without its settings, so the program has more inputs than may be needed, and only `pulumi preview` can check them",
        );
    }
    findings
}
