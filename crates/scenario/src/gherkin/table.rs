//! Has the crate split a table's rows into cells.

use gherkinz_diagnostic::Diagnostic;

use super::line::Line;
use super::{MAX_MESSAGES, parse};
use crate::{Row, Table};

/// The most rows that the crate is given at once.
const PIECE_LENGTH: usize = 64;

/// The rows that have as many cells as the first; the others are errors.
pub fn read(lines: &[Line<'_>], diagnostics: &mut Vec<Diagnostic>) -> Table {
    // The crate would drop surplus cells, so they are counted here.
    let mut width = None;
    let mut fitting = Vec::with_capacity(lines.len());
    for line in lines {
        if diagnostics.len() > MAX_MESSAGES {
            break;
        }
        let (text, cells, after) = canonical_row(line.text);
        let expected = *width.get_or_insert(cells.max(1));
        if cells != expected {
            let hint = match after {
                "" => "give every row as many cells as the first; write `\\|` for a `|` in a cell",
                _ => "end the row with `|`",
            };
            let message = format!("this row has {} where {expected} should be", count(cells));
            diagnostics.push(Diagnostic::error(message).at(line.span(), "").hint(hint));
            continue;
        }
        if !after.is_empty() && !after.starts_with('#') {
            diagnostics.push(
                Diagnostic::warning("text after a row's last `|` is no part of the table")
                    .at(line.span(), "")
                    .hint("end the row with `|` if the text is a cell"),
            );
        }
        fitting.push((text, line.span()));
    }
    let mut rows = Vec::with_capacity(fitting.len());
    for chunk in fitting.chunks(PIECE_LENGTH) {
        let mut piece = String::from("Feature:\nScenario:\n* x\n");
        piece.extend(chunk.iter().flat_map(|(text, _)| [text, "\n"]));
        match parse::canonical(&piece, chunk[0].1) {
            Ok(tree) => {
                let steps = tree.scenarios.into_iter().flat_map(|scenario| scenario.steps);
                let cells = steps.filter_map(|step| step.table).flat_map(|table| table.rows);
                rows.extend(cells.zip(chunk).map(|(cells, &(_, span))| Row { cells, span }));
            }
            Err(error) => diagnostics.push(error),
        }
    }
    Table { rows }
}

/// The row without padding and with lone backslashes escaped, its number of cells, and the text
/// after its last `|`.
fn canonical_row(text: &str) -> (String, usize, &str) {
    let mut row = String::from("|");
    let (mut cells, mut start) = (0, 1);
    let mut escaped = false;
    for (at, byte) in text.bytes().enumerate().skip(1) {
        if byte == b'|' && !escaped {
            push_cell(&mut row, text[start..at].trim());
            (cells, start) = (cells + 1, at + 1);
        }
        escaped = byte == b'\\' && !escaped;
    }
    (row, cells, text[start..].trim())
}

fn push_cell(row: &mut String, cell: &str) {
    let mut chars = cell.chars().peekable();
    while let Some(c) = chars.next() {
        row.push(c);
        if c == '\\' {
            row.push(chars.next_if(|next| matches!(next, 'n' | '|' | '\\')).unwrap_or('\\'));
        }
    }
    row.push('|');
}

fn count(cells: usize) -> String {
    if cells == 1 { "1 cell".to_owned() } else { format!("{cells} cells") }
}
