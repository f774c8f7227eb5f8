
const PAGE = 100;
const data = JSON.parse($("data").textContent);
const names = data.term.map((term, row) => `${term}\n${data.forms[row]}`.toLowerCase());
const texts = data.texts.map((text) => text.toLowerCase());
let sorting = { by: "rank", sign: 1 };
let sorted = [];
let found = [];

function sort() {
  const { by, sign } = sorting;
  // Seeds come last by rank, since what was learned is the news.
  const values = by === "rank" ? data.rank.map((rank) => rank || Infinity) : data[by].map((value) => value ?? -Infinity);
  sorted = [...names.keys()].sort((a, b) => sign * ((values[a] > values[b]) - (values[a] < values[b])));
  for (const heading of document.querySelectorAll("th[data-by]")) {
    heading.ariaSort = heading.dataset.by !== by ? null : sign > 0 ? "ascending" : "descending";
  }
  search();
}

function search() {
  const [text, label, wide] = [$("search").value.trim().toLowerCase(), $("class").value, $("wide").checked];
  const matches = (row) => names[row].includes(text) || (wide && texts[data.evidence[row]].includes(text));
  found = sorted.filter((row) => (!label || data.class[row] === label) && matches(row));
  found = [...found.filter((row) => data.term[row] === text), ...found.filter((row) => data.term[row] !== text)];
  $("count").textContent = found.length < names.length ? `${number(found.length)} of ${number(names.length)}` : number(names.length);
  $("rows").replaceChildren();
  more();
}

function more() {
  const shown = $("rows").children.length;
  const cell = (className, ...content) => element("td", { className }, ...content);
  for (const row of found.slice(shown, shown + PAGE)) {
    const forms = data.forms[row] && element("small", { className: "soft" }, data.forms[row]);
    const cells = [
      cell("number soft", data.rank[row] ? number(data.rank[row]) : "seed"),
      cell("", element("b", {}, data.term[row]), forms),
      cell("", data.class[row]),
      cell("number", data.rank[row] && data.score[row]?.toFixed(3)),
      cell("number", number(data.frequency[row] ?? 0)),
      cell("soft", data.texts[data.evidence[row]]),
    ];
    $("rows").append(element("tr", {}, ...cells));
  }
  $("more").hidden = found.length <= shown + PAGE;
}

for (const heading of document.querySelectorAll("th[data-by]")) {
  heading.onclick = () => {
    const { by } = heading.dataset;
    sorting = { by, sign: by === sorting.by ? -sorting.sign : ["score", "frequency"].includes(by) ? -1 : 1 };
    sort();
  };
}
$("filters").oninput = search;
$("more").onclick = more;
sort();
