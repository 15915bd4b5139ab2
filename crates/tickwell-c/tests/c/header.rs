//! Checks that `tickwell.h` and the library agree, by declaring all that the Rust source exports in C.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::fs;
use std::process::Command;

use syn::{Expr, FnArg, GenericArgument, Item, Lit, PathArguments, ReturnType, Type};

use crate::rig::{WARNINGS, source, succeed};

fn items() -> Vec<Item> {
    let abi = fs::read_dir(source("src/abi")).unwrap().map(|entry| entry.unwrap().path());
    let files = abi.chain([source("src/session/mod.rs"), source("src/memory/mod.rs")]);
    files
        .flat_map(|path| syn::parse_file(&fs::read_to_string(path).unwrap()).unwrap().items)
        .collect()
}

fn c_type(rust: &Type, items: &[Item]) -> String {
    match rust {
        Type::Ptr(pointer) => {
            let constness = if pointer.mutability.is_some() { "" } else { "const" };
            // The strings of a command line are not `const` in C, but the library only reads them.
            let target = c_type(&pointer.elem, items).replace("char const *", "char *");
            format!("{target} {constness} *")
        }
        Type::BareFn(function) => {
            let inputs: Vec<_> = function.inputs.iter().map(|it| c_type(&it.ty, items)).collect();
            format!("__typeof__({} (*)({}))", c_result(&function.output, items), inputs.join(", "))
        }
        Type::Path(path) => {
            let last = path.path.segments.last().unwrap();
            if let PathArguments::AngleBracketed(option) = &last.arguments
                && let GenericArgument::Type(function) = &option.args[0]
            {
                return c_type(function, items);
            }
            let alias = items.iter().find_map(|item| match item {
                Item::Type(alias) if alias.ident == last.ident => Some(c_type(&alias.ty, items)),
                _ => None,
            });
            alias.unwrap_or_else(|| match last.ident.to_string().as_str() {
                "CText" => "char const *".into(),
                "usize" => "size_t".into(),
                "f32" => "float".into(),
                "f64" => "double".into(),
                "i32" => "int32_t".into(),
                name @ ("u8" | "u32" | "u64") => format!("uint{}_t", &name[1..]),
                name => name.trim_start_matches("c_").into(),
            })
        }
        _ => panic!("a type that C does not have"),
    }
}

fn c_result(output: &ReturnType, items: &[Item]) -> String {
    match output {
        ReturnType::Default => "void".into(),
        ReturnType::Type(_, it) => c_type(it, items),
    }
}

#[test]
fn the_header_declares_just_what_the_library_exports() {
    let (items, mut exported) = (items(), BTreeSet::new());
    let mut check =
        String::from("#include <tickwell.h>\n#define SAME(a, b) _Static_assert((a) == (b), #a)\n");
    for item in &items {
        match item {
            Item::Fn(function) if function.sig.ident.to_string().starts_with("tw_") => {
                let signature = &function.sig;
                assert!(
                    signature.abi.is_some() && !function.attrs.is_empty(),
                    "{}",
                    signature.ident
                );
                let input = |it: &FnArg| match it {
                    FnArg::Typed(it) => c_type(&it.ty, &items),
                    FnArg::Receiver(_) => unreachable!(),
                };
                let inputs = signature.inputs.iter().map(input).collect::<Vec<_>>().join(", ");
                let inputs = if inputs.is_empty() { "void" } else { &inputs };
                writeln!(
                    check,
                    "{} {}({inputs});",
                    c_result(&signature.output, &items),
                    signature.ident
                )
                .unwrap();
                exported.insert(signature.ident.to_string());
            }
            Item::Struct(it) if it.ident.to_string().starts_with("tw_") => {
                let name = &it.ident;
                let fields = it.fields.iter().map(|field| {
                    (
                        c_type(&field.ty, &items),
                        field.ident.as_ref().unwrap().to_string().replace("r#", ""),
                    )
                });
                let members: String =
                    fields.clone().map(|(kind, field)| format!("{kind} {field};")).collect();
                writeln!(check, "struct ours_{name} {{ {members} }};").unwrap();
                writeln!(check, "SAME(sizeof({name}), sizeof(struct ours_{name}));").unwrap();
                // A field that only the header has could hide in the padding, but then lacks a value here.
                writeln!(check, "{name} all_{name} = {{ {} }};", "0, ".repeat(it.fields.len()))
                    .unwrap();
                for (kind, field) in fields {
                    writeln!(
                        check,
                        "SAME(offsetof({name}, {field}), offsetof(struct ours_{name}, {field}));"
                    )
                    .unwrap();
                    writeln!(
                        check,
                        "SAME(_Generic(all_{name}.{field}, {kind}: 1, default: 0), 1);"
                    )
                    .unwrap();
                }
            }
            Item::Const(it) if it.ident.to_string().starts_with("TW_") => {
                let Expr::Lit(syn::ExprLit { lit: Lit::Int(value), .. }) = &*it.expr else {
                    panic!()
                };
                writeln!(check, "SAME({}, {value});", it.ident).unwrap();
            }
            _ => {}
        }
    }
    compile("check.c", &check, &["-std=gnu11", "-Wextra", "-Werror"]);

    let header = fs::read_to_string(source("include/tickwell.h")).unwrap();
    let prototypes = header
        .lines()
        .filter(|it| it.starts_with(char::is_lowercase) && !it.starts_with("typedef"));
    let names = prototypes.filter_map(|line| line.split_once('(')?.0.rsplit([' ', '*']).next());
    let declared: BTreeSet<String> =
        names.filter(|it| it.starts_with("tw_")).map(String::from).collect();
    assert_eq!(declared, exported);
    assert!((40..=60).contains(&declared.len()));
}

#[test]
fn the_header_compiles_without_warnings_as_c99() {
    let program = "#include <tickwell.h>\nint a, b;\nint main(void) { return TW_STATE(tw_start(TW_OPTIONS(.argc = 0)), a, b); }";
    compile("plain.c", program, &[&WARNINGS[..], &["-std=c99"]].concat());
}

pub fn compile(name: &str, program: &str, flags: &[&str]) {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join(name);
    fs::write(&file, format!("{program}\n")).unwrap();
    succeed(
        Command::new("cc")
            .args(flags)
            .args(["-fsyntax-only", "-I"])
            .arg(source("include"))
            .arg(file),
    );
}
