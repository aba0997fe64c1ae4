//! `tfbridge migrate`: its flags and its report.

use std::collections::BTreeMap;
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::report::{self, Plain};
use super::ui::Ui;
use crate::error::{Result, Status};
use crate::migrate::estate::listed;
use crate::ops::migrate::{self, Options, ProviderEntry, Report};
use crate::project::Language;
use crate::text::{counted, shell_word};

const EXAMPLES: &str = "\
Examples:
  terraform state pull | tfbridge migrate - --package pulumi-random --out infra --language python
  tfbridge migrate terraform.tfstate --package pulumi-random --out infra --dry-run > names.toml
  tfbridge migrate terraform.tfstate --package pulumi-random --out infra --names names.toml

It calls no cloud, and changes neither the Terraform state nor any resource.

Exit status: 0 done, 2 refused or failed, with nothing left behind.";

/// How many addresses or settings one message names. The JSON has them all.
const MOST_NAMED: usize = 10;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The state of Terraform or OpenTofu, or - for stdin
    state: PathBuf,
    /// A tfbridge project whose plugin is installed; give one for each provider
    #[arg(long = "package", value_name = "DIR", required = true)]
    packages: Vec<PathBuf>,
    /// The folder to create for the program; with --names, that of the program you have
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The language of the program [default: yaml]
    #[arg(long, value_parser = languages(), conflicts_with = "names")]
    language: Option<Spoken>,
    /// The stack, which is created if need be [default: dev; with --names, the selected one]
    #[arg(long, value_name = "NAME")]
    stack: Option<String>,
    /// What a new stack encrypts with, as for `pulumi stack init`
    #[arg(long, value_name = "PROVIDER")]
    secrets_provider: Option<String>,
    /// Write only the stack, under the names that this file gives the addresses
    #[arg(long, value_name = "FILE")]
    names: Option<PathBuf>,
    /// Keep a provider, a type, a module or a resource in Terraform; may be repeated
    #[arg(long, value_name = "WHAT")]
    leave_out: Vec<String>,
    /// Convert everything and print the names, but write nothing
    #[arg(long)]
    dry_run: bool,
    /// How to print the report
    #[arg(long, value_enum, default_value_t)]
    format: Plain,
}

/// The language of an SDK, or none for YAML.
#[derive(Clone)]
struct Spoken(Option<Language>);

fn languages() -> impl TypedValueParser<Value = Spoken> {
    let all = || Language::ALL.iter().copied();
    let names = PossibleValuesParser::new(["yaml"].into_iter().chain(all().map(Language::name)));
    names.map(move |name| Spoken(all().find(|language| language.name() == name)))
}

pub fn run(args: Args, ui: &Ui) -> Result<Status> {
    let Args { state, packages, out, language, stack, secrets_provider, names, leave_out, dry_run, format } = args;
    let language = language.and_then(|Spoken(language)| language);
    let options = Options { state, packages, out, language, stack, secrets_provider, names, leave_out, dry_run };
    let report = migrate::run(&options, ui)?;
    if format == Plain::Json {
        return report::print_json(ui, "migrate", Status::Done, &report).map(|()| Status::Done);
    }
    remarks(&report, ui);
    if dry_run {
        ui.note(format!("would move {}; nothing is written", moved(&report)));
        report::print(ui, &report.names)?;
    } else {
        ui.summary(&summary(&report, &options))?;
    }
    Ok(Status::Done)
}

fn moved(report: &Report) -> String {
    format!(
        "{} into the stack `{}` of the project `{}`",
        counted(report.resources.len(), "resource"),
        report.stack,
        report.project
    )
}

/// The first few, and a count of the rest.
fn some(all: &[impl AsRef<str>]) -> Vec<String> {
    let rest =
        (all.len() > MOST_NAMED).then(|| format!("and {} more (`--format json` lists them)", all.len() - MOST_NAMED));
    all.iter().take(MOST_NAMED).map(|it| it.as_ref().to_owned()).chain(rest).collect()
}

fn remarks(report: &Report, ui: &Ui) {
    let about = |message: &str, addresses: &[&str]| match addresses {
        [only] => format!("{only}: {message}"),
        _ => format!(
            "each of {} resources: {message}{}",
            addresses.len(),
            listed(some(addresses).iter().map(String::as_str))
        ),
    };
    let mut groups: BTreeMap<_, Vec<&str>> = BTreeMap::new();
    report.findings.iter().for_each(|it| groups.entry((it.kind, &it.message)).or_default().push(&it.address));
    groups.iter().for_each(|((_, message), addresses)| ui.warn(about(message, addresses)));
    let list = |addresses: &[String]| listed(some(addresses).iter().map(String::as_str));
    if !report.deposed.is_empty() {
        let deposed = list(&report.deposed);
        ui.warn(format!("deposed objects are not moved; `terraform apply` deletes them, so run it before Terraform lets go:{deposed}"));
    }
    if !report.data_sources.is_empty() {
        ui.note(format!(
            "data sources are not moved; where a resource uses one, it has the value as it is now:{}",
            list(&report.data_sources)
        ));
    }
    if !report.left_out.is_empty() {
        ui.note(format!("left out, and still Terraform's:{}", list(&report.left_out)));
    }
}

fn summary(report: &Report, options: &Options) -> String {
    let folder = shell_word(&options.out.to_string_lossy());
    let mut text = format!("Moved {}.\n", moved(report));
    if !report.files.is_empty() {
        text += &format!("Wrote {} in {folder}.\n", report.files.join(", "));
    }
    let secrets = report.config.iter().filter(|it| it.set).count();
    if secrets > 0 {
        text += &format!("Encrypted {} into the stack's config.\n", counted(secrets, "secret"));
    }
    if !report.providers.is_empty() {
        text += "\nA state has no provider settings. Supply those of each block, unless variables do:\n";
        text.extend(report.providers.iter().map(settings));
    }
    text += &format!("\nNext:\n  cd {folder}\n");
    text.extend(report.setup.iter().map(|command| format!("  {command}\n")));
    for missing in report.config.iter().filter(|it| !it.set) {
        text += &format!("  pulumi config set {}{}\n", if missing.secret { "--secret " } else { "" }, missing.key);
    }
    let stack = shell_word(&report.stack);
    text += &format!("  pulumi preview --stack {stack}    # must show no change\n");
    text += &format!("  pulumi up --stack {stack}         # records the settings; run it before any refresh\n");
    let first = &report.resources[0];
    text + &format!(
        "\nThen make Terraform let go. Do not run `terraform destroy`, or apply with the resources merely deleted: either\n\
         destroys them. Put a block like this in place of each resource, and run `terraform apply`:\n\n  \
         removed {{\n    from = {}\n    lifecycle {{\n      destroy = false\n    }}\n  }}\n\n\
         Or run `terraform state rm {}` for each, and delete its block.\n",
        first.block,
        shell_word(&first.address)
    )
}

fn settings(provider: &ProviderEntry) -> String {
    let place = match &provider.name {
        Some(name) => format!("in the program, on the provider `{name}`"),
        None => format!("`pulumi config set {}:SETTING`", provider.package),
    };
    let list = |title: &str, names: &[String]| match names {
        [] => String::new(),
        _ => format!("    {title}: {}\n", some(names).join(", ")),
    };
    let optional: Vec<_> =
        provider.settings.iter().filter(|it| !provider.required_settings.contains(it)).cloned().collect();
    format!(
        "  {}: {place}\n{}{}",
        provider.address,
        list("required", &provider.required_settings),
        list("optional", &optional)
    )
}
