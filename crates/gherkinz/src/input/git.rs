//! Reads files as they were in a commit. It only asks `git` for objects, and writes nothing.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, bail, ensure};
use itertools::Itertools;

use super::walk::{MAX_MODEL_BYTES, is_feature};
use super::{Document, MAX_FILE_BYTES};
use crate::paths::absolute;
use crate::report::Rejected;

const LINK_MODE: &str = "120000";
const SUBMODULE_MODE: &str = "160000";

pub struct Revision {
    /// As the user wrote it.
    pub name: String,
    commit: String,
    /// The top of the work tree.
    root: PathBuf,
}

/// A file or folder in the commit, with links followed.
struct Object {
    id: String,
    is_folder: bool,
    size: u64,
}

struct File {
    absolute: PathBuf,
    shown: PathBuf,
    object: Object,
    is_link: bool,
}

impl File {
    fn new(shown: PathBuf, object: Object, is_link: bool) -> anyhow::Result<Self> {
        Ok(Self { absolute: absolute(&shown)?, shown, object, is_link })
    }
}

impl Revision {
    /// Finds a commit in the repository that holds `near`.
    pub fn open(name: &str, near: &Path) -> anyhow::Result<Self> {
        let near = absolute(near)?;
        let folder = near.ancestors().find(|folder| folder.is_dir()).unwrap_or(&near);
        let root = git(folder, ["rev-parse", "--show-toplevel"], "")
            .context("--base needs a git repository; to compare two paths, leave it out")?;
        let root = Path::new(line(&root).as_str()).canonicalize()?;
        let wanted = format!("{name}^{{commit}}");
        let Ok(commit) = git(&root, ["rev-parse", "--verify", "--end-of-options", &wanted], "")
        else {
            let is_shallow =
                line(&git(&root, ["rev-parse", "--is-shallow-repository"], "")?) == "true";
            ensure!(
                !is_shallow,
                "this shallow clone has no commit `{name}`; fetch it, as with `git fetch \
                 --unshallow`, or set `fetch-depth` for actions/checkout"
            );
            bail!("there is no commit `{name}`; give a branch, tag or commit that `git log` knows");
        };
        Ok(Self { name: name.to_owned(), commit: line(&commit), root })
    }

    pub fn has(&self, path: &Path) -> anyhow::Result<bool> {
        Ok(self.object(path)?.is_some())
    }

    /// Whether a path lies in the repository.
    pub fn covers(&self, path: &Path) -> bool {
        self.within(path).is_ok()
    }

    /// The named files, and the feature files below the named folders. Missing paths give none.
    pub fn read_all(&self, paths: &[PathBuf]) -> anyhow::Result<Vec<Document>> {
        let (mut files, mut seen) = (Vec::new(), BTreeSet::new());
        for path in paths {
            self.find(path, &mut files, &mut seen)?;
        }
        let files = files.into_iter().unique_by(|file| file.absolute.clone());
        let (links, mut files): (Vec<_>, Vec<_>) = files.partition(|file| file.is_link);
        for link in links {
            // A link to a file of the same model is that file again.
            if files.iter().all(|file| file.object.id != link.object.id) {
                files.push(link);
            }
        }
        let sizes = || files.iter().map(|file| file.object.size);
        ensure!(
            sizes().all(|size| size <= MAX_FILE_BYTES) && sizes().sum::<u64>() <= MAX_MODEL_BYTES,
            "at {}, the model's files pass the limit of {} MiB each or {} MiB in all",
            self.name,
            MAX_FILE_BYTES >> 20,
            MAX_MODEL_BYTES >> 20
        );
        let ids = files.iter().map(|file| format!("{}\n", file.object.id)).join("");
        let contents = git(&self.root, ["cat-file", "--batch="], &ids)?;
        let mut rest = &contents[..];
        let documents = files.into_iter().map(|File { absolute: path, shown, object, .. }| {
            // Each object stands between an empty heading and a line end.
            let record =
                rest.split_off(..object.size as usize + 2).context("git's output is cut short")?;
            let name = format!("{}:{}", self.name, shown.display());
            Ok(Document { path, ..Document::decode(name, &record[1..record.len() - 1])? })
        });
        Ok(Rejected::gather(documents)?)
    }

