//! The Action's scripts, against a stand-in for GitHub's comment API on loopback.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex, MutexGuard};

use itertools::Itertools;
use pretty_assertions::assert_eq;
use serde_json::{Value, json};

use crate::common::{Run, Scratch, repository};
use crate::{TILL, text};

const PAGE: usize = 100;
const MAX_COMMENT_CHARS: usize = 65_536;
const FILE: &str = "features/till.feature";

struct Api {
    url: String,
    comments: Arc<Mutex<Vec<Value>>>,
}

impl Api {
    fn serve(comments: Vec<Value>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").expect("a port on loopback");
        let url = format!("http://{}", listener.local_addr().expect("an address"));
        let comments = Arc::new(Mutex::new(comments));
        let shared = Arc::clone(&comments);
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                answer(&stream, &mut shared.lock().expect("the comments")).expect("an exchange");
            }
        });
        Self { url, comments }
    }

    fn comments(&self) -> MutexGuard<'_, Vec<Value>> {
        self.comments.lock().expect("the comments")
    }

    fn run(&self, scratch: &Scratch, token: &str) -> Run {
        let mut script = scratch.program("bash");
        script.arg(repository("action/review.sh")).env_remove("CONFIG").envs([
            ("GHERKINZ", env!("CARGO_BIN_EXE_gherkinz")),
            ("BASE", "HEAD^1"),
            ("PULL_REQUEST", "7"),
            ("TOKEN", token),
            ("GITHUB_API_URL", &self.url),
            ("GITHUB_REPOSITORY", "team/till"),
            ("GITHUB_STEP_SUMMARY", "summary.md"),
            ("no_proxy", "127.0.0.1"),
        ]);
        Run::of(&mut script)
    }
}

fn comment(id: usize, author: &str, body: &str) -> Value {
    json!({ "id": id, "user": { "type": author, "login": "someone" }, "body": body })
}

fn answer(mut stream: &TcpStream, comments: &mut Vec<Value>) -> std::io::Result<()> {
    let mut reader = BufReader::new(stream);
    let head: Vec<String> =
        reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let header = |name| head.iter().find_map(|line| line.strip_prefix(name));
    let mut request =
        vec![0; header("Content-Length: ").and_then(|it| it.parse().ok()).unwrap_or(0)];
    reader.read_exact(&mut request)?;
    let request: Value = serde_json::from_slice(&request).unwrap_or_default();
    let body = request["body"].as_str().unwrap_or_default();
    let (method, path) = head[0].split(' ').next_tuple().expect("a request line");
    let number: usize = path.rsplit(['=', '/']).next().and_then(|it| it.parse().ok()).unwrap_or(0);
    let path = path.strip_prefix("/repos/team/till/issues/").unwrap_or_default();
    let (status, reply) = match (header("Authorization: Bearer "), method) {
        (Some("write" | "read"), "GET") if path.starts_with("7/comments?") => {
            (200, json!(comments.chunks(PAGE).nth(number - 1).unwrap_or_default()))
        }
        (Some("write"), _) if body.chars().count() > MAX_COMMENT_CHARS => (422, json!({})),
        (Some("write"), "POST") if path == "7/comments" => {
            comments.push(comment(comments.len(), "Bot", body));
            (201, json!({}))
        }
        (Some("write"), "PATCH") if path.starts_with("comments/") => {
            comments[number]["body"] = json!(body);
            (200, json!({}))
        }
        (Some("write" | "read"), _) => (403, json!({ "message": "Not accessible" })),
        _ => (401, json!({ "message": "Bad credentials" })),
    };
    write!(stream, "HTTP/1.1 {status} Reply\r\nConnection: close\r\n\r\n{reply}")
}

/// A repository whose last commit raises a limit.
fn pull_request() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("gherkinz.toml", "[models.till]\npaths = \"features\"\noutput = \"till.tex\"\n");
    scratch.write(FILE, TILL.replace("at most 12", "at most 20")).commit();
    scratch.edit(FILE, "at most 5", "at most 7").run("generate").exits(0);
    scratch.commit();
    scratch
}

