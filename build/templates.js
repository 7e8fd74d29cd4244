import Handlebars from "handlebars";

/** Turns a `.hbs` file into a module, so that the product loads only Handlebars' small runtime. */
export function templateModule(source) {
  const compiled = /** @type {string} */ (Handlebars.precompile(source, { noEscape: true, strict: true }));
  return `import Handlebars from "handlebars/runtime.js";\nexport default Handlebars.template(${compiled});`;
}
