//! How paragraphs are laid out, and how terms that need care are written.

use gherkinz_z::tree::{Declaration, Line, Paragraph, Specification};
use gherkinz_z::{
    Notation, Op, OriginId, Role, Term, Type, elaborate, lay_out, print_formula, print_term, quote,
};
use itertools::Itertools;
use pretty_assertions::assert_eq;

use crate::support::{latex, read, tex_files};

#[test]
fn long_lines_break_after_an_infix_symbol() {
    let models = tex_files("../../tests/models");
    let (_, courses) = models.iter().find(|(path, _)| path.ends_with("courses.tex")).unwrap();
    let specification = read(courses).unwrap();
    let unicode = specification.paragraphs.iter().flat_map(|paragraph| {
        let layout = lay_out(paragraph, Notation::Unicode, 50);
        layout.declarations.into_iter().chain(layout.predicates).flat_map(|item| item.rows)
    });
    let unicode = unicode.map(|row| "    ".repeat(row.indent) + &row.text).collect_vec();
    assert!(unicode.iter().all(|row| row.chars().count() <= 50), "{unicode:#?}");
    let both_notations = latex(&specification, 50) + "\n" + &unicode.join("\n");
    insta::assert_snapshot!(both_notations);
}

#[test]
fn names_made_of_signs_stay_apart_from_their_neighbours() {
    for formula in ["=> . =>", "x . =>", "x = - =>", "x = - => . y", r"=> . \theta S"] {
        let specification = read(&format!(r"\begin{{zed}} {formula} \end{{zed}}")).unwrap();
        assert!(read(&latex(&specification, 70)).unwrap() == specification, "{formula}");
    }
}

#[test]
fn an_empty_set_names_its_type_only_where_nothing_else_does() {
    let (empty, set) =
        (Term::set_of(Type::Int, vec![]), Term::var("s".into(), Type::set(Type::Int)));
    let written = |term: Term| print_formula(&quote(&term), Notation::Latex);
    assert_eq!(written(Term::equal(empty.clone(), set)), r"\emptyset = s");
    assert_eq!(written(Term::equal(empty.clone(), empty.clone())), r"\emptyset[\num] = \emptyset");
    assert_eq!(written(Term::op(Op::Card, [empty.clone()])), r"\# \emptyset[\num]");
    assert_eq!(print_term(&empty, Notation::Unicode), "∅");
}

#[test]
fn a_part_of_a_long_tuple_is_taken_by_a_function() {
    let triple = Term::var("t".into(), Type::Tuple([Type::Int, Type::Int, Type::Int].into()));
    assert_eq!(
        print_term(&Term::op(Op::Project(1), [triple]), Notation::Unicode),
        "(λ part1 : ℤ; part2 : ℤ; part3 : ℤ • part2)(t)"
    );
}

#[test]
fn origins_reach_the_layout_and_the_machine() {
    let x = || Term::var("x".into(), Type::Int);
    let line = |term: Term, id| Line { formula: quote(&term), origin: Some(OriginId(id)) };
    let above = |value| Term::op(Op::Gt, [x(), Term::int(value)]);
    let include = |name, decoration| vec![Declaration::include(name, decoration)];
    let declared =
        Declaration::variable("x".into(), quote(&Term::op(Op::Nat, [])), Some(OriginId(0)));
    let paragraphs = vec![
        Paragraph::schema("S".into(), vec![declared], vec![]),
        Paragraph::schema("Init".into(), include("S", "'"), vec![]),
        Paragraph::schema(
            "Ok".into(),
            include(r"\Xi S", ""),
            vec![line(Term::and([above(1), above(2)]), 1)],
        ),
        Paragraph::disjunction("Op".into(), vec!["Ok".into()]),
        Paragraph::binding_set(
            "AlwaysUp".into(),
            include(r"\Delta S", ""),
            vec![line(above(3), 2), line(above(4), 3)],
        ),
    ];
    let always = lay_out(&paragraphs[4], Notation::Unicode, 60).predicates;
    assert_eq!(
        always
            .iter()
            .map(|item| (item.origin.map(|id| id.0), item.rows[0].text.as_str()))
            .collect_vec(),
        [(None, "AlwaysUp == {ΔS |"), (Some(2), "x > 3 ∧"), (Some(3), "x > 4}")]
    );
    let machine = elaborate(&Specification { paragraphs }).unwrap();
    let conjuncts =
        machine.operations[0].cases[0].conjuncts.iter().chain(&machine.always[0].conjuncts);
    let origins =
        conjuncts.filter(|c| c.role != Role::Frame).map(|c| c.origin.unwrap().0).collect_vec();
    assert_eq!(origins, [0, 0, 1, 1, 2, 3]);
}
