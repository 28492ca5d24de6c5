//! Runs compiled code.

use std::sync::Arc;

use gherkinz_z::Name;

use super::memo::{Memo, Reply};
use super::{Code, Instruction, Label, Opcode, Register, Solution, Subject};
use crate::World;
use crate::evaluate::{floor_div, floor_mod, nearest_zero, next_from_zero};
use crate::explore::codec::{Codec, Word};

/// The calls of one run may try this many times the run's own budget, as most are remembered.
const CALL_ALLOWANCE: u64 = 10;
/// Making a set counts as one value tried for this many members.
const MEMBERS_PER_WORK: u32 = 32;

/// One for each possible number, so that no access needs a bounds check.
type Registers = [Word; Register::MAX as usize + 1];

pub(in crate::explore) struct Processor<'a> {
    code: &'a Code,
    pub registers: Box<Registers>,
    /// The values tried in loops so far.
    steps: u64,
    /// The work so far of making large sets.
    bulk: u64,
    /// The variables that the bounds had to limit, for the caller to take.
    pub cut: Vec<Name>,
    /// The values that the calls of this run have tried or made, as if nothing were remembered.
    call_steps: u64,
    memo: Memo<'a>,
    /// For each call, the offers that its loop is going through.
    offers: Vec<Arc<[Word]>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in crate::explore) enum Ending {
    Finished,
    Rejected,
    Undefined,
    OutOfSteps,
    /// The reference evaluator must decide.
    GaveUp,
}

impl<'a> Processor<'a> {
    /// `steps` is the budget for each run of a routine.
    pub fn new(code: &'a Code, world: &'a World, codec: &'a Codec, steps: u64) -> Self {
        let zeroes = vec![0; size_of::<Registers>() / size_of::<Word>()];
        let mut registers: Box<Registers> = zeroes.try_into().expect("the length is right");
        code.constants
            .iter()
            .for_each(|(register, word)| registers[usize::from(*register)] = *word);
        let replies = vec![Default::default(); code.questions.len()];
        Self {
            code,
            registers,
            steps: 0,
            bulk: 0,
            call_steps: 0,
            cut: Vec::new(),
            memo: Memo { world, codec, steps, replies, remembered: 0 },
            offers: vec![Arc::default(); code.calls.len()],
        }
    }

    /// The work so far, which is the same on any thread.
    pub fn work(&self) -> u64 {
        self.steps + self.bulk
    }

    #[inline]
    pub fn run(&mut self, start: Label, report: impl FnMut(&Solution, &Registers)) -> Ending {
        self.run_within(self.memo.steps, start, report)
    }

