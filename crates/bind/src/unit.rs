//! Whole numbers in Z, and the figures and units in which people write them.

use gherkinz_scenario::english::{Measure, plural};
use gherkinz_scenario::sentence::{Item, Number, literal};
use gherkinz_z::Name;

const SIGNS_BEFORE: [&str; 4] = ["$", "£", "¥", "₹"];
/// Units that are symbols, and so have no plural.
const SYMBOLS: [&str; 12] = ["mg", "g", "kg", "lb", "ml", "mm", "cm", "km", "mph", "ms", "s", "h"];

/// What a number counts. In Z it is the written value times ten to the power `decimals`.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Unit {
    /// `$`, `EUR`, `second`, `%`; `None` for a bare number.
    pub name: Option<String>,
    pub decimals: u32,
}

impl Unit {
    /// That of a plain whole number.
    pub const BARE: &Unit = &Unit { name: None, decimals: 0 };

    pub fn is_bare(&self) -> bool {
        self == Self::BARE
    }

    /// A scaled number as the team writes it, with all its decimals and its unit: `$12.50`.
    pub fn show(&self, value: i64) -> String {
        let figures = self.figures(value);
        let is_word = |name: &str| name.chars().all(|c| c.is_ascii_lowercase());
        match self.name.as_deref() {
            None => figures,
            Some(sign) if SIGNS_BEFORE.contains(&sign) => match figures.strip_prefix('-') {
                Some(size) => format!("-{sign}{size}"),
                None => format!("{sign}{figures}"),
            },
            Some("%") => format!("{figures}%"),
            Some(name) if is_word(name) && !SYMBOLS.contains(&name) && figures != "1" => {
                format!("{figures} {}", plural(name))
            }
            Some(name) => format!("{figures} {name}"),
        }
    }

    /// The scaled number for a text such as `12.5` or `$12.50`; `None` if it is in another unit, or
    /// too fine for this one.
    pub fn read(&self, text: &str) -> Option<i64> {
        if let (0, Ok(whole)) = (self.decimals, text.parse()) {
            return Some(whole);
        }
        let Item::Number(number) = literal(text) else { return None };
        self.count(&number)
    }

    /// As [`Self::read`], for a number that has been read already.
    pub fn count(&self, number: &Number) -> Option<i64> {
        if number.measure.is_some_and(|measure| Some(measure.name) != self.name.as_deref()) {
            return None;
        }
        number.scaled(None, self.decimals)
    }

    /// How many of their largest common step make one of each unit, if they measure the same thing.
    pub fn common_steps(&self, other: &Unit) -> Option<[i64; 2]> {
        let measure = |unit: &Unit| Measure::spelled(unit.name.as_deref()?);
        let (mine, theirs) = match measure(self).zip(measure(other)) {
            _ if self.name == other.name || self.name.is_none() || other.name.is_none() => (1, 1),
            measures => measures.and_then(|(mine, theirs)| mine.sizes(theirs))?,
        };
        let shifted = |size: i64, by: &Unit| size.checked_mul(10_i64.checked_pow(by.decimals)?);
        let sizes = [shifted(mine, other)?, shifted(theirs, self)?];
        let divisor = num_integer::gcd(sizes[0], sizes[1]);
        Some(sizes.map(|size| size / divisor))
    }

    /// A scaled number with all its decimals, and no unit.
    pub fn figures(&self, value: i64) -> String {
        let decimals = self.decimals as usize;
        let mut figures = format!("{:0width$}", value.unsigned_abs(), width = decimals + 1);
        if decimals > 0 {
            figures.insert(figures.len() - decimals, '.');
        }
        if value < 0 { format!("-{figures}") } else { figures }
    }
}

/// The units that a specification's prose gives, in lines such as `$fee$ is in units of \$0.01.`
pub fn units_named_in(latex: &str) -> Vec<(Name, Unit)> {
    let unit = |line: &str| {
        let (front, size) = line.split_once("$ is in units of ")?;
        let size = size.trim_end().trim_end_matches('.').replace('\\', "");
        let figures = size.trim_matches(|letter: char| !letter.is_ascii_digit());
        let number =
            [literal(&size), literal(figures)].into_iter().find_map(|item| match item {
                Item::Number(number) => Some(number).filter(|number| number.digits == 1),
                Item::Word(_) | Item::Quoted(_) => None,
            })?;
        let name = number.measure.map(|measure| measure.name.to_owned());
        Some((Name::new(front.rsplit('$').next()?), Unit { name, decimals: number.decimals }))
    };
    latex.lines().filter_map(unit).collect()
}
