use std::cmp::Ordering;
use std::fmt;
use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::LazyLock;

use dashmap::DashMap;
use rustc_hash::FxBuildHasher;

/// An interned Z name with its decoration, as LaTeX spells it: `credit'`, `amount?`, `max\_size`.
#[derive(Clone, Copy)]
pub struct Name(&'static Spelling);

struct Spelling {
    text: Box<str>,
    /// Of the text and not of its address, so that maps have the same order in every run.
    hash: u64,
    /// The first bytes, which settle most comparisons.
    start: u64,
    /// If it ends in just one prime, as most results do.
    unprimed: Option<Name>,
}

static NAMES: LazyLock<DashMap<&str, Name, FxBuildHasher>> = LazyLock::new(DashMap::default);

impl Name {
    pub fn new(text: &str) -> Self {
        if let Some(known) = NAMES.get(text) {
            return *known;
        }
        let start =
            text.bytes().chain([0; 8]).take(8).fold(0, |all, next| all << 8 | u64::from(next));
        let unprimed = text.strip_suffix('\'').filter(|rest| !rest.ends_with('\'')).map(Self::new);
        let spelling =
            Spelling { text: text.into(), hash: FxBuildHasher.hash_one(text), start, unprimed };
        let name = Self(Box::leak(Box::new(spelling)));
        *NAMES.entry(name.as_str()).or_insert(name)
    }

    #[inline]
    pub fn as_str(self) -> &'static str {
        &self.0.text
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
        self.0.unprimed.or_else(|| self.as_str().strip_suffix('\'').map(Self::new))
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

impl PartialEq for Name {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl Eq for Name {}

impl Hash for Name {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0.hash);
    }
}

/// By spelling.
impl Ord for Name {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        if self == other {
            return Ordering::Equal;
        }
        self.0.start.cmp(&other.0.start).then_with(|| self.as_str().cmp(other.as_str()))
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
