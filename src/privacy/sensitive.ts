/** The one place that decides which field names and values are secret or personal. */
import type { Scalar } from "../core/json.js";
import { memoize, memoizeBounded } from "../core/memoize.js";
import { singularizeWord } from "../core/words.js";
import { EXAMPLE_PASSWORD_PATTERN, isReservedPhone, SECRET_MARKER } from "./reserved-values.js";

export type Sensitivity =
  /** Chosen by a person, so an ordinary word can be one. */
  | "password"
  /** A key or token. */
  | "secret"
  /** A PIN, one-time code or card security code. */
  | "passcode"
  /** A name such as `auth` or `key`, which holds a secret only if the value looks random. */
  | "possible-secret"
  | "phone"
  | "birth-date"
  /** A person's name, username, street or document number. */
  | "identity"
  /** A name such as `owner`, which is personal only if the value looks like a person's name. */
  | "possible-identity"
  /** Health, beliefs and the like. */
  | "confidential"
  /** An address or a note about a person, which is personal only if the value is free text. */
  | "personal-text";

export interface FieldContext {
  name: string;
  /** What holds the field, from `classifyOwner`. */
  owner?: OwnerKind;
  description?: string;
  format?: string;
}

export type OwnerKind = "secret" | "patient" | "person";

/** How a spec states a value. A `constant` is the only member of its enum. */
export type ValueUsage = "example" | "default" | "member" | "constant";

/** Lower-case words with a space between. `wordsOf` would cache every name of a file of millions of rows. */
export const toPhrase = (name: string): string =>
  name
    .replace(/(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})/g, " ")
    .replace(/[^\p{L}\d]+/gu, " ")
    .trim()
    .toLowerCase();

// Field names

const CREDENTIAL = /^(token|authorization|(x-)?(api|access|o?auth)[-_]?(key|token)|client[-_]?secret)$/i;
const CREDENTIAL_HEADER =
  /auth(?!or\b)|api[-_]?key|secret|session|signature|[cx]srf|cookie|jwt|password|subscription-key|(?<!(page|next|continuation|idempotency|client)[-_]?)token/i;

/** Whether a parameter or property of this name proves who is calling. The client adds those, not the model. */
export const isCredential: (name: string) => boolean = memoize((name) => CREDENTIAL.test(name));

export const isCredentialHeader = (name: string): boolean => CREDENTIAL_HEADER.test(name);

const PASSWORD_NOUN =
  "pass ?(?:word|phrase)|passwd|pwd|\\bpsk|(?:^|\\b(?:db|user|admin|root|smtp|mail|ftp|redis|auth|old|new|login|proxy) ?)(?:pass|pw)|密码|口令";
const SECRET_NOUN =
  "secret|token(?!s)|jwt|credential|authorization|\\bbearer|^x .*auth|密钥|秘钥|私钥|令牌|" +
  "(?:api|access|private|secret|signing|licen[cs]e|auth|app|subscription|master|encryption|stream|shared|hmac) ?key";
/** What may follow the noun in a name that still holds the value itself, unlike `secret_name` or `token_type`. */
const VALUE_SUFFIX =
  "s?\\d*(?: (?:value|string|str|text|data|hash|hashed|confirm|confirmation|again|repeat|old|new|current|plain|plaintext|encrypted|raw|base64|pem|prod|production|test|live|dev|staging|primary|secondary|v?\\d+|for .*))*$";
const PERSON_NOUN =
  "user|customer|client|patient|employee|person|member|contact|student|teacher|doctor|driver|guest|passenger|applicant|candidate|shopper|buyer|author|owner|holder|cardholder|recipient|sender|assignee|manager|beneficiary|payer";

const NON_SECRET_TOKEN =
  /(?:\b(?:page|paging|pagination|next|prev|previous|continu\w+|sync|cursor|scroll|idempoten\w+|public|[be]os|pad|stop)(?: (?!api|auth|access|secret)\w{1,8})? ?(?:token|key)s?|(?:分页|翻页|下一页|幂等)的?令牌)$/;

