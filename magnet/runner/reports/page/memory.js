// Every card was escaped when the page was written. Only those in view are in the document.
const AT_ONCE = Number(document.querySelector("main").dataset.atOnce);
const ENTITIES = { "&amp;": "&", "&lt;": "<", "&gt;": ">", "&#34;": '"', "&#39;": "'", "&nbsp;": " " };
const search = document.getElementById("search");

async function unpack() {
  const bytes = Uint8Array.from(atob(document.getElementById("packed").textContent), (c) => c.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

// So that "wifi" finds "Wi-Fi", and "cafe" finds "Café".
function fold(text) {
  return text.normalize("NFKD").replace(/[\u0300-\u036f\-\u2011]/g, "").toLowerCase();
}

// With the names of its pictures. Without the commands, all of which name the same memory.
function wordsOf(card) {
  card.words ??= fold(`${card.anchor} ${card.html}`
    .replace(/<a [^>]* aria-label="([^"]*)"[^>]*>/g, " $1 ")
    .replace(/<details><summary>.*?<\/details>|<p class="command">.*?<\/p>|<code>.*?<\/code>|<[^>]*>/gs, " ")
    .replace(/&#?\w+;/g, (entity) => ENTITIES[entity] ?? entity));
  return card.words;
}

function copyButton(code) {
  const button = Object.assign(document.createElement("button"), { textContent: "Copy" });
  button.onclick = async () => {
    getSelection().selectAllChildren(code);
    try {
      await navigator.clipboard.writeText(code.textContent);
      button.textContent = "Copied";
    } catch {
      button.textContent = "Selected";
    }
  };
  return button;
}

function element({ anchor, html }) {
  const article = Object.assign(document.createElement("article"), { id: anchor, innerHTML: html });
  for (const code of article.querySelectorAll(".command code")) code.after(copyButton(code));
  return article;
}

class Section {
  constructor(node, packed) {
    this.node = node;
    this.list = node.querySelector(".cards");
    this.rest = node.querySelector(".rest");
    this.more = node.querySelector(".more");
    this.count = document.querySelector(`nav a[href="#${node.id}"] span`);
    this.cards = [...[...this.list.children].map((one) => [one.id, one.innerHTML]), ...packed]
      .map(([anchor, html]) => ({ anchor, html }));
    this.whenEmpty = this.cards.length ? "Nothing here matches." : this.rest.textContent;
    this.more.onclick = () => this.extend();
  }

  // Those with the words in their heading come first.
  filter(terms) {
    const has = (text) => terms.every((term) => text.includes(term));
    const isNamed = (card) => has(fold(card.html.slice(0, card.html.indexOf("</h3>")).replace(/<[^>]*>/g, "")));
    const found = terms.length ? this.cards.filter((card) => has(wordsOf(card))) : this.cards;
    const named = new Set(terms.length ? found.filter(isNamed) : []);
    this.waiting = [...named, ...found.filter((card) => !named.has(card))];
    this.total = found.length;
    this.count.textContent = found.length.toLocaleString("en");
    this.list.replaceChildren();
    this.extend();
  }

  extend(cards = this.waiting.slice(0, AT_ONCE)) {
    this.waiting = this.waiting.filter((card) => !cards.includes(card));
    this.list.append(...cards.map(element));
    this.more.hidden = !this.waiting.length;
    this.rest.textContent = !this.total ? this.whenEmpty
      : this.waiting.length ? `Showing ${this.list.children.length} of ${this.total.toLocaleString("en")}.` : "";
  }
}

const packed = await unpack();
const sections = [...document.querySelectorAll("main > section")].map((node) => new Section(node, packed[node.id]));

function filter() {
  const terms = fold(search.value).split(/\s+/).filter(Boolean);
  for (const section of sections) section.filter(terms);
}

// A link may lead to a card that is packed, or that the search has left out.
function reveal(anchor) {
  for (const section of sections) {
    const card = section.cards.find((one) => one.anchor === anchor);
    if (!card) continue;
    if (!document.getElementById(anchor)) {
      section.total += !section.waiting.includes(card);
      section.extend([card]);
    }
    document.querySelector(".sought")?.classList.remove("sought");
    document.getElementById(anchor).classList.add("sought");
    document.getElementById(anchor).scrollIntoView();
  }
}

const revealHash = () => reveal(decodeURIComponent(location.hash.slice(1)));
search.oninput = () => { filter(); scrollTo(0, 0); };
addEventListener("hashchange", revealHash);
document.querySelector("main").addEventListener("click", (event) => {
  if (event.target.hash) reveal(decodeURIComponent(event.target.hash.slice(1)));
});
filter();
revealHash();
search.hidden = false;
