//! Picks the tactics that suit an objective's own predicates.

use gherkinz_diagnostic::Diagnostic;
use gherkinz_z::{Kind, Op, Term, Type};
use itertools::Itertools;

use super::custom::Wishes;
use super::{
    Class, Partition, Tactic, boundary, dnf, extension, free_type, quantifier, ranges, standard,
};
use crate::derive::branch::Space;
use crate::derive::fold::{display, is_constant};

/// A default tactic that would make more classes than this is left out.
const MAX_CLASSES: usize = 32;

/// What is new in an objective.
#[derive(Default)]
pub struct Material {
    /// Predicates that hold in it.
    pub guards: Vec<Term>,
    /// The same, where only their boundaries and instances are of interest.
    pub limits: Vec<Term>,
    /// Expressions that it computes.
    pub effects: Vec<Term>,
    /// Whether to split by operators too, which says little of a call that is not allowed.
    pub with_shapes: bool,
}

impl Material {
    /// For a part in which these predicates are new.
    pub fn only(&self, guards: Vec<Term>) -> Self {
        Self { guards, with_shapes: self.with_shapes, ..Self::default() }
    }
}

/// The partitions, and what is wrong with any of the user's that they needed.
pub fn defaults(
    material: &Material,
    space: &Space,
    wishes: &Wishes,
) -> (Vec<Partition>, Vec<Diagnostic>) {
    let mut chooser = Chooser { space, wishes, errors: Vec::new() };
    let mut partitions = chooser.partitions(material);
    partitions.retain(|partition| partition.classes.len() <= MAX_CLASSES);
    (partitions, chooser.errors)
}

struct Chooser<'a> {
    space: &'a Space<'a>,
    wishes: &'a Wishes<'a>,
    errors: Vec<Diagnostic>,
}

impl Chooser<'_> {
    fn partitions(&mut self, material: &Material) -> Vec<Partition> {
        let Material { guards, limits, effects, with_shapes } = material;
        let guards = guards.iter().flat_map(Term::claims).flat_map(|it| ranges::limits(&it));
        let mut partitions = Vec::new();
        let mut plain = Vec::new();
        for guard in guards {
            let inner = |guards| self.inside(guards);
            match dnf::partition(&guard).or_else(|| quantifier::partition(&guard, inner)) {
                Some(partition) => partitions.push(partition),
                None => plain.push(guard),
            }
        }
        partitions.extend(
            limits.iter().filter_map(|it| quantifier::partition(it, |guards| self.inside(guards))),
        );
        partitions.extend(self.boundaries(&plain.iter().chain(limits).collect_vec()));
        partitions.extend(plain.iter().filter_map(extension::partition));
        let mut parts = Vec::new();
        plain.iter().chain(effects).for_each(|term| self.gather(term, &mut parts));
        for part in parts.into_iter().unique() {
            if matches!(part.as_op(), None | Some((Op::Apply | Op::Head | Op::Project(_), _)))
                && !plain.iter().any(|guard| settles(guard, part))
            {
                partitions.extend(free_type::partition(part, &self.space.machine.types));
            }
            if !with_shapes {
                continue;
            }
            match self.wishes.for_operator(part) {
                Some(Ok(partition)) => partitions.push(partition),
                Some(Err(errors)) => self.errors.extend(errors),
                None if has_useful_shapes(part) => partitions.extend(standard::partition(part)),
                None => {}
            }
        }
        partitions
    }

    /// The classes of one instance of a quantifier. No tree grows there, so each choice is split here.
    fn inside(&mut self, guards: Vec<Term>) -> Vec<Class> {
        let mut classes = Vec::new();
        for partition in self.partitions(&Material { guards, ..Material::default() }) {
            for class in partition.classes {
                let guards = class.summary.clone().filter(|_| partition.tactic == Tactic::Dnf);
                let parts = guards.map(|guards| self.inside(guards)).unwrap_or_default();
                let within =
                    |part: &Class| Class::new([&class.conditions[..], &part.conditions].concat());
                classes.extend(parts.iter().map(within));
                classes.extend(parts.is_empty().then_some(class));
            }
        }
        classes
    }

    /// Comparisons of one number with constants make one partition, so that a range has one middle.
    fn boundaries(&self, predicates: &[&Term]) -> Vec<Partition> {
        let is_constant = |term| is_constant(term, self.space.world);
        let mut groups: Vec<(Option<&Term>, Vec<Term>)> = Vec::new();
        for predicate in predicates {
            let Some((op, [left, right])) = predicate.as_op() else { continue };
            let Some(mirrored) = op.mirrored().filter(|_| op != Op::Eq) else { continue };
            let (number, op, bound) =
                if is_constant(left) { (right, mirrored, left) } else { (left, op, right) };
            let is_ordered = |other: &&Term| matches!(other.as_op(), Some((Op::Lt | Op::Le | Op::Gt | Op::Ge, sides)) if sides.contains(left) && sides.contains(right));
            if op == Op::Neq && predicates.iter().any(is_ordered) {
                continue;
            }
            let key = (op != Op::Neq && is_constant(bound)).then_some(number);
            match groups.iter_mut().find(|(other, _)| key.is_some() && *other == key) {
                Some((_, group)) => group.push(Term::binary(number, op, bound)),
                None => groups.push((key, vec![Term::binary(number, op, bound)])),
            }
        }
        let partition = |(_, group): &(_, Vec<Term>)| boundary::within(group, self.space.world);
        groups.iter().filter_map(partition).collect()
    }

    /// The term and its parts, as far as they are always evaluated and can vary.
    fn gather<'t>(&self, term: &'t Term, parts: &mut Vec<&'t Term>) {
        if is_constant(term, self.space.world) {
            return;
        }
        match term.kind() {
            Kind::Op(Op::If, operands) => self.gather(&operands[0], parts),
            Kind::Op(_, operands) => {
                parts.push(term);
                operands.iter().for_each(|operand| self.gather(operand, parts));
            }
            Kind::Var(_) => parts.push(term),
            Kind::Bool(_) | Kind::Int(_) | Kind::Atom { .. } | Kind::Carrier | Kind::Bind(..) => {}
        }
    }
}

/// Whether the guard leaves the value one constant, or a list that is split already.
fn settles(guard: &Term, value: &Term) -> bool {
    match guard.as_op() {
        Some((Op::Eq, [a, b] | [b, a])) if a == value => matches!(b.kind(), Kind::Atom { .. }),
        Some((Op::In, [member, set])) => member == value && display(set).is_some(),
        _ => false,
    }
}

/// Boundaries say more of a comparison than signs do, and a type is no collection.
fn has_useful_shapes(term: &Term) -> bool {
    match term.as_op() {
        Some((Op::Lt | Op::Le | Op::Gt | Op::Ge, _)) => false,
        Some((Op::Eq | Op::Neq, [a, b])) => {
            matches!(a.ty(), Type::Set(_)) && display(a).or(display(b)).is_none()
        }
        Some((Op::In | Op::NotIn, [member, set])) => {
            let is_type = matches!(set.as_op(), Some((Op::SetOf | Op::Upto, _)));
            set.mentions(&|_| true) && !is_type && member.ty().element().is_none()
        }
        _ => true,
    }
}