    #[inline]
    pub fn run_within(
        &mut self,
        steps: u64,
        start: Label,
        mut report: impl FnMut(&Solution, &Registers),
    ) -> Ending {
        let code = self.code;
        let last_step = self.steps.saturating_add(steps);
        self.call_steps = 0;
        let mut next = start as usize;
        loop {
            let Instruction { opcode, a, b, c, otherwise } = code.instructions[next];
            let (a, b, c) = (usize::from(a), usize::from(b), usize::from(c));
            next += 1;
            let r = &mut *self.registers;
            macro_rules! set {
                ($word:expr) => {{
                    r[a] = $word;
                    continue;
                }};
            }
            macro_rules! checked {
                ($word:expr) => {
                    match $word {
                        Some(word) => set!(word),
                        None => return Ending::GaveUp,
                    }
                };
            }
            macro_rules! spend {
                () => {
                    self.steps += 1;
                    if self.steps >= last_step {
                        return Ending::OutOfSteps;
                    }
                };
            }
            // An arm that does not `continue` goes to `otherwise`.
            match opcode {
                Opcode::Move => set!(r[b]),
                Opcode::Add => checked!(r[b].checked_add(r[c])),
                Opcode::Subtract => checked!(r[b].checked_sub(r[c])),
                Opcode::Multiply => checked!(r[b].checked_mul(r[c])),
                Opcode::Divide if r[c] != 0 => checked!(floor_div(r[b], r[c])),
                Opcode::Remainder if r[c] != 0 => checked!(floor_mod(r[b], r[c])),
                Opcode::Smaller => set!(r[b].min(r[c])),
                Opcode::Larger => set!(r[b].max(r[c])),
                Opcode::Union => set!(r[b] | r[c]),
                Opcode::Intersection => set!(r[b] & r[c]),
                Opcode::Difference => set!(r[b] & !r[c]),
                Opcode::Singleton => set!(1 << r[b]),
                Opcode::Count => set!(r[b].count_ones().into()),
                Opcode::Equal if r[a] == r[b] => continue,
                Opcode::Unequal if r[a] != r[b] => continue,
                Opcode::Less if r[a] < r[b] => continue,
                Opcode::AtMost if r[a] <= r[b] => continue,
                Opcode::Member if r[b] >> r[a] & 1 == 1 => continue,
                Opcode::NonMember if r[b] >> r[a] & 1 == 0 => continue,
                Opcode::Remember => set!(otherwise.into()),
                Opcode::Resume => {
                    spend!();
                    next = r[a] as usize;
                    continue;
                }
                Opcode::FirstNumber if let Some(first) = nearest_zero(r[b], r[c]) => {
                    next += 1;
                    set!(first)
                }
                Opcode::NextNumber if let Some(number) = next_from_zero(r[a], r[b], r[c]) => {
                    spend!();
                    set!(number)
                }
                Opcode::NextMember if r[b] != 0 => {
                    spend!();
                    let member = r[b].trailing_zeros();
                    r[b] ^= 1 << member;
                    set!(member.into())
                }
                Opcode::NextOffer if (r[a] as usize) < self.offers[b].len() => {
                    spend!();
                    let results = &code.calls[b].results;
                    let offer = results.iter().zip(&self.offers[b][r[a] as usize..]);
                    offer.for_each(|(register, word)| r[usize::from(*register)] = *word);
                    set!(r[a] + results.len() as Word)
                }
                Opcode::Evaluate | Opcode::LoadOffers => match self.call(b) {
                    Ok(word) => {
                        self.registers[a] = word;
                        continue;
                    }
                    Err(Ending::Undefined) => {}
                    Err(ending) => return ending,
                },
                Opcode::Report => report(&code.solutions[a], r),
                Opcode::Finish => return Ending::Finished,
                Opcode::Reject => return Ending::Rejected,
                Opcode::Undefined => return Ending::Undefined,
                Opcode::Jump
                | Opcode::Divide
                | Opcode::Remainder
                | Opcode::Equal
                | Opcode::Unequal
                | Opcode::Less
                | Opcode::AtMost
                | Opcode::Member
                | Opcode::NonMember
                | Opcode::FirstNumber
                | Opcode::NextNumber
                | Opcode::NextMember
                | Opcode::NextOffer => {}
            }
            next = otherwise as usize;
        }
    }

    /// A term's value, or the position of a choice's first offer.
    #[inline(never)]
    fn call(&mut self, number: usize) -> Result<Word, Ending> {
        let call = &self.code.calls[number];
        let question = || &self.code.questions[call.question];
        let arguments = call.arguments.iter().map(|at| self.registers[usize::from(*at)]);
        let learnt;
        let (reply, cost) = match self.memo.recall(call.question, arguments.clone()) {
            Some(known) => known,
            None => {
                learnt = self.memo.learn(call.question, question(), &Vec::from_iter(arguments));
                &learnt
            }
        };
        self.call_steps += u64::from(cost.steps) + u64::from(cost.members);
        self.bulk += u64::from(cost.members / MEMBERS_PER_WORK);
        if self.call_steps > self.memo.steps.saturating_mul(CALL_ALLOWANCE) {
            return Err(Ending::OutOfSteps);
        }
        match reply {
            Reply::Value(word) => Ok(*word),
            Reply::Offers(words, cut) => {
                if let (true, Subject::Offers(choice)) = (cut, &question().subject)
                    && !self.cut.contains(&choice.names[0])
                {
                    self.cut.push(choice.names[0]);
                }
                // A loop mostly has the offers that it had last time, and counting references is slow.
                if !Arc::ptr_eq(&self.offers[number], words) {
                    self.offers[number] = Arc::clone(words);
                }
                Ok(0)
            }
            Reply::Undefined => Err(Ending::Undefined),
            Reply::Unusual => Err(Ending::GaveUp),
        }
    }
}
