//! The questions that `tfbridge new` asks on a terminal when it is given no provider.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use dialoguer::Input;
use heck::{ToSnakeCase, ToUpperCamelCase};

use super::Args;
use crate::cli::provider;
use crate::error::{Error, Result};
use crate::ops::new::{self, default_folder};
use crate::project::Language;
use crate::terraform::{self, MAX_SCHEMA_BYTES};
use crate::text::Source;
use crate::{model, plan};

/// Asks for the provider, and for what else the flags leave open.
pub fn complete(args: &mut Args) -> Result<()> {
    if !(io::stdin().is_terminal() && io::stderr().is_terminal()) {
        return Err(Error::new("no provider was given")
            .hint("name one, as in `tfbridge new hashicorp/random@3.9.0`, or give its schema with `--schema FILE`"));
    }
    let is_file = |answer: &str| Path::new(answer).is_file() || answer.ends_with(".json");
    let upstream_type = |answer: &str| {
        if is_file(answer) {
            terraform::parse(&Source::read(Path::new(answer), MAX_SCHEMA_BYTES)?, None)
                .map(|provider| provider.address.name)
        } else {
            provider::parse(answer).map(|query| query.name)
        }
    };
    let prompt = "Terraform provider (such as hashicorp/random@3.9.0) or schema file";
    let (provider, upstream_type) = ask(prompt, None, |answer| Ok((answer.to_owned(), upstream_type(answer)?)))?;
    if is_file(&provider) {
        args.schema = Some(provider.into());
    } else {
        args.address = Some(provider);
    }

    let name = match args.name.take() {
        Some(name) => name,
        None => {
            let default = model::package_name(&upstream_type);
            ask("Pulumi package name", Some(default), |answer| model::check_name(answer).map(|()| answer.to_owned()))?
        }
    };
    // A schema file comes without the facts that they need.
    if !args.precise && args.address.is_some() && !args.facts.no_facts {
        let parse = |answer: &str| match answer.to_lowercase().as_str() {
            "y" | "yes" => Ok(true),
            "n" | "no" => Ok(false),
            _ => Err(Error::new("answer `yes` or `no`")),
        };
        args.precise = ask("Precise types (integers, enums, single objects)", Some("yes".to_owned()), parse)?;
    }
    if args.repository.is_none() {
        let parse =
            |answer: &str| (answer != "none").then(|| new::repository(answer).map(|_| answer.to_owned())).transpose();
        args.repository = ask("Repository URL, for publishing", Some("none".to_owned()), parse)?;
    }
    if let Some(repository) = args.repository.as_deref().map(new::repository).transpose()? {
        ask_for_names(args, repository.url.split('/').nth(3).unwrap_or("my"), &name)?;
    }
    if args.out.is_none() {
        let default = default_folder(&name).display().to_string();
        let parse = |answer: &str| plan::ensure_vacant(Path::new(answer)).map(|()| PathBuf::from(answer));
        args.out = Some(ask("Folder", Some(default), parse)?);
    }
    args.name = Some(name);
    Ok(())
}

/// Who has a repository means to publish, and so needs names of their own. Its `owner` gives the suggestions.
fn ask_for_names(args: &mut Args, owner: &str, name: &str) -> Result<()> {
    let wants = |language: Language| args.languages.as_ref().map_or(language.is_default(), |it| it.contains(&language));
    let npm = format!("@{}/{name}", owner.to_lowercase());
    let pypi = format!("{owner}_{name}").to_snake_case();
    let nuget = format!("{}.{}", owner.to_upper_camel_case(), name.to_upper_camel_case());
    let maven = format!("io.github.{}.{}", owner.to_snake_case(), name.replace('-', ""));
    for (applies, value, setting, prompt, default) in [
        (true, &mut args.publisher, new::PUBLISHER, "Publisher", owner.to_owned()),
        (wants(Language::Nodejs), &mut args.nodejs_package, new::NODEJS_PACKAGE, "Name on npm", npm),
        (wants(Language::Python), &mut args.python_package, new::PYTHON_PACKAGE, "Name on PyPI", pypi),
        (wants(Language::Dotnet), &mut args.dotnet_package, new::DOTNET_PACKAGE, "Name on NuGet", nuget),
        (wants(Language::Java), &mut args.java_package, new::JAVA_PACKAGE, "Package in Java", maven),
    ] {
        if applies && value.is_none() {
            *value = Some(ask(prompt, Some(default), |answer| setting.check(answer).map(|()| answer.to_owned()))?);
        }
    }
    Ok(())
}

/// Asks until `parse` takes the answer.
fn ask<T>(prompt: &str, default: Option<String>, parse: impl Fn(&str) -> Result<T>) -> Result<T> {
    let mut input = Input::<String>::new().with_prompt(prompt).validate_with(|answer: &String| {
        parse(answer.trim()).map(drop).map_err(|error| [vec![error.to_string()], error.hints].concat().join("; "))
    });
    if let Some(default) = default {
        input = input.default(default);
    }
    parse(input.interact_text().map_err(|error| Error::new(format!("cannot read the answer: {error}")))?.trim())
}
