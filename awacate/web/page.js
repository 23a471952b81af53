// What the reader can do. Each action stops the one before, so the latest wins.
const ENCODINGS = [
  ...[1252, 1250, 1251, 1253, 1254, 1255, 1256, 1257].map((page) => `Windows-${page}`),
  "ISO-8859-15", "ISO-8859-2", "MacRoman", "cp850", "KOI8-R", "GB18030", "Big5", "cp932", "EUC-KR",
];
const SCORES_ASKED = 1000; // Enough to have one for each label that is given.
const OF_ONE_TEXT = [413, 422]; // Refusals that need not stop the other texts.
let latest = new AbortController(), awaitingToken = null;
// The texts of the dropped files. Each has its `file`, and a `text` or a `problem`.
let items = [];

function clear() {
  latest.abort();
  latest = new AbortController();
  awaitingToken = null;
  $("problem").textContent = $("accepted").textContent = "";
  $("result").hidden = $("reasons").hidden = $("busy").hidden = true;
  $("empty").hidden = false;
  return latest.signal;
}

function showProblem(error) {
  $("problem").textContent = error.message;
  $("problem").scrollIntoView({ block: "nearest" });
}

async function act(work) {
  const signal = clear();
  $("empty").hidden = true;
  $("busy").hidden = false;
  $("busy").scrollIntoView({ block: "nearest" });
  try {
    await work(signal);
  } catch (error) {
    if (signal.aborted) return;
    if (error.status === 401) awaitingToken = work;
    showProblem(error);
  }
  if (signal.aborted) return;
  $("busy").hidden = true;
  $("empty").hidden = !$("result").hidden;
}

function fieldInputs() {
  return [...$("fields").querySelectorAll("input")];
}

// Asked for each time, as the model may be replaced while the page is open.
async function loadModel(signal) {
  const model = await call("model", signal);
  if (!$("token-row").hidden) $("accepted").textContent = "The token is accepted.";
  if (document.activeElement === $("token")) $("text").focus();
  $("token-row").hidden = true;
  const languages = Object.keys(model.languages).filter((code) => code !== "und");
  const documents = Object.values(model.languages).reduce((sum, count) => sum + count);
  const names = languages.length > 4 ? `${languages.length} languages` : new Intl.ListFormat("en").format(languages.map(languageName));
  $("about").textContent =
    `${thousands(model.learnt_labels)} categories, learnt from ${thousands(documents)} documents${names && ` in ${names}`}.`;
  $("precision-row").hidden = !model.calibrated;
  if (String(model.fields) !== String(fieldInputs().map((input) => input.name))) {
    const labelled = (name) => element("label", {}, element("bdi", {}, name), element("input", { name }));
    $("fields").replaceChildren(...model.fields.map(labelled));
  }
  return model;
}

function predict(text, model, signal, options) {
  const min_precision = model.calibrated ? Number($("precision").value) : null;
  const fields = Object.fromEntries(fieldInputs().map((input) => [input.name, input.value.toWellFormed()]));
  return call("classify", signal, JSON.stringify({ text: text.toWellFormed(), fields, min_precision, ...options }));
}

async function classifyText(signal) {
  const text = $("text").value.toWellFormed();
  if (!text.trim()) throw refusal("Paste a text first.");
  const model = await loadModel(signal);
  const ask = (explain) => predict(text, model, signal, { top: SCORES_ASKED, explain });
  // A text that is too long to explain can still have its verdict.
  const found = await ask(true).catch((error) => error.status === 413 ? ask(false) : Promise.reject(error));
  showResult(text, found, model);
  $("busy").hidden = true;
  $("verdict").parentElement.scrollIntoView({ block: "nearest" });
}

async function classifyItems(signal) {
  const waiting = items.filter((item) => item.verdict && !item.verdict.className);
  const model = waiting.length && await loadModel(signal);
  for (const { text, verdict } of waiting) {
    try {
      showVerdict(verdict, await predict(text, model, signal));
    } catch (error) {
      if (!OF_ONE_TEXT.includes(error.status)) throw error;
      Object.assign(verdict, { className: "failed", textContent: error.message });
    }
  }
}

// The text in the box, unless it has a `problem`, and then the items that have no verdict yet.
async function classify(signal, problem) {
  try {
    if (problem) throw refusal(problem, 422);
    await classifyText(signal);
  } catch (error) {
    if (!OF_ONE_TEXT.includes(error.status)) throw error;
    showProblem(error);
  }
  await classifyItems(signal);
}

