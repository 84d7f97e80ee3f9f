// Whatever comes from the phone or the user is shown with textContent, never as markup.
// Typed text is never put into the browser's storage: it may be a password.
"use strict";

const LONG_PRESS_MS = 500, TYPING_PAUSE_MS = 250, LOOK_MS = 700, DRAG_PIXELS = 8;
const STAGES = {
  recording: "Recording",
  review: "Check what was learned",
  kept: "Kept. You can close this page.",
  discarded: "Discarded. You can close this page.",
};
const TYPING = ["type", "add"], QUIET = ["look", "foresee"];
const $ = (id) => document.getElementById(id);
const glass = $("screen"), box = $("text");
const hasKeyboard = matchMedia("(pointer: fine)").matches;

let view = null;
let queue = Promise.resolve();
let waiting = 0;  // Commands that have not been answered.
let touches = 0;  // Those among them that may move the focus.
let edited = false;  // The box holds text that the phone has not been sent.
let mirrored = null;  // The field that the box stands for.
let known = "";  // The part of the box that the phone has, or has been sent.
let untouched = true;  // Nothing was typed since the box was last filled from the phone.
let pause = null;

function send(command) {
  const quiet = QUIET.includes(command.do), moves = !quiet && !TYPING.includes(command.do);
  waiting += 1;
  touches += moves;
  if (!quiet) document.body.classList.add("busy");
  queue = queue.then(async () => {
    let answer = null;
    try {
      const reply = await fetch("do", { method: "POST", body: JSON.stringify(command) });
      if (reply.ok) answer = await reply.json();
      else complain(reply.statusText);
    } catch {
      complain(`magnet has stopped. The steps so far are in ${view?.folder ?? "the demo folder"}.`);
    }
    waiting -= 1;
    touches -= moves;
    if (!waiting) document.body.classList.remove("busy");
    if (command.do === "type" && answer?.problem) release();
    if (answer) show(answer, quiet);
  });
}

function complain(problem) {
  $("problem").replaceChildren(...withCode(problem ?? ""));
  $("problem").hidden = !problem;
}

// Sends what was typed, then a command after which the box may stand for another field.
function act(command) {
  flush();
  release();
  send(command);
  if (hasKeyboard) box.focus({ preventScroll: true });
}

// The box stands for no field any more. What is new in it stays.
function release() {
  box.value = edited ? unsent() : "";
  mirrored = null;
  known = "";
}

function unsent() {
  return box.value.startsWith(known) ? box.value.slice(known.length) : box.value;
}

function typing() {
  return { do: mirrored === null ? "add" : "type", text: box.value, field: mirrored };
}

function flush() {
  clearTimeout(pause);
  if (edited && (mirrored !== null || box.value)) send(typing());
  [edited, known] = [false, box.value];
}

function typed() {
  clearTimeout(pause);
  if (edited && mirrored !== null) pause = setTimeout(view.focus?.secret ? foresee : flush, TYPING_PAUSE_MS);
}

// A password reaches the phone whole, with the next click, Tab or Enter. It is scrubbed before that.
function foresee() {
  send({ ...typing(), do: "foresee" });
}

function mirror(focus) {
  if (!touches && mirrored !== null && focus?.id !== mirrored) {
    if (box.classList.contains("secret")) flush();  // To be held, and not typed into the next field.
    release();
  }
  const isOutdated = mirrored === null ? !waiting || edited : untouched && !waiting;
  if (focus && !touches && isOutdated) {
    const text = focus.value + (mirrored === null && edited ? box.value : "");
    if (box.value !== text) box.value = text;
    [mirrored, known, untouched] = [focus.id, focus.value, !edited];
    typed();
  }
  box.classList.toggle("secret", Boolean(focus?.secret));
  caption();
}

function caption() {
  const focus = view?.focus, isStranded = !focus && !touches && edited && box.value !== "";
  $("field").classList.toggle("alarm", isStranded);
  $("field").textContent = isStranded ? "Not typed yet: no field has the focus. Click one on the phone."
    : !focus ? "Click a text field, then type."
    : focus.secret ? `Type the password for “${focus.label}”. It goes to the phone with your next click, Tab or Enter, and is not recorded.`
    : `Type into ${focus.label ? `“${focus.label}”` : "the field"}`;
}

