// The overview's figures.
function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

// Each row has a name, a share, a caption, and maybe an earlier share to show below it.
function bars(rows) {
  return element("div", { className: "bars" }, ...rows.flatMap(({ name, part, caption, before }) => [
    element("p", { className: "spread" }, name, element("span", {}, caption)),
    track(part),
    before === undefined ? "" : track(before, "second"),
  ]));
}

// F1 against the number of labels, which doubles from each point to the next.
function curve(points) {
  const [width, height, edge] = [340, 190, 42], values = points.map(({ f1 }) => f1);
  const high = Math.max(...values), low = Math.min(...values, high - 0.1);
  const places = values.map((f1, n) => [edge + n * (width - 2 * edge) / Math.max(points.length - 1, 1), 28 + (height - 70) * (high - f1) / (high - low)]);
  const description = points.map(({ labels, f1 }) => `${share(f1)} with ${labels} labels`).join(", ");
  return shape("svg", { class: "chart", viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": description },
    shape("line", { x1: 0, x2: width, y1: height - 24, y2: height - 24 }),
    shape("polyline", { points: places.join(" ") }),
    ...places.flatMap(([x, y], n) => [
      shape("circle", { cx: x, cy: y, r: 4 }),
      shape("text", { x, y: y - 12 }, share(values[n])),
      shape("text", { x, y: height - 6 }, counted(points[n].labels, "label")),
    ]));
}

function table(header, rows) {
  const line = (tag) => (cells) => element("tr", {}, ...cells.map((cell) => element(tag, {}, cell)));
  return element("div", { className: "scroll" },
    element("table", {}, element("thead", {}, line("th")(header)), element("tbody", {}, ...rows.map(line("td")))));
}
