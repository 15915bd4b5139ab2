//! `tickwell save show`.

use std::collections::BTreeMap;

use tickwell::Harness;
use tickwell::prelude::*;

use crate::folder::Folder;

type Pockets = (Option<Option<()>>, BTreeMap<(u8, u8), String>, Vec<f32>, Result<char, ()>);

#[derive(Clone)]
struct Pedlar(Pockets);

impl Game for Pedlar {
    const STATE: State<Self> = State::part(&|pedlar: &mut Self| &mut pedlar.0);

    fn start(&mut self, cx: &mut Context<Self>) -> Result<(), Failure> {
        cx.schedule(Schedule::every_millis(100).named("haggle"), |_, _, _| {});
        cx.save("quick");
        Ok(())
    }
}

fn save() -> Vec<u8> {
    let wares = BTreeMap::from([((1, 2), "\u{1b}[31mred".into())]);
    Harness::new(Pedlar((Some(None), wares, vec![0.5, f32::NAN], Ok('£')))).saves()["quick"].clone()
}

#[test]
fn a_save_is_printed_with_its_tasks_and_its_text_stays_text() {
    let (status, text, _) = Folder::with("quick.save", save()).run("save show quick.save");
    let expected = r#"game     "Pedlar"
version  1, in format 2
time     0.000 s, after tick 0, at 60 ticks a second
task     "haggle"

[
    Some(None),
    {
        [1, 2]: "\u{1b}[31mred"
    },
    [0.5, NaN],
    Ok('£')
]
"#;
    assert_eq!((status, text.as_str()), (Some(0), expected));
}

#[test]
fn a_file_that_is_no_whole_save_gets_its_cause() {
    for (bytes, cause) in [(&save()[..40], "cut short"), (b"hello", "not a saved game")] {
        let (status, _, error) = Folder::with("file", bytes).run("save show file");
        assert!(status == Some(1) && error.contains(cause), "{error}");
    }
}
