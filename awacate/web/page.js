"use strict";
// Users' text only ever reaches the page as text nodes.
const $ = (id) => document.getElementById(id);
const MOST_MARKED = 40;
const ENCODINGS = [
  ...[1252, 1250, 1251, 1253, 1254, 1255, 1256, 1257].map((page) => `Windows-${page}`),
  "ISO-8859-15", "ISO-8859-2", "MacRoman", "cp850", "KOI8-R", "GB18030", "Big5", "cp932", "EUC-KR",
];
let latest = 0;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

async function call(path, body) {
  const headers = $("token").value ? { Authorization: `Bearer ${$("token").value}` } : {};
  const response = await fetch(path, body === undefined ? { headers } : { method: "POST", headers, body });
  const answer = await response.json();
  if (response.status === 401) {
    $("token-row").hidden = false;
    $("token").focus();
    throw new Error("Enter this service's access token.");
  }
  if (!response.ok) throw new Error(answer.detail);
  return answer;
}

async function reporting(work) {
  $("problem").textContent = "";
  try {
    await work();
  } catch (error) {
    $("problem").textContent = error instanceof TypeError ? "The service cannot be reached." : error.message;
  }
}

function percent(chance) {
  return chance > 0.999 ? "over 99.9%" : chance < 0.001 ? "under 0.1%" : `${(100 * chance).toFixed(1)}%`;
}

function languageName(code) {
  return code === "und" ? "Language unknown" : new Intl.DisplayNames(["en"], { type: "language" }).of(code);
}

function nameOf(label, found) {
  return Object.hasOwn(found.names ?? {}, label) ? found.names[label] : label;
}

function fieldInputs() {
  return [...$("fields").querySelectorAll("input")];
}

// Asked for each time, as the model may be replaced while the page is open.
async function loadModel() {
  const model = await call("model");
  const languages = Object.keys(model.languages).filter((code) => code !== "und");
  const documents = Object.values(model.languages).reduce((sum, count) => sum + count);
  const names = languages.length > 4 ? `${languages.length} languages` : new Intl.ListFormat("en").format(languages.map(languageName));
  $("about").textContent =
    `${model.labels.length.toLocaleString("en")} categories, learnt from ${documents.toLocaleString("en")} documents${names && ` in ${names}`}.`;
  $("precision-row").hidden = !model.calibrated;
  if (String(model.fields) !== String(fieldInputs().map((input) => input.name))) {
    const labelled = (name) => element("label", {}, element("bdi", {}, name), element("input", { name, dir: "auto" }));
    $("fields").replaceChildren(...model.fields.map(labelled));
  }
  return model;
}

async function classify() {
  const request = ++latest, text = $("text").value.toWellFormed();
  if (!text.trim()) throw new Error("Paste a text first.");
  const model = await loadModel();
  const min_precision = model.calibrated ? Number($("precision").value) : null;
  const fields = Object.fromEntries(fieldInputs().map((input) => [input.name, input.value.toWellFormed()]));
  const found = await call("classify", JSON.stringify({ text, fields, min_precision, explain: true }));
  if (request !== latest) return;
  showScores(found, model);
  showReasons(text, found);
}

function showScores(found, model) {
  const scores = Object.entries(found.scores).sort((a, b) => b[1] - a[1]);
  const filed = found.labels.length > 0;
  $("empty").hidden = true;
  $("result").hidden = false;
  $("verdict").className = filed ? "" : "review";
  $("verdict").replaceChildren(
    filed ? "Filed under " : found.review ? `Sent for review: ${found.reason}` : "No category",
    element("bdi", {}, found.labels.map((label) => nameOf(label, found)).join(", ")),
    found.is_parent ? ", as no category below that is sure enough" : "",
  );
  $("language").textContent = languageName(found.language) + (found.language_learnt === false ? " (not learnt)" : "");
  const lowest = Math.min(...scores.map(([, score]) => score));
  $("scores").replaceChildren(...scores.map(([label, score], rank) => {
    const bar = element("span", { className: found.labels.includes(label) || !rank ? "" : "second" });
    bar.style.width = `${100 * (model.probabilities ? score : (score - lowest) / (scores[0][1] - lowest || 1))}%`;
    const shown = model.probabilities ? percent(score) : score.toFixed(2);
    const heading = element("p", {}, element("bdi", { title: label }, nameOf(label, found)), element("span", {}, shown));
    return element("li", {}, heading, element("div", { className: "track" }, bar));
  }));
  $("meaning").textContent =
    !scores.length ? "The text has no word that the model knows."
    : model.calibrated ? "Probabilities, calibrated on held-out documents."
    : "This model is not calibrated: its scores only rank the categories.";
  if (found.missing_fields) $("meaning").append(` The model also reads ${found.missing_fields.join(", ")}: fill that in.`);
}

function showReasons(text, found) {
  const [explanation] = found.explanations;
  $("reasons").hidden = !explanation;
  if (!explanation) return;
  const words = explanation.words.sort((a, b) => Math.abs(b.weight) - Math.abs(a.weight)).slice(0, MOST_MARKED);
  const marks = words
    .flatMap(({ weight, positions }) => positions.map(([start, end]) => ({ start, end, share: weight / Math.abs(words[0].weight) })))
    .filter(({ share }) => Math.abs(share) >= 0.15)
    .sort((a, b) => a.start - b.start);
  const characters = Array.from(text); // Positions count code points, not UTF-16 units.
  const marked = document.createDocumentFragment();
  let at = 0;
  for (const { start, end, share } of marks) {
    const mark = element("mark", { className: share > 0 ? "for" : "against" }, characters.slice(start, end).join(""));
    mark.style.setProperty("--strength", Math.abs(share));
    marked.append(characters.slice(at, start).join(""), mark);
    at = end;
  }
  $("explained").textContent = nameOf(explanation.label, found);
  $("marked").replaceChildren(marked, characters.slice(at).join(""));
}

function open(file, encoding) {
  if (file) reporting(async () => {
    const found = await call(`text?${new URLSearchParams({ name: file.name, ...(encoding && { encoding }) })}`, file);
    $("text").value = found.text;
    $("encoding-row").hidden = !found.encoding;
    $("encoding").replaceChildren(...[...new Set([found.encoding ?? "", ...ENCODINGS])].map((name) => new Option(name)));
    $("encoding").onchange = () => open(file, $("encoding").value);
    await classify();
  });
}

$("text").addEventListener("input", () => { $("encoding-row").hidden = true; });
$("form").addEventListener("submit", (event) => {
  event.preventDefault();
  reporting(classify);
});
$("text").addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) $("form").requestSubmit();
});
$("precision").addEventListener("change", () => $("text").value && $("form").requestSubmit());
$("choose").addEventListener("click", () => $("file").click());
$("file").addEventListener("change", () => {
  open($("file").files[0]);
  $("file").value = "";
});
for (const type of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dropping", type === "dragover");
    if (type === "drop") open(event.dataTransfer.files[0]);
  });
}
reporting(loadModel);
