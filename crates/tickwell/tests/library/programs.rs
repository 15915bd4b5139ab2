//! The programs that the real-window tests start: Bounce and the examples.

use std::process::{Command, Stdio};
use std::sync::LazyLock;

use serde_json::Value;

/// Their files. Cargo does not build them for a test, which would then run stale ones.
static BUILT: LazyLock<Vec<String>> = LazyLock::new(|| {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--workspace", "--examples", "--bin=bounce"]);
    cargo.arg("--message-format=json-render-diagnostics");
    let output = cargo.stderr(Stdio::inherit()).output().expect("cargo");
    assert!(output.status.success(), "the programs did not build");
    let messages = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>();
    messages.filter_map(|message| Some(message.ok()?["executable"].as_str()?.to_owned())).collect()
});

/// The file of `bounce`, or of an example. The first call builds them all.
pub fn built(name: &str) -> &'static str {
    BUILT.iter().find(|file| file.ends_with(&format!("/{name}"))).expect(name)
}