/** The first match decides. */
const NAME_RULES: readonly [RegExp, Sensitivity | undefined][] = [
  [new RegExp(`(?:${PASSWORD_NOUN})${VALUE_SUFFIX}`), "password"],
  [new RegExp(`(?:${SECRET_NOUN})${VALUE_SUFFIX}`), "secret"],
  [
    /(?:\b(?:pin|t?otp|cv[cv]2?|passcode)(?: code)?|\b(?:pass|security|verification|recovery|backup|access|mfa) codes?|security answer|验证码)$/,
    "passcode",
  ],
  [/(?:phone|mobile|fax|^tel)(?: ?(?:number|no))?$|(?:电话|手机)(?:号码?)?$/, "phone"],
  [/\b(?:dob|birth ?(?:date|day)|date of birth|born(?: on| at)?)$|(?:出生日期|生日)$/, "birth-date"],
  [
    /(?:\b(?:(?:first|last|given|family|middle|maiden|real|sur|fore|nick|user|screen|login) ?name|^(?:login|handle)|(?:user|twitter|social) (?:login|handle)|nick|street(?: name| address)? ?\d?|address ?(?:line ?)?\d|ssn|mrn|(?:passport|id card|national id|tax id|drivers? licen[cs]e|licen[cs]e plate)(?: number| no)?|(?:social security|medical record|insurance|licen[cs]e|bank account) (?:number|no))|姓名|昵称|用户名|住址|(?:身份证|护照|证件|社保|病历|车牌)号码?|身份证)$/,
    "identity",
  ],
  [
    /\b(?:diagnos[ie]s|symptom|allerg|medication|prescription|illness|disease|disabilit|(?:medical|clinical|health|criminal) (?:condition|history|note|issue|record|summary)|chief complaint|religio|ethnic|sexual orientation|political (?:view|opinion|affiliation))(?!.*\b(?:id|code|type|date|at|status|count|url|system|unit)s?$)|诊断|病史|病情|症状|过敏|主诉|用药|处方|宗教|民族/,
    "confidential",
  ],
  [/(?:\b(?:(?<!mail )address|addr|(?:full|legal) ?name)|地址)$/, "personal-text"],
  [
    new RegExp(`^(?:display )?name$|\\b(?:${PERSON_NOUN})s?(?: name)?$|ed by$|(?:联系|负责|收件|收货|创建)人$`),
    "possible-identity",
  ],
  // An id names a secret and is none, but for these.
  [/(?<!key|secret|session|app) ids?$/, undefined],
  [
    new RegExp(
      `${PASSWORD_NOUN}|${SECRET_NOUN}|(?:key|tokens|\\b(?:auth|key id|app ?id|session(?: ?id)?|sig|signature|salt|cookie|licen[cs]e|dsn|[as]k)|^code|凭证|签名)s?$`,
    ),
    "possible-secret",
  ],
];

/** What a field holds, by its name alone. */
export const classifyName: (name: string) => Sensitivity | undefined = memoizeBounded((name) => {
  const phrase = toPhrase(name);
  return NON_SECRET_TOKEN.test(phrase) ? undefined : NAME_RULES.find(([pattern]) => pattern.test(phrase))?.[1];
});

/** Whether every value of such a field is a secret, whatever its form. */
export const isSecret = (sensitivity: Sensitivity | undefined): sensitivity is "password" | "secret" =>
  sensitivity === "password" || sensitivity === "secret";

/** Quick, and true of any name or text that names a secret. */
export const SECRET_HINT = /pass|pw|psk|secret|token|jwt|credential|auth|bearer|key|密|口令|钥|令牌/i;

export const isSecretName = (name: string): boolean => SECRET_HINT.test(name) && isSecret(classifyName(name));

const WRAPPER_WORDS =
  /\b(?:create|update|new|request|response|input|output|body|dto|vo|base|compact|full|info|details?|profile|data|record|model|entity)\b/g;
const PERSON_OWNER = new RegExp(`(?:\\b(?:${PERSON_NOUN})|用户|客户|员工|会员|学生|联系人)$`);

/** What an object is, by the name of its schema, property or path. */
export const classifyOwner: (name: string) => OwnerKind | undefined = memoize((name) => {
  const noun = singularizeWord(toPhrase(toPhrase(name).replace(WRAPPER_WORDS, "")));
  if (/\b(?:patient|medical|clinical|diagnosis|prescription)|患者|病人|病历/.test(noun)) return "patient";
  if (isSecretName(noun)) return "secret";
  return PERSON_OWNER.test(noun) ? "person" : undefined;
});

const NOTE_NAME = /(?:\b(?:note|comment|remark|bio|history|reason|condition|summary|description)s?|备注|简介)$/;

