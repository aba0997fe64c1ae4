//! The description of a resource or function, in the sections and code choosers that Pulumi's registry renders.

use super::property::described;
use crate::markdown::fenced;
use crate::model::program::Program;
use crate::model::{Chapter, Doc, Package, Parent, Passage};
use crate::sdk::Sdks;

type Example = Result<Program, String>;

pub fn description(package: &Package, sdks: &Sdks, page: Parent, introduction: &Doc) -> String {
    let chooser = |program: &Program| {
        let tabs = sdks.programs(program).into_iter().map(|(language, code)| fenced(language, &code) + "\n");
        format!("<!--Start PulumiCodeChooser -->\n{}<!--End PulumiCodeChooser -->", tabs.collect::<String>())
    };
    let mut examples = package.examples(page);
    let has_example = examples.iter().any(Result::is_ok);
    let mut paragraphs = vec![described(introduction).trim().to_owned()];
    if !has_example {
        paragraphs.extend(["## Example Usage".to_owned(), chooser(package.first_example(page))]);
    }
    // A heading is written only once something stands under it.
    let mut headings: Vec<&Chapter> = Vec::new();
    let mut among_examples = false;
    for chapter in package.chapters(page) {
        let title = described(&chapter.title).to_lowercase();
        let is_about_examples = title.contains("example") || title == "usage";
        among_examples = is_about_examples || (among_examples && chapter.level > 2);
        headings.retain(|above| above.level < chapter.level);
        headings.push(chapter);

        let count = chapter.passages.iter().filter(|passage| matches!(passage, Passage::Hcl(_))).count();
        let own;
        (own, examples) = examples.split_at(count);
        // Its text explains examples that are left out.
        if among_examples && (!has_example || (count > 0 && own.iter().all(Result::is_err))) {
            continue;
        }
        let body = body(chapter, own, chooser);
        if !body.is_empty() {
            paragraphs
                .extend(headings.drain(..).map(|it| format!("{} {}", "#".repeat(it.level), described(&it.title))));
            paragraphs.extend(body);
        }
    }
    paragraphs.join("\n\n").trim_start().to_owned()
}

/// The chapter's paragraphs. An example that is left out takes the line that leads to it along.
fn body(chapter: &Chapter, examples: &[Example], chooser: impl Fn(&Program) -> String) -> Vec<String> {
    let mut examples = examples.iter();
    let mut paragraphs = Vec::new();
    for passage in &chapter.passages {
        match passage {
            Passage::Text(text) => paragraphs.push(described(text).into_owned()),
            Passage::Hcl(_) => match examples.next() {
                Some(Ok(program)) => paragraphs.push(chooser(program)),
                _ => drop(paragraphs.pop_if(|text| text.ends_with(':'))),
            },
        }
    }
    paragraphs
}
