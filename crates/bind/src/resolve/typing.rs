//! Gives every expression a sort. A noun has one, wherever it is used.

use std::ops::Range;

use gherkinz_diagnostic::Diagnostic;
use gherkinz_z::{Binder, Name, Op};
use rustc_hash::FxHashMap;

use super::census::Census;
use super::claim::{Expr, Mention, Node, Value};
use super::label::{Key, Label};
use super::lexicon::{Lexicon, Shape};
use super::plot::Plot;
use super::sorts::{Body, Sort, Sorts};
use super::variables::Variables;

/// The sorts, and which of them the model's names have.
#[derive(Debug, Default)]
pub struct Typing {
    pub sorts: Sorts,
    pub nouns: FxHashMap<Key, Sort>,
    /// In order of first mention.
    pub kinds: Vec<(Label, Sort)>,
    individuals: FxHashMap<(Option<Key>, Key), Sort>,
}

struct Typer<'a> {
    typing: &'a mut Typing,
    lexicon: &'a Lexicon,
    /// A specification's variables, whose types are given.
    given: Option<&'a Variables>,
    operation: Option<usize>,
    bound: Vec<(usize, Sort)>,
}

/// An expression that is not of the sort that its place needs.
struct Clash {
    range: Range<usize>,
    found: Sort,
    expected: Sort,
}

type Typed = Result<Sort, Clash>;

/// Declarations come first, so that a fault is laid at the step that departs from them.
pub fn infer(
    plots: &mut [Plot],
    typing: &mut Typing,
    lexicon: &Lexicon,
    census: &Census,
    given: Option<&Variables>,
) {
    let mut typer = Typer { typing, lexicon, given, operation: None, bound: Vec::new() };
    for declarations in [true, false] {
        for plot in plots.iter_mut().filter(|plot| plot.story.declares.is_some() == declarations) {
            let story = plot.story;
            let operations = plot.operations_by_line();
            let mut errors = Vec::new();
            for (line, expr) in plot.exprs_mut() {
                typer.operation = operations.get(line).copied().flatten();
                let Err(clash) = typer.infer(expr) else { continue };
                let [found, expected] =
                    [clash.found, clash.expected].map(|sort| typer.typing.sorts.describe(sort));
                let text =
                    story.lines()[line].step().text.get(clash.range.clone()).unwrap_or_default();
                let mut error =
                    Diagnostic::error(format!("`{text}` is {found}, where {expected} is needed"))
                        .at(story.span(line, clash.range), "");
                if let Some(noun) = expr.topic().and_then(|noun| census.get(noun.label.key)) {
                    if noun.first.range().end <= story.line_span(line).range().start
                        || noun.first.file != story.first().feature.file
                    {
                        error =
                            error.at(noun.first, format!("`{}` is first used here", noun.label));
                    }
                    error = error.hint(format!(
                        "a noun has one type: write {expected} here, or use another noun than `{}`",
                        noun.label
                    ));
                }
                errors.push((line, error));
            }
            plot.errors.extend(errors);
        }
    }
}

impl Typing {
    pub fn kind(&mut self, kind: Label) -> Sort {
        let known =
            self.kinds.iter().find(|(label, _)| label.key == kind.key).map(|(_, sort)| *sort);
        known.unwrap_or_else(|| {
            let sort = self.sorts.fresh(Body::Entity(None));
            self.kinds.push((kind.singular(), sort));
            sort
        })
    }

    pub fn kind_of(&self, sort: Sort) -> Option<Label> {
        let root = self.sorts.root(sort);
        self.kinds.iter().find(|(_, kind)| self.sorts.root(*kind) == root).map(|(kind, _)| *kind)
    }

    pub fn noun(&mut self, label: Label, lexicon: &Lexicon) -> Sort {
        if let Some(sort) = self.nouns.get(&label.key) {
            return *sort;
        }
        let inner = match lexicon.member_kind(label) {
            Some(kind) => self.kind(kind),
            None => self.sorts.fresh(Body::Unknown),
        };
        let sort = match lexicon.shape(label) {
            None => inner,
            Some(Shape::Set) => self.sorts.set(inner),
            Some(shape) => {
                let index = self.sorts.fresh(if shape == Shape::Queue {
                    Body::Number
                } else {
                    Body::Unknown
                });
                self.sorts.relation(index, inner)
            }
        };
        self.nouns.insert(label.key, sort);
        sort
    }
}

