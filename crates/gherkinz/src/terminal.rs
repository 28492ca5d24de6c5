//! Standard output for results, standard error for messages.

use std::io::{self, Write};

use anyhow::Context;

use crate::report::{Finding, Rejected, Status, text};

/// Prints a result as it is.
pub fn print(result: &str) -> anyhow::Result<()> {
    write(io::stdout().lock(), result)
}

/// Prints a result, with its colours only on a terminal and without `NO_COLOR`.
pub fn print_styled(result: &str) -> anyhow::Result<()> {
    write(anstream::stdout().lock(), result)
}

/// A reader that has seen enough, such as `head`, is no error and leaves the exit status alone.
fn write(mut stream: impl Write, text: &str) -> anyhow::Result<()> {
    match stream.write_all(text.as_bytes()).and_then(|()| stream.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write to standard output"),
    }
}

/// Tells the user something in one line.
pub fn note(message: &str) {
    say(&format!("{}\n", text::printable(message)));
}

/// Shows errors and warnings with their source lines.
pub fn show(findings: &[Finding]) {
    say(&text::findings(findings));
}

/// Shows why a command stopped, and gives its status.
pub fn fail(error: &anyhow::Error) -> Status {
    let rejected = Rejected::from_error(error);
    show(&rejected.findings);
    rejected.status()
}

fn say(message: &str) {
    // If standard error fails, there is nowhere left to say so.
    let _ = write(anstream::stderr().lock(), message);
}
