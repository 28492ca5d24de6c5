use gherkinz_engine::{Binding, Bounds, EvalError, Fault, holds};
use gherkinz_z::Role;

use crate::{machine, worlds};

fn truth(predicate: &str) -> Result<bool, EvalError> {
    let invariant = format!(r"Invariant \defs [S | {predicate}]");
    let machine = machine(&[r"S \defs [unused : \nat]", r"Init \defs [S']", &invariant]);
    let conjuncts = &machine.invariant.as_ref().unwrap().conjuncts;
    let written = conjuncts.iter().filter(|conjunct| conjunct.role == Role::Written);
    let term = gherkinz_z::Term::and(written.map(|conjunct| conjunct.term.clone()));
    holds(&term, &worlds(&machine)[0], &Binding::default())
}

/// Each line must hold, and its negation must not.
fn assert_true(lines: &str) {
    for line in lines.lines().map(str::trim).filter(|line| !line.is_empty()) {
        assert_eq!(truth(line), Ok(true), "{line}");
        assert_eq!(truth(&format!(r"\lnot ({line})")), Ok(false), "{line}");
    }
}

fn assert_fault(fault: Fault, lines: &str) {
    for line in lines.lines().map(str::trim).filter(|line| !line.is_empty()) {
        assert_eq!(truth(line).map_err(|error| error.fault), Err(fault), "{line}");
    }
}

#[test]
fn division_rounds_down() {
    assert_true(
        r"7 \div 2 = 3 \land 7 \mod 2 = 1
        (-7) \div 2 = (-4) \land (-7) \mod 2 = 1
        7 \div (-2) = (-4) \land 7 \mod (-2) = (-1)
        (-7) \div (-2) = 3 \land (-7) \mod (-2) = (-1)
        (-6) \div 2 = (-3) \land (-6) \mod 2 = 0",
    );
}

#[test]
fn the_toolkit_means_what_the_reference_manual_says() {
    assert_true(
        r"\{1, 2\} \cup \{2, 3\} = 1 \upto 3 \land \{1, 2\} \cap \{2, 3\} = \{2\} \land \{1, 2\} \setminus \{2\} = \{1\}
        \bigcup \{\{1\}, \{2\}\} = \{1, 2\} \land \bigcap \{\{1, 2\}, \{2\}\} = \{2\}
        \{1\} \subset \{1, 2\} \land \lnot \{1\} \subset \{1\}
        \# (\power (1 \upto 3)) = 8 \land \# (\power_1 COLOUR) = 7 \land \# (COLOUR \cross ITEM) = 6
        \# (ITEM \fun COLOUR) = 9 \land \# (ITEM \pfun COLOUR) = 16 \land \# (ITEM \inj COLOUR) = 6
        \# (COLOUR \surj ITEM) = 6 \land \# (COLOUR \bij COLOUR) = 6 \land \# (ITEM \rel ITEM) = 16
        \# (\iseq COLOUR) = 16
        \{1 \mapsto 2, 3 \mapsto 4\} \oplus \{1 \mapsto 5\} = \{1 \mapsto 5, 3 \mapsto 4\}
        \{1 \mapsto 2\} \comp \{2 \mapsto 3\} = \{1 \mapsto 3\} \land \{2 \mapsto 3\} \circ \{1 \mapsto 2\} = \{1 \mapsto 3\}
        \{1\} \dres \{1 \mapsto 2, 3 \mapsto 4\} = \{1 \mapsto 2, 3 \mapsto 4\} \nrres \{4\}
        \{1\} \ndres \{1 \mapsto 2, 3 \mapsto 4\} = \{1 \mapsto 2, 3 \mapsto 4\} \rres \{4\}
        \{1 \mapsto 2, 1 \mapsto 3\} \limg \{1\} \rimg = \{2, 3\} \land \{1 \mapsto 2\} \inv = \{2 \mapsto 1\}
        \{1 \mapsto 2, 2 \mapsto 3\} \plus = \{1 \mapsto 2, 2 \mapsto 3, 1 \mapsto 3\}
        \{red \mapsto blue\} \star = \id COLOUR \cup \{red \mapsto blue\}
        \{1 \mapsto 2, 2 \mapsto 3, 3 \mapsto 1\} \bsup 1000000001 \esup = \{1 \mapsto 3, 2 \mapsto 1, 3 \mapsto 2\}
        \langle 5, 6 \rangle \cat \langle 7 \rangle = rev \langle 7, 6, 5 \rangle
        head \langle 5, 6 \rangle = 5 \land last \langle 5, 6 \rangle = 6 \land tail \langle 5, 6 \rangle = front \langle 6, 7 \rangle
        \langle 5, 6, 7 \rangle \filter \{5, 7\} = \{1, 3\} \extract \langle 5, 6, 7 \rangle = squash \{2 \mapsto 5, 9 \mapsto 7\}
        \dcat \langle \langle 1 \rangle, \langle 2, 3 \rangle \rangle = \langle 1, 2, 3 \rangle
        \langle 1 \rangle \prefix \langle 1, 2 \rangle \land \langle 2 \rangle \suffix \langle 1, 2 \rangle \land \langle 2 \rangle \inseq \langle 1, 2, 3 \rangle
        \langle \{1\}, \{2\} \rangle \partition \{1, 2\} \land \lnot \disjoint \langle \{1\}, \{1\} \rangle
        \lbag 1, 1, 2 \rbag \bcount 1 = 2 \land items \langle 2, 1, 1 \rangle = \lbag 1, 2 \rbag \uplus \lbag 1 \rbag
        \lbag 1, 1 \rbag \uminus \lbag 1, 2 \rbag = \lbag 1 \rbag \land 2 \otimes \lbag 1 \rbag = \lbag 1, 1 \rbag
        1 \inbag \lbag 1 \rbag \land \lbag 1 \rbag \subbageq \lbag 1, 1 \rbag
        node(leaf, tag~1) \neq node(tag~1, leaf)",
    );
}

