//! Works out which modules use which of their siblings, and finds the circles among them.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use petgraph::algo::tarjan_scc;
use petgraph::graphmap::DiGraphMap;

use crate::modules::{Modules, Segments};

/// A module's name, as it is kept in [`Modules`].
type Name<'a> = &'a [String];

/// Sibling modules, each of which leads to all the others.
pub struct Circle {
    pub members: Vec<String>,
    /// For each use of one member by another, a place where that happens.
    examples: Vec<String>,
}

impl fmt::Display for Circle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a circle of {}", self.members.join(", "))?;
        self.examples.iter().try_for_each(|example| write!(f, "\n    {example}"))
    }
}

pub fn circles(modules: &Modules) -> Vec<Circle> {
    let uses = sibling_uses(modules);
    let graph = DiGraphMap::<Name, ()>::from_edges(uses.keys().copied());
    let circle = |mut members: Vec<Name>| {
        members.sort();
        let is_inside = |(from, to): &(Name, Name)| members.contains(from) && members.contains(to);
        Circle {
            examples: uses.iter().filter(|it| is_inside(it.0)).map(|it| it.1.clone()).collect(),
            members: members.iter().map(|name| name.join("::")).collect(),
        }
    };
    tarjan_scc(&graph).into_iter().filter(|members| members.len() > 1).map(circle).collect()
}

/// Each pair of siblings of which the first uses the second, with an example.
fn sibling_uses(modules: &Modules) -> BTreeMap<(Name<'_>, Name<'_>), String> {
    let mut uses = BTreeMap::new();
    for (user, module) in &modules.0 {
        let imports = module.imports.iter().map(|(_, path)| path).chain(&module.globs);
        for path in imports.chain(&module.mentions) {
            let mut resolver = Resolver { modules, user, under_way: BTreeSet::new() };
            let used = match resolver.resolve(user, path) {
                // One word that names a module, outside a `use`, is a variable of the same name.
                Some(Found::Module(_)) if path.len() == 1 && module.mentions.contains(path) => None,
                Some(Found::Module(used) | Found::ItemOf(used)) => Some(used),
                None => None,
            };
            if let Some(pair @ (from, to)) = used.and_then(|used| siblings_above(user, used)) {
                let [from, to, user, path] = [from, to, user, path].map(|it| it.join("::"));
                uses.entry(pair).or_insert(format!("{from} -> {to}: {user} names {path}"));
            }
        }
    }
    uses
}

/// The two siblings that are, or that hold, these modules. There are none if one holds the other.
fn siblings_above<'a>(one: Name<'a>, other: Name<'a>) -> Option<(Name<'a>, Name<'a>)> {
    let fork = one.iter().zip(other).position(|(one, other)| one != other)?;
    Some((&one[..=fork], &other[..=fork]))
}

#[derive(Clone, Copy)]
enum Found<'a> {
    Module(Name<'a>),
    ItemOf(Name<'a>),
}

/// Follows the paths of one module, `user`, through its own imports and those of its ancestors.
struct Resolver<'a> {
    modules: &'a Modules,
    user: Name<'a>,
    /// The names that are being looked up. Globs can lead back to one of them.
    under_way: BTreeSet<(Name<'a>, &'a str)>,
}

impl<'a> Resolver<'a> {
    /// It is `None` for a name from another crate, and for a local one.
    fn resolve(&mut self, from: Name<'a>, path: &'a Segments) -> Option<Found<'a>> {
        let mut found = Found::Module(from);
        for (place, segment) in path.iter().enumerate() {
            let Found::Module(module) = found else { break };
            found = match segment.as_str() {
                "crate" => Found::Module(&[]),
                "self" => found,
                "super" => Found::Module(module.split_last()?.1),
                name => match self.look_up(module, name) {
                    // A macro may have declared it.
                    None if place > 0 => Found::ItemOf(module),
                    found => found?,
                },
            };
        }
        Some(found)
    }

    fn look_up(&mut self, module: Name<'a>, name: &'a str) -> Option<Found<'a>> {
        let child = [module, &[name.to_owned()]].concat();
        if let Some((child, _)) = self.modules.0.get_key_value(&child) {
            return Some(Found::Module(child));
        }
        if self.modules.0[module].items.contains(name) {
            return Some(Found::ItemOf(module));
        }
        if !self.under_way.insert((module, name)) {
            return None;
        }
        let found = self.look_up_import(module, name);
        self.under_way.remove(&(module, name));
        // Whoever takes a name from a sibling depends on that sibling, wherever it got the name.
        found.map(|found| if self.user.starts_with(module) { found } else { Found::ItemOf(module) })
    }

    fn look_up_import(&mut self, module: Name<'a>, name: &'a str) -> Option<Found<'a>> {
        let contents = &self.modules.0[module];
        if let Some((_, path)) = contents.imports.iter().find(|it| it.0 == name) {
            return self.resolve(module, path);
        }
        contents.globs.iter().find_map(|path| match self.resolve(module, path)? {
            Found::Module(source) => self.look_up(source, name),
            Found::ItemOf(_) => None,
        })
    }
}
