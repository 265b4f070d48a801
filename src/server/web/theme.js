import { h } from "./dom.js";
import { icon } from "./icons.js";

const STORAGE_KEY = "rook-theme";
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
const root = document.documentElement;

const systemTheme = () => (systemIsDark.matches ? "dark" : "light");
const otherTheme = () => ((root.dataset.theme ?? systemTheme()) === "dark" ? "light" : "dark");

/** A button that switches between light and dark. Going back to the system's choice follows it. */
export function themeSwitch() {
  const button = h("button", { class: "button quiet square", type: "button", click: toggle });

  function show() {
    const chosen = localStorage.getItem(STORAGE_KEY);
    if (chosen) root.dataset.theme = chosen;
    else delete root.dataset.theme;
    button.title = `Switch to the ${otherTheme()} theme`;
    button.setAttribute("aria-label", button.title);
    button.replaceChildren(icon(otherTheme() === "dark" ? "moon" : "sun"));
  }

  function toggle() {
    if (otherTheme() === systemTheme()) localStorage.removeItem(STORAGE_KEY);
    else localStorage.setItem(STORAGE_KEY, otherTheme());
    show();
  }

  systemIsDark.addEventListener("change", show);
  show();
  return button;
}
