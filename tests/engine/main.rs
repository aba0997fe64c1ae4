//! The generated plugin, run by the real Pulumi engine.

#[path = "../support/mod.rs"]
mod support;

/// Makes two tests of each function that takes a [`plugins::Runtime`].
macro_rules! in_both_runtimes {
    ($($test:ident),+ $(,)?) => {
        $(mod $test {
            #[test]
            #[ignore = "needs toolchains"]
            fn binary() {
                super::$test(crate::plugins::Runtime::Binary);
            }

            #[test]
            #[ignore = "needs toolchains"]
            fn linked() {
                super::$test(crate::plugins::Runtime::Linked);
            }
        })+
    };
}

mod executable;
mod faults;
mod files;
mod framework;
mod functions;
mod muxed;
mod openstack;
mod overrides;
mod plugins;
mod released;
mod replacing;
mod sdkv2;
