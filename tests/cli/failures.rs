//! Whatever goes wrong around a write, the old file survives and nothing panics.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::os::unix::process::CommandExt;
use std::process::Stdio;

use pretty_assertions::assert_eq;

use crate::common::{Run, Scratch};
use crate::{ACCOUNT, SPEC, starter};

const BINARY: &str = env!("CARGO_BIN_EXE_gherkinz");

/// A project whose specification is out of date, and that specification.
fn stale() -> (Scratch, String) {
    let scratch = starter();
    scratch.run("generate").exits(0);
    scratch.edit(ACCOUNT, "Paying in", "Paying up");
    let old = scratch.read(SPEC);
    (scratch, old)
}

fn files_in_specs(scratch: &Scratch) -> usize {
    fs::read_dir(scratch.path("specs")).unwrap().count()
}

#[test]
fn a_failing_write() {
    let (scratch, old) = stale();
    // One block is less than a specification.
    let script = "ulimit -f 1; exec \"$0\" generate";
    let run = Run::of(scratch.program("sh").args(["-c", script, BINARY]));
    run.exits(2).says("cannot write specs/main.tex");
    assert_eq!((scratch.read(SPEC), files_in_specs(&scratch)), (old, 1));
}

#[test]
fn a_read_only_folder() {
    let (scratch, old) = stale();
    let set_mode =
        |path, mode| fs::set_permissions(scratch.path(path), Permissions::from_mode(mode));
    let mut command = scratch.command(&["generate"]);
    if scratch.path(SPEC).metadata().unwrap().uid() == 0 {
        // Root may write anywhere, so a copy of the binary runs as a user who owns nothing.
        Run::of(scratch.program("cp").args([BINARY, "copy"])).exits(0);
        Run::of(scratch.program("chmod").args(["-R", "a+rX", "."])).exits(0);
        command = scratch.program("./copy");
        command.arg("generate").uid(65534);
    }
    set_mode("specs", 0o555).unwrap();
    let run = Run::of(&mut command);
    set_mode("specs", 0o755).unwrap();
    run.exits(2).says("cannot write specs/main.tex");
    assert_eq!(scratch.read(SPEC), old);
}

#[test]
fn a_closed_pipe_leaves_the_status_alone() {
    let (scratch, _) = stale();
    for (args, code) in
        [(&["generate", "features"][..], 0), (&["explain"], 0), (&["generate", "--check"], 1)]
    {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        Run::of(scratch.command(args).stdout(writer.try_clone().unwrap()).stderr(writer))
            .exits(code);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_behind_standard_output() {
    let full = fs::File::options().write(true).open("/dev/full").unwrap();
    let run = Run::of(starter().command(&["generate", "features"]).stdout(full));
    run.exits(2).says("cannot write to standard output");
}

#[test]
fn several_runs_at_once() {
    let (scratch, _) = stale();
    let start = |_| scratch.command(&["generate"]).stderr(Stdio::piped()).spawn().unwrap();
    for child in (0..6).map(start).collect::<Vec<_>>() {
        Run::from(child.wait_with_output().unwrap()).exits(0);
    }
    scratch.run("generate --check").exits(0);
    assert_eq!(files_in_specs(&scratch), 1);
}

#[test]
fn links_that_loop_or_repeat_add_nothing() {
    let scratch = starter();
    let expected = scratch.run("generate features").exits(0).stdout;
    symlink(".", scratch.path("features/here")).unwrap();
    symlink("round", scratch.path("features/round")).unwrap();
    symlink("account.feature", scratch.path("features/same.feature")).unwrap();
    assert_eq!(scratch.run("generate features").exits(0).stdout, expected);
    scratch.run("generate features -o features/round").exits(2).says("cannot write");
    scratch.run("generate features --force -o features/same.feature").exits(2).says("is an input");
    symlink("lost.feature", scratch.path("features/lost.feature")).unwrap();
    scratch.run("generate features").exits(2).says("lost.feature");
}

#[test]
fn writing_keeps_a_link_and_the_files_mode() {
    let (scratch, _) = stale();
    fs::set_permissions(scratch.path(SPEC), Permissions::from_mode(0o640)).unwrap();
    symlink(SPEC, scratch.path("link.tex")).unwrap();
    scratch.run("generate -o link.tex").exits(0);
    assert!(scratch.path("link.tex").is_symlink() && scratch.read(SPEC).contains("Paying up"));
    assert_eq!(scratch.path(SPEC).metadata().unwrap().mode() & 0o777, 0o640);
}

#[test]
fn folders_that_all_link_to_each_other_are_each_walked_once() {
    let scratch = starter();
    for from in 0..16 {
        scratch.write(format!("features/{from}/notes.txt"), "");
        for to in 0..16 {
            symlink(format!("../{to}"), scratch.path(format!("features/{from}/{to}"))).unwrap();
        }
    }
    fs::rename(scratch.path(ACCOUNT), scratch.path("features/9/account.feature")).unwrap();
    scratch.run("explain").exits(0).prints("15 steps");
}

#[test]
fn a_configuration_behind_a_dead_link_is_not_passed_over() {
    let scratch = starter();
    symlink("lost.toml", scratch.path("features/gherkinz.toml")).unwrap();
    scratch.run("check features").exits(2).says("cannot read features/gherkinz.toml");
}

#[test]
fn no_spelling_of_a_path_gets_past_a_guard() {
    let scratch = starter();
    scratch.write("mine.tex", "mine");
    symlink(".", scratch.path("here")).unwrap();
    for file in [ACCOUNT, "gherkinz.toml", "mine.tex"] {
        let before = scratch.read(file);
        for spelling in ["missing/../{}", "{}/.", "{}/", "here/a/b/../../{}", "{}/x/.."] {
            let path = spelling.replace("{}", file);
            scratch.run(&format!("generate -o {path}")).exits(2);
            scratch.run(&format!("check --graph {path}")).exits(2);
            scratch.run_with_input(&["animate"], &format!("save {path}")).exits(2);
            if file != "mine.tex" {
                scratch.run(&format!("generate --force -o {path}")).exits(2);
            }
            assert_eq!(scratch.read(file), before, "{path}");
        }
    }
    scratch.run("init missing/..").exits(2).says("is there already");
    assert!(!scratch.path("missing").exists());
}
