#[rustfmt::skip]
const SMALL: [&str; 20] = [
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven",
    "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen",
];
const TENS: [&str; 8] =
    ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"];

/// The number that the first words spell, and how many words that takes.
pub(crate) fn numeral<'a>(words: impl Iterator<Item = &'a str>) -> Option<(i64, usize)> {
    let (mut total, mut group, mut used) = (0, 0, 0);
    let mut last_scale = i64::MAX;
    for word in words {
        let scale = match word {
            "thousand" => 1_000,
            "million" => 1_000_000,
            _ => 1,
        };
        match below_hundred(word) {
            Some(value) if used == 0 || group % 100 == 0 && value > 0 => group += value,
            Some(value @ 1..10) if group % 10 == 0 && group % 100 >= 20 => group += value,
            None if word == "hundred" && (1..20).contains(&group) => group *= 100,
            None if scale > 1 && scale < last_scale && group > 0 => {
                total += std::mem::take(&mut group) * scale;
                last_scale = scale;
            }
            Some(_) | None => break,
        }
        used += 1;
    }
    (used > 0).then_some((total + group, used))
}

pub const ORDINALS: [&str; 10] =
    ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"];

/// The number of `third` or `3rd`.
pub fn ordinal(word: &str) -> Option<i64> {
    let spelled = ORDINALS.iter().zip(1..).find(|(ordinal, _)| word.eq_ignore_ascii_case(ordinal));
    let figures =
        || ["st", "nd", "rd", "th"].iter().find_map(|end| word.strip_suffix(end)?.parse().ok());
    spelled.map(|(_, number)| number).or_else(figures)
}

fn below_hundred(word: &str) -> Option<i64> {
    let place = |list: &[&str], word: &str| Some(list.iter().position(|w| *w == word)? as i64);
    let tens = |word: &str| Some(20 + 10 * place(&TENS, word)?);
    match word.split_once('-') {
        Some((ten, one)) => Some(tens(ten)? + place(&SMALL, one).filter(|one| *one < 10)?),
        None => place(&SMALL, word).or_else(|| tens(word)),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn compound_numbers_are_read_and_lists_are_not() {
        let read = |text: &str| super::numeral(text.split(' '));
        assert_eq!(read("twenty-five seats"), Some((25, 1)));
        assert_eq!(read("two thousand three hundred forty one"), Some((2341, 6)));
        assert_eq!(read("one two"), Some((1, 1)));
        assert_eq!(read("seats"), None);
    }
}
