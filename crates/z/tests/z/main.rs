//! The Z reader, checker and printer, tested on text.

mod fixtures;
mod support;
