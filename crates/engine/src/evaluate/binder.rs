//! Quantifiers, comprehensions and `μ`.

use std::rc::Rc;

use gherkinz_z::{Binder, Kind, Name, Op, Scope, Term};
use itertools::Itertools;
use smallvec::SmallVec;

use super::relation::{Images, rights, starting_with};
use super::set::Set;
use super::{Evaluator, Halt, MAX_LISTED, Outcome};
use crate::enumerate::{HelperNames, Next, demands};
use crate::{Completeness, Prepared, Value};

/// A binder with more combinations of values than this is solved, and not gone through.
const MAX_TRIED_BLINDLY: u64 = 1024;

impl<'a> Evaluator<'a> {
    pub(super) fn binder(&mut self, binder: Binder, scope: &Scope, term: &Term) -> Outcome<Value> {
        if binder == Binder::Comprehension {
            let set = self.set(term)?;
            return self.list(&set).map(Value::Set);
        }
        let cut_before = std::mem::take(&mut self.cut);
        let mut found = 0;
        let mut last = None;
        let outcome = self.each_instance(term, &mut |this| {
            if binder == Binder::Mu {
                last = Some(this.value(&scope.body)?);
            }
            found += usize::from(
                binder == Binder::Mu || this.truth(&scope.body)? == (binder != Binder::ForAll),
            );
            Ok(())
        });
        let cut = std::mem::replace(&mut self.cut, cut_before);
        outcome?;
        match (binder, found) {
            (Binder::ForAll | Binder::Exists, 1..) => Ok(Value::Bool(binder == Binder::Exists)),
            _ if cut && found < 2 => Err(Halt::TOO_LARGE),
            (Binder::Mu, _) => last.filter(|_| found == 1).ok_or(Halt::UNDEFINED),
            _ => Ok(Value::Bool(binder == Binder::ForAll || found == 1)),
        }
    }

    /// The members, sorted. Sets `cut` if there may be more.
    pub(super) fn comprehension(&mut self, term: &Term) -> Outcome<Vec<Value>> {
        let scope = scope_of(term)?;
        let mut members = Vec::new();
        self.each_instance(term, &mut |this| {
            members.push(this.value(&scope.body)?);
            if members.len() > MAX_LISTED { Err(Halt::TOO_LARGE) } else { Ok(()) }
        })?;
        Ok(members.into_iter().sorted_unstable().dedup().collect())
    }

    pub(super) fn comprehension_contains(&mut self, term: &Term, value: &Value) -> Outcome<bool> {
        let scope = scope_of(term)?;
        match self.body_at(scope, &scope.body, value)? {
            Some(body) => Ok(body.as_slice().contains(value)),
            None => {
                let member = HelperNames::avoiding(std::slice::from_ref(term))
                    .variable("member".into(), scope.body.ty());
                let body = Term::equal(scope.body.clone(), member.term());
                let Scope { declarations, filter, .. } = scope.clone();
                self.scoped(|this| {
                    this.locals.push(member.name, value.clone());
                    let exists = Term::bind(Binder::Exists, declarations, filter, body);
                    let plans = this.plans.len();
                    let found = this.truth(&exists);
                    this.plans.truncate(plans);
                    found
                })
            }
        }
    }

    pub(super) fn comprehension_images(&mut self, term: &Term, key: &Value) -> Outcome<Images> {
        let scope = scope_of(term)?;
        if let Some((argument, _)) = scope.body.as_binary(Op::Tuple)
            && let Some(pair) = self.body_at(scope, argument, key)?
        {
            return Ok(rights(starting_with(pair.as_slice(), key)).cloned().collect());
        }
        Ok(rights(starting_with(&self.members(term)?, key)).cloned().collect())
    }

    /// The body, if any, of the one instance in which `part` of it may equal `value`.
    /// `None` if `part` does not give away all the variables.
    fn body_at(
        &mut self,
        scope: &Scope,
        part: &Term,
        value: &Value,
    ) -> Outcome<Option<Option<Value>>> {
        let mut bound = Vec::new();
        read_off(part, value, &mut bound);
        let mut values = Vec::new();
        for (variable, _) in &scope.declarations {
            let Some(found) = bound.iter().find(|(name, _)| *name == variable.name) else {
                return Ok(None);
            };
            values.push(found.clone());
        }
        for (set, (_, value)) in self.ranges(scope)?.iter().zip(&values) {
            if !self.contains(set, value)? {
                return Ok(Some(None));
            }
        }
        self.scoped(|this| {
            this.locals.extend(values);
            this.truth(&scope.filter)?.then(|| this.value(&scope.body)).transpose().map(Some)
        })
    }

    fn ranges(&mut self, scope: &Scope) -> Outcome<SmallVec<Set, 2>> {
        scope.declarations.iter().map(|(_, set)| self.set(set)).collect()
    }

