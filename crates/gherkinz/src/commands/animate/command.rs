//! The commands of the prompt, and how a line is cut up.

use gherkinz_diagnostic::Span;

use crate::input::Loaded;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Command {
    Call,
    Why,
    Undo,
    Next,
    Random,
    Seed,
    Init,
    Set,
    Start,
    Back,
    Any,
    Reach,
    Expect,
    State,
    Walk,
    Save,
    Run,
    Help,
    Quit,
}

/// Each command with its usage, whose first word is its name, and what it does.
#[rustfmt::skip]
pub const COMMANDS: [(Command, &str, &str); 19] = [
    (Command::Call, "call OP [VALUES]", "make a call, or offer inputs for it; `call` may be left out"),
    (Command::Why, "why OP [VALUES]", "say what stops a call"),
    (Command::Undo, "undo [N]", "take back calls and jumps"),
    (Command::Next, "next", "swap the last move for its next solution"),
    (Command::Random, "random [N]", "make random calls"),
    (Command::Seed, "seed N", "restart the random choices"),
    (Command::Init, "init [VALUES]", "jump to an initial state"),
    (Command::Set, "set VALUES", "jump to this state with some variables changed"),
    (Command::Start, "start [VALUES]", "jump to any valid state"),
    (Command::Back, "back OP [VALUES]", "jump to a state from which the call leads here"),
    (Command::Any, "any OP [VALUES]", "make the call from any state that allows it"),
    (Command::Reach, "reach [VALUES]", "walk from Init to such a state, or to this one"),
    (Command::Expect, "expect VALUES", "fail unless the state and the last outputs agree"),
    (Command::State, "state [z|mermaid]", "show the state and what is enabled"),
    (Command::Walk, "walk", "show the walk as a scenario"),
    (Command::Save, "save FILE [TITLE]", "write the walk to a new feature file"),
    (Command::Run, "run FILE", "run the commands in a file"),
    (Command::Help, "help", "show this list"),
    (Command::Quit, "quit", "leave"),
];

pub fn name(usage: &str) -> &str {
    usage.split(' ').next().unwrap_or(usage)
}

impl Command {
    pub fn named(word: &str) -> Option<Self> {
        let word = match word {
            "exit" => "quit",
            "?" => "help",
            word => word,
        };
        COMMANDS.iter().find(|(_, usage, _)| name(usage) == word).map(|(command, ..)| *command)
    }

    pub fn usage(self) -> &'static str {
        COMMANDS.iter().find(|(command, ..)| *command == self).map_or("", |(_, usage, _)| usage)
    }
}

/// A part of a line, without the space around it.
#[derive(Debug, Clone, Copy)]
pub struct Text<'a> {
    pub text: &'a str,
    pub span: Span,
}

impl<'a> Text<'a> {
    /// Adds a text to the model's sources, so that errors can point into it.
    pub fn added(loaded: &mut Loaded, name: &str, text: &'a str) -> Self {
        Self { text, span: loaded.parsed.add_text(name, text) }
    }

    pub fn part(self, from: usize, to: usize) -> Self {
        let text = self.text[from..to].trim_start();
        let start = self.span.range().start + to - text.len();
        let text = text.trim_end();
        Self { text, span: Span::new(self.span.file, start..start + text.len()) }
    }

    pub fn after(self, from: usize) -> Self {
        self.part(from, self.text.len())
    }

    pub fn is_empty(self) -> bool {
        self.text.is_empty()
    }

    /// The first word and the rest. A word runs on through quotes and brackets, and ends at `=`.
    pub fn split_word(self) -> (Self, Self) {
        let (mut depth, mut quoted) = (0_usize, false);
        let end = self.text.find(|c: char| {
            match c {
                '"' => quoted = !quoted,
                '(' | '{' | '⟨' if !quoted => depth += 1,
                ')' | '}' | '⟩' if !quoted => depth = depth.saturating_sub(1),
                _ => {}
            }
            (c.is_whitespace() || c == '=') && depth == 0 && !quoted
        });
        let end = end.unwrap_or(self.text.len()).max(usize::from(self.text.starts_with('=')));
        (self.part(0, end), self.after(end))
    }

    pub fn unquoted(self) -> &'a str {
        self.text.trim_matches(['"', '“', '”'])
    }
}