function classifyByOwner(phrase: string, owner: OwnerKind): Sensitivity | undefined {
  if (owner === "secret") return /^(?:value|key|data|plaintext|text|content|raw)?$/.test(phrase) ? "secret" : undefined;
  if (phrase === "name") return "identity";
  if (owner === "patient" && /\b(?:condition|treatment|finding|result)s?$/.test(phrase)) return "confidential";
  return NOTE_NAME.test(phrase) ? "personal-text" : undefined;
}

/** A term for a credential in prose. A bare "key" or "token" is one only where it is somebody's. */
export const CREDENTIAL_TERM =
  /passw(?:or)?d|passphrase|secret|credential|authenticat|\bbearer\b|\b(?:api|access|private|signing|licen[cs]e|auth\w*|app|admin|master|subscription|session|refresh|bot|test|demo|sandbox|staging|your|our|this)[-_ ]?(?:key|token)|密码|口令|密钥|秘钥|私钥|访问令牌|鉴权/i;

const OPENING_PHRASE =
  /^[^.,;:(。，；：（]{1,40}?(?=[.,;:(。，；：（]|$| (?:of|for|to|used|that|which|in|on|with|by|from|when|if)\b)/;

function classifyDescription(description: string): Sensitivity | undefined {
  const opening = OPENING_PHRASE.exec(description)?.[0] ?? "";
  const stated = classifyName(opening);
  const isCredentialText = CREDENTIAL_TERM.test(description.slice(0, 120));
  // "A token" is as often a cursor or a piece of text.
  if (stated === "secret" && !CREDENTIAL_TERM.test(opening)) return "possible-secret";
  if (stated && stated !== "possible-secret" && stated !== "possible-identity") return stated;
  return isCredentialText ? "possible-secret" : undefined;
}

const toPhraseCached = memoizeBounded(toPhrase);
const classifyFieldDescription = memoizeBounded(classifyDescription);

/** What a field of a spec holds, by all that the spec says about it. */
export function classifyField({ name, owner, description, format }: FieldContext): Sensitivity | undefined {
  if (format === "password") return "password";
  const named = classifyName(name);
  if ((named && !named.startsWith("possible")) || !(owner || description)) return named;
  const phrase = toPhraseCached(name);
  const owned = owner && classifyByOwner(phrase, owner);
  if (owned) return owned;
  if (NON_SECRET_TOKEN.test(phrase) || /\b(?:[gsu]?ids?|cursor|offset|marker|after|before|type|name)$/.test(phrase))
    return named;
  const described = description ? classifyFieldDescription(description) : undefined;
  return described === "possible-secret" ? (named ?? described) : (described ?? named);
}

const IDENTIFYING_WORD =
  /\b(?:name|e?mail|phone|mobile|tel|fax|address|street|zip|post(?:al|code)|lat(?:itude)?|lng|lon(?:gitude)?|birth\w*|username|login|handle|nick\w*|ssn|passport|licen[cs]e|card|iban|pin|password|secret|token|ip)\b/;

/** Whether even a summary of a field's recorded values, such as their range, could identify someone. */
export function isPersonalField(name: string): boolean {
  const sensitivity = classifyName(name);
  return IDENTIFYING_WORD.test(toPhrase(name)) || (sensitivity !== undefined && !sensitivity.startsWith("possible"));
}

// Values

const PLACEHOLDER = new RegExp(
  `${SECRET_MARKER}|${EXAMPLE_PASSWORD_PATTERN}|x{5}|X{5}|\\*{3}|\\.{3}|^[<{[].*[>}\\]]$|^\\$(?:[{(]|[A-Z_]+$)|^%\\w+%$|your[-_]|YOUR[-_]`,
);
/** Words that describe a value, or stand for the lack of one. */
const KEYWORD =
  /^(?:|none|null|nil|undefined|unknown|n\/a|empty|blank|auto|default|true|false|yes|no|me|self|all|any|anonymous|str|string|text|number|integer|boolean|object|value|bearer|basic|required|optional)$/i;
const FIELD_NAME_AS_VALUE =
  /^(?:[a-z]+[-_]|my|your|the|new|old)*(?:pass(?:word|wd)?|pwd|secret|token|(?:api|access)?key)$|^[A-Z]+(?:_[A-Z]+)+$/i;

export const isPlaceholder = (value: string): boolean => PLACEHOLDER.test(value);

/** Algorithms, standards, versions, dates and quantities, whose digits do not make a value random. */
const TECHNICAL_TERM = new RegExp(
  [
    "(?:sha3?|aes|rsa|[herp]s|secp|nistp|\\bp)[-_]?(?:128|192|224|256|384|512|521|[124]0\\d\\d)(?!\\d)",
    "(?:base|utf|int|float)-?(?:8|16|32|58|64)(?!\\d)",
    "(?:sha|md|oauth|argon|pbkdf|pkcs|tls|ssl|ipv)[-#]?v?\\d(?:\\.\\d)?(?!\\d)",
    "(?:ed|x|curve)25519|x\\.?509|chacha20|poly1305|\\b(?:rfc|iso)-?\\d+",
    "\\bv\\d+(?:\\.\\d+)*(?:(?:alpha|beta)\\d*)?\\b|\\b(?:sm\\d|ec2|s3|k8s|[23]fa)\\b",
    "\\b\\d{4}-\\d\\d-\\d\\d(?:T[\\d:.]+Z?)?|^\\d{1,4}(?:[-~.]\\d{1,4})+$",
    "^\\d{1,4}\\+?(?:[-~]\\d{1,4})?-?(?:char|digit|bit|byte|sec|min|hour|day|week|month)[a-z-]*$",
  ].join("|"),
  "gi",
);
const withoutTechnicalTerms = (value: string): string => value.replace(TECHNICAL_TERM, " ");

const UUID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/i;
const GROUPED_CODE = /\b(?=[\w-]{0,24}\d)[A-Z\d]{4,6}(?:-[A-Z\d]{4,6}){2}\b/;

export const containsUuid = (value: string): boolean => UUID.test(value);

function isRandomRun(run: string): boolean {
  if (!/[a-z]/i.test(run)) return false;
  const digitGroups = run.match(/\d+/g) ?? [];
  if (digitGroups.some(({ length }) => length > 4)) return true;
  // Numbers between pronounceable words, as in `from30To60Days`, make an identifier.
  const isWords =
    /[g-z]/i.test(run) && run.split(/\d+|(?=[A-Z])| /).every((word) => /^$|^(?=.*[aeiouy]).[a-z]+$/i.test(word));
  if (digitGroups.length > 1) return !isWords;
  // In camel case, at most about one character in four starts a word.
  return run.length >= 16 && (run.match(/[a-z][A-Z]|[A-Z]{2}[a-z]/g)?.length ?? 0) > run.length * 0.27;
}

/** Whether a value has a machine-made part: a UUID, a grouped code, or `minLength` random letters and digits. */
export function looksRandom(value: string, minLength = 10): boolean {
  if (value.length < minLength || isPlaceholder(value)) return false;
  if (containsUuid(value) || GROUPED_CODE.test(value)) return true;
  const runs = value.match(/[A-Za-z\d]+/g) ?? [];
  return runs.some((run) => run.length >= minLength && isRandomRun(withoutTechnicalTerms(run)));
}

/** Whether a value is no ordinary word, identifier, address or technical term. */
export function looksLikePassword(value: string): boolean {
  if (value.length < 6 || isPlaceholder(value) || /\s|:\/\/|^[#.]?\/|^[\w.+-]+@[\w-]+\.[a-z.]+$/i.test(value))
    return false;
  return /\d|\w[!@#$%^&*]|[!@#%^&]\w/.test(withoutTechnicalTerms(value)) || looksRandom(value, 16);
}

/** Stricter than `looksLikePassword`, for a word that only stands near a mention of a password. */
export const looksLikeMixedPassword = (value: string): boolean =>
  /[a-z]/i.test(value) &&
  !/^[a-z_]+\d$|^[^a-z]*$|[a-z]\d+[A-Z][a-z]+\d+[A-Z][a-z]+$/.test(value) &&
  looksLikePassword(value);

const DESCRIPTIVE_WORD =
  /(?:ed|ing|[ai]ble|ive|ly|ory|ary|ent|ous)$|^(?:not|set|valid|invalid|wrong|correct|incorrect|weak|strong|short|long|hidden|shown|given|known|same|random|unique|secure|insecure|private|public|too|null|the|this|that|your|see|must|can|will|use)$/i;

/** Whether a plain word that a text states as a password can be one: "swordfish", but not "required". */
export const canBePasswordWord = (word: string): boolean =>
  /^[a-z][\w-]{3,}$/i.test(word) &&
  ![PLACEHOLDER, KEYWORD, DESCRIPTIVE_WORD].some((pattern) => pattern.test(word)) &&
  !(FIELD_NAME_AS_VALUE.test(word) && (/pass|pwd|secret|token|key/i.test(word) || word === word.toUpperCase()));

/** Whether a value in a conversation is a secret, given that its field is. */
export function isSecretValue(value: string, sensitivity: "password" | "secret"): boolean {
  if (value.length < 6 || isPlaceholder(value)) return false;
  if (/^[a-z _-]+$/i.test(value) && !looksRandom(value)) return sensitivity === "password" && canBePasswordWord(value);
  return true;
}

export const isRealPhone = (value: string): boolean =>
  /^[\d+(][\d ().-]{6,20}$/.test(value) && !isReservedPhone(value.replace(/\D/g, ""));

const PERSON_NAME =
  /^(?!(?:My|Your|New|Next|Test|Example|Sample|The) )(?:(?:Dr|Mrs?|Ms)\.? )?\p{Lu}\p{Ll}+,?(?: (?:\p{Lu}\.?|\p{Lu}\p{Ll}+|van|von|de|der))* \p{Lu}[\p{L}'’-]*\p{Ll}$|^[王李张刘陈杨黄赵吴周徐孙马朱胡郭何高林罗郑梁谢宋唐许韩冯邓曹彭曾肖田董袁潘于蒋蔡余杜叶程苏魏吕丁任沈姚卢姜崔钟谭陆汪范欧司]\p{Script=Han}{1,2}$/u;
const STREET_ADDRESS =
  /\b\d+\w? (?:\p{Lu}[\p{L}.]* ){1,3}(?:Street|St|Avenue|Ave|Road|Rd|Lane|Ln|Drive|Dr|Boulevard|Blvd|Way|Court|Ct|Place|Terrace)\b|[路街道巷弄]\d+号/u;

export const looksLikePersonName = (value: string): boolean => PERSON_NAME.test(value);
export const looksLikeStreetAddress = (value: string): boolean => STREET_ADDRESS.test(value);

const isFreeText = (value: string): boolean => /\S\s+\S|\p{Script=Han}/u.test(value);

function isSensitiveMember(value: string, sensitivity: Sensitivity | undefined, isConstant: boolean): boolean {
  if (sensitivity === "password" && isConstant && canBePasswordWord(value)) return true;
  if (sensitivity === "secret" && isConstant && value.length >= 16 && !isPlaceholder(value)) return true;
  if (isSecret(sensitivity)) return looksLikePassword(value);
  if (sensitivity === "passcode") return /^\d{3,}$/.test(value);
  if (sensitivity === "possible-secret") return looksRandom(value, 12);
  return sensitivity === "identity" && (looksLikePersonName(value) || looksLikeStreetAddress(value));
}

/** Whether a value that a spec states for a field must be removed. */
export function isSensitiveValue(scalar: Scalar, sensitivity: Sensitivity | undefined, usage: ValueUsage): boolean {
  const value = String(scalar);
  if (typeof scalar === "boolean" || KEYWORD.test(value)) return false;
  if (typeof scalar === "number") {
    const minDigits =
      sensitivity === "passcode" ? 3 : isSecret(sensitivity) || sensitivity === "identity" ? 6 : Infinity;
    return sensitivity === "phone" ? isRealPhone(value) : value.length >= minDigits;
  }
  if (usage === "member" || usage === "constant") return isSensitiveMember(value, sensitivity, usage === "constant");
  if (looksLikeStreetAddress(value)) return true;
  // An id may be shown as an example, but one that the API assumes is some account's own.
  if (usage === "default" && !containsUuid(value) && !/\s/.test(value) && looksRandom(value, 20)) return true;
  switch (sensitivity) {
    case "password":
    case "passcode":
    case "confidential":
      return true;
    case "secret":
      return usage === "example" || (value.length >= 6 && !isPlaceholder(value));
    case "possible-secret":
      return !value.includes("://") && value.length >= 12 && looksRandom(value);
    case "phone":
      return isRealPhone(value);
    case "birth-date":
      return /\d{4}/.test(value);
    case "identity":
      // The scrubber has replaced an email address, which shows that the field takes one.
      return !value.includes("@example.") && !(usage === "default" && /^(?:admin|root|guest)$/.test(value));
    case "possible-identity":
      return usage === "example" && looksLikePersonName(value);
    case "personal-text":
      return isFreeText(value);
    default:
      return false;
  }
}
