//! `tickwell report`, on traces whose times are made up.

use std::fs;

use serde_json::{Value, json};

use crate::folder::Folder;

/// A trace with a budget of 20 ms. Its times are milliseconds.
struct Trace {
    text: String,
    now: f64,
    last_start: f64,
    frames: u64,
}

impl Trace {
    fn new() -> Self {
        let mut trace = Self { text: "[\n".into(), now: 0.0, last_start: 0.0, frames: 0 };
        let args = json!({"name": "Pond", "tickwell_trace": 1});
        trace.text += &format!("{},\n", json!({"ph": "M", "name": "process_name", "args": args}));
        trace
    }

    fn slice(&mut self, cat: &str, name: &str, length: f64, args: Value) {
        let [ts, dur] = [self.now * 1e3, length * 1e3];
        let event =
            json!({"ph": "X", "cat": cat, "name": name, "ts": ts, "dur": dur, "args": args});
        self.text += &format!("{event},\n");
    }

    fn work(&mut self, category: &str, name: &str, length: f64) -> &mut Self {
        self.slice(category, name, length, json!({}));
        self.now += length;
        self
    }

    fn frame(&mut self, work: &[(&str, f64)], mut args: Value) -> &mut Self {
        self.frames += 1;
        args["number"] = self.frames.into();
        args["budget_us"] = 20_000.into();
        args["gap_us"] = ((self.now - self.last_start) * 1e3).into();
        self.last_start = self.now;
        self.slice("frame", "Frame", work.iter().map(|(_, length)| length).sum(), args);
        for &(name, length) in work {
            self.work(if name == "tick" { name } else { "task" }, name, length);
        }
        self
    }

    fn steady(&mut self, frames: u32) -> &mut Self {
        for _ in 0..frames {
            self.frame(&[("tick", 2.0)], json!({})).work("wait", "wait", 18.0);
        }
        self
    }

    fn whole(&self) -> String {
        format!("{}{}\n]\n", self.text, json!({"ph": "i", "cat": "end", "name": "end"}))
    }

    fn page(&self) -> String {
        let folder = Folder::with("run.json", self.whole());
        let (status, out, error) = folder.run("report run.json");
        assert!(status == Some(0) && error.is_empty() && out.contains("run.html"), "{error}");
        fs::read_to_string(folder.path("run.html")).unwrap()
    }
}

#[track_caller]
fn assert_says_in_order(page: &str, texts: &[&str]) {
    let body = page.split_once("<main>").unwrap().1;
    texts.iter().fold(body, |rest, text| {
        rest.split_once(text).unwrap_or_else(|| panic!("no {text:?} in {rest}")).1
    });
}

#[test]
fn a_steady_run_has_no_late_frame_and_a_rest_is_none() {
    let mut trace = Trace::new();
    trace.steady(50).work("wait", "rest", 9000.0);
    let page = trace.frame(&[("tick", 2.0)], json!({"after_rest": true})).page();
    assert_says_in_order(&page, &["0 of 51", "longest frame<dd>20.0 ms", "No frame was late"]);
}

#[test]
fn the_time_from_a_press_to_its_present_has_a_row_if_there_was_a_press() {
    let mut trace = Trace::new();
    assert!(!trace.steady(5).page().contains("press to present"));
    for delay in [8_000, 8_000, 31_000] {
        trace.steady(1).slice("presented", "press presented", 0.0, json!({"delay_us": delay}));
    }
    assert_says_in_order(&trace.page(), &["press to present<td>8.0", "<td>31.0 ms</table>"]);
}

#[test]
fn each_late_frame_is_given_its_cause_and_the_worst_comes_first() {
    let mut trace = Trace::new();
    trace.steady(5).frame(&[("tick", 2.0), ("save", 88.0)], json!({}));
    trace.frame(&[("tick", 10.0); 4], json!({}));
    trace.steady(1).frame(&[("tick", 2.0)], json!({})).work("slice", "paths", 68.0);
    trace.steady(1).work("wait", "wait", 40.0);
    trace.frame(&[("tick", 2.0)], json!({"woke_late": true})).work("wait", "wait", 48.0);
    let expected = [
        "5 of 12",
        "Frame 6 took <b>90.0 ms",
        "<code>save</code> took 88.0 ms",
        "Frame 9 took <b>70.0 ms",
        "slice of <code>paths</code> took 68.0 ms",
        "Frame 10 took <b>60.0 ms",
        "woke 40.0 ms late",
        "Frame 11 took <b>50.0 ms",
        "30.0 ms more went by outside the loop",
        "Frame 7 took <b>40.0 ms",
        "after a gap of 90.0 ms it ran 4 ticks",
    ];
    assert_says_in_order(&trace.steady(1).page(), &expected);
}

#[test]
fn a_game_that_is_always_a_little_too_slow_is_late() {
    let mut trace = Trace::new();
    (0..30).for_each(|_| _ = trace.frame(&[("water", 22.0)], json!({"overrun": "water"})));
    assert_says_in_order(&trace.page(), &["30 of 30", "<code>water</code>, with 30"]);
}

