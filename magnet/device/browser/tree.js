// The page as a uiautomator dump, much as an Android WebView presents it.

const PACKAGE = "org.chromium";
const TAPS = ["click", "mousedown", "pointerdown", "touchstart"];
const NOT_TYPED = ["button", "submit", "reset", "image", "file", "color", "range", "checkbox", "radio"];
const CLASSES = {
  button: "widget.Button", checkbox: "widget.CheckBox", radio: "widget.RadioButton",
  switch: "widget.Switch", option: "widget.CheckedTextView", textbox: "widget.EditText",
  select: "widget.Spinner", slider: "widget.SeekBar", img: "widget.Image",
  list: "widget.ListView", listbox: "widget.ListView", menu: "widget.ListView",
  table: "widget.GridView", tablist: "widget.TabWidget", dialog: "app.Dialog",
};
const TAG_ROLES = {
  button: "button", summary: "button", textarea: "textbox", select: "select", img: "img",
  canvas: "img", ul: "list", ol: "list", table: "table", dialog: "dialog",
};
const CONTROLS = ["button", "checkbox", "radio", "switch", "option", "textbox", "select", "slider"];
const CHECKABLE = ["checkbox", "radio", "switch", "option"];
const LEGIBLE_PX = 8; // What a container cuts to less than this, and to under half, is left out.

const listening = new WeakSet();
const plainListen = EventTarget.prototype.addEventListener;
EventTarget.prototype.addEventListener = function (type, ...rest) {
  if (TAPS.includes(type) && this instanceof Element) listening.add(this);
  return plainListen.call(this ?? window, type, ...rest);
};

const tidy = (text) => (text ?? "").replace(/\s+/g, " ").trim();
const areaOf = (box) => Math.max(0, box.right - box.left) * Math.max(0, box.bottom - box.top);
const overlap = (a, b) => ({
  left: Math.max(a.left, b.left), top: Math.max(a.top, b.top),
  right: Math.min(a.right, b.right), bottom: Math.min(a.bottom, b.bottom),
});
const hull = (boxes) => ({
  left: Math.min(...boxes.map((b) => b.left)), top: Math.min(...boxes.map((b) => b.top)),
  right: Math.max(...boxes.map((b) => b.right)), bottom: Math.max(...boxes.map((b) => b.bottom)),
});
const viewport = () => ({ left: 0, top: 0, right: innerWidth, bottom: innerHeight });
const parentOf = (node) => node.assignedSlot ?? node.parentElement ?? node.parentNode?.host;

function holds(outer, inner) {
  while (inner && inner !== outer) inner = parentOf(inner);
  return Boolean(inner);
}

function elementAt(x, y) {
  let hit = document.elementFromPoint(x, y);
  for (let inner; (inner = hit?.shadowRoot?.elementFromPoint(x, y)) && inner !== hit; ) hit = inner;
  return hit;
}

