// Reads a JSON list of diagrams. For each, prints its nodes' labels and its edges, or the error.
import { readFileSync } from "node:fs";
import { JSDOM } from "jsdom";

globalThis.window = new JSDOM("").window;
globalThis.document = window.document;
const { default: mermaid } = await import("mermaid");

// The parser keeps an entity such as `#60;` in this form until the diagram is drawn.
const decoded = (text) =>
  text.replace(/\uFB02\xB0\xB0(\d+)\xB6\xDF/g, (_, code) => String.fromCodePoint(code));

const results = [];
for (const text of JSON.parse(readFileSync(0, "utf8"))) {
  try {
    await mermaid.parse(text);
    const { db } = await mermaid.mermaidAPI.getDiagramFromText(text);
    const isOfTables = text.startsWith("erDiagram");
    const nodes = [...(isOfTables ? db.getEntities() : db.getVertices()).values()];
    const labels = nodes.map((node) => decoded(isOfTables ? node.alias : node.text));
    results.push({ labels, edges: (isOfTables ? db.getRelationships() : db.getEdges()).length });
  } catch (error) {
    results.push({ error: error.message });
  }
}
console.log(JSON.stringify(results));
