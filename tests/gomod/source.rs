//! Finding the constructor in `--source`, and compiling the code that calls it.

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{assert_contains, fail, run};
use crate::{HASHICORP, archive, go, offline, read, schema, write};

pub const MODULE: &str = "example.com/acme/terraform-provider-acme/v2";

pub const SDK_MAIN: &str =
    "import \"@/go-acme\"\nfunc main() { plugin.Serve(&plugin.ServeOpts{ProviderFunc: acme.Provider}) }";
pub const INTERNAL_MAIN: &str =
    "import \"@/internal/provider\"\nfunc main() { providerserver.Serve(ctx, provider.New(version), opts) }";

/// Writes the library with one `main` package. In its code, `@` is the module's path.
pub fn checkout(folder: &Path, main_file: &str, main: &str) -> PathBuf {
    for (name, text) in archive(include_str!("fixtures/library.txt")) {
        write(folder.join(name), text);
    }
    write(folder.join(main_file), format!("package main\n{}\n", main.replace('@', MODULE)));
    folder.to_owned()
}

pub fn new_linked(source: &Path, root: &Path) -> Command {
    let mut command = offline();
    command.args(["new", "--runtime", "linked", "--languages", "go", "--schema"]).arg(schema());
    command.arg("--source").arg(source).arg("--out").arg(root);
    command
}

struct Case {
    file: &'static str,
    main: &'static str,
    constructors: Value,
    /// The shim's path below the module's.
    shim: Option<&'static str>,
    /// If its generated code has something that no other case has: how to change upstream's go.mod for compiling it.
    compiled_with: Option<fn(&str) -> String>,
}

fn cases() -> Vec<Case> {
    let case =
        |main, constructors, shim, compiled_with| Case { file: "main.go", main, constructors, shim, compiled_with };
    let sdk = |call: &str| json!({ "kind": "sdkv2", "package": "go-acme", "call": call });
    let framework = |call: &str| json!({ "kind": "framework", "package": "internal/provider", "call": call });
    vec![
        case(SDK_MAIN, json!([sdk("Provider()")]), None, Some(on_newest_libraries)),
        case(INTERNAL_MAIN, json!([framework("New(version)()")]), Some("shim"), None),
        case("import \"@/go-acme\"\nfunc main() { acme.Run() }", json!([sdk("Provider()")]), None, None),
        case(
            "import (\n\tp \"@/go-acme\" // \"@/old\"\n)\nfunc main() {\n\tif docs { write(p.ForDocs()) }\n\
             \tplugin.Serve(&plugin.ServeOpts{ProviderFunc: func() *schema.Provider { return p.Provider() }})\n}",
            json!([sdk("Provider()")]),
            None,
            None,
        ),
        case(
            "import \"@/go-acme\"\nvar (\n\tversion string = \"dev\"\n\tcommit = \"none\"\n)\nfunc main() {\n\
             \topts := &plugin.ServeOpts{ProviderFunc: acme.New(version, commit, *debug)}\n\tplugin.Serve(opts)\n}",
            json!([sdk("New(version, \"none\", false)()")]),
            None,
            None,
        ),
        Case {
            file: "cmd/terraform-provider-acme/main.go",
            main: "import (\n\t\"@/internal/provider\"\n\t\"@/parts\"\n)\nfunc main() {\n\tproviderserver.Serve(ctx, provider.New(\n\
                   \t\tbuild.Version,\n\t\tparts.Named(\n\"a\",\n),\n\t\tparts.Part{Name: \"b\"},\n\t), opts)\n}",
            constructors: json!([{
                "kind": "framework",
                "package": "internal/provider",
                "call": "New(version, parts.Named(\"a\"), parts.Part{Name: \"b\"})()",
                "imports": { "parts": format!("{MODULE}/parts") },
            }]),
            shim: Some("shim"),
            compiled_with: Some(on_old_sdk),
        },
        case(
            "import \"@/internal/provider\"\nfunc main() { providerserver.Serve(ctx, func() fw.Provider { return provider.Concrete() }, opts) }",
            json!([framework("Concrete()")]),
            Some("shim"),
            None,
        ),
        case(
            "import (\n\t\"github.com/hashicorp/terraform-plugin-mux/tf6muxserver\"\n\t\"@/go-acme\"\n\t\"@/engine/internal/mux\"\n\t\"@/internal/provider\"\n)\n\
             func second(old *schema.Provider) any { return provider.Beside(old, old.Meta) }\n\
             func main() {\n\told, _ := acme.Fallible(ctx)\n\ttf6muxserver.NewMuxServer(ctx, second(old), upgrade(old), mux.Raw())\n}",
            json!([
                { "kind": "sdkv2", "package": "go-acme", "call": "Fallible(ctx)", "results": ["provider", "error"] },
                framework("Beside(primary, primary.Meta)"),
                { "kind": "protocol6", "package": "engine/internal/mux", "call": "Raw()()" },
            ]),
            Some("engine/shim"),
            Some(on_newest_libraries),
        ),
        case(
            "import \"@/engine/internal/mux\"\nfunc main() {\n\tserver, _, _ := mux.Factory(context.Background())\n\ttf5server.Serve(name, server)\n}",
            json!([{ "kind": "protocol5", "package": "engine/internal/mux", "call": "Factory(ctx)", "results": ["factory", "ignored", "error"] }]),
            Some("engine/shim"),
            Some(on_old_sdk),
        ),
    ]
}

