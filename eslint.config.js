import css from "@eslint/css";
import js from "@eslint/js";
import globals from "globals";
import { plugin as texts } from "./tests/js/marked_texts.js";

const CSS_SYNTAX = [
  {
    selector: "Dimension[unit=/^cq/]",
    message: "Safari has this unit only from 16: see ui/size.js.",
  },
  ...[
    "Declaration[property=/.-(left|right)(-|$)/]:not([property=/^--/])",
    "Declaration[property=/^(text-align|float|clear)$/] Identifier[name=/^(left|right)$/]",
    // A notch is on one side of the device, whatever the language.
    "Declaration[property=/^(margin|padding|border-width)$/][value.children.length=4]:not(:has([name='--safe-left']))",
  ].map((selector) => ({ selector, message: "Pages are also right to left: use start and end." })),
];
// What lies over a game's world keeps its side in every language.
const OVER_A_WORLD = ["static/css/{game,stage}.css", "static/games/**/*.css"];

// Syntax and CSS are held to iOS 15.4 here, and APIs in tests/js/test_oldest_browsers.py.
export default [
  {
    files: ["**/*.js"],
    rules: {
      ...js.configs.recommended.rules,
      eqeqeq: "error",
      "no-var": "error",
      "prefer-const": "error",
      // Players' names must stay text.
      "no-restricted-properties": [
        "error",
        { property: "innerHTML" },
        { property: "outerHTML" },
        { property: "insertAdjacentHTML" },
      ],
    },
  },
  { files: ["tests/**/*.js"], languageOptions: { globals: globals.node } },
  {
    files: ["static/**/*.js"],
    languageOptions: { ecmaVersion: 2022, globals: globals.browser },
    rules: {
      "no-restricted-syntax": [
        "error",
        { selector: "StaticBlock", message: "Safari has static blocks only from 16.4." },
        {
          selector: "Literal[regex.pattern=/\\(\\?<[=!]/]",
          message: "Safari has lookbehind only from 16.4.",
        },
        {
          selector: "AwaitExpression:not(:function AwaitExpression)",
          message: "WebKit runs a second importer before a top-level await is done (bug 242740).",
        },
        {
          selector: "CallExpression > [value='keydown'], Identifier[name='onkeydown']",
          message: "Use onKeyDown from input/keys.js, which leaves an input method its keys.",
        },
        {
          selector: "[value='bdi']",
          message: "Use nameText from ui/dom.js, which keeps translators off a name.",
        },
        {
          selector: "Identifier[name=/^(local|session)Storage$/]",
          message: "Use ui/storage.js: this throws where site data is blocked.",
        },
      ],
    },
  },
  {
    files: ["static/**/*.js"],
    ignores: ["static/admin-live/**"], // the admin is in English only
    plugins: { texts },
    rules: { "texts/marked": "error" },
  },
  {
    files: ["static/**/*.css"],
    language: "css/css",
    plugins: { css },
    rules: {
      "no-restricted-syntax": [
        "error",
        ...CSS_SYNTAX,
        {
          selector: "Declaration[property=/^(left|right)$/]",
          message: "Pages are also right to left: use inset-inline-start or -end.",
        },
      ],
      "css/use-baseline": [
        "error",
        {
          available: 2021,
          // Each of these is in the oldest browsers too, has a fallback, or can be skipped.
          allowProperties: [
            "accent-color",
            "appearance",
            "color-scheme",
            "outline",
            "overscroll-behavior",
            "scale",
            "scrollbar-color",
            "translate",
            "user-select",
          ],
          allowPropertyValues: { "overflow-wrap": ["anywhere"], overflow: ["clip"] },
          allowSelectors: ["backdrop", "focus-visible", "has"],
          allowMediaConditions: ["forced-colors"],
        },
      ],
    },
  },
  { files: OVER_A_WORLD, rules: { "no-restricted-syntax": ["error", ...CSS_SYNTAX] } },
];
