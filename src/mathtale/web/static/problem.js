// One problem on the page: its text, its key, its buttons and its editor.
import { drawing, element, labelled, stacked } from "./elements.js";
import { say } from "./words.js";

function key(item) {
  const line = (text) => element("p", {}, stacked(text));
  const answer = item.reply ?? say("answer") + item.answers.map((each) => each.text).join(say("and"));
  return element("div", { className: "key" },
    element("div", {}, item.steps.map((step) => line(step.text + say("colon") + step.written)), element("strong", {}, line(answer))),
    element("div", {}, item.bars.map(drawing)));
}

function about(question, item) {
  const badge = element("span", { className: `assurance ${item.assurance === "constructed" ? "" : "unchecked"}`, title: say(`${item.assurance}Means`) ?? "" }, say(item.assurance) ?? item.assurance);
  const notes = [question.skill, item.style === "puzzle" && say("puzzle"), item.topic_unused.length && say("unused", item.topic_unused.join(say("and")))];
  return element("span", { className: "about" }, badge, notes.filter(Boolean).join(" · "));
}

function editor(item, actions, close) {
  const text = element("textarea", { value: item.text, rows: 4, required: true, maxLength: 4000 });
  const equation = element("input", { value: item.equation, required: true, spellcheck: false });
  const form = element("form", { className: "editor" },
    labelled(say("text"), text),
    labelled(say("equation"), equation),
    element("div", { className: "actions" }, element("button", { className: "main" }, say("keep")), element("button", { type: "button", onclick: close }, say("cancel"))));
  form.onsubmit = (event) => {
    event.preventDefault();
    if (equation.value !== item.equation) actions.redo(equation.value);
    else actions.edit(text.value);
  };
  form.onkeydown = (event) => event.key === "Escape" && !event.isComposing && close();
  return form;
}

export function problem(question, item, place, count, showsKey, actions) {
  const node = element("li", {});
  const button = (name, onclick, more = {}, face = say(name)) =>
    element("button", { type: "button", id: `${name}-${place}`, ariaLabel: say("problem", say(name), place + 1), onclick, ...more }, face);
  const show = () => node.replaceChildren(
    element("p", { className: "text" }, stacked(item.text)),
    showsKey ? key(item) : "",
    element("div", { className: "actions" },
      about(question, item),
      button("redo", () => actions.redo(), { disabled: question.locked }),
      button("lock", actions.lock, { ariaPressed: String(question.locked) }),
      button("edit", edit, { disabled: question.locked }),
      button("up", () => actions.move(-1), { disabled: place === 0 }, "↑"),
      button("down", () => actions.move(1), { disabled: place === count - 1 }, "↓"),
      button("remove", actions.remove, { disabled: count === 1 || question.locked }, "✕")));
  const edit = () => {
    node.replaceChildren(editor(item, actions, () => {
      show();
      node.querySelector(`#edit-${place}`).focus();
    }));
    node.querySelector("textarea").focus();
  };
  show();
  return node;
}