impl Case {
    fn scaffold(&self, dir: &TempDir, change_go_mod: fn(&str) -> String) -> PathBuf {
        let root = dir.path().join("the project");
        let source = checkout(&dir.path().join("sourcé (1)"), self.file, self.main);
        write(source.join("go.mod"), change_go_mod(&read(source.join("go.mod"))));
        run(&mut new_linked(&source, &root));
        root
    }
}

#[test]
fn finds_constructors_of_every_shape_and_shims_the_internal_ones() {
    for case in cases() {
        let dir = TempDir::new().unwrap();
        let root = case.scaffold(&dir, str::to_owned);
        let lock: Value = toml::from_str(&read(root.join("tfbridge.lock"))).unwrap();
        assert_eq!(lock["pins"]["upstream"]["constructors"], case.constructors, "{}", case.main);
        assert_eq!(root.join("provider/shim").exists(), case.shim.is_some());
        if let Some(shim) = case.shim {
            assert_contains(&read(root.join("provider/shim/go.mod")), &[&format!("module {MODULE}/{shim}\n")]);
        }
    }
}

/// The versions of `fixtures/newest.txt`, whose build this test shares, but with no mux: the pins must add one that fits.
fn on_newest_libraries(go_mod: &str) -> String {
    let newest = go_mod.replace("v1.15.0", "v1.19.0").replace("v0.29.0", "v0.31.0").replace("v2.38.1", "v2.41.1");
    newest.replace(&format!("\t{HASHICORP}-mux v0.20.0\n"), "").replace("go 1.24", "go 1.26.0")
}

/// An SDK that does not compile with the plugin's terraform-plugin-go, though no constructor is of the `sdkv2` kind.
fn on_old_sdk(go_mod: &str) -> String {
    go_mod.replace("v2.38.1", "v2.34.0")
}

#[test]
#[ignore = "needs toolchains"]
fn the_code_that_calls_them_compiles_and_tidying_is_no_drift() {
    for case in cases() {
        let Some(libraries) = case.compiled_with else { continue };
        let dir = TempDir::new().unwrap();
        let root = case.scaffold(&dir, libraries);
        let provider = root.join("provider");
        assert_eq!(run(Command::new("gofmt").arg("-d").arg(&provider)), "");
        run(&mut go(&provider, &["mod", "tidy"]));
        // Neither command links, and only the first compiles the plugin.
        match case.shim {
            None => run(&mut go(&provider, &["list", "-export", "./cmd/..."])),
            Some(shim) => {
                run(&mut go(&provider.join("shim"), &["mod", "tidy"]));
                run(&mut go(&provider, &["list", "-export", &format!("{MODULE}/{shim}")]))
            }
        };
        for command in ["check", "doctor"] {
            run(offline().args([command, "-C"]).arg(&root));
        }
    }
}

#[test]
fn says_what_to_do_where_it_cannot_link_and_writes_nothing() {
    let unknown_argument = "import \"@/go-acme\"\nfunc main() { serve(acme.Configured(load())) }";
    for (main, code, messages) in [
        ("import \"@/old\"\nfunc main() { serve(old.Provider) }", 1, ["version 1", "`binary` runtime"]),
        (
            unknown_argument,
            2,
            ["main.go:3:26: cannot tell what to pass to `Configured` as `settings map[string]int`", "--constructor"],
        ),
        (
            "import \"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema\"\nfunc Provider() *schema.Provider { return nil }",
            2,
            ["`Provider` is in package `main`", "`binary` runtime"],
        ),
        ("import (\nfunc ) ( func x( `", 2, ["cannot find the provider's constructor", "--constructor"]),
    ] {
        let dir = TempDir::new().unwrap();
        let root = dir.path().join("project");
        assert_contains(
            &fail(&mut new_linked(&checkout(&dir.path().join("source"), "main.go", main), &root), code),
            &messages,
        );
        assert!(!root.exists());
    }

    let dir = TempDir::new().unwrap();
    let (source, root) =
        (checkout(&dir.path().join("source"), "main.go", unknown_argument), dir.path().join("project"));
    run(new_linked(&source, &root).args(["--constructor", "sdkv2:go-acme.Configured(nil)"]));
    assert_contains(&read(root.join("provider/cmd/pulumi-resource-acme/upstream.go")), &["package1.Configured(nil)"]);
    assert_contains(&read(root.join("tfbridge.toml")), &["call = \"Configured(nil)\""]);
}

#[test]
fn no_cut_of_a_source_file_makes_it_panic() {
    let dir = TempDir::new().unwrap();
    let source = checkout(dir.path(), "main.go", INTERNAL_MAIN);
    for name in ["main.go", "internal/provider/provider.go"] {
        let whole = read(source.join(name));
        for cut in (0..whole.len()).step_by(whole.len() / 30) {
            write(source.join(name), &whole[..cut]);
            run(offline().arg("pins").arg(&source));
        }
        write(source.join(name), whole);
    }
}
