// A box in which to find one category among thousands. `choose` gets its label and its name.
function picker(id, placeholder, choose, { canAdd = false, keepsName = false } = {}) {
  const list = element("ul", { id: `${id}-list`, role: "listbox", hidden: true, tabIndex: -1, ariaLabel: "Categories found" });
  const input = element("input", { placeholder, ariaLabel: placeholder, role: "combobox", ariaExpanded: false, autocomplete: "off", dir: "auto", maxLength: 1000 });
  input.setAttribute("aria-controls", list.id);
  $(id).className = "picker";
  $(id).append(input, list);
  const takeTurn = turns();
  let found = [], active = 0, searching = null;

  function close() {
    takeTurn();
    found = [];
    list.hidden = true;
    input.ariaExpanded = false;
    input.removeAttribute("aria-activedescendant");
  }

  function move(place) {
    active = (place + found.length) % found.length;
    for (const [n, item] of [...list.children].entries()) item.ariaSelected = n === active;
    input.setAttribute("aria-activedescendant", list.children[active].id);
    list.children[active].scrollIntoView({ block: "nearest" });
  }

  async function search() {
    const isLatest = takeTurn(), text = input.value;
    const { categories, is_new } = await ask("find_categories", { text });
    if (!isLatest()) return;
    found = [...categories, ...(canAdd && is_new ? [{ name: text.trim() }] : [])];
    list.replaceChildren(...found.map((own, n) => element("li", { id: `${id}-${n}`, role: "option", onclick: attempt(() => take(own)) },
      ...(own.label ? [isolated(own.name)] : ["Add the category ", chip(own.name)]),
      own.label && own.label !== own.name ? element("small", { className: "muted" }, isolated(own.label)) : "")));
    list.hidden = false;
    input.ariaExpanded = true;
    if (found.length) move(0);
    else list.append(element("li", { className: "muted" }, "No such category"));
  }

  async function take({ label, name }) {
    close();
    input.value = keepsName ? name : "";
    if (!keepsName) input.blur();
    label ??= (await ask("add_categories", { categories: [{ name }] })).labels[0];
    await choose({ label, name });
  }

  input.oninput = input.onfocus = input.onclick = () => { searching = attempt(search)(); };
  input.onblur = close;
  list.onmousedown = (event) => event.preventDefault(); // The box keeps the focus, so the list stays.
  input.onkeydown = async (event) => {
    if (event.isComposing || !["ArrowDown", "ArrowUp", "Enter", "Escape"].includes(event.key)) return;
    event.preventDefault();
    if (event.key === "Escape") return input.blur();
    await searching; // A quick typist must get what was typed, and not what was listed before.
    if (!found.length) return;
    if (event.key === "Enter") attempt(take)(found[active]);
    else move(active + (event.key === "ArrowUp" ? -1 : 1));
  };
  return input;
}
