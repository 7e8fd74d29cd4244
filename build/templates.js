import { readFileSync } from "node:fs";
import Handlebars from "handlebars";

/** Turns a `.hbs` file into a module, so that the product loads only Handlebars' small runtime. */
export function templateModule(source) {
  const compiled = /** @type {string} */ (Handlebars.precompile(source, { noEscape: true, strict: true }));
  return `import Handlebars from "handlebars/runtime.js";\nexport default Handlebars.template(${compiled});`;
}

/** The esbuild plugin for `.hbs` files. */
export const templates = {
  name: "templates",
  setup: (bundler) =>
    bundler.onLoad({ filter: /\.hbs$/ }, ({ path }) => ({ contents: templateModule(readFileSync(path, "utf8")) })),
};
