use std::sync::LazyLock;

use rustc_hash::FxHashMap;

/// A unit of measurement.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Measure {
    /// The one name that all its spellings share.
    pub name: &'static str,
    /// Its length, if it is a unit of time.
    pub milliseconds: Option<i64>,
    pub is_money: bool,
}

const TIME: [(&str, &str, i64); 6] = [
    ("millisecond", "millisecond milliseconds ms", 1),
    ("second", "second seconds sec secs s", 1_000),
    ("minute", "minute minutes min mins", 60_000),
    ("hour", "hour hours hr hrs h", 3_600_000),
    ("day", "day days", 86_400_000),
    ("week", "week weeks", 604_800_000),
];

const MONEY: [(&str, &str); 11] = [
    ("$", "$ dollar dollars usd bucks"),
    ("EUR", "€ euro euros eur"),
    ("£", "£ pound pounds gbp"),
    ("¥", "¥ yen jpy"),
    ("₹", "₹ rupee rupees inr"),
    ("CHF", "chf franc francs"),
    ("CAD", "cad"),
    ("AUD", "aud"),
    ("NZD", "nzd"),
    ("cent", "¢ cent cents"),
    ("penny", "penny pence"),
];

const OTHER: [(&str, &str); 22] = [
    ("month", "month months"),
    ("year", "year years"),
    ("%", "% percent"),
    ("degree", "° degree degrees"),
    ("°C", "°c celsius"),
    ("°F", "°f fahrenheit"),
    ("mg", "mg milligram milligrams"),
    ("g", "g gram grams"),
    ("kg", "kg kilo kilos kilogram kilograms"),
    ("lb", "lb lbs"),
    ("ml", "ml millilitre millilitres milliliter milliliters"),
    ("litre", "l litre litres liter liters"),
    ("gallon", "gallon gallons"),
    ("mm", "mm millimetre millimetres millimeter millimeters"),
    ("cm", "cm centimetre centimetres centimeter centimeters"),
    ("metre", "m metre metres meter meters"),
    ("km", "km kilometre kilometres kilometer kilometers"),
    ("km/h", "km/h kph kmh"),
    ("mph", "mph"),
    ("ml/h", "ml/h"),
    ("MB", "mb megabytes"),
    ("GB", "gb gigabytes"),
];

/// Units of one kind, each with its size in the smallest.
const METRIC: [&[(&str, i64)]; 3] = [
    &[("mg", 1), ("g", 1_000), ("kg", 1_000_000)],
    &[("ml", 1), ("litre", 1_000)],
    &[("mm", 1), ("cm", 10), ("metre", 1_000), ("km", 1_000_000)],
];

static BY_SPELLING: LazyLock<FxHashMap<&str, Measure>> = LazyLock::new(|| {
    let time = TIME.iter().map(|&(name, words, length)| (name, words, Some(length), false));
    let money = MONEY.iter().map(|&(name, words)| (name, words, None, true));
    let other = OTHER.iter().map(|&(name, words)| (name, words, None, false));
    let units = time.chain(money).chain(other);
    units
        .flat_map(|(name, words, milliseconds, is_money)| {
            words.split(' ').map(move |word| (word, Measure { name, milliseconds, is_money }))
        })
        .collect()
});

impl Measure {
    /// The unit that a lower-case word or a sign spells.
    pub fn spelled(word: &str) -> Option<Measure> {
        BY_SPELLING.get(word).copied()
    }

    /// The sizes of two units in a common one, if they measure the same thing.
    pub fn sizes(self, other: Measure) -> Option<(i64, i64)> {
        let metric = METRIC.iter().find_map(|kind| {
            let size = |unit: Measure| Some(kind.iter().find(|(name, _)| *name == unit.name)?.1);
            size(self).zip(size(other))
        });
        metric.or(self.milliseconds.zip(other.milliseconds))
    }

    pub fn is_percent(self) -> bool {
        self.name == "%"
    }
}
