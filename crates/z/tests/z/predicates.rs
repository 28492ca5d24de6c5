//! Predicates as users type them.

use gherkinz_z::{Kind, Notation, Op, print_term};
use pretty_assertions::assert_eq;

use crate::random_terms::machine;
use crate::support::typed;

fn reading(text: &str) -> String {
    typed(&machine(), text).map_or_else(|errors| errors, |term| print_term(&term, Notation::Latex))
}

#[test]
fn latex_unicode_and_ascii_mix() {
    for (text, meaning) in [
        (r"n > 5 \land max\_n <= 3", r"n > 5 \land max\_n \leq 3"),
        (r"\forall id : s @ id = p", r"\forall id : s @ id = p"),
        ("n≥-1 ∧ max_n≠2", r"n \geq (-1) \land max\_n \neq 2"),
        ("#s = 3 and not p in s or s = {}", r"(\# s = 3 \land \lnot (p \in s)) \lor s = \emptyset"),
        ("f = {p |-> 1} => n in 1..3", r"f = \{p \mapsto 1\} \implies n \in 1 \upto 3"),
        ("n mod 2 != 0 && dom f ⊆ s", r"n \mod 2 \neq 0 \land \dom f \subseteq s"),
        (r"n = 1 \\ mode = on; q = ⟨p⟩", r"n = 1 \land mode = on \land q = \langle p \rangle"),
        ("∀ x₁ : s • f x_1 ∈ ℕ₁", r"\forall x_1 : s @ f(x_1) \in \nat_1"),
    ] {
        assert_eq!(reading(text), meaning);
    }
}

#[test]
fn operators_rank_as_in_fuzz() {
    for (text, meaning) in [
        (r"true \lor false \land \lnot n = 1", r"true \lor (false \land \lnot (n = 1))"),
        (
            r"true \implies false \implies true \iff true",
            r"(true \implies (false \implies true)) \iff true",
        ),
        (r"n - 1 - 2 * n \div 3 = -n + 1", r"n - 1 - (2 * n) \div 3 = (-n) + 1"),
        (r"s \cup s \setminus s \cap s = s", r"(s \cup s) \setminus s \cap s = s"),
        (
            r"\{1 \mapsto f\} \in \nat \fun PERSON \pfun 1 \upto 2",
            r"\{1 \mapsto f\} \in \nat \fun (PERSON \pfun 1 \upto 2)",
        ),
        (r"\dom r \inv = s", r"\dom r~\inv = s"),
        (r"n = \IF true \THEN 1 \ELSE 2 + 3", r"n = (\IF true \THEN 1 \ELSE 2 + 3)"),
    ] {
        assert_eq!(reading(text), meaning);
    }
}

#[test]
fn the_elements_of_a_given_set_are_numbered_from_one() {
    let term = typed(&machine(), "p = PERSON12").unwrap();
    let (_, element) = term.as_binary(Op::Eq).unwrap();
    assert_eq!(*element.kind(), Kind::Atom { index: 11, name: "PERSON12".into() });
    for text in ["p = PERSON0", "p = PERSON01", "mode = MODE1", "p = PERSON99999999999"] {
        assert!(reading(text).contains("is not declared"), "{text}");
    }
}

#[test]
fn errors_point_into_the_text() {
    assert_eq!(
        reading("mod_e = on ∧ n < p"),
        "Error: `mod\\_e` is not declared\n  line 1 «mod_e»\n  hint: did you mean `mode`?\n\
         Error: the right operand of `<` should have type ℤ\n  line 1 «p» this has type PERSON\n"
    );
    for text in [
        "",
        "n =",
        r"n = 1 \where",
        r"n = 1 \end{zed}",
        "n = 1)",
        "n = £",
        "0 = n % 2",
        "∅ = ∅",
        "head ∈ ∅",
    ] {
        assert!(reading(text).starts_with("Error"), "{text}");
    }
}
