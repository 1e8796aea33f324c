// The page's own words. {0} is filled in.
const WORDS = {
  en: {
    tagline: "Word problems for your class", open: "Open a saved sheet", otherLanguage: "中文",
    practise: "What to practice", chooseSkills: "Choose skills", typeEquations: "Type equations",
    grade: "Grade", skill: "Skill", count: "Problems", mixed: "A mix of the grade's skills",
    gradeK: "Kindergarten", grade9: "Algebra I", gradeN: "Grade {0}", addSkill: "+ Add another skill", remove: "Remove",
    equations: "Equations, one on each line", equationsHint: "3*8 + 5\nx + y = 120; 8x + 5y = 780",
    eachEquation: "Problems for each", reading: "I read this as: ",
    interests: "Interests (optional)", interestsHint: "soccer, axolotls, Minecraft",
    names: "First names (optional; they stay on this computer)", namesHint: "Aaliyah, Sam (he), Kit (they)",
    more: "More options", units: "Units", currency: "Currency", carrying: "Carrying", either: "Either",
    metric: "Metric", us: "US", with: "With", without: "Without", spare: "Add a number that is not needed",
    make: "Make problems", empty: "Choose a grade and a skill, then make your problems. You can redo or edit any of them before you print.",
    title: "Title", versions: "Versions", version: "Version {0}", showAnswers: "Show answers", undo: "Undo", redoAll: "Redo all unlocked",
    redo: "Redo", lock: "Lock", edit: "Edit", up: "Move up", down: "Move down", problem: "{0}, problem {1}",
    text: "Text", equation: "Equation (change it for a new story with your numbers)", keep: "Keep changes", cancel: "Cancel",
    answer: "Answer: ", colon: ": ", and: ", ",
    constructed: "constructed", unchecked: "unchecked", "read-back": "read-back", puzzle: "number puzzle", unused: "does not use {0}",
    constructedMeans: "Built from its equation, so the key matches the text.",
    "read-backMeans": "Written by a model, and read back as its equation.",
    uncheckedMeans: "Edited, or not built from its equation. Check the key against the text.",
    numbersChanged: "Problem {0}: the numbers in the text have changed, but the key has not. To change numbers, edit the equation.",
    format: "Format", spreadsheet: "Spreadsheet (CSV)", pages: "Pages", problemsAndKey: "Problems and key", onlyProblems: "Problems only",
    onlyKey: "Key only", paper: "Paper", choices: "Multiple choice", download: "Download", save: "Save to reopen later",
    working: "Working…", offline: "mathtale does not answer. Is `mathtale serve` still running? Your sheet is kept.",
  },
  zh: {
    tagline: "给你的班级出应用题", open: "打开保存的练习", otherLanguage: "English",
    practise: "练习内容", chooseSkills: "选题型", typeEquations: "输入算式",
    grade: "年级", skill: "题型", count: "题数", mixed: "本年级各题型混合",
    gradeN: "{0}年级", addSkill: "＋再加一种题型", remove: "删除",
    equations: "算式或方程，每行一个", equationsHint: "（120－15×6）÷5\n1÷（1/10＋1/15）",
    eachEquation: "每个算式出几题", reading: "算式识别为：",
    interests: "情境（可不填）", interestsHint: "果园，高铁，熊猫",
    names: "学生姓名（可不填，只保存在本机）", namesHint: "李子涵，王浩（男）",
    more: "更多选项", units: "单位", currency: "货币", carrying: "进位、退位", either: "不限",
    metric: "公制", us: "美制", with: "有", without: "没有", spare: "加一个多余条件",
    make: "出题", empty: "选好年级和题型，点“出题”。打印之前，每道题都可以重出或修改。",
    title: "标题", versions: "卷数", version: "{0}卷", showAnswers: "显示答案", undo: "撤销", redoAll: "重出未锁定的题",
    redo: "重出", lock: "锁定", edit: "修改", up: "上移", down: "下移", problem: "{0}第{1}题",
    text: "题目", equation: "算式（改动后按新的数重新出题）", keep: "保存修改", cancel: "取消",
    answer: "答：", colon: "：", and: "，",
    constructed: "由算式生成", unchecked: "未经核验", "read-back": "已回读核验", puzzle: "文字题", unused: "没有用到{0}",
    constructedMeans: "题目由算式生成，答案与题目相符。",
    "read-backMeans": "题目由模型写出，回读得到的算式与原算式一致。",
    uncheckedMeans: "题目经过修改，或不是由算式生成的，请核对答案。",
    numbersChanged: "第{0}题的数改了，答案却没有变。要改数，请修改算式。",
    format: "格式", spreadsheet: "表格（CSV）", pages: "内容", problemsAndKey: "题目和答案", onlyProblems: "只要题目",
    onlyKey: "只要答案", paper: "纸张", choices: "选择题", download: "下载", save: "保存，以后再打开",
    working: "请稍候……", offline: "连不上 mathtale。请确认 `mathtale serve` 还在运行。题目不会丢失。",
  },
};

export let lang = "en";

export function say(key, ...parts) {
  return WORDS[lang][key]?.replace(/\{(\d)\}/g, (_, place) => parts[place]);
}

export function speak(code) {
  lang = code;
  document.documentElement.lang = code === "zh" ? "zh-Hans" : "en";
  for (const node of document.querySelectorAll("[data-say]")) node.textContent = say(node.dataset.say);
  for (const node of document.querySelectorAll("[data-hint]")) node.placeholder = say(node.dataset.hint);
}