impl Typer<'_> {
    fn fresh(&mut self, body: Body) -> Sort {
        self.typing.sorts.fresh(body)
    }

    fn expect(&mut self, expr: &mut Expr, expected: Sort) -> Typed {
        let found = self.infer(expr)?;
        if self.typing.sorts.unify(found, expected) {
            Ok(found)
        } else {
            Err(Clash { range: expr.range.clone(), found, expected })
        }
    }

    fn all(&mut self, exprs: &mut [Expr], expected: Sort) -> Typed {
        exprs.iter_mut().try_fold(expected, |_, expr| self.expect(expr, expected))
    }

    fn each(&mut self, exprs: &mut [Expr], sorts: &[Sort]) -> Result<(), Clash> {
        exprs.iter_mut().zip(sorts).try_for_each(|(expr, sort)| self.expect(expr, *sort).map(drop))
    }

    fn infer(&mut self, expr: &mut Expr) -> Typed {
        let truth = Sort::default();
        let operands = &mut expr.operands[..];
        expr.sort = match expr.node {
            Node::Number(_) => self.fresh(Body::Number),
            Node::Word(value) => self.word(value),
            Node::Noun(mention) => self.noun(mention),
            Node::Kind(kind) => {
                let sort = self.typing.kind(kind);
                self.typing.sorts.declare_kind(sort, Name::new(kind.text()));
                self.typing.sorts.set(sort)
            }
            Node::Integers => self.operator(Op::Nat, operands)?,
            Node::Bound(id, _) => {
                self.bound.iter().rfind(|(known, _)| *known == id).map_or(truth, |(_, sort)| *sort)
            }
            Node::Bind(binder) => {
                let element = self.fresh(Body::Unknown);
                let set = self.typing.sorts.set(element);
                self.expect(&mut operands[1], set)?;
                if let Node::Bound(id, _) = operands[0].node {
                    self.bound.push((id, element));
                }
                self.infer(&mut operands[0])?;
                self.expect(&mut operands[2], truth)?;
                let body = self.infer(&mut operands[3])?;
                self.bound.pop();
                if binder == Binder::Comprehension { self.typing.sorts.set(body) } else { truth }
            }
            Node::Op(op) => self.operator(op, operands)?,
            Node::Scaled(..) => {
                let [left, right, product] = [(); 3].map(|()| self.fresh(Body::Number));
                self.each(operands, &[left, right])?;
                let is_share = matches!(&operands[1].node, Node::Number(n) if n.is_percent());
                if is_share { left } else { product }
            }
            Node::Becomes => self.operator(Op::Eq, operands)?,
            Node::Prior => self.infer(&mut operands[0])?,
            Node::Declared if matches!(operands[0].node, Node::Kind(_)) => {
                self.operator(Op::Eq, operands)?
            }
            Node::Declared => self.operator(Op::In, operands)?,
            Node::Frame | Node::Inline => truth,
        };
        Ok(expr.sort)
    }

    fn noun(&mut self, mention: Mention) -> Sort {
        let given = self.given.and_then(|variables| variables.find(mention, self.operation));
        given
            .map_or_else(|| self.typing.noun(mention.label, self.lexicon), |variable| variable.sort)
    }

    fn word(&mut self, value: Value) -> Sort {
        if value.is_nothing() {
            return self.fresh(Body::Unknown);
        }
        let sort = match value.kind.filter(|_| value.is_individual) {
            Some(kind) => self.typing.kind(kind),
            None => self.fresh(Body::Entity(None)),
        };
        if value.is_individual {
            return *self
                .typing
                .individuals
                .entry((value.kind.map(|kind| kind.key), value.key))
                .or_insert(sort);
        }
        sort
    }

    fn operator(&mut self, op: Op, operands: &mut [Expr]) -> Typed {
        let truth = Sort::default();
        match op {
            Op::And | Op::Or | Op::Not | Op::Implies => return self.all(operands, truth),
            Op::Eq | Op::Neq => {
                let left = self.infer(&mut operands[0])?;
                return self.expect(&mut operands[1], left).map(|_| truth);
            }
            Op::Tuple => {
                let parts =
                    operands.iter_mut().map(|part| self.infer(part)).collect::<Result<_, _>>()?;
                return Ok(self.fresh(Body::Tuple(parts)));
            }
            _ => {}
        }
        let [number, a, b] =
            [Body::Number, Body::Unknown, Body::Unknown].map(|body| self.fresh(body));
        let sorts = &mut self.typing.sorts;
        let (numbers, set_a, set_b) = (sorts.set(number), sorts.set(a), sorts.set(b));
        let (relation, sequence) = (sorts.relation(a, b), sorts.relation(number, b));
        let (expected, result) = match op {
            Op::Lt | Op::Le | Op::Gt | Op::Ge => (vec![number; 2], truth),
            Op::Add | Op::Sub | Op::Mod => (vec![number; 2], number),
            Op::Upto | Op::Nat => (vec![number; 2], numbers),
            Op::Min | Op::Max => (vec![numbers], number),
            Op::Card => (vec![set_a], number),
            Op::In => (vec![a, set_a], truth),
            Op::SubsetEq => (vec![set_a; 2], truth),
            Op::Union | Op::Minus => (vec![set_a; 2], set_a),
            Op::SetOf => (vec![a; operands.len()], set_a),
            Op::SeqOf => (vec![b; operands.len()], sequence),
            Op::Apply => (vec![relation, a], b),
            Op::Image => (vec![relation, set_a], set_b),
            Op::Dom => (vec![relation], set_a),
            Op::Ran => (vec![relation], set_b),
            Op::Cross => (vec![set_a, set_b], relation),
            Op::DomSubtract => (vec![set_a, relation], relation),
            Op::RanSubtract => (vec![relation, set_b], relation),
            Op::Head | Op::Last => (vec![sequence], b),
            Op::Tail | Op::Front | Op::Squash | Op::Concat => (vec![sequence; 2], sequence),
            Op::Power => (vec![set_a], sorts.set(set_a)),
            Op::Seq => (vec![set_b], sorts.set(sequence)),
            Op::Arrow(_) => (vec![set_a, set_b], sorts.set(relation)),
            _ => (vec![relation; 2], relation),
        };
        self.each(operands, &expected).map(|()| result)
    }
}
