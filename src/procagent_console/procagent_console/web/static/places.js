// Which of the three places is on show, by the address's #fragment. It stays one page, so lent devices keep going.

import { $, element } from "./dom.js";

const TITLES = { run: "Run", tasks: "Tasks", history: "History" };

export class Places {
  // `station` is handed to a place: see main.js.
  constructor(station, onChange) {
    Object.assign(this, { station, onChange, current: "run", isOperator: true, modules: {} });
    window.onhashchange = () => this.leave();
  }

  // A screen may give its root a `beforeLeaving`, which saves what is typed and says whether that worked.
  async leave() {
    const root = $("place");
    if (!root.beforeLeaving || (await root.beforeLeaving())) return this.show(true);
    if (location.hash !== this.hash) history.pushState(null, "", this.hash); // which fires no hashchange
  }

  setOperator(isOperator) {
    $("places").hidden = isOperator;
    if (isOperator === this.isOperator) return;
    this.isOperator = isOperator;
    this.show(false);
  }

  async show(moveFocus) {
    this.hash = location.hash;
    const [name, ...path] = this.hash.slice(1).split("/");
    const current = (this.current = !this.isOperator && Object.hasOwn(TITLES, name) ? name : "run");
    for (const link of $("places").children) link.ariaCurrent = link.hash === `#${current}` ? "page" : null;
    $("camera-home").prepend($("camera"));
    $("run").hidden = current !== "run";
    // A new element, so that work for the screen before can tell that it is no longer wanted.
    const root = element("div", { id: "place", class: current, tabindex: -1 });
    $("place").replaceWith(Object.assign(root, { hidden: current === "run" }));
    this.onChange();
    if (moveFocus) (current === "run" ? $("run") : root).focus({ preventScroll: true });
    if (current === "run") return;
    document.title = `${TITLES[current]} \u00b7 ProcAgent`;
    try {
      (await (this.modules[current] ??= load(current))).show(root, path, this.station);
    } catch {
      root.append(element("p", { class: "state failed", role: "alert" }, "This could not be loaded. Reload the page."));
    }
  }
}

async function load(name) {
  const styles = element("link", { rel: "stylesheet", href: `${name}/place.css` });
  const styled = new Promise((resolve) => (styles.onload = styles.onerror = resolve));
  document.head.append(styles);
  return (await Promise.all([import(`./${name}/place.js`), styled]))[0];
}
