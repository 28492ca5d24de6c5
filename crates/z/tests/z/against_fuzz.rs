//! The reader, the type checker and the printer beside real fuzz.

#[path = "../../examples/compare_with_fuzz/oracle.rs"]
mod oracle;

use gherkinz_z::quote;
use gherkinz_z::tree::{Declaration, Paragraph};

use self::oracle::{Tally, Verdict};
use crate::mutate::mutants;
use crate::random_terms::{DECLARATIONS, predicates};
use crate::support::{good_specifications, latex, read};

#[test]
#[ignore = "needs fuzz"]
fn fuzz_agrees_on_specifications_and_their_mutants() {
    let mut tally = Tally::default();
    for (path, text) in good_specifications() {
        let mut own = Tally::default();
        let label = path.display().to_string();
        assert_eq!(
            own.compare(&text, &label).unwrap(),
            Verdict::BothAccept,
            "{:?}",
            own.differences
        );
        for (mutant, change) in mutants(&text, 3).take(100) {
            own.compare(&mutant, &change).unwrap();
        }
        tally.add(own);
    }
    assert!(tally.differences.is_empty(), "{}", tally.differences.join("\n\n"));
    assert!(tally.counts[&Verdict::BothAccept] > 50 && tally.counts[&Verdict::BothReject] > 50);
}

#[test]
#[ignore = "needs fuzz"]
fn fuzz_accepts_quoted_terms() {
    let mut specification = read(DECLARATIONS).unwrap();
    let lines = predicates().take(500).map(|term| quote(&term).into()).collect();
    let declarations = vec![Declaration::include("State", "")];
    specification.paragraphs.push(Paragraph::schema("Claims".into(), declarations, lines));
    let mut tally = Tally::default();
    let verdict = tally.compare(&latex(&specification, 30), "").unwrap();
    assert_eq!(verdict, Verdict::BothAccept, "{:?}", tally.differences);
}
