use std::process::ExitCode;

fn main() -> ExitCode {
    gherkinz::commands::main()
}
