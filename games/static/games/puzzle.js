// A language or a theme draws a position again, and only this page knows its ticks and its question.

import { all, byId } from "./table.js";

byId("preferences")?.addEventListener("submit", ({ target }) => {
  const query = new URLSearchParams(location.search);
  for (const name of ["hold", "pending", "step"]) query.delete(name); // a step would send a try
  for (const die of all("[name=hold]:checked")) query.append("hold", die.value);
  if (byId("chosen").value) query.set("pending", byId("chosen").value);
  target.next.value = Object.assign(new URL(location), { search: query });
});
