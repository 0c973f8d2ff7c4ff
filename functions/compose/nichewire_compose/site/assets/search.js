// Searches each month's Pagefind index, newest first, opening an older one only when more results are wanted.
// `element` comes from marks.js.
"use strict";

const PAGE = 15;
const UNSPACED = /[\u3040-\u30ff\u3400-\u9fff]+/g;
const [form, input, report, results, more] = ["search", "q", "status", "results", "more"].map((id) =>
  document.getElementById(id),
);
const text = form.dataset;
let current;

// As search.py cuts what it indexes. A single character finds the pairs that begin with it.
function inPairs(query) {
  const pairs = (run) => (run.length < 2 ? [run] : [...run.slice(1)].map((second, at) => run[at] + second));
  return query.replace(UNSPACED, (run) => ` ${pairs(run).join(" ")} `).trim();
}

const wordsOf = (passage) => passage.match(/[\p{L}\p{N}]+/gu) ?? [];
const plain = (passage) => passage.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

// Pagefind also takes a word for a longer one that begins with it: "a" for "alert", and one Chinese character
// for a pair. So a story must have the first three letters of each word, which stemming seldom touches.
async function* matches(query) {
  const beginnings = wordsOf(plain(inPairs(query))).map((word) => word.slice(0, 3));
  for (const month of text.months.split(" ").filter(Boolean)) {
    const pagefind = await import(new URL(`${month}/pagefind.js`, location.href));
    await pagefind.options({ noWorker: true });
    const found = (await pagefind.search(inPairs(query))).results;
    while (found.length) {
      const stories = await Promise.all(found.splice(0, PAGE + 1).map((match) => match.data()));
      yield* stories.filter(({ content }) => beginnings.every((each) => plain(content).includes(each)));
    }
  }
}

function highlighted(passage, query) {
  const words = wordsOf(query);
  const pieces = words.length ? passage.split(new RegExp(`(${words.join("|")})`, "iu")) : [passage];
  return pieces.map((piece, at) => (at % 2 ? element("mark", {}, piece) : piece));
}

function shown({ raw_url: file, meta }, query) {
  const href = `../story/${file.match(/(\w+)\.html/)[1]}/index.html`;
  const link = element("a", { href }, ...highlighted(meta.title, query));
  const marks = meta.mark ? [" ", element("small", { className: "by-model" }, meta.mark)] : [];
  return element(
    "article",
    {},
    element("h2", { className: "headline", dir: "auto" }, link),
    element("p", { className: "summary", dir: "auto" }, ...highlighted(meta.summary ?? "", query)),
    element("p", { className: "byline" }, element("b", {}, meta.source), meta.day, ...marks),
  );
}

async function showMore(search) {
  more.hidden = true;
  report.textContent = text.searching;
  try {
    // One more than a page is taken, to know whether there is another.
    while (search.waiting.length <= PAGE) {
      const { value, done } = await search.matches.next();
      if (done) break;
      search.waiting.push(value);
    }
    if (search !== current) return;
    search.shown.push(...search.waiting.splice(0, PAGE).map((story) => shown(story, search.query)));
    results.replaceChildren(...search.shown);
    more.hidden = !search.waiting.length;
    const count = search.shown.length + (more.hidden ? "" : "+");
    report.textContent = search.shown.length ? text.search_found.replace("{count}", count) : text.search_none;
  } catch {
    if (search === current) report.textContent = text.search_failed;
  }
}

function start() {
  const query = input.value.trim();
  if (query === current?.query) return;
  history.replaceState(null, "", query ? `?${new URLSearchParams({ q: query })}` : location.pathname);
  current = { query, matches: matches(query), waiting: [], shown: [] };
  if (query) return showMore(current);
  results.replaceChildren();
  report.textContent = "";
  more.hidden = true;
}

addEventListener("DOMContentLoaded", () => {
  if (location.protocol === "file:") {
    report.textContent = text.search_needs_server;
    return;
  }
  let pause;
  input.oninput = () => {
    clearTimeout(pause);
    pause = setTimeout(start, 200);
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    start();
  };
  more.onclick = () => showMore(current);
  input.value ||= new URLSearchParams(location.search).get("q") ?? "";
  start();
});
