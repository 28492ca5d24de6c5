use pretty_assertions::assert_eq;
use serde_json::{Value, json};

use crate::common::{Run, Scratch};
use crate::{ACCOUNT, HOSTILE, starter, titled};

/// Opens the model's page in a frame of this width, and gives what `probe` returns there.
fn in_chromium(scratch: &Scratch, width: u32, probe: &str) -> Value {
    let page = scratch.run("generate --format html").exits(0).stdout;
    let prelude = "const all = (selector) => [...document.querySelectorAll(selector)];
        const texts = (selector) => all(selector).map((it) => it.innerText.trim());";
    let script =
        format!("{prelude} parent.postMessage(JSON.stringify((() => {{ {probe} }})()), '*')");
    scratch.write("page.html", format!("{page}<script>{script}</script>"));
    // A frame, because a headless window cannot be made as narrow as a phone.
    let frame = format!(
        "<script>onmessage = (event) => document.body.textContent = `RESULT${{encodeURIComponent(event.data)}}RESULT`</script>
        <iframe src=page.html width={width} height=800></iframe>"
    );
    let mut chromium = scratch.write("frame.html", frame).program("chromium");
    chromium.args([
        "--headless",
        "--disable-gpu",
        "--no-first-run",
        "--disable-background-networking",
    ]);
    chromium.args([
        "--disable-component-update",
        "--disable-sync",
        "--disable-quic",
        "--user-data-dir=profile",
    ]);
    chromium.args(is_root(scratch).then_some("--no-sandbox"));
    chromium.args(["--virtual-time-budget=5000", "--dump-dom"]).arg(scratch.path("frame.html"));
    let dom = Run::of(&mut chromium).exits(0).stdout;
    let result = dom.split("<body>RESULT").nth(1).and_then(|rest| rest.split("RESULT").next());
    let decoded = percent_encoding::percent_decode_str(result.expect(&dom)).decode_utf8_lossy();
    serde_json::from_str(&decoded).unwrap()
}

/// Chromium does not start as root with its sandbox on.
fn is_root(scratch: &Scratch) -> bool {
    cfg!(unix) && Run::of(scratch.program("id").arg("-u")).stdout.trim() == "0"
}

#[test]
fn the_page_refers_to_nothing_outside_itself() {
    let page = starter().run("generate --format html").exits(0).prints("default-src 'none'").stdout;
    assert!(!page.contains("src=") && !page.contains("@import") && !page.contains("<link"));
    for link in page.split("href=\"").skip(1).filter_map(|rest| rest.split('"').next()) {
        let target = link.strip_prefix('#').expect(link);
        assert!(page.contains(&format!("id=\"{target}\"")), "{link} leads nowhere");
    }
}

#[test]
#[ignore = "needs chromium"]
fn pointing_at_a_predicate_lights_its_steps_in_chromium() {
    let probe = "
        const line = all('.line').find((it) => it.innerText.includes('balance + amount'));
        line.dispatchEvent(new PointerEvent('pointerover', { bubbles: true }));
        const colour = (it) => getComputedStyle(it).backgroundColor;
        const [steps, english] = [texts('.step.lit'), texts('.english .lit')];
        const visible = colour(all('.step.lit')[0]) !== colour(all('.step:not(.lit)')[0]);
        document.body.dispatchEvent(new PointerEvent('pointerover', { bubbles: true }));
        const standsOut = colour(line) !== colour(all('.line:not(.inferred)')[0]);
        const beside = line.getBoundingClientRect().right <
            line.closest('.block').querySelector('article').getBoundingClientRect().left;
        return { steps, english, looks: [visible, standsOut, beside], left: all('.lit').length };";
    let seen = in_chromium(&starter(), 1300, probe);
    let steps = seen["steps"].as_array().unwrap();
    assert!(steps.contains(&json!("Then the balance should be 40")), "{seen}");
    assert!(!seen["steps"].to_string().contains("withdraws"), "{seen}");
    assert!(seen["english"][0].as_str().unwrap().contains("the amount"), "{seen}");
    assert_eq!((&seen["looks"], &seen["left"]), (&json!([true, true, true]), &json!(0)));
}

#[test]
#[ignore = "needs chromium"]
fn the_overview_and_glossary_show_in_chromium() {
    let scratch = Scratch::new();
    scratch.write(ACCOUNT, include_str!("../cases/heater.feature"));
    let probe = "
        const cells = (row) => [...row.cells].map((it) => it.innerText);
        const rows = all('#effects tr').map(cells);
        const effect = (operation, name) => rows.find((row) => row[0] === operation)[rows[0].indexOf(name)];
        return {
            effects: [effect('Raise', 'target'), effect('Raise', 'mode'), effect('Press', 'target')],
            glossary: texts('#glossary tr th.z').sort(),
            states: all('svg .state').length,
        };";
    let expected = json!({
        "effects": ["reads, changes", "reads", ""],
        "glossary": ["mode", "step?", "target"],
        "states": 3,
    });
    assert_eq!(in_chromium(&scratch, 1300, probe), expected);
}

#[test]
#[ignore = "needs chromium"]
fn hostile_titles_stay_text_and_fit_a_phone_in_chromium() {
    let title = HOSTILE[..10].join(" ");
    let scratch = starter();
    scratch.write(ACCOUNT, titled(&title));
    let probe = "return {
        titles: [document.title, texts('h1')[0], all('article h3')[0].firstChild.data.trim()],
        elements: all('script, img').length,
        fits: document.documentElement.scrollWidth <= innerWidth,
    };";
    let expected = json!({ "titles": [title, title, title], "elements": 2, "fits": true });
    assert_eq!(in_chromium(&scratch, 360, probe), expected);
}
