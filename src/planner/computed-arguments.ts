import type { OperationUsage } from "../api-model/usage-model.js";
import { type Json, type JsonObject, setOwnProperty } from "../core/json.js";
import { memoizeWeak } from "../core/memoize.js";
import { compileRule } from "../profile/cel.js";
import type { Parameter } from "./api-index/call-signature.js";
import type { Call } from "./task.js";

const getCompiledExpressions = memoizeWeak((_usage: OperationUsage) => new Map<string, (args: JsonObject) => Json>());

/** Adds the model's `derived` arguments to `call`, of which `parameter` is any parameter. */
export function addComputedArguments(call: Call, { usage, variant }: Parameter): void {
  if (!usage.derived) return;
  for (const [name, expression] of Object.entries(usage.derived)) {
    const computeValue = getCompiledExpressions(usage).getOrInsertComputed(name, () =>
      compileRule(
        expression,
        variant.operation.arguments.map((argument) => argument.name),
      ),
    );
    try {
      setOwnProperty(call.arguments, name, computeValue(call.arguments));
      setOwnProperty(call.sources, name, [{ from: "derived" }]);
    } catch {
      // The call lacks an input of the expression, so it has no such argument.
    }
  }
}
