//! Drives `programs/scripted.c`.

use std::process::{Command, Output};

use serde_json::Value;

use crate::rig::{Home, all_of, given, source, succeed};

/// The names that a script can use for buttons.
const BUTTONS: [(&str, i32); 9] = [
    ("Space", 44),
    ("Right", 79),
    ("R", 21),
    ("F2", 59),
    ("F4", 61),
    ("C", 6),
    ("J", 13),
    ("K", 14),
    ("Mouse", 512),
];

pub struct Scripted {
    pub home: Home,
    pub program: String,
    pub variables: Vec<(&'static str, &'static str)>,
}

impl Scripted {
    pub fn new() -> Self {
        Self::built_with("")
    }

    pub fn built_with(flags: &str) -> Self {
        let mut this = Self { home: Home::linux(), program: String::new(), variables: Vec::new() };
        this.rebuild(flags);
        this
    }

    pub fn rebuild(&mut self, flags: &str) {
        let flags = format!("{flags} -Wno-use-after-free -pthread");
        self.program =
            self.home.build("scripted", &source("tests/programs/scripted.c"), "tickwell", &flags);
    }

    pub fn with(mut self, name: &'static str, value: &'static str) -> Self {
        self.variables.push((name, value));
        self
    }

    pub fn command(&self, script: &str) -> Command {
        let mut command = self.home.command("timeout");
        command
            .args(["--signal=KILL", "100", &self.program])
            .envs(self.variables.clone())
            .args(words(script));
        command
    }

    pub fn run(&self, script: &str) -> Output {
        self.command(script).output().unwrap()
    }

    /// Gives each state that the game has printed. It must end well, with no error or warning.
    #[track_caller]
    pub fn states(&self, script: &str) -> Vec<Value> {
        let output = self.run(script);
        assert!(
            output.status.success() && output.stderr.is_empty(),
            "{script}: {}",
            all_of(&output)
        );
        states_in(&output)
    }

    #[track_caller]
    pub fn play(&self, script: &str) -> Value {
        self.states(script).pop().unwrap()
    }

    pub fn tickwell(&self, arguments: &str) -> String {
        succeed(self.home.command(given("TICKWELL_COMMAND")).args(arguments.split(' ')))
    }
}

pub fn words(script: &str) -> impl Iterator<Item = String> {
    script.split_whitespace().map(|word| {
        let (verb, name) = word.split_once(':').unwrap_or_default();
        let button =
            BUTTONS.iter().find(|it| it.0 == name && ["tap", "press", "release"].contains(&verb));
        button.map_or(word.into(), |(_, code)| format!("{verb}:{code}"))
    })
}

pub fn states_in(output: &Output) -> Vec<Value> {
    String::from_utf8_lossy(&output.stdout)
        .lines()
        .filter_map(|it| serde_json::from_str(it).ok())
        .collect()
}

/// A state without what the game keeps outside it.
pub fn declared(state: &Value) -> Value {
    let mut state = state.clone();
    for name in ["sounds", "tick_runs", "tick", "paused", "saved"] {
        state.as_object_mut().unwrap().remove(name);
    }
    state
}
