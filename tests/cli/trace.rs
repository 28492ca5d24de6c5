use pretty_assertions::assert_eq;

use crate::common::Scratch;
use crate::{ACCOUNT, starter};

fn tagged() -> Scratch {
    let scratch = starter();
    scratch.edit(ACCOUNT, "  Scenario: Paying in", "  @REQ-1\n  Scenario: =1+1, \"paying\" in");
    scratch.write(ACCOUNT, scratch.read(ACCOUNT) + "\n  @REQ-2\n  Scenario: Not written yet\n");
    scratch
}

#[test]
fn tags_travel_with_their_predicates() {
    let json = tagged().run("trace --keep-going --format json").exits(0).json();
    let rows = json["predicates"].as_array().unwrap();
    let effect =
        rows.iter().find(|row| row["predicate"] == "balance' = balance + amount?").unwrap();
    assert_eq!([&effect["operation"], &effect["origin"]], ["Deposit", "inferred"]);
    assert_eq!(effect["tags"], serde_json::json!(["REQ-1"]));
    assert_eq!(effect["scenarios"][0]["line"], 14);
    assert!(rows.iter().any(|row| row["schema"] == "Init" && row["origin"] == "stated"));
    let unused: Vec<_> =
        json["unused_tags"].as_array().unwrap().iter().map(|it| &it["tag"]).collect();
    assert_eq!(unused, ["REQ-2"]);
}

#[test]
fn no_csv_cell_starts_like_a_formula() {
    let text = tagged()
        .run("trace --keep-going --format csv")
        .exits(0)
        .prints(",,none,Not written yet,REQ-2,")
        .stdout;
    let rows: Vec<_> = csv::Reader::from_reader(text.as_bytes()).into_records().flatten().collect();
    assert!(rows.iter().any(|row| &row[3] == "'=1+1, \"paying\" in"));
    assert!(rows.iter().flatten().all(|cell| !cell.starts_with(['=', '+', '-', '@'])));
}

#[test]
fn markdown_has_a_table() {
    tagged()
        .run("trace --keep-going --format markdown")
        .exits(0)
        .prints("| Schema | Predicate | Origin |");
}
