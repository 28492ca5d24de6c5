//! Generated inputs of any size. Names are made of syllables, so that no word means anything.

use fastrand::Rng;
use itertools::Itertools;

/// File names with their contents.
pub type Files = Vec<(String, String)>;

fn word(number: usize) -> String {
    const SYLLABLES: [&str; 16] = [
        "ba", "do", "fu", "gi", "ka", "lo", "mu", "ni", "po", "ra", "tu", "vo", "za", "bri", "klo",
        "dru",
    ];
    [number / 256, number / 16, number].map(|digit| SYLLABLES[digit % 16]).join("") + "n"
}

fn one_file(text: String) -> Files {
    vec![("model.feature".to_owned(), text)]
}

/// One example of an operation that takes from a number, and is refused if that is too small.
fn taking(title: usize, noun: &str, rng: &mut Rng) -> String {
    let (before, amount) =
        (rng.i64(100..1000), rng.i64(1..=if title.is_multiple_of(4) { 1500 } else { 100 }));
    let result = match before - amount {
        ..0 => "it should be refused".to_owned(),
        after => format!("the {noun} should be {after}"),
    };
    format!(
        "    Given the desk is open\n    And the {noun} is {before}\n    When the clerk takes {amount}\n    Then {result}\n"
    )
}

/// Feature files with these tags, each of scenarios made from the file's number and their own.
fn features(
    (files, each): (usize, usize),
    tags: impl Fn(usize) -> String,
    mut steps: impl FnMut(usize, usize) -> String,
) -> Files {
    let file = |at: usize| {
        let scenarios =
            (0..each).map(|own| format!("\n  Scenario: Example {own}\n{}", steps(at, own)));
        (
            format!("part{at:05}.feature"),
            format!("{}Feature: Part {at}\n{}", tags(at), scenarios.format("")),
        )
    };
    (0..files).map(file).collect()
}

fn own_operation(file: usize) -> String {
    format!("@operation:Take{file}\n")
}

/// One operation a file, over `variables` numbers in all.
pub fn scenarios(files: usize, each: usize, variables: usize) -> Files {
    let rng = &mut Rng::with_seed(7);
    features((files, each), own_operation, |file, own| taking(own, &word(file % variables), rng))
}

/// The same operation in every file.
pub fn one_operation(files: usize, each: usize) -> Files {
    let rng = &mut Rng::with_seed(7);
    features((files, each), |_| String::new(), |_, own| taking(own, &word(0), rng))
}

/// One operation a file, in which each scenario states the rule for one band of a number.
pub fn bands(files: usize, each: usize) -> Files {
    features((files, each), own_operation, |file, own| {
        let (noun, low) = (word(file % 20), 10 * own);
        format!(
            "    Given the {noun} is between {low} and {}\n    When the clerk waits\n    Then the {noun} is increased by {}\n",
            low + 9,
            own + 2
        )
    })
}

/// A scenario for each word, with a number that follows no rule.
pub fn look_up(words: usize) -> Files {
    let rng = &mut Rng::with_seed(17);
    features((1, words), own_operation, |_, own| {
        format!(
            "    When the clerk selects \"{}\"\n    Then the rate should be {}\n",
            word(own),
            rng.u32(1..1000)
        )
    })
}

/// Transfers between the entries of a function, among 50 accounts.
pub fn transfers(files: usize, each: usize) -> Files {
    const ACCOUNTS: usize = 50;
    let rng = &mut Rng::with_seed(13);
    features(
        (files, each),
        |_| String::new(),
        |_, _| {
            let first = rng.usize(0..ACCOUNTS);
            let (from, to) = (first, (first + rng.usize(1..ACCOUNTS)) % ACCOUNTS);
            let (had, other, amount) = (rng.i64(100..1000), rng.i64(0..1000), rng.i64(1..100));
            let entry = |account, verb, value| {
                format!("the balance of account \"A{account}\" {verb} {value}")
            };
            format!(
                "    Given {}\n    And {}\n    When the clerk transfers {amount} from account \"A{from}\" to account \"A{to}\"\n    Then {}\n    And {}\n",
                entry(from, "is", had),
                entry(to, "is", other),
                entry(from, "should be", had - amount),
                entry(to, "should be", other + amount),
            )
        },
    )
}

/// An outline whose rows follow a rule, or are pure noise.
pub fn outline(rows: usize, noisy: bool) -> Files {
    let rng = &mut Rng::with_seed(11);
    let row = |before: usize| {
        let amount = rng.usize(1..500);
        format!(
            "      | {before} | {amount} | {} |\n",
            if noisy { rng.usize(0..100_000) } else { before + 3 * amount }
        )
    };
    one_file(format!(
        "Feature: Rows\n  Scenario Outline: Rows\n    Given the level is <before>\n    When the clerk pours <amount>\n    Then the level should be <after>\n    Examples:\n      | before | amount | after |\n{}",
        (0..rows).map(row).join("")
    ))
}

/// One scenario with this many calls, each with its `Then`.
pub fn steps(calls: usize) -> Files {
    let totals = (1..=calls).scan(0, |total, call| {
        *total += call % 7 + 1;
        Some(format!(
            "    When the clerk pours {}\n    Then the level should be {total}\n",
            call % 7 + 1
        ))
    });
    one_file(format!(
        "Feature: Steps\n  Scenario: A long day\n    Given the level is 0\n{}",
        totals.format("")
    ))
}

/// A constant table, and a rule that looks it up.
pub fn table(rows: usize) -> Files {
    let rows =
        (0..rows).map(|at| format!("      | \"{}\" | {} |\n", word(at), at % 90 + 1)).join("");
    one_file(format!(
        "Feature: Table\n  @types\n  Scenario: Prices\n    * these products:\n      | product | price |\n{rows}\n  Scenario: Selling\n    When the clerk sells a product\n    Then add the price of the product to the takings\n"
    ))
}

/// A hand-written counter with this many operations, and the same with one in nine guards changed.
pub fn specification(operations: usize) -> Files {
    let operation = |at: usize| {
        format!(
            "Prose about step {at}.\n\\begin{{schema}}{{Step{at}}}\n  \\Delta Counter \\\\ by? : 1 \\upto 3\n\\where\n  value + by? \\leq {} \\\\ value' = value + by?\n\\end{{schema}}\n",
            at % 9 + 1
        )
    };
    let start = "\\begin{schema}{Counter}\n  value : 0 \\upto 9\n\\end{schema}\n\\begin{zed}\n  Init \\defs [Counter' | value' = 0] \\also\n  Reset \\defs [\\Delta Counter | value' = 0]\n\\end{zed}\n";
    let model = start.to_owned() + &(0..operations).map(operation).join("");
    let changed = model.replace("\\leq 9", "\\leq 8");
    vec![("model.tex".to_owned(), model), ("changed.tex".to_owned(), changed)]
}
