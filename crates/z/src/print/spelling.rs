//! The Unicode spelling of each LaTeX symbol.

use std::borrow::Cow;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::Notation;
use crate::Name;

/// Any other command is spelled without its backslash. Of two commands that share a spelling, the
/// first is the one that the spelling is read as.
#[rustfmt::skip]
const SPELLINGS: &[(&str, &str)] = &[
    (r"\land", "∧"), (r"\lor", "∨"), (r"\lnot", "¬"), (r"\implies", "⇒"), (r"\iff", "⇔"),
    (r"\forall", "∀"), (r"\exists", "∃"), (r"\lambda", "λ"), (r"\mu", "μ"), (r"\theta", "θ"),
    ("@", "•"), (r"\IF", "if"), (r"\THEN", "then"), (r"\ELSE", "else"), (r"\LET", "let"),
    (r"\defs", "≙"), (r"\vdash", "⊢"), (r"\project", "⨡"), (r"\semi", "⨟"), (r"\pipe", "⨠"),
    (r"\hide", "⧹"), (r"\Delta", "Δ"), (r"\Xi", "Ξ"), (r"\bind", "⇛"),
    (r"\{", "{"), (r"\}", "}"), (r"\langle", "⟨"), (r"\rangle", "⟩"), (r"\lbag", "⟦"),
    (r"\rbag", "⟧"), (r"\ldata", "⟪"), (r"\rdata", "⟫"), (r"\limg", "⦇"), (r"\rimg", "⦈"),
    (r"\neq", "≠"), (r"\in", "∈"), (r"\notin", "∉"), (r"\leq", "≤"), (r"\geq", "≥"),
    (r"\num", "ℤ"), (r"\nat", "ℕ"), (r"\upto", ".."), (r"\#", "#"),
    (r"\emptyset", "∅"), (r"\empty", "∅"), (r"\subseteq", "⊆"), (r"\subset", "⊂"),
    (r"\power", "ℙ"), (r"\finset", "𝔽"), (r"\cross", "×"), (r"\cup", "∪"), (r"\cap", "∩"),
    (r"\setminus", "∖"), (r"\bigcup", "⋃"), (r"\bigcap", "⋂"),
    (r"\mapsto", "↦"), (r"\comp", "⨾"), (r"\circ", "∘"), (r"\oplus", "⊕"), (r"\dres", "◁"),
    (r"\rres", "▷"), (r"\ndres", "⩤"), (r"\nrres", "⩥"), (r"\inv", "∼"), (r"\plus", "⁺"),
    (r"\star", "⋆"),
    (r"\rel", "↔"), (r"\pfun", "⇸"), (r"\fun", "→"), (r"\pinj", "⤔"), (r"\inj", "↣"),
    (r"\psurj", "⤀"), (r"\surj", "↠"), (r"\bij", "⤖"), (r"\ffun", "⇻"), (r"\finj", "⤕"),
    (r"\cat", "⁀"), (r"\dcat", "⁀/"), (r"\filter", "↾"), (r"\extract", "↿"),
    (r"\bcount", "♯"), (r"\uplus", "⊎"), (r"\uminus", "⩁"), (r"\otimes", "⊗"), (r"\inbag", "⋿"),
    (r"\subbageq", "⊑"),
];

pub(crate) const SUBSCRIPTS: [char; 10] = ['₀', '₁', '₂', '₃', '₄', '₅', '₆', '₇', '₈', '₉'];

/// Prints a name: `max\_size_1` in LaTeX is `max_size₁` in Unicode.
pub fn print_name(name: Name, notation: Notation) -> Cow<'static, str> {
    match notation {
        Notation::Latex => name.as_str().into(),
        Notation::Unicode => unicode(name.as_str()),
    }
}

impl Name {
    /// As messages show it, in Unicode.
    pub fn shown(self) -> Cow<'static, str> {
        unicode(self.as_str())
    }
}

pub(super) fn unicode(latex: &'static str) -> Cow<'static, str> {
    static TABLE: LazyLock<FxHashMap<&str, &str>> =
        LazyLock::new(|| SPELLINGS.iter().copied().collect());
    if !latex.contains(['\\', '_', '@']) {
        return latex.into();
    }
    if let Some(&spelling) = TABLE.get(latex) {
        return spelling.into();
    }
    if let Some((prefix, schema)) = latex.split_once(' ') {
        return unicode(prefix) + unicode(schema);
    }
    let (word, decoration) = Name::new(latex).split_decoration();
    let mut spelling = TABLE.get(word).map_or_else(|| word.replace('\\', ""), |&s| s.to_owned());
    let stroke = |c: char| c.to_digit(10).map_or(c, |digit| SUBSCRIPTS[digit as usize]);
    spelling.extend(decoration.chars().filter(|&c| c != '_').map(stroke));
    spelling.into()
}

/// The LaTeX command for a Unicode symbol.
pub(crate) fn latex(unicode: &str) -> Option<&'static str> {
    SPELLINGS.iter().find(|(_, spelling)| *spelling == unicode).map(|(latex, _)| *latex)
}
