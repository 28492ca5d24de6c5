//! Each `.tex` file in `machines/` and `errors/` has a snapshot of what it gives beside it.

use crate::support::{describe, tex_files};

fn snapshots(folder: &str) -> Vec<String> {
    let snapshot = |(path, text): (std::path::PathBuf, String)| {
        let name = path.file_stem().unwrap().to_string_lossy().into_owned();
        let described = describe(&text);
        insta::with_settings!({ snapshot_path => folder, prepend_module_to_snapshot => false, omit_expression => true }, {
            insta::assert_snapshot!(name, described);
        });
        described
    };
    tex_files(&format!("tests/z/{folder}")).into_iter().map(snapshot).collect()
}

#[test]
fn specifications_give_their_machines() {
    assert!(snapshots("machines").iter().all(|described| !described.contains("Error:")));
}

#[test]
fn faulty_specifications_give_all_their_errors() {
    assert!(snapshots("errors").iter().all(|described| described.starts_with("Error:")));
}
