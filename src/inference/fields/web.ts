// File names, host names and URLs.
import { pluralizeWord, splitWords } from "../../core/words.js";
import { type FieldFacts, getLastWord } from "./field-facts.js";
import { addOptions, type Classification, useTemplate } from "./rules.js";

const IMAGE = /image|photo|avatar|icon|logo|picture|thumb|poster|banner|cover|img|screenshot|emoji/;
const AUDIO = /audio(?!book)|recording|\bvoice|sound|speech|music/;

function inferFileTemplate({ name, owner, description, examples }: FieldFacts): string {
  const exampleExtension = /\.([a-z][a-z0-9]{1,4})$/.exec(String(examples[0]))?.[1];
  const extension = exampleExtension ?? /\b(jsonl|csv|pdf|zip)\b/i.exec(description)?.[1]?.toLowerCase();
  const text = `${name} ${owner}`;
  if (IMAGE.test(text) || /^(?:png|jpe?g|gif)$/.test(extension ?? "")) return `{imageStem}.${extension ?? "{png|jpg}"}`;
  if (AUDIO.test(text) || /\baudio\b/.test(description)) return `{audioStem}.${extension ?? "{mp3|wav}"}`;
  if (/video/.test(text)) return `{imageStem}.${extension ?? "mp4"}`;
  if (extension === "csv" || extension === "jsonl") return `{dataStem}.${extension}`;
  return `{fileStem}.${extension ?? "{pdf|pdf|xlsx|docx}"}`;
}

export function classifyFileName(field: FieldFacts): Classification {
  const file = useTemplate(inferFileTemplate(field), "file");
  // A record's name and its `file_name` are the same file, and a `result_file` is another.
  return /^(?:(?:file|original) ?)?(?:name|file|title)$/.test(field.name)
    ? addOptions(file, { entity: field.entity })
    : file;
}

export const classifyHostName = ({ name }: FieldFacts): Classification =>
  useTemplate(
    `{${/^(?:\w+ )?(?:host|server)$|^host ?name/.test(name) ? "server" : "subdomain"}}.example.{com|org|net}`,
  );

const CALLBACK = /hook|callback|fallback|postback|notif\w* \w|\bping|status url|target/;
const LANDING_PAGE = /redirect|return|success|cancel|continue|login|logout|terms|privacy|support|help|doc/;

const toPathSegment = (phrase: string): string =>
  splitWords(phrase)
    .filter((word) => /^\w+$/.test(word))
    .join("-");

function inferHostAndPath(field: FieldFacts): string {
  const { name, owner, schema, direction, resource } = field;
  // A read-only `url` is the record's self link, whatever the resource.
  const isGeneric = /^(?:ur[li]|link|href|src|address|endpoint)$/.test(name) && !schema.readOnly;
  const text = isGeneric ? `${name} ${getLastWord(owner)}` : name;
  if (CALLBACK.test(text)) return "hooks.example.com/{svc}";
  const imageNoun = IMAGE.exec(text)?.[0];
  if (imageNoun)
    return `cdn.example.com/${pluralizeWord(imageNoun)}/{digits:4}.${/logo|icon|emoji/.test(imageNoun) ? "png" : "jpg"}`;
  if (AUDIO.test(text) || /\b(?:file|download|attachment|media|video|document\b)/.test(text))
    return `cdn.example.com/${inferFileTemplate(field)}`;
  const landingPage = LANDING_PAGE.exec(name)?.[0];
  if (landingPage) return `{shop|app|www}.example.com/${landingPage}`;
  if (/site|home|host|blog|company|base|server|origin|issuer|endpoint/.test(name)) return "{brand}.example.com";
  if (/\bgit|clone|repo(?!rt)/.test(name)) return "git.example.com/{repository}.git";
  if (direction === "request") return "{subdomain}.example.com/{feature}";
  const isInLinksObject = /^(?:(?:external )?(?:link|url)|self)$/.test(owner);
  const host = /html|web|permalink|share|external|public/.test(isInLinksObject ? `${name} ${owner}` : name)
    ? "app"
    : "api";
  const collection = toPathSegment(pluralizeWord((isInLinksObject ? resource?.noun : owner) || "item")) || "items";
  const subpath = toPathSegment(name.replace(/\b(?:ur[li]|link|href|self|html|web|permalink|api|display)\b/g, ""));
  return `${host}.example.com/${collection}/{recordId}${subpath && `/${subpath}`}`;
}

export function classifyUrl(field: FieldFacts): Classification {
  const { name, owner, uriNamespace, examples } = field;
  const isNamespaced = uriNamespace && name === "uri" && !/^https?:/.test(String(examples[0]));
  const template = isNamespaced
    ? `${uriNamespace}${toPathSegment(getLastWord(owner)) || "item"}:{recordId}`
    : `https://${inferHostAndPath(field)}`;
  const url = useTemplate(template, "url");
  return template.includes("{recordId}") ? addOptions(url, { entity: field.entity }) : url;
}