    /// What a file was called, if git sees that it has been renamed since.
    pub fn former_path(&self, path: &Path) -> anyhow::Result<Option<PathBuf>> {
        let arguments =
            ["diff-index", "-z", "-M", "--name-status", "--diff-filter=R", &self.commit, "--"];
        let listing = git(&self.root, arguments, "")?;
        let (listing, within) = (String::from_utf8_lossy(&listing), self.within(path)?);
        let renamed = listing.split('\0').tuples().find(|(_, _, to)| *to == within);
        Ok(renamed.map(|(_, from, _)| self.root.join(from)))
    }

    /// `seen` has the folders already listed, so that a link to one above cannot loop.
    fn find(
        &self,
        path: &Path,
        files: &mut Vec<File>,
        seen: &mut BTreeSet<String>,
    ) -> anyhow::Result<()> {
        let Some(object) = self.object(path)? else { return Ok(()) };
        if !object.is_folder {
            files.push(File::new(path.to_owned(), object, false)?);
            return Ok(());
        }
        if !seen.insert(object.id.clone()) {
            return Ok(());
        }
        let listing = git(&self.root, ["ls-tree", "-r", "-z", "--long", &object.id], "")?;
        for entry in String::from_utf8_lossy(&listing).split_terminator('\0') {
            let fields = entry
                .split_once('\t')
                .and_then(|(about, name)| Some((about.split_whitespace().collect_tuple()?, name)));
            let ((mode, _, id, size), name) = fields.context("cannot read git's list of files")?;
            let file = path.join(name);
            match mode {
                _ if name.split('/').any(|part| part.starts_with('.')) => {}
                SUBMODULE_MODE => {
                    bail!("{} is a submodule; compare it from inside", file.display())
                }
                LINK_MODE => match self.object(&file)? {
                    Some(target) if target.is_folder => self.find(&file, files, seen)?,
                    Some(target) if is_feature(&file) => files.push(File::new(file, target, true)?),
                    None if is_feature(&file) => bail!(
                        "at {}, the link {} leads to no file in the repository",
                        self.name,
                        file.display()
                    ),
                    _ => {}
                },
                _ if is_feature(&file) => {
                    let object =
                        Object { id: id.to_owned(), is_folder: false, size: size.parse()? };
                    files.push(File::new(file, object, false)?);
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn object(&self, path: &Path) -> anyhow::Result<Option<Object>> {
        let request = format!("{}:{}\n", self.commit, self.within(path)?);
        let answer =
            line(&git(&self.root, ["cat-file", "--batch-check", "--follow-symlinks"], &request)?);
        Ok(match answer.split(' ').collect_tuple() {
            Some((id, kind @ ("blob" | "tree"), size)) => size.parse().ok().map(|size| Object {
                id: id.to_owned(),
                is_folder: kind == "tree",
                size,
            }),
            _ => None,
        })
    }

    /// A path as git names it.
    fn within(&self, path: &Path) -> anyhow::Result<String> {
        let absolute = absolute(path)?;
        let below = absolute.strip_prefix(&self.root).with_context(|| {
            format!("{} is outside the repository {}", path.display(), self.root.display())
        })?;
        Ok(below.iter().map(OsStr::display).join("/"))
    }
}

fn git<const N: usize>(
    folder: &Path,
    arguments: [&str; N],
    input: &str,
) -> anyhow::Result<Vec<u8>> {
    // A file cannot fill up while git waits for its output to be read, as a pipe could.
    let mut file = tempfile::tempfile()?;
    file.write_all(input.as_bytes()).and_then(|()| file.rewind())?;
    let output = (Command::new("git").current_dir(folder).args(arguments).stdin(Stdio::from(file)))
        .output()
        .context("cannot run git; is it installed?")?;
    ensure!(output.status.success(), "git says: {}", line(&output.stderr));
    Ok(output.stdout)
}

fn line(output: &[u8]) -> String {
    String::from_utf8_lossy(output).trim_end_matches(['\r', '\n']).to_owned()
}
