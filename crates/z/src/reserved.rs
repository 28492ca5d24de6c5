//! Names that a specification should not define.

/// fuzz's keywords and the toolkit's plain words. fuzz rejects each as a global name.
const FUZZ_RESERVED: &[&str] = &[
    "count", "false", "first", "front", "head", "items", "iter", "last", "max", "min", "rev",
    "second", "squash", "succ", "tail", "true",
];

/// The schemas to which ProZ gives a meaning.
const PROZ_RESERVED: &[&str] = &["Init", "Invariant", "Scope", "ProZ\\_Settings"];

/// The keywords of B, the language into which ProB translates Z.
#[rustfmt::skip]
pub const B_RESERVED: &[&str] = &[
    "ANY", "ASSERT", "ASSERTIONS", "BE", "BEGIN", "BOOL", "CASE", "CHOICE", "CONSTANTS",
    "CONSTRAINTS", "DEFINITIONS", "DO", "EITHER", "ELSE", "ELSIF", "END", "EXTENDS", "FALSE", "FIN",
    "FIN1", "IF", "IMPLEMENTATION", "IMPORTS", "IN", "INCLUDES", "INITIALISATION", "INT", "INTEGER",
    "INTER", "INVARIANT", "LET", "MACHINE", "MAXINT", "MININT", "NAT", "NAT1", "NATURAL",
    "NATURAL1", "OF", "OPERATIONS", "OR", "PI", "POW", "POW1", "PRE", "PROMOTES", "PROPERTIES",
    "REAL", "REFINEMENT", "REFINES", "SEES", "SELECT", "SETS", "SIGMA", "STRING", "THEN", "TRUE",
    "UNION", "USES", "VALUES", "VAR", "VARIABLES", "VARIANT", "WHEN", "WHERE", "WHILE", "bool",
    "card", "closure", "closure1", "conc", "dom", "fnc", "id", "inter", "iseq", "iseq1", "iterate",
    "mod", "not", "or", "perm", "pred", "prj1", "prj2", "ran", "rec", "rel", "seq", "seq1", "size",
    "skip", "struct", "union",
];

/// Whether fuzz, ProZ or B has its own meaning for an undecorated name.
pub fn is_reserved(name: &str) -> bool {
    [FUZZ_RESERVED, PROZ_RESERVED, B_RESERVED].iter().any(|names| names.contains(&name))
}
