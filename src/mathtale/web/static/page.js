// The sheet on the page, and what can be done with it.
import { byId, element } from "./elements.js";
import { order, resetForm } from "./order.js";
import { problem } from "./problem.js";
import { post, recall, remember } from "./server.js";
import { lang, say, speak } from "./words.js";

const download = byId("download").elements;
const earlier = [];
let now = null; // { sheet, notices }
let version = 0;
let queue = Promise.resolve();

// Tasks run one after another, each on the sheet that the last one left.
function work(task, focus = document.activeElement?.id) {
  queue = queue.then(async () => {
    byId("error").hidden = true;
    byId("status").textContent = say("working");
    byId("work").ariaBusy = "true";
    try {
      await task();
      if (focus && document.activeElement === document.body) byId(focus)?.focus();
    } catch (error) {
      Object.assign(byId("error"), { textContent: error.message, hidden: false }).scrollIntoView({ block: "nearest" });
      if (now) byId("versions").value = now.sheet.questions[0].versions.length;
    }
    byId("status").textContent = "";
    byId("work").ariaBusy = "false";
  });
}

function accept(next) {
  if (now) earlier.push(now);
  earlier.splice(0, earlier.length - 30);
  show(next);
}

async function change(edit) {
  const sheet = structuredClone(now.sheet);
  const notice = edit(sheet);
  const next = await post("open", sheet);
  accept({ ...next, notices: [...next.notices, ...(typeof notice === "string" ? [notice] : [])] });
}

function actionsFor(place) {
  const numbers = (text) => String((text.match(/\d+(?:[.,/]\d+)*/g) ?? []).sort());
  return {
    redo: (equation) => work(async () => accept(await post("redo", { sheet: now.sheet, places: [place], version, equation })), `redo-${place}`),
    lock: () => work(() => change(({ questions }) => (questions[place].locked = !questions[place].locked))),
    remove: () => work(() => change(({ questions }) => questions.splice(place, 1)), "undo"),
    move: (by) => work(() => change(({ questions }) => questions.splice(place + by, 0, ...questions.splice(place, 1))), `${by < 0 ? "up" : "down"}-${place + by}`),
    edit: (text) => work(() => change(({ questions }) => {
      const item = questions[place].versions[version];
      const isSame = numbers(item.text) === numbers(text);
      item.text = text;
      return isSame || say("numbersChanged", place + 1);
    }), `edit-${place}`),
  };
}

function show(next = now) {
  now = next;
  if (!now) return;
  remember("sheet", now.sheet);
  const { questions, title, paper } = now.sheet;
  const count = questions[0].versions.length;
  version = Math.min(version, count - 1);
  byId("empty").hidden = true;
  byId("sheet").hidden = false;
  byId("title").value = title;
  byId("versions").value = count;
  byId("undo").disabled = !earlier.length;
  download.paper.value = paper;
  byId("tabs").replaceChildren(...Array.from({ length: count > 1 ? count : 0 }, (_, each) => {
    const letter = String.fromCharCode(65 + each);
    const onclick = () => {
      version = each;
      show();
      byId(`version-${each}`).focus();
    };
    return element("button", { type: "button", id: `version-${each}`, ariaLabel: say("version", letter), ariaPressed: String(each === version), onclick }, letter);
  }));
  byId("notices").replaceChildren(...now.notices.map((notice) => element("li", {}, notice)));
  byId("problems").lang = now.sheet.lang;
  byId("problems").replaceChildren(...questions.map((question, place) =>
    problem(question, question.versions[version], place, questions.length, byId("answers").checked, actionsFor(place))));
}

async function save(format) {
  const blob = await post("export", { sheet: now.sheet, format, pages: download.pages.value, choices: download.choices.checked });
  const name = now.sheet.title.replace(/[^\p{L}\p{N}]+/gu, " ").trim().slice(0, 60) || "sheet";
  const link = element("a", { href: URL.createObjectURL(blob), download: `${name}.${format}` });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

function showFormat() {
  const format = download.format.value;
  for (const node of document.querySelectorAll(".printed")) node.hidden = !["pdf", "docx", "html"].includes(format);
  document.querySelector(".quiz").hidden = !["xml", "gift", "zip"].includes(format);
}

function switchTo(code) {
  speak(code);
  remember("lang", code);
  resetForm();
  show();
}

// These two change nothing on the screen, so the problems are not drawn again under a click.
function setField(name, value) {
  work(() => remember("sheet", Object.assign(now.sheet, { [name]: value })));
}

byId("order").onsubmit = (event) => {
  event.preventDefault();
  work(async () => {
    version = 0;
    accept(await post("sheet", order()));
    byId("title").scrollIntoView({ block: "nearest" });
  });
};
byId("download").onsubmit = (event) => {
  event.preventDefault();
  work(() => save(download.format.value));
};
byId("versions").onchange = ({ target }) => {
  const versions = Math.round(Number(target.value));
  work(async () => accept(await post("versions", { sheet: now.sheet, versions })));
};
byId("file").onchange = ({ target }) => work(async () => {
  const text = await target.files[0].text();
  target.value = "";
  accept(await post("open", text));
});
byId("redo-all").onclick = () => work(async () => accept(await post("redo", { sheet: now.sheet, places: [...now.sheet.questions.keys()], version })));
byId("undo").onclick = () => work(() => show(earlier.pop()));
byId("save").onclick = () => work(() => save("json"));
byId("open").onclick = () => byId("file").click();
byId("language").onclick = () => switchTo(lang === "en" ? "zh" : "en");
byId("title").onchange = ({ target }) => setField("title", target.value);
byId("answers").onchange = () => show();
download.paper.onchange = ({ target }) => setField("paper", target.value);
download.format.onchange = showFormat;

switchTo((recall("lang") ?? navigator.language).startsWith("zh") ? "zh" : "en");
showFormat();
if (recall("sheet")) work(async () => show(await post("open", recall("sheet"))));
