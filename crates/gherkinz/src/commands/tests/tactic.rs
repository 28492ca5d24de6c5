//! Reads a `--tactic`.

use std::str::FromStr;

use gherkinz_analysis::derive::{Added, Tactic, Text};
use itertools::Itertools;

use crate::input::Parsed;

const TACTICS: [Tactic; 6] = [
    Tactic::Standard,
    Tactic::Boundary,
    Tactic::Ranges,
    Tactic::FreeType,
    Tactic::Extension,
    Tactic::Dnf,
];

#[derive(Clone)]
pub struct TacticArg {
    tactic: Tactic,
    subject: String,
    points: Vec<i64>,
}

impl FromStr for TacticArg {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let named = text.split_once(':').and_then(|(name, subject)| {
            let is_named = |it: &Tactic| {
                [it.name(), it.code()].iter().any(|it| it.eq_ignore_ascii_case(name.trim()))
            };
            Some((TACTICS.into_iter().find(is_named)?, subject))
        });
        let (tactic, mut subject) = named.ok_or_else(|| {
            let names = TACTICS.map(Tactic::name).join(", ");
            format!("write one of {names}, then a colon and a Z expression, as in free-type:kind")
        })?;
        let mut points = Vec::new();
        if tactic == Tactic::Ranges {
            let numbers =
                |list: &str| list.split(',').map(|it| it.trim().parse()).try_collect().ok();
            let parts = subject
                .rsplit_once(':')
                .and_then(|(subject, list)| Some((subject, numbers(list)?)));
            (subject, points) =
                parts.ok_or("end with a colon and whole numbers, as in ranges:amount?:10,100")?;
        }
        Ok(Self { tactic, subject: subject.trim().to_owned(), points })
    }
}

impl TacticArg {
    pub fn added(&self, parsed: &mut Parsed) -> Added {
        let span = parsed.add_text("--tactic", &self.subject);
        let subject = Text { text: self.subject.clone(), span };
        Added { tactic: self.tactic, subject, points: self.points.clone() }
    }
}
