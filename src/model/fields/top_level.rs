//! What is special about an entity's top level: `id`, `timeouts` and the automatic name.

use super::{Builder, Draft};
use crate::model::Section;
use crate::model::members::{Member, Value};
use crate::model::{AutoName, Field, IdSource, Shape};

const AUTO_NAME_MAX_LENGTH: usize = 255;

impl Builder<'_> {
    pub(super) fn is_hidden(&self, draft: &Draft) -> bool {
        let member = &draft.member;
        let is_resource = self.section == Section::Resources;
        match member.name {
            "id" if is_resource => {
                let is_kept = draft.kept.is_some_and(|kept| kept.name.is_some());
                let unwanted = self.settings.hide_id == Some(true) || (!member.optional && !is_kept);
                // A hidden `id` lives on as the Pulumi ID, which is stored in clear and can hold only one attribute.
                let is_pulumi_id = self.settings.id.as_deref().is_none_or(|source| source == "id")
                    && !draft.settings.secret.unwrap_or(member.sensitive);
                member.is_string() && member.computed && is_pulumi_id && unwanted && draft.settings.name.is_none()
            }
            "timeouts" => {
                let is_block = matches!(member.value, Value::Nested { .. }) && member.optional;
                // The bridge fails, after creating the resource, on a `timeouts` that is a list.
                is_block && ((is_resource && member.is_list()) || self.settings.hide_timeouts == Some(true))
            }
            _ => false,
        }
    }

    /// Whether it is a data source's `id` that the config takes out of the arguments.
    pub(super) fn is_result_only(&self, member: &Member) -> bool {
        self.section == Section::DataSources
            && member.name == "id"
            && member.computed
            && self.settings.hide_id == Some(true)
    }

    /// What Terraform's conventions say of two properties that hardly any provider describes.
    pub(super) fn conventional_doc(&self, draft: &Draft) -> Option<&'static str> {
        match draft.path.as_str() {
            _ if matches!(self.section, Section::Provider | Section::Functions) => None,
            "id" if draft.member.computed => Some("The ID that the provider assigns."),
            "timeouts" if draft.member.body().is_some() => Some("How long each operation may take, such as `30m`."),
            _ => None,
        }
    }

    pub(super) fn id_source(&self, fields: &[Field]) -> IdSource {
        let wanted = self.settings.id.as_deref().unwrap_or("id");
        match fields.iter().find(|field| field.terraform_name == wanted) {
            Some(field) if field.can_be_id() => IdSource::Attribute(wanted.to_owned()),
            _ => IdSource::Missing,
        }
    }

    pub(super) fn auto_name(&self, fields: &mut [Field]) {
        let wanted = self.settings.auto_name_property.as_deref().unwrap_or("name");
        let field = fields.iter_mut().find(|field| field.terraform_name == wanted && field.can_be_auto_named());
        // A default that the config gives is the user's own choice of name.
        let field = field.filter(|field| field.env.is_empty() && field.default.is_none());
        if let Some(field) = field.filter(|_| self.settings.auto_name != Some(false)) {
            field.required_input = false;
            field.required_output = true;
            field.auto_name = Some(AutoName {
                max_length: self.settings.auto_name_max_length.unwrap_or(AUTO_NAME_MAX_LENGTH),
                separator: self.settings.auto_name_separator.clone().unwrap_or_else(|| "-".to_owned()),
                always: self.settings.auto_name == Some(true) || self.settings.auto_name_property.is_some(),
            });
        }
    }
}

impl Field {
    pub(in crate::model) fn can_be_id(&self) -> bool {
        matches!(self.shape, Shape::String | Shape::Number | Shape::Integer) && !self.secret
    }

    pub(in crate::model) fn can_be_auto_named(&self) -> bool {
        matches!(self.shape, Shape::String) && self.is_input() && !self.hidden
    }
}
