//! The newest Pulumi accepts our schemas. `scripts/test --extended` also runs the engine's tests on it.

mod extended {
    use std::fs;
    use std::path::Path;

    use crate::support::engine::{Stack, fixture};
    use crate::support::{reference_schema, repo, scaffold, toolchain};

    fn assert_accepted(schema: &Path) {
        let project = scaffold(schema, &["--languages", "python"]);
        let plugin = fs::read_dir(project.root.join("provider/cmd")).unwrap().next().unwrap().unwrap().path();
        let mut stack = Stack::without_plugin();
        stack.env("PATH", toolchain("pulumi-newest").join("bin"));
        stack.pulumi(&["schema", "check", plugin.join("schema.json").to_str().unwrap()]);
    }

    #[test]
    #[ignore = "takes minutes"]
    fn the_fixtures_schemas_are_accepted() {
        assert_accepted(&repo("examples/garden.json"));
        for name in ["curio", "depot", "kiln"] {
            assert_accepted(&fixture(name).join("schema.json"));
        }
    }

    mod reference {
        use super::*;

        #[test]
        #[ignore = "takes minutes"]
        fn released_providers_schemas_are_accepted() {
            let dir = tempfile::TempDir::new().unwrap();
            for release in ["random-3.9.0", "openstack-1.31.0", "google-7.33.0"] {
                assert_accepted(&reference_schema(release, dir.path()));
            }
        }
    }
}
