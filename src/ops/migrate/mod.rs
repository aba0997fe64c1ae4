//! `migrate`: a Terraform state as a Pulumi stack, and a program that goes with it.

mod folder;
mod plugin;
mod pulumi;
mod report;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use self::folder::{ProjectFile, Written};
use self::plugin::Plugin;
use self::pulumi::Pulumi;
pub use self::report::{ProviderEntry, Report};
use super::Reporter;
use super::project_dir::ProjectDir;
use crate::error::{Error, Result};
use crate::migrate::deployment::Additions;
use crate::migrate::estate::{Estate, Served, StackName, listed};
use crate::migrate::exchange::{self, Converted, Settings};
use crate::migrate::names::{self, Names};
use crate::migrate::program::{self, Built};
use crate::migrate::{findings, state};
use crate::model::{self, Package, Unmatched};
use crate::plan::{self, Access, InterruptHold};
use crate::project::{CONFIG, Language, Project};
use crate::sdk::app::{self, App, Linked};
use crate::text::shell_word;

const DEFAULT_STACK: &str = "dev";

pub struct Options {
    pub state: PathBuf,
    pub packages: Vec<PathBuf>,
    pub out: PathBuf,
    /// `None` is YAML.
    pub language: Option<Language>,
    pub stack: Option<String>,
    pub secrets_provider: Option<String>,
    /// With a file of names, `out` has a program already, and only the stack is written.
    pub names: Option<PathBuf>,
    pub leave_out: Vec<String>,
    pub dry_run: bool,
}

/// A tfbridge project.
struct Loaded<'a> {
    root: &'a Path,
    project: Project,
    package: Package,
}

pub fn run(options: &Options, reporter: &dyn Reporter) -> Result<Report> {
    let source = state::read(&options.state)?;
    let state = state::parse(&source)?;
    let names = options.names.as_deref().map(Names::read).transpose()?;
    let loaded = options.packages.iter().map(|root| load(root, reporter)).collect::<Result<Vec<_>>>()?;
    let target = Target::find(options, &loaded)?;
    let served: Vec<_> = loaded.iter().map(Loaded::served).collect();
    let estate = Estate::new(&state, &served, &options.leave_out, names.as_ref(), &target.name)?;
    let is_used = |package: usize| estate.providers.iter().any(|provider| provider.package == package);
    (0..loaded.len()).filter(|&at| is_used(at)).try_for_each(|at| loaded[at].check_language(options.language))?;

    let (settings, mut converted) = convert(&estate, &loaded)?;
    let findings: Vec<_> =
        estate.members.iter().zip(&converted).map(|(it, converted)| findings::of(it, converted)).collect();
    let built = program::build(&estate, &mut converted, &findings, target.is_yaml)?;
    let listing: String = estate.names().map(|(address, named)| names::line(address, &named.name)).collect();
    let mut app = App::default();
    if names.is_none() {
        let linked = loaded.iter().map(|it| Linked {
            package: &it.package,
            kept: &it.project.lock.kept.sdks,
            root: folder::relative(&options.out, it.root),
        });
        app = app::write(options.language, &built.program, &target.name.project, &linked.collect::<Vec<_>>());
        app.files
            .push((names::FILE.to_owned(), format!("# The name in the stack of each Terraform address.\n{listing}")));
    }
    if let Some(pulumi) = target.pulumi.as_ref().filter(|_| !options.dry_run) {
        Writer { options, target: &target, pulumi, reporter }.write(&app, &estate, &converted, &built, &settings)?;
    }

    let owned = |texts: &[&str]| texts.iter().map(|&text| text.to_owned()).collect();
    Ok(Report {
        dry_run: options.dry_run,
        project: target.name.project.clone(),
        stack: target.stack.clone(),
        language: names.is_none().then(|| options.language.map_or("yaml", Language::name)),
        files: app.files.iter().map(|(path, _)| path.clone()).collect(),
        setup: app.setup,
        resources: report::resources(&estate),
        providers: report::providers(&estate),
        config: if names.is_none() { report::config(&built) } else { Vec::new() },
        left_out: owned(&estate.left_out),
        data_sources: state.data_sources.clone(),
        deposed: state.deposed.clone(),
        findings: findings.into_iter().flatten().collect(),
        names: listing,
    })
}

