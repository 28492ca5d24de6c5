//! Runs fuzz and the type checker on one text, and compares what they say.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::io::{self, Write};
use std::iter::Peekable;
use std::process::{Command, Stdio};

use gherkinz_diagnostic::Sources;
use gherkinz_z::{Definition, Name, Type, Typing, read, type_check};
use itertools::Itertools;

/// How the errors start that are given on purpose where fuzz gives none. `docs/z.md` lists them.
const STRICTER: &[&str] =
    &["fuzz joins this line", "fuzz and ProB would not see", "this number is too large"];

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    /// With the same type for every global name.
    BothAccept,
    BothReject,
    StricterOnPurpose,
    Differ,
}

#[derive(Default)]
pub struct Tally {
    pub counts: BTreeMap<Verdict, usize>,
    pub differences: Vec<String>,
}

impl Tally {
    /// `label` says which text it is, should the two differ.
    pub fn compare(&mut self, text: &str, label: &str) -> io::Result<Verdict> {
        let (verdict, detail) = match (ours(text), theirs(text)?) {
            (Ok(ours), Ok(theirs)) if ours == theirs => (Verdict::BothAccept, String::new()),
            (Ok(ours), Ok(theirs)) => {
                (Verdict::Differ, ours.symmetric_difference(&theirs).join("\n"))
            }
            (Err(_), Err(_)) => (Verdict::BothReject, String::new()),
            (Err(error), Ok(_)) if STRICTER.iter().any(|start| error.starts_with(start)) => {
                (Verdict::StricterOnPurpose, String::new())
            }
            (Err(error), Ok(_)) => (Verdict::Differ, format!("only fuzz accepts: {error}")),
            (Ok(_), Err(error)) => (Verdict::Differ, format!("only fuzz rejects: {error}")),
        };
        *self.counts.entry(verdict).or_default() += 1;
        if verdict == Verdict::Differ {
            self.differences.push(format!("{}\n{detail}", label.trim()));
        }
        Ok(verdict)
    }

    pub fn add(&mut self, other: Tally) {
        for (verdict, count) in other.counts {
            *self.counts.entry(verdict).or_default() += count;
        }
        self.differences.extend(other.differences);
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}", self.counts)
    }
}

/// Each global name and type, in one spelling; or the first error.
type Report = Result<BTreeSet<String>, String>;

fn ours(text: &str) -> Report {
    let mut sources = Sources::default();
    let file = sources.add("input", text);
    let checked = read(&sources, file).and_then(|specification| type_check(&specification));
    let definitions = checked.map_err(|errors| errors[0].message.clone())?;
    let entry = |Definition { name, formals, typing }: Definition| {
        let ty = match typing {
            Typing::Value(ty) => ty,
            Typing::Schema(fields) => {
                Type::Binding(fields.into_iter().map(|v| (v.name, v.ty)).collect())
            }
        };
        format!("{}: {}", bare(name.as_str()), spell(&ty, &formals))
    };
    Ok(definitions.into_iter().map(entry).collect())
}

fn spell(ty: &Type, formals: &[Name]) -> String {
    match ty {
        Type::Bool | Type::Int => "ZZ".to_owned(),
        Type::Named(name) => match formals.iter().position(|formal| formal == name) {
            Some(at) => format!("@{}", at + 1),
            None => bare(name.as_str()),
        },
        Type::Set(element) => format!("P {}", spell(element, formals)),
        Type::Tuple(parts) => product(parts.iter().map(|part| spell(part, formals)).collect()),
        Type::Binding(fields) => {
            binding(fields.iter().map(|(name, ty)| (bare(name.as_str()), spell(ty, formals))))
        }
    }
}

fn product(mut parts: Vec<String>) -> String {
    if parts.len() == 1 { parts.remove(0) } else { format!("({})", parts.join(" x ")) }
}

fn binding(fields: impl Iterator<Item = (String, String)>) -> String {
    format!("[{}]", fields.map(|(name, ty)| format!("{name}: {ty}")).sorted().join("; "))
}

/// A name without the marks that the two programs write differently.
fn bare(name: &str) -> String {
    name.replace(['\\', '_', ' ', '(', ')'], "")
}

fn theirs(text: &str) -> io::Result<Report> {
    let mut fuzz = Command::new("fuzz")
        .args(["-a", "-t"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()?;
    let input = fuzz.stdin.take();
    let output = std::thread::scope(|scope| {
        // fuzz may stop reading at an error, which its exit status then tells of.
        scope.spawn(|| input.map(|mut input| input.write_all(text.as_bytes())));
        fuzz.wait_with_output()
    })?;
    if !output.status.success() {
        return Ok(Err(String::from_utf8_lossy(&output.stderr).lines().take(3).join("\n")));
    }
    Ok(Ok(String::from_utf8_lossy(&output.stdout).split("\n\n").filter_map(entry).collect()))
}

/// Reads one block of `fuzz -t`.
fn entry(block: &str) -> Option<String> {
    let (kind, rest) = block.trim().split_once(' ')?;
    let named = |name: &str| bare(name.split('[').next().unwrap_or(name));
    let typed = |text: &str| {
        let (name, ty) = text.split_once(':')?;
        let ty = ty.replace('(', " ( ").replace(')', " ) ").replace(';', " ; ").replace(':', " : ");
        Some((named(name), parse_product(&mut ty.split_whitespace().peekable())))
    };
    let (name, ty) = match kind {
        "Given" => (named(rest), format!("P {}", named(rest))),
        "Schema" => {
            let (name, fields) = rest.strip_suffix("End")?.split_once('\n')?;
            let fields = format!("\n{fields}").replace("\n     ", " ");
            (named(name), binding(fields.lines().filter_map(typed)))
        }
        _ => typed(rest)?,
    };
    Some(format!("{name}: {ty}"))
}

type Words<'a> = Peekable<std::str::SplitWhitespace<'a>>;

fn parse_product(words: &mut Words<'_>) -> String {
    let mut parts = vec![parse_type(words)];
    while words.next_if_eq(&"x").is_some() {
        parts.push(parse_type(words));
    }
    product(parts)
}

fn parse_type(words: &mut Words<'_>) -> String {
    match words.next().unwrap_or_default() {
        "P" if words.peek().is_some_and(|next| !["x", ")", ";", "|>"].contains(next)) => {
            format!("P {}", parse_type(words))
        }
        "(" => (parse_product(words), words.next()).0,
        "<|" => {
            let mut fields = Vec::new();
            loop {
                let name = bare(&words.take_while(|word| *word != ":").join(""));
                fields.push((name, parse_product(words)));
                if words.next() != Some(";") {
                    return binding(fields.into_iter());
                }
            }
        }
        name => bare(name),
    }
}
