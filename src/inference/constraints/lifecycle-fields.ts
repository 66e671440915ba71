// Timestamps, flags and error fields that depend on a record's status.
import type { OperationVariant } from "../../api-model/api-model.js";
import type { FieldNode } from "../../api-model/field-tree.js";
import type { Condition, ValueRule } from "../../api-model/record-behavior.js";
import type { StatusPhase } from "../../api-model/state-machine.js";
import type { Json } from "../../core/json.js";
import { DAY_MS } from "../../core/time.js";
import { splitWords } from "../../core/words.js";
import { getStatusPhase, isFinalStatus } from "../lexicon/statuses.js";
import { hasVerbTrait } from "../lexicon/verbs.js";
import { createConstant, findSibling, getFieldModel, isTimeField, toPhrase } from "./context.js";
import type { RuleMatcher } from "./derived-fields.js";
import { findEventDate, isUpcomingFilter } from "./named-filters.js";
import { findStatusField } from "./state-machines.js";

/** An event that a timestamp may record, and a test for the statuses that imply it. */
const EVENTS: [RegExp, (status: Json) => boolean][] = [
  [/^(completed?|completion|closed)$/, (status) => getStatusPhase(status) === "succeeded"],
  [/^(finished|ended)$/, isFinalStatus],
  [/^published$/, (status) => /^(published|live)/i.test(String(status))],
  [/^shipped$/, (status) => /^(shipped|delivered)/i.test(String(status))],
];
const ERROR_FIELD_NAME =
  /\b(errors?|failure|incomplete|refusal|rejection|exception)\b(?! (url|count|rate|handl))|\b(disabled|banned|suspended) until$/;
const NEGATIVE_EVENT =
  /^(deleted?|deletion|removed|archived|disabled|cancell?ed|failed|revoked|suspended|banned|expired|deactivated)$/;
const UNCONDITIONAL_EVENT = /^(created|updated|modified|added|started|opened|queued|scheduled|used|submitted)$/;
const START_EVENT = /^(start|started|answered|sent|published)$/;
const END_EVENT = /^(end|ended|finish|finished|stop|stopped|completed?|completion|delivered|resolved|closed)$/;
/** Fields that have a value only after completion. */
const RESULT_FIELD_NAME = /^(result( files?)?|conclusion|exit code|output file( id)?|(fine tuned|trained) \w+)$/;
const HOUR_MS = 3_600_000;
const NULL = createConstant(null);

const getEventName = (phrase: string): string => phrase.replace(/^(date|time) | (at|on|date|time|timestamp|ts)$/, "");
const createPhaseCondition = (...phases: StatusPhase[]): Condition[] => [{ type: "phase", phases }];
const createFlagRules = (condition: Condition): ValueRule[] => [
  { when: [condition], value: createConstant(true) },
  { value: createConstant(false) },
];

/** Whether the record has a status in another field than `field`. */
const hasOtherStatus = (field: FieldNode): boolean => !(findStatusField(field) ?? field).isWithin(field);

/** `deleted` is false while the record exists, and a flag that is named after a status is true for that status. */
const matchStateFlag: RuleMatcher = (field, phrase) => {
  if (field.schema.type !== "boolean" || field.path.length > 1) return undefined;
  const word = phrase.replace(/^is /, "");
  if (word === "deleted") return createFlagRules({ type: "deleted" });
  const status = findStatusField(field);
  if (!status || status === field) return undefined;
  const value = status.schema.enum?.find((member) => toPhrase(String(member)) === word);
  if (value !== undefined) return createFlagRules({ type: "oneOf", field: status.path, values: [value] });
  return word === "draft" ? [{ when: createPhaseCondition("succeeded"), value: createConstant(false) }] : undefined;
};

/** If a list selects upcoming records by a date that is otherwise in the past, some of those dates are in the future. */
const matchUpcomingDate: RuleMatcher = (field, _, model) => {
  const hasFilter = field.layout.variants.some(({ namedFilter = "" }) => isUpcomingFilter(namedFilter));
  if (!hasFilter || getFieldModel(model, field).timestampRole !== "release") return undefined;
  if (findEventDate(model, field.root) !== field) return undefined;
  return [
    {
      when: [{ type: "sample", oneIn: 3, per: "record" }],
      unless: [{ type: "created" }],
      value: { type: "time", offsetMs: [3 * DAY_MS, 42 * DAY_MS] },
    },
  ];
};

/** A draft has no scheduled time, and the expiry time of an expired record is in the past. */
const matchPlannedTime: RuleMatcher = (field, phrase, model) => {
  if (!isTimeField(model, field) || !hasOtherStatus(field)) return undefined;
  if (/^expir(es|y|ation)\b/.test(phrase))
    return [{ when: createPhaseCondition("expired"), value: { type: "time", offsetMs: [-HOUR_MS, -HOUR_MS] } }];
  const isSchedule = /^(scheduled( for)?|send|publish)$/.test(getEventName(phrase)) && !field.isRequired;
  return isSchedule ? [{ when: createPhaseCondition("draft"), value: NULL }] : undefined;
};

