// A tapped <select> shows its options in a dialog, as on Android. Chromium's own pop-up is drawn
// outside the page, where neither the tree nor the picture would have it.

const PICKER_STYLE = `
  dialog { width: 160px; padding: 4px 0; border: 0; border-radius: 4px; color: #111;
           background: #fff; font: 11px sans-serif; outline: 0 }
  dialog::backdrop { background: #0008 }
  [role=listbox] { max-height: 320px; overflow-y: auto }
  [role=option] { padding: 6px 10px; min-height: 12px }
  [aria-checked=true] { background: #cfe2ff }
  [aria-disabled=true] { color: #999 }
  button { float: right; margin: 4px 8px; font: inherit }`;

let picker = null;

function closePicker() {
  picker?.getRootNode().host.remove();
  picker = null;
}

function announce(field) {
  for (const type of ["input", "change"]) field.dispatchEvent(new Event(type, { bubbles: true }));
}

function openPicker(select) {
  const add = (parent, tag, properties) =>
    parent.appendChild(Object.assign(document.createElement(tag), properties));
  const shadow = add(document.documentElement, "div").attachShadow({ mode: "open" });
  shadow.adoptedStyleSheets = [new CSSStyleSheet()];
  shadow.adoptedStyleSheets[0].replaceSync(PICKER_STYLE);
  picker = add(shadow, "dialog", { oncancel: closePicker });
  picker.onmouseup = (event) => event.target === picker && closePicker();
  const list = add(picker, "div", { role: "listbox", id: "android:id/select_dialog_listview" });
  const rows = new Map();
  const commit = () => {
    const changed = [...rows].some(([o, row]) => o.selected !== (row.ariaChecked === "true"));
    for (const [option, row] of rows) {
      if (select.multiple || row.ariaChecked === "true") option.selected = row.ariaChecked === "true";
    }
    closePicker();
    if (changed) announce(select);
  };
  for (const option of [...select.options].filter((option) => !option.hidden)) {
    const disabled = option.matches(":disabled");
    const row = add(list, "div", { role: "option", id: "android:id/text1", textContent: option.label });
    Object.assign(row, { ariaChecked: `${option.selected}`, ariaDisabled: `${disabled}` });
    rows.set(option, row);
    row.onclick = () => {
      if (disabled) return;
      if (select.multiple) return void (row.ariaChecked = `${row.ariaChecked !== "true"}`);
      for (const other of rows.values()) other.ariaChecked = `${other === row}`;
      commit();
    };
  }
  if (select.multiple) add(picker, "button", { id: "android:id/button1", textContent: "OK", onclick: commit });
  picker.showModal();
}

for (const type of ["mousedown", "mouseup", "click"]) {
  window.addEventListener(type, (event) => {
    const select = event.composedPath().find((node) => node instanceof HTMLSelectElement);
    if (!select || select.disabled) return;
    event.preventDefault();
    if (type === "click") openPicker(select);
  }, true);
}
