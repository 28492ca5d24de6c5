use super::{is_among, with_s};

const IRREGULAR: [(&str, &str); 24] = [
    ("person", "people"),
    ("child", "children"),
    ("man", "men"),
    ("woman", "women"),
    ("foot", "feet"),
    ("tooth", "teeth"),
    ("mouse", "mice"),
    ("goose", "geese"),
    ("shelf", "shelves"),
    ("half", "halves"),
    ("life", "lives"),
    ("knife", "knives"),
    ("loaf", "loaves"),
    ("leaf", "leaves"),
    ("wolf", "wolves"),
    ("index", "indices"),
    ("matrix", "matrices"),
    ("vertex", "vertices"),
    ("criterion", "criteria"),
    ("analysis", "analyses"),
    ("potato", "potatoes"),
    ("tomato", "tomatoes"),
    ("hero", "heroes"),
    ("quiz", "quizzes"),
];

/// Singular, though they end in `s`.
const ENDS_IN_S: &str = "alias atlas bias canvas gas lens news series species yes";
const ENDS_IN_US: &str = "bolus bonus bus campus census focus radius status surplus virus";
/// Their plurals only add `s`, though they look like those of `city` or `church`.
const ENDS_IN_E: &str = "brownie cache calorie cookie movie niche pie smoothie tie zombie";

/// The singular of a lower-case noun, which is the word itself if it is no plural.
pub fn singular(word: &str) -> String {
    if let Some((one, _)) = IRREGULAR.iter().find(|(_, many)| *many == word) {
        return (*one).to_owned();
    }
    let Some(stem) = word.strip_suffix('s') else { return word.to_owned() };
    if stem.len() < 2 || stem.ends_with(['s', 'u', 'i']) || is_among(word, ENDS_IN_S) {
        return word.to_owned();
    }
    if is_among(stem, ENDS_IN_E) {
        return stem.to_owned();
    }
    if let Some(root) = word.strip_suffix("ies") {
        return format!("{root}y");
    }
    let hisses = |root: &&str| {
        ["ss", "x", "ch", "sh", "zz"].iter().any(|end| root.ends_with(end))
            || is_among(root, ENDS_IN_S)
            || is_among(root, ENDS_IN_US)
    };
    word.strip_suffix("es").filter(hisses).unwrap_or(stem).to_owned()
}

pub fn plural(word: &str) -> String {
    match IRREGULAR.iter().find(|(one, _)| *one == word) {
        Some((_, many)) => (*many).to_owned(),
        None if is_plural(word) => word.to_owned(),
        None => with_s(word),
    }
}

pub fn is_plural(word: &str) -> bool {
    singular(word) != word
}

/// The lower-case words of a name, however it is spaced: `useToday`, `use_today`, `Use today`.
pub fn name_parts(name: &str) -> Vec<String> {
    let mut parts = Vec::new();
    for run in name.split(|letter: char| !letter.is_alphanumeric()) {
        let mut start = 0;
        let mut after_lower = false;
        for (at, letter) in run.char_indices() {
            if after_lower && letter.is_uppercase() {
                parts.push(run[start..at].to_lowercase());
                start = at;
            }
            after_lower = letter.is_lowercase();
        }
        if !run.is_empty() {
            parts.push(run[start..].to_lowercase());
        }
    }
    parts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plurals_and_singulars_agree() {
        for one in ["seat", "box", "city", "day", "person", "shelf", "status", "cookie", "class"] {
            assert_ne!(plural(one), one);
            assert_eq!(singular(&plural(one)), one);
            assert_eq!(singular(one), one);
        }
    }

    #[test]
    fn spacing_does_not_matter() {
        for name in ["useToday", "use_today", "Use today", "USE-TODAY"] {
            assert_eq!(name_parts(name), ["use", "today"]);
        }
    }
}
