//! Each file in `drafts/` is drafted, and compared with the snapshot that holds it beside its result.

use std::fs;
use std::path::Path;

use gherkinz_bind::{Options, bind};
use gherkinz_diagnostic::{Diagnostic, Sources};
use gherkinz_draft::{Draft, OriginKind, draft};
use gherkinz_scenario::{Vocabulary, read_feature};
use gherkinz_z::{Notation, print_term};
use itertools::Itertools;

#[test]
fn drafts_match_their_snapshots() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/drafts");
    let paths =
        fs::read_dir(folder).expect("a fixture").map(|entry| entry.unwrap().path()).sorted();
    for path in paths.filter(|path| path.extension().is_some_and(|ending| ending == "feature")) {
        let text = fs::read_to_string(&path).expect("a fixture");
        let name = path.file_stem().expect("a fixture").to_str().unwrap();
        insta::with_settings!({ snapshot_path => "drafts", prepend_module_to_snapshot => false, omit_expression => true }, {
            insta::assert_snapshot!(name, format!("{text}\n=====\n{}", result(&text)));
        });
    }
}

fn result(text: &str) -> String {
    let mut sources = Sources::default();
    let file = sources.add("draft.feature", text);
    let (feature, mut errors) = read_feature(&sources, file);
    let bound = bind(feature.as_slice(), &Vocabulary::default(), Options::default());
    errors.extend(bound.diagnostics);
    let show = |diagnostics: &[Diagnostic]| {
        diagnostics.iter().map(|diagnostic| message(diagnostic, &sources)).join("")
    };
    match draft(&bound.model) {
        _ if !errors.is_empty() => show(&errors),
        Ok(draft) => schemas(&draft) + &show(&draft.warnings),
        Err(errors) => show(&errors),
    }
}

/// Each schema's predicates, with `?` before those that were inferred.
fn schemas(draft: &Draft) -> String {
    let by_schema = draft.origins.iter().chunk_by(|origin| origin.schema);
    let schemas = by_schema.into_iter().map(|(schema, origins)| {
        let mut lines = origins.map(|origin| {
            let mark = if origin.kind == OriginKind::Inferred { '?' } else { ' ' };
            format!("  {mark} {}\n", print_term(&origin.term, Notation::Unicode))
        });
        format!("{}\n{}", schema.map_or("Constants", |name| name.as_str()), lines.join(""))
    });
    schemas.collect()
}

fn message(diagnostic: &Diagnostic, sources: &Sources) -> String {
    let mut labels = diagnostic
        .labels
        .iter()
        .map(|label| format!("  line {}: {}\n", sources.line(label.span), label.text));
    format!("{:?}: {}\n{}", diagnostic.severity, diagnostic.message, labels.join(""))
}
