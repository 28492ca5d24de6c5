use gherkinz_engine::replay::Replayer;
use gherkinz_engine::replay::Verdict::{self, *};
use gherkinz_z::Term;

use crate::Subject;

const ACCOUNT: &str = r"
\begin{zed} KIND ::= fresh | open \also OUTCOME ::= ok | refused \end{zed}
\begin{axdef} limit : \nat \where limit \geq 10 \end{axdef}
\begin{schema}{S} credit : \nat \\ uses : 0 \upto 5 \\ kind : KIND \end{schema}
\begin{zed}
  Init \defs [S' | credit' = 0 \land uses' = 0 \land kind' = fresh] \also
  Move \defs [\Delta S | kind' = kind \land uses' = uses + 1] \also
  Take \defs [Move; a? : 1 \upto 50 | kind = open \land a? \leq credit \land credit' = credit - a?] \also
  Pay \defs [Move; a? : \nat | credit' = credit + a?] \also
  Capped \defs [Move; a? : \nat | a? \leq limit \land credit' = credit + a?] \also
  Grow \defs [Move | credit' > credit] \also
  Share \defs [Move; n? : \nat | credit' = credit \div n?] \also
  Tax \defs [Move | credit' = \IF credit > 5000 \THEN credit - 1 \ELSE credit] \also
  TryOk \defs [Move; a? : \nat; o! : OUTCOME | a? \leq credit \land credit' = credit - a? \land o! = ok] \also
  TryNot \defs [\Xi S; a? : \nat; o! : OUTCOME | a? > credit \land o! = refused] \also
  Try \defs TryOk \lor TryNot
\end{zed}";

const CLUB: &str = r"
\begin{zed} [P] \end{zed}
\begin{schema}{S} members : \power P \\ owes : P \pfun \nat \\ queue : \seq P \end{schema}
\begin{zed}
  Init \defs [S' | members' = \emptyset \land owes' = \emptyset \land queue' = \langle \rangle] \also
  Join \defs [\Delta S; p? : P | p? \notin members \land \# members < 4 \land
    members' = members \cup \{p?\} \land owes' = owes \land queue' = queue] \also
  Leave \defs [\Delta S; p? : P | members' = members \setminus \{p?\} \land owes' = owes \land queue' = queue] \also
  Fine \defs [\Delta S; p? : P | p? \in \dom owes \land owes' = owes \oplus \{p? \mapsto owes~p? + 2\} \land
    members' = members \land queue' = queue] \also
  Wait \defs [\Delta S; p? : P | queue' = queue \cat \langle p? \rangle \land members' = members \land owes' = owes]
\end{zed}";

/// Each row is a script, its verdict, and a part of the explanation.
#[track_caller]
fn judge(tex: &str, rows: &[(&str, Verdict, &str)]) {
    let subject = Subject::new(tex);
    for (script, verdict, wanted) in rows {
        let outcome = subject.replay(script);
        let said = outcome.explanation.map(|it| [vec![it.message], it.hints].concat().join("\n"));
        let said = said.unwrap_or_default();
        assert_eq!(outcome.verdict, *verdict, "{script}\n{said}");
        assert!(said.contains(wanted), "{script}\nno {wanted:?} in:\n{said}");
    }
}

#[test]
#[rustfmt::skip]
fn a_failure_names_the_predicate_and_the_values() {
    judge(ACCOUNT, &[
        ("given kind = open; given credit = 12; call Take; when a? = 4; then credit' = 9", Contradicted, "`credit' = credit - a?` with credit' = 8, credit = 12, a? = 4"),
        ("given kind = open; given credit = 3; call Take; when a? = 4; then credit' = 0", OutsidePrecondition, "`a? ≤ credit` is false with a? = 4, credit = 3"),
        ("given credit = 3; call Try; when a? = 4; then o! = ok", Contradicted, "`TryOk` does not apply: `a? ≤ credit` is false"),
        ("given uses = 5; call Pay; when a? = 1", OutsidePrecondition, "uses' = 6"),
        ("given uses = 9; call Pay", Contradicted, "uses = 9"),
        ("given credit = 3; call Share; when n? = 0; then credit' = 0", Contradicted, "has no value"),
        ("call Pay; then kind' \\neq kind", Contradicted, "kind' = kind"),
    ]);
}

#[test]
#[rustfmt::skip]
fn what_is_left_out_takes_every_value() {
    judge(ACCOUNT, &[
        ("given kind = open; given credit = 12; call Take; when a? = 4; then credit' = 8", Pass, ""),
        ("given kind = open; call Take; when a? \\leq credit; then credit' + a? = credit", Pass, ""),
        ("given credit = 12; call Take; when a? = 4; then credit' = 8", Conditional, "`kind = open`"),
        ("call Pay; when a? = 4; then credit' = 16", Conditional, "`credit = 12`"),
        ("given kind = open; given credit = 5; call Pay; when a? = 1; call Take; then credit' = 6 - a?", Conditional, "`a?₂ ≤ 6`"),
        ("call Tax; then credit' = credit", Conditional, "`credit`"),
        ("call Share; then credit' \\leq credit", Conditional, "has no value"),
        ("call Capped; when a? = 10; then credit' = credit + 10", Pass, ""),
        ("call Capped; when a? = 11; then credit' = credit + 11", Conditional, "`limit`"),
        ("given limit = 11; call Capped; when a? = 11; then credit' = credit + 11", Pass, ""),
    ]);
}

#[test]
#[rustfmt::skip]
fn every_outcome_of_a_loose_operation_counts() {
    judge(ACCOUNT, &[
        ("call Grow; then credit' \\geq credit + 1", Pass, ""),
        ("given credit = 3; call Grow; then credit' = 4", UnderSpecified, "can also make it false"),
        ("given credit = 3; call Grow; then credit' = 2", Contradicted, "`credit' > credit`"),
        ("given credit = 3; given kind = open; call Grow; call Take; when a? = 9", UnderSpecified, "`a? ≤ credit` is false"),
    ]);
}

#[test]
#[rustfmt::skip]
fn a_call_outside_the_precondition_is_a_refusal_that_changes_nothing() {
    judge(ACCOUNT, &[
        ("given credit = 3; call Take; when a? = 4; refused; then credit' = credit", Pass, ""),
        ("given credit = 3; call Take; when a? = 4; refused; then credit' = 0", OutsidePrecondition, "credit' = 3"),
        ("given credit = 3; call Take; when a? = 4; refused; call Pay; when a? = 1; then credit' = 4", Pass, ""),
        ("given credit = 9; call Take; when a? = 4; refused; then credit' = credit", Conditional, "`kind`"),
        ("call Try; otherwise; refused; then o! = refused", Pass, ""),
    ]);
}

#[test]
#[rustfmt::skip]
fn a_given_may_say_little_about_a_collection() {
    judge(CLUB, &[
        ("given owes~A = 10; call Fine; when p? = A; then owes'~A = 12", Pass, ""),
        ("given owes~A = 10; call Fine; when p? = A; then owes'~B = owes~B", Conditional, "`owes`"),
        ("given owes = \\{A \\mapsto 1\\}; call Fine; when p? = A; then owes'~B \\neq 7", Contradicted, "{A ↦ 3}"),
        ("given A \\in members; call Leave; when p? = A; then A \\notin members'", Pass, ""),
        ("given \\{A, B\\} \\subseteq members; call Leave; when p? = A; then \\# members' = 1", Conditional, "`members`"),
        ("given A \\notin members; call Join; when p? = A; then A \\in members'", Conditional, "members < 4"),
        ("given \\# members = 4; call Join; refused; then members' = members", Pass, ""),
        ("given \\# members = 400; call Join; refused", Undecided, "at most"),
        ("call Wait; when p? = A; then last~queue' = A", Pass, ""),
        ("call Wait; when p? = A; then head~queue' = A", Conditional, "`queue`"),
    ]);
}

#[test]
fn a_long_script_does_not_grow_its_terms() {
    let calls = "call Fine; when p? = A; ".repeat(16);
    judge(CLUB, &[(&format!("given owes~A = 1; {calls} then owes'~A = 33"), Pass, "")]);
}

#[test]
fn the_cases_that_gave_an_expected_outcome_are_listed() {
    let script =
        "given credit = 5; call Try; when a? = 5; call Try; when a? = 5; then o! = refused";
    let exercised = Subject::new(ACCOUNT).replay(script).exercised;
    assert_eq!(exercised, [("Try".into(), 0), ("Try".into(), 1)]);
}

#[test]
fn a_machine_is_shown_never_to_get_stuck_only_if_it_cannot() {
    let never_stuck = |operations: &str| {
        let subject = Subject::new(&format!(
            r"\begin{{zed}} S \defs [x : 0 \upto 1000000000] \also Init \defs [S' | x' = 1]
              \also {operations} \end{{zed}}"
        ));
        Replayer::new(&subject.machine, &subject.world())
            .never_stuck(&[], &|_, _| Term::bool(false))
    };
    let up = r"Up \defs [\Delta S; n? : \nat_1 | x > 0 \land x' = x + n?]";
    assert!(!never_stuck(up));
    assert!(never_stuck(&format!(r"{up} \also Down \defs [\Delta S | x > 1 \land x' = x - 1]")));
    assert!(!never_stuck(&format!(r"{up} \also Down \defs [\Delta S | x' = x - 1]")));
    assert!(!never_stuck(r"Halve \defs [\Delta S | x' = 1 \div (x \mod 7)]"));
}
