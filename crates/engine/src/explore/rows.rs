//! The solutions of one operation in one state.

use super::OperationCounts;
use super::codec::Word;

/// Each row holds the words of the inputs and outputs, the packed state after, and the case.
#[derive(Default)]
pub(super) struct Rows {
    pub cells: Vec<u64>,
    inputs: usize,
    parameters: usize,
    width: usize,
    order: Vec<usize>,
}

pub(super) struct Row<'r> {
    parameters: &'r [u64],
    pub after: &'r [u64],
    pub case: usize,
}

impl Rows {
    pub fn reset(&mut self, inputs: usize, outputs: usize, state_width: usize) {
        self.cells.clear();
        self.inputs = inputs;
        self.parameters = inputs + outputs;
        self.width = self.parameters + state_width + 1;
    }

    /// Gives the row's state, for the caller to change.
    #[inline]
    pub fn push(
        &mut self,
        parameters: impl Iterator<Item = Word>,
        state: &[u64],
        case: usize,
    ) -> &mut [u64] {
        self.cells.extend(parameters.map(Word::cast_unsigned));
        let start = self.cells.len();
        self.cells.extend(state.iter().copied());
        self.cells.push(case as u64);
        &mut self.cells[start..]
    }

    /// In the order found, repeats included.
    pub fn iter(&self) -> impl Iterator<Item = Row<'_>> {
        self.cells.chunks_exact(self.width).map(|row| Row {
            parameters: &row[..self.parameters],
            after: &row[self.parameters..self.width - 1],
            case: row[self.width - 1] as usize,
        })
    }

    /// Counts each case's distinct rows. Gives the number of transitions, and whether two of them
    /// have the same inputs.
    pub fn tally(&mut self, counts: &mut OperationCounts) -> (u64, bool) {
        let row = |start: usize| &self.cells[start..start + self.width];
        self.order.clear();
        self.order.extend((0..self.cells.len()).step_by(self.width));
        self.order.sort_unstable_by(|a, b| row(*a).cmp(row(*b)));
        let (mut transitions, mut is_open) = (0, false);
        let mut previous: Option<&[u64]> = None;
        for row in self.order.iter().map(|start| row(*start)) {
            let shared =
                previous.map(|other| row.iter().zip(other).take_while(|(a, b)| a == b).count());
            let is_new = shared.is_none_or(|shared| shared < self.width - 1);
            transitions += u64::from(is_new);
            is_open |= is_new && shared >= Some(self.inputs);
            counts.cases[row[self.width - 1] as usize] += u64::from(shared != Some(self.width));
            previous = Some(row);
        }
        (transitions, is_open)
    }
}

impl Row<'_> {
    /// The inputs, then the outputs.
    pub fn parameters(&self) -> impl Iterator<Item = Word> {
        self.parameters.iter().map(|cell| cell.cast_signed())
    }
}
