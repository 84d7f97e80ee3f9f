// Whatever comes from the phone or the user is shown with textContent, never as markup.
"use strict";

const LONG_PRESS_MS = 500, TYPING_PAUSE_MS = 250, LOOK_MS = 700, DRAG_PIXELS = 8;
const STAGES = {
  recording: "Recording",
  review: "Check what was learned",
  kept: "Kept. You can close this page.",
  discarded: "Discarded. You can close this page.",
};
const $ = (id) => document.getElementById(id);
const glass = $("screen"), box = $("text");

let view = null;
let queue = Promise.resolve();
let waiting = 0;  // Commands that have not been answered.
let touches = 0;  // Those among them that may move the focus.
let edited = false;  // The box holds text that the phone has not been sent.
let mirrored = null;  // The field that the box stands for.
let pause = null;

function send(command) {
  const quiet = command.do === "look", moves = !quiet && command.do !== "type";
  waiting += 1;
  touches += moves;
  if (!quiet) document.body.classList.add("busy");
  queue = queue.then(async () => {
    let answer = null;
    try {
      const body = JSON.stringify(command.later ? command.later() : command);
      const reply = await fetch("do", { method: "POST", body });
      if (reply.ok) answer = await reply.json();
      else complain(reply.statusText);
    } catch {
      complain("magnet has stopped. The steps so far are in the demo folder.");
    }
    waiting -= 1;
    touches -= moves;
    if (!waiting) document.body.classList.remove("busy");
    if (answer) show(answer, quiet);
  });
}

function complain(problem) {
  $("problem").textContent = problem ?? "";
  $("problem").hidden = !problem;
}

// Sends what was typed, then a command after which the box may stand for another field.
function act(command) {
  flush();
  box.value = "";
  mirrored = null;
  send(command);
  box.focus();
}

function flush() {
  clearTimeout(pause);
  if (!edited) return;
  const text = box.value, ahead = mirrored === null;
  edited = false;
  // Text typed ahead of the phone goes after what its field turns out to hold.
  send({ do: "type", later: () => ({ do: "type", text: (ahead ? view.focus?.value ?? "" : "") + text }) });
}

function typed() {
  clearTimeout(pause);
  // A password is sent whole, with the next click or Enter.
  if (edited && mirrored !== null && !view.focus?.secret) pause = setTimeout(flush, TYPING_PAUSE_MS);
}

function mirror(focus) {
  $("field").textContent = !focus ? "Click a text field, then type."
    : focus.secret ? `Type the password for “${focus.label}”. It goes to the phone with your next click or Enter, and is not recorded.`
    : `Type into ${focus.label ? `“${focus.label}”` : "the field"}`;
  box.classList.toggle("secret", Boolean(focus?.secret));
  if (touches || !focus || focus.id === mirrored || (waiting && !edited)) return;
  box.value = focus.value + (mirrored === null && edited ? box.value : "");
  mirrored = focus.id;
  typed();
}

// A list is left alone while its words stand, so that a button keeps the focus.
function fill(list, texts, button, press) {
  const key = JSON.stringify([texts, button]);
  if (list.dataset.key === key) return;
  list.dataset.key = key;
  list.replaceChildren(...texts.map((text, index) => {
    const item = document.createElement("li"), row = document.createElement("div");
    row.append(text);
    if (button) {
      const control = document.createElement("button");
      control.textContent = button;
      control.ariaLabel = `${button}: ${text}`;
      control.onclick = () => { list.inert = true; press(index); queue.then(() => { list.inert = false; }); };
      row.append(control);
    }
    item.append(row);
    return item;
  }));
  if (view.stage === "recording") list.lastChild?.scrollIntoView({ block: "nearest" });
}

function show(next, quiet) {
  const last = view;
  view = next;
  if (!quiet || view.problem || last?.fromLooking) complain(view.problem);
  view.fromLooking = quiet && Boolean(view.problem);
  document.body.dataset.stage = view.stage;
  $("stage").textContent = STAGES[view.stage];
  $("goal").textContent = view.goal;
  if (view.goal !== last?.goal) $("new-goal").value = view.goal;
  if (view.picture && view.picture !== last?.picture) glass.src = `screen?${view.picture}`;
  glass.hidden = !view.picture;
  $("dark").hidden = Boolean(view.picture);
  $("empty").hidden = view.steps.length > 0;
  const open = view.stage === "recording" || view.stage === "review";
  fill($("steps"), view.steps, open && "Remove", (index) => act({ do: "remove", number: index + 1 }));
  mirror(view.focus);
  const learned = view.learned;
  $("learned").hidden = !learned;
  if (!learned) return;
  $("wording").textContent = learned.wording;
  fill($("slots"), learned.slots.map((slot) => `[${slot.name}] was “${slot.example}”`),
    open && "Keep fixed", (index) => send({ do: "fix", text: view.learned.slots[index].name }));
  fill($("workflow"), learned.source.split("\n").slice(0, -1));
  fill($("notes"), [...learned.needs, ...learned.notes]);
  $("keep").disabled = !learned.source;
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
    act({ do: dragged ? "swipe" : held ? "long_press" : "tap", start: pixel(down), end: pixel(up) });
  };
};
glass.addEventListener("wheel", (event) => {
  event.preventDefault();
  if (touches || Math.abs(event.deltaY) < DRAG_PIXELS) return;
  act({ do: "swipe", start: pixel(event), end: pixel(event, -0.3 * Math.sign(event.deltaY)) });
}, { passive: false });

box.oninput = () => { edited = true; typed(); };
box.onkeydown = (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  act({ do: "press", key: "ENTER" });
};
for (const button of document.querySelectorAll("[data-key]")) {
  button.onclick = () => act({ do: "press", key: button.dataset.key });
}
$("finish").onclick = () => act({ do: "finish" });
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
};

send({ do: "look" });
setInterval(() => {
  if (!waiting && !document.hidden && view?.stage === "recording") send({ do: "look" });
}, LOOK_MS);
