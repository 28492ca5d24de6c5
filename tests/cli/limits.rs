//! Just past each limit of `docs/limits.md`, the command line gives an error that names it.

use itertools::Itertools;

use crate::common::Scratch;

const FEATURE: &str = "Feature: f\nScenario: s\nWhen I pay\nThen the total should be 3\n";

fn refused(name: &str, text: &str, command: &str, message: &str) {
    let scratch = Scratch::new();
    scratch.write("f.feature", FEATURE).write(name, text);
    scratch.run(command).exits(2).says(message);
}

#[test]
fn steps() {
    for (step, message) in [
        (format!("Then {}", "word ".repeat(2_001)), "more than 2000 words"),
        (format!("Then the fee is {}1{}", "(".repeat(65), ")".repeat(65)), "more than 64"),
        (format!("Then the fee is {}", "9".repeat(19)), "more than 18 figures"),
        ("Then add 2 to the fee\n".repeat(401), "nest more than 400"),
        ("When I click 101 times".into(), "from 1 to 100 times"),
    ] {
        refused("f.feature", &format!("{FEATURE}{step}"), "generate f.feature", message);
    }
}

#[test]
fn a_draft_that_is_written_is_not_too_deep_to_open() {
    let scratch = Scratch::new();
    let changes = ["Then multiply the total by 1\n", "Then add the amount to the total\n"];
    for (count, fits) in [(60, true), (120, true), (150, false), (390, false)] {
        let steps = changes.iter().cycle().take(count).join("");
        scratch
            .write("f.feature", format!("Feature: f\nScenario: s\nWhen I pay an amount\n{steps}"));
        let run = scratch.run(&format!("generate f.feature -o {count}.tex"));
        assert_eq!(scratch.path(format!("{count}.tex")).exists(), fits);
        match fits {
            true => scratch.run(&format!("find {count}.tex")).exits(0),
            false => {
                run.exits(2).says("nest more than 200").says(&format!("f.feature:{}:", count + 3))
            }
        };
    }
}

#[test]
fn a_huge_line_is_shown_only_in_part() {
    let scratch = Scratch::new();
    scratch.write("f.feature", format!("{FEATURE}Then {} END", "é".repeat(1 << 19)));
    let run = scratch.run("generate f.feature").exits(2).says("longer than 1 MiB");
    assert!(!run.says("f.feature:5:1").stderr.contains("END"));
}

#[test]
fn z() {
    for (formula, message) in [
        (format!("{}1{}", "(".repeat(201), ")".repeat(201)), "nests more than 200"),
        ("9223372036854775808".into(), "too large"),
        ("(".repeat(2_000_001), "more than 2000000 brackets"),
    ] {
        let text = format!(r"\begin{{zed}} k == {formula} \also S \defs [x : \{{k\}}] \also");
        refused("f.tex", &(text + r" Init \defs S' \end{zed}"), "check f.tex", message);
    }
}

#[test]
fn configuration() {
    let steps = (0..5_001).map(|n| format!("'step {n}' = []")).join("\n");
    for (text, message) in [
        (format!("[vocabulary.steps]\n{steps}"), "limited to 5000 steps"),
        ("#".repeat((2 << 20) + 1), "limit of 2 MiB"),
        ("[models.m]\npaths = 'f.feature'\nset-size = 10001".into(), "from 1 to 10000"),
    ] {
        refused("gherkinz.toml", &text, "generate f.feature", message);
    }
}

#[test]
fn a_model_of_many_large_files() {
    let scratch = Scratch::new();
    for n in 0..9 {
        let file = std::fs::File::create(scratch.path(format!("{n}.feature"))).unwrap();
        file.set_len(30 << 20).unwrap();
    }
    scratch.run("generate .").exits(2).says("limit of 256 MiB");
}

#[test]
fn options() {
    for (command, message) in [
        ("check f.feature --set-size 10001", "10000"),
        ("check f.feature --size PERSON=10001", "10000"),
        ("check f.feature --threads 1025", "1024"),
        ("find f.feature --count 1001", "1000"),
        ("find f.feature --skip 1001", "1000"),
        ("animate f.feature --script walk", "100000"),
    ] {
        refused("walk", "random 100001", command, message);
    }
}