function focused() {
  let element = document.activeElement;
  while (element?.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
  return element;
}

function roleOf(element) {
  if (element.localName === "input") {
    if (!NOT_TYPED.includes(element.type)) return "textbox";
    return { range: "slider", checkbox: "checkbox", radio: "radio" }[element.type] ?? "button";
  }
  if (element.isContentEditable) return "textbox";
  const own = TAG_ROLES[element.localName];
  return ["textbox", "select"].includes(own) ? own : element.getAttribute("role") ?? own;
}

function canScroll(element, style, axis) {
  const spare = axis === "X" ? element.scrollWidth - element.clientWidth
                             : element.scrollHeight - element.clientHeight;
  const isPage = element === document.scrollingElement;
  return spare > 1 && (isPage || /auto|scroll/.test(style[`overflow${axis}`]));
}

// The part of a box that can be seen and touched, if that is enough of it.
function seenPart(element, box, clip) {
  const part = overlap(box, clip);
  const least = Math.min(part.right - part.left, part.bottom - part.top);
  if (least < 2 || (areaOf(part) * 2 < areaOf(box) && least < LEGIBLE_PX)) return null;
  if (getComputedStyle(element).pointerEvents === "none") return part;
  const isUncovered = ({ left, top, right, bottom }) => {
    const hit = elementAt((left + right) / 2, (top + bottom) / 2);
    return holds(hit, element) || [element, ...(element.labels ?? [])].some((own) => holds(own, hit));
  };
  return [part, ...(CONTROLS.includes(roleOf(element)) ? edgesOf(part) : [])].find(isUncovered) ?? null;
}

function edgesOf(box) {
  const [x, y] = [(box.right - box.left) / 4, (box.bottom - box.top) / 4];
  const cuts = [{ right: box.left + x }, { left: box.right - x }, { bottom: box.top + y }, { top: box.bottom - y }];
  return cuts.map((cut) => ({ ...box, ...cut }));
}

function textNode(node, clip) {
  const [text, parent, range] = [tidy(node.data), parentOf(node), document.createRange()];
  if (!text || getComputedStyle(parent).visibility !== "visible") return [];
  range.selectNode(node);
  const lines = [...range.getClientRects()].map((line) => seenPart(parent, line, clip)).filter(Boolean);
  return lines.length ? [{ class: "widget.TextView", text, box: hull(lines), plain: true }] : [];
}

function imageOf(element, style) {
  return element.currentSrc || /url\("(.*?)"\)/.exec(style.content + style.backgroundImage)?.[1];
}

// All that a page says of an unnamed icon: "icon icon-save" is icon-save, and "star lit" is star.
function iconName(element, image) {
  const names = [...element.classList];
  const name = names.findLast((other) => other.startsWith(names[0])) ?? "";
  const file = /^(?!data:).*\/([^/?#]+)\.\w+([?#].*)?$/.exec(image ?? "")?.[1];
  return /^(icon|img|image|)$/.test(name) ? file ?? name : name;
}

function shownValue(field) {
  const value = field.value ?? field.innerText;
  if (field.type === "password") return "•".repeat(value.length);
  if (field.type === "date") return value.replace(/(\d+)-(\d+)-(\d+)/, "$2/$3/$1");
  if (field.type !== "time" || !value) return value;
  const hour = Number(value.slice(0, 2));
  return `${hour % 12 || 12}${value.slice(2)} ${hour < 12 ? "AM" : "PM"}`;
}

function controlFacts(element, role) {
  const labels = [...(element.labels ?? [])].map((label) =>
    [...label.childNodes].filter((part) => !holds(part, element)).map((part) => part.textContent).join(""));
  const label = tidy(labels.join(" "));
  if (role === "textbox") {
    const hint = element.ariaLabel || label || element.placeholder || element.title;
    return { text: shownValue(element), hint, "content-desc": "", password: element.type === "password" };
  }
  if (role === "select") {
    return { text: [...(element.selectedOptions ?? [])].map((o) => o.label).join(", "), hint: label };
  }
  if (role === "slider") return { text: element.value ?? element.ariaValueNow, hint: label };
  if (CHECKABLE.includes(role)) {
    const checked = element.checked ?? (element.ariaChecked ?? element.ariaSelected) === "true";
    return { text: label || tidy(element.innerText), checkable: true, checked };
  }
  return { text: element.localName === "input" ? element.value : tidy(element.innerText) };
}

function childrenOf(element, clip) {
  const assigned = element.assignedNodes?.({ flatten: true });
  const nodes = [...(assigned ?? (element.shadowRoot ?? element).childNodes)];
  const isOption = element.localName === "label" && CHECKABLE.includes(element.control?.type)
    && element.control.checkVisibility(); // its words are the box's own
  return nodes.flatMap((node) => {
    if (node.nodeType === Node.ELEMENT_NODE) return describe(node, clip);
    return node.nodeType === Node.TEXT_NODE && !isOption ? textNode(node, clip) : [];
  });
}

function isTappable(element, style) {
  if (element === document.body) return false;
  const points = style.cursor === "pointer" && getComputedStyle(parentOf(element)).cursor !== "pointer";
  const handles = listening.has(element) || TAPS.some((type) => element[`on${type}`]);
  return points || handles || element.matches("a[href]");
}

function boxOf(element, role) {
  const label = CHECKABLE.includes(role) && element.closest("label");
  const lines = [...(label || element).getClientRects()];
  // The middle of a link that runs over two lines is not on it.
  return lines.reduce((a, b) => (areaOf(b) > areaOf(a) ? b : a), lines[0] ?? element.getBoundingClientRect());
}

let meetsNewImage = false;

// The nodes that stand for an element: itself, its children in its place, or nothing.
function describe(element, outerClip) {
  const style = getComputedStyle(element);
  if (style.display === "none" || element.localName === "br") return [];
  const role = roleOf(element);
  const isControl = CONTROLS.includes(role) || (role === "tab" && !element.querySelector("button, input"));
  const clip = style.position === "fixed" ? viewport() : outerClip;
  const whole = boxOf(element, role);
  const clips = style.overflow !== "visible" && style.display !== "inline" && element !== document.body;
  const children = isControl ? [] : childrenOf(element, clips ? overlap(clip, whole) : clip);
  const image = children.length ? null : imageOf(element, style);
  if (image) meetsNewImage = watchImage(image) || meetsNewImage;
  const isShown = style.visibility === "visible" && (style.opacity !== "0" || isControl);
  if (!isShown) return style.opacity === "0" ? [] : children;

  const node = {
    class: CLASSES[role] ?? "view.View",
    "resource-id": element.id,
    "content-desc": tidy(element.ariaLabel || element.alt || element.title),
    clickable: isControl || isTappable(element, style),
    scrollable: clips && role !== "select" && (canScroll(element, style, "X") || canScroll(element, style, "Y")),
    selected: element.ariaSelected === "true",
    focused: element === focused() && element !== document.body,
    enabled: !element.matches(":disabled") && element.ariaDisabled !== "true",
    ...(isControl ? controlFacts(element, role) : {}),
  };
  if (!children.length) {
    const isIcon = !isControl && (image || role === "img" || node.clickable || node["content-desc"]);
    const isCutOff = tidy(element.textContent) && areaOf(overlap(whole, clip)) < areaOf(whole);
    if (!isControl && (!isIcon || isCutOff)) return [];
    if (image && !isControl) node.class = CLASSES.img;
    if (!node.text && !node["content-desc"] && !element.id && (isIcon || role === "button")) {
      node["resource-id"] = iconName(element, image);
    }
    node.box = seenPart(element, whole, clip);
    return node.box ? [node] : [];
  }
  const inner = hull(children.map((child) => child.box));
  const own = overlap(whole, clip);
  node.box = areaOf(own) ? hull([own, inner]) : inner;
  if (children.length === 1 && children[0].plain && !node.scrollable) {
    const box = node.clickable ? seenPart(element, whole, clip) ?? inner : inner;
    const plain = !node.clickable && !element.id && !node["content-desc"];
    return [{ ...node, class: node.clickable ? node.class : "widget.TextView", text: children[0].text, box, plain }];
  }
  const groups = children.length > 1 && style.display !== "inline" && element.localName !== "tbody";
  const matters = node.clickable || node.scrollable || node.selected || element.id || CLASSES[role];
  return matters || groups ? [{ ...node, children }] : children;
}

function toXml(xml, { box, children = [], plain, ...facts }, scale) {
  const node = xml.createElement("node");
  const at = (x, y) => `[${Math.round(x * scale)},${Math.round(y * scale)}]`;
  const bounds = at(box.left, box.top) + at(box.right, box.bottom);
  const attributes = { ...facts, class: `android.${facts.class}`, package: PACKAGE, bounds };
  for (const [name, value] of Object.entries(attributes)) {
    if (value || name === "enabled") node.setAttribute(name, value);
  }
  node.append(...children.map((child) => toXml(xml, child, scale)));
  return node;
}

function tree(scale) {
  const xml = document.implementation.createDocument(null, "hierarchy");
  const page = document.scrollingElement;
  const root = picker
    ? { class: "widget.FrameLayout", box: picker.getBoundingClientRect(), children: childrenOf(picker, viewport()) }
    : {
        class: "webkit.WebView",
        box: viewport(),
        scrollable: Boolean(page) && canScroll(page, null, "Y"),
        children: document.body ? childrenOf(document.body, viewport()) : [],
      };
  xml.documentElement.setAttribute("width", innerWidth * scale);
  xml.documentElement.setAttribute("height", innerHeight * scale);
  xml.documentElement.append(toXml(xml, root, scale));
  return new XMLSerializer().serializeToString(xml);
}

async function look(scale) {
  await settle();
  meetsNewImage = false;
  const first = tree(scale);
  if (!meetsNewImage) return first;
  await settle();
  return tree(scale);
}
