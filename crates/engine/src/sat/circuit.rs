//! Boolean circuits in which constants fold and equal gates are shared.

use std::ops::Not;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// The most gates and comparisons that one query may take to encode.
const MAX_WORK: usize = 6_000_000;

/// The query is too large to encode, or needs a set that cannot be listed.
#[derive(Debug, Clone, Copy)]
pub struct TooLarge;

pub type Encoded<T> = Result<T, TooLarge>;

/// A gate's output or its negation.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Bit(u32);

impl Bit {
    pub const FALSE: Bit = Bit(0);
    pub const TRUE: Bit = Bit(1);

    pub fn gate(self) -> usize {
        (self.0 >> 1) as usize
    }

    pub fn is_negated(self) -> bool {
        self.0 & 1 == 1
    }

    pub fn negated_if(self, negate: bool) -> Bit {
        Bit(self.0 ^ u32::from(negate))
    }

    fn plain(self) -> Bit {
        Bit(self.0 & !1)
    }
}

impl From<bool> for Bit {
    fn from(value: bool) -> Bit {
        Bit(value.into())
    }
}

impl Not for Bit {
    type Output = Bit;

    fn not(self) -> Bit {
        self.negated_if(true)
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Gate {
    False,
    Input,
    And(SmallVec<Bit, 4>),
    Xor([Bit; 2]),
    /// The condition, then the two branches.
    If([Bit; 3]),
    Majority([Bit; 3]),
}

impl Gate {
    pub fn operands(&self) -> &[Bit] {
        match self {
            Gate::False | Gate::Input => &[],
            Gate::And(bits) => bits,
            Gate::Xor(bits) => bits,
            Gate::If(bits) | Gate::Majority(bits) => bits,
        }
    }
}

/// Each gate comes after its operands.
pub struct Circuit {
    gates: Vec<Gate>,
    shared: FxHashMap<Gate, Bit>,
    work: usize,
}

/// The value of every gate.
pub struct Model(Vec<bool>);

impl Model {
    pub fn holds(&self, bit: Bit) -> bool {
        self.0[bit.gate()] != bit.is_negated()
    }
}

impl Circuit {
    pub fn new() -> Self {
        Self { gates: vec![Gate::False], shared: FxHashMap::default(), work: 0 }
    }

    pub fn gates(&self) -> &[Gate] {
        &self.gates
    }

    /// Charges for work about to be done.
    pub fn spend(&mut self, work: usize) -> Encoded<()> {
        self.work = self.work.saturating_add(work);
        self.foresee(0)
    }

    /// Fails now if work that is sure to come would fail later.
    pub fn foresee(&self, work: usize) -> Encoded<()> {
        if self.work.saturating_add(work) > MAX_WORK { Err(TooLarge) } else { Ok(()) }
    }

    /// The work so far.
    pub fn work(&self) -> usize {
        self.work
    }

    pub fn input(&mut self) -> Bit {
        self.push(Gate::Input)
    }

    pub fn all(&mut self, bits: impl IntoIterator<Item = Bit>) -> Bit {
        let mut bits: SmallVec<Bit, 4> = bits.into_iter().filter(|b| *b != Bit::TRUE).collect();
        bits.sort_unstable();
        bits.dedup();
        match bits[..] {
            [] => Bit::TRUE,
            [Bit::FALSE, ..] => Bit::FALSE,
            [only] => only,
            _ if bits.windows(2).any(|pair| pair[0] == !pair[1]) => Bit::FALSE,
            _ => self.share(Gate::And(bits)),
        }
    }

    pub fn any(&mut self, bits: impl IntoIterator<Item = Bit>) -> Bit {
        !self.all(bits.into_iter().map(Bit::not))
    }

    pub fn and(&mut self, a: Bit, b: Bit) -> Bit {
        match (a, b) {
            (Bit::FALSE, _) | (_, Bit::FALSE) => Bit::FALSE,
            (Bit::TRUE, other) | (other, Bit::TRUE) => other,
            _ => self.all([a, b]),
        }
    }

    pub fn or(&mut self, a: Bit, b: Bit) -> Bit {
        !self.and(!a, !b)
    }

    pub fn implies(&mut self, a: Bit, b: Bit) -> Bit {
        self.or(!a, b)
    }

    pub fn xor(&mut self, a: Bit, b: Bit) -> Bit {
        let (low, high) = (a.plain().min(b.plain()), a.plain().max(b.plain()));
        let plain = match low {
            _ if low == high => Bit::FALSE,
            Bit::FALSE => high,
            _ => self.share(Gate::Xor([low, high])),
        };
        plain.negated_if(a.is_negated() != b.is_negated())
    }

    pub fn branch(&mut self, condition: Bit, then: Bit, otherwise: Bit) -> Bit {
        match (condition, then, otherwise) {
            _ if condition.is_negated() => self.branch(!condition, otherwise, then),
            (Bit::FALSE, ..) => otherwise,
            _ if then == otherwise => then,
            (_, Bit::TRUE, _) => self.or(condition, otherwise),
            (_, Bit::FALSE, _) => self.and(!condition, otherwise),
            (_, _, Bit::TRUE) => self.or(!condition, then),
            (_, _, Bit::FALSE) => self.and(condition, then),
            _ => self.share(Gate::If([condition, then, otherwise])),
        }
    }

    pub fn majority(&mut self, mut bits: [Bit; 3]) -> Bit {
        bits.sort_unstable();
        match bits {
            [Bit::FALSE, b, c] => self.and(b, c),
            [Bit::TRUE, b, c] => self.or(b, c),
            [a, b, c] if a == b || b == c => b,
            [a, b, c] if a == !b => c,
            [a, b, c] if b == !c => a,
            [a, ..] if a.is_negated() => !self.share(Gate::Majority(bits.map(Bit::not))),
            _ => self.share(Gate::Majority(bits)),
        }
    }

    /// Whether `count` or more of the bits hold. Counts in unary, which solvers reason about best.
    pub fn at_least(&mut self, bits: &[Bit], count: i128) -> Bit {
        let Ok(count @ 1..) = usize::try_from(count) else { return Bit::from(count <= 0) };
        let Some(spare) = bits.len().checked_sub(count) else { return Bit::FALSE };
        if spare + 1 < count {
            let missing: Vec<Bit> = bits.iter().map(|bit| !*bit).collect();
            return !self.tally(&missing, spare + 1)[spare];
        }
        self.tally(bits, count)[count - 1]
    }

    /// For each `n` below `cap` and the number of bits, whether more than `n` of them hold.
    fn tally(&mut self, bits: &[Bit], cap: usize) -> Vec<Bit> {
        if cap == 1 || bits.len() == 1 {
            return vec![self.any(bits.iter().copied())];
        }
        let (left, right) = bits.split_at(bits.len() / 2);
        let [left, right] =
            [left, right].map(|half| [vec![Bit::TRUE], self.tally(half, cap)].concat());
        (1..=cap.min(bits.len()))
            .map(|total| {
                let splits: Vec<Bit> = (0..=total)
                    .filter_map(|at| Some(self.and(*left.get(at)?, *right.get(total - at)?)))
                    .collect();
                self.any(splits)
            })
            .collect()
    }

    /// Works out every gate from the inputs, which are asked for by gate number.
    pub fn simulate(&self, input: impl Fn(usize) -> bool) -> Model {
        let mut model = Model(Vec::with_capacity(self.gates.len()));
        for (at, gate) in self.gates.iter().enumerate() {
            let holds = |bit: &Bit| model.holds(*bit);
            let value = match gate {
                Gate::False => false,
                Gate::Input => input(at),
                Gate::And(bits) => bits.iter().all(holds),
                Gate::Xor([a, b]) => holds(a) != holds(b),
                Gate::If([condition, a, b]) => holds(if holds(condition) { a } else { b }),
                Gate::Majority(bits) => bits.iter().filter(|bit| holds(bit)).count() >= 2,
            };
            model.0.push(value);
        }
        model
    }

    fn share(&mut self, gate: Gate) -> Bit {
        if let Some(bit) = self.shared.get(&gate) {
            return *bit;
        }
        let bit = self.push(gate.clone());
        self.shared.insert(gate, bit);
        bit
    }

    fn push(&mut self, gate: Gate) -> Bit {
        self.work += 1 + gate.operands().len();
        self.gates.push(gate);
        Bit((self.gates.len() as u32 - 1) << 1)
    }
}
