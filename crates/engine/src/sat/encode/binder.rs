//! Quantifiers and comprehensions, expanded over the values that their variables may take.

use gherkinz_z::{Binder, Kind, Name, Op, Scope, Term, Variable};

use super::Encoder;
use super::region::Region;
use crate::may_be_undefined;
use crate::sat::circuit::{Bit, Encoded, TooLarge};
use crate::sat::definitions::{equations, in_order};
use crate::sat::facts::Facts;
use crate::sat::set::Set;
use crate::sat::symbol::Symbol;

/// A set this small is expanded as it stands, with no attempt to narrow it.
const FEW: usize = 64;

/// Called with the variables bound, and whether they are in their sets.
type Visit<'v, 'a> = dyn FnMut(&mut Encoder<'a>, Bit) -> Encoded<()> + 'v;

/// How one variable of a scope gets its values.
struct Source<'s> {
    variable: &'s Variable,
    values: Values,
}

enum Values {
    Listed(Set),
    Equated(Term, Region),
}

impl<'a> Encoder<'a> {
    /// A quantifier is undefined if any of its instances is.
    pub(super) fn quantify(&mut self, binder: Binder, scope: &Scope) -> Encoded<Bit> {
        let universal = binder == Binder::ForAll;
        let decisive = if universal { scope.body.negated() } else { scope.body.clone() };
        let facts = [scope.filter.conjuncts(), decisive.claims()].concat();
        let test = Term::and([scope.filter.clone(), decisive]);
        let mut witnesses = Vec::new();
        self.expand(scope, &facts, &mut |this, declared| {
            let holds = this.guarded(declared, |this| this.predicate(&test))?;
            witnesses.push((this.instance(scope), this.circuit.and(declared, holds)));
            Ok(())
        })?;
        if binder == Binder::ExistsOne {
            return self.is_unique(witnesses);
        }
        Ok(self.circuit.any(witnesses.into_iter().map(|(_, holds)| holds)).negated_if(universal))
    }

    /// A comprehension, or with `μ` its only instance.
    pub(super) fn collect(&mut self, binder: Binder, scope: &Scope) -> Encoded<Symbol> {
        let (mut members, mut instances) = (Vec::new(), Vec::new());
        self.expand(scope, &scope.filter.conjuncts(), &mut |this, declared| {
            let passes = this.guarded(declared, |this| this.predicate(&scope.filter))?;
            let present = this.circuit.and(declared, passes);
            if present != Bit::FALSE {
                members.push((this.guarded(present, |this| this.value(&scope.body))?, present));
                instances.push((this.instance(scope), present));
            }
            Ok(())
        })?;
        if binder == Binder::Comprehension {
            return self.circuit.set(members).map(Symbol::Set);
        }
        let is_unique = self.is_unique(instances)?;
        self.defined_only_if(is_unique);
        self.one_of(members.iter().map(|(member, present)| (member, *present)), scope.body.ty())
    }

    /// Applies `λ` without listing it. `None` for any other function.
    pub(super) fn apply_lambda(
        &mut self,
        function: &Term,
        argument: &Symbol,
    ) -> Encoded<Option<Symbol>> {
        let Kind::Bind(Binder::Comprehension, scope) = function.kind() else { return Ok(None) };
        let pair = scope.body.as_binary(Op::Tuple);
        let Some((pattern, result)) = pair.filter(|(key, _)| is_pattern_for(key, scope)) else {
            return Ok(None);
        };
        let sets = self.regions(scope.declarations.iter().map(|(_, set)| set))?;
        self.matching(scope, &sets, pattern, argument, |this, fits| {
            this.defined_only_if(fits);
            this.value(result).map(Some)
        })
    }

    /// Binds the scope's variables to the parts of `value`, and says whether the scope admits them.
    pub(super) fn matching<T>(
        &mut self,
        scope: &Scope,
        sets: &[Region],
        pattern: &Term,
        value: &Symbol,
        then: impl FnOnce(&mut Self, Bit) -> Encoded<T>,
    ) -> Encoded<T> {
        self.with_locals(destructure(pattern, value), |this| {
            let mut declared = Vec::new();
            for ((variable, _), set) in scope.declarations.iter().zip(sets) {
                let value = this.local(variable.name).ok_or(TooLarge)?.clone();
                declared.push(this.holds_member(set, &value)?);
            }
            let declared = this.circuit.all(declared);
            let passes = this.guarded(declared, |this| this.predicate(&scope.filter))?;
            let fits = this.circuit.and(declared, passes);
            then(this, fits)
        })
    }

    /// The present values of the scope's variables.
    fn instance(&self, scope: &Scope) -> Symbol {
        let values =
            scope.declarations.iter().filter_map(|(variable, _)| self.local(variable.name));
        Symbol::Tuple(values.cloned().collect())
    }

    fn is_unique(&mut self, instances: Vec<(Symbol, Bit)>) -> Encoded<Bit> {
        let instances = self.circuit.set(instances)?;
        let size = self.circuit.size(&instances)?;
        self.circuit.numbers_equal(&size, &1.into())
    }

