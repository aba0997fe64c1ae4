//! Feeds text to the parser that `FUZZ_PARSER` names. `scripts/fuzz` runs it.

#![no_main]

use std::sync::LazyLock;

use tfbridge::fuzzing;

static PARSER: LazyLock<fn(&str)> = LazyLock::new(|| match std::env::var("FUZZ_PARSER").as_deref() {
    Ok("address") => fuzzing::address,
    Ok("docs") => fuzzing::docs,
    Ok("example") => fuzzing::example,
    Ok("go-mod") => fuzzing::go_mod,
    Ok("log") => fuzzing::log,
    Ok("schema") => fuzzing::schema,
    other => panic!("FUZZ_PARSER names no parser: {other:?}"),
});

libfuzzer_sys::fuzz_target!(|text: &str| PARSER(text));
