// The form that says which problems are wanted.
import { byId, element, labelled, stacked } from "./elements.js";
import { post, recall, remember } from "./server.js";
import { lang, say } from "./words.js";

const form = byId("order");
const fields = form.elements;
const { skills } = await (await fetch("api/skills")).json();

const lines = () => fields.equations.value.split("\n").map((line) => line.replace(/^\s*\d+(?:[.)]\s+|、)/, "").trim()).filter(Boolean);
const list = (field) => (field.value.trim() ? field.value.split(/[\n\t]/).filter((line) => line.trim()) : []);

function addPart(chosenGrade) {
  const own = skills.filter((skill) => skill.lang === lang);
  const name = (grade) => say(`grade${grade}`) ?? say("gradeN", lang === "zh" ? "零一二三四五六七八九"[grade] : grade);
  const grade = element("select", { name: "grade" }, [...new Set(own.map((skill) => skill.grade))].map((each) => new Option(name(each), each)));
  const skill = element("select", { name: "skill" });
  const fill = () => {
    const offered = own.filter((each) => each.grade === grade.value);
    const options = offered.map((each) => new Option(lang === "zh" ? each.title : `${each.title} (${each.id})`, each.id));
    skill.replaceChildren(new Option(say("mixed"), offered.map((each) => each.id).join(",")), ...options);
  };
  grade.value = chosenGrade;
  grade.onchange = fill;
  fill();
  const count = element("input", { type: "number", name: "count", min: 1, max: 100, required: true, value: byId("parts").children.length ? 3 : 8 });
  const remove = element("button", { type: "button", ariaLabel: say("remove") }, "✕");
  const part = element("div", { className: "part" }, labelled(say("grade"), grade), labelled(say("count"), count), labelled(say("skill"), skill, "skill"), remove);
  remove.onclick = () => {
    part.remove();
    byId("add-part").focus();
  };
  byId("parts").append(part);
  return grade;
}

let latest = 0;

async function showReadings() {
  const turn = ++latest;
  await new Promise((resolve) => setTimeout(resolve, 200));
  const shown = [];
  for (const equation of lines().slice(0, 100)) {
    if (turn !== latest) return;
    shown.push(await post("read", { equation }).then(
      (found) => element("li", {}, say("reading"), stacked(found.written)),
      (error) => element("li", { className: "bad" }, error.message),
    ));
  }
  if (turn === latest) byId("readings").replaceChildren(...shown);
}

function showSource() {
  for (const [id, source] of [["by-skill", "skills"], ["by-equation", "equations"]]) {
    byId(id).hidden = byId(id).disabled = fields.source.value !== source;
  }
}

export function resetForm() {
  byId("parts").replaceChildren();
  addPart("3");
  fields.names.value = recall(`names ${lang}`) ?? "";
  showSource();
  showReadings();
}

export function order() {
  remember(`names ${lang}`, fields.names.value);
  const bySkill = [...byId("parts").children].map((part) => ({
    skill: part.querySelector("[name=skill]").value,
    n: Number(part.querySelector("[name=count]").value),
  }));
  const byEquation = lines().map((equation) => ({ equation, n: Number(fields.each.value) }));
  const english = (field) => (lang === "en" && field.value) || null;
  return {
    lang,
    parts: fields.source.value === "skills" ? bySkill : byEquation,
    wishes: {
      topic: list(fields.topic),
      names: list(fields.names),
      units: english(fields.units),
      currency: english(fields.currency),
      spare_fact: fields.spare.checked,
      carrying: fields.carrying.value ? fields.carrying.value === "on" : null,
    },
  };
}

byId("add-part").onclick = () => addPart(byId("parts").lastChild.querySelector("select").value).focus();
fields.equations.oninput = showReadings;
for (const radio of fields.source) radio.onchange = showSource;