fn load<'a>(root: &'a Path, reporter: &dyn Reporter) -> Result<Loaded<'a>> {
    let project = ProjectDir::open(root, Access::Read, reporter)?.read(None)?;
    Ok(Loaded { root, package: model::build(&project, Unmatched::Refuse)?, project })
}

impl Loaded<'_> {
    fn served(&self) -> Served<'_> {
        let (source, folder) = (&self.project.config.upstream.address, self.root.display().to_string());
        Served { package: &self.package, source, folder }
    }

    fn check_language(&self, language: Option<Language>) -> Result<()> {
        match language.filter(|language| !self.package.meta.languages.contains(language)) {
            None => Ok(()),
            Some(language) => Err(Error::new(format!("the package has no SDK for `{}`", language.name()))
                .at(self.root.join(CONFIG).display())
                .hint(format!(
                    "add it to `languages` and run `tfbridge regenerate -C {}`, or choose another `--language`",
                    shell_word(&self.root.to_string_lossy())
                ))),
        }
    }
}

/// The settings of each package, and the Pulumi form of each member.
fn convert(estate: &Estate, loaded: &[Loaded]) -> Result<(Vec<Settings>, Vec<Converted>)> {
    let requests = exchange::requests(estate);
    // All are started first, so that every one that is missing or old is named at once.
    let (mut plugins, mut errors) = (Vec::new(), Vec::new());
    for (package, Loaded { root, package: Package { meta, .. }, .. }) in loaded.iter().enumerate() {
        let members: Vec<_> = (0..requests.len()).filter(|&at| estate.members[at].package == package).collect();
        if !members.is_empty() {
            match Plugin::start(root, meta) {
                Ok(plugin) => plugins.push((package, plugin, members)),
                Err(error) => errors.push(error),
            }
        }
    }
    Error::all(errors)?;
    let mut settings = vec![Settings::new(); loaded.len()];
    let mut converted: Vec<_> = requests.iter().map(|_| Converted::default()).collect();
    for (package, plugin, members) in plugins {
        let (defaults, answers) = plugin.convert(&members.iter().map(|&at| &requests[at]).collect::<Vec<_>>())?;
        settings[package] = defaults;
        members.into_iter().zip(answers).for_each(|(at, answer)| converted[at] = answer);
    }

    let mut failures: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for (member, converted) in estate.members.iter().zip(&converted) {
        if let Some(cause) = &converted.error {
            failures
                .entry(cause.split("\nhint: ").next().unwrap_or_default())
                .or_default()
                .push(&member.instance.address);
        }
    }
    let failure = |(cause, addresses): (&str, Vec<&str>)| {
        Error::new(format!("cannot convert a resource: {cause}{}", listed(addresses))).hint(
            "give the package the provider's version in .terraform.lock.hcl: \
             `tfbridge regenerate --upstream-version VERSION`, and then `make install`",
        )
    };
    Error::all(failures.into_iter().map(failure).collect()).map(|()| (settings, converted))
}

/// The stack that is to be written.
struct Target {
    /// As the CLI takes it, perhaps with an organization.
    stack: String,
    name: StackName,
    is_yaml: bool,
    /// A dry run does without.
    pulumi: Option<Pulumi>,
}

