//! Breadth-first search of the reachable states.
