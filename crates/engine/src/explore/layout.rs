//! Packs the words of a state into as few bits as its variables need.

use gherkinz_z::Machine;
use itertools::Itertools;

use super::codec::{Encoding, Word};
use crate::enumerate::limits_of;
use crate::enumerate::plan::Limits;
use crate::evaluate::Evaluator;
use crate::{Binding, MAX_EVALUATION_STEPS, World};

pub(super) struct Layout {
    /// One for each state variable.
    pub fields: Vec<Field>,
    /// The 64-bit parts in a packed state.
    pub width: usize,
    /// The bits used in the last of them.
    pub last_bits: u32,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Field {
    part: usize,
    shift: u32,
    mask: u64,
    /// The word that is stored as zero.
    least: Word,
}

impl Layout {
    pub fn new(machine: &Machine, world: &World) -> Self {
        let limits = limits_of(&machine.state.variables, &machine.state.terms().collect_vec());
        let mut layout = Layout { fields: Vec::new(), width: 1, last_bits: 0 };
        for (variable, limits) in machine.state.variables.iter().zip(&limits) {
            let encoding = Encoding::of(&variable.ty, world);
            let range = (encoding == Encoding::Number).then(|| range_of(limits, world));
            let (least, bits) = match range.flatten() {
                Some((low, high)) => (low, high.abs_diff(low).bit_width()),
                None => (0, encoding.bits()),
            };
            let bits = bits.max(1);
            if layout.last_bits + bits > u64::BITS {
                layout.width += 1;
                layout.last_bits = 0;
            }
            let (part, shift) = (layout.width - 1, layout.last_bits);
            layout.fields.push(Field { part, shift, mask: u64::MAX >> (u64::BITS - bits), least });
            layout.last_bits += bits;
        }
        layout
    }

    pub fn pack(&self, words: impl IntoIterator<Item = Word>) -> Vec<u64> {
        let mut packed = vec![0; self.width];
        self.fields.iter().zip(words).for_each(|(field, word)| field.write(&mut packed, word));
        packed
    }

    pub fn unpack(&self, packed: &[u64]) -> impl Iterator<Item = Word> {
        self.fields.iter().map(|field| {
            (packed[field.part] >> field.shift & field.mask).cast_signed().wrapping_add(field.least)
        })
    }
}

impl Field {
    #[inline]
    pub fn write(&self, packed: &mut [u64], word: Word) {
        packed[self.part] = self.written(packed[self.part], word);
    }

    /// The field's part of a packed state, with this word in the field.
    #[inline]
    pub fn written(&self, part: u64, word: Word) -> u64 {
        part & !(self.mask << self.shift)
            | word.wrapping_sub(self.least).cast_unsigned() << self.shift
    }
}

fn range_of(limits: &Limits, world: &World) -> Option<(i64, i64)> {
    let nothing = Binding::default();
    let (low, high) = Evaluator::new(world, &nothing, MAX_EVALUATION_STEPS).ends(limits).ok()??;
    low.zip(high)
}
