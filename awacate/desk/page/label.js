// One document at a time, with one key for each decision.
const RECENT = 5;
const WHY = {
  random: () => [chip("Drawn at random, to keep the estimates fair", "plain")],
  picked: () => [chip("Picked as one that the model would learn most from", "plain")],
  keywords: (note) => [chip(`Has keywords of ${note}`, "plain")],
  unsure: (note) => [chip(note ? `Sent for review: ${note}` : "Sent for review", "warn")],
  suspect: (note) => [chip(`The model would say ${note}`, "warn")],
};
const HOW = { editor: "at the desk", bulk: "with others at once", correction: "as a correction", import: "imported", model: "automatically", merge: "by a change of categories", undo: "by an undo" };
const takeDocumentTurn = turns();
let shown = null, chosen = new Set(), decided = [], isBusy = false, onSuspects = false;

function showWords(option) {
  const { title, text } = shown, characters = Array.from(title ? `${title}\n${text}` : text);
  const start = title ? Array.from(title).length + 1 : 0, words = option?.words ?? [];
  $("title").replaceChildren(title ? markedText(characters, words, 0, start - 1) : "");
  $("title").hidden = !title;
  $("text").replaceChildren(markedText(characters, words, start));
}

function showOptions() {
  const focused = [...$("options").children].indexOf(document.activeElement);
  $("options").replaceChildren(...shown.options.map((option, n) => {
    const button = element("button", { ariaPressed: chosen.has(option.label), title: option.label },
      n < 9 ? element("kbd", { ariaHidden: true }, n + 1) : "", isolated(option.name),
      element("span", { className: "score" }, option.score >= 0.005 ? share(option.score) : ""));
    button.style.setProperty("--score", `${100 * (option.score ?? 0)}%`);
    button.onclick = (event) => decide(() => choose(option, event.shiftKey));
    button.onpointerenter = () => option.words?.length && showWords(option);
    return button;
  }));
  $("options").children[focused]?.focus();
  $("accept").disabled = !chosen.size;
}

function showDocument(found) {
  shown = found;
  $("document").hidden = $("decision").hidden = !shown;
  $("nothing-left").hidden = Boolean(shown);
  if (!shown) {
    const [heading, advice] = $("nothing-left").children;
    heading.textContent = onSuspects ? "No suspect labels are left" : desk.documents ? "Nothing is left for you to label" : "The desk has no documents yet";
    advice.textContent = onSuspects ? "" : desk.documents ? `Any that were skipped are under Browse. New documents will show here.` : HOW_TO_ADD;
    return;
  }
  const { labels, history, reason, note, text, length } = shown;
  chosen = new Set(labels?.map(({ label }) => label) ?? shown.suggested);
  const standing = labels && `${shown.given_by === "model" ? "Filed by the model" : `Labelled by ${shown.who}`}: ${labels.map(({ name }) => name).join(", ") || "no category"}`;
  $("why").replaceChildren(standing ? chip(standing, shown.given_by) : "", ...WHY[reason]?.(note) ?? []);
  $("document").dataset.id = shown.id;
  $("title").dir = $("text").dir = directionOf(`${shown.title ?? ""} ${text}`);
  $("title").lang = $("text").lang = shown.language;
  showWords(shown.options.find(({ label, words }) => words.length && shown.suggested.includes(label)));
  $("text").scrollTop = 0;
  $("extent").textContent = length > Array.from(text).length ? `This is the start of its ${thousands(length)} characters.` : "";
  $("facts").replaceChildren(...[...factsOf(shown), ...shown.fields.map(([name, value]) => `${name}: ${value}`)].map((fact) => isolated(fact)));
  $("history").hidden = !history.length;
  $("history").lastChild.replaceChildren(...history.map((own) => element("li", {},
    `${moment(own.at)} · `, isolated(own.who), `, ${HOW[own.how]}: `, isolated(own.labels ? own.labels.join(", ") || "no category" : "no label"))));
  $("hint").textContent = desk.multi_label ? "Digits add and remove, and / searches." : "Shift chooses several, and / searches.";
  // Enter must accept, and not press that again. A box keeps the focus, or its letters would be commands.
  if (document.activeElement.matches("#label :is(a, button, summary)")) document.activeElement.blur();
  showOptions();
}

function factsOf({ id, language, date }) {
  return [String(id), nameOfLanguage(language), date?.slice(0, 10)].filter(Boolean);
}

function showRecent() {
  $("undo").disabled = !decided.length;
  $("recent").replaceChildren(...decided.slice(-RECENT).reverse().map((own) =>
    element("li", {}, element("a", { href: `#label/${own.document}` }, element("bdi", { dir: directionOf(own.opening) }, own.opening), isolated(own.verdict)))));
}

