//! induction
