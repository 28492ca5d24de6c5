use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::{is_among, is_vowel, singular, with_s};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Base,
    ThirdPerson,
    /// The past tense or the past participle.
    Past,
    Gerund,
}

/// Base form, past tense and participle.
static IRREGULAR: LazyLock<Vec<Vec<&str>>> = LazyLock::new(|| {
    let entries = include_str!("irregular_verbs.txt").split(',');
    entries.map(|entry| entry.split_ascii_whitespace().collect()).collect()
});

/// Every form of every listed verb.
static FORMS: LazyLock<FxHashMap<String, (&str, Form)>> = LazyLock::new(|| {
    let regular = include_str!("regular_verbs.txt").split_ascii_whitespace();
    let mut forms = FxHashMap::default();
    for verb in IRREGULAR.iter() {
        forms.extend(verb[1..].iter().map(|past| ((*past).to_owned(), (verb[0], Form::Past))));
    }
    for base in IRREGULAR.iter().map(|verb| verb[0]).chain(regular) {
        forms.insert(base.to_owned(), (base, Form::Base));
    }
    forms
});

/// Longer verbs that double their last letter, as `stop` does.
const DOUBLING: &str = "admit cancel commit control emit enrol occur permit prefer program \
    submit transfer transmit travel unplug";

/// The base of a lower-case verb, and the form that it is in. Unlisted verbs go by their ending.
pub fn inflection(word: &str) -> (String, Form) {
    if let Some((base, form)) = listed(word) {
        return (base.to_owned(), form);
    }
    if let Some(stem) = word.strip_suffix("ied") {
        return (format!("{stem}y"), Form::Past);
    }
    for (ending, form) in [("ed", Form::Past), ("ing", Form::Gerund)] {
        let stem = word.strip_suffix(ending).filter(|stem| stem.len() > 2);
        if let Some(stem) = stem.filter(|stem| !stem.ends_with('e') && stem.contains(is_vowel)) {
            return (guess_base(stem), form);
        }
    }
    let base = singular(word);
    let form = if base == word { Form::Base } else { Form::ThirdPerson };
    (base, form)
}

pub fn is_known_verb(word: &str) -> bool {
    listed(word).is_some()
}

fn listed(word: &str) -> Option<(&'static str, Form)> {
    const ENDINGS: [(&str, &str, Form); 11] = [
        ("s", "", Form::ThirdPerson),
        ("es", "", Form::ThirdPerson),
        ("ies", "y", Form::ThirdPerson),
        ("ed", "e", Form::Past),
        ("ed", "", Form::Past),
        ("ied", "y", Form::Past),
        ("ing", "e", Form::Gerund),
        ("ing", "", Form::Gerund),
        ("ying", "ie", Form::Gerund),
        // `enroll` is `enrol`.
        ("ll", "l", Form::Base),
        ("lls", "l", Form::ThirdPerson),
    ];
    let base = |stem: &str| FORMS.get(stem).filter(|(_, form)| *form == Form::Base);
    FORMS.get(word).copied().or_else(|| {
        ENDINGS.iter().find_map(|&(ending, restored, form)| {
            let stem = word.strip_suffix(ending)?;
            let single = undoubled(stem).filter(|_| form != Form::ThirdPerson);
            Some((base(&[stem, restored].concat()).or_else(|| base(single?))?.0, form))
        })
    })
}

fn undoubled(stem: &str) -> Option<&str> {
    let last = stem.chars().next_back()?;
    stem.strip_suffix(last).filter(|rest| rest.ends_with(last))
}

fn guess_base(stem: &str) -> String {
    const SILENT_E: &str = "at iz is ur ir ar ut id ud od in ag rg dg bl pl tl dl gl c v u os as";
    match undoubled(stem) {
        Some(single) if !stem.ends_with(['l', 's', 'f', 'z']) => single.to_owned(),
        _ if SILENT_E.split(' ').any(|end| stem.ends_with(end)) => format!("{stem}e"),
        _ => stem.to_owned(),
    }
}

pub fn participle(base: &str) -> String {
    if let Some(verb) = IRREGULAR.iter().find(|verb| verb[0] == base) {
        return verb[2].to_owned();
    }
    let from_end: Vec<char> = base.chars().rev().collect();
    let is_short = base.chars().filter(|letter| is_vowel(*letter)).count() == 1;
    match from_end[..] {
        ['e', ..] => format!("{base}d"),
        ['y', before, ..] if !is_vowel(before) => format!("{}ied", &base[..base.len() - 1]),
        [last, before, ..]
            if is_among(base, DOUBLING)
                || is_short && is_vowel(before) && !matches!(last, 'w' | 'x' | 'y') =>
        {
            format!("{base}{last}ed")
        }
        _ => format!("{base}ed"),
    }
}

pub fn third_person(base: &str) -> String {
    match base {
        "have" => "has".to_owned(),
        "do" | "go" | "undo" | "redo" => format!("{base}es"),
        _ => with_s(base),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_form_leads_back_to_its_verb() {
        for (word, (base, _)) in FORMS.iter() {
            assert_eq!(inflection(word).0, *base);
            assert_eq!(inflection(&third_person(base)).0, *base);
            assert_eq!(inflection(&participle(base)).0, *base);
        }
    }

    #[test]
    fn unlisted_verbs_go_by_their_ending() {
        for word in ["irrigates", "irrigated", "irrigating"] {
            assert_eq!(inflection(word).0, "irrigate");
        }
    }
}
