//! Drafts a Z specification from bound scenarios: cases, effects, guards and bounds.
//!
//! Reads no English, and prints no document.

mod alike;
mod behaviour;
mod budget;
mod case;
mod chain;
mod confirm;
mod conflict;
mod context;
mod cost;
mod doubt;
mod effect;
mod evidence;
mod guard;
mod learn;
mod place;
mod result;
mod schema;
mod setting;
mod strict;

pub use doubt::{Doubt, DoubtKind, doubts};
pub use result::*;
pub use strict::strict_errors;

use gherkinz_bind::Model;
use gherkinz_diagnostic::Diagnostic;
use gherkinz_z::elaborate;
use rayon::prelude::*;

use setting::Setting;

/// Drafts the specification, type checks it, and replays every scenario on it.
pub fn draft(model: &Model) -> Result<Draft, Vec<Diagnostic>> {
    let setting = Setting::new(model).map_err(|error| vec![error])?;
    let (observations, mut errors) = chain::observe(&setting);
    let lesson = learn::learn(&setting, observations);
    errors.extend(lesson.errors);
    if !errors.is_empty() {
        errors.sort_by_key(Diagnostic::span);
        return Err(errors);
    }
    let schema::Builder { specification, sections, origins, notes, .. } =
        schema::build(&setting, &lesson.operations);
    let schema::Notes { mut assumptions, warnings } = notes;
    confirm::can_be_read_again(&origins)?;
    let machine = elaborate(&specification)?;
    assumptions.extend(confirm::confirm(&setting, &lesson.operations, &machine)?);
    // Freeing the evidence of a large model takes as long as some phases do.
    lesson.operations.into_par_iter().for_each(drop);
    Ok(Draft {
        specification,
        sections,
        machine,
        bounds: setting.world.bounds.clone(),
        origins,
        assumptions,
        warnings,
    })
}
