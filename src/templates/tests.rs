//! A stamped template gives what Tera itself gives.

use include_dir::{DirEntry, File};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

const LIST: &str = r#"{% set Title = "<" ~ title ~ ">" %}{{ Title }}{{ generated }}
{%- for item in items %}
{% if item.kind == "plain" %}{{ item.name }}{% elif item.name %}!{{ item.name }}{% else %}nameless{% endif %}
{%- if item.note %} ({{ item.note }}){% endif %}{{ item.tags | join(sep=", ") }}{% if not loop.last %};{% endif %}
{%- else %}none{% endfor %}{% if closed %}{{ title }}{% endif %}"#;

static FOLDER: Dir = Dir::new(
    "",
    &[
        DirEntry::File(File::new("list.tera", LIST.as_bytes())),
        DirEntry::File(File::new("short.tera", b"{{ title }}")),
        DirEntry::File(File::new("compares.tera", br#"{% if title == "x" %}!{% endif %}"#)),
        DirEntry::File(File::new("changes.tera", b"{{ title | upper }}")),
        DirEntry::File(File::new("gaps.tera", b"{{ second }} {{ title }} {{ first }}{{ second }}")),
    ],
);

#[derive(Debug, Default, Serialize)]
struct List {
    title: String,
    items: Vec<Item>,
    closed: bool,
}

#[derive(Debug, Serialize)]
struct Item {
    name: String,
    kind: Kind,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<String>,
    tags: Vec<String>,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Plain,
    Loud,
}

fn list() -> impl Strategy<Value = List> {
    let text =
        || prop::sample::select(vec!["", "a", "plain", "\u{0}0\u{0}", "{{ title }}", "é\n"]).prop_map(String::from);
    let item = (text(), any::<bool>(), prop::option::of(text()), prop::collection::vec(text(), 0..2)).prop_map(
        |(name, loud, note, tags)| Item { name, kind: if loud { Kind::Loud } else { Kind::Plain }, note, tags },
    );
    (text(), prop::collection::vec(item, 0..3), any::<bool>()).prop_map(|(title, items, closed)| List {
        title,
        items,
        closed,
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 32, ..Default::default() })]

    #[test]
    fn views_that_share_a_stencil_keep_their_own_texts(views in prop::collection::vec(list(), 50)) {
        let templates = Templates::load(&FOLDER);
        for (view, name) in views.iter().flat_map(|view| [(view, "list"), (view, "short")]) {
            let stamped = Output::collect(|out| templates.stamp(name, view, out)).unwrap();
            prop_assert_eq!(String::from_utf8(stamped), String::from_utf8(templates.render(name, view).unwrap()));
        }
        prop_assert!(templates.stencils.get().unwrap().borrow().len() < 2 * views.len());
    }
}

#[test]
fn a_gap_is_written_wherever_it_is_printed() {
    let templates = Templates::load(&FOLDER);
    let view = |title: &str| List { title: title.to_owned(), ..List::default() };
    let gaps: [Gap; 2] = [
        ("first", &|out| templates.stamp("short", &view("1"), out)),
        ("second", &|out| templates.stamp_all("short", [view("2"), view("3")], out)),
    ];
    assert_eq!(Output::collect(|out| templates.frame("gaps", &view("x"), &gaps, out)).unwrap(), b"23 x 123");
}

#[test]
fn a_view_with_a_number_is_refused() {
    #[derive(Serialize)]
    struct Counted {
        title: usize,
    }
    let error = Output::collect(|out| Templates::load(&FOLDER).stamp("short", &Counted { title: 1 }, out)).unwrap_err();
    assert!(error.to_string().contains("cannot be stamped"), "{error}");
}

#[test]
#[cfg(debug_assertions)]
fn a_template_that_looks_into_a_string_is_refused() {
    let templates = Templates::load(&FOLDER);
    let stamp = |name, title: &str| {
        Output::collect(|out| templates.stamp(name, &List { title: title.to_owned(), ..List::default() }, out))
    };
    for name in ["compares", "changes"] {
        // The stencil is right for the view that it was cut for.
        stamp(name, "Y").unwrap();
        let error = stamp(name, "x").unwrap_err();
        assert!(error.to_string().contains("not compare or change"), "{error}");
    }
}
