//! Numbers in figures, with their signs, decimals and units.

use super::tokens::{quotation, word_length};
use super::{Item, Number, Problem, Word};
use crate::english::Measure;

/// The most figures in a number, so that any number fits in 64 bits.
const MAX_FIGURES: usize = 18;

/// A table cell or a quoted text as one value: a number if it is nothing else, or else text.
pub fn literal(text: &str) -> Item {
    let inner = quotation(text).filter(|(_, length)| *length == text.len()).map(|(inner, _)| inner);
    let value = inner.unwrap_or(text);
    let is_padded = value.starts_with('0') && value[1..].starts_with(|c: char| c.is_ascii_digit());
    if let Some((Ok(number), length)) = number(value, 0, true).filter(|_| !is_padded) {
        let rest = value[length..].trim().to_lowercase();
        let measure = Measure::spelled(&rest).filter(|_| number.measure.is_none());
        if rest.is_empty() || measure.is_some() {
            return Item::Number(Number { measure: number.measure.or(measure), ..number });
        }
    }
    let word = Word { text: value.to_owned(), range: 0..text.len() };
    if inner.is_some() { Item::Quoted(word) } else { Item::Word(word) }
}

/// The numbers in figures that stand alone in a text. Much quicker than parsing it.
pub fn numbers_in(text: &str) -> impl Iterator<Item = Number> {
    let mut at = 0;
    std::iter::from_fn(move || {
        loop {
            let found = text[at..].bytes().position(|byte| byte.is_ascii_digit())?;
            let start = at + found;
            let stands_alone =
                text[..start].strip_suffix(['$', '£', '€']).unwrap_or(&text[..start]);
            at = start + word_length(&text[start..]);
            if let Some((Ok(number), _)) = number(&text[start..], start, false)
                && (stands_alone.is_empty() || stands_alone.ends_with(' '))
            {
                return Some(number);
            }
        }
    })
}

/// The number that starts the text, with its sign and any unit that touches it, and its length.
pub(super) fn number(
    text: &str,
    at: usize,
    signed: bool,
) -> Option<(Result<Number, Problem>, usize)> {
    let minus = |text: &'_ str| text.starts_with(['-', '−']) && signed;
    let skip =
        |text: &str, sign: bool| text.chars().next().filter(|_| sign).map_or(0, char::len_utf8);
    let mut negative = minus(text);
    let mut start = skip(text, negative || signed && text.starts_with('+'));
    let currency = skip(&text[start..], text[start..].starts_with(['$', '£', '€', '¥', '₹']));
    let mut measure =
        (currency > 0).then(|| Measure::spelled(&text[start..][..currency])).flatten();
    start += currency;
    if !negative && minus(&text[start..]) {
        negative = true;
        start += skip(&text[start..], true);
    }
    let unsigned = &text[start..];
    if !unsigned
        .strip_prefix('.')
        .filter(|_| signed)
        .unwrap_or(unsigned)
        .starts_with(|c: char| c.is_ascii_digit())
    {
        return None;
    }
    let word = &unsigned[..word_length(unsigned)];
    let figures =
        &word[..word.bytes().take_while(|byte| matches!(byte, b'0'..=b'9' | b'.' | b',')).count()];
    let (whole, fraction) = around_point(figures)?;
    let end = start + figures.len();
    let sign = skip(&text[end..], text[end..].starts_with(['%', '$', '£', '€', '¢', '°']));
    let suffix = &text[end..]
        [..sign + word_length(&text[end + sign..]) * usize::from(sign > 0 || word != figures)];
    if !suffix.is_empty() {
        let spelling = match suffix {
            "C" | "F" => format!("°{suffix}"),
            "c" => "cent".to_owned(),
            "p" => "penny".to_owned(),
            _ => suffix.to_owned(),
        };
        measure = Some(Measure::spelled(&spelling.to_lowercase())?);
    }
    let range = at + if currency == 0 { 0 } else { start }..at + end;
    let figures = || whole.bytes().chain(fraction.bytes()).filter(u8::is_ascii_digit);
    let number = if figures().count() > MAX_FIGURES {
        Err(Problem::new(format!("this number has more than {MAX_FIGURES} figures"), range)
            .hint("count in a larger unit, or put it in quotes if it is a name"))
    } else {
        let size = figures().fold(0, |size, figure| size * 10 + i64::from(figure - b'0'));
        let digits = if negative { -size } else { size };
        Ok(Number { digits, decimals: fraction.len() as u32, measure, range })
    };
    Some((number, end + suffix.len()))
}

/// The figures before and after the decimal point, unless a point or a comma is out of place.
fn around_point(figures: &str) -> Option<(&str, &str)> {
    if figures.bytes().all(|byte| byte.is_ascii_digit()) {
        return Some((figures, ""));
    }
    let (whole, fraction) = figures.split_once('.').unwrap_or((figures, ""));
    let mut groups = whole.split(',');
    let is_grouped = groups.next()?.len() <= 3 && groups.all(|group| group.len() == 3);
    (!fraction.contains(['.', ',']) && (is_grouped || !whole.contains(',')))
        .then_some((whole, fraction))
}
