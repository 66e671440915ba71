import type { Environment } from "@marcbachmann/cel-js";
import type { Json, JsonObject } from "../core/json.js";
import { loadPackage } from "../core/load-package.js";

const ARITHMETIC: Record<string, (a: number, b: number) => number> = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => a / b,
  "%": (a, b) => a % b,
};

/**
 * Creates the CEL environment for profile rules, with `fields` and `self` (the record) as variables, and the functions
 * `sum`, `round` and `slug`.
 */
export function createRuleEnvironment(fields: Iterable<string>): Environment {
  // Loaded on first use: most runs have no rules.
  const cel = loadPackage<typeof import("@marcbachmann/cel-js")>("@marcbachmann/cel-js");
  const environment = new cel.Environment({ homogeneousAggregateLiterals: false });
  // JSON has one number type, so `quantity * 2` must not fail for mixing CEL's int and double.
  for (const [operator, apply] of Object.entries(ARITHMETIC))
    for (const operands of [`double ${operator} int`, `int ${operator} double`])
      environment.registerOperator(`${operands}: double`, (a, b) => apply(Number(a), Number(b)));
  const sumValues = (members: unknown[]) =>
    Number(members.reduce<number>((total, member) => total + Number(member), 0).toFixed(8));
  environment.registerFunction("sum(list): double", sumValues);
  environment.registerFunction("list.sum(): double", sumValues);
  environment.registerFunction("round(dyn, int): double", (value, decimals) =>
    Number(Number(value).toFixed(Number(decimals))),
  );
  environment.registerFunction("slug(string): string", (text: string) =>
    (text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).join("-"),
  );
  for (const field of ["self", ...fields]) {
    // A field whose name is a CEL keyword or built-in, such as `type`, is accessible only as `self.type`.
    if (/^[A-Za-z_]\w*$/.test(field) && !RESERVED_WORDS.has(field) && !environment.hasVariable(field))
      environment.registerVariable(field, "dyn");
  }
  return environment;
}

const RESERVED_WORDS = new Set(
  `as break const continue else for function if import let loop package namespace return var void while true false null
  in __proto__ prototype`.split(/\s+/),
);

/**
 * Compiles `expression` to a function of a record, which throws if evaluation fails, for example on a missing field.
 */
export function compileRule(expression: string, fields: Iterable<string>): (record: JsonObject) => Json {
  const evaluateRule = createRuleEnvironment(fields).parse(expression);
  return (record) => {
    const result = evaluateRule({ ...record, self: record });
    return typeof result === "bigint" ? Number(result) : result;
  };
}
