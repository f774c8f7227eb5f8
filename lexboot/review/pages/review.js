
const LISTINGS = { rank: "By rank", useful: "Most useful first", decided: "Decided" };
const SIGNS = { accept: "✓", reject: "✕", move: "→", undecided: "" };
const BAND = 50;
const examples = new Map(); // by term: a list, or null while it is on its way
let view = null;
let steps = Promise.resolve();
let failures = 0;

const written = (row) => (row.forms[0]?.toLowerCase() === row.term ? row.forms[0] : row.term); // RA, not ra
const current = () => view.rows[view.cursor.at - view.first];

async function post(action) {
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(action) };
  const response = await fetch(location.pathname, request).catch(() => {
    throw new Error("Not saved: lexboot review has stopped. Your earlier decisions are safe. Start it again to go on.");
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

/** Keys are taken in turn, each on the view that the one before left. After a failure, those waiting are dropped. */
function step(action) {
  const before = failures;
  steps = steps.then(async () => {
    if (failures !== before) return;
    try {
      const wanted = action();
      if (!wanted) return;
      view = await post({ cursor: view?.cursor, ...wanted });
      $("error").hidden = true;
      draw();
    } catch (error) {
      failures += 1;
      Object.assign($("error"), { hidden: false, textContent: error.message });
    }
  });
}

const deciding = (verdict, to) => current() && { do: "decide", term: current().term, verdict, to };
const decide = (verdict, to) => step(() => deciding(verdict, to));
const go = (place) => step(() => ({ do: "go", cursor: { ...view.cursor, at: place(view.cursor.at) } }));
const show = (change) => step(() => ({ do: "open", cursor: { ...view.cursor, ...change() } }));
const undo = () => step(() => ({ do: "undo" }));
const after = (choices, choice) => choices[(choices.indexOf(choice) + 1) % choices.length];

function button(text, pressed, onclick, properties = {}, key = "") {
  const node = element("button", { onclick, ...properties }, text, key && element("kbd", {}, key));
  if (pressed !== null) node.setAttribute("aria-pressed", pressed);
  return node;
}

function draw() {
  const { label, listing } = view.cursor;
  history.replaceState(null, "", `#${new URLSearchParams({ label, listing })}`);
  $("classes").replaceChildren(...view.classes.map((name) => button(name, name === label, () => show(() => ({ label: name })))));
  $("listings").replaceChildren(
    ...Object.entries(LISTINGS).map(([name, text]) => button(text, name === listing, () => show(() => ({ listing: name })))),
  );
  $("progress").textContent = `${number(view.judged)} of ${number(view.length)} judged`;
  if (view.message) $("message").textContent = view.message;
  drawList();
  drawTerm(current());
  drawRates();
  // The term in view comes first, so that it does not wait for the whole list's.
  if (current()) fetchExamples([current()]).then(() => fetchExamples(view.rows));
}

function drawList() {
  const items = view.rows.map((row, index) => {
    const at = view.first + index;
    return element(
      "li",
      { className: row.verdict, role: "option", ariaSelected: String(at === view.cursor.at), onclick: () => go(() => at) },
      element("span", { className: "place" }, number(at + 1)),
      element("span", { className: "name", title: row.term }, written(row)),
      element("span", { className: "sign" }, `${SIGNS[row.verdict]} ${row.to ?? ""}`),
    );
  });
  $("list").replaceChildren(...items);
  const chosen = items[view.cursor.at - view.first];
  if (chosen && innerWidth > 640) chosen.scrollIntoView({ block: "nearest" });
}

function drawTerm(row) {
  $("grounds").hidden = $("actions").hidden = !row;
  $("question").textContent = row ? `Does it belong in ${view.cursor.label}?` : "";
  $("term").textContent = row ? written(row) : "No terms in this list";
  $("facts").textContent = row ? facts(row).join("  ·  ") : "";
  if (!row) return;
  $("actions").replaceChildren(
    button("Accept", row.verdict === "accept", () => decide("accept"), { className: "accept" }, "Y"),
    button("Reject", row.verdict === "reject", () => decide("reject"), { className: "reject" }, "N"),
    ...view.targets.map((name, index) =>
      button(`Move to ${name}`, row.to === name, () => decide("move", name), { className: "move" }, index < 9 && `${index + 1}`),
    ),
    button("Undo", null, undo, {}, "U"),
  );
  $("evidence").textContent = row.evidence ?? "None in this version of the lexicon.";
  drawExamples(row);
}

function facts(row) {
  const others = row.forms.filter((form) => form !== written(row)).slice(0, 4);
  return [
    row.rank === null ? "not in this version" : row.rank ? `rank ${number(row.rank)}` : "seed",
    row.rank && (row.confidence !== null ? `confidence ${row.confidence.toFixed(2)}` : `score ${row.score?.toFixed(2)}`),
    row.frequency && `frequency ${number(row.frequency)}`,
    others.length && `also written ${others.join(", ")}`,
  ].filter(Boolean);
}

function drawExamples(row) {
  const found = examples.get(row.term);
  const figures = (found ?? []).map((example) =>
    element(
      "figure",
      {},
      element("p", {}, example.before, element("mark", {}, example.mention), example.after),
      element("figcaption", {}, element("b", {}, example.doc_id), example.title),
    ),
  );
  const none = element("p", { className: "soft" }, found ? "No sentence was found." : "Looking…");
  $("examples").replaceChildren(...(figures.length ? figures : [none]));
}

async function fetchExamples(rows) {
  const wanted = rows.filter((row) => !examples.has(row.term));
  if (!wanted.length) return;
  for (const row of wanted) examples.set(row.term, null);
  try {
    const found = await post({ do: "examples", forms: Object.fromEntries(wanted.map((row) => [row.term, row.forms])) });
    for (const [term, list] of Object.entries(found)) examples.set(term, list);
    if (current()) drawExamples(current());
  } catch (error) {
    for (const row of wanted) examples.delete(row.term);
    $("examples").textContent = `No sentences: ${error.message}`;
  }
}

function drawRates() {
  $("advice").textContent = view.advice?.text ?? "Your decisions on this class, from every review. Any can be changed.";
  $("advice").className = view.advice?.stop ? "stop" : "";
  const bands = view.bands.map((band) => {
    const part = (className, count) => {
      const node = element("span", { className });
      node.style.width = `${(100 * count) / band.size}%`;
      return node;
    };
    return element(
      "div",
      { className: "band" },
      element("span", { className: "soft" }, `${number(band.first)}–${number(band.first + band.size - 1)}`),
      element("span", {}, element("b", {}, `${Math.round((100 * band.accepted) / band.judged)}%`), ` of ${band.judged}`),
      element("div", { className: "bar" }, part("accept", band.accepted), part("reject", band.judged - band.accepted)),
    );
  });
  $("bands").replaceChildren(...bands.reverse());
}

const MOVES = {
  "arrowdown j": () => go((at) => at + 1),
  "arrowup k": () => go((at) => at - 1),
  pagedown: () => go((at) => at + BAND),
  pageup: () => go((at) => at - BAND),
  home: () => go(() => 0),
  end: () => go(() => view.length),
};
// Holding one of these down must not judge a run of terms unread.
const PRESSES = {
  "y a": () => decide("accept"),
  "n r": () => decide("reject"),
  "u z": undo,
  "backspace delete": () => decide("undecided"),
  c: () => show(() => ({ label: after(view.classes, view.cursor.label) })),
  o: () => show(() => ({ listing: after(Object.keys(LISTINGS), view.cursor.listing) })),
  "/": () => $("find").select(),
  "1 2 3 4 5 6 7 8 9": (key) => step(() => view.targets[key - 1] && deciding("move", view.targets[key - 1])),
};

document.addEventListener("keydown", (event) => {
  const key = event.key.toLowerCase();
  if (event.target === $("find")) {
    const term = $("find").value;
    if (key === "enter" && term.trim()) step(() => ({ do: "find", term }));
    if (key === "enter" || key === "escape") $("find").blur();
    return;
  }
  if (!view || event.altKey || ((event.ctrlKey || event.metaKey) && key !== "z")) return;
  const bound = Object.entries({ ...MOVES, ...PRESSES }).find(([keys]) => keys.split(" ").includes(key));
  if (!bound) return;
  event.preventDefault();
  if (!event.repeat || bound[0] in MOVES) bound[1](key);
});

const resumed = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
step(() => ({ do: "open", cursor: resumed.label ? resumed : undefined }));