// Text between backticks is a command to copy.
function withCode(text) {
  return text.split("`").map((part, at) => (
    at % 2 ? Object.assign(document.createElement("code"), { textContent: part }) : part));
}

// A list is left alone while its words stand, so that a button keeps the focus.
function fill(list, texts, button, press) {
  const key = JSON.stringify([texts, button]);
  if (list.dataset.key === key) return;
  list.dataset.key = key;
  const grew = texts.length > list.children.length;
  list.replaceChildren(...texts.map((text, index) => {
    const item = document.createElement("li"), row = document.createElement("div");
    const words = document.createElement("span");
    words.append(...(list.id === "notes" ? withCode(text) : [text]));
    row.append(words);
    if (button) {
      const control = document.createElement("button");
      control.textContent = button;
      control.ariaLabel = `${button}: ${text}`;
      control.onclick = () => { list.inert = true; press(index, text); queue.then(() => { list.inert = false; }); };
      row.append(control);
    }
    item.append(row);
    return item;
  }));
  if (grew && view.stage === "recording") list.parentNode.scrollTop = list.parentNode.scrollHeight;
}

function show(next, quiet) {
  const last = view;
  view = next;
  if (!quiet || view.problem || last?.fromLooking) complain(view.problem);
  view.fromLooking = quiet && Boolean(view.problem);
  document.body.dataset.stage = view.stage;
  if (view.stage !== last?.stage) { checking(false); scrollTo(0, 0); }
  $("stage").textContent = STAGES[view.stage];
  $("goal").textContent = view.goal;
  $("folder").textContent = view.folder ? `The demo is in ${view.folder}` : "";
  if (view.goal !== last?.goal) $("new-goal").value = view.goal;
  if (view.picture && view.picture !== last?.picture) glass.src = `screen?${view.picture}`;
  glass.hidden = !view.picture;
  $("dark").hidden = Boolean(view.picture);
  $("empty").hidden = view.steps.length > 0;
  $("held").hidden = !view.held;
  $("held-text").textContent = `Not typed into any field: “${view.held}”`;
  $("type-held").disabled = !view.focus;
  $("undo").disabled = !view.undo;
  $("undone").textContent = view.undo ?? "";
  if (String(view.texts) !== String(last?.texts)) $("texts").replaceChildren(...view.texts.map((text) => new Option(text)));
  const open = view.stage === "recording" || view.stage === "review";
  fill($("steps"), view.steps, open && "Remove", (index, words) => act({ do: "remove", number: index + 1, words }));
  mirror(view.focus);
  const learned = view.learned;
  $("learned").hidden = !learned;
  if (!learned) return;
  $("wording").textContent = learned.wording;
  $("effect").textContent = learned.effect;
  fill($("slots"), learned.slots.map((slot) => `[${slot.name}] was “${slot.example}”`),
    open && "Keep fixed", (index) => send({ do: "fix", text: view.learned.slots[index].name }));
  fill($("workflow"), learned.source.split("\n").slice(0, -1));
  fill($("notes"), [...learned.needs, ...learned.notes]);
  $("keep").disabled = !learned.source;
}

function checking(isOn) {
  $("check").hidden = !isOn;
  $("typing").hidden = isOn;
  glass.classList.toggle("picking", isOn);
  $("expected").value = "";
  if (hasKeyboard) (isOn ? $("expected") : box).focus({ preventScroll: true });
}

function check(command) {
  act(command);
  queue.then(() => { if (!view.problem) checking(false); });
}

function pixel(event, down = 0) {
  const frame = glass.getBoundingClientRect(), [width, height] = view.size;
  const within = (share, size) => Math.min(size - 1, Math.max(0, Math.round(share * size)));
  return [within((event.clientX - frame.left) / frame.width, width),
          within((event.clientY - frame.top) / frame.height + down, height)];
}

