"use strict";

const byId = (id) => document.getElementById(id);
const { assignment, store, file, questions, answers } = JSON.parse(byId("data").textContent);
const PREFIX = `beyond-accuracy:${store}:`;
const REUSE_KEYS = "qwertyu";

// What this browser keeps. Each mark has its own key, so that two tabs cannot undo each other.

const kept = new Map();
let canKeep = true;

function load() {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    const pairs = keys.map((key) => [key.slice(PREFIX.length), JSON.parse(localStorage[key])]);
    kept.clear();
    for (const [key, value] of pairs) kept.set(key, value);
  } catch {
    canKeep = false;
  }
}

function keep(key, value) {
  if (value === undefined) kept.delete(key);
  else kept.set(key, value);
  try {
    if (value === undefined) localStorage.removeItem(PREFIX + key);
    else localStorage.setItem(PREFIX + key, JSON.stringify(value));
  } catch {
    canKeep = false;
  }
}

const keyOf = (answer) => `mark:${answer.student}:${questions[answer.question].task}:${answer.code}`;

/** This browser's mark, unless it was saved and the gradebook has had another since. */
function recordOf(answer) {
  const record = kept.get(keyOf(answer));
  const overruled = record?.saved && ![record.mark, record.replaces].includes(answer.mark);
  return overruled ? undefined : record;
}

const stateOf = (answer) => recordOf(answer) ?? { mark: answer.mark, comment: answer.comment, shares: answer.shares };
const isMarked = (answer) => stateOf(answer).mark !== null;
const unsaved = () => [...kept].filter(([key, record]) => key.startsWith("mark:") && !record.saved);

// Marking the answer that is shown.

let at = 0;
let namesShown = false;
let reusable = [];
const question = () => questions[answers[at].question];

function change(changes) {
  const answer = answers[at];
  const { student, code, mark: replaces } = answer;
  const about = { student, task: question().task, code, replaces, saved: false };
  const before = recordOf(answer);
  const hadComment = Boolean(answer.comment || before?.hadComment || (before?.saved && before.comment));
  keep(keyOf(answer), { ...stateOf(answer), ...changes, ...about, hadComment });
  refresh();
}

/** How much of each rubric line is given. A mark that was typed says so only at the extremes. */
function shares() {
  const state = stateOf(answers[at]);
  const { lines, points } = question();
  return state.shares?.length === lines.length ? state.shares : lines.map(() => Number(state.mark === points));
}

function setShares(given) {
  const total = given.reduce((sum, share, line) => sum + share * question().lines[line], 0);
  change({ shares: given, mark: Number(total.toFixed(6)) });
}

function toggleLine(line, share) {
  if (line >= question().lines.length) return;
  setShares(shares().map((given, n) => (n !== line ? given : given === share ? 0 : share)));
}

const giveAll = (share) => setShares(question().lines.map(() => share));
const linesOf = (comment) => comment.split("\n").map((line) => line.trim()).filter(Boolean);

function toggleComment(text) {
  const lines = linesOf(stateOf(answers[at]).comment);
  const next = lines.includes(text) ? lines.filter((line) => line !== text) : [...lines, text];
  change({ comment: next.join("\n") });
}

/** What is in the mark's box: null if nothing, and NaN if it is no mark for this task. */
function typedMark() {
  const text = byId("mark").value.trim().replace(",", ".");
  if (!text) return null;
  return /^(\d+\.?\d*|\.\d+)$/.test(text) && Number(text) <= question().points ? Number(text) : NaN;
}

function onMarkTyped() {
  const mark = typedMark();
  change({ shares: undefined, mark: Number.isNaN(mark) ? null : mark });
}

// Showing.

function fill(templateId) {
  for (const part of [...byId(templateId).content.cloneNode(true).children]) {
    byId(part.dataset.for).replaceChildren(part);
  }
}

