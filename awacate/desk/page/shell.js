// What every view shares: calls, messages, and the state of the desk.
const views = {}; // Each shows itself, given what follows its name in the address.
const PAGE = crypto.getRandomValues(new Uint32Array(2)).join("-"), SECONDS_OF_A_MESSAGE = 5;
let desk = null, messageTimer = null;

function ask(route, body = {}) {
  const sound = (_, value) => typeof value === "string" ? value.toWellFormed() : value;
  return call(`page/${route}`, undefined, JSON.stringify(body, sound));
}

// For event handlers: whatever goes wrong is shown until the next thing is tried.
function attempt(work, place = "problem") {
  return async (...given) => {
    $("problem").textContent = $("edit-problem").textContent = "";
    try {
      await work(...given);
    } catch (error) {
      $(place).textContent = error.message;
    }
  };
}

function onSubmit(id, work, place) {
  $(id).addEventListener("submit", (event) => {
    event.preventDefault();
    attempt(work, place)();
  });
}

// Gives a function that, each time, gives a test of whether no later call has been made.
function turns() {
  let latest = 0;
  return () => {
    const own = ++latest;
    return () => own === latest;
  };
}

function say(...message) {
  $("done").replaceChildren(...message);
  clearTimeout(messageTimer);
  messageTimer = setTimeout(() => $("done").replaceChildren(), 1000 * SECONDS_OF_A_MESSAGE);
}

function who() {
  return $("who").value.trim() || "editor";
}

function isolated(text, className = "") {
  return element("bdi", { className }, text);
}

function chip(text, kind = "") {
  return isolated(text, `chip ${kind}`);
}

function share(part) {
  return `${Math.round(100 * part)}%`;
}

function counted(number, noun) {
  return `${thousands(number)} ${number === 1 ? noun : noun.replace(/y$/, "ie") + "s"}`;
}

// Browsers do not know the names of all languages.
function nameOfLanguage(code) {
  return desk.languages[code] ?? languageName(code);
}

function moment(time) {
  return new Date(time).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });
}

function track(part, className = "") {
  const bar = element("span", { className });
  bar.style.width = `${100 * part}%`;
  return element("div", { className: "track" }, bar);
}

function fillLanguages(select) {
  const codes = ["", ...Object.keys(desk.languages)], chosen = select.value;
  if (String(codes.toSorted()) === String([...select.options].map(({ value }) => value).sort())) return;
  select.replaceChildren(...codes.map((code) => new Option(code ? nameOfLanguage(code) : "All languages", code, false, code === chosen)));
}

async function refreshDesk() {
  desk = await ask("state", { page: PAGE });
  const { name, model, is_working } = desk;
  $("token-row").hidden = true;
  $("desk-name").textContent = name;
  document.title = `${name} · Awacate`;
  $("model-state").className = is_working ? "working" : model ? "live" : "";
  $("model-state").textContent = [
    model ? `Model ${model.number}` : "No model yet", model?.f1 && `F1 ${share(model.f1)}`, is_working && "learning",
  ].filter(Boolean).join(" · ");
  for (const box of document.querySelectorAll(".multi-label")) box.checked = desk.multi_label;
  for (const id of ["language", "my-language"]) fillLanguages($(id));
  $("my-language-row").hidden = Object.keys(desk.languages).length < 2;
  $("counts").replaceChildren(element("strong", {}, thousands(desk.labelled)), ` of ${thousands(desk.documents)} labelled`,
    desk.waiting ? `, ${thousands(desk.waiting)} waiting` : "");
  $("share-done").style.width = `${100 * desk.labelled / Math.max(desk.documents, 1)}%`;
  $("suspects-banner").hidden = !desk.suspects;
  $("suspects-banner").firstChild.textContent = `The model disputes ${counted(desk.suspects, "label")} that people gave.`;
}

async function showView() {
  let [name, ...rest] = location.hash.slice(1).split("/");
  await refreshDesk();
  if (!Object.hasOwn(views, name) || name === "start") name = "label";
  const shown = name === "suspects" ? "label" : name, id = shown === "label" && !desk.categories ? "start" : shown;
  for (const view of document.querySelectorAll(".view")) view.hidden = view.id !== id;
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.hash === `#${shown}` ? "page" : null;
  if (document.activeElement.matches("nav a")) document.activeElement.blur(); // Or Enter would follow it again.
  await views[id === "start" ? id : name](rest.map(decodeURIComponent).join("/"));
}
