//! Keeps a user's text as text in each kind of template. `askama.toml` names these.

use std::fmt::{self, Write};

use askama::filters::Escaper;
use itertools::Itertools;

use crate::report::{markdown, text};

/// fuzz refuses very long lines, so LaTeX gets an invisible line end after about this many bytes.
const MAX_LINE_BYTES: usize = 1_000;
/// A word longer than this may be broken, so that it stays on the page.
const MAX_WORD_CHARS: usize = 40;

#[derive(Clone, Copy)]
pub struct Latex;

impl Escaper for Latex {
    fn write_escaped_str<W: Write>(&self, mut out: W, text: &str) -> fmt::Result {
        let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b" .:/@".contains(&byte);
        if text.len() <= MAX_WORD_CHARS && text.bytes().all(is_plain) {
            return out.write_str(text);
        }
        out.write_str(&latex(text))
    }
}

#[derive(Clone, Copy)]
pub struct Markdown;

impl Escaper for Markdown {
    fn write_escaped_str<W: Write>(&self, mut out: W, text: &str) -> fmt::Result {
        out.write_str(&markdown::escape(text))
    }
}

#[derive(Clone, Copy)]
pub struct Text;

impl Escaper for Text {
    fn write_escaped_str<W: Write>(&self, mut out: W, text: &str) -> fmt::Result {
        out.write_str(&text::printable(text))
    }
}

/// Plain text as LaTeX prose. It needs the `\spelled` command of `templates/preamble.tex`.
pub fn latex(text: &str) -> String {
    let mut prose = Prose::default();
    let spaced = text.chars().map(|c| if c.is_whitespace() || c.is_control() { ' ' } else { c });
    for (known, run) in &spaced.chunk_by(|&c| c.is_ascii() || symbol(c).is_some() || is_latin(c)) {
        if known {
            run.for_each(|c| prose.push(c));
        } else {
            run.chunks(MAX_WORD_CHARS).into_iter().for_each(|word| prose.spell(word.collect()));
        }
    }
    prose.text
}

#[derive(Default)]
struct Prose {
    text: String,
    line_start: usize,
    word_chars: usize,
    previous: Option<char>,
}

impl Prose {
    fn push(&mut self, c: char) {
        self.make_room();
        self.word_chars = if c == ' ' { 0 } else { self.word_chars + 1 };
        if self.word_chars > MAX_WORD_CHARS {
            self.word_chars = 0;
            self.text += r"\allowbreak{}";
        }
        // Two of these in a row would fuse into a dash or a quotation mark.
        if self.previous.replace(c) == Some(c) && "-',<>".contains(c) {
            self.text += "{}";
        }
        match symbol(c) {
            Some(command) => self.text += command,
            None => self.text.push(c),
        }
    }

    /// Keeps the original in the file, where it can be searched for.
    fn spell(&mut self, word: String) {
        self.make_room();
        let spelling = deunicode::deunicode_with_tofu(&word, "?");
        self.text.extend([r"\spelled{", &text::printable(&word), "}{"]);
        spelling.chars().for_each(|c| self.push(if c.is_ascii_graphic() { c } else { ' ' }));
        self.text.push('}');
    }

    fn make_room(&mut self) {
        if self.text.len() - self.line_start > MAX_LINE_BYTES {
            self.text += "%\n{}";
            self.line_start = self.text.len();
        }
    }
}

/// Whether pdflatex sets the character as it is, with the T1 font encoding.
fn is_latin(c: char) -> bool {
    (matches!(c, 'À'..='ž') && !"ĦħĸĿŀŉŦŧ".contains(c)) || "¡£¥§©«®°±µ·»¿–—‘’‚“”„•…€".contains(c)
}

fn symbol(c: char) -> Option<&'static str> {
    Some(match c {
        '\\' => r"\textbackslash{}",
        '{' => r"\{",
        '}' => r"\}",
        '$' => r"\$",
        '&' => r"\&",
        '#' => r"\#",
        '%' => r"\%",
        '_' => r"\_",
        '^' => r"\textasciicircum{}",
        '~' => r"\textasciitilde{}",
        '"' => r"\textquotedbl{}",
        '`' => r"\textasciigrave{}",
        // After `\item`, a bare bracket would open an option.
        '[' => "{[}",
        ']' => "{]}",
        // Assumptions quote Z in Unicode. These commands are in both Z styles.
        '≤' => r"$\leq$",
        '≥' => r"$\geq$",
        '≠' => r"$\neq$",
        '−' => "$-$",
        '∗' => "$*$",
        '′' => "$'$",
        '‥' => r"$\upto$",
        '∈' => r"$\in$",
        '∉' => r"$\notin$",
        '∧' => r"$\land$",
        '∨' => r"$\lor$",
        '¬' => r"$\lnot$",
        '⇒' => r"$\implies$",
        '⇔' => r"$\iff$",
        '∀' => r"$\forall$",
        '∃' => r"$\exists$",
        '⦁' => r"$\spot$",
        '∪' => r"$\cup$",
        '∩' => r"$\cap$",
        '∖' => r"$\setminus$",
        '⊆' => r"$\subseteq$",
        '⊂' => r"$\subset$",
        '∅' => r"$\emptyset$",
        '⊕' => r"$\oplus$",
        '↦' => r"$\mapsto$",
        '→' => r"$\fun$",
        '⇸' => r"$\pfun$",
        '↔' => r"$\rel$",
        '◁' => r"$\dres$",
        '▷' => r"$\rres$",
        '⩤' => r"$\ndres$",
        '⩥' => r"$\nrres$",
        '⦇' => r"$\limg$",
        '⦈' => r"$\rimg$",
        '⁀' => r"$\cat$",
        '⟨' => r"$\langle$",
        '⟩' => r"$\rangle$",
        'ℕ' => r"$\nat$",
        'ℤ' => r"$\num$",
        'ℙ' => r"$\power$",
        _ => return None,
    })
}