function show(index) {
  at = Math.max(0, Math.min(index, answers.length - 1));
  keep(`place:${file}`, keyOf(answers[at]));
  fill(`question-${answers[at].question}`);
  fill(`answer-${at}`);
  for (const image of byId("figures").querySelectorAll("img")) {
    image.src = byId(`figure-${image.dataset.figure}`).textContent;
  }
  byId("rubric").querySelectorAll(".line").forEach((line, n) => {
    line.querySelector(".whole").onclick = () => toggleLine(n, 1);
    line.querySelector(".half").onclick = () => toggleLine(n, 0.5);
  });
  const same = answers.filter((answer) => answer.question === answers[at].question);
  reusable = [...new Set(same.flatMap((answer) => linesOf(stateOf(answer).comment)))];
  byId("reuse").replaceChildren(...reusable.map(reuseButton));
  byId("place").textContent = `Answer ${same.indexOf(answers[at]) + 1} of ${same.length}`;
  byId("question").selectedIndex = answers[at].question;
  byId("points").textContent = question().points;
  for (const pane of document.querySelectorAll(".pane")) pane.scrollTop = 0;
  byId("figures").className = "";
  byId("work").focus();
  refresh();
}

function reuseButton(text, n) {
  const [button, key, words] = ["button", "kbd", "span"].map((tag) => document.createElement(tag));
  key.textContent = REUSE_KEYS[n]?.toUpperCase();
  words.textContent = button.title = text;
  button.append(...(n < REUSE_KEYS.length ? [key, words] : [words]));
  button.onclick = () => toggleComment(text);
  return button;
}

function refresh() {
  const answer = answers[at];
  const state = stateOf(answer);
  const given = shares();
  byId("rubric").querySelectorAll(".line").forEach((line, n) => {
    const pressed = given[n] === 0.5 ? "mixed" : given[n] === 1;
    line.querySelector(".whole").setAttribute("aria-pressed", pressed);
    line.querySelector(".half").setAttribute("aria-pressed", given[n] === 0.5);
  });
  [...byId("reuse").children].forEach((button, n) => {
    button.setAttribute("aria-pressed", linesOf(state.comment).includes(reusable[n]));
  });
  if (document.activeElement !== byId("mark")) byId("mark").value = state.mark ?? "";
  if (document.activeElement !== byId("comment")) byId("comment").value = state.comment;
  const whose = [answer.name, answer.student].filter(Boolean).join(" · ");
  byId("name").textContent = namesShown ? whose : "Show the name";
  byId("names").setAttribute("aria-pressed", namesShown);

  const [done, waiting] = [answers.filter(isMarked).length, unsaved().length];
  Object.assign(byId("progress"), { max: answers.length, value: done });
  byId("done").textContent = `${done} of ${answers.length} marked`;
  byId("unsaved").textContent = waiting ? `${waiting} unsaved` : "Nothing unsaved";
  byId("unsaved").className = `badge ${waiting ? "wrong" : "right"}`;
  const invalid = Number.isNaN(typedMark());
  byId("mark").setAttribute("aria-invalid", invalid);
  if (invalid) say(`A mark is a number from 0 to ${question().points}.`);
  else if (!canKeep) say("This browser is not keeping your work. Save before you close the tab.");
  else if (done === answers.length && waiting) say("Everything is marked. Press S to save.");
  else say("");
}

const say = (text) => (byId("message").textContent = text);

function next() {
  if (Number.isNaN(typedMark())) return;
  if (!isMarked(answers[at])) {
    byId("work").focus();
    refresh();
    return say("This has no mark yet. Give it one, or press → to skip it.");
  }
  const later = answers.findIndex((answer, index) => index > at && !isMarked(answer));
  const index = later >= 0 ? later : answers.findIndex((answer) => !isMarked(answer));
  show(index >= 0 ? index : at + 1);
}

// Saving.

/** Quoted, and with an apostrophe before whatever a spreadsheet would run. */
function csvCell(value) {
  if (typeof value !== "string") return value ?? "";
  const text = value.trim();
  const runs = /^[=+\-@＝＋－＠]/.test(text) && !/^[+-]?\d+([.,]\d+)?$/.test(text);
  return `"${runs ? "'" : ""}${text.replaceAll('"', '""')}"`;
}

// An empty cell would leave the gradebook's comment as it is.
const commentOf = (record) => record.comment.trim() || (record.hadComment ? "(none)" : "");

