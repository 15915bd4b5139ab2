//! Lints each feature of each published crate alone, so that none leans on another by accident.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::shell::{
    Outcome, PUBLISHED_LIBRARIES, PUBLISHED_PROGRAMS, SHARE_DEPENDENCIES, host_cargo, output, run,
};

#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Package>,
}

#[derive(Deserialize)]
struct Package {
    name: String,
    features: BTreeMap<String, IgnoredAny>,
}

pub fn check() -> Outcome {
    let json = output(host_cargo("metadata").args(["--no-deps", "--format-version=1"]))?;
    let metadata: Metadata = serde_json::from_str(&json).map_err(|error| error.to_string())?;
    let is_published =
        |name: &str| PUBLISHED_LIBRARIES.iter().chain(&PUBLISHED_PROGRAMS).any(|it| *it == name);
    for Package { name, features } in metadata.packages.iter().filter(|it| is_published(&it.name)) {
        let features = features.keys().map(String::as_str).filter(|it| *it != "default");
        for feature in [""].into_iter().chain(features) {
            eprintln!("{name} with [{feature}]");
            let mut clippy = host_cargo("clippy");
            clippy.args(["--quiet", "--locked", "--no-default-features", "--package", name]);
            // The libraries use the crates beneath winit, so they must be linted without that help.
            if PUBLISHED_PROGRAMS.contains(&name.as_str()) {
                clippy.arg(SHARE_DEPENDENCIES);
            }
            run(clippy.args(["--features", feature, "--", "-D", "warnings"]))?;
        }
    }
    Ok(())
}
