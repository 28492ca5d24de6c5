//! What the targets share: changes to a text that are likely to leave it readable.

use fastrand::Rng;
use gherkinz_diagnostic::{Diagnostic, Sources};

const NUMBERS: [&str; 9] = [
    "0",
    "1",
    "-1",
    "0.001",
    "10000",
    "4294967296",
    "999999999999999999",
    "-999999999999999999",
    "9223372036854775807",
];

/// These take several bytes, cannot be seen, or change their length with their case.
const CHARACTERS: [char; 8] = ['é', 'İ', 'ß', '“', '’', '€', '\u{a0}', '\u{feff}'];

/// Changes a word or a line, or else some bytes. Changes to bytes alone seldom get past a parser.
pub fn mutate(dictionary: &str, data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    let mut rng = Rng::with_seed(seed.into());
    let text = str::from_utf8(&data[..size]).ok().filter(|_| rng.u8(..4) > 0);
    match text.map(|text| changed(text, dictionary, &mut rng)) {
        Some(text) if text.len() <= max_size => {
            data[..text.len()].copy_from_slice(text.as_bytes());
            text.len()
        }
        _ => libfuzzer_sys::fuzzer_mutate(data, size, max_size),
    }
}

fn changed(text: &str, dictionary: &str, rng: &mut Rng) -> String {
    let mut lines: Vec<Vec<String>> =
        text.split('\n').map(|line| line.split(' ').map(str::to_owned).collect()).collect();
    let (at, other) = (rng.usize(..lines.len()), rng.usize(..lines.len()));
    let known = rng.choice(dictionary.lines().collect::<Vec<_>>()).unwrap_or_default();
    let known = known[1..known.len() - 1].replace(r#"\""#, "\"").replace(r"\\", r"\");
    let own = rng.choice(text.split_whitespace().collect::<Vec<_>>()).unwrap_or_default();
    let word = if rng.bool() { known } else { own.to_owned() };
    let (donor, line) = (lines[other].clone(), &mut lines[at]);
    let indent = line.iter().take_while(|word| word.is_empty()).count();
    let place = rng.usize(indent.min(line.len() - 1)..line.len());
    match rng.u8(..11) {
        0 | 1 => line[place] = word,
        2 => line.insert(place + 1, word),
        3 => drop(line.remove(place)),
        4 => drop(line.splice(place.., donor[rng.usize(..donor.len())..].to_vec())),
        5 => lines.insert(at, donor),
        6 => lines.swap(at, other),
        7 => drop(lines.remove(at)),
        8 => {
            let cut = line[place].floor_char_boundary(rng.usize(..=line[place].len()));
            line[place].insert(cut, CHARACTERS[rng.usize(..CHARACTERS.len())]);
        }
        _ => {
            let numbers = lines.iter_mut().flatten().filter(|word| word.parse::<f64>().is_ok());
            if let Some(number) = rng.choice(numbers.collect::<Vec<_>>()) {
                *number = NUMBERS[rng.usize(..NUMBERS.len())].to_owned();
            }
        }
    }
    lines.iter().map(|line| line.join(" ")).collect::<Vec<_>>().join("\n")
}

/// Each message points at whole characters of its file.
pub fn assert_placed(sources: &Sources, diagnostics: &[Diagnostic]) {
    for label in diagnostics.iter().flat_map(|diagnostic| &diagnostic.labels) {
        let text = &sources.get(label.span.file).text;
        assert!(text.get(label.span.range()).is_some(), "{label:?}");
    }
}

/// Makes a target use [`mutate`] with the named dictionary.
#[macro_export]
macro_rules! mutate_with {
    ($dictionary:literal) => {
        libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
            $crate::mutate(include_str!($dictionary), data, size, max_size, seed)
        });
    };
}