async function itemsOf(file, signal, encoding) {
  const failed = (problem) => [{ file, problem, encoding }];
  if (file.isDirectory) return failed("This is a folder. Drop the files that are in it.");
  if (!await file.slice(0, 1).arrayBuffer().catch(() => null)) return failed("This file cannot be opened.");
  try {
    const found = await call(`text?${new URLSearchParams({ name: file.name, ...(encoding && { encoding }) })}`, signal, file);
    return (found.texts ?? [found.text]).map((text) =>
      ({ file, text, encoding: found.encoding, problem: text.trim() ? null : "This item has no text." }));
  } catch (error) {
    if (!OF_ONE_TEXT.includes(error.status)) throw error;
    return failed(error.message);
  }
}

function list(found) {
  items = found;
  $("encoding-row").hidden = true;
  $("batch").hidden = items.length < 2;
  $("count").textContent = `${thousands(items.length)} items. Choose one to see why.`;
  $("items").replaceChildren(...(items.length < 2 ? [] : items).map((item) => {
    const start = item.text?.trim().split("\n", 1)[0].slice(0, 80) ?? "";
    const name = element("span", {}, element("bdi", { className: "muted" }, item.file.name), " ", element("bdi", { dir: directionOf(start) }, start));
    item.verdict = element("span", { className: item.problem ? "failed" : "" }, item.problem ?? "");
    item.button = element("button", { type: "button", onclick: () => act((signal) => choose(item, signal)) }, name, item.verdict);
    return element("li", {}, item.button);
  }));
}

async function choose(item, signal) {
  for (const other of items) other.button?.setAttribute("aria-pressed", other === item);
  $("text").value = item.text ?? "";
  $("text").dir = directionOf(item.text ?? "");
  $("encoding-row").hidden = !item.encoding;
  $("encoding").replaceChildren(...[...new Set([item.encoding ?? "", ...ENCODINGS])].map((name) => new Option(name)));
  $("encoding").onchange = () => act((signal) => readAgain(item.file, $("encoding").value, signal));
  await classify(signal, item.problem);
}

async function readAgain(file, encoding, signal) {
  const fresh = await itemsOf(file, signal, encoding), first = items.findIndex((item) => item.file === file);
  signal.throwIfAborted();
  list(items.filter((item) => item.file !== file).toSpliced(first, 0, ...fresh));
  await choose(fresh[0], signal);
}

function open(files) {
  if (files.length) act(async (signal) => {
    const found = [];
    list([]);
    for (const file of files) found.push(...await itemsOf(file, signal));
    signal.throwIfAborted();
    // What was typed is kept if there is nothing to put in its place.
    if (found.length === 1 && found[0].problem) throw refusal(found[0].problem);
    list(found);
    await choose(found.find((item) => !item.problem) ?? found[0], signal);
  });
}

function forgetVerdicts() {
  clear();
  for (const { verdict, problem } of items) if (verdict && !problem) Object.assign(verdict, { className: "", textContent: "" });
}

$("text").addEventListener("input", () => {
  clear();
  list([]);
});
$("fields").addEventListener("input", forgetVerdicts);
for (const id of ["text", "fields"]) {
  $(id).addEventListener("input", ({ target }) => { target.dir = directionOf(target.value); });
}
$("form").addEventListener("submit", (event) => {
  event.preventDefault();
  act(classify);
});
$("text").addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) $("form").requestSubmit();
});
$("token").addEventListener("keydown", (event) => {
  if (event.key !== "Enter") return;
  event.preventDefault();
  act(awaitingToken ?? ($("text").value.trim() ? classify : loadModel));
});
$("precision").addEventListener("change", () => {
  if (!$("text").value) return;
  forgetVerdicts();
  act(classify);
});
$("choose").addEventListener("click", () => $("file").click());
$("file").addEventListener("change", () => {
  open([...$("file").files]);
  $("file").value = "";
});
for (const type of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dropping", type === "dragover");
    if (type !== "drop") return;
    const dropped = [...event.dataTransfer.items].filter(({ kind }) => kind === "file");
    open(dropped.map((item) => item.webkitGetAsEntry()?.isDirectory ? item.webkitGetAsEntry() : item.getAsFile()));
  });
}
// Typing must not stop this one.
loadModel(new AbortController().signal).catch((error) => {
  if (!$("empty").hidden) $("problem").textContent = error.message;
});
