//! Composition, iteration and closure, which follow pairs from one to the next.
//!
//! Values are numbered, so that following a pair is quick, the work is known before it is done,
//! and no pair is made until all are known to fit.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::relation::{inverse, pairs};
use super::set::Set;
use super::{Evaluator, Halt, MAX_LISTED, MEMBERS_PER_STEP, Outcome};
use crate::Value;

/// Values, each with the numbers of those that it leads to.
#[derive(Default)]
struct Graph {
    numbers: FxHashMap<Value, usize>,
    values: Vec<Value>,
    next: Vec<Vec<usize>>,
}

impl Graph {
    fn number(&mut self, value: &Value) -> usize {
        self.numbers.get(value).copied().unwrap_or_else(|| {
            self.numbers.insert(value.clone(), self.values.len());
            self.values.push(value.clone());
            self.next.push(Vec::new());
            self.values.len() - 1
        })
    }

    fn of(relation: &[Value]) -> Graph {
        let mut graph = Graph::default();
        for (left, right) in pairs(relation) {
            let (left, right) = (graph.number(left), graph.number(right));
            graph.next[left].push(right);
        }
        graph
    }
}

impl Evaluator<'_> {
    /// Follows each pair of `first` with the images of its right side.
    pub(super) fn join(&mut self, first: &[Value], second: &Set) -> Outcome<Arc<[Value]>> {
        self.handle(first.len())?;
        let (mut graph, mut size) = (Graph::of(first), 0);
        let mut onward: Vec<Option<Vec<usize>>> = vec![None; graph.values.len()];
        let mut work = 0;
        for start in 0..onward.len() {
            for at in 0..graph.next[start].len() {
                let middle = graph.next[start][at];
                if onward[middle].is_none() {
                    let images = self.images(second, &graph.values[middle])?;
                    size += images.len();
                    if size > MAX_LISTED {
                        return Err(Halt::TOO_LARGE);
                    }
                    onward[middle] = Some(images.iter().map(|end| graph.number(end)).collect());
                }
                work += onward[middle].as_ref().map_or(0, Vec::len);
            }
            self.foresee((work / MEMBERS_PER_STEP) as u64)?;
        }
        self.follow(&graph, false, |middle| onward[middle].as_deref().unwrap_or_default())
    }

    /// `times` is not zero. A negative number iterates the inverse.
    pub(super) fn iterate(&mut self, relation: &[Value], times: i64) -> Outcome<Arc<[Value]>> {
        let step = if times < 0 { inverse(relation) } else { relation.into() };
        let times = times.unsigned_abs();
        (0..times.ilog2()).rev().try_fold(step.clone(), |power, bit| {
            let squared = self.join(&power, &Set::Listed(power.clone()))?;
            if times >> bit & 1 == 1 {
                self.join(&squared, &Set::Listed(step.clone()))
            } else {
                Ok(squared)
            }
        })
    }

    pub(super) fn closure(&mut self, relation: &[Value]) -> Outcome<Arc<[Value]>> {
        self.handle(relation.len())?;
        let graph = Graph::of(relation);
        let two_steps: usize = graph.next.iter().flatten().map(|&at| graph.next[at].len()).sum();
        self.foresee((two_steps / MEMBERS_PER_STEP) as u64)?;
        self.follow(&graph, true, |middle| &graph.next[middle])
    }

    /// Pairs each value with where `onward` leads from its successors. With `closes`, it is also
    /// paired with those successors, and `onward` is followed any number of times.
    fn follow<'g>(
        &mut self,
        graph: &'g Graph,
        closes: bool,
        onward: impl Fn(usize) -> &'g [usize],
    ) -> Outcome<Arc<[Value]>> {
        let Graph { values, next, .. } = graph;
        let (mut found, mut last_reached_from) = (Vec::new(), vec![usize::MAX; values.len()]);
        for (start, successors) in next.iter().enumerate() {
            let mut waiting = if closes { vec![start] } else { successors.clone() };
            let mut followed = 0;
            while let Some(middle) = waiting.pop() {
                followed += onward(middle).len();
                for &end in onward(middle) {
                    if std::mem::replace(&mut last_reached_from[end], start) != start {
                        found.push((&values[start], &values[end]));
                        waiting.extend(closes.then_some(end));
                    }
                }
            }
            self.handle(followed)?;
            if found.len() > MAX_LISTED {
                return Err(Halt::TOO_LARGE);
            }
        }
        self.handle(found.len())?;
        found.sort_unstable();
        Ok(found.into_iter().map(|(start, end)| Value::pair(start.clone(), end.clone())).collect())
    }
}
