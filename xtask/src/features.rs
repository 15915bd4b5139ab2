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

/// `cargo xtask room` lints this feature, since it takes minutes to build.
const LEFT_OUT: &str = "room";

/// The option that turns on the features of these packages, but for the one that is left out.
pub fn nearly_all(packages: &[&str]) -> Outcome<String> {
    let chosen = features_of(packages)?;
    let all =
        chosen.iter().flat_map(|(name, list)| list.iter().map(move |it| format!("{name}/{it}")));
    Ok(format!("--features={}", all.collect::<Vec<_>>().join(",")))
}

fn features_of(packages: &[&str]) -> Outcome<Vec<(String, Vec<String>)>> {
    let json = output(host_cargo("metadata").args(["--no-deps", "--format-version=1"]))?;
    let metadata: Metadata = serde_json::from_str(&json).map_err(|error| error.to_string())?;
    let chosen = metadata.packages.into_iter().filter(|it| packages.contains(&it.name.as_str()));
    let is_listed = |feature: &String| !["default", LEFT_OUT].contains(&feature.as_str());
    Ok(chosen.map(|it| (it.name, it.features.into_keys().filter(is_listed).collect())).collect())
}

pub fn check() -> Outcome {
    for (name, features) in &features_of(&[&PUBLISHED_LIBRARIES[..], &PUBLISHED_PROGRAMS].concat())?
    {
        for feature in [""].into_iter().chain(features.iter().map(String::as_str)) {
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
