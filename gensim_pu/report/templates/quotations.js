// A passage of the corpus, set in its own direction, with its source.

const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;
// In right-to-left text a browser moves the signs of C++ or .NET to the word's other side. These
// are the places where an invisible left-to-right mark holds them.
const BESIDE_SIGNS = /(?<=\p{Script=Latin}\d*[+#*%]+)(?![+#*%])|(?<=^|\s)(?=[.#@]\p{Script=Latin})/gu;

/** `pieces` are plain text and uses of the word by turns, starting with plain text. */
function passage(pieces) {
  const text = pieces.join("");
  // A passage is cut from its sentence, so its first letter, which dir="auto" goes by, can mislead.
  const spaced = text.split(/\s+/).filter((word) => /\p{L}/u.test(word));
  const dir = 2 * spaced.filter((word) => RIGHT_TO_LEFT.test(word)).length > spaced.length ? "rtl" : "ltr";
  const anchors = dir === "rtl" ? [...text.matchAll(BESIDE_SIGNS)].map((match) => match.index) : [];
  let start = 0;
  const parts = pieces.flatMap((piece, at) => {
    const end = start + piece.length;
    const nodes = [];
    while (anchors[0] <= end) {
      nodes.push(text.slice(start, anchors[0]), element("span", { className: "anchor" }));
      start = anchors.shift();
    }
    nodes.push(text.slice(start, end));
    start = end;
    return at % 2 ? [element("mark", {}, ...nodes)] : nodes;
  });
  return element("blockquote", { dir, lang: "", translate: false }, ...parts);
}

/** A value that is missing is left out, and so is a file's name that a value gives already. */
function quotation([pieces, source, location]) {
  const [file, ...values] = data.sources[source];
  const cited = values.flatMap((value, at) => (value ? [[isolated(data.cite[at]), ": ", element("b", {}, isolated(value))]] : []));
  const isNamed = values.some((value) => value.split("/").at(-1) === file);
  const place = joined([isNamed ? "" : file, location].filter(Boolean).map(isolated), ", ");
  const parts = joined([...cited, ...(place.length ? [place] : [])], " · ");
  return element("li", {}, passage(pieces), ...(parts.length ? [element("cite", {}, ...parts)] : []));
}
