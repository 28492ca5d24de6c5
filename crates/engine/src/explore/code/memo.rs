//! Asks the reference evaluator, and remembers what it said.

use std::hash::Hasher;
use std::sync::Arc;

use hashbrown::HashTable;
use rustc_hash::FxHasher;
use smallvec::SmallVec;

use super::{Question, Subject};
use crate::evaluate::{Evaluator, Halt, Outcome};
use crate::explore::codec::{Codec, Word};
use crate::{Binding, Fault, World};

/// A thread forgets all its answers when they hold this many words.
const MAX_REMEMBERED: usize = 4 << 20;

#[derive(Clone)]
pub(super) enum Reply {
    Value(Word),
    /// The words of each offer in turn, and whether the bounds had to limit them.
    Offers(Arc<[Word]>, bool),
    Undefined,
    /// An overflow, or too much work.
    Unusual,
}

/// A reply, and what it took.
type Costed = (Reply, Cost);

#[derive(Clone, Copy)]
pub(super) struct Cost {
    pub steps: u32,
    /// Of the set that it gives, which is then held for the rest of the search.
    pub members: u32,
}

pub(super) struct Memo<'a> {
    pub world: &'a World,
    pub codec: &'a Codec,
    /// The budget for one question.
    pub steps: u64,
    /// For each question, by its arguments.
    pub replies: Vec<HashTable<(SmallVec<Word, 3>, Costed)>>,
    pub remembered: usize,
}

impl Memo<'_> {
    #[inline]
    pub fn recall(
        &self,
        number: usize,
        arguments: impl Iterator<Item = Word> + Clone,
    ) -> Option<&Costed> {
        // A question always has the same number of arguments.
        let is_same = |key: &[Word]| key.iter().zip(arguments.clone()).all(|(a, b)| *a == b);
        let found = self.replies[number].find(hash(arguments.clone()), |(key, _)| is_same(key));
        found.map(|(_, reply)| reply)
    }

    #[cold]
    pub fn learn(&mut self, number: usize, question: &Question, arguments: &[Word]) -> Costed {
        let nothing = Binding::default();
        let mut evaluator = Evaluator::new(self.world, &nothing, self.steps);
        let (reply, members) = match self.ask(&mut evaluator, question, arguments) {
            Ok(answer) => answer,
            Err(Halt::Error(error)) if error.fault == Fault::Undefined => (Reply::Undefined, 0),
            Err(_) => (Reply::Unusual, 0),
        };
        if self.remembered > MAX_REMEMBERED {
            self.replies.fill_with(HashTable::new);
            self.remembered = 0;
        }
        let offered = if let Reply::Offers(words, _) = &reply { words.len() } else { 0 };
        self.remembered += size_of::<Costed>() / size_of::<Word>() + arguments.len() + offered;
        let [steps, members] = [self.steps - evaluator.steps_left, members as u64]
            .map(|it| it.try_into().unwrap_or(u32::MAX));
        let reply = (reply, Cost { steps, members });
        let entry = (arguments.into(), reply.clone());
        self.replies[number].insert_unique(hash(arguments.iter().copied()), entry, |(key, _)| {
            hash(key.iter().copied())
        });
        reply
    }

    /// The reply, and the size of its value if that is a set.
    fn ask(
        &self,
        evaluator: &mut Evaluator,
        question: &Question,
        arguments: &[Word],
    ) -> Outcome<(Reply, usize)> {
        let arguments = question.arguments.iter().zip(arguments);
        evaluator.locals = arguments
            .map(|((name, encoding), word)| (*name, self.codec.decode(*word, encoding)))
            .collect();
        match &question.subject {
            Subject::Value(term) => {
                let value = evaluator.value(term)?;
                let word = self.codec.encode(&value, &question.results[0]);
                Ok((Reply::Value(word), value.as_set().map_or(0, <[_]>::len)))
            }
            Subject::Offers(choice) => {
                let mut values = Vec::new();
                let outcome = evaluator.each_choice(choice, &mut |evaluator| {
                    for name in &choice.names {
                        values.push(evaluator.lookup(*name)?.clone());
                    }
                    Ok(())
                });
                // What is encoded is held for good, so nothing is until all are listed.
                let encodings = values.iter().zip(question.results.iter().cycle());
                let words = encodings.map(|(value, encoding)| self.codec.encode(value, encoding));
                match outcome {
                    // The offers made before the fault still stand.
                    Err(_) if !values.is_empty() => Ok((Reply::Unusual, 0)),
                    outcome => outcome.map(|()| (Reply::Offers(words.collect(), evaluator.cut), 0)),
                }
            }
        }
    }
}

/// Word by word, which for so few is much quicker than hashing their bytes.
#[inline]
fn hash(words: impl Iterator<Item = Word>) -> u64 {
    let mut hasher = FxHasher::default();
    words.for_each(|word| hasher.write_i64(word));
    hasher.finish()
}
