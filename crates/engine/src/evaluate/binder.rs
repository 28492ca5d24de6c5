//! Quantifiers, comprehensions and `μ`.

use gherkinz_z::{Binder, Kind, Name, Op, Scope, Term};
use itertools::Itertools;
use smallvec::SmallVec;

use super::relation::{Images, rights, starting_with};
use super::set::Set;
use super::{Evaluator, Halt, MAX_LISTED, Outcome};
use crate::Value;

type Instance<'v, 'a> = &'v mut dyn FnMut(&mut Evaluator<'a>) -> Outcome;

impl<'a> Evaluator<'a> {
    pub(super) fn binder(&mut self, binder: Binder, scope: &Scope, term: &Term) -> Outcome<Value> {
        if binder == Binder::Comprehension {
            let set = self.set(term)?;
            return self.list(&set).map(Value::Set);
        }
        let cut_before = std::mem::take(&mut self.cut);
        let mut found = 0;
        let mut last = None;
        let outcome = self.each_instance(scope, &mut |this| {
            let body = this.value(&scope.body)?;
            found += usize::from(match binder {
                Binder::Mu => true,
                _ => body == Value::Bool(binder != Binder::ForAll),
            });
            last = Some(body);
            Ok(())
        });
        let cut = std::mem::replace(&mut self.cut, cut_before);
        outcome?;
        match (binder, found) {
            (Binder::ForAll | Binder::Exists, 1..) => Ok(Value::Bool(binder == Binder::Exists)),
            _ if cut => Err(Halt::TOO_LARGE),
            (Binder::Mu, _) => last.filter(|_| found == 1).ok_or(Halt::UNDEFINED),
            _ => Ok(Value::Bool(binder == Binder::ForAll || found == 1)),
        }
    }

    /// The members, sorted. Sets `cut` if there may be more.
    pub(super) fn comprehension(&mut self, term: &Term) -> Outcome<Vec<Value>> {
        let scope = scope_of(term)?;
        let mut members = Vec::new();
        self.each_instance(scope, &mut |this| {
            members.push(this.value(&scope.body)?);
            if members.len() > MAX_LISTED { Err(Halt::TOO_LARGE) } else { Ok(()) }
        })?;
        Ok(members.into_iter().sorted_unstable().dedup().collect())
    }

    pub(super) fn comprehension_contains(&mut self, term: &Term, value: &Value) -> Outcome<bool> {
        let scope = scope_of(term)?;
        match self.body_at(scope, &scope.body, value)? {
            Some(body) => Ok(body.as_slice().contains(value)),
            None => Ok(self.members(term)?.binary_search(value).is_ok()),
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

    fn ranges(&mut self, scope: &Scope) -> Outcome<SmallVec<[Set; 2]>> {
        scope.declarations.iter().map(|(_, set)| self.set(set)).collect()
    }

    fn each_instance(&mut self, scope: &Scope, visit: Instance<'_, 'a>) -> Outcome {
        let ranges = self.ranges(scope)?;
        self.each_combination(scope, &ranges, visit)
    }

    /// `ranges` are those of the last declarations, whose variables have no value yet.
    fn each_combination(
        &mut self,
        scope: &Scope,
        ranges: &[Set],
        visit: Instance<'_, 'a>,
    ) -> Outcome {
        let Some((range, rest)) = ranges.split_first() else {
            return if self.truth(&scope.filter)? { visit(self) } else { Ok(()) };
        };
        let name = scope.declarations[scope.declarations.len() - ranges.len()].0.name;
        self.each(range, &mut |this, value| {
            this.scoped(|this| {
                this.locals.push((name, value));
                this.each_combination(scope, rest, visit)
            })
        })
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
