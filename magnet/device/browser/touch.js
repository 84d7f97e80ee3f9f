// What a phone does for a finger and a keyboard, and the calls that the device makes.

const MOMENT_EXAMPLES = {
  date: "12/31/2024", time: "5:30 PM", month: "2024-12", week: "2024-W52",
  "datetime-local": "2024-12-31T17:30",
};

// A phone's fields have no small buttons inside, which a tap that is meant to focus would press.
const phoneStyle = new CSSStyleSheet();
phoneStyle.replaceSync("::-webkit-inner-spin-button, ::-webkit-calendar-picker-indicator { display: none }");
document.adoptedStyleSheets.push(phoneStyle);

// Scrolls the innermost thing at a point that can scroll that way, and says whether there is one.
function scroll(x, y, left, top) {
  const axis = left ? "X" : "Y";
  let element = elementAt(x, y);
  while (element && !canScroll(element, getComputedStyle(element), axis)) element = parentOf(element);
  element?.scrollBy({ left, top, behavior: "instant" });
  return Boolean(element);
}

function back() {
  if (picker) closePicker();
  else if (window.navigation?.canGoBack) history.back();
}

// Selects the focused field's text or goes to its end, and says what kind of field it is.
function prepareTyping(clears) {
  const field = focused();
  if (!field || roleOf(field) !== "textbox" || field.readOnly || field.disabled) return null;
  if (field.type in MOMENT_EXAMPLES) return "moment";
  if (field.select) field.select();
  else getSelection().selectAllChildren(field);
  if (!clears) getSelection().modify("move", "forward", "documentboundary");
  return "text";
}

// Takes a date or time as the field shows it, or in ISO 8601. Otherwise returns an example.
function setMoment(text) {
  const field = focused();
  const two = (number) => `${number}`.padStart(2, "0");
  const value = tidy(text)
    .replace(/^(\d\d?)\/(\d\d?)\/(\d{4})$/, (_, month, day, year) => `${year}-${two(month)}-${two(day)}`)
    .replace(/^(0?[1-9]|1[0-2])(:\d\d) ?([ap])m$/i, (_, hour, minute, half) =>
      two((hour % 12) + (half.toLowerCase() === "p" ? 12 : 0)) + minute)
    .replace(/^\d:/, "0$&");
  const trial = Object.assign(document.createElement("input"), { type: field.type, value });
  if (value && !trial.value) return MOMENT_EXAMPLES[field.type];
  field.value = value;
  announce(field);
  return null;
}

Object.defineProperty(window, "__magnet", {
  value: { look, tree, scroll, back, awaitChange, prepareTyping, setMoment },
});
