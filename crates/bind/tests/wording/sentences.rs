use gherkinz_bind::Unit;
use gherkinz_bind::wording::Wording;
use gherkinz_diagnostic::{Sources, Span};
use gherkinz_z::{Machine, Name, Term, read_predicate};
use pretty_assertions::assert_eq;

pub const SHOP: &str = r"
\begin{zed} [PERSON, BOOK] \also KIND ::= fresh | cheque | saving \end{zed}
\begin{schema}{Shop}
  credit, operationsToday : \num \\ kind : KIND \\ members : \power PERSON \\
  holds : PERSON \rel BOOK \\ balance : PERSON \pfun \num \\ queue : \seq PERSON
\end{schema}
\begin{schema}{Init} Shop' \end{schema}
\begin{schema}{Act}
  \Delta Shop \\ amount?, change! : \num \\ person? : PERSON \\ book? : BOOK \\ kind? : KIND
\end{schema}";

/// Each predicate with its sentence.
#[rustfmt::skip]
pub const SENTENCES: &[(&str, &str)] = &[
    (r"credit \leq 5", "the credit is at most 5"),
    (r"0 < operationsToday", "the operations today are more than 0"),
    (r"\lnot (credit + amount? > -3)", "the credit plus the amount is at most -3"),
    (r"kind \neq fresh", r#"the kind is not "fresh""#),
    (r"kind \in \{cheque, saving\}", r#"the kind is one of "cheque" or "saving""#),
    (r"amount? \in 1 \upto credit", "the amount is between 1 and the credit"),
    (r"amount? \mod 5 = 0", "the amount modulo 5 is 0"),
    (r"kind = fresh \implies (credit = 2 \lor credit > 5)",
     r#"if the kind is "fresh" then (the credit is 2 or the credit is more than 5)"#),
    (r"credit' = credit", "the credit is unchanged"),
    (r"credit' = credit + amount?", "add the amount to the credit"),
    (r"credit' = credit - (amount? + 1)", "subtract the amount plus 1 from the credit"),
    (r"credit' = 2 * credit", "the credit should be twice the previous credit"),
    (r"credit' = 3 * (amount? - 1)", "the credit should be 3 times (the amount minus 1)"),
    (r"credit' = min \{credit + amount?, 25\}",
     "the credit should be the smaller of the previous credit plus the amount and 25"),
    (r"credit' = credit + credit * 5 \div 100",
     "add (5% of the previous credit rounded down) to the credit"),
    (r"change! = amount? \div 3", "the change should be the amount divided by 3 rounded down"),
    (r"change! = credit' - 1", "the change should be the new credit minus 1"),
    (r"kind' = kind?", "the kind should be the input kind"),
    (r"person? \notin members", "the person is not in the members"),
    (r"person? \in members'", "the person should be in the members"),
    (r"\# members < 3", "the number of the members is less than 3"),
    (r"members = \emptyset", "the members are empty"),
    (r"members' = members \cup \{person?\}", "add the person to the members"),
    (r"members' = members \setminus \{person?\}", "remove the person from the members"),
    (r"person? \mapsto book? \notin holds", "the person does not hold the book"),
    (r"holds' = holds \cup \{person? \mapsto book?\}", "the person should hold the book"),
    (r"person? \in \dom balance", "the person has a balance"),
    (r"amount? \leq balance~person?", "the amount is at most the balance of the person"),
    (r"balance' = balance \oplus \{person? \mapsto balance~person? + 1\}",
     "add 1 to the balance of the person"),
    (r"queue' = queue \cat \langle person? \rangle", "the person joins the back of the queue"),
    (r"queue' = tail~queue", "remove the first of the queue"),
];

pub fn predicate(machine: &Machine, latex: &str) -> Term {
    let at = Span::new(Sources::default().add("predicate", latex), 0..latex.len());
    let variables = &machine.operations[0].cases[0].variables;
    read_predicate(latex, at, &machine.types, variables).expect("the predicate is well typed")
}

#[test]
fn predicates_become_sentences() {
    let machine = crate::machine(SHOP);
    let wording = Wording::of_machine(&machine);
    let sentence = |latex| wording.step(&predicate(&machine, latex), Some(Name::new("Act")));
    let actual: Vec<_> = SENTENCES.iter().map(|(latex, _)| sentence(latex)).collect();
    assert_eq!(actual, SENTENCES.iter().map(|(_, english)| *english).collect::<Vec<_>>());
}

#[test]
fn a_predicate_with_no_sentence_stays_in_z() {
    let machine = crate::machine(SHOP);
    let predicate = predicate(&machine, r"\dom holds \subset members");
    let wording = Wording::of_machine(&machine);
    assert_eq!(wording.sentence(&predicate, None), None);
    assert_eq!(
        wording.step(&predicate, None),
        "this holds:\n\"\"\"\n\\dom holds \\subset members\n\"\"\""
    );
}

#[test]
fn every_predicate_has_a_reading() {
    let machine = crate::machine(SHOP);
    let wording = Wording::of_machine(&machine);
    let (predicates, expected): (Vec<_>, Vec<_>) = [
        (r"credit' = credit + amount?", "the new credit is the credit plus the amount"),
        (r"members' = members", "the members are unchanged"),
        (r"kind \neq fresh", "the kind is not fresh"),
        (r"members \in \power PERSON", "the members are a subset of PERSON"),
        (r"\dom holds \subseteq members", "the keys of the holds is a subset of the members"),
        (
            r"balance \in PERSON \pfun \nat",
            "the balance is a partial function from PERSON to the natural numbers",
        ),
        (
            r"balance' = balance \oplus \{person? \mapsto 0\}",
            "the new balance of the person is 0, and the others are unchanged",
        ),
        (
            r"\forall p : members | p \in \dom balance @ balance~p > 0 \lor credit = 0",
            "for every p in the members where p has a balance, \
             (the balance of p is more than 0 or the credit is 0)",
        ),
        (
            r"credit' = (\IF amount? > 0 \THEN 1 \ELSE 0)",
            "the new credit is if the amount is more than 0 then 1, otherwise 0",
        ),
    ]
    .into_iter()
    .unzip();
    let read = |latex| wording.reading(&predicate(&machine, latex), Some(Name::new("Act")));
    assert_eq!(predicates.into_iter().map(read).collect::<Vec<_>>(), expected);
}

#[test]
fn scaled_numbers_are_shown_in_their_unit_and_read_back() {
    for (name, decimals, value, text) in [
        (None, 0, i64::MIN, "-9223372036854775808"),
        (None, 2, 5, "0.05"),
        (Some("$"), 2, -1250, "-$12.50"),
        (Some("EUR"), 0, 20, "20 EUR"),
        (Some("second"), 0, 1, "1 second"),
        (Some("second"), 1, 25, "2.5 seconds"),
        (Some("ml"), 0, 5, "5 ml"),
        (Some("%"), 0, 10, "10%"),
    ] {
        let unit = Unit { name: name.map(String::from), decimals };
        assert_eq!((unit.show(value).as_str(), unit.read(text)), (text, Some(value)));
    }
    let dollars = Unit { name: Some("$".into()), decimals: 2 };
    assert_eq!(
        ["12", "1.005", "5 EUR", "five"].map(|text| dollars.read(text)),
        [Some(1200), None, None, None]
    );
}
