//! The files that make the sources a Maven project.

use serde::Serialize;

use super::names::Class;
use super::syntax::string;
use super::{FOLDER, Java, TEMPLATES};
use crate::model::{Metadata, Parent};
use crate::plan::PlannedFile;
use crate::sdk::markdown::Readme;
use crate::sdk::plugin_record::PluginRecord;
use crate::sdk::text::one_line;
use crate::sdk::{LanguageId, Sdk};

/// The version of `com.pulumi:pulumi` that the SDK asks for.
pub const RUNTIME: &str = "1.36.1";

/// All but the coordinates are escaped for a POM.
#[derive(Serialize)]
struct Pom<'a> {
    group: &'a str,
    artifact: &'a str,
    version: String,
    runtime: &'static str,
    title: String,
    description: String,
    url: String,
    repository: String,
    license: String,
    developer: String,
}

#[derive(Serialize)]
struct Utilities<'a> {
    package: &'a str,
    /// String literals, as is `download_url` unless it is `null`.
    name: String,
    version: String,
    download_url: String,
}

#[derive(Serialize)]
struct Page<'a> {
    #[serde(flatten)]
    readme: Readme<'a>,
    group: &'a str,
    artifact: &'a str,
    version: String,
}

pub fn files<'a>(java: &'a Java) -> Vec<PlannedFile<'a>> {
    let meta = &java.package.meta;
    let path = |name: &str| format!("{FOLDER}/{name}");
    // The runtime finds a plugin only below `com`, whatever the SDK's package is.
    let resource = |name: &str| path(&format!("src/main/resources/com/pulumi/{}/{name}", meta.name));
    let utilities = Class { package: &meta.java.package, name: "Utilities" };
    vec![
        PlannedFile::generated(path("pom.xml"), || TEMPLATES.render("pom.xml", &pom(meta))),
        PlannedFile::generated(path("README.md"), || TEMPLATES.render("README.md", &page(java))),
        PlannedFile::generated(path(".gitignore"), || Ok(b"/target/\n".to_vec())),
        PlannedFile::generated(resource("plugin.json"), || PluginRecord::new(meta).render()),
        PlannedFile::generated(resource("version.txt"), || Ok(meta.version.to_string().into_bytes())),
        PlannedFile::generated(utilities.path(), move || {
            let view = Utilities {
                package: utilities.package,
                name: string(&meta.name),
                version: string(&meta.version.to_string()),
                download_url: meta.plugin_download_url.as_deref().map_or_else(|| "null".to_owned(), string),
            };
            TEMPLATES.render("utilities", &view)
        }),
    ]
}

fn page<'a>(java: &'a Java) -> Page<'a> {
    let (package, meta) = (java.package, &java.package.meta);
    let example = package.resources.first().map(|_| java.program(package.first_example(Parent::Resource(0))));
    Page {
        readme: Readme::new(meta, LanguageId::Java, example),
        group: &meta.java.group,
        artifact: &meta.java.artifact,
        version: meta.version.to_string(),
    }
}

fn pom(meta: &Metadata) -> Pom<'_> {
    Pom {
        group: &meta.java.group,
        artifact: &meta.java.artifact,
        version: meta.version.to_string(),
        runtime: RUNTIME,
        title: pom_text(&meta.display_name),
        description: pom_text(&meta.description),
        url: pom_text(meta.homepage.as_ref().unwrap_or(&meta.repository)),
        repository: pom_text(&meta.repository),
        license: pom_text(&meta.license),
        developer: pom_text(meta.publisher.as_ref().unwrap_or(&meta.display_name)),
    }
}

/// The text on one line, with nothing that XML refuses or that Maven would expand. A POM has no escape for `${`.
pub fn pom_text(text: &str) -> String {
    let text = one_line(text).replace(['\u{fffe}', '\u{ffff}'], "");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace("${", "$ {")
}
