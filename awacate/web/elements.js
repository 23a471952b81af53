// Users' text only ever reaches the page as text nodes.
const $ = (id) => document.getElementById(id);
const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// That of most letters. A browser would go by the first, and Arabic may start with "BBC:".
function directionOf(text) {
  const letters = text.slice(0, 5000).match(/\p{L}/gu) ?? [];
  return 2 * letters.filter((letter) => RIGHT_TO_LEFT.test(letter)).length > letters.length ? "rtl" : "ltr";
}

function languageName(code) {
  return code === "und" ? "Language unknown" : new Intl.DisplayNames(["en"], { type: "language" }).of(code);
}

function thousands(number) {
  return number.toLocaleString("en");
}
