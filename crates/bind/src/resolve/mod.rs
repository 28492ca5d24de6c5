//! Sentences to a typed model.
//!
//! Each scenario is parsed (`story`) and read as claims and calls (`read`). The whole model then
//! settles nouns, types, operations and names (`resolved`), and each scenario becomes a script.

mod assemble;
mod background;
mod beginnings;
mod census;
mod claim;
mod classes;
mod facts;
mod folding;
mod inputs;
mod joins;
mod label;
mod lexicon;
mod lower;
mod matching;
mod names;
mod operations;
mod outcome;
mod phrasing;
mod piece;
mod placing;
mod plot;
mod qualifiers;
mod read;
mod resolved;
mod script;
mod sentence;
mod sorts;
mod specification;
mod story;
mod strays;
mod types;
mod typing;
mod units;
mod variables;

use gherkinz_diagnostic::Diagnostic;
use gherkinz_scenario::{Feature, Vocabulary};
use gherkinz_z::{Machine, Name};
use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

pub(crate) use label::Label;
pub(crate) use lexicon::Shape;
pub use names::capitalised;
pub use sentence::read_sentence;

use self::read::Aliases;
use self::resolved::Resolved;
use self::specification::Specification;
use self::story::Story;
use crate::{Bound, FeatureSummary, Unit};

#[derive(Debug, Clone, Copy, Default)]
pub struct Options<'a> {
    /// Binds to this specification's names and types, instead of inferring them.
    pub specification: Option<&'a Machine>,
    /// What the specification's numbers count. Others take their scale from the steps.
    pub units: &'a [(Name, Unit)],
    /// Records how each step was read.
    pub readings: bool,
}

/// Reads the steps of all the features as one model.
pub fn bind(features: &[Feature], vocabulary: &Vocabulary, options: Options<'_>) -> Bound {
    let aliases = Aliases::new(vocabulary);
    let specification =
        options.specification.map(|machine| Specification::new(machine, options.units));
    let mut stories = story::stories(features, vocabulary);
    let mut bound = Bound::default();
    let mut left_out = Vec::new();
    // A scenario with an error must leave no trace in the model, so the rest are read again without
    // it.
    loop {
        let wants_readings = options.readings && left_out.is_empty();
        match pass(&stories, &aliases, specification.as_ref(), wants_readings, &mut bound) {
            Pass::Done => break,
            Pass::Separate(shared) => {
                let numbered = stories.into_iter().enumerate();
                stories = numbered
                    .flat_map(
                        |(at, story)| {
                            if shared.contains(&at) { story.apart() } else { vec![story] }
                        },
                    )
                    .sorted_by_key(|story| story.first().order)
                    .collect();
            }
            Pass::LeaveOut(faulty) => {
                for story in &mut stories {
                    left_out.extend(story.leave_out(&faulty));
                }
                stories.retain(|story| !story.tellings.is_empty());
            }
        }
    }
    // Freeing the stories of a large model takes as long as some passes do.
    stories.into_par_iter().for_each(drop);
    left_out.sort_by_key(|telling| telling.order);
    bound.model.left_out = left_out.into_iter().map(|telling| telling.heading).collect();
    let summary = |feature: &Feature| FeatureSummary {
        file: feature.file,
        title: feature.title.clone(),
        description: feature.description.clone(),
    };
    bound.model.features = features.iter().map(summary).collect();
    let pending =
        features.iter().flat_map(|feature| &feature.scenarios).filter(|one| story::is_pending(one));
    bound.diagnostics.extend(pending.map(|one| {
        Diagnostic::warning("this scenario has no steps, so it says nothing").at(one.span, "")
    }));
    bound.diagnostics =
        bound.diagnostics.into_iter().unique().sorted_by_key(|error| error.span()).collect();
    bound
}

enum Pass {
    Done,
    /// The scenarios of these stories cannot share one reading, as a number is part of a name or a
    /// call is named after its feature.
    Separate(FxHashSet<usize>),
    /// These scenarios have errors.
    LeaveOut(FxHashSet<(usize, usize)>),
}

fn pass(
    stories: &[Story],
    aliases: &Aliases,
    specification: Option<&Specification>,
    wants_readings: bool,
    bound: &mut Bound,
) -> Pass {
    let Some(anywhere) = stories.first().map(|story| story.first().scenario.span) else {
        return Pass::Done;
    };
    let seed = specification.map(Specification::lessons).unwrap_or_default();
    let (mut plots, lexicon) = read::read_all(stories, aliases, &seed);
    let shared: FxHashSet<usize> =
        plots.iter().positions(|plot| !plot.suits_all_tellings()).collect();
    if !shared.is_empty() {
        return Pass::Separate(shared);
    }
    let resolved = match specification {
        Some(specification) => Resolved::adopt(&mut plots, lexicon, specification, anywhere),
        None => Resolved::infer(&mut plots, lexicon),
    };
    let pieces = piece::tell_all(&plots, &resolved, wants_readings);
    if wants_readings {
        let readings = pieces.iter().flat_map(piece::Piece::readings);
        bound.readings = readings
            .unique_by(|reading| {
                (reading.span, reading.heading.row.filter(|_| reading.span > reading.heading.span))
            })
            .collect();
    }
    let faulty: Vec<_> = pieces.iter().filter(|piece| !piece.is_whole()).collect();
    if !faulty.is_empty() {
        bound
            .diagnostics
            .extend(faulty.iter().flat_map(|piece| piece.errors()).map(|(_, error)| error));
        return Pass::LeaveOut(faulty.iter().map(|piece| piece.telling.order).collect());
    }
    bound.model = assemble::assemble(&plots, pieces, &resolved);
    let assumptions =
        resolved.assumptions.iter().cloned().chain(std::mem::take(&mut bound.model.assumptions));
    bound.model.assumptions = assumptions.unique_by(|assumption| assumption.text.clone()).collect();
    Pass::Done
}
