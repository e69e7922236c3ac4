// A word's entry. Each of `ENTRY_PARTS` fills one part of it, and each column makes one cell.

function bar(share, tone) {
  const made = element("span", { className: `bar ${tone}` });
  made.style.setProperty("--share", share);
  return made;
}

function chanceCell({ chance }) {
  const { name, tone } = gradeOf(chance);
  return [bar(chance, tone), element("b", {}, `${Math.round(100 * chance)}%`), " ", element("span", {}, name)];
}

const COLUMNS = {
  word: { heading: "Neighbour", cell: ({ row }) => [wordButton(row), ...glossOf(row)] },
  count: { heading: "Times used", className: "number soft", cell: ({ row }) => [grouped(counts[row])] },
  chance: { heading: "Chance to be confirmed", className: "chance", cell: chanceCell },
  similarity: { heading: "Similarity", className: "number", cell: ({ similarity }) => [similarity.toFixed(2)] },
  interval: { heading: "95% interval", className: "number", cell: ({ low, high }) => [`${low.toFixed(2)} to ${high.toFixed(2)}`] },
};

function fillTable(table, columns, rows) {
  const line = (tag, contentsOf) =>
    element("tr", {}, ...columns.map((column) => element(tag, { className: column.className ?? "" }, ...contentsOf(column))));
  table.replaceChildren(
    element("thead", {}, line("th", (column) => [column.heading])),
    element("tbody", {}, ...rows.map((row) => line("td", (column) => column.cell(row)))),
  );
}

function showHeading(row) {
  byId("word").textContent = words[row];
  byId("word").style.setProperty("--letters", words[row].length);
  byId("gloss").replaceChildren(...glossOf(row));
  byId("count").textContent = counts[row] ? `occurs ${times(counts[row])}` : "";
}

function showSpellings(row) {
  const others = spelledLike(words[row]).filter((other) => other !== row);
  byId("spellings").replaceChildren(...(others.length ? ["Other spellings, counted apart:", ...offered(others)] : []));
}

function reliabilityOf(row) {
  const n = neighboursOf(row).length;
  if (data.level === "bad") return ["bad", "Not to be trusted.", "See the verdict above."];
  if (!hasChances || !n) return ["untested", resamples ? "No chances are given." : "Not tested.", "Other text of the same kind may give other neighbours."];
  const expected = Math.round(n * meanChances[row]);
  const share = expected ? `about ${expected}` : "hardly any";
  return [gradeOf(meanChances[row]).tone, `Expect ${share} of these ${n} to be confirmed`, "by ten times as much text."];
}

function showReliability(row) {
  const [className, headline, detail] = reliabilityOf(row);
  Object.assign(byId("reliability"), { className }).replaceChildren(element("b", {}, headline), ` ${detail}`);
}

function showNeighbours(row) {
  const { word, count, chance, similarity, interval } = COLUMNS;
  const neighbours = neighboursOf(row);
  fillTable(byId("neighbours"), [word, ...(counts[0] ? [count] : []), hasChances ? chance : similarity], neighbours);
  if (resamples) fillTable(byId("measures"), [word, similarity, interval], neighbours);
}

function showQuotations(row) {
  if (data.quotations) byId("quotations").replaceChildren(...data.quotations[row].map(quotation));
}

const ENTRY_PARTS = [showHeading, showSpellings, showReliability, showNeighbours, showQuotations];

/** Without a row, the entry is hidden. */
function showEntry(row) {
  byId("entry").hidden = row === undefined;
  if (row !== undefined) for (const show of ENTRY_PARTS) show(row);
}