glass.onpointerdown = (down) => {
  if (down.button !== 0) return;
  down.preventDefault();
  glass.setPointerCapture(down.pointerId);
  glass.onpointerup = (up) => {
    glass.onpointerup = null;
    const dragged = Math.hypot(up.clientX - down.clientX, up.clientY - down.clientY) > DRAG_PIXELS;
    const held = up.timeStamp - down.timeStamp >= LONG_PRESS_MS;
    const stroke = { start: pixel(down), end: pixel(up) };
    if (!dragged && !$("check").hidden) check({ do: "pick", ...stroke });
    else act({ do: dragged ? "swipe" : held ? "long_press" : "tap", ...stroke });
  };
};
glass.oncontextmenu = (event) => event.preventDefault();  // A finger's long press would open it.
glass.addEventListener("wheel", (event) => {
  event.preventDefault();
  if (touches || Math.abs(event.deltaY) < DRAG_PIXELS) return;
  act({ do: "swipe", start: pixel(event), end: pixel(event, -0.3 * Math.sign(event.deltaY)) });
}, { passive: false });

box.oninput = () => { [edited, untouched] = [true, false]; typed(); caption(); };
box.onkeydown = (event) => {
  if (event.isComposing) return;
  if (event.key === "Escape") $("finish").focus();
  else if (event.key === "Tab") act({ do: event.shiftKey ? "previous_field" : "next_field" });
  else if (event.key === "Enter" && !event.shiftKey) act({ do: "press", key: "ENTER" });
  else return;
  event.preventDefault();
};

// Keys that are pressed anywhere else go into the box, but for the space that presses a button.
document.addEventListener("keydown", (event) => {
  const isShortcut = (event.ctrlKey && !event.altKey) || event.metaKey;  // With Alt, it is AltGr.
  const isText = isShortcut ? event.key === "v" : event.key.length === 1 || ["Dead", "Process"].includes(event.key);
  const presses = event.key === " " && event.target.matches("button");
  if (!isText || presses || event.target.matches("input, textarea")) return;
  if (document.body.dataset.stage === "recording") ($("check").hidden ? box : $("expected")).focus();
});

// The second click of a double click would land on whatever has taken the button's place.
document.addEventListener("click", (event) => {
  if (event.detail < 2 || !event.target.closest("main button")) return;
  event.stopPropagation();
  event.preventDefault();
}, true);

for (const button of document.querySelectorAll("[data-key]")) {
  button.onclick = () => act({ do: "press", key: button.dataset.key });
}
for (const name of ["resume", "undo", "type-held", "drop-held"]) {
  $(name).onclick = () => act({ do: name.replace("-", "_") });
}
// Finish and Keep first take what was typed into a form and not submitted.
$("finish").onclick = () => {
  if ($("expected").value.trim()) $("check").requestSubmit();
  else act({ do: "finish" });
};
$("add-check").onclick = () => checking($("check").hidden);
$("cancel").onclick = () => checking(false);
$("check").onkeydown = (event) => { if (event.key === "Escape") checking(false); };
$("check").onsubmit = (event) => {
  event.preventDefault();
  check({ do: "check", text: $("expected").value });
};
$("keep").onclick = () => {
  if ($("new-goal").value.trim() !== view.goal) $("reword").requestSubmit();
  else send({ do: "keep" });
};
$("discard").onclick = () => {
  if (!view.steps.length || confirm("Delete this recording?")) send({ do: "discard" });
};
$("reword").onsubmit = (event) => {
  event.preventDefault();
  send({ do: "reword", text: $("new-goal").value });
  queue.then(() => { if (!view.problem) $("new-goal").value = view.goal; });  // Without its secrets.
};

// What is in the box leaves with the page. For what is still queued or unsaved, the browser asks.
addEventListener("pagehide", () => {
  if (edited) navigator.sendBeacon("do", JSON.stringify(touches ? { do: "hold", text: unsent() } : typing()));
});
addEventListener("beforeunload", (event) => {
  const isReworded = view?.stage === "review" && $("new-goal").value.trim() !== view.goal;
  if (isReworded || (waiting > 1 && document.body.classList.contains("busy"))) event.preventDefault();
});

send({ do: "look" });
setInterval(() => {
  if (!waiting && !document.hidden && view?.stage === "recording") send({ do: "look" });
}, LOOK_MS);
