// Runs before each page's own scripts, in one scope with the files after it.
// A page has settled when the short timers, frames, requests and animations that it began are over.

const SHORT_TIMER_MS = 500;
const SHORT_INTERVAL_MS = 100;
const MOST_SETTLING_MS = 2000;

const later = window.setTimeout.bind(window);
const pending = new Map(); // A piece of work by its key. `endless` work is waited for only once.
let running = null;
let wake = () => {};

function begin(key) {
  const work = { endless: Boolean(running?.endless) };
  pending.set(key, work);
  return work;
}

function end(key) {
  if (pending.delete(key)) wake();
}

function watchTimers(start, stop, family, longest, repeats) {
  const [set, clear] = [window[start].bind(window), window[stop].bind(window)];
  window[start] = (callback, delay, ...rest) => {
    if (typeof callback !== "function" || delay > longest) return set(callback, delay, ...rest);
    const id = set((...given) => {
      running = work;
      try {
        callback.apply(window, given);
      } finally {
        running = null;
        if (!repeats) end(family + id);
      }
    }, delay, ...rest);
    const work = begin(family + id);
    return id;
  };
  window[stop] = (id) => {
    clear(id);
    end(family + id);
  };
}

function watchPromise(promise) {
  const over = () => end(promise);
  begin(promise);
  promise.then(over, over);
}

watchTimers("setTimeout", "clearTimeout", "timer", SHORT_TIMER_MS, false);
watchTimers("setInterval", "clearInterval", "timer", SHORT_INTERVAL_MS, true);
watchTimers("requestAnimationFrame", "cancelAnimationFrame", "frame", Infinity, false);

const plainFetch = window.fetch.bind(window);
window.fetch = (...given) => {
  const reply = plainFetch(...given);
  watchPromise(reply.then((response) => response.clone().arrayBuffer()));
  return reply;
};

const plainSend = XMLHttpRequest.prototype.send;
XMLHttpRequest.prototype.send = function (...given) {
  watchPromise(new Promise((over) => this.addEventListener("loadend", over)));
  return plainSend.apply(this, given);
};

watchPromise(new Promise((over) => window.addEventListener("load", over)));
window.addEventListener("beforeunload", () => begin("leaving"));

const watched = new WeakSet();
const images = new Map(); // By address. Holding one keeps it loaded.

// An image that a style names has no size until it has loaded. Says whether it is a new one.
function watchImage(address) {
  if (images.has(address)) return false;
  images.set(address, Object.assign(new Image(), { src: address }));
  watchPromise(images.get(address).decode());
  return true;
}

// An icon that takes another image under the pointer would shrink away in the middle of a tap.
window.addEventListener("DOMContentLoaded", () => {
  const own = [...document.styleSheets].filter((sheet) => !sheet.href || sheet.href.startsWith(`${origin}/`));
  for (const sheet of own) {
    for (const rule of sheet.cssRules) {
      const file = /:(hover|active).*content: url\("(.*?)"\)/.exec(rule.cssText)?.[2];
      if (file) watchImage(new URL(file, sheet.href ?? document.baseURI).href);
    }
  }
});

function isBusy() {
  for (const animation of document.getAnimations()) {
    if (!watched.has(animation) && animation.effect.getComputedTiming().endTime < Infinity) {
      watched.add(animation);
      watchPromise(animation.finished);
    }
  }
  return [...pending.values()].some((work) => !work.endless);
}

async function settle() {
  const deadline = performance.now() + MOST_SETTLING_MS;
  while (isBusy() && performance.now() < deadline) {
    await new Promise((resolve) => {
      wake = () => later(resolve); // after whatever the finished work has set going
      later(resolve, deadline - performance.now());
    });
  }
  for (const work of pending.values()) work.endless = true;
}

function awaitChange(limit) {
  return new Promise((resolve) => {
    const done = () => resolve(observer.disconnect());
    const observer = new MutationObserver(done);
    observer.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
    later(done, limit);
  });
}
