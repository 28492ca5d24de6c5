use std::fmt;

use gherkinz_z::{Binder, Kind, Op, Term};

/// Why a term has no value. `term` is the smallest part at fault.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct EvalError {
    pub fault: Fault,
    pub term: Term,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fault {
    /// Z gives it no value: division by zero, a function outside its domain, `min` of nothing.
    Undefined,
    /// A number left the 64-bit range.
    Overflow,
    /// A set is infinite, or too large to list.
    TooLarge,
    /// A variable has no value.
    Unbound,
}

impl fmt::Display for EvalError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let term = self.term.shown();
        match self.fault {
            Fault::Undefined => write!(f, "`{term}` is undefined: {}", why_undefined(&self.term)),
            Fault::Overflow => write!(f, "`{term}` does not fit in a 64-bit integer"),
            Fault::TooLarge => write!(f, "`{term}` needs a set that is infinite or too large"),
            Fault::Unbound => write!(f, "`{term}` has no value"),
        }
    }
}

impl std::error::Error for EvalError {}

fn why_undefined(term: &Term) -> &'static str {
    match term.kind() {
        Kind::Op(Op::Div | Op::Mod, _) => "it divides by zero",
        Kind::Op(Op::Apply, _) => "the function has no single value for that argument",
        Kind::Op(Op::Min | Op::Max, _) => "the set has no such member",
        Kind::Op(Op::Head | Op::Last | Op::Tail | Op::Front, _) => {
            "it needs a sequence that is not empty"
        }
        Kind::Bind(Binder::Mu, _) => "it does not describe exactly one value",
        _ => "an operand is outside the operator's domain",
    }
}

pub(crate) type Outcome<T = ()> = Result<T, Halt>;

/// Why evaluation or enumeration ended early.
#[derive(Debug)]
pub(crate) enum Halt {
    /// A fault that the nearest enclosing term will take the blame for.
    Fault(Fault),
    Error(EvalError),
    /// The budget ran out.
    Exhausted,
    /// A visitor has seen all that it needs.
    Enough,
}

impl Halt {
    pub const UNDEFINED: Halt = Halt::Fault(Fault::Undefined);
    pub const OVERFLOW: Halt = Halt::Fault(Fault::Overflow);
    pub const TOO_LARGE: Halt = Halt::Fault(Fault::TooLarge);

    /// For an operator that is handed to a function which does not know it.
    pub const UNKNOWN_OPERATOR: Halt = Halt::Fault(Fault::Unbound);

    #[must_use]
    pub fn blaming(self, term: &Term) -> Halt {
        match self {
            Halt::Fault(_) => Halt::Error(self.into_error(term)),
            Halt::Error(_) | Halt::Exhausted | Halt::Enough => self,
        }
    }

    pub fn into_error(self, term: &Term) -> EvalError {
        match self {
            Halt::Error(error) => error,
            Halt::Fault(fault) => EvalError { fault, term: term.clone() },
            Halt::Exhausted | Halt::Enough => {
                EvalError { fault: Fault::TooLarge, term: term.clone() }
            }
        }
    }
}
