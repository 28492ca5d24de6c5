//! The limits that free text, such as a title or an error message, puts a number on.

use std::sync::LazyLock;

use super::classes::{Class, fixed_phrases};
use super::{Comparison, Number, numbers_in};
use crate::english::Measure;

/// Where a limit divides the numbers. Which side is the allowed one, only examples can tell.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Divide {
    /// Between the number and the next larger: `more than 5`, `at most 5`.
    Above,
    /// Between the number and the next smaller: `under 5`, `5 or more`.
    Below,
    /// Between its multiples and the rest.
    Multiples,
}

const DIVIDES: [(Comparison, Divide); 4] = [
    (Comparison::More, Divide::Above),
    (Comparison::AtMost, Divide::Above),
    (Comparison::Less, Divide::Below),
    (Comparison::AtLeast, Divide::Below),
];
/// What titles and messages say before a limit, besides the comparisons of steps.
const LEADS: [(Divide, &str); 3] = [
    (
        Divide::Above,
        "over|after|later than|older than|longer than|exceed|exceeds|exceeding|beyond|up to|limited to|capped at|limit of|limit is|maximum\
        |maximum of|maximum is",
    ),
    (
        Divide::Below,
        "under|before|earlier than|between|younger than|shorter than|minimum|minimum of|minimum is",
    ),
    (Divide::Multiples, "multiple of|multiples of|steps of|divisible by"),
];
const TRAILS: [(Divide, &str); 2] =
    [(Divide::Above, "limit|maximum|cap"), (Divide::Below, "minimum")];
const SIGNS_BEFORE: [char; 3] = ['$', '£', '€'];

type Phrases = Vec<(Divide, &'static str)>;

static BEFORE: LazyLock<Phrases> = LazyLock::new(|| phrases(Class::Comparison, &LEADS));
static AFTER: LazyLock<Phrases> = LazyLock::new(|| phrases(Class::Postfix, &TRAILS));

pub fn limits_in(text: &str) -> impl Iterator<Item = (Divide, Number)> {
    let mut is_in_range = false;
    numbers_in(text).filter_map(move |mut number| {
        let (before, after) = (&text[..number.range.start], &text[number.range.end..]);
        let lead = before.trim_end_matches(SIGNS_BEFORE).trim_end();
        // The words after a number may start with its unit: `5 seats or more`, `$500 daily limit`.
        let rests = after.match_indices(' ').take(2).map(|(at, _)| &after[at + 1..]);
        let ends_range = std::mem::replace(&mut is_in_range, ends_in(lead, "between"));
        let divide = (ends_range && ends_in(lead, "and"))
            .then_some(Divide::Above)
            .or_else(|| Some(BEFORE.iter().find(|(_, phrase)| ends_in(lead, phrase))?.0))
            .or_else(|| rests.clone().find_map(followed_by))?;
        let sign = Some(before[lead.len()..].trim_start()).filter(|sign| !sign.is_empty());
        let unit = sign.or_else(|| rests.clone().next()?.split([' ', ',', '.']).next());
        number.measure = number.measure.or_else(|| Measure::spelled(&unit?.to_lowercase()));
        Some((divide, number))
    })
}

fn ends_in(text: &str, phrase: &str) -> bool {
    let parts = text.len().checked_sub(phrase.len()).and_then(|at| text.split_at_checked(at));
    parts.is_some_and(|(rest, end)| {
        !rest.ends_with(char::is_alphabetic) && end.eq_ignore_ascii_case(phrase)
    })
}

fn followed_by(text: &str) -> Option<Divide> {
    AFTER.iter().find_map(|(divide, phrase)| {
        let (start, rest) = text.split_at_checked(phrase.len())?;
        (start.eq_ignore_ascii_case(phrase) && !rest.starts_with(char::is_alphabetic))
            .then_some(*divide)
    })
}

/// The grammar's comparisons of one class, and then some more.
fn phrases(class: fn(Comparison) -> Class, more: &[(Divide, &'static str)]) -> Phrases {
    let fixed = DIVIDES.iter().flat_map(|&(comparison, divide)| {
        let own = fixed_phrases().filter(move |(own, _)| *own == class(comparison));
        own.map(move |(_, phrase)| (divide, phrase))
    });
    let more = more.iter().flat_map(|&(divide, list)| list.split('|').map(move |it| (divide, it)));
    fixed.chain(more).collect()
}

#[cfg(test)]
mod tests {
    use super::Divide::{Above, Below, Multiples};

    #[test]
    fn a_number_is_a_limit_only_beside_words_that_say_so() {
        let read = |text| {
            let limits = super::limits_in(text).map(|(divide, number)| {
                (divide, number.digits, number.measure.map_or("", |measure| measure.name))
            });
            limits.collect::<Vec<_>>()
        };
        assert_eq!(read("Speeds above 120 km/h are refused"), [(Above, 120, "km/h")]);
        assert_eq!(read("Transfers are limited to $1,000."), [(Above, 1000, "$")]);
        assert_eq!(read("Under 18, or 5 seats or more"), [(Below, 18, ""), (Below, 5, "")]);
        assert_eq!(read("Less than or equal to 7"), [(Above, 7, "")]);
        assert_eq!(read("Past the £500 daily limit"), [(Above, 500, "£")]);
        assert_eq!(read("Between 5 and 200 and 7"), [(Below, 5, ""), (Above, 200, "")]);
        assert_eq!(read("Not a multiple of 20"), [(Multiples, 20, "")]);
        assert_eq!(read("Case 3: handover 12 moves 4 trains"), []);
    }
}
