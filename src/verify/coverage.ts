import type { OperationVariant } from "../api-model/api-model.js";
import { getOwnProperty, isScalar } from "../core/json.js";
import { memoize, memoizeWeak } from "../core/memoize.js";
import type { ToolCall, ToolMessage } from "../episode/sample.js";
import { isFailure } from "../episode/turns.js";
import type { Simulation } from "../simulator/world.js";
import type { Operation } from "../spec/catalog.js";

const COVERAGE_CATEGORIES = ["operations", "parameters", "enumValues", "statusCodes", "links"] as const;
export type CoverageCategory = (typeof COVERAGE_CATEGORIES)[number];

export type CoverageCount = { covered: number; of: number };

/** One unit of coverage: the first letter of its category, followed by its name. */
type CoveragePoint = string;
export const createCoveragePoint = (category: CoverageCategory, name: string): CoveragePoint => `${category[0]}${name}`;

interface ArgumentPoints {
  parameter: CoveragePoint;
  values: Map<unknown, CoveragePoint>;
  /** Set if the argument references a record. It is covered when a result, not the user, supplied the value. */
  relation?: CoveragePoint;
}

const getOperationPoints = memoizeWeak(({ name }: Operation) => ({
  operationPoint: createCoveragePoint("operations", name),
  getStatusPoint: memoize((status: number) => createCoveragePoint("statusCodes", `${name} ${status}`)),
}));

/** Ignored arguments, such as a pretty-printing flag, have no coverage points. */
const getPointsByArgument = memoizeWeak(({ operation, roles }: OperationVariant) => {
  const points = new Map<string, ArgumentPoints>();
  for (const { name, schema } of operation.arguments) {
    const role = roles.get(name);
    if (role?.type === "noise") continue;
    const argumentPath = `${operation.name}.${name}`;
    const members = (schema.items ?? schema).enum?.filter(isScalar) ?? [];
    points.set(name, {
      parameter: createCoveragePoint("parameters", argumentPath),
      values: new Map(
        members.map((member) => [member, createCoveragePoint("enumValues", `${argumentPath}=${member}`)]),
      ),
      relation: role && "refers" in role && role.refers ? createCoveragePoint("links", argumentPath) : undefined,
    });
  }
  return points;
});

/** Adds what one call exercises to `points`. A call with which a row ends has no `result`. */
export function addCoveragePoints(
  points: CoveragePoint[],
  simulation: Simulation,
  call: ToolCall,
  result?: ToolMessage,
): void {
  const variant = simulation.resolveVariant(call.name, call.arguments);
  if (!variant) return;
  const { operationPoint, getStatusPoint } = getOperationPoints(variant.operation);
  if (result) points.push(getStatusPoint(result.status));
  if (result && isFailure(result)) return;
  points.push(operationPoint);
  const byArgument = getPointsByArgument(variant);
  for (const name in call.arguments) {
    const value = call.arguments[name];
    const argument = byArgument.get(name);
    if (!argument) continue;
    points.push(argument.parameter);
    for (const member of Array.isArray(value) ? value : [value]) {
      const point = argument.values.get(member);
      if (point) points.push(point);
    }
    if (argument.relation && getOwnProperty(call.sources, name)?.some(({ from }) => from === "result"))
      points.push(argument.relation);
  }
}

/** For each category, counts the points of the supported operations and how many are in `coveredPoints`. */
export function computeCoverage(
  { model }: Simulation,
  coveredPoints: ReadonlySet<CoveragePoint>,
): Record<CoverageCategory, CoverageCount> {
  const allPoints = new Set<CoveragePoint>();
  for (const variant of model.variants) {
    if (variant.fidelity === "unsupported") continue;
    const { success, errors } = variant.operation;
    const { operationPoint, getStatusPoint } = getOperationPoints(variant.operation);
    allPoints.add(operationPoint);
    for (const { status } of [success, ...errors]) if (status) allPoints.add(getStatusPoint(status));
    for (const { parameter, values, relation } of getPointsByArgument(variant).values()) {
      for (const point of [parameter, ...values.values(), ...(relation ? [relation] : [])]) allPoints.add(point);
    }
  }
  const countCoverage = (category: CoverageCategory): CoverageCount => {
    const points = [...allPoints].filter((point) => point[0] === category[0]);
    return { covered: points.filter((point) => coveredPoints.has(point)).length, of: points.length };
  };
  return Object.fromEntries(COVERAGE_CATEGORIES.map((category) => [category, countCoverage(category)])) as Record<
    CoverageCategory,
    CoverageCount
  >;
}