#[test]
fn infinite_sets_are_never_listed() {
    assert_true(
        r"\{1 \mapsto 1000000\} \in \nat \pfun \nat \land \{1 \mapsto 1\} \notin \nat \fun \nat
        \langle \{5\} \rangle \in \seq (\power \nat_1) \land \{2 \mapsto 1\} \notin \seq \nat
        (3, -3) \in \nat \cross (\num \setminus \nat)
        \nat_1 \subset \nat \land \nat \neq \{0\} \land min~\nat = 0
        \# (1 \upto 1000000000000) = 1000000000000
        \nat \cap \{-1, 1\} = \{1\}
        (\lambda n : \nat @ n * n)~1000 = 1000000 \land succ~41 = 42
        (\lambda a, b : \num | a > b @ a - b)(9, 4) = 5
        ((\lambda n : \nat @ 0) \oplus \{7 \mapsto 1\}) \limg \{6, 7\} \rimg = \{0, 1\}
        1000 \in \{n : \nat @ 2 * n\} \land 1001 \notin \{n : \nat @ 2 * n\}
        \{n : \nat | 998 < n < 1001\} = \{999, 1000\}
        \# \{a, b : \nat | a + b = 100\} = 101
        \forall n : \nat | n < 5000 @ n * n \geq n
        \lnot (\forall n : \nat @ n < 5000)
        \forall n : \nat @ n + 1 > 0
        \exists n : \nat @ 3 * n = 3000000
        \exists_1 n : \num @ n + 5 = 2000
        (\mu n : \nat | 7 * n = 7000) = 1000
        \forall x : \{\{1, 2\}\} @ \exists x : x; y : \nat @ y = x + 5000",
    );
}

#[test]
fn what_cannot_be_decided_is_an_error() {
    assert_fault(
        Fault::TooLarge,
        r"\forall n : \nat @ n * n \neq 1000000
        \exists n : \nat @ n * n = 1000000
        \# \{n : \nat | n > 5\} = 5
        \# TREE = 3",
    );
    assert_fault(Fault::Overflow, r"9223372036854775807 + 1 > 0");
}

