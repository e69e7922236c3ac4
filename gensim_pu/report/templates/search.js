// The search box and a word's entry. The address holds the word, so Back and bookmarks work.

const query = byId("query");
const suggestions = byId("suggestions");
const grouped = (n) => n.toLocaleString("en");
const wordButton = (row) => element("button", { className: "word", onclick: () => choose(row) }, wordElement(row));

function neighbourRow({ row, similarity, low, high, votes }) {
  const cell = (className, ...children) => element("td", { className }, ...children);
  const cells = [
    cell("", wordButton(row)),
    cell("number counted", grouped(counts[row])),
    cell("number", similarity.toFixed(2)),
  ];
  if (resamples) {
    const bar = element("span", { className: `bar ${votes >= data.leastVotes ? "stable" : "unstable"}` });
    bar.style.setProperty("--share", votes / resamples);
    cells.push(cell("number interval", `${low.toFixed(2)} to ${high.toFixed(2)}`));
    cells.push(cell("support", bar, `${votes} of ${resamples}`));
  }
  return element("tr", {}, ...cells);
}

function reliabilityOf(row) {
  if (data.level === "bad") return ["bad", "Not to be trusted.", "See the verdict above."];
  if (!resamples) return ["untested", "Not tested.", "Other text of the same kind may give other neighbours."];
  const n = holding[row];
  const headline = `${n || "None"} of these neighbours ${n > 1 ? "hold" : "holds"} when the text is resampled.`;
  let detail = "";
  if (counts[row] < data.reliableCount) {
    detail = `Words seen under ${grouped(data.reliableCount)} times are seldom reliable here.`;
  }
  return [gradeOf(row), headline, detail];
}

const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;

function quotation(row, [before, after]) {
  // A line is cut from its sentence, so its first letter, which dir="auto" goes by, can mislead.
  const letters = `${before}${words[row]}${after}`.match(/\p{L}/gu) ?? [];
  const dir = 2 * letters.filter((letter) => RIGHT_TO_LEFT.test(letter)).length > letters.length ? "rtl" : "ltr";
  return element("li", { dir }, `${before} `, element("mark", {}, words[row]), ` ${after}`);
}

function show(row, approach) {
  byId("status").replaceChildren();
  byId("entry").hidden = false;
  byId("word").textContent = words[row];
  byId("count").textContent = counts[row] ? `occurs ${counts[row] > 1 ? `${grouped(counts[row])} times` : "once"}` : "";
  const [className, headline, detail] = reliabilityOf(row);
  Object.assign(byId("reliability"), { className }).replaceChildren(element("b", {}, headline), ` ${detail}`);
  byId("neighbours").tBodies[0].replaceChildren(...neighboursOf(row).map(neighbourRow));
  byId("quotations")?.replaceChildren(...data.quotations[row].map((parts) => quotation(row, parts)));
  map.mark(row, approach);
}

function choose(row, approach = true) {
  query.value = words[row];
  suggest([]);
  show(row, approach);
  const address = `#${new URLSearchParams({ word: words[row] })}`;
  if (address !== location.hash) history.pushState(null, "", address);
}

function lookUp(typed) {
  const spellings = spellingsOf(typed);
  if (spellings.length === 1) return choose(spellings[0]);
  const offers = spellings.length ? spellings : [...new Set([...nearSpellingsOf(typed, 5), ...completionsOf(typed, 3)])];
  const problem = spellings.length ? "has several spellings." : "is not among the words of this report.";
  suggest([]);
  byId("entry").hidden = true;
  byId("status").replaceChildren(
    "“", element("bdi", {}, typed.trim()), `” ${problem}`, offers.length ? " Try:" : "",
    ...offers.map(wordButton),
  );
}

function suggest(rows) {
  const option = (row) => {
    const count = element("span", {}, counts[row] ? grouped(counts[row]) : "");
    const made = element("li", { id: `option-${row}`, onclick: () => choose(row) }, wordElement(row), count);
    made.setAttribute("role", "option");
    return made;
  };
  suggestions.replaceChildren(...rows.map(option));
  suggestions.hidden = !rows.length;
  query.setAttribute("aria-expanded", rows.length > 0);
  query.removeAttribute("aria-activedescendant");
}

const activeOption = () => suggestions.querySelector("[aria-selected]");

query.oninput = () => suggest(query.value.trim() ? completionsOf(query.value, 8) : []);
query.onblur = () => suggest([]);
suggestions.onmousedown = (event) => event.preventDefault(); // Or the list would close before the click.
query.onkeydown = (event) => {
  if (event.key === "Escape") suggest([]);
  if (suggestions.hidden || event.isComposing || !["ArrowDown", "ArrowUp"].includes(event.key)) return;
  event.preventDefault();
  const active = activeOption();
  const next = event.key === "ArrowDown"
    ? active?.nextSibling ?? suggestions.firstChild
    : active?.previousSibling ?? suggestions.lastChild;
  active?.removeAttribute("aria-selected");
  next.setAttribute("aria-selected", true);
  query.setAttribute("aria-activedescendant", next.id);
};
query.form.onsubmit = (event) => {
  event.preventDefault();
  if (activeOption()) activeOption().click();
  else if (query.value.trim()) lookUp(query.value);
};

function followAddress(approach) {
  const row = rowOf.get(new URLSearchParams(location.hash.slice(1)).get("word"));
  query.value = words[row] ?? "";
  // The first entry is past the function words. It goes by rank, so it does not flatter the model.
  const start = Math.min(150, words.length >> 2);
  const example = words.findIndex((word, at) => at >= start && /^[\p{L}\p{M}]{4}/u.test(word));
  show(row ?? (example < 0 ? start : example), approach && row !== undefined);
}

byId("no-script").hidden = true;
byId("explorer").hidden = false;
byId("explorer").classList.toggle("uncounted", !counts[0]);
const map = new WordMap((row) => choose(row, false));
window.onhashchange = () => followAddress(true);
followAddress(false);
