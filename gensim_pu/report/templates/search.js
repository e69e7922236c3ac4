// The search box. The address holds what was asked, and the page shows what the address says, so
// Back, reloading and bookmarks all work.

const query = byId("query");
const suggestions = byId("suggestions");

const PROMPT = "Type a word, or pick one on the map.";
const inQuotes = (text) => ["“", isolated(text), "”"];

/** Why a word has no entry. */
function absenceOf(typed) {
  const tokens = tokensOf(typed);
  if (tokens.length && tokens[0] !== typed) {
    const listed = joined(tokens.slice(0, 12).map(inQuotes), ", ");
    return [tokens.length > 1 ? "is split into " : "is cut to ", ...listed, tokens.length > 12 ? " and more" : "", ", so it has no entry of its own."];
  }
  const listed = data.minCount > 1 ? `seen ${times(data.minCount)} or more` : "of this report";
  return [`is not among the words ${listed}, so it is ${isUnspaced(typed) ? "split into shorter words, " : ""}too rare or absent from the text.`];
}

/** What may have been meant by something that is no word of the page. */
function guessesAt(typed) {
  const near = nearSpellingsOf(typed, 5);
  const tokens = tokensOf(typed, "");
  let rows;
  if (tokens.length > 1) {
    // Beside its parts, only a joined phrase or one word written apart is a likely meaning.
    const letters = [...bare(typed)];
    const whole = near.filter((row) => words[row].includes("_") || isWithin(1, letters, [...bare(words[row])]));
    rows = [...whole.slice(0, 2), ...partsOf(typed)];
  } else {
    rows = [...tokens.flatMap(spellingsOf), ...near, ...completionsOf(typed, 4)];
  }
  return [...new Set([...translatedAs(typed, 8), ...(isUnspaced(typed) ? wordsInside(typed) : []), ...rows])];
}

function explainMiss(typed, spellings) {
  const asked = unquoted(typed);
  const offers = spellings.length ? spellings : guessesAt(asked);
  const problem = spellings.length ? ["has several spellings."] : absenceOf(asked);
  return [...inQuotes(asked), " ", ...problem, ...(offers.length ? [element("span", { className: "offers" }, " Try:", ...offered(offers))] : [])];
}

/** The first entry is past the function words. It goes by rank, so it does not flatter the model. */
function exampleRow() {
  const start = Math.min(150, words.length >> 2);
  const row = words.findIndex((word, at) => at >= start && /^[\p{L}\p{M}]{4}/u.test(word));
  return row < 0 ? start : row;
}

function statusOf(typed, found) {
  if (typed === null) return [`${PROMPT} Here is an example.`];
  if (!typed.trim() && !found.length) return [PROMPT];
  return found.length === 1 ? [] : explainMiss(typed, found);
}

/** Shows the answer to what was typed. With `null`, shows the page as it opens. */
function answer(typed, approach = true) {
  let found = [];
  if (typed === null) found = [exampleRow()];
  else if (typed) found = spellingsOf(typed);
  const row = found.length === 1 ? found[0] : undefined;
  query.value = typed === null ? "" : (words[row] ?? typed);
  suggest([]);
  byId("status").replaceChildren(...statusOf(typed, found));
  showEntry(row);
  map.mark(row);
  if (typed === null || row === undefined) map.showAll();
  else if (approach) map.approachMarked();
}

const addressed = () => new URLSearchParams(location.hash.slice(1)).get("word");

function ask(typed, approach) {
  if (typed !== addressed()) history.pushState(null, "", `#${new URLSearchParams({ word: typed })}`);
  answer(typed, approach);
}

function choose(row) {
  ask(words[row]);
  byId("word").scrollIntoView({ block: "nearest" });
}

function lookUp(typed) {
  const spellings = typed.trim() ? spellingsOf(typed) : [];
  ask(spellings.length === 1 ? words[spellings[0]] : typed.trim());
}

function suggest(rows) {
  const option = (row) => {
    const count = element("span", {}, counts[row] ? grouped(counts[row]) : "");
    const made = element("li", { id: `option-${row}`, onclick: () => choose(row) }, element("div", {}, wordElement(row), ...glossOf(row)), count);
    made.setAttribute("role", "option");
    return made;
  };
  suggestions.replaceChildren(...rows.map(option));
  suggestions.hidden = !rows.length;
  query.setAttribute("aria-expanded", rows.length > 0);
  query.removeAttribute("aria-activedescendant");
}

/** On a small screen, moves the box to the top, so that the answer has room under it. */
function makeRoom() {
  const room = visualViewport.height - query.getBoundingClientRect().bottom;
  if (room < 440) byId("search").scrollIntoView();
}

const activeOption = () => suggestions.querySelector("[aria-selected]");

query.oninput = () => {
  const typed = query.value.trim();
  const completions = typed ? completionsOf(typed, 8) : [];
  suggest(completions.length || !typed ? completions : guessesAt(unquoted(typed)).slice(0, 8));
  // The example keeps its label for as long as it is shown.
  if (!typed && addressed() !== null) byId("status").replaceChildren(PROMPT);
  makeRoom();
};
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
  else lookUp(query.value);
};
