//! The report of a real run, in headless Chromium.

use std::time::Duration;

use browser_rig::Browser;
use desktop::wait_for;
use serde_json::{Value, json};
use tickwell::prelude::*;

use crate::folder::Folder;

const ODD_NAME: &str = "'\"></title><img src=x><script>document.title = 1</script>";

/// Forty frames, of which the tenth is very late.
struct Stutter(u32);

impl Game for Stutter {
    fn start(&mut self, cx: &mut Context<Self>) -> Result<(), Failure> {
        cx.each_frame(ODD_NAME, |Stutter(frames), frame| {
            *frames += 1;
            match frames {
                10 => std::thread::sleep(Duration::from_secs(1)),
                40 => frame.exit(),
                _ => {}
            }
        });
        Ok(())
    }

    fn name(&self) -> &str {
        ODD_NAME
    }
}

fn traced() -> Folder {
    let folder = Folder::with("run.json", "");
    Headless::new().trace(folder.path("run.json")).leave_signals().run(Stutter(0)).unwrap();
    folder
}

struct Tab(Browser, Value);

impl Tab {
    fn open(url: &str, is_ready: &str) -> Self {
        let mut browser = Browser::start();
        let created = browser.call(None, "Target.createTarget", json!({"url": url}));
        let target = json!({"targetId": created["targetId"], "flatten": true});
        let session = browser.call(None, "Target.attachToTarget", target)["sessionId"].take();
        let mut tab = Self(browser, session);
        wait_for(url, || (tab.eval(is_ready) == true).then_some(()));
        tab
    }

    fn call(&mut self, method: &str, params: Value) -> Value {
        self.0.call(Some(&self.1), method, params)
    }

    fn eval(&mut self, script: &str) -> Value {
        let params = json!({"expression": script, "returnByValue": true});
        let mut answer = self.call("Runtime.evaluate", params);
        assert!(answer["exceptionDetails"].is_null(), "{answer}");
        answer["result"]["value"].take()
    }
}

#[test]
#[ignore = "needs Chromium: run `cargo xtask browser`"]
fn the_page_plots_the_late_frame_names_its_cause_as_text_and_fetches_nothing() {
    let folder = traced();
    assert_eq!(folder.run("report run.json").0, Some(0));
    let url = format!("file://{}", folder.path("run.html").display());
    let mut tab = Tab::open(&url, "document.readyState == 'complete' && document.title != ''");
    tab.eval("window.all = (selector) => [...document.querySelectorAll(selector)]");
    tab.eval("window.box = (element) => element.getBoundingClientRect()");

    assert_eq!(tab.eval("document.title"), format!("{ODD_NAME}: frame report"));
    assert_eq!(tab.eval("all('script, img, link, [src], [href]').length"), 0);
    assert_eq!(tab.eval("performance.getEntriesByType('resource').length"), 0);
    let worst = tab.eval("all('h3')[0].parentNode.innerText");
    let worst = worst.as_str().unwrap();
    assert!(worst.contains("Frame 10 took") && worst.contains(&format!("{ODD_NAME} took")));

    assert_eq!(tab.eval("all('svg g').length"), 40);
    for width in [1100, 360] {
        let screen =
            json!({"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": false});
        tab.call("Emulation.setDeviceMetricsOverride", screen);
        for claim in [
            "document.documentElement.scrollWidth <= innerWidth",
            "box(all('svg g')[9]).height > 200 && all('svg g')[9].matches('.late')",
            "box(all('svg .timely')[0]).height < 60",
            "box(all('.timeline .task')[0]).width > 0.5 * box(all('.timeline')[0]).width",
        ] {
            assert_eq!(tab.eval(claim), true, "{claim}, at {width} pixels");
        }
    }
}
