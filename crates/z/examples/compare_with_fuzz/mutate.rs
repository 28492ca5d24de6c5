//! Small random changes to the Z in a LaTeX file.

use std::ops::Range;

use itertools::Itertools;

const EXTRA_TOKENS: &str = r"( ) [ ] \{ \} , ; : | @ . ' ? ! - = == \\ \also \where \land \lor \lnot
    \implies \iff \in \forall \exists \exists_1 \lambda \mu \LET \IF \THEN \ELSE \theta \Delta \Xi
    \pre \semi \pipe \hide \project \power \cross \seq \fun \rel \dom \# \emptyset \langle \rangle
    \mapsto \cup \oplus \inv \limg \rimg \disjoint \_ true 0 \nat first \t1 ~ \defs ::= / _1";

/// Texts that each differ from `text` in one place, with the changed lines.
pub fn mutants(text: &str, seed: u64) -> impl Iterator<Item = (String, String)> {
    let tokens = tokens(text);
    let extra = EXTRA_TOKENS.split_whitespace().collect_vec();
    let mut random = fastrand::Rng::with_seed(seed);
    std::iter::from_fn(move || {
        let at = random.choice(0..tokens.len())?;
        let (here, next) = (&tokens[at], &tokens[(at + random.usize(1..4)).min(tokens.len() - 1)]);
        let old = &text[here.clone()];
        let similar =
            |other: &&str| other.starts_with('\\') == old.starts_with('\\') && other.len() > 1;
        let others = std::iter::repeat_with(|| &text[tokens[random.usize(..tokens.len())].clone()]);
        let other = others.take(20).find(similar).unwrap_or(old);
        let run = here.start..next.end;
        let (range, new) = match random.u8(..8) {
            0 => (here.clone(), " ".to_owned()),
            1 => (run, " ".to_owned()),
            2 => (run.clone(), format!("({})", &text[run])),
            3 => (here.clone(), format!(" {} ", random.choice(&extra)?)),
            4 => (here.clone(), format!(" {} {old}", random.choice(&extra)?)),
            _ => (here.clone(), format!(" {other} ")),
        };
        let mut mutant = text.to_owned();
        mutant.replace_range(range.clone(), &new);
        let start = mutant[..range.start].rfind('\n').map_or(0, |at| at + 1);
        let changed = mutant[start..].lines().take(1 + new.matches('\n').count()).join("\n");
        Some((mutant, changed))
    })
}

/// Roughly the tokens inside Z environments.
fn tokens(text: &str) -> Vec<Range<usize>> {
    let mut tokens = Vec::new();
    let (mut at, mut inside) = (0, false);
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        let until = |from: usize, stop: fn(char) -> bool| {
            rest[from..].find(stop).map_or(rest.len(), |n| from + n)
        };
        let boundary = rest.starts_with(r"\begin{") || rest.starts_with(r"\end{");
        let length = match first {
            _ if boundary => (until(0, |c| c == '}') + 1).min(rest.len()),
            '%' => until(0, |c| c == '\n'),
            '\\' if rest[1..].starts_with(|c: char| c.is_ascii_punctuation()) => 2,
            '\\' | 'a'..='z' | 'A'..='Z' | '0'..='9' => until(1, |c| !c.is_ascii_alphanumeric()),
            _ => first.len_utf8(),
        };
        if boundary {
            inside = ["zed", "schema", "axdef", "gendef", "syntax"]
                .iter()
                .any(|name| rest[..length] == format!(r"\begin{{{name}}}"));
        } else if inside && first != '%' && !first.is_whitespace() {
            tokens.push(at..at + length);
        }
        at += length;
    }
    tokens
}
