use std::cmp::Ordering;
use std::fmt;

use ustr::Ustr;

/// An interned Z name with its decoration, as LaTeX spells it: `credit'`, `amount?`, `max\_size`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Name(Ustr);

impl Name {
    pub fn new(text: &str) -> Self {
        Self(Ustr::from(text))
    }

    #[inline]
    pub fn as_str(self) -> &'static str {
        self.0.as_str()
    }

    #[must_use]
    pub fn decorated(self, decoration: &str) -> Self {
        Self::new(&[self.as_str(), decoration].concat())
    }

    #[must_use]
    pub fn primed(self) -> Self {
        self.decorated("'")
    }

    /// The name without its last prime, if it ends in one.
    pub fn unprimed(self) -> Option<Self> {
        self.as_str().strip_suffix('\'').map(Self::new)
    }

    pub(crate) fn is_primed_form_of(self, before: Name) -> bool {
        self.as_str().strip_suffix('\'') == Some(before.as_str())
    }

    /// The name without any of `'`, `?` and `!`.
    pub fn base(self) -> &'static str {
        self.as_str().trim_end_matches(['\'', '?', '!'])
    }

    /// The word, and all the strokes and subscripts after it: `x_1'` gives `x` and `_1'`.
    pub fn split_decoration(self) -> (&'static str, &'static str) {
        let text = self.as_str();
        let mut word = text.as_bytes();
        loop {
            word = match word {
                [.., b'\\', b'_', b'0'..=b'9'] => break,
                [rest @ .., b'\'' | b'?' | b'!'] | [rest @ .., b'_', b'0'..=b'9'] => rest,
                _ => break,
            };
        }
        text.split_at(word.len())
    }

    #[inline]
    pub fn is_primed(self) -> bool {
        self.as_str().as_bytes().last() == Some(&b'\'')
    }

    #[inline]
    pub fn is_input(self) -> bool {
        self.as_str().as_bytes().last() == Some(&b'?')
    }

    #[inline]
    pub fn is_output(self) -> bool {
        self.as_str().as_bytes().last() == Some(&b'!')
    }

    /// Whether it is of the state after a step, or an output.
    pub fn is_result(self) -> bool {
        self.is_primed() || self.is_output()
    }
}

/// By spelling. Names are short, so a loop is quicker than a call to compare memory.
impl Ord for Name {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        if self == other {
            Ordering::Equal
        } else {
            self.as_str().bytes().cmp(other.as_str().bytes())
        }
    }
}

impl PartialOrd for Name {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl From<&str> for Name {
    fn from(text: &str) -> Self {
        Self::new(text)
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
