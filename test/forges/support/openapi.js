// GitHub's own description of its REST API, as the judge of what the stand-in is asked and what it answers.
import { readFileSync } from "node:fs";
import { Ajv } from "ajv";

if (!process.env.GITHUB_OPENAPI) throw new Error("Run these tests with `npm run test:forges`.");

// OpenAPI lets `nullable` stand without a type, which JSON Schema has another way to say.
const description = JSON.parse(readFileSync(process.env.GITHUB_OPENAPI, "utf8"), (_key, value) => {
  if (value?.nullable !== true || value.type) return value;
  const { nullable: _, ...rest } = value;
  return { anyOf: [{ type: "null" }, rest] };
});
const options = { strict: false, validateFormats: false, validateSchema: false, inlineRefs: false };
const exact = new Ajv(options).addSchema(description, "github");
const fromText = new Ajv({ ...options, coerceTypes: true });

const follow = (node) => (node?.$ref ? follow(at(node.$ref)) : node);
const at = (pointer) =>
  pointer
    .split("/")
    .slice(1)
    .reduce((node, key) => node[key], description);
const jsonOf = (node) => follow(node)?.content?.["application/json"]?.schema;
const compiled = new Map();

/** Finds the operation that a request is for, and throws unless its path, query and body are as described. */
export function checkRequest(method, url, body) {
  const words = url.pathname.split("/").map(decodeURIComponent);
  const fits = (parts) =>
    parts.length === words.length && parts.every((part, i) => part[0] === "{" || part === words[i]);
  const path = Object.keys(description.paths).find((each) => fits(each.split("/")));
  const operation = description.paths[path]?.[method.toLowerCase()];
  if (!operation) throw new Error(`GitHub has no ${method} ${url.pathname}`);
  const inPath = path.split("/").flatMap((part, i) => (part[0] === "{" ? [[part.slice(1, -1), words[i]]] : []));
  const values = Object.fromEntries([...inPath, ...url.searchParams]);
  const properties = Object.fromEntries(operation.parameters.map(follow).map(({ name, schema }) => [name, schema]));
  if (!fromText.validate({ properties, additionalProperties: false }, values)) {
    throw new Error(`${operation.operationId}: ${JSON.stringify(fromText.errors)}`);
  }
  const schema = jsonOf(operation.requestBody);
  if (schema || body) check(schema, body);
  if (schema?.properties) checkNames(schema, body);
  return { operation, values };
}

/** Completes a reply with whatever else its schema requires, and throws unless the whole is as described. */
export function checkedReply(operation, status, given) {
  // Most operations leave out the refusals that any request may meet.
  const general = [401, 403, 429, 502].includes(status) && { $ref: "#/components/schemas/basic-error" };
  const schema = jsonOf(operation.responses[status]) ?? general;
  if (!schema) throw new Error(`${operation.operationId} never answers ${status}`);
  const reply = complete(schema, given);
  check(schema, reply);
  return reply;
}

function check(schema, value) {
  if (!compiled.has(schema)) {
    compiled.set(schema, exact.compile(JSON.parse(JSON.stringify(schema).replaceAll('"#/', '"github#/'))));
  }
  const validate = compiled.get(schema);
  if (!validate(value)) throw new Error(JSON.stringify(validate.errors));
}

/** The schemas allow any further property, so a misspelt one would pass them. */
function checkNames({ properties }, value) {
  const unknown = Object.keys(value).filter((name) => !(name in properties));
  if (unknown.length > 0) throw new Error(`GitHub's description has no ${unknown.join(", ")}`);
}

function complete(reference, given) {
  // A few required properties are not described.
  const schema = follow(reference) ?? { nullable: true };
  const choice = (schema.allOf ?? schema.oneOf ?? schema.anyOf)?.[0];
  if (choice) return complete(choice, given);
  if (given === null || (given === undefined && schema.nullable)) return null;
  if (schema.type === "array") return (given ?? []).map((each) => complete(schema.items, each));
  if (!schema.properties) return given ?? schema.enum?.[0] ?? BLANK[schema.type];
  checkNames(schema, given ?? {});
  const names = [...(schema.required ?? []), ...Object.keys(given ?? {})];
  return Object.fromEntries(names.map((name) => [name, complete(schema.properties[name], given?.[name])]));
}

const BLANK = { string: "x", integer: 1, number: 1, boolean: false, object: {}, null: null };
