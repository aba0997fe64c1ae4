//! Changes that fail halfway or are cancelled, and processes that die.

use std::process::{Child, Stdio};

use crate::framework;
use crate::plugins::{Runtime, assert_absent, calls, only_record, plain, records, stack};
use crate::support::assert_contains;
use crate::support::engine::{Stack, eventually, signal};

in_both_runtimes!(sdkv2_keeps_what_half_failed, framework_keeps_what_half_failed, cancelling_reaches_the_provider);

fn crate_program(size: u32) -> String {
    format!(
        "resources: {{crate: {{type: depot:Crate, properties: {{size: {size}, label: {{fn::secret: fine-china}}}}}}}}"
    )
}

fn sdkv2_keeps_what_half_failed(runtime: Runtime) {
    let mut stack = stack(plain("depot", runtime));
    let output = stack.env("DEPOT_FAULT", "panic").program(&crate_program(1)).up_fails();
    assert_contains(&output, &["Crate (crate)", "panic: the forklift fell over", "depot.createCrate"]);
    if let Runtime::Binary = runtime {
        assert_contains(&output, &["crashed (exit status 2)"]);
    }

    let output = stack.env("DEPOT_FAULT", "create").up_fails();
    assert_contains(&output, &["the crate is built but not nailed shut", "the hammer is lost"]);
    let (id, _) = only_record(&stack);
    assert_eq!(stack.resource("crate")["id"], id);
    assert_absent(&stack.state(), &["fine-china"]);
    assert_contains(&stack.env("DEPOT_FAULT", "").up(), &["+-1 replaced", "TFBRIDGE_UNTAINT set to `crate`"]);
    let (new_id, _) = only_record(&stack);
    assert_ne!(new_id, id);
    assert_eq!(stack.resource("crate")["outputs"]["serial"], format!("serial-of-{new_id}"));

    assert_contains(&stack.env("DEPOT_FAULT", "update").program(&crate_program(2)).up_fails(), &["the paint ran out"]);
    assert_absent(&stack.state(), &["fine-china"]);
    // The failed update claimed the new size. The retry must find out that it was never set.
    stack.env("DEPOT_FAULT", "").up();
    assert_eq!(only_record(&stack).1["size"], 2);
    stack.up_unchanged();
    assert_eq!(calls(&stack, "create").len(), 2);
}

fn framework_keeps_what_half_failed(runtime: Runtime) {
    let mut stack = stack(plain("orch", runtime));
    stack.env("ORCH_FAULT", "create").program(&framework::program("vm", "one"));
    assert_contains(&stack.up_fails(), &["the machine did not boot"]);
    assert_eq!(stack.resource("machine")["outputs"]["guidId"], only_record(&stack).0);

    // The machine is kept on request, and so is updated.
    stack.env("TFBRIDGE_UNTAINT", "machine").env("ORCH_FAULT", "update").program(&framework::program("vm", "two"));
    assert_contains(&stack.up_fails(), &["the machine did not restart"]);
    let outputs = &stack.resource("machine")["outputs"];
    assert_eq!([&outputs["status"], &outputs["url"]], ["stopped", "two"]);
    stack.destroy();
    assert!(records(&stack).is_empty());
}

/// Starts an `up` and returns once the provider is blocked in its update.
fn blocked_update(stack: &mut Stack, fault: &str, program: &str) -> Child {
    stack.env(fault, "wait").program(program);
    let mut up = stack.command(&["up", "--yes", "--skip-preview"]);
    let child = up.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    assert!(eventually(|| !calls(stack, "update").is_empty()));
    stack.env(fault, "");
    child
}

fn cancelling_reaches_the_provider(runtime: Runtime) {
    let (vm, moved) = (framework::program("vm", "one"), framework::program("vm", "two"));
    for (name, fault, before, after) in
        [("depot", "DEPOT_FAULT", &crate_program(1), &crate_program(2)), ("orch", "ORCH_FAULT", &vm, &moved)]
    {
        let mut stack = stack(plain(name, runtime));
        stack.program(before).up();
        let mut up = blocked_update(&mut stack, fault, after);
        signal("INT", up.id());
        let cancelled = eventually(|| !calls(&stack, "cancelled").is_empty());
        if !cancelled {
            up.kill().unwrap();
        }
        assert!(!up.wait().unwrap().success() && cancelled, "{name}");
        stack.assert_no_process();
        assert_absent(&stack.state(), &["pending_operations"]);
        assert_contains(&stack.up(), &["~ 1 updated"]);
    }
}

fn running(stack: &Stack, executable: &str) -> Vec<u32> {
    stack.processes().into_iter().filter(|(_, path)| path.ends_with(executable)).map(|(id, _)| id).collect()
}

#[test]
#[ignore = "needs toolchains"]
fn a_killed_provider_is_reported_with_its_signal() {
    let mut stack = stack(plain("depot", Runtime::Binary));
    stack.program(&crate_program(1)).up();
    stack.env("DEPOT_FAULT", "wait").program(&crate_program(2));
    std::thread::scope(|scope| {
        let up = scope.spawn(|| stack.up_fails());
        assert!(eventually(|| !calls(&stack, "update").is_empty()));
        running(&stack, "terraform-provider-depot").into_iter().for_each(|process| signal("KILL", process));
        assert_contains(&up.join().unwrap(), &["crashed (signal: killed)"]);
    });
}

#[test]
#[ignore = "needs toolchains"]
fn no_provider_outlives_a_killed_plugin_or_engine() {
    for victim in ["pulumi-resource-depot", "pulumi"] {
        let mut stack = stack(plain("depot", Runtime::Binary));
        stack.program(&crate_program(1)).up();
        let mut up = blocked_update(&mut stack, "DEPOT_FAULT", &crate_program(2));
        assert_eq!(running(&stack, "terraform-provider-depot").len(), 1);
        running(&stack, victim).into_iter().for_each(|process| signal("KILL", process));
        up.wait().unwrap();
        let gone = |executable| eventually(|| running(&stack, executable).is_empty());
        let all_gone = gone("terraform-provider-depot") && gone("pulumi-resource-depot");
        // A killed engine leaves its language host behind.
        stack.processes().into_iter().for_each(|(process, _)| signal("KILL", process));
        assert!(all_gone, "after killing {victim}");
    }
}