#[test]
#[ignore = "needs curl and jq"]
fn with_curl_one_comment_is_kept_up_to_date_on_any_page() {
    let others = (0..2 * PAGE + 5).map(|id| match id {
        3 => comment(id, "User", "<!-- gherkinz -->\nPasted by a person."),
        4 => comment(id, "Bot", "Coverage is 90%."),
        _ => comment(id, "User", "Looks fine."),
    });
    let others = others.collect_vec();
    let (api, scratch) = (Api::serve(others.clone()), pull_request());
    api.run(&scratch, "write").exits(0).prints("::warning file=features/till.feature,line=24");
    let summary = scratch.read("summary.md");
    assert!(summary.contains("Withdraw now allows") && summary.contains("✅ gherkinz check"));
    assert_eq!(
        text(&api.comments()[others.len()]["body"]),
        format!("<!-- gherkinz -->\n{summary}")
    );

    scratch.edit(FILE, "at most 7", "at most 3").commit();
    api.run(&scratch, "write").exits(1);
    let comments = api.comments();
    let (own, rest) = comments.split_last().expect("comments");
    assert_eq!(rest, others);
    let own = text(&own["body"]);
    assert!(own.contains("no longer allows") && own.contains("❌ gherkinz generate"), "{own}");
}

#[test]
#[ignore = "needs curl and jq"]
fn with_curl_a_read_only_token_leaves_the_report_in_the_summary() {
    let (api, scratch) = (Api::serve(Vec::new()), pull_request());
    api.run(&scratch, "read").exits(0).prints("This token may not comment");
    assert!(api.comments().is_empty());
    assert!(scratch.read("summary.md").contains("Withdraw now allows"));
    api.run(&scratch, "expired").exits(1).prints("status 401");
}

#[test]
#[ignore = "needs curl and jq"]
fn with_curl_a_failed_check_or_a_missing_base_fails_the_job() {
    let (api, scratch) = (Api::serve(Vec::new()), pull_request());
    scratch.edit(FILE, "at most 20", "at most 12").run("generate").exits(0);
    api.run(scratch.commit(), "write").exits(1);
    assert!(text(&api.comments()[0]["body"]).contains("❌ gherkinz check"));

    let (origin, clone) = (pull_request(), Scratch::new());
    clone.git(&format!("clone -q --depth 1 --no-local {} .", origin.path("").display()));
    api.run(&clone, "write").exits(1);
    assert!(text(&api.comments()[0]["body"]).contains("fetch-depth"));
}

#[test]
#[ignore = "needs curl and jq"]
fn with_curl_a_long_report_still_fits_a_comment() {
    let (api, scratch) = (Api::serve(Vec::new()), Scratch::new());
    let schemas =
        (0..400).map(|n| format!(r"\begin{{schema}}{{Step{n}}} \Xi S \where n = 0 \end{{schema}}"));
    let goals =
        (0..400).map(|n| format!(r"\begin{{zed}} Reachable{n} \defs [S | n = {n}] \end{{zed}}"));
    let start = r"\begin{zed} S \defs [n : \nat] \also Init \defs [S' | n' = 0] \end{zed}";
    scratch.write("gherkinz.toml", "[models.wide]\npaths = \"wide.tex\"\n").commit();
    scratch.write("wide.tex", format!("{start}\n{}", schemas.chain(goals).join("\n"))).commit();
    api.run(&scratch, "write").exits(1);
    assert!(scratch.read("summary.md").len() > MAX_COMMENT_CHARS);
    assert!(text(&api.comments()[0]["body"]).contains("The job summary has them."));
}

#[test]
fn the_pre_commit_hooks_pass_a_sound_model_and_stop_a_broken_one() {
    let hooks = std::fs::read_to_string(repository(".pre-commit-hooks.yaml")).expect("the hooks");
    let commands =
        hooks.lines().filter_map(|line| line.strip_prefix("  entry: gherkinz ")).collect_vec();
    let scratch = pull_request();
    let codes = || commands.iter().map(|command| scratch.run(command).code).collect_vec();
    assert_eq!(codes(), [Some(0); 2]);
    scratch.edit(FILE, "at most 20", "at most 12");
    assert_eq!(codes(), [Some(1); 2]);
}

/// actionlint reads an action's metadata only through a workflow that uses it, and does not read
/// its steps at all. So the steps are also put to it as a workflow of their own.
#[test]
#[ignore = "needs actionlint"]
fn actionlint_passes_the_workflows_and_the_action() {
    let scratch = Scratch::with(".github");
    let action = scratch.copy("action.yml").read("action.yml");
    let (inputs, steps) = action.split_once("runs:\n  using: composite\n").expect("a composite");
    let names = inputs.lines().filter(|line| line.starts_with("  ") && line.ends_with(':'));
    let inputs = names.map(|name| format!("    {name} {{ type: string }}\n")).join("");
    let steps = steps.lines().map(|line| format!("  {line}\n")).join("");
    let workflow = format!(
        "on:\n  workflow_call:\n    inputs:\n{inputs}jobs:\n  steps:\n    runs-on: ubuntu-latest\n{steps}"
    );
    scratch.write(".github/workflows/steps.yml", workflow).commit();
    Run::of(&mut scratch.program("actionlint")).exits(0);
}
