use gherkinz_engine::{
    Binding, Bounds, Budget, Completeness, Method, Query, Value, World, holds, solve,
};
use gherkinz_z::{Op, Term, Type, Variable};
use itertools::Itertools;

use crate::{machine, show, with_state, worlds};

/// Few enough that only a plan which computes and narrows gets through.
const STEPS: u64 = 2_000;

fn answer(schema: &str, limit: usize, method: Method) -> String {
    let machine = with_state(schema);
    let (world, variables) = (&worlds(&machine)[0], &machine.state.variables);
    let budget = Budget { steps: STEPS, ..Budget::default() };
    let query = Query::new(variables.clone(), machine.state.terms().collect());
    let answer = solve(world, &Query { limit, budget, method, ..query });
    let solutions = answer.solutions.iter().map(|solution| show(solution, variables, world));
    let undefined = answer.undefined.map(|(error, _)| format!("{:?}", error.fault));
    solutions.chain([format!("{:?}", answer.completeness)]).chain(undefined).join("; ")
}

/// Each line is a schema's text, then ` => ` and its answer.
fn assert_answers(limit: usize, lines: &str) {
    let mut wrong = Vec::new();
    for (schema, expected) in lines.lines().map(|line| line.trim().split_once(" => ").unwrap()) {
        let found = answer(schema, limit, Method::Enumeration);
        wrong.extend((found != expected).then(|| format!("{schema} => {found}")));
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn numbers_are_computed_and_narrowed() {
    assert_answers(
        9,
        r"x, y : \num | x = 5000 \land y = x + 1 => x=5000 y=5001; Complete
        x : \nat | 3 * x + 1 = 3001 => x=1000; Complete
        x : \nat | 3 * x = 3001 => Complete
        x, y : \nat | x + y = 3000 \land x - y = 1000 => x=2000 y=1000; Complete
        x, y : 0 \upto 1000000000 | x < y \land y < x => Complete
        x, y : \nat | y = 998 + x \land y < 1000 => x=0 y=998; x=1 y=999; Complete
        x : \nat | x \div 2 = 500 => x=1000; x=1001; Complete
        x : \nat; k : \{7\} | k * x = 7000 => k=7 x=1000; Complete
        x, y : \nat | y = x + 1 \land y \in \{50, 60\} => x=49 y=50; x=59 y=60; Complete
        x : \nat | min \{x + 5, 900\} = 800 => x=795; Complete
        x : \num | x \in (-2) \upto 1 => x=0; x=1; x=-1; x=-2; Complete
        x, y : \nat | (x, y) \in \{70 \mapsto 80\} => x=70 y=80; Complete",
    );
}

#[test]
fn disjunctions_and_quantifiers_are_taken_apart() {
    assert_answers(
        9,
        r"x : \nat | x = 500 \lor x = 700 \lor 499 < x < 502 => x=500; x=700; x=501; Complete
        c : COLOUR; x : \nat | (c = red \implies x = 90) \land (c \neq red \implies x = 80) => c=red x=90; c=green x=80; c=blue x=80; Complete
        x : \nat | \exists y : 1 \upto 4 @ x = 100 * (y \div 2) => x=0; x=100; x=200; Complete",
    );
}

#[test]
fn sets_are_built_around_what_they_must_hold() {
    assert_answers(
        1,
        r"s : \power \nat | 500 \in s \land \{600\} \subseteq s => s={500, 600}; Limited
        s : \power (1 \upto 60) | \# s = 3 => s={1, 2, 3}; Limited
        f : COLOUR \pfun \nat | f~red = 100 \land f~blue > f~red => f={red ↦ 100, blue ↦ 101}; Limited
        f : COLOUR \fun 0 \upto 999 | \forall c : COLOUR @ f~c = 999 => f={red ↦ 999, green ↦ 999, blue ↦ 999}; Limited
        f, g : COLOUR \pfun \nat | g = f \land g~red = 70 => f={red ↦ 70} g={red ↦ 70}; Limited
        q : \seq COLOUR | \# q = 4 \land q~4 = blue => q={1 ↦ red, 2 ↦ red, 3 ↦ red, 4 ↦ blue}; Limited",
    );
    assert_answers(
        9,
        r"s : \power \nat | s \cup \{70\} = \{70, 80\} => s={80}; s={70, 80}; Complete
        f : \nat \pfun \nat | \dom f = \{70\} \land \ran f \subseteq \{8, 9\} => f={70 ↦ 8}; f={70 ↦ 9}; Complete",
    );
}

#[test]
fn tuples_and_bindings_are_solved_component_by_component() {
    assert_answers(
        9,
        r"p : \nat \cross \nat | first~p = 70 \land second~p = first~p + 1 => p=70 ↦ 71; Complete
        p : \{a, b : \nat | a + b = 900\} | second~p = 1 => p=899 ↦ 1; Complete",
    );
}

#[test]
fn independent_parts_do_not_multiply() {
    let free = r"a, b, c, d : 0 \upto 999; x : 0 \upto 99";
    assert_answers(
        1,
        &format!(
            r"{free} | x * x = 9801 => a=0 b=0 c=0 d=0 x=99; Limited
            {free}; n : \nat | x * x = 9800 => Complete"
        ),
    );
}

#[test]
fn many_unknowns_and_alternatives_are_no_trouble() {
    let names = (0..100).map(|at| format!("x{at}")).join(", ");
    let ascending = (1..100).map(|at| format!("x{} < x{at}", at - 1)).join(r" \land ");
    for predicate in ["true", &ascending] {
        let found = answer(&format!(r"{names} : \nat | {predicate}"), 1, Method::Enumeration);
        assert!(found.ends_with("Limited"), "{found}");
    }
    let table = (0..100).map(|at| format!("x = {}", 1000 + at % 2)).join(r" \lor ");
    assert_answers(9, &format!(r"x : \nat | {table} => x=1000; x=1001; Complete"));
}

#[test]
fn an_infinite_constant_is_an_error() {
    let axioms = r"\begin{axdef} f : \nat \fun \nat \where \forall n : \nat @ f~n > n \end{axdef}";
    let machine = machine(&[axioms, r"S \defs [x : \nat]", r"Init \defs [S']"]);
    let error = World::all(&machine, &Bounds::default(), 1).unwrap_err();
    assert_eq!(error.fault, gherkinz_engine::Fault::TooLarge);
}

#[test]
fn an_answer_says_what_limited_it() {
    assert_answers(
        9,
        r"x : \nat => x=0; x=1; x=2; x=3; WithinBounds
        x : \nat | x > 1000 \land x \mod 4 = 0 => x=1004; WithinBounds
        x : \nat | x * x = 49 => WithinBounds
        q : \seq \{0\} | \# q \neq 2 \land \# q \neq 3 \land \# q > 0 => q={1 ↦ 0}; WithinBounds
        x, y : 0 \upto 999 | x * x + y * y = 3 => Undecided
        f : \nat \fun \nat => Undecided; TooLarge",
    );
}

#[test]
fn only_an_earlier_conjunct_guards_a_term() {
    assert_answers(
        9,
        r"x : 0 \upto 1 | x \neq 0 \land 6 \div x = 6 => x=1; Complete
        x : 0 \upto 1 | 6 \div x = 6 \land x = 1 => x=1; Complete; Undefined
        x, y : 0 \upto 1 | x + y = 2 \land 6 \div x = 6 => x=1 y=1; Complete
        x : 0 \upto 1 | 6 \div x = 6 \lor x = 0 => x=1; Complete; Undefined
        x : 0 \upto 1 | x = 0 \lor 6 \div x = 6 => x=0; x=1; Complete
        x, y : \nat | x = 4611686018427387904 \land y = x + x => Undecided; Overflow
        x, y, z : \nat | x = 4611686018427387904 \land z * z < 0 \land z < 2 \land y = x + x => Complete",
    );
}

#[test]
fn sat_takes_over_where_enumeration_gives_up() {
    assert_eq!(answer(r"x : \nat | x * x = 49", 1, Method::Any), "x=7; Limited");
    assert_eq!(answer(r"x, y : 0 \upto 999 | x * x + y * y = 3", 1, Method::Any), "Complete");
}

#[test]
fn each_valuation_of_the_constants_is_a_world() {
    let axioms = r"\begin{axdef} most : \nat \where 10 < most < 14 \end{axdef}";
    let machine = machine(&[axioms, r"S \defs [x : \nat]", r"Init \defs [S']"]);
    let count = |limit| {
        let found = World::all(&machine, &Bounds::default(), limit).unwrap();
        (found.worlds.len(), found.completeness)
    };
    assert_eq!(count(3), (3, Completeness::Complete));
    assert_eq!(count(2), (2, Completeness::Limited));
}

fn random_sum(rng: &mut fastrand::Rng, unknowns: &[Variable], depth: u32) -> Term {
    let Some(depth) = depth.checked_sub(1) else {
        return rng
            .choice(unknowns)
            .filter(|_| rng.bool())
            .map_or(Term::int(rng.i64(-6..7)), Variable::term);
    };
    let op = *rng.choice(&[Op::Add, Op::Add, Op::Sub, Op::Mul, Op::Div, Op::Mod]).unwrap();
    let right = match op {
        Op::Div | Op::Mod => Term::int(*rng.choice(&[-2, 2, 3]).unwrap()),
        _ => random_sum(rng, unknowns, 0),
    };
    Term::op(op, [random_sum(rng, unknowns, depth), right])
}

#[test]
fn narrowing_never_loses_a_solution() {
    let unknowns = ["x", "y"].map(|name| Variable { name: name.into(), ty: Type::Int });
    let (world, mut rng, mut complete) = (World::default(), fastrand::Rng::with_seed(1), 0);
    for _ in 0..600 {
        let mut comparison = || {
            let op = *rng.choice(&[Op::Eq, Op::Lt, Op::Le, Op::Gt, Op::Ge]).unwrap();
            let depths = [rng.u32(1..3), rng.u32(..2)];
            Term::op(op, depths.map(|depth| random_sum(&mut rng, &unknowns, depth)))
        };
        let conjuncts = vec![comparison(), comparison(), Term::or([comparison(), comparison()])];
        let predicate = Term::and(conjuncts.clone());
        let query = Query::new(unknowns.to_vec(), conjuncts);
        let answer = solve(&world, &Query { limit: 500, method: Method::Enumeration, ..query });
        let is_solution = |values: &Binding| holds(&predicate, &world, values) == Ok(true);
        assert!(answer.solutions.iter().all(is_solution), "{predicate:?}");
        if answer.completeness == Completeness::Complete {
            complete += 1;
            let values =
                unknowns.iter().map(|unknown| (-12..13).map(|n| (unknown.name, Value::Int(n))));
            let mut nearby =
                values.multi_cartesian_product().map(Binding::from_iter).filter(is_solution);
            assert!(nearby.all(|values| answer.solutions.contains(&values)), "{predicate:?}");
        }
    }
    assert!(complete > 100, "only {complete} answers were complete");
}

#[test]
fn a_few_atoms_of_a_large_type_give_the_same_first_solution_as_all() {
    let words = format!("W ::= {}", (0..100).map(|at| format!("w{at}")).join(" | "));
    let constant = r"\begin{axdef} some : \power W \where some = \{w0, w1, w70\} \end{axdef}";
    for (schema, expected) in [
        (r"a, b, c : W | a \neq b \land b \neq c \land a \neq c \land a \neq w0", "a=w1 b=w0 c=w2"),
        (r"a, b : W | a \notin some \land b \in some \setminus \{w0, w1\}", "a=w2 b=w70"),
        (r"a : W | \forall x : W @ x = w99 \lor x \neq a", "a=w99"),
        (r"a, b : W | \# \{a, b\} = 2 \land \{a, b\} \subseteq \{w50\}", ""),
    ] {
        let machine =
            machine(&[&words, constant, &format!(r"S \defs [{schema}]"), r"Init \defs [S']"]);
        let (world, variables) = (&worlds(&machine)[0], &machine.state.variables);
        for limit in [1, 2] {
            let query = Query::new(variables.clone(), machine.state.terms().collect());
            let answer = solve(world, &Query { limit, method: Method::Sat, ..query });
            assert_ne!(answer.completeness, Completeness::Undecided, "{schema}");
            let first = answer.solutions.first().map(|it| show(it, variables, world));
            assert_eq!(first.unwrap_or_default(), expected, "{schema}");
        }
    }
}