impl Target {
    fn find(options: &Options, loaded: &[Loaded]) -> Result<Self> {
        let ProjectFile { name: project, is_yaml } = if options.names.is_some() {
            ProjectFile::read(&options.out)?
        } else {
            // A dry run also serves to list the names for a program that is there already.
            if !options.dry_run {
                plan::ensure_vacant(&options.out).map_err(|error| {
                    error.hint("to write only the stack of a program that you have, pass `--names FILE`")
                })?;
            }
            let packages = loaded.iter().map(|it| it.package.meta.name.as_str());
            ProjectFile { name: folder::project_name(&options.out, packages), is_yaml: options.language.is_none() }
        };
        let pulumi = match Pulumi::find(&options.out) {
            Err(_) if options.dry_run => None,
            found => Some(found?),
        };
        let selected = || pulumi.as_ref().filter(|_| options.names.is_some())?.selected_stack();
        let stack = options.stack.clone().or_else(selected).unwrap_or_else(|| DEFAULT_STACK.to_owned());
        let short = stack.rsplit('/').next().unwrap_or_default().to_owned();
        if short.is_empty() || !short.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c)) {
            return Err(Error::new(format!("`{stack}` is not the name of a stack"))
                .at("--stack")
                .hint("use letters, digits, `-`, `_` and `.`, with `ORGANIZATION/` before them if need be"));
        }
        Ok(Self { stack, name: StackName { project, stack: short }, is_yaml, pulumi })
    }
}

struct Writer<'a> {
    options: &'a Options,
    target: &'a Target,
    pulumi: &'a Pulumi,
    reporter: &'a dyn Reporter,
}

impl Writer<'_> {
    /// The resources go into the stack last and in one step. After a failure, what this run has made is removed.
    fn write(
        &self,
        app: &App,
        estate: &Estate,
        converted: &[Converted],
        built: &Built,
        settings: &[Settings],
    ) -> Result<()> {
        let Self { options, target, pulumi, reporter } = self;
        let (stack, is_ours) = (target.stack.as_str(), options.names.is_none());
        let hold = InterruptHold::start();
        let mut written = Written::default();
        app.files.iter().try_for_each(|(path, text)| written.write(options.out.join(path), text))?;
        written.expect(options.out.join(format!("Pulumi.{}.yaml", target.name.stack)));

        let found = pulumi.export(stack)?;
        let is_new = found.is_none();
        if is_new {
            pulumi.create(stack, options.secrets_provider.as_deref())?;
        } else if options.secrets_provider.is_some() {
            return Err(Error::new(format!("the stack `{stack}` exists, and has its own secrets provider"))
                .hint("leave out `--secrets-provider`, or choose another `--stack`"));
        }
        let fill = || {
            let existing = found.map_or_else(|| pulumi.export(stack), |found| Ok(Some(found)))?;
            let existing = existing.ok_or_else(|| Error::new(format!("the stack `{stack}` is gone again")))?;
            existing.check(estate, stack, is_ours)?;
            existing.lookalikes(estate, converted).iter().for_each(|warning| reporter.warn(warning));
            let config =
                if is_ours { self.set_secrets(built, &hold).map(|()| BTreeMap::new()) } else { pulumi.config(stack) }?;
            if is_ours && !is_new {
                pulumi.select(stack)?;
            }
            let (name, is_versioned) = (&target.name, !target.is_yaml);
            let additions = Additions {
                stack: name,
                estate,
                converted,
                built,
                settings,
                config: &config,
                is_versioned,
                has_outputs: is_ours,
            };
            hold.check()?;
            pulumi.import(stack, &existing.with(&additions))
        };
        match fill() {
            Err(error) if is_new && pulumi.remove(stack).is_err() => {
                written.keep();
                Err(error
                    .hint(format!("the stack `{stack}` and its folder are left; look at them before you try again")))
            }
            outcome => outcome.map(|()| written.keep()),
        }
    }

    fn set_secrets(&self, built: &Built, hold: &InterruptHold) -> Result<()> {
        let known =
            built.program.config.iter().zip(&built.config).filter_map(|(it, text)| Some((&it.key, text.as_ref()?)));
        let progress = self.reporter.progress("Encrypting", known.clone().count(), "secrets");
        for (key, text) in known {
            hold.check()?;
            self.pulumi.set_secret(&self.target.stack, key, text)?;
            progress();
        }
        Ok(())
    }
}