const isInterruption = ({ operation, writes }: OperationVariant): boolean =>
  writes && splitWords(operation.name).some((word) => hasVerbTrait(word, "interruption"));

/** `completed_at` is null until the record is completed, and `deleted_at` is null while it exists. */
const matchEventTime: RuleMatcher = (field, phrase, model) => {
  const event = getEventName(phrase);
  const [knownEvent, impliesEvent = (status: Json) => toPhrase(String(status)).startsWith(event.slice(0, 6))] =
    EVENTS.find(([pattern]) => pattern.test(event)) ?? [];
  const isEvent = knownEvent || /^\w+ed$/.test(event) || NEGATIVE_EVENT.test(event);
  if (!isEvent || UNCONDITIONAL_EVENT.test(event) || !isTimeField(model, field)) return undefined;
  const status = findStatusField(field);
  const flag = findSibling(
    field,
    (name, { schema }) => schema.type === "boolean" && name.replace(/^is /, "") === event,
  );
  const [indicator, values = []] = flag ? [flag, [true]] : [status, status?.schema.enum?.filter(impliesEvent)];
  if (!indicator || !values.length) {
    // Without a status, no task can tell which records are still running and so can be paused.
    const isUnfinished =
      !status && field.path.length === 1 && END_EVENT.test(event) && field.layout.variants.some(isInterruption);
    return isUnfinished || NEGATIVE_EVENT.test(event) ? [{ value: NULL }] : undefined;
  }
  return [
    { unless: [{ type: "oneOf", field: indicator.path, values }], value: NULL },
    { when: [{ type: "created" }], value: { type: "time" } },
    { when: [{ type: "written", fields: [indicator.path, (status ?? indicator).path] }], value: { type: "time" } },
  ];
};

const isErrorField = ({ parent, containsIdentifier, schema, name }: FieldNode): boolean =>
  !!parent &&
  !containsIdentifier &&
  ((schema.nullable && ERROR_FIELD_NAME.test(toPhrase(name))) || isErrorField(parent));

/** `last_error` is null unless the record has failed. */
export const matchErrorField: RuleMatcher = (field) => {
  if (!isErrorField(field)) return undefined;
  const status = findStatusField(field);
  return [{ unless: status && !isErrorField(status) ? createPhaseCondition("failed") : [], value: NULL }];
};

/** A failed record has an error text in `status_message` and a `failed_count` of 1. */
const matchFailureDetails: RuleMatcher = (field, phrase) => {
  const { schema, path } = field;
  if (path.length > 1 || schema.enum || !hasOtherStatus(field)) return undefined;
  const when = createPhaseCondition("failed");
  if (/^failed( count)?$/.test(phrase) && schema.type === "integer") return [{ when, value: createConstant(1) }];
  return /^status (text|message|reason)$/.test(phrase) && schema.type === "string"
    ? [{ when, value: { type: "generated", as: ["error_message"] } }, { value: NULL }]
    : undefined;
};

/** A record that has not started has no start time, and one that has not ended has no end time or result. */
const matchPendingField: RuleMatcher = (field, phrase, model) => {
  const event = getEventName(phrase);
  const isEventTime = (START_EVENT.test(event) || END_EVENT.test(event)) && isTimeField(model, field);
  if (field.path.length > 1 || !(isEventTime || RESULT_FIELD_NAME.test(event)) || !hasOtherStatus(field))
    return undefined;
  const startedPhases: StatusPhase[] = START_EVENT.test(event) ? [] : ["running", "active"];
  const when = createPhaseCondition("draft", "pending", ...startedPhases);
  return [{ when, unless: isEventTime ? [{ type: "future" }] : [], value: NULL }];
};

/** A run's `duration` is the time from its start to its end. */
const matchDuration: RuleMatcher = (field, phrase, model) => {
  if (!/^(duration|elapsed)( (time|seconds|secs|ms|millis))?$/.test(phrase)) return undefined;
  const { semanticType, unit = "seconds" } = getFieldModel(model, field);
  const [from, to] = [/^start(ed)?$/, END_EVENT].map((event) =>
    findSibling(field, (name, sibling) => event.test(getEventName(name)) && isTimeField(model, sibling)),
  );
  if (semanticType !== "number" || !unit.endsWith("seconds") || !from || !to) return undefined;
  if (getFieldModel(model, to).semanticType === "date") return undefined;
  return [{ value: { type: "duration", from: from.path, to: to.path, unitMs: unit === "seconds" ? 1000 : 1 } }];
};

export const LIFECYCLE_FIELD_MATCHERS = [
  matchStateFlag,
  matchUpcomingDate,
  matchPlannedTime,
  matchEventTime,
  matchErrorField,
  matchFailureDetails,
  matchPendingField,
  matchDuration,
];