// A key that is pressed before the next document shows must not label it unseen.
async function decide(work) {
  if (isBusy) return;
  isBusy = $("label").ariaBusy = true;
  await attempt(work)();
  isBusy = $("label").ariaBusy = false;
}

// Answers may come out of order, and only the last that was asked for may show.
async function fetchDocument(route, body) {
  const isLatest = takeDocumentTurn(), found = await ask(route, body);
  if (isLatest()) showDocument(found.document);
}

function showNext() {
  return fetchDocument("next_document", { page: PAGE, who: who(), language: $("my-language").value || null, suspects: onSuspects });
}

function open(number) {
  return fetchDocument("open_document", { document: number });
}

async function moveOn({ document, title, text }, verdict, action) {
  const wasOpened = /^#label\/\d/.test(location.hash);
  decided.push({ document, opening: (title || text).slice(0, 80), verdict, action });
  showRecent();
  refreshDesk().catch(() => {});
  if (shown?.document !== document) return; // The editor has opened another meanwhile.
  if (wasOpened && cameFromTheDesk) return replaceDocument(() => history.back());
  if (wasOpened) history.replaceState(null, "", "#label");
  await showNext();
}

async function save(labels) {
  const seen = shown, { document, decision, options } = seen;
  const names = labels.map((label) => options.find((own) => own.label === label).name);
  try {
    const { action } = await ask("label", { who: who(), documents: [{ document, decision }], labels });
    await moveOn(seen, names.join(", ") || "No category", action);
  } catch (error) {
    if ([409, 422].includes(error.status)) await open(document); // Somebody has changed it, or its category.
    throw error;
  }
}

async function choose(option, isOneOfSeveral) {
  if (!desk.multi_label && !isOneOfSeveral) return save([option.label]);
  if (!chosen.delete(option.label)) chosen.add(option.label);
  showOptions();
}

async function skip() {
  const seen = shown;
  await ask("skip", { who: who(), document: seen.document });
  await moveOn(seen, "Skipped");
}

async function undo() {
  const last = decided.at(-1);
  if (!last) return;
  let isOver = true;
  try {
    if (last.action) await ask("undo", { who: who(), action: last.action });
  } catch (error) {
    isOver = error.status === 409; // Else it can be tried again.
    throw error;
  } finally {
    if (isOver) decided.pop();
    showRecent();
  }
  await Promise.all([open(last.document), refreshDesk()]);
}

const labelPicker = picker("label-picker", "Find or add a category", (found) => decide(() => {
  if (!shown.options.some(({ label }) => label === found.label)) shown.options.push(found);
  chosen.delete(found.label);
  return choose(found, false);
}), { canAdd: true });

$("accept").onclick = () => decide(() => save([...chosen]));
$("none").onclick = () => decide(() => save([]));
$("skip").onclick = () => decide(skip);
$("undo").onclick = () => decide(undo);
$("my-language").onchange = ({ target }) => {
  target.blur();
  decide(showNext);
};

document.addEventListener("keydown", (event) => {
  const { target, key, code } = event, isUndo = (event.ctrlKey || event.metaKey) && key === "z";
  if ($("label").hidden || target.matches("input, select, textarea") || event.repeat) return;
  if (!isUndo && (event.ctrlKey || event.metaKey || event.altKey)) return;
  if (key === "Enter" && target.matches("a, button, summary")) return;
  // By the key's place where the keyboard has other letters, or needs Shift for its digits.
  const typed = key === "/" || /^[a-z]$/i.test(key) ? key.toLowerCase() : code.match(/^(?:Digit|Key)(.)$/)?.[1].toLowerCase() ?? key;
  const option = /^[1-9]$/.test(typed) && shown?.options[typed - 1];
  const button = isUndo ? "undo" : new Map([["u", "undo"], ...(shown ? [["Enter", "accept"], ["0", "none"], ["s", "skip"]] : [])]).get(typed);
  if (option) decide(() => choose(option, event.shiftKey && key !== typed));
  else if (button) $(button).click();
  else if (typed === "/" && shown) labelPicker.focus();
  else return;
  event.preventDefault();
});

// The document from before must be out of the keys' reach until the one that was asked for shows.
function replaceDocument(load) {
  shown = null;
  $("document").hidden = $("decision").hidden = $("nothing-left").hidden = true;
  return load();
}

views.label = (number) => {
  onSuspects = false;
  return replaceDocument(/^\d+$/.test(number) ? () => open(Number(number)) : showNext);
};
views.suspects = () => {
  onSuspects = true;
  return replaceDocument(showNext);
};
