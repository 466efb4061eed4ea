// The page's frame. Users' text reaches the document only as text nodes and attribute values, never as markup.
"use strict";

const data = JSON.parse(document.getElementById("data").textContent);
const sections = [];

/** Adds a section. `draw` returns its content as a list of nodes, or nothing to leave the section out. */
function section(id, title, draw) {
  sections.push({ id, title, draw });
}

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else element.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) {
    if (child !== null && child !== undefined && child !== false) element.append(child);
  }
  return element;
}

/** An element with attributes, `on…` listeners and children. Children that are null or false are skipped. */
const html = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const card = (...children) => html("div", { class: "card" }, children);
const grid = (cards) => cards.length > 0 && html("div", { class: "grid" }, cards);
const note = (...text) => html("p", { class: "note" }, text);
const heading = (name, unit) => html("h3", {}, name, unit ? html("small", {}, ` (${unit})`) : null);
const folded = (title, ...children) => html("details", { class: "card" }, html("summary", {}, title), children);
const facts = (pairs) => html("dl", { class: "facts" }, pairs.map(([name, value]) => html("div", {}, html("dt", {}, name), html("dd", {}, value))));
const tile = (name, figure, unit) =>
  card(html("small", {}, name), html("div", { class: "figure" }, figure, unit ? html("small", {}, ` ${unit}`) : null));

/** The columns whose positions `isNumber` accepts are aligned to the right. */
function table(header, rows, isNumber = () => false) {
  const row = (tag, cells) =>
    html("tr", {}, cells.map((cell, i) => html(tag, isNumber(i) ? { class: "number" } : {}, cell)));
  const body = html("tbody", {}, rows.map((cells) => row("td", cells)));
  return html("div", { class: "scroll" }, html("table", {}, html("thead", {}, row("th", header)), body));
}

/** A labelled menu that tells `choose` the position of the choice. Nothing if there is no choice. */
function menu(label, options, choose, chosen = 0) {
  const onchange = (event) => choose(event.target.selectedIndex);
  const select = html("select", { onchange }, options.map((option) => html("option", {}, option)));
  select.selectedIndex = chosen;
  return options.length > 1 && html("label", { class: "controls" }, label, select);
}

const style = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();

function colour(position) {
  const palette = style("palette").split(" ");
  return palette[position % palette.length];
}

const swatch = (fill) => html("span", { class: "swatch", style: `background: ${fill}` });

/** A button that saves the canvas that `draw` returns as a PNG file. */
function saveButton(label, draw) {
  const download = `${`${data.run.name}-${label}`.replace(/[^\p{L}\p{N}._-]+/gu, "-")}.png`;
  const onclick = () => html("a", { download, href: draw().toDataURL() }).click();
  return html("button", { class: "save", "aria-label": `Save ${label} as an image`, onclick }, "Save image");
}

/** One section's fault must not blank the others. */
function drawnOrWhyNot(draw) {
  try {
    return draw();
  } catch (error) {
    console.error(error);
    return html("div", { class: "card alert", role: "alert" }, `This section cannot be drawn: ${error.message}`);
  }
}

function drawPage() {
  const links = [];
  const main = html("main");
  for (const { id, title, draw } of sections) {
    const content = drawnOrWhyNot(draw);
    if (!content) continue;
    links.push(html("a", { href: `#${id}` }, title ?? "Simweft"));
    main.append(html("section", { id }, title && html("h2", {}, title), content));
  }
  document.body.replaceChildren(html("nav", {}, html("div", {}, links)), main);
}

addEventListener("DOMContentLoaded", drawPage);
// Canvases do not follow the style sheet.
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", drawPage);
