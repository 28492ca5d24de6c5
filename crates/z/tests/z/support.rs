//! Text in, text out.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use gherkinz_diagnostic::{Diagnostic, Sources, Span};
use gherkinz_z::tree::Specification;
use gherkinz_z::{
    BoxKind, Item, Machine, Notation, Schema, Term, Variable, elaborate, lay_out, print_term,
    print_type, prob_warnings, read_predicate,
};
use itertools::Itertools;

/// The `.tex` files in a folder that is given from this crate's root.
pub fn tex_files(folder: &str) -> Vec<(PathBuf, String)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
    let paths =
        std::fs::read_dir(folder).expect("a folder").map(|entry| entry.expect("a file").path());
    let tex = paths.filter(|path| path.extension().is_some_and(|extension| extension == "tex"));
    let files =
        tex.sorted().map(|path| (path.clone(), std::fs::read_to_string(path).expect("text")));
    let files = files.collect_vec();
    assert!(!files.is_empty());
    files
}

pub fn read(text: &str) -> Result<Specification, String> {
    let mut sources = Sources::default();
    let file = sources.add("test.tex", text);
    gherkinz_z::read(&sources, file).map_err(|errors| messages(&sources, &errors))
}

/// The machine and its warnings, or the errors.
pub fn describe(text: &str) -> String {
    let mut sources = Sources::default();
    let file = sources.add("test.tex", text);
    let described = gherkinz_z::read(&sources, file).and_then(|specification| {
        let machine = elaborate(&specification)?;
        Ok(show(&machine) + &messages(&sources, &prob_warnings(&specification, &machine)))
    });
    described.unwrap_or_else(|errors| messages(&sources, &errors))
}

pub fn messages(sources: &Sources, diagnostics: &[Diagnostic]) -> String {
    let message = |diagnostic: &Diagnostic| {
        let labels = diagnostic.labels.iter().map(|label| {
            let text = sources.text(label.span).chars().take(60).collect::<String>();
            format!("  line {} «{text}» {}", sources.line(label.span), label.text)
                .trim_end()
                .to_owned()
        });
        let hints = diagnostic.hints.iter().map(|hint| format!("  hint: {hint}"));
        let title = format!("{:?}: {}", diagnostic.severity, diagnostic.message);
        [title].into_iter().chain(labels).chain(hints).join("\n") + "\n"
    };
    diagnostics.iter().map(message).collect()
}

fn show(machine: &Machine) -> String {
    let mut out = String::new();
    let mut part = |title: &str, schema: &Schema| {
        let _ = writeln!(out, "{title} {}", schema.name);
        for conjunct in &schema.conjuncts {
            let term = print_term(&conjunct.term, Notation::Unicode);
            let _ = writeln!(out, "    {:8} {term}", format!("{:?}", conjunct.role));
        }
    };
    if !machine.constants.variables.is_empty() {
        part(
            &format!("constants ({})", variables(&machine.constants.variables)),
            &machine.constants,
        );
    }
    part(&format!("state ({})", variables(&machine.state.variables)), &machine.state);
    part("init", &machine.init);
    for operation in &machine.operations {
        let (inputs, outputs) = (variables(&operation.inputs), variables(&operation.outputs));
        let title = format!("{}({inputs}) -> ({outputs}), case", operation.name);
        operation.cases.iter().for_each(|case| part(&title, case));
    }
    machine.invariant.iter().for_each(|schema| part("invariant", schema));
    machine.scope.iter().for_each(|schema| part("scope", schema));
    machine.always.iter().for_each(|schema| part("always", schema));
    machine.reachable.iter().for_each(|schema| part("reachable", schema));
    out
}

fn variables(variables: &[Variable]) -> String {
    variables
        .iter()
        .map(|v| format!("{} : {}", v.name, print_type(&v.ty, Notation::Unicode)))
        .join("; ")
}

/// A specification as LaTeX, put together as the documentation of `Layout` says.
pub fn latex(specification: &Specification, width: usize) -> String {
    let rows = |items: &[Item]| {
        let tab = |indent| if indent == 0 { String::new() } else { format!("\\t{indent} ") };
        let rows = items.iter().flat_map(|item| &item.rows);
        rows.map(|row| tab(row.indent) + &row.text).join(" \\\\\n")
    };
    let paragraph = |paragraph| {
        let layout = lay_out(paragraph, Notation::Latex, width);
        let parts = [rows(&layout.declarations), rows(&layout.predicates)];
        let body = parts.iter().filter(|part| !part.is_empty()).join("\n\\where\n");
        let environment = layout.kind.environment();
        let name = match layout.kind {
            BoxKind::Directive => return body + "\n",
            BoxKind::Schema => format!("{{{}}}", layout.name),
            BoxKind::Zed | BoxKind::Axdef | BoxKind::Gendef => String::new(),
        };
        format!(
            "\\begin{{{environment}}}{name}{}\n{body}\n\\end{{{environment}}}\n",
            layout.formals
        )
    };
    specification.paragraphs.iter().map(paragraph).collect()
}

/// Every specification in the project's tests that has a machine.
pub fn good_specifications() -> Vec<(PathBuf, String)> {
    [tex_files("tests/z/machines"), tex_files("../../tests/models")].concat()
}

/// Reads a predicate about a machine's state.
pub fn typed(machine: &Machine, text: &str) -> Result<Term, String> {
    let mut sources = Sources::default();
    let at = Span::new(sources.add("typed", text), 0..text.len());
    read_predicate(text, at, &machine.types, &machine.state.variables)
        .map_err(|errors| messages(&sources, &errors))
}
