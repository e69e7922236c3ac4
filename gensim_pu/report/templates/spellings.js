// From what a reader types to the words that it may mean.

// Without what people leave out when they type, or type with another keyboard's letter.
const LOOKALIKES = { "ı": "i", "ς": "σ", "ي": "ی", "ى": "ی", "ك": "ک", "’": "'", "ʼ": "'", "ʻ": "'", "״": '"', "׳": "'", " ": "_", "-": "_" };
const LOOKALIKE = new RegExp(`[${Object.keys(LOOKALIKES).join("")}]`, "g");
function bare(word) {
  const letters = word.normalize("NFKD").toLowerCase().replace(/[\p{M}\p{Cf}\u0640]/gu, "");
  return letters.replace(LOOKALIKE, (letter) => LOOKALIKES[letter]);
}

// Quotation marks, brackets and stops come along with a pasted word. Signs, as in C++, belong to it.
const PUNCTUATION = String.raw`[\s"'¿¡…\p{Pi}\p{Pf}\p{Ps}\p{Pe}\p{Terminal_Punctuation}]+`;
const AT_THE_EDGES = new RegExp(`^${PUNCTUATION}|${PUNCTUATION}$`, "gu");
const unquoted = (typed) => typed.replace(AT_THE_EDGES, "").replace(/\s+/g, " ") || typed.trim();

// A number keeps its stops and commas, an abbreviation its stops, and Hebrew its gershayim.
const BETWEEN_WORDS = /[^\p{L}\p{M}\p{N}\p{Cf}\u02b0-\u02ff\ua700-\ua721'’`_.,·"׳״]|(?<!\p{N})[.,]|[.,](?!\p{N})|(?<!\p{Script=Hebrew})"/gu;
const ABBREVIATION = /^(\p{L}{1,2}\.)+\p{L}\.?$/u;
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;

const rowOf = new Map(words.map((word, row) => [word, row]));
let bareWords;

function rowsWhere(test, limit) {
  bareWords ??= words.map(bare);
  const rows = [];
  for (let row = 0; row < words.length && rows.length < limit; row++) {
    if (test(bareWords[row])) rows.push(row);
  }
  return rows;
}

/** Every word that differs from this one only in marks and case, the commonest first. */
function spelledLike(word) {
  const key = bare(word);
  return rowsWhere((other) => other === key, 20);
}

/** The word itself, or else those that are spelled like it. */
function spellingsOf(typed) {
  if (rowOf.has(typed)) return [rowOf.get(typed)];
  for (const form of new Set([typed.trim(), unquoted(typed)])) {
    const composed = form.normalize("NFC");
    const exact = [form, composed, composed.toLowerCase()].find((each) => rowOf.has(each));
    const rows = exact === undefined ? spelledLike(form) : [rowOf.get(exact)];
    if (rows.length) return rows;
  }
  return [];
}

let bareGlosses;

function rowsGlossed(test) {
  bareGlosses ??= (data.glosses ?? []).map((gloss) => (gloss ? gloss.split(", ").map((each) => bare(unquoted(each))) : []));
  return bareGlosses.flatMap((glosses, row) => (glosses.some(test) ? [row] : []));
}

/** The words that have this gloss, and then those that have it in a phrase such as "to run". */
function translatedAs(typed, limit) {
  const key = bare(unquoted(typed));
  const rows = [...rowsGlossed((gloss) => gloss === key), ...rowsGlossed((gloss) => gloss.split("_").includes(key))];
  return [...new Set(rows)].slice(0, limit);
}

function completionsOf(typed, limit) {
  const key = bare(unquoted(typed.replace(/(?<=.)\*\s*$/, "")));
  const rows = [
    ...spellingsOf(typed),
    ...rowsWhere((word) => word === key, limit),
    ...translatedAs(typed, limit),
    ...rowsWhere((word) => word.startsWith(key), limit),
    ...rowsWhere((word) => word.includes(key), limit),
  ];
  return [...new Set(rows)].slice(0, limit);
}

/** Whether so many edits make one list of letters the other. A swap of two letters is one edit. */
function isWithin(edits, a, b, i = 0, j = 0) {
  if (Math.abs(a.length - i - (b.length - j)) > edits) return false;
  while (i < a.length && a[i] === b[j]) [i, j] = [i + 1, j + 1];
  if (i >= a.length || j >= b.length) return true;
  if (!edits) return false;
  const skipping = (ofA, ofB) => isWithin(edits - 1, a, b, i + ofA, j + ofB);
  return skipping(1, 1) || skipping(1, 0) || skipping(0, 1) || (a[i] === b[j + 1] && a[i + 1] === b[j] && skipping(2, 2));
}

/** Words and glosses that are one slip away, or else two, the commonest first. */
function nearSpellingsOf(typed, limit) {
  const key = [...bare(unquoted(typed))];
  if (key.length < 2) return [];
  const rowsSpelled = (test) => {
    const isNear = (word) => test([...word]);
    return [...rowsWhere(isNear, limit), ...rowsGlossed(isNear)];
  };
  // A swap keeps all the letters, so it is likelier than any other slip.
  const isSwap = (letters) => letters.length === key.length && isWithin(1, key, letters) && key.filter((letter, at) => letter !== letters[at]).length === 2;
  let rows = [...rowsSpelled(isSwap), ...rowsSpelled((letters) => isWithin(1, key, letters))];
  if (!rows.length && key.length > 4) rows = rowsSpelled((letters) => isWithin(2, key, letters));
  return [...new Set(rows)].slice(0, limit);
}

/** For each word of a phrase, or of a term with a hyphen or a sign, the words that it may mean. */
function partsOf(typed) {
  const pieces = typed.trim().split(/\s+/).flatMap((piece) => (spellingsOf(piece).length ? [piece] : tokensOf(piece, "")));
  const parts = pieces.slice(0, 12).flatMap((piece) => {
    const known = spellingsOf(piece);
    return known.length ? known : [...new Set([...translatedAs(piece, 2), ...nearSpellingsOf(piece, 2)])].slice(0, 2);
  });
  return [...new Set(parts)];
}

/** Roughly as the text was split. With `kept` null, only spaces are known to part its words. */
function tokensOf(typed, kept = data.wordChars) {
  const tokens = typed.split(/\s+/).flatMap((piece) => {
    if (kept === null || ABBREVIATION.test(piece)) return piece;
    return piece.replace(BETWEEN_WORDS, (sign) => (kept.includes(sign) ? sign : " ")).split(" ");
  });
  return tokens.filter(Boolean);
}

/** Whether the tokeniser would look for words in this with a dictionary, which the page lacks. */
const isUnspaced = (typed) => data.segmented && UNSPACED.test(typed);

/** The longest known words inside a text without spaces, in its order. */
function wordsInside(typed) {
  const inside = words.filter((word) => typed.includes(word));
  const longest = inside.filter((word) => !inside.some((other) => other !== word && other.includes(word)));
  return longest.sort((a, b) => typed.indexOf(a) - typed.indexOf(b)).slice(0, 12).map((word) => rowOf.get(word));
}
