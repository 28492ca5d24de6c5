//! Quantifies a schema's variables away, leaving as little as it can under the quantifier.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::calculus::names;
use super::normal::{Case, ranges};
use super::{Checker, Normal};
use crate::{Binder, Conjunct, Name, Role, Term, Variable};

impl Checker {
    pub fn hide(&self, mut schema: Normal, is_hidden: &dyn Fn(Name) -> bool) -> Normal {
        let hidden = schema.remove_variables(is_hidden);
        let hidden_names = names(&hidden);
        for conjuncts in schema.cases.iter_mut().map(Case::conjuncts_mut) {
            conjuncts.retain(|conjunct| {
                !(conjunct.says_nothing()
                    && conjunct.term.mentions(&|name| hidden_names.contains(&name)))
            });
            for variable in &hidden {
                self.substitute_away(variable.name, conjuncts);
            }
            quantify_rest(&hidden, conjuncts);
        }
        schema
    }

    /// The one-point rule. What mentions the variable moves to after its equation, so that the
    /// guards of that equation still come before the value.
    fn substitute_away(&self, name: Name, conjuncts: &mut Vec<Conjunct>) {
        let budget = &self.inference.budget;
        if !budget.spend(conjuncts.iter().map(|conjunct| conjunct.term.size()).sum()) {
            return;
        }
        let mut equations = conjuncts.iter().enumerate();
        let equation =
            equations.find_map(|(at, it)| Some((at, it.term.definition_of(name)?.clone())));
        let Some((at, value)) = equation else { return };
        let later = conjuncts.split_off(at).into_iter().skip(1);
        let moved = conjuncts.extract_if(.., |conjunct| conjunct.term.has_free(name)).collect_vec();
        conjuncts.extend(moved.into_iter().chain(later).map(|conjunct| {
            if !conjunct.term.has_free(name) {
                return conjunct;
            }
            let term = budget.substitute(&conjunct.term, &|free| (free == name).then_some(&value));
            Conjunct { term, role: Role::Written, ..conjunct }
        }));
    }
}

/// Gathers the conjuncts that mention a hidden variable under one `\exists`, where the last was.
fn quantify_rest(hidden: &[Variable], conjuncts: &mut Vec<Conjunct>) {
    let hidden_names = names(hidden);
    let is_inside =
        |conjunct: &Conjunct| conjunct.term.mentions(&|name| hidden_names.contains(&name));
    let Some(last) = conjuncts.iter().rposition(is_inside) else { return };
    let inside = conjuncts.extract_if(.., |conjunct| is_inside(conjunct)).collect_vec();
    let free: FxHashSet<Name> =
        inside.iter().flat_map(|conjunct| conjunct.term.free_names()).collect();
    let bound =
        hidden.iter().filter(|variable| free.contains(&variable.name)).cloned().collect_vec();
    let (declarations, body) = ranges(&bound, &inside);
    let term = Term::bind(Binder::Exists, declarations, Term::bool(true), body);
    let conjunct = Conjunct { term, role: Role::Written, ..inside[inside.len() - 1].clone() };
    conjuncts.insert(last + 1 - inside.len(), conjunct);
}