    /// Visits at least every instance in which all the facts hold, perhaps more than once.
    fn expand(&mut self, scope: &Scope, facts: &[Term], visit: &mut Visit<'_, 'a>) -> Encoded<()> {
        let order = in_order(scope.declarations.iter().map(|(variable, _)| variable), facts);
        // Leaving out instances could hide one that is undefined.
        let is_partial = facts.iter().any(may_be_undefined);
        let mut sources = Vec::new();
        for (variable, definition) in order {
            let set = scope.declarations.iter().find(|(declared, _)| declared == variable);
            let set = &set.ok_or(TooLarge)?.1;
            let listed = match definition {
                Some(_) if !is_partial => Err(TooLarge),
                _ => self.guarded(Bit::TRUE, |this| this.set(set)),
            };
            let values = match (listed, definition) {
                (Ok(listed), _) if is_partial || listed.capacity() <= FEW => Values::Listed(listed),
                (_, Some(definition)) => Values::Equated(definition, self.region(set)?),
                (listed, None) => {
                    if let Some(alternatives) = by_defining_branch(facts, variable.name) {
                        return alternatives
                            .iter()
                            .try_for_each(|facts| self.expand(scope, facts, visit));
                    }
                    Values::Listed(self.narrowed(scope, variable, set, facts).or(listed)?)
                }
            };
            sources.push(Source { variable, values });
        }
        let choices = sources.iter().map(|source| match &source.values {
            Values::Listed(set) => set.capacity(),
            Values::Equated(..) => 1,
        });
        self.circuit.foresee(choices.fold(1, usize::saturating_mul))?;
        self.visit_each(&sources, Bit::TRUE, visit)
    }

    /// The members of a variable's set that the facts leave possible.
    fn narrowed(
        &mut self,
        scope: &Scope,
        variable: &Variable,
        set: &Term,
        facts: &[Term],
    ) -> Encoded<Set> {
        let outside = |term: &Term| self.known_shape(term);
        let shape = Facts::new(&[], &outside)
            .inside(scope, &Term::and(facts.to_vec()), |facts| facts.shape(&variable.term()));
        let candidates = Set::constant(&self.list(&shape, &variable.ty)?);
        let region = self.region(set)?;
        self.filter(&candidates, |this, value| this.holds_member(&region, value))
    }

    fn visit_each(
        &mut self,
        sources: &[Source],
        declared: Bit,
        visit: &mut Visit<'_, 'a>,
    ) -> Encoded<()> {
        let Some((source, rest)) = sources.split_first() else { return visit(self, declared) };
        let members = match &source.values {
            Values::Listed(set) => set.members().map(|(one, on)| (one.clone(), on)).collect(),
            Values::Equated(definition, set) => {
                // Where the definition is undefined, the body will be too if it gets that far.
                let (value, fault) = self.isolated(|this| this.value(definition))?;
                let fits = self.holds_member(set, &value)?;
                vec![(value, self.circuit.or(fits, fault))]
            }
        };
        for (value, present) in members {
            self.circuit.spend(1)?;
            let declared = self.circuit.and(declared, present);
            self.with_locals([(source.variable.name, value)], |this| {
                this.visit_each(rest, declared, visit)
            })?;
        }
        Ok(())
    }
}

/// The facts once for each branch of a disjunction whose every branch defines the variable.
fn by_defining_branch(facts: &[Term], name: Name) -> Option<Vec<Vec<Term>>> {
    fn defines(fact: &Term, name: Name) -> bool {
        match fact.as_op() {
            Some((Op::And, parts)) => parts.iter().any(|part| defines(part, name)),
            Some((Op::Or, branches)) => branches.iter().all(|branch| defines(branch, name)),
            _ => equations(fact).iter().any(|(defined, _)| *defined == name),
        }
    }
    facts.iter().enumerate().find_map(|(at, fact)| {
        let (Op::Or, branches) = fact.as_op().filter(|_| defines(fact, name))? else { return None };
        let with = |branch: &Term| [&facts[..at], &branch.conjuncts(), &facts[at + 1..]].concat();
        Some(branches.iter().map(with).collect())
    })
}

/// Whether the term is built by tuples from the scope's variables, each used once.
pub(super) fn is_pattern_for(term: &Term, scope: &Scope) -> bool {
    let mut names = Vec::new();
    let has_other_parts = term.any(&mut |part| {
        names.extend(part.as_var());
        !matches!(part.kind(), Kind::Var(_) | Kind::Op(Op::Tuple, _))
    });
    !has_other_parts
        && names.len() == scope.declarations.len()
        && scope.declarations.iter().all(|(variable, _)| names.contains(&variable.name))
}

fn destructure(pattern: &Term, value: &Symbol) -> Vec<(Name, Symbol)> {
    match pattern.as_var() {
        Some(name) => vec![(name, value.clone())],
        None => {
            pattern.children().zip(value.parts()).flat_map(|(a, b)| destructure(a, b)).collect()
        }
    }
}
