//! Step text to the predicate IR.
