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

pub(super) struct Memo<'a> {
    pub world: &'a World,
    pub codec: &'a Codec,
    /// The budget for one question.
    pub steps: u64,
    /// For each question, by its arguments.
    pub replies: Vec<HashTable<(SmallVec<[Word; 3]>, Reply)>>,
    pub remembered: usize,
}

impl Memo<'_> {
    #[inline]
    pub fn reply(&mut self, number: usize, question: &Question, arguments: &[Word]) -> Reply {
        match self.replies[number].find(hash(arguments), |(key, _)| key.iter().eq(arguments)) {
            Some((_, reply)) => reply.clone(),
            None => self.learn(number, question, arguments),
        }
    }

    #[inline(never)]
    fn learn(&mut self, number: usize, question: &Question, arguments: &[Word]) -> Reply {
        let reply = match self.ask(question, arguments) {
            Ok(reply) => reply,
            Err(Halt::Error(error)) if error.fault == Fault::Undefined => Reply::Undefined,
            Err(_) => Reply::Unusual,
        };
        if self.remembered > MAX_REMEMBERED {
            self.replies.fill_with(HashTable::new);
            self.remembered = 0;
        }
        let offered = if let Reply::Offers(words, _) = &reply { words.len() } else { 0 };
        self.remembered += size_of::<Reply>() / size_of::<Word>() + arguments.len() + offered;
        let entry = (arguments.into(), reply.clone());
        self.replies[number].insert_unique(hash(arguments), entry, |(key, _)| hash(key));
        reply
    }

    fn ask(&self, question: &Question, arguments: &[Word]) -> Outcome<Reply> {
        let nothing = Binding::default();
        let mut evaluator = Evaluator::new(self.world, &nothing, self.steps);
        let arguments = question.arguments.iter().zip(arguments);
        evaluator.locals = arguments
            .map(|((name, encoding), word)| (*name, self.codec.decode(*word, encoding)))
            .collect();
        match &question.subject {
            Subject::Value(term) => {
                Ok(Reply::Value(self.codec.encode(&evaluator.value(term)?, &question.results[0])))
            }
            Subject::Offers(choice) => {
                let mut words = Vec::new();
                let outcome = evaluator.each_choice(choice, &mut |evaluator| {
                    for (name, encoding) in choice.names.iter().zip(&question.results) {
                        words.push(self.codec.encode(evaluator.lookup(*name)?, encoding));
                    }
                    Ok(())
                });
                match outcome {
                    // The offers made before the fault still stand.
                    Err(_) if !words.is_empty() => Ok(Reply::Unusual),
                    outcome => outcome.map(|()| Reply::Offers(words.into(), evaluator.cut)),
                }
            }
        }
    }
}

/// Word by word, which for so few is much quicker than hashing their bytes.
#[inline]
fn hash(words: &[Word]) -> u64 {
    let mut hasher = FxHasher::default();
    words.iter().for_each(|word| hasher.write_i64(*word));
    hasher.finish()
}
