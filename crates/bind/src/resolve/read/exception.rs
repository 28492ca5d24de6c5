//! Words that take back part of a claim. Read as part of a name, they would turn its meaning round.

use gherkinz_scenario::sentence::{Clause, Problem, Word};

use super::{Read, Reader};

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
        let refusal = |word: &Word, hint| {
            let message = format!("`{}` is no part of the language", word.text);
            Err(Problem::new(message, word.range.clone()).hint(hint))
        };
        let is_unquoted = |word: &&Word| word.range.len() == word.text.len();
        for word in self.sentence().gist.iter().filter(is_unquoted) {
            if let Some((_, hint)) = EXCEPTIONS.iter().find(|(sign, _)| *sign == word.text) {
                return refusal(word, *hint);
            }
        }
        // `only valve "V1" is open` speaks of the other valves too.
        let subjects = self.sentence().clauses().into_iter().filter_map(Clause::subject_phrase);
        let named = subjects.filter(|subject| subject.quoted().next().is_some());
        let mut firsts = named.filter_map(|subject| subject.words().next());
        firsts
            .find(|first| first.text.eq_ignore_ascii_case("only"))
            .map_or(Ok(()), |only| refusal(only, EACH_THING))
    }
}
