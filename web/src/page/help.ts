// Help from the engine's own tables: on one word, and as a list to search.

import { element, part, prose } from "../dom";
import type { Topic } from "../engine/protocol";

/** The topics that a script can name: the functions of a library count only after its `use`. */
export function topicsInReach(topics: Topic[], script: string): Topic[] {
  const used = [...script.matchAll(/\buse\s+(\w+)/g)].map(([, name]) => name);
  const fromLibraries = topics.filter((topic) => topic.kind === "libraryFunction" && used.includes(topic.group));
  return [...fromLibraries, ...topics.filter((topic) => topic.kind !== "libraryFunction")];
}

export function topicElement(topic: Topic): HTMLElement {
  const heading = element("code", { className: "heading" }, topic.heading);
  return element("div", { className: "topic" }, heading, " ", ...prose(topic.about));
}

export function setUpHelp(topics: Topic[], open: (script: string) => void): void {
  const dialog = part("dialog", "help");
  const search = part("input", "help-search");
  const entry = (topic: Topic): HTMLElement => {
    const shown = topicElement(topic);
    const onclick = (): void => {
      dialog.close();
      open(topic.example);
    };
    const example = element("code", {}, topic.example);
    if (topic.example) shown.append(element("button", { className: "example", title: "Try it", onclick }, example));
    const page = element("pre", { className: "scrolling" }, element("code", {}, topic.page));
    if (topic.page) shown.append(element("details", {}, element("summary", {}, "Its manual"), page));
    return shown;
  };
  const list = (): void => {
    const wanted = search.value.trim().toLowerCase();
    const matching = topics.filter(({ name, heading, about, group }) =>
      `${name} ${heading} ${about} ${group}`.toLowerCase().includes(wanted),
    );
    const isNamed = (topic: Topic): boolean => topic.name.toLowerCase() === wanted;
    const groups = new Map<string, Map<string, Topic>>();
    for (const topic of [...matching.filter(isNamed), ...matching]) {
      // One topic may have several names.
      groups.set(topic.group, (groups.get(topic.group) ?? new Map()).set(topic.heading, topic));
    }
    const parts = [...groups].flatMap(([name, group]) => [element("h3", {}, name), ...[...group.values()].map(entry)]);
    part("div", "help-topics").replaceChildren(...(parts.length > 0 ? parts : ["Nothing matches."]));
  };
  search.oninput = list;
  part("button", "open-help").onclick = (): void => {
    list();
    dialog.showModal();
  };
}
