import { AnnotationTable } from "../../api-model/annotation-table.js";
import type { ApiModel } from "../../api-model/api-model.js";
import type { FieldModel, FieldSubject, FieldTable, SemanticType } from "../../api-model/field-model.js";
import { isSamePath } from "../../core/json.js";
import { memoize } from "../../core/memoize.js";
import { isSecretName } from "../../privacy/sensitive.js";
import type { Profile } from "../../profile/profile.js";
import type { SkippedOperation } from "../../spec/catalog.js";
import { classifyResourceName } from "../conventions/resource-names.js";
import { inferTimestampRole, isAuditName } from "../lexicon/timestamps.js";
import { listFieldModelPatches } from "../patches/field-patches.js";
import { inferApiTraits } from "./api-traits.js";
import { classifyField } from "./classify-field.js";
import { parseDescribedCodes } from "./description-parser.js";
import { analyzeField, type FieldFacts } from "./field-facts.js";
import type { Classification } from "./rules.js";
import { getFieldId, listFieldSubjects, resolveDeclaration, type StructuralModel } from "./subjects.js";
import { inferMeasureUnit } from "./units.js";

const TIMESTAMP_TYPES = new Set<SemanticType>(["date", "datetime", "unixSeconds", "unixMillis"]);
/** Types whose values users choose even under a name such as `last_name` or `delete_protection`. */
const USER_CHOSEN_TYPES = new Set<SemanticType>(["person", "choice", "flag"]);
const SERVER_MANAGED_NAME = /^(?:date ?)?(?:creat|updat|modifi|delet|last)|\w count$/;

function isSecretField({ schema, rawName, role, resource, field }: FieldFacts, semanticType: SemanticType): boolean {
  const isRelation = !!field && !!resource?.relations.some((relation) => isSamePath(relation.field, field));
  if (role || isRelation || schema.enum || (schema.type ?? "string") !== "string") return false;
  return semanticType === "secret" || schema.format === "password" || isSecretName(rawName);
}

function isServerManagedField({ schema, name, rawName, field = [] }: FieldFacts, semanticType: SemanticType): boolean {
  if (schema.readOnly || schema.serverSet || isAuditName(rawName)) return true;
  const isMaintained = SERVER_MANAGED_NAME.test(name) || (field.length > 1 && field[0] === "status");
  return isMaintained && !USER_CHOSEN_TYPES.has(semanticType);
}

function buildEntry(
  field: FieldFacts,
  { semanticType, generator, evidence = "fallback", isUnlistedChoice }: Classification,
): FieldModel {
  const isMinorUnit = semanticType === "cents" || semanticType === "mills";
  const unit = isMinorUnit ? semanticType : semanticType === "number" ? inferMeasureUnit(field) : undefined;
  const valueLabels = parseDescribedCodes(field.description);
  return {
    semanticType,
    generator,
    evidence: semanticType === "unknown" ? "fallback" : evidence,
    isDistinct: field.role !== undefined,
    ...(isUnlistedChoice && { isUnlistedChoice }),
    ...(unit && { unit }),
    isSecret: isSecretField(field, semanticType),
    isServerManaged: isServerManagedField(field, semanticType),
    ...(TIMESTAMP_TYPES.has(semanticType) && { timestampRole: inferTimestampRole(field.rawName) }),
    ...(valueLabels.length > 0 && { valueLabels }),
  };
}

export function createFieldTable(
  model: StructuralModel & Pick<ApiModel, "businessDomains">,
  profile?: Profile,
  skipped: readonly SkippedOperation[] = [],
): FieldTable {
  const getApiTraits = memoize((api: string) =>
    inferApiTraits(
      model.variants.filter(({ operation }) => operation.api === api),
      model.businessDomains[api] ?? [],
      skipped.flatMap((operation) => (operation.api === api ? operation.path : [])),
    ),
  );
  const analyzeSubject = (subject: FieldSubject) => {
    const declaration = resolveDeclaration(model, subject);
    return analyzeField(declaration, getApiTraits(declaration.api));
  };
  const table: FieldTable = new AnnotationTable({
    getId: (subject) => getFieldId(model, subject),
    listSubjects: (scope = model) => listFieldSubjects(scope),
    inferEntry(subject) {
      const field = analyzeSubject(subject);
      return buildEntry(field, classifyResourceName(field, subject.argument) ?? classifyField(field));
    },
  });
  if (profile?.values || profile?.fields)
    table.addPatcher((subject, entry) => {
      const field = analyzeSubject(subject);
      return listFieldModelPatches(profile, subject, field, entry, (classification) =>
        buildEntry(field, classification),
      );
    });
  return table;
}
