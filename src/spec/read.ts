import { UsageError } from "../core/errors.js";
import { KnownValues } from "../privacy/known-values.js";
import type { Profile } from "../profile/profile.js";
import { type Catalog, isToolListApi, type Operation, type SkippedOperation } from "./catalog.js";
import { applyConstantValue } from "./constant-arguments.js";
import { describeAuthOperation } from "./credentials.js";
import { toPlainText } from "./descriptions.js";
import { createFilter, type FilterCandidate, type Filters } from "./filter.js";
import { type LoadedSpec, loadSpec } from "./load.js";
import { type McpOptions, resolveSources, type SpecSource } from "./mcp/sources.js";
import { claimUniqueName, deriveNameFromId, deriveNameFromPath, toPortableName } from "./names.js";
import { readSignature } from "./operation.js";
import { addErrorSchema, applyOperationOverride, createProfileError, findOperationOverride } from "./overrides.js";
import { applyPathTemplates } from "./path-templates.js";
import { OperationError } from "./raw.js";
import type { RawOperation } from "./raw-api.js";
import { redactCatalog } from "./redact.js";
import type { RefOptions } from "./ref-policy.js";

export interface ReadOptions extends Filters, RefOptions, McpOptions {
  includeDeprecated?: boolean;
  /** Keeps login, logout and token operations. The credentials that a client adds are still not arguments. */
  includeAuth?: boolean;
  /** Its overrides of names and schemas are applied. */
  profile?: Profile;
}

interface OperationEntry extends FilterCandidate {
  name: string;
  spec: LoadedSpec;
  rawOperation: RawOperation;
}

type SkipDetails = Pick<SkippedOperation, "cause" | "reason">;

/** Reads specs, Postman collections and tool lists, from paths, URLs and `options.mcp`, into one catalog. */
export async function readCatalog(specSources: SpecSource[], options: ReadOptions = {}): Promise<Catalog> {
  const { specs: sources } = await resolveSources({ ...options, specs: specSources });
  if (!sources.length) throw new UsageError("Name at least one spec, or an MCP server with --mcp.");
  const specs: LoadedSpec[] = [];
  const usedIds = new Set<string>();
  const known = new KnownValues();
  for (const source of sources) {
    const spec = await loadSpec(source, options, usedIds, known);
    if (!specs.some(({ api }) => api.hash === spec.api.hash)) specs.push(spec);
  }
  const entries = nameOperations(specs, options.profile);
  const getExclusionReason = createFilter(options, entries);

  const catalog: Catalog = { apis: specs.map(({ api }) => api), operations: [], skipped: [], warnings: [] };
  for (const entry of entries) {
    const exclusionReason = getExclusionReason(entry);
    const result: Operation | SkipDetails = exclusionReason
      ? { cause: "filtered", reason: exclusionReason }
      : readOperation(entry, options);
    if (!("cause" in result)) {
      catalog.operations.push(result);
      continue;
    }
    const { method, path, pointer } = entry.rawOperation;
    const api = entry.spec.api.id;
    catalog.skipped.push({ name: entry.name, api, method, path, pointer, ...result });
    if (result.cause === "flawed")
      catalog.warnings.push({ api, pointer, message: `${entry.name} is skipped: ${result.reason}.` });
  }
  catalog.warnings = [...catalog.warnings, ...specs.flatMap((spec) => spec.getWarnings())];
  const duplicate = [...Map.groupBy(catalog.operations, ({ name }) => name)].find(([, group]) => group.length > 1);
  if (duplicate) throw createProfileError(`two operations get the name "${duplicate[0]}".`);
  return redactCatalog(catalog, known);
}

/** Assigns names before filtering, so that a filter does not change any name. */
function nameOperations(specs: LoadedSpec[], profile: Profile | undefined): OperationEntry[] {
  const proposals = specs.flatMap((spec) =>
    spec.rawOperations.map((rawOperation) => ({
      spec,
      rawOperation,
      preferredName:
        deriveNameFromId(rawOperation.operationId) ?? deriveNameFromPath(rawOperation.method, rawOperation.path),
    })),
  );
  const proposalsByName = Map.groupBy(proposals, ({ preferredName }) => preferredName);
  const usedNames = new Set<string>();
  return proposals.map(({ spec, rawOperation, preferredName }) => {
    const { method, path, tags, operationId } = rawOperation;
    const isShared = proposalsByName.get(preferredName)?.some((other) => other.spec !== spec);
    const candidates = [preferredName, ...(isToolListApi(spec.api) ? [] : [deriveNameFromPath(method, path, true)])];
    const name = claimUniqueName(
      usedNames,
      ...candidates.map((candidate) => (isShared ? toPortableName(`${spec.api.id}_${candidate}`) : candidate)),
    );
    const names = [name, operationId, findOperationOverride(profile, { name })?.name].filter(
      (candidate) => candidate !== undefined,
    );
    return { spec, rawOperation, name, names, method, path, tags };
  });
}

function readOperation({ spec, rawOperation, name }: OperationEntry, options: ReadOptions): Operation | SkipDetails {
  const { deprecated, readContract, ...metadata } = rawOperation;
  if (deprecated && !options.includeDeprecated) return { cause: "deprecated", reason: "it is deprecated" };
  try {
    const summary = toPlainText(rawOperation.summary, 160);
    const description = toPlainText(rawOperation.description, 600);
    const operation = applyPathTemplates({
      name,
      api: spec.api.id,
      ...metadata,
      summary,
      description,
      ...readSignature(readContract(), rawOperation.method, spec, [summary, description].join(" ").trim()),
    });
    operation.arguments = operation.arguments.map((argument) => applyConstantValue(argument, spec.api));
    const inputs = operation.arguments.flatMap((argument) => argument.path.slice(-1));
    const authReason = options.includeAuth
      ? undefined
      : describeAuthOperation(rawOperation.method, rawOperation.path, inputs);
    if (authReason) return { cause: "credentials", reason: authReason };
    const override = findOperationOverride(options.profile, operation);
    const { errorResponse } = options.profile ?? {};
    const completed = errorResponse ? addErrorSchema(operation, errorResponse, spec.normalizer) : operation;
    return override ? applyOperationOverride(completed, override, spec.normalizer) : completed;
  } catch (error) {
    if (error instanceof OperationError) return { cause: "flawed", reason: error.message };
    throw error;
  }
}
