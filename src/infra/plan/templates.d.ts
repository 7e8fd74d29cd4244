declare module "*.hbs" {
  const render: (values: Record<string, string | boolean | string[]>) => string;
  export default render;
}
