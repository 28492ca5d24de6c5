//! Any tree, well typed or not, reads back from its print.

use gherkinz_z::Name;
use gherkinz_z::tree::*;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::support::{latex, read};

const PRELUDE: &str = r"%%inop \op 3
%%inrel near
%%pregen opt
\begin{zed} S \defs [x : \nat] \end{zed}";

fn symbol(names: &'static [&str], fixity: Fixity) -> impl Strategy<Value = Symbol> + Clone {
    select(names).prop_map(move |name| Symbol { fixity, ..Name::new(name).into() })
}

fn word() -> impl Strategy<Value = Symbol> + Clone {
    symbol(&["x", "y'", "in?", r"a\_b_1!", r"\nat", r"\dom", "max", r"\#"], Fixity::Word)
}

fn infix() -> impl Strategy<Value = Symbol> + Clone {
    prop_oneof![
        symbol(&[r"\mapsto"], Fixity::InfixFunction(1)),
        symbol(&["+", "-", r"\cup", r"\op'"], Fixity::InfixFunction(3)),
        symbol(&["*", r"\div"], Fixity::InfixFunction(4)),
        symbol(&[r"\dres"], Fixity::InfixFunction(6)),
        symbol(&[r"\fun", r"\rel"], Fixity::InfixGeneric),
        symbol(&[r"\limg\rimg"], Fixity::Image),
    ]
}

fn unary() -> impl Strategy<Value = Symbol> + Clone {
    prop_oneof![
        symbol(&[r"\seq_1", "opt"], Fixity::PrefixGeneric),
        symbol(&[r"\disjoint"], Fixity::PrefixRelation),
        symbol(&[r"\inv", r"\plus"], Fixity::Postfix),
        symbol(&["(-)"], Fixity::Negation),
    ]
}

fn schema() -> impl Strategy<Value = SchemaReference> + Clone {
    let parts = (
        select(&["S", r"\Delta S"][..]),
        select(&["", "'", "_1"][..]),
        vec((word(), word()), 0..2),
    );
    parts.prop_map(|(name, decoration, renames)| SchemaReference {
        renames,
        ..SchemaReference::new(name.into(), decoration)
    })
}

fn text(part: BoxedStrategy<Formula>) -> impl Strategy<Value = SchemaText> + Clone {
    let names = vec(prop_oneof![4 => word(), 1 => infix(), 1 => unary()], 1..3);
    let declared = prop_oneof![
        (names, part.clone()).prop_map(|(names, set)| Declared::Variables(names, set)),
        schema().prop_map(Declared::Schema),
    ];
    (vec(declared.prop_map_into(), 1..3), vec(part.prop_map_into(), 0..3))
        .prop_map(|(declarations, lines)| SchemaText::inline(declarations, lines))
}

fn formula() -> BoxedStrategy<Formula> {
    use Connective::*;
    use Quantifier::*;
    let leaf = prop_oneof![
        1 => any::<bool>().prop_map(Node::Truth),
        1 => any::<u64>().prop_map(Node::Number),
        4 => word().prop_map(|name| Node::Reference(name, vec![])),
        1 => prop_oneof![infix(), unary()].prop_map(|name| Node::Reference(name, vec![])),
        1 => schema().prop_map(Node::Schema),
        1 => schema().prop_map(Node::Theta),
    ];
    let nested = leaf.prop_map_into().prop_recursive(4, 40, 2, |part: BoxedStrategy<Formula>| {
        let one = || part.clone();
        let relation = prop_oneof![symbol(&["=", r"\in", "<", "near"], Fixity::InfixRelation), word()];
        let brackets = select(&[Brackets::Set, Brackets::Sequence, Brackets::Bag][..]);
        let quantifier = select(&[ForAll, Exists, ExistsOne, Lambda, Mu, Comprehension][..]);
        let binary = select(&[Implies, Iff, Project, Compose, Pipe][..]);
        let node = prop_oneof![
            1 => (word(), vec(one(), 1..3)).prop_map(|(name, sets)| Node::Reference(name, sets)),
            1 => text(one()).prop_map(Node::Text),
            1 => one().prop_map(Node::Not),
            1 => one().prop_map(Node::Precondition),
            2 => (select(&[And, Or][..]), vec(one(), 2..4)).prop_map(|(op, all)| Node::Connect(op, all)),
            2 => (binary, vec(one(), 2)).prop_map(|(op, both)| Node::Connect(op, both)),
            1 => (one(), vec(word(), 1..3)).prop_map(|(schema, names)| Node::Hide(schema, names)),
            3 => (one(), vec((relation, one()), 1..3)).prop_map(|(a, links)| Node::Chain(a, links)),
            6 => (infix(), vec(one(), 2)).prop_map(|(op, both)| Node::Operator(op, both)),
            3 => (unary(), vec(one(), 1)).prop_map(|(op, only)| Node::Operator(op, only)),
            3 => (one(), one()).prop_map(|(f, x)| Node::Apply(f, x)),
            1 => (one(), one()).prop_map(|(r, n)| Node::Iterate(r, n)),
            1 => vec(one(), 2..4).prop_map(Node::Cross),
            1 => vec(one(), 2..4).prop_map(|parts| Node::Display(Brackets::Tuple, parts)),
            2 => (brackets, vec(one(), 0..3)).prop_map(|(kind, all)| Node::Display(kind, all)),
            1 => vec((word(), one()), 1..3).prop_map(Node::Binding),
            1 => (one(), word()).prop_map(|(binding, field)| Node::Select(binding, field)),
            1 => (one(), schema()).prop_map(|(binding, fields)| Node::SelectTheta(binding, fields.into())),
            2 => (quantifier, text(one()), one()).prop_map(|(q, text, body)| Node::Bind(q, text, Some(body))),
            1 => (select(&[Mu, Comprehension][..]), text(one())).prop_map(|(q, text)| Node::Bind(q, text, None)),
            1 => (vec((word(), one()), 1..3), one()).prop_map(|(all, body)| Node::Let(all, body)),
            1 => (one(), one(), one()).prop_map(|(test, yes, no)| Node::If(test, yes, no)),
        ];
        node.prop_map_into()
    });
    nested.boxed()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 500,
        rng_seed: RngSeed::Fixed(5),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_printed_tree_reads_back_equal(text in text(formula()), body in formula(), width in 5..80usize) {
        let mut specification = read(PRELUDE).unwrap();
        specification.paragraphs.extend([
            Paragraph::schema("T".into(), text.declarations.clone(), text.lines.clone()),
            Paragraph::binding_set("U".into(), text.declarations, text.lines),
            Paragraph::Abbreviation { name: Name::new("v").into(), formals: vec![], body },
        ]);
        let printed = latex(&specification, width);
        let again = read(&printed).map_err(|errors| TestCaseError::fail(errors + &printed))?;
        prop_assert!(again == specification, "{printed}\nreads as\n{}", latex(&again, width));
    }
}
