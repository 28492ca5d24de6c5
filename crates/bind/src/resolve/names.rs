//! Z names that are distinct, and safe for fuzz and ProB.

use gherkinz_z::{Name, is_reserved};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::label::{Key, Label};
use super::variables::{Role, Variables};

/// Leaves room for the names of cases within fuzz's limit, and keeps lines on the page.
const MAX_NAME: usize = 60;
/// The schemas of every draft.
const SCHEMAS: [&str; 4] = ["State", "Init", "Invariant", "Scope"];

#[derive(Debug, Default)]
pub struct Namer {
    taken: FxHashSet<String>,
}

impl Namer {
    /// The first free choice, or else the last with a number after it.
    pub fn claim(&mut self, choices: &[String]) -> Name {
        let last = choices.last().map_or("x", String::as_str);
        let numbered = (2..).map(|number| format!("{last}{number}"));
        let is_free = |name: &String| {
            name.starts_with(|letter: char| letter.is_ascii_alphabetic())
                && !is_reserved(name)
                && !SCHEMAS.contains(&name.as_str())
                && !self.taken.contains(name)
        };
        let name = choices.iter().cloned().chain(numbered).find(is_free).unwrap_or_default();
        self.taken.insert(name.clone());
        Name::new(&name)
    }

    pub fn variable(&mut self, label: Label) -> Name {
        self.claim(&variable_names(label))
    }

    /// Names the operations and variables. A noun has one name, whatever its roles.
    pub fn name_all(&mut self, variables: &mut Variables) {
        for operation in &mut variables.operations {
            let is_identifier = |tag: &String| {
                tag.starts_with(|c: char| c.is_ascii_uppercase())
                    && tag.len() <= MAX_NAME
                    && tag.chars().all(|c| c.is_ascii_alphanumeric())
            };
            let name = operation
                .written
                .clone()
                .filter(is_identifier)
                .unwrap_or(capitalised(&camel_case(operation.label.text())));
            let is_property = name.starts_with("Always")
                || name.starts_with("Reachable")
                || name.contains("Init") && name.len() <= 4;
            let escaped = format!("Do{name}");
            operation.name =
                self.claim(&[if is_property { escaped.clone() } else { name }, escaped]);
        }
        let mut named: FxHashMap<Key, Name> = FxHashMap::default();
        let ports = variables
            .operations
            .iter_mut()
            .flat_map(|op| op.inputs.iter_mut().chain(&mut op.outputs));
        for entry in variables.globals.iter_mut().chain(ports) {
            let key = if entry.role == Role::Input {
                Key::new(entry.label.text())
            } else {
                entry.label.key
            };
            let known = named.get(&key).or(named.get(&Key::new(entry.label.text()))).copied();
            let name = known.unwrap_or_else(|| self.variable(entry.label));
            named.insert(Key::new(entry.label.text()), name);
            entry.name = match entry.role {
                Role::Input => name.decorated("?"),
                Role::Output => name.decorated("!"),
                Role::State | Role::Constant => name,
            };
        }
    }
}

/// The names that a noun may get, the best first.
pub fn variable_names(label: Label) -> [String; 2] {
    let name = camel_case(label.text());
    let starts_well = name.starts_with(|letter: char| letter.is_ascii_alphabetic());
    let escaped =
        if starts_well { format!("the{}", capitalised(&name)) } else { format!("value{name}") };
    [name, escaped]
}

/// The names that a word of some noun may get, the best first.
pub fn word_names(word: &str, noun: Label) -> [String; 2] {
    const SIGNS: [(&str, &str); 8] = [
        ("", "blank"),
        ("+", "plus"),
        ("-", "minus"),
        ("*", "times"),
        ("/", "over"),
        ("=", "equals"),
        ("<", "less"),
        (">", "more"),
    ];
    let spelled = SIGNS.iter().find(|(sign, _)| *sign == word).map_or(word, |(_, name)| name);
    let name = camel_case(Label::new(spelled).text());
    let front = Some(camel_case(noun.text()))
        .filter(|front| front.starts_with(|c: char| c.is_ascii_alphabetic()));
    let prefixed = format!("{}{}", front.as_deref().unwrap_or("word"), capitalised(&name));
    [name, prefixed]
}

/// A short word for a long text, which depends on nothing but the text.
pub fn text_name(text: &str) -> String {
    // FNV-1a, since the hashers of the standard library may change between releases.
    let hash = text
        .bytes()
        .fold(0x811c_9dc5_u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
    format!("text{hash:08x}")
}

pub fn type_names(label: Label) -> [String; 2] {
    let name = ascii_words(label.text()).iter().map(|word| word.to_uppercase()).join("\\_");
    let starts_well = name.starts_with(|letter: char| letter.is_ascii_alphabetic());
    let escaped = if starts_well { format!("{name}\\_TYPE") } else { format!("TYPE{name}") };
    [name, escaped]
}

/// An individual's name, which is only ever printed.
pub fn individual_name(text: &str) -> Name {
    let words = ascii_words(text);
    let name: String = words
        .iter()
        .enumerate()
        .map(|(at, word)| if at == 0 { word.clone() } else { capitalised(word) })
        .collect();
    Name::new(if name.is_empty() { "unnamed" } else { &name })
}

pub fn camel_case(text: &str) -> String {
    let words = ascii_words(text).into_iter().map(|word| word.to_lowercase());
    words.enumerate().map(|(at, word)| if at == 0 { word } else { capitalised(&word) }).collect()
}

/// As many whole words as fit in a name.
fn ascii_words(text: &str) -> Vec<String> {
    let ascii = deunicode::deunicode(text);
    let mut length = 0;
    let words =
        ascii.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let fits = |word: &String| {
        length += word.len();
        length <= MAX_NAME
    };
    words.map(|word| word[..word.len().min(MAX_NAME)].to_owned()).take_while(fits).collect()
}

/// The word with its first letter in upper case.
pub fn capitalised(word: &str) -> String {
    let mut letters = word.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
