// The part of a word's entry that shows it in each group of the documents.

const groupName = (at) => (data.groups.names[at] === null ? element("i", {}, "No value") : isolated(data.groups.names[at]));
const total = (values) => values.reduce((sum, value) => sum + value, 0);
const rateOf = ({ uses, size }) => (size ? (1e4 * uses) / size : 0);
const rateText = (rate) => (rate && rate < 10 ? rate.toPrecision(2) : grouped(Math.round(rate)));

/** One line for each group, and one for their sums. */
function showRates(row) {
  const [sizes, byGroup] = [data.groups.n_tokens, data.groups.counts[row]];
  const lines = sizes.map((size, at) => ({ at, size, uses: byGroup[at] }));
  const highest = Math.max(...lines.map(rateOf));
  const name = ({ at, uses }) => {
    if (at === undefined) return ["All"];
    const item = uses && byId("groups").children[at];
    return [item ? element("button", { className: "word", onclick: () => item.scrollIntoView() }, groupName(at)) : groupName(at)];
  };
  const columns = [
    { heading: "Group", cell: name },
    { heading: "Size in words", className: "number soft", cell: ({ size }) => [grouped(size)] },
    { heading: "Times used", className: "number soft", cell: (line) => [grouped(line.uses)] },
    { heading: "Per 10,000 words", className: "number rate", cell: (line) => [bar(rateOf(line) / highest || 0, "untested"), element("b", {}, rateText(rateOf(line)))] },
  ];
  fillTable(byId("rates"), columns, [...lines, { size: total(sizes), uses: total(byGroup) }]);
}

function nearestWords(rows, uses) {
  if (!rows.length) return element("p", { className: "note" }, uses < data.groups.fewest ? "Too few uses for nearest words." : "No nearest words were found.");
  const caution = element("small", {}, "(not tested, and may differ by chance)");
  const offers = rows.flatMap((row) => [" ", element("span", { className: "offer" }, wordButton(row), ...glossOf(row))]);
  return element("p", { className: "nearest" }, element("span", { className: "label" }, "Nearest words ", caution), ...offers);
}

function groupItem([nearest, passages], uses, at) {
  const { n_texts: nTexts, n_tokens: sizes } = data.groups;
  const rate = rateText(rateOf({ uses, size: sizes[at] }));
  const facts = `Used ${times(uses)} in ${counted(sizes[at], "word")} (${counted(nTexts[at], "text")}), or ${rate} per 10,000.`;
  return element(
    "li",
    { hidden: !uses }, // The table says all there is to say.
    element("h5", {}, groupName(at)),
    element("p", { className: "facts" }, facts),
    nearestWords(nearest, uses),
    element("ul", {}, ...passages.map(quotation)),
  );
}

function showGroups(row) {
  const entries = data.groups.entries[row];
  byId("groups").replaceChildren(...(entries ?? []).map((entry, at) => groupItem(entry, data.groups.counts[row][at], at)));
  byId("no-groups").hidden = Boolean(entries);
  // The groups' own quotations take the place of the general ones.
  byId("in-the-text").hidden = Boolean(entries);
}

if (data.groups) ENTRY_PARTS.push(showGroups, showRates);