    /// Binds the variables in each way that passes the filter, or in enough ways to decide the
    /// binder. Sets `cut` if the bounds had to limit them.
    fn each_instance(&mut self, term: &Term, visit: Next<'_, 'a>) -> Outcome {
        let Kind::Bind(binder, scope) = term.kind() else { return Err(Halt::UNDEFINED) };
        let ranges = self.ranges(scope)?;
        let mut sizes = ranges.iter().map(|range| self.size(range).finite());
        let combinations = sizes.try_fold(1_u64, |all, size| Some(all.saturating_mul(size?)));
        let takes_all = *binder == Binder::Comprehension && scope.filter.as_bool() == Some(true);
        if takes_all && combinations > Some(MAX_LISTED as u64) {
            return Err(Halt::TOO_LARGE);
        }
        if matches!(ranges[..], [Set::Listed(_)])
            || matches!(combinations, Some(..=MAX_TRIED_BLINDLY))
        {
            return self.each_combination(scope, &ranges, visit);
        }
        let limit = match binder {
            Binder::ForAll | Binder::Exists => 1,
            Binder::ExistsOne | Binder::Mu => 2,
            Binder::Comprehension => MAX_LISTED + 1,
        };
        let prepared = self.plan_for(term, *binder, scope);
        let cut_before = std::mem::take(&mut self.cut);
        let mut values = Vec::new();
        let search = prepared.each_solution(self, limit, true, |row| values.extend_from_slice(row));
        self.cut = cut_before || search.answer.completeness == Completeness::WithinBounds;
        if let Some((error, _)) = search.answer.undefined {
            return Err(Halt::Error(error));
        }
        if search.exhausted {
            return Err(Halt::Exhausted);
        }
        if *binder == Binder::Comprehension && search.answer.completeness == Completeness::Limited {
            return Err(Halt::TOO_LARGE);
        }
        let names = scope.declarations.iter().map(|(variable, _)| variable.name);
        values.chunks(scope.declarations.len().max(1)).try_for_each(|row| {
            self.scoped(|this| {
                this.locals.extend(names.clone().zip(row.iter().cloned()));
                visit(this)
            })
        })
    }

    /// A plan for the instances that matter: the witnesses, or the counterexamples of a `∀`.
    fn plan_for(&mut self, term: &Term, binder: Binder, scope: &Scope) -> Rc<Prepared> {
        if let Some((_, plan)) = self.plans.iter().find(|(planned, _)| planned == term) {
            return plan.clone();
        }
        let body = match binder {
            Binder::ForAll => Some(scope.body.negated()),
            Binder::Exists | Binder::ExistsOne => Some(scope.body.clone()),
            Binder::Comprehension | Binder::Mu => None,
        };
        // A variable keeps its name, for messages, unless a range means an outer one by it.
        let mut helpers = HelperNames::avoiding(std::slice::from_ref(term));
        let is_taken = |name| scope.declarations.iter().any(|(_, set)| set.has_free(name));
        let declared = scope.declarations.iter().map(|(variable, _)| variable);
        let unknowns = declared
            .map(|v| if is_taken(v.name) { helpers.variable(v.name, &v.ty) } else { v.clone() })
            .collect_vec();
        let plan = Rc::new(Prepared::new(&unknowns, &demands(scope, &unknowns, body)));
        self.plans.push((term.clone(), plan.clone()));
        plan
    }

    /// `ranges` are those of the last declarations, whose variables have no value yet.
    fn each_combination(&mut self, scope: &Scope, ranges: &[Set], visit: Next<'_, 'a>) -> Outcome {
        let Some((range, rest)) = ranges.split_first() else {
            return if self.truth(&scope.filter)? { visit(self) } else { Ok(()) };
        };
        let name = scope.declarations[scope.declarations.len() - ranges.len()].0.name;
        self.each_as(name, range, &mut |this| this.each_combination(scope, rest, visit))
    }
}

fn scope_of(term: &Term) -> Outcome<&Scope> {
    if let Kind::Bind(_, scope) = term.kind() { Ok(scope) } else { Err(Halt::UNDEFINED) }
}

/// Collects the values that the variables of a display must have for it to equal `value`.
pub(crate) fn read_off(display: &Term, value: &Value, found: &mut Vec<(Name, Value)>) {
    match (display.kind(), value) {
        (Kind::Var(name), _) => found.push((*name, value.clone())),
        (Kind::Op(Op::Tuple, terms), Value::Tuple(parts)) => {
            terms.iter().zip(parts.iter()).for_each(|(term, part)| read_off(term, part, found));
        }
        (Kind::Op(Op::Construct { index, .. }, terms), Value::Variant(branch, argument))
            if index == branch =>
        {
            read_off(&terms[0], argument, found);
        }
        _ => {}
    }
}
