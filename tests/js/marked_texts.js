/** An ESLint rule: words that reach a player must go through ui/language.js, and be whole. */

import { Linter } from "eslint";

const MARKS = { t: 1, sentence: 1, plural: 2 }; // how many of the first arguments are texts
// By function or method, the first argument that a player reads.
const SINKS = {
  after: 0,
  alert: 0,
  announce: 0,
  append: 0,
  before: 0,
  confirm: 0,
  element: 2,
  fillText: 0,
  nameTag: 1,
  Option: 0,
  prepend: 0,
  replaceChildren: 0,
  setSentence: 1,
  setText: 1,
  setWords: 1,
  Surface: 1,
  toast: 1,
};
const SHOWN = /^(alt|aria(Description|Label|ValueText)|label|placeholder|textContent|title)$/;
const WORD = /\p{L}{2}/u;
const PROSE = /^[A-Z][a-z’]+ \S|[a-z]{2}[.!?…]$/; // wherever it stands, since it may be passed on
const FOR_DEVELOPERS = /^(\w*Error|Symbol|debug|error|log|warn)$/;

const nameOf = (node) => node.name ?? node.property?.name ?? "";
const wordsOf = (node) =>
  node.quasis?.map((part) => part.value.cooked).join(" ") ??
  (typeof node.value === "string" ? node.value : "");

function create(context) {
  const reported = new Set();
  const report = (node, messageId) => {
    if (!reported.has(node)) context.report({ node, messageId });
    reported.add(node);
  };

  /** The expressions whose value may become this one's. */
  function sources(node) {
    if (node.type === "ConditionalExpression") return [node.consequent, node.alternate];
    if (node.type === "LogicalExpression" || node.operator === "+") return [node.left, node.right];
    if (node.type !== "Identifier") return node.expressions ?? node.elements?.filter(Boolean) ?? [];
    let scope = context.sourceCode.getScope(node);
    while (scope && !scope.set.has(node.name)) scope = scope.upper;
    const declared = scope?.set.get(node.name).defs[0]?.node;
    return declared?.id?.type === "Identifier" && declared.init ? [declared.init] : [];
  }

  function checkShown(node) {
    if (WORD.test(wordsOf(node))) report(node, "bare");
    sources(node).forEach(checkShown);
  }

  return {
    "CallExpression, NewExpression"({ callee, arguments: given }) {
      const name = nameOf(callee);
      if (Object.hasOwn(SINKS, name)) given.slice(SINKS[name]).forEach(checkShown);
      if (!Object.hasOwn(MARKS, name)) return;
      for (const text of given.slice(0, MARKS[name]))
        if (text.type !== "Literal" && (text.quasis || text.operator || text.test))
          report(text, "glued");
    },
    "ObjectExpression > Property"({ key, value }) {
      if (SHOWN.test(nameOf(key))) checkShown(value);
    },
    "AssignmentExpression[left.property]"({ left, right }) {
      if (SHOWN.test(nameOf(left))) checkShown(right);
    },
    "Literal, TemplateLiteral"(node) {
      const caller = node.parent.callee ? nameOf(node.parent.callee) : "";
      if (Object.hasOwn(MARKS, caller) || FOR_DEVELOPERS.test(caller)) return;
      if (PROSE.test(wordsOf(node))) report(node, "bare");
    },
  };
}

const messages = {
  bare: "A player reads this: mark it with t(), plural() or sentence() from ui/language.js.",
  glued: "Only a plain string can be found for translation. Use {placeholders}.",
};
export const plugin = { rules: { marked: { meta: { messages }, create } } };

/** For the rule's own test: the kinds of fault in each piece of code. */
export const faults = (pieces) =>
  pieces.map((code) =>
    new Linter()
      .verify(code, { plugins: { texts: plugin }, rules: { "texts/marked": "error" } })
      .map(({ messageId }) => messageId),
  );