#[test]
fn a_set_past_the_listing_budget_is_too_large_and_can_still_be_asked_about() {
    assert_fault(
        Fault::TooLarge,
        r"\# \{x : 1 \upto 1000000000 @ 2 * x\} > 0
        \# (\ran (\lambda x, y : 1 \upto 100000 @ x + y)) > 0
        \# ((1 \upto 1000000000) \cup \{0\}) > 0
        \# ((1 \upto 1000000000) \setminus \{1\}) > 0
        \# ((1 \upto 20) \fun (1 \upto 20)) > 0
        \# ((1 \upto 20) \bij (1 \upto 20)) > 0
        \# ((1 \upto 20) \rel (1 \upto 20)) > 0
        \# (\iseq (1 \upto 30)) > 0
        \# ((\lambda x : 1 \upto 2000 @ x + 1)\plus) > 0",
    );
    assert_true(
        r"\# ((\lambda x : 1 \upto 100 @ x + 1)\plus) = 5050
        \# ((1 \upto 4) \bij (1 \upto 4)) = 24
        \# \{x : 1 \upto 3000 | (\exists y : 1 \upto 3000 @ x = 2 * y \lor x = 3 * y)\} = 2000
        0 \in (1 \upto 1000000000) \cup \{0\}",
    );
}

#[test]
fn an_undefined_term_is_never_false() {
    assert_fault(
        Fault::Undefined,
        r"1 \div 0 = 0
        1 \mod 0 = 0 \lor true
        \{1 \mapsto 2\}~2 = 2
        \{1 \mapsto 2, 1 \mapsto 3\}~1 = 2
        max~\nat = 0
        head (tail \langle 1 \rangle) = 1
        tag~3 = leaf
        (\mu n : 1 \upto 2) = 1
        \exists n : 0 \upto 1 @ 1 \div (1 - n) = 1
        \exists n : 0 \upto 5000 @ 1 \div (4000 - n) = 0",
    );
    assert_true(r"\forall n : 0 \upto 3 @ n \neq 0 \implies 6 \div n > 1");
}

#[test]
fn errors_and_bounds_are_put_in_words() {
    let error = truth(r"2 + 1 \div 0 = 2").unwrap_err();
    assert_eq!(error.to_string(), "`1 div 0` is undefined: it divides by zero");
    assert_eq!(
        Bounds { sizes: [("BOOK".into(), 5)].into(), ..Bounds::default() }.to_string(),
        "BOOK of size 5, other given sets of size 2, unbounded numbers in -1..3, \
         unbounded sequences up to length 3"
    );
}

#[test]
fn a_range_past_the_budget_still_gives_an_early_answer() {
    assert_true(
        r"\exists x : 1 \upto 1000000000 @ x * x = 90000000000
        \lnot (\forall x : 1 \upto 100000 @ \forall y : 1 \upto 100000 @ x * x + y * y \neq 25)",
    );
    assert_fault(Fault::TooLarge, r"\exists x : 1 \upto 1000000000 @ x * x = 4000000000000");
}

#[test]
fn a_range_within_the_budget_is_gone_through_to_its_end() {
    let line = r"\exists x : 1 \upto 1300000 @ x * x = 1690000000000";
    assert_eq!(truth(line), Ok(true));
}

#[test]
fn dense_relations_are_followed_within_the_budget_and_refused_past_it() {
    assert_true(
        r"\# (((1 \upto 60) \cross (31 \upto 90)) \plus) = 3600
        \# (((1 \upto 60) \cross (31 \upto 90))^{3}) = 3600
        \{1 \mapsto 2, 2 \mapsto 1, 3 \mapsto 9\} \comp ((1 \upto 2) \cross \{red\}) = \{(1, red), (2, red)\}",
    );
    assert_fault(Fault::TooLarge, r"\# (((1 \upto 900) \cross (1 \upto 900)) \plus) > 0");
}
