import functools
import http.server
import json
import os
import shutil
import threading

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.lexicon.lexicon_support import AWKWARD
from tests.review.review_support import MARKUP, command, saved


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not chromium:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not installed")
    with sync_playwright() as playwright:
        expect.set_options(timeout=30_000)
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser):
    opened, errors = browser.new_page(), []
    opened.on("pageerror", errors.append)
    yield opened
    assert not errors
    assert opened.evaluate("window.ran") is None
    opened.close()


@pytest.fixture
def reviewing(page, server):
    page.goto(server.url)
    expect(page.locator("#term")).to_have_text("methanol")
    return page


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
    page.evaluate("steps")


def test_judging_by_keyboard(reviewing, store):
    expect(reviewing.locator("figure", has_text="US2").locator("p")).to_have_text(MARKUP.replace("once", "twice"))
    expect(reviewing.locator("figcaption").first).to_contain_text("A <i>title</i>")
    assert reviewing.locator("#list .name").all_text_contents()[1 : 1 + len(AWKWARD)] == AWKWARD
    press(reviewing, "y", "n", "ArrowDown", "1", "y", "u")
    expected = {"methanol": "accept", AWKWARD[0]: "reject", AWKWARD[2]: "disease"}
    assert saved(store) == {("substance", term): verdict for term, verdict in expected.items()}
    expect(reviewing.locator("#term")).to_have_text(AWKWARD[3])
    reviewing.reload()
    expect(reviewing.locator("#term")).to_have_text(AWKWARD[1])  # the one that was skipped
    press(reviewing, "Home", "Backspace", "c")
    reviewing.get_by_role("button", name="Reject").click()
    expect(reviewing.locator("#advice")).to_contain_text("Every term is judged")
    assert saved(store)["disease", "gout"] == "reject"
    assert ("substance", "methanol") not in saved(store)


def test_fast_typing_hit_rates_and_advice(reviewing, store):
    press(reviewing, *"yyyyn" * 10)
    expect(reviewing.locator("#advice")).to_contain_text("Worth reading on: 40 of 50")
    press(reviewing, *"ynnnnnnnnn" * 5)
    expect(reviewing.locator("#advice")).to_contain_text("stopped paying: 5 of 50")
    assert reviewing.locator(".band b").all_text_contents() == ["10%", "80%"]
    assert len(saved(store)) == 100


def test_orders_search_and_a_held_key(reviewing, store):
    press(reviewing, "o")
    expect(reviewing.locator("#term")).to_have_text("term 120")  # the most frequent and the lowest ranked
    press(reviewing, "/", *"term 7", "Enter")
    for _ in range(5):
        reviewing.keyboard.down("y")
    press(reviewing, "o")
    assert reviewing.locator("#list .name").all_text_contents() == ["term 7"]
    assert saved(store) == {("substance", "term 7"): "accept"}


def test_a_failed_save_is_shown(reviewing, server):
    server.shutdown()
    server.server_close()
    press(reviewing, "y")
    expect(reviewing.get_by_role("alert")).to_contain_text("Not saved")
    expect(reviewing.locator("#term")).to_have_text("methanol")


def test_another_site_gets_nowhere_even_with_the_address(page, server, store, tmp_path):
    (tmp_path / "index.html").write_text(f'<iframe src="{server.url}"></iframe>')
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as other:
        threading.Thread(target=other.serve_forever, args=(0.01,), daemon=True).start()
        page.goto(f"http://127.0.0.1:{other.server_port}/")
        other.shutdown()
    body = json.dumps({"do": "decide", "term": "methanol", "verdict": "reject"})
    write = {"method": "POST", "body": body, "headers": {"Content-Type": "application/json"}}
    for request in ({}, write, write | {"mode": "no-cors"}):
        script = "([url, request]) => fetch(url, request).then((answer) => answer.text(), () => '')"
        assert page.evaluate(script, [server.url, request]) == ""
    assert page.frames[1].locator("#term").count() == 0
    assert not saved(store)


def test_the_report_works_offline(page, store, tmp_path):
    gold = {
        "id": "1",
        "text": "ethanol, methanol and tin",
        "spans": [[0, 7, "Chem"], [9, 17, "Chem"], [22, 25, "Chem"]],
    }
    (tmp_path / "gold.jsonl").write_text(json.dumps(gold))
    out, requests = tmp_path / "report.html", []
    command(
        "report",
        "--store",
        store,
        "--name",
        "long",
        "--out",
        out,
        "--gold",
        tmp_path / "gold.jsonl",
        "--map",
        "chem=substance",
    )
    page.context.set_offline(True)
    page.on("request", lambda request: requests.append(request.url))
    page.goto(out.as_uri())
    assert requests == [out.as_uri()]
    expect(page.locator("#figures dd").first).to_have_text("4")
    section = page.locator("#class-1")
    expect(section.locator("figure", has_text="F1 by size")).to_contain_text("The best F1 is 0.800")
    expect(section.locator(".patterns tr").nth(1).locator("td")).to_have_text(
        ["acetone | ethanol | methanol", "2 of 3", "0.67"]
    )
    assert (
        section.locator("figure", has_text="Drift").locator("circle title").first.text_content().endswith("likeness 1")
    )

    terms = page.locator("#rows b")
    page.select_option("#class", "substance")
    assert terms.all_text_contents()[1 : 1 + len(AWKWARD)] == AWKWARD
    page.get_by_text("Show more").click()
    expect(terms).to_have_count(122 + len(AWKWARD))
    page.fill("#search", "TERM 12")
    expect(terms).to_have_text(["term 12", "term 120"])
    page.fill("#search", "")
    page.get_by_role("button", name="frequency").click()
    expect(terms.first).to_have_text("term 120")
