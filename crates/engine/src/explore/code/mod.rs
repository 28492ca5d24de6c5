//! Plans and predicates compiled for a register machine that works on words.
//!
//! Numbers, atoms and small sets have instructions of their own. Anything else is a call to the
//! reference evaluator, whose result is remembered. Whatever is unusual, such as an overflow, makes
//! the machine give up, and its caller asks the reference evaluator instead.

mod assembler;
mod memo;
mod plans;
mod processor;

mod terms;

use gherkinz_z::{Name, Term};

pub(super) use assembler::Assembler;
pub(super) use processor::{Ending, Processor};

use super::codec::{Encoding, Word};
use super::layout::Field;
use crate::enumerate::plan::Choice;

pub(super) type Register = u16;

/// A place in the code.
pub(super) type Label = u32;

/// All that was compiled for one world.
#[derive(Default)]
pub(super) struct Code {
    instructions: Vec<Instruction>,
    /// Registers that are set once, before any code runs.
    constants: Vec<(Register, Word)>,
    questions: Vec<Question>,
    calls: Vec<Call>,
    solutions: Vec<Solution>,
}

#[derive(Debug, Clone, Copy)]
struct Instruction {
    opcode: Opcode,
    a: Register,
    b: Register,
    c: Register,
    /// Where to go if a test fails, a loop ends, or a term is undefined.
    otherwise: Label,
}

/// Operators put `b op c` in `a`. Tests compare `a` with `b`.
#[rustfmt::skip]
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Opcode {
    Move, Add, Subtract, Multiply, Divide, Remainder, Smaller, Larger,
    Union, Intersection, Difference, Singleton, Count,
    Equal, Unequal, Less, AtMost, Member, NonMember,
    Jump,
    /// Puts `otherwise` in `a`, for a later `Resume` on it.
    Remember, Resume,
    /// Puts the first number from `b` to `c` in `a`, and skips the `NextNumber` that follows.
    FirstNumber, NextNumber,
    /// Moves a member from the set `b` to `a`.
    NextMember,
    /// Puts the result of call number `b` in `a`.
    Evaluate,
    /// Loads the values that call number `b` offers, and counts through them in `a`.
    LoadOffers, NextOffer,
    /// Reports solution number `a`.
    Report,
    Finish, Reject, Undefined,
}

/// Something to ask the reference evaluator.
struct Question {
    subject: Subject,
    arguments: Vec<(Name, Encoding)>,
    /// Those of the term's value, or of the names that the choice binds.
    results: Vec<Encoding>,
}

enum Subject {
    Value(Term),
    Offers(Choice),
}

struct Call {
    question: usize,
    arguments: Vec<Register>,
    /// Where an offer goes.
    results: Vec<Register>,
}

/// Where the values of a transition are, when it is reported.
pub(super) struct Solution {
    /// The inputs, then the outputs.
    pub parameters: Vec<Register>,
    /// The state variables that are not plain copies of themselves.
    pub changes: Vec<(Field, Register)>,
}
