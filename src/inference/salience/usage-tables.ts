import { AnnotationTable } from "../../api-model/annotation-table.js";
import type { ApiModel } from "../../api-model/api-model.js";
import type { FieldSubject } from "../../api-model/field-model.js";
import type { FieldUsage, FieldUsageTable } from "../../api-model/usage-model.js";
import { getFieldId, getVariantId, listProminentSubjects, resolveDeclaration } from "../fields/subjects.js";
import { type ArgumentModel, inferArgumentUsage } from "./arguments.js";
import { toPhrase } from "./name-salience.js";
import { inferOperationUsage } from "./operations.js";
import { inferRecordFieldUsage, inferValueUsage } from "./record-fields.js";
import { inferResponseFieldUsage } from "./response-fields.js";

type InputModel = Pick<ApiModel, "resources" | "variants" | "fields" | "phrases">;

const roundSalience = (salience: number): number => Number(salience.toPrecision(3));

function inferFieldUsage(model: InputModel & ArgumentModel, subject: FieldSubject): FieldUsage {
  const { variant, argument, path } = subject;
  const { schema, names, description, resource, field } = resolveDeclaration(model, subject);
  const name = (names.at(-1) ?? "").replace(/^\$/, "");
  const fieldModel = model.fields.get({ ...subject, schema: schema.type === "array" ? (schema.items ?? {}) : schema });
  const facts = { name, phrase: toPhrase([name]), schema, model: fieldModel, semanticType: fieldModel.semanticType };
  if (argument) return inferArgumentUsage(model, subject, facts, description, field);
  if (variant) return inferResponseFieldUsage(variant, path, facts);
  return resource ? inferRecordFieldUsage(model, resource, path, facts) : inferValueUsage(facts, 1);
}

/** Creates the parts of the model from which tasks are planned. */
export function createUsageTables(input: InputModel): Pick<ApiModel, "fieldUsage" | "operationUsage"> {
  const fieldUsage: FieldUsageTable = new AnnotationTable({
    getId: (subject) => getFieldId(input, subject),
    listSubjects: (scope = input) => listProminentSubjects(scope),
    inferEntry(subject) {
      const usage = inferFieldUsage(model, subject);
      return {
        ...usage,
        inputSalience: roundSalience(usage.inputSalience),
        outputSalience: roundSalience(usage.outputSalience),
      };
    },
  });
  const model = { ...input, fieldUsage };
  return {
    fieldUsage,
    operationUsage: new AnnotationTable({
      getId: getVariantId,
      listSubjects: ({ variants } = input) => variants,
      inferEntry: (variant) => inferOperationUsage(model, variant),
    }),
  };
}
