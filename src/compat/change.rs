//! One change between two versions of a package, and what all of them mean for its version.

use semver::Version;
use serde::Serialize;

/// Sorted as a report lists them, the gravest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Severity {
    /// A program or a stack that worked may stop working, or a secret may be exposed.
    Breaking,
    /// Worth a line in the release notes.
    Notable,
    Compatible,
}

impl Severity {
    pub const ALL: [Self; 3] = [Self::Breaking, Self::Notable, Self::Compatible];

    pub fn is_graver_than(self, other: Self) -> bool {
        self < other
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Breaking => "breaking",
            Self::Notable => "notable",
            Self::Compatible => "compatible",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    Removed,
    Renamed,
    TokenChanged,
    ShapeChanged,
    TypeChanged,
    TypeRenamed,
    InputRemoved,
    OutputRemoved,
    InputRequired,
    OutputOptional,
    SignatureChanged,
    SecretLost,
    CsharpRenamed,
    GoRenamed,
    SdkRenamed,
    SecretGained,
    Deprecated,
    OutputRequired,
    DefaultChanged,
    AliasRemoved,
    SdkChanged,
    Added,
    InputAdded,
    OutputAdded,
    InputOptional,
    Undeprecated,
    DescriptionChanged,
}

impl Kind {
    /// The usual severity.
    pub fn severity(self) -> Severity {
        match self {
            Self::Removed
            | Self::Renamed
            | Self::TokenChanged
            | Self::ShapeChanged
            | Self::TypeChanged
            | Self::TypeRenamed
            | Self::InputRemoved
            | Self::OutputRemoved
            | Self::InputRequired
            | Self::OutputOptional
            | Self::SignatureChanged
            | Self::SecretLost
            | Self::CsharpRenamed
            | Self::GoRenamed
            | Self::SdkRenamed
            | Self::SdkChanged => Severity::Breaking,
            Self::SecretGained
            | Self::Deprecated
            | Self::OutputRequired
            | Self::DefaultChanged
            | Self::AliasRemoved => Severity::Notable,
            Self::Added
            | Self::InputAdded
            | Self::OutputAdded
            | Self::InputOptional
            | Self::Undeprecated
            | Self::DescriptionChanged => Severity::Compatible,
        }
    }

    /// The name in JSON.
    pub fn name(self) -> String {
        heck::AsKebabCase(format!("{self:?}")).to_string()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Subject {
    Package,
    Provider,
    Config,
    Resource,
    Function,
    Type,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Change {
    pub severity: Severity,
    pub subject: Subject,
    /// Of the resource or function, as the old version has it if it does.
    pub token: Option<String>,
    /// Pulumi property names with dots between them, as the old version has them if it does.
    pub path: Option<String>,
    pub kind: Kind,
    /// Upstream's name of the resource or data source and the attribute's path, where they are known.
    pub terraform: Option<String>,
    /// Names in it stand in backticks, and hold none.
    pub message: String,
    /// Lines for `tfbridge.toml` that would undo the change, where tfbridge can tell them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub restore: Option<String>,
}

impl Change {
    /// Where it is, as a program would write it: `Rig.hook.tonnes`.
    pub fn place(&self) -> String {
        let owner = match (&self.token, self.subject) {
            (Some(token), _) => crate::pulumi::sdk_name(token),
            (None, Subject::Provider) => "Provider".to_owned(),
            (None, Subject::Config) => "config".to_owned(),
            (None, _) => "package".to_owned(),
        };
        self.path.as_ref().map_or_else(|| owner.clone(), |path| format!("{owner}.{path}"))
    }
}

/// Text from a schema in backticks. It cannot end them or the line, so it stays text in Markdown too.
pub fn quoted(text: impl ToString) -> String {
    let text = text.to_string().replace(|c: char| c == '`' || c.is_control(), "\u{fffd}");
    format!("`{}`", if text.is_empty() { " " } else { &text })
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Bump {
    None,
    Patch,
    Minor,
    Major,
}

impl Bump {
    pub fn needed_for(changes: &[Change]) -> Self {
        let bump = |change: &Change| match (change.severity, change.kind) {
            (Severity::Breaking, _) => Self::Major,
            (_, Kind::DescriptionChanged) => Self::Patch,
            _ => Self::Minor,
        };
        changes.iter().map(bump).max().unwrap_or(Self::None)
    }

    /// The version to release after `last`. Before 1.0.0 a breaking change raises the minor number.
    pub fn after(self, last: &Version) -> Option<Version> {
        let Version { major, minor, patch, .. } = *last;
        match self {
            Self::None => None,
            Self::Major if major > 0 => Some(Version::new(major.checked_add(1)?, 0, 0)),
            Self::Major | Self::Minor => Some(Version::new(major, minor.checked_add(1)?, 0)),
            Self::Patch => Some(Version::new(major, minor, patch.checked_add(1)?)),
        }
    }
}
