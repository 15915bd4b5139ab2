//! Reads a crate's modules: the names that each declares, and the paths that it mentions.
//!
//! Code for every system and feature is read at once, whatever its `cfg`.

use std::collections::{BTreeMap, BTreeSet};
use std::error::Error;
use std::fs;
use std::path::Path;

use proc_macro2::{Spacing, TokenStream, TokenTree};
use syn::visit::{self, Visit};
use syn::{Attribute, Expr, ExprLit, Item, ItemMod, Lit, UseTree};

/// The segments of a path. As the name of a module it starts below the crate's root.
pub type Segments = Vec<String>;

/// Every module of one crate, by its name.
#[derive(Default)]
pub struct Modules(pub BTreeMap<Segments, Module>);

#[derive(Default)]
pub struct Module {
    /// The names of its own items, other than modules.
    pub items: BTreeSet<String>,
    /// Each name that a `use` brings in, with its path.
    pub imports: Vec<(String, Segments)>,
    /// The paths before `::*`.
    pub globs: Vec<Segments>,
    /// The paths in its code.
    pub mentions: BTreeSet<Segments>,
}

type Read = Result<(), Box<dyn Error>>;

impl Modules {
    pub fn read(root: &Path) -> Result<Self, Box<dyn Error>> {
        let mut modules = Self::default();
        modules.read_file(&[], root, &root.with_file_name(""))?;
        Ok(modules)
    }

    /// `folder` is where the files of the module's children are.
    fn read_file(&mut self, name: &[String], file: &Path, folder: &Path) -> Read {
        let failed = |error: &dyn Error| format!("{}: {error}", file.display());
        let text = fs::read_to_string(file).map_err(|error| failed(&error))?;
        let items = syn::parse_file(&text).map_err(|error| failed(&error))?.items;
        self.read_items(name, &items, file, folder)
    }

    fn read_items(&mut self, name: &[String], items: &[Item], file: &Path, folder: &Path) -> Read {
        self.0.entry(name.to_vec()).or_default();
        for item in items {
            match item {
                Item::Mod(child) if is_unit_test(&child.attrs) => {}
                Item::Mod(child) => self.read_child(name, child, file, folder)?,
                _ => {
                    let module = self.0.entry(name.to_vec()).or_default();
                    module.items.extend(declared_name(item));
                    module.visit_item(item);
                }
            }
        }
        Ok(())
    }

    fn read_child(&mut self, parent: &[String], it: &ItemMod, file: &Path, folder: &Path) -> Read {
        let name = [parent, &[it.ident.to_string()]].concat();
        let folder = folder.join(it.ident.to_string());
        if let Some((_, items)) = &it.content {
            self.read_items(&name, items, file, &folder)
        } else if let Some(path) = it.attrs.iter().find_map(path_attribute) {
            let file = file.with_file_name(path);
            self.read_file(&name, &file, &file.with_file_name(""))
        } else if folder.join("mod.rs").exists() {
            self.read_file(&name, &folder.join("mod.rs"), &folder)
        } else {
            self.read_file(&name, &folder.with_extension("rs"), &folder)
        }
    }
}

impl Module {
    fn add_use(&mut self, prefix: &[String], tree: &UseTree) {
        let path_to = |last: &syn::Ident| match last == "self" && !prefix.is_empty() {
            true => prefix.to_vec(),
            false => [prefix, &[last.to_string()]].concat(),
        };
        match tree {
            UseTree::Path(it) => self.add_use(&path_to(&it.ident), &it.tree),
            UseTree::Group(it) => it.items.iter().for_each(|tree| self.add_use(prefix, tree)),
            UseTree::Glob(_) => self.globs.push(prefix.to_vec()),
            UseTree::Rename(it) => self.imports.push((it.rename.to_string(), path_to(&it.ident))),
            UseTree::Name(it) => {
                let path = path_to(&it.ident);
                self.imports.push((path[path.len() - 1].clone(), path));
            }
        }
    }

    /// A macro's arguments need not be Rust, so this looks for names that are joined by `::`.
    fn add_paths_in(&mut self, tokens: TokenStream) {
        let mut paths: Vec<Segments> = Vec::new();
        let mut is_joined = false;
        for token in tokens {
            match (&token, paths.last_mut()) {
                (TokenTree::Ident(name), Some(path)) if is_joined => path.push(name.to_string()),
                (TokenTree::Ident(name), _) => paths.push(vec![name.to_string()]),
                (TokenTree::Group(group), _) => self.add_paths_in(group.stream()),
                _ => {}
            }
            is_joined = matches!(&token, TokenTree::Punct(it)
                if it.as_char() == ':' && (is_joined || it.spacing() == Spacing::Joint));
        }
        self.mentions.extend(paths.into_iter().filter(|path| path.len() > 1));
    }
}

impl Visit<'_> for Module {
    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        if !is_unit_test(&item.attrs) && item.leading_colon.is_none() {
            self.add_use(&[], &item.tree);
        }
    }

    fn visit_item_fn(&mut self, item: &syn::ItemFn) {
        if !is_unit_test(&item.attrs) {
            visit::visit_item_fn(self, item);
        }
    }

    fn visit_path(&mut self, path: &syn::Path) {
        if path.leading_colon.is_none() {
            self.mentions.insert(path.segments.iter().map(|it| it.ident.to_string()).collect());
        }
        visit::visit_path(self, path);
    }

    fn visit_token_stream(&mut self, tokens: &TokenStream) {
        self.add_paths_in(tokens.clone());
    }
}

fn declared_name(item: &Item) -> Option<String> {
    let name = match item {
        Item::Const(it) => &it.ident,
        Item::Enum(it) => &it.ident,
        Item::Fn(it) => &it.sig.ident,
        Item::Macro(it) => it.ident.as_ref()?,
        Item::Static(it) => &it.ident,
        Item::Struct(it) => &it.ident,
        Item::Trait(it) => &it.ident,
        Item::Type(it) => &it.ident,
        Item::Union(it) => &it.ident,
        _ => return None,
    };
    Some(name.to_string())
}

/// Whether they hold `#[test]`, `#[cfg(test)]` or `#[cfg(all(test, ...))]`.
fn is_unit_test(attributes: &[Attribute]) -> bool {
    attributes.iter().any(|it| {
        let list = it.meta.require_list().ok().filter(|list| list.path.is_ident("cfg"));
        let condition = list.map(|it| it.tokens.to_string().replace(' ', "")).unwrap_or_default();
        it.path().is_ident("test") || condition == "test" || condition.starts_with("all(test,")
    })
}

/// The file in `#[path = "..."]`.
fn path_attribute(attribute: &Attribute) -> Option<String> {
    let pair = attribute.meta.require_name_value().ok().filter(|it| it.path.is_ident("path"))?;
    let Expr::Lit(ExprLit { lit: Lit::Str(file), .. }) = &pair.value else { return None };
    Some(file.value())
}
