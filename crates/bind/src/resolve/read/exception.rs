//! Words that take back part of a claim. Read as part of a name, they would turn its meaning round.

use std::ops::Range;

use gherkinz_scenario::english::is_among;
use gherkinz_scenario::sentence::{Clause, Determiner, Expression, Phrase, Problem, Word};

use super::fact::HOLDING;
use super::{Read, Reader};
use crate::resolve::claim::Expr;

const EACH_CASE: &str = "write a scenario for each case, or `if FACT then FACT`";
const EACH_THING: &str = "write a step for each thing, with `not` where that is meant";
const EXCEPTIONS: [(&str, &str); 5] = [
    ("unless", EACH_CASE),
    ("otherwise", EACH_CASE),
    ("except", EACH_THING),
    ("excluding", EACH_THING),
    ("nor", EACH_THING),
];

impl Reader<'_, '_> {
    pub(super) fn refuse_exceptions(&self) -> Read<()> {
        let refusal = |word: &str, range, hint| {
            Err(Problem::new(format!("`{word}` is no part of the language"), range).hint(hint))
        };
        let is_unquoted = |word: &&Word| word.range.len() == word.text.len();
        for word in self.sentence().gist.iter().filter(is_unquoted) {
            if let Some((_, hint)) = EXCEPTIONS.iter().find(|(sign, _)| *sign == word.text) {
                return refusal(&word.text, word.range.clone(), *hint);
            }
        }
        // `only valve "V1" is open` speaks of the other valves too.
        let clauses = self.sentence().clauses();
        let unread = |clause| self.only_in(clause).filter(|_| listing(clause).is_none());
        clauses
            .into_iter()
            .find_map(unread)
            .map_or(Ok(()), |only| refusal("only", only, EACH_THING))
    }

    /// `the cart contains only "milk" and "eggs"` gives the whole collection.
    pub(super) fn only_members(&mut self, clause: &Clause) -> Read<Option<Expr>> {
        let Some((set, members)) = self.only_in(clause).and_then(|_| listing(clause)) else {
            return Ok(None);
        };
        let members = members.iter().map(|member| self.element(member)).collect::<Read<_>>()?;
        let place = self.place(set, self.time())?;
        Ok(Some(self.whole(place, members)))
    }

    /// An `only` in front of a name, or in front of a verb whose object is one.
    fn only_in(&self, clause: &Clause) -> Option<Range<usize>> {
        let is_named = |phrase: &&Phrase| phrase.quoted().next().is_some();
        let mut firsts =
            clause.phrases().into_iter().filter(is_named).filter_map(|one| one.words().next());
        let before_name = firsts.find(|first| first.text.eq_ignore_ascii_case("only"));
        before_name.map(|only| only.range.clone()).or_else(|| {
            clause.after("")?.phrases().into_iter().find(is_named)?;
            let verb = clause.verb.as_ref().filter(|verb| verb.base != "be")?;
            let from = clause.subject.as_ref()?.range().end;
            let at = from + self.step().text.get(from..verb.range.end)?.find(" only ")? + 1;
            Some(at..at + "only".len())
        })
    }
}

/// The collection and the names of `the cart contains "milk" and "eggs"`, without any `only`.
fn listing(clause: &Clause) -> Option<(&Phrase, Vec<Expression>)> {
    let holds =
        clause.verb.as_ref().is_some_and(|verb| is_among(&verb.base, HOLDING) && !verb.passive);
    let set = clause.subject_phrase().filter(|set| {
        set.is_all_words() && matches!(set.determiner, Determiner::Definite | Determiner::Theirs)
    })?;
    let things = clause.after("").filter(|_| holds && clause.complements.len() == 1)?;
    let named = things.listed().iter().map(|thing| {
        let mut phrase = thing.as_phrase().filter(|one| one.quoted().count() == 1)?.clone();
        phrase.items.retain(|item| !item.is_word_among("only"));
        Some(Expression::Phrase(phrase))
    });
    Some((set, named.collect::<Option<_>>()?))
}
