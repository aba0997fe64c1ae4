use std::process::ExitCode;

fn main() -> ExitCode {
    tfbridge::run()
}