#[test]
fn a_long_run_with_endless_names_makes_a_small_page_that_keeps_its_one_spike() {
    let mut trace = Trace::new();
    for number in 1..=30_000 {
        let cost = if number == 12_345 { 99.0 } else { 20.0 };
        trace.frame(&[(&format!("ship {number}"), cost)], json!({}));
    }
    let page = trace.page();
    assert!(page.len() < 300_000, "{} bytes", page.len());
    assert_says_in_order(&page, &["1 of 30000", "late><title>Frame 12345: 99.0", "(all others)"]);
}

#[test]
fn names_stay_text() {
    let mut trace = Trace::new();
    let page = trace.frame(&[("'><img src=x>\"&\x1b", 50.0)], json!({})).steady(1).page();
    assert!(!page.contains("<img") && !page.contains('\x1b'));
    assert!(page.contains(r"title='&#x27;&gt;&lt;img src=x&gt;&quot;&amp;\u{1b}: 50.0 ms'"));
}

#[test]
fn a_trace_that_is_cut_anywhere_gives_what_it_holds_with_a_warning() {
    let text = Trace::new().steady(10).text.clone();
    for lost in [0, 1, 2, 30] {
        let folder = Folder::with("run.json", &text[..text.len() - lost]);
        let (status, out, warning) = folder.run("report run.json -o page");
        assert!(status == Some(0) && out.contains("of 10") && warning.contains("cut short"));
        assert!(fs::read_to_string(folder.path("page")).unwrap().contains("is cut short"));
    }
}

#[test]
fn a_bad_file_fails_with_its_name_and_the_cause_and_makes_no_page() {
    let good = Trace::new().steady(3).whole();
    for (text, name, cause) in [
        (String::new(), "missing", "os error 2"),
        (String::new(), "run", "it is empty"),
        ("[actions]\n".into(), "run", "not a Tickwell trace"),
        ("[\n{\"ph\":\"M\",\"name\":\"other\"}\n]".into(), "run", "not a Tickwell trace"),
        ("\0".repeat(3 << 20), "run", "not a Tickwell trace"),
        (Trace::new().whole(), "run", "before its first frame"),
        (good.replace("_trace\":1", "_trace\":2"), "run", "newer format 2"),
        (good.replace("18000.0", "-1"), "run", "damaged at line 5"),
    ] {
        let folder = Folder::with("run", text);
        let (status, out, error) = folder.run(&format!("report {name} -o page"));
        assert_eq!((status, &*out, folder.path("page").exists()), (Some(1), "", false));
        assert!(error.contains(&format!("{name:?}")) && error.contains(cause), "{error}");
    }
}

#[test]
fn absurd_times_are_no_panic() {
    let mut trace = Trace::new();
    (0..20).for_each(|_| _ = trace.frame(&[("tick", 1e300), ("tick", 0.0)], json!({})));
    assert_says_in_order(&trace.page(), &["20 of 20"]);
}

#[test]
fn the_trace_is_never_overwritten_under_any_name() {
    let text = Trace::new().steady(3).whole();
    let folder = Folder::with("run.html", &text);
    fs::hard_link(folder.path("run.html"), folder.path("link")).unwrap();
    for more in ["", " -o run.html", " -o ./run.html", " -o link"] {
        let (status, _, error) = folder.run(&format!("report run.html{more}"));
        assert!(status == Some(1) && error.contains("is a trace"), "{error}");
    }
    assert_eq!(fs::read_to_string(folder.path("run.html")).unwrap(), text);
}

#[test]
fn it_replaces_only_a_page_of_its_own() {
    let folder = Folder::with("index.json", Trace::new().steady(3).whole());
    fs::write(folder.path("index.html"), "<!doctype html>My game").unwrap();
    for arguments in ["report index.json", "report index.json -o index.html"] {
        let (status, _, error) = folder.run(arguments);
        assert!(status == Some(1) && error.contains("is no report"), "{error}");
    }
    fs::remove_file(folder.path("index.html")).unwrap();
    assert_eq!(folder.run("report index.json -o index.html").0, Some(0));
    assert_eq!(folder.run("report index.json").0, Some(0));
}

#[test]
#[cfg(unix)]
fn a_page_that_does_not_fit_leaves_the_old_one() {
    let folder = Folder::with("run.json", Trace::new().steady(3).whole());
    assert_eq!(folder.run("report run.json -o page").0, Some(0));
    let old = fs::read_to_string(folder.path("page")).unwrap();
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", r#"ulimit -f 1; "$0" report run.json -o page"#]);
    shell.arg(env!("CARGO_BIN_EXE_tickwell")).current_dir(folder.path(""));
    assert_eq!(shell.output().unwrap().status.code(), Some(1));
    assert_eq!(fs::read_to_string(folder.path("page")).unwrap(), old);
}
