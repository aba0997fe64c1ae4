//! The file of a resource or of the provider.

use serde::Serialize;

use super::comment::Comment;
use super::fields::{Defaults, Getter, Member};
use super::view::{Collection, collection};
use super::{Go, TEMPLATES};
use crate::error::Result;
use crate::model::{Parent, Property, TypeId};
use crate::plan::Output;
use crate::sdk::Sdk;
use crate::sdk::text::quoted;
use crate::templates::Gap;

#[derive(Serialize)]
struct Resource<'a> {
    name: &'a str,
    /// The function that reads an existing one.
    reader: &'a str,
    token: String,
    doc: String,
    is_provider: bool,
    required: Vec<Checked<'a>>,
    secret_inputs: Vec<Checked<'a>>,
    defaults: Option<Defaults<'a>>,
    /// String literals, as are `aliases`.
    secret_outputs: Vec<String>,
    aliases: Vec<String>,
    collections: Vec<Collection>,
}

/// An input that the constructor treats specially.
#[derive(Serialize)]
struct Checked<'a> {
    field: &'a str,
    wire: &'a str,
    input: String,
}

/// A line of one of the resource's structs.
#[derive(Serialize)]
struct Field<'a> {
    is_first: bool,
    doc: &'a str,
    name: &'a str,
    #[serde(rename = "type")]
    ty: String,
    /// Only where the runtime reads the field.
    wire: Option<&'a str>,
}

#[derive(Serialize)]
struct Method<'a> {
    resource: &'a str,
    getter: Getter<'a>,
}

impl<'a> Field<'a> {
    fn new(member: &'a Member, ty: String) -> Self {
        Self { is_first: false, doc: &member.field_doc, name: &member.name, ty, wire: Some(&member.property.name) }
    }

    fn output(go: &Go, (member, optional): (&'a Member, bool)) -> Self {
        Self::new(member, go.output_type(&member.property.ty, optional))
    }

    fn input(go: &Go, (member, optional): (&'a Member, bool)) -> Self {
        Self { wire: None, ..Self::new(member, go.input_type(&member.property.ty, optional)) }
    }

    fn plain(go: &Go, (member, optional): (&'a Member, bool)) -> Self {
        Self { doc: "", ..Self::new(member, go.plain_type(&member.property.ty, optional)) }
    }
}

/// An input that was required keeps its type, which can be nil too.
fn has_optional_type(input: &Property) -> bool {
    !input.required_input && !input.was_required
}

fn write_struct<'a>(fields: impl Iterator<Item = Field<'a>>, out: &mut Output) -> Result<()> {
    TEMPLATES.stamp_all(
        "resource_field",
        fields.enumerate().map(|(at, field)| Field { is_first: at == 0, ..field }),
        out,
    )
}

impl Go<'_> {
    /// The file of the resource with this index, or else of the provider.
    pub(super) fn render_resource(&self, index: Option<usize>, types: &[TypeId], out: &mut Output) -> Result<()> {
        let resource = index.map_or(&self.package.provider, |index| &self.package.resources[index]);
        let is_provider = index.is_none();
        let parent = index.map_or(Parent::Provider, Parent::Resource);
        let (name, members) = (&*self.names.of_struct(parent), self.members(parent));
        let inputs = || members.iter().filter(|it| it.property.input);
        let outputs = || members.iter().filter(|it| !is_provider || it.property.is_text_setting());
        let view = Resource {
            name,
            reader: index.map_or("", |index| &self.names.readers[index]),
            token: quoted(&resource.token.text),
            doc: self.resource_doc(index, name),
            is_provider,
            required: inputs().filter(|it| it.property.required_input).map(|it| self.checked(it)).collect(),
            secret_inputs: inputs().filter(|it| it.property.secret).map(|it| self.checked(it)).collect(),
            defaults: self.defaults(&members, has_optional_type),
            secret_outputs: outputs().filter(|it| it.property.secret).map(|it| quoted(&it.property.name)).collect(),
            aliases: resource.aliases.iter().map(|alias| quoted(alias)).collect(),
            collections: ["Array", "Map"].iter().filter(|_| !is_provider).map(|it| collection(name, "*", it)).collect(),
        };
        let results = || outputs().map(|it| (it, !it.property.required_output));
        let arguments = || inputs().map(|it| (it, has_optional_type(it.property)));
        let state = || members.iter().map(|it| (it, true));
        let gaps: [Gap; 6] = [
            ("outputs", &|out| TEMPLATES.stamp_all("resource_field", results().map(|it| Field::output(self, it)), out)),
            ("inputs", &|out| write_struct(arguments().map(|it| Field::input(self, it)), out)),
            ("plain_inputs", &|out| write_struct(arguments().map(|it| Field::plain(self, it)), out)),
            ("state", &|out| write_struct(state().map(|it| Field::input(self, it)), out)),
            ("plain_state", &|out| write_struct(state().map(|it| Field::plain(self, it)), out)),
            ("getters", &|out| {
                let methods =
                    results().map(|(it, optional)| Method { resource: name, getter: it.output_getter(self, optional) });
                TEMPLATES.stamp_all("resource_getter", methods, out)
            }),
        ];
        self.render("resource", &resource.token.module, view, &gaps, types, out)
    }

    fn checked<'m>(&self, member: &'m Member) -> Checked<'m> {
        let Member { name, property, .. } = member;
        Checked { field: name, wire: &property.name, input: self.input_type(&property.ty, has_optional_type(property)) }
    }

    fn resource_doc(&self, index: Option<usize>, name: &str) -> String {
        let resource = index.map_or(&self.package.provider, |index| &self.package.resources[index]);
        let mut comment = Comment::default();
        comment.markdown(&self.spelled(&resource.doc));
        if resource.doc.is_empty() {
            comment.markdown(&format!("{name} is the resource `{}`.", resource.token));
        }
        if let Some(index) = index {
            comment.heading("Example");
            comment.code(&self.example(self.package, index).lines().collect::<Vec<_>>());
        }
        if !resource.import_doc.is_empty() {
            comment.heading("Import");
            comment.unfenced(&self.spelled(&resource.import_doc));
        }
        comment.deprecation(resource.deprecation.as_deref());
        comment.finish(name)
    }
}
