//! Each tactic, chosen by default or by the user.

use itertools::Itertools;
use pretty_assertions::assert_eq;

use crate::common::Scratch;
use crate::{objectives, text};

const SHOP: &str = r"
\begin{zed} [ITEM] \end{zed}
\begin{zed} SIZE ::= small | large \end{zed}
\begin{schema}{Shop} s, t : \power ITEM \\ r, g : ITEM \pfun ITEM \\ p, q : \seq ITEM \\ n : \num \end{schema}
\begin{zed} Init \defs [Shop' | s' = \emptyset] \end{zed}
\begin{schema}{Buy} \Xi Shop \\ item? : ITEM \\ size? : SIZE \\ k? : \num \end{schema}
";

fn shop() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("shop.tex", SHOP);
    scratch
}

/// The predicates of the leaves that have a case.
#[track_caller]
fn classes(scratch: &Scratch, args: &[&str]) -> Vec<String> {
    let leaves = objectives(scratch, &[&["shop.tex", "--set-size", "3"], args].concat());
    let met = leaves.iter().filter(|leaf| leaf["status"] == "case");
    met.map(|leaf| text(&leaf["predicate"]).to_owned()).collect()
}

#[test]
fn each_operator_has_a_standard_partition() {
    let scratch = shop();
    #[rustfmt::skip]
    let sizes = [
        ("s ∪ t", 8), ("s ∩ t", 8), (r"s \setminus t", 8), ("r ⊕ g", 8), ("s ◁ r", 8), ("s ⩤ r", 8),
        ("r ▷ s", 8), ("r ⩥ s", 8), ("p ⁀ q", 4), ("item? ∈ s", 4), ("item? ∉ s", 4), ("#s", 3),
        ("n + k?", 9), ("n - k?", 5), ("n = k?", 9), ("n ≠ k?", 9), ("n < k?", 9), ("n <= k?", 9),
        ("n > k?", 9), ("n ≥ k?", 9),
    ];
    for (expression, size) in sizes {
        let found = classes(&scratch, &["--tactic", &format!("standard:{expression}")]);
        assert_eq!(found.len(), size, "{expression}: {found:?}");
    }
}

#[test]
fn each_tactic_makes_its_classes() {
    let scratch = shop();
    for (tactic, expected) in [
        ("free-type:size?", "size? = small; size? = large"),
        ("ranges:k?:10,1", "k? < 1; k? = 1; k? > 1 ∧ k? < 10; k? = 10; k? > 10"),
        ("boundary:k? <= n", "k? < n - 1; k? = n - 1; k? = n; k? = n + 1; k? > n + 1"),
        (r"extension:k? \in \{2, 7\}", "k? = 2; k? = 7"),
        ("extension:s ⊆ {item?}", "s = ∅; s = {item?}"),
        (
            "dnf:(k? = 1 or k? = 2) and (n = 0 or n = k?)",
            "k? = 1 ∧ n = 0; k? = 1 ∧ n = k?; k? = 2 ∧ n = 0; k? = 2 ∧ n = k?",
        ),
    ] {
        assert_eq!(classes(&scratch, &["--tactic", tactic]).join("; "), expected);
    }
}

#[test]
fn added_tactics_nest_and_are_pruned() {
    let args = ["shop.tex", "--tactic", "ranges:k?:0", "--tactic", "ranges:k? * k?:0"];
    let leaves = objectives(&shop(), &args);
    let met = leaves.iter().filter(|leaf| leaf["status"] == "case");
    assert_eq!(met.map(|leaf| text(&leaf["case"]["inputs"]["k?"])).collect_vec(), ["-1", "0", "1"]);
    assert_eq!(leaves.len(), 9);
}

#[test]
fn the_default_tree_has_both_sides_of_each_limit() {
    let scratch = Scratch::with("tests/models/bank.tex");
    let amounts = |args: &[&str], allowed: bool| {
        let leaves =
            objectives(&scratch, &[&["bank.tex", "--operation", "withdraw"], args].concat());
        assert!(leaves.iter().all(|leaf| leaf["operation"] == "Withdraw"));
        let cases = leaves.iter().map(|leaf| &leaf["case"]).filter(|case| case.is_object());
        let cases = cases.filter(|case| case["expected"].is_string() == allowed);
        cases.map(|case| text(&case["inputs"]["amount?"]).to_owned()).sorted().dedup().join(" ")
    };
    assert_eq!(amounts(&[], true), "1 2 5");
    assert_eq!(amounts(&[], false), "0 1 2 6 7");
    assert_eq!(amounts(&["--valid-only"], false), "");
    assert_eq!(amounts(&["--no-default-tactics"], true), "1");
}

#[test]
fn partitions_come_from_the_configuration() {
    let scratch = shop();
    scratch.edit("shop.tex", r"k? : \num", r"k? : \num \\ sum! : \num \where sum! = n + k?");
    scratch.write(
        "gherkinz.toml",
        r#"[partitions]
           "+" = ["a + b > 255", "a = -b"]
           bulk = ["k? < 100", 'k? \geq 100']"#,
    );
    assert_eq!(classes(&scratch, &[]), ["n + k? > 255", "n = -k?", "k? < 100", "k? ≥ 100"]);
    let own = "[models.shop]\npaths = 'shop.tex'\npartitions = { '+' = [], bulk = ['k? = 12'] }";
    scratch.write("gherkinz.toml", format!("{}\n{own}", scratch.read("gherkinz.toml")));
    assert_eq!(classes(&scratch, &[]), ["k? = 12"]);
}

#[test]
fn a_choice_that_cannot_be_used_is_an_error() {
    let scratch = shop();
    for (arguments, message) in [
        ("--operation Sell", "the operations are Buy"),
        ("--tactic halves:n", "write one of standard, boundary"),
        ("--tactic ranges:n", "end with a colon and whole numbers"),
        ("--tactic free-type:n", "needs an expression of a free type"),
        ("--tactic free-type:sise?", "`sise?`"),
        ("--missing", "--scenarios PATH"),
        (&"--tactic ranges:n:1,2,3,4,5 ".repeat(9), "more than 10000 objectives"),
    ] {
        scratch.run(&format!("tests shop.tex {arguments}")).exits(2).says(message);
    }
    for (table, message) in [
        ("bulk = ['count? > 1']", "gherkinz.toml:2"),
        ("bulk = []", "has no classes"),
        ("'∪' = ['a = b']\n'\\cup' = ['a = b']", "two partitions"),
    ] {
        scratch.write("gherkinz.toml", format!("[partitions]\n{table}"));
        scratch.run("tests shop.tex").exits(2).says(message);
    }
}
