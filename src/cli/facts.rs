//! The flag that keeps tfbridge from asking the provider for facts.

#[derive(clap::Args)]
#[group(id = "facts")]
pub struct Args {
    /// Do not ask the provider's executable for integers, allowed values, defaults and what forces a replacement
    #[arg(long)]
    pub no_facts: bool,
}