function save() {
  if (!kept.has("marker")) keep("marker", `m${Math.random().toString(36).slice(2, 10)}`);
  // Unsaved marks go too if their answers were on an earlier page, and are not on this one.
  const here = answers.filter(recordOf).map((answer) => [keyOf(answer), recordOf(answer)]);
  const records = new Map([...here, ...unsaved()]);
  if (!records.size) return say("There is nothing to save yet.");
  const rows = [...records.values()].map((r) =>
    [r.student, r.task, r.mark, commentOf(r), assignment, r.code, kept.get("marker"), r.replaces]
      .concat((r.shares ?? []).map((share) => ["no", "half", "yes"][2 * share]).join(" "))
      .map(csvCell)
      .join(","),
  );
  const lines = ["\ufeffstudent_id,task,mark,comment,assignment,answer,marker,replaces,rubric", ...rows, ""];
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([lines.join("\r\n")], { type: "text/csv" }));
  link.download = file;
  link.click();
  for (const [key, record] of records) keep(key, { ...record, saved: true });
  refresh();
  say(`Saved to your downloads as ${file}. The newest copy holds all of your marks.`);
}

// Keys and clicks.

function toggleNames() {
  namesShown = !namesShown;
  refresh();
}

function takeBack() {
  keep(keyOf(answers[at]), undefined);
  refresh();
}

const KEYS = {
  a: () => giveAll(1),
  c: () => byId("comment").focus(),
  f: () => byId("figures").classList.toggle("large"),
  escape: () => byId("figures").classList.remove("large"),
  m: () => byId("mark").focus(),
  n: toggleNames,
  s: save,
  enter: next,
  arrowleft: () => show(at - 1),
  arrowright: () => show(at + 1),
  delete: takeBack,
  backspace: takeBack,
};

function actionFor(event) {
  const key = event.key.toLowerCase();
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return undefined;
  if (event.target.matches("input, textarea, select")) {
    if (key === "escape") return () => byId("work").focus();
    return key === "enter" && !event.shiftKey && !event.target.matches("select") ? next : undefined;
  }
  if (key === "enter" && event.target.matches("button, summary")) return undefined;
  // By the key's place, since Shift changes its letter. An arrow on the number pad is an arrow.
  const digit = event.code.match(/^Digit(\d)$/)?.[1] ?? key.match(/^\d$/)?.[0];
  if (digit === "0") return () => giveAll(0);
  if (digit) return () => toggleLine(digit - 1, event.shiftKey ? 0.5 : 1);
  const comment = key.length === 1 && reusable[REUSE_KEYS.indexOf(key)];
  return comment ? () => toggleComment(comment) : KEYS[key];
}

document.addEventListener("keydown", (event) => {
  const action = actionFor(event);
  if (!action) return;
  event.preventDefault();
  if (!event.repeat || event.key.startsWith("Arrow")) action();
});
// After a click, Enter must go on, and not press the same button again.
document.addEventListener("click", (event) => {
  if (event.detail && event.target.closest("button, summary")) byId("work").focus();
});
const BUTTONS = { all: KEYS.a, none: () => giveAll(0), names: toggleNames, save, next };
Object.assign(BUTTONS, { back: KEYS.arrowleft, skip: KEYS.arrowright, figures: KEYS.f });
for (const [id, action] of Object.entries(BUTTONS)) byId(id).onclick = action;
byId("mark").oninput = onMarkTyped;
byId("mark").onfocus = () => byId("mark").select();
byId("comment").oninput = () => change({ comment: byId("comment").value });
byId("question").onchange = ({ target }) => {
  const same = answers.filter((answer) => answer.question === target.selectedIndex);
  show(answers.indexOf(same.find((answer) => !isMarked(answer)) ?? same[0]));
};
addEventListener("storage", () => {
  load();
  refresh();
});
addEventListener("beforeunload", (event) => {
  if (!canKeep && unsaved().length) event.preventDefault();
});

load();
const resumed = answers.findIndex((answer) => keyOf(answer) === kept.get(`place:${file}`));
show(resumed >= 0 ? resumed : answers.findIndex((answer) => !isMarked(answer)));
