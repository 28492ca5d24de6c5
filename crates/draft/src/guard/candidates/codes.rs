//! Numbers such as a PIN, which match or do not. No guard asks whether one is large enough.

use gherkinz_bind::is_among;
use gherkinz_z::{Name, Op, Term};
use itertools::Itertools;

use super::{AGAINST_LIMIT, Column, Proposer, RELATED};
use crate::effect;
use crate::guard::clues::CODES;

impl Proposer<'_, '_> {
    /// It is called a code, or it is an input that nothing is computed from, in examples about one.
    pub fn is_code(&self, quantity: &Term) -> bool {
        let setting = self.rows[0].setting();
        let is_named_so = |term: &Term| {
            term.as_op().is_none_or(|(op, _)| op != Op::Card)
                && setting.words_of(term).last().is_some_and(|word| is_among(word, CODES))
        };
        let is_entered = |name: Name| {
            let mut effects = self.separator.behaviours.iter().flat_map(|it| &it.effects);
            let inputs = self.rows[0].numbers.iter().filter(|it| it.mentions(&Name::is_input));
            let constants = effect::constants(self.rows[0]);
            let mut known =
                self.rows[0].numbers.iter().chain(&constants).filter(|it| is_named_so(it));
            let is_matched =
                |code| self.rows.iter().any(|row| row.number(code) == row.number(quantity));
            name.is_input()
                && inputs.count() == 1
                && setting.unit(quantity).is_bare()
                && known.next().map_or_else(|| self.description.speaks_of_a_code(), is_matched)
                && !effects.any(|effect| effect.formula.has_free(name))
        };
        is_named_so(quantity) || quantity.as_var().is_some_and(is_entered)
    }

    pub fn match_codes(&mut self, codes: &[Column]) {
        // One wrong code must not be taken for the only wrong one.
        let is_right = !self.refused.0 && (self.refused.1 || self.is_exception);
        for code in codes {
            let (members, opponents) = code.values.split_at(self.members);
            let (op, side) = if is_right { (Op::Eq, members) } else { (Op::Neq, opponents) };
            if let Ok(Some(value)) = side.iter().all_equal_value() {
                self.against(code, op, *value, RELATED);
            }
        }
        let is_input = |code: &&Column| code.term.mentions(&Name::is_input);
        for [one, other] in codes.iter().sorted_by_key(|code| !is_input(code)).array_combinations()
        {
            self.compare(one, Op::Neq, other, AGAINST_LIMIT, false);
            self.compare(one, Op::Eq, other, AGAINST_LIMIT, false);
        }
    }
}
