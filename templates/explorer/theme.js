// The system's theme, until the reader picks one.

import { byId } from "./dom.js";

export function setUpTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)");
  let chosen = null;
  const isDark = () => (chosen ? chosen === "dark" : system.matches);
  const apply = () => {
    document.documentElement.dataset.theme = isDark() ? "dark" : "light";
    byId("theme").title = isDark() ? "Light theme" : "Dark theme";
    byId("theme").ariaLabel = byId("theme").title;
  };
  const remembering = (action) => {
    try {
      action();
    } catch {
      // Some browsers give local files no storage.
    }
  };
  remembering(() => {
    chosen = localStorage.getItem("system-model-theme");
  });
  byId("theme").addEventListener("click", () => {
    chosen = isDark() ? "light" : "dark";
    remembering(() => localStorage.setItem("system-model-theme", chosen));
    apply();
  });
  system.addEventListener("change", apply);
  apply();
}
