import { VERB_TRAITS, type Verb, type VerbTrait } from "../../api-model/verb.js";
import { memoize } from "../../core/memoize.js";
import { createWordSet, type Words } from "../names.js";

/** The effect that a verb implies, before schemas are considered. */
export type Intent = "list" | "read" | "create" | "update" | "delete" | "action" | "compute";
export type GenericIntent = "read" | "create" | "update" | "delete";

/** Verbs that determine an operation's effect even as a path segment. */
const VERBS_BY_INTENT: Record<Intent, string> = {
  list: "list search discover query browse filter",
  read: "get read fetch retrieve find show describe lookup view load",
  create: "create add new insert register post send upload submit book place schedule purchase write make",
  update: "update edit modify patch set change put rename replace save upsert move reschedule reassign",
  delete: "delete remove destroy del erase purge drop",
  action: `cancel archive unarchive enable disable activate deactivate approve reject deny decline accept close reopen
    open complete finish start stop pause unpause resume suspend unsuspend restore lock unlock publish unpublish merge
    assign unassign invite kick join leave follow unfollow star unstar pin unpin like unlike favorite unfavorite block
    unblock ban unban mute unmute subscribe unsubscribe attach detach link unlink duplicate copy clone fork import sync
    refresh reset retry requeue enqueue rerun run execute trigger restart reload revoke confirm resolve unresolve
    dismiss mark unmark clear refund capture void pay ship transfer convert generate install uninstall deploy rollback
    push request manage reorder reprioritize share unshare resend rotate expire terminate abort hide unhide grant
    contact notify apply connect disconnect instantiate restrict invalidate end scan redeliver dispatch finalize`,
  compute: `check validate verify test ping compute calculate count preview estimate evaluate export download watch
    expand compare explain render parse translate analyze exists contains`,
};
/** These imply an effect in a name, but cannot begin a request. */
const NON_IMPERATIVES = createWordSet("new del exists contains");

/** Verbs that are recognised in a summary or an operation's name, but imply no effect. */
const OTHER_VERBS =
  createWordSet(`acknowledge adjust allow append associate authenticate authorize back begin bind broadcast
  establish index build buy call charge checkout choose claim classify clean collect commit compact compile configure decrypt deliver
  detect discard display empty encrypt enroll exchange exclude extend extract fill flag flush force forward freeze give
  hold ignore include increment initialize initiate inspect invoke kill launch log login logout look migrate obtain
  override overwrite perform play prepare print process promote provide provision prune pull queue rate react reboot
  receive record recover redeem release remind renew reply report require reserve return reverse revert review roll seek
  select sell shut sign simulate skip snooze sort split stage store stream summarize swap switch synchronize tag toggle
  trace track transcribe turn upgrade use vote wait withdraw`);

/** Synonyms for which a grammar may substitute its own verbs. */
const GENERIC_VERBS: Record<GenericIntent, string> = {
  read: `get list retrieve fetch return read show view find search query look lookup describe display obtain browse load
    provide give select`,
  create: "create add post make insert put",
  update: "update patch modify edit change set replace upsert rename manage write",
  delete: "delete remove destroy erase drop",
};

const VERBS_BY_TRAIT: Record<VerbTrait, string> = {
  addition: "add attach assign append link invite send post upload apply subscribe connect",
  removal: "remove detach unassign unlink kick unsubscribe disconnect",
  movement: "move transfer",
  transmission: "send post",
  production: "create add generate make upload send post submit trigger start import export run set get request write",
  existingObject: `cancel stop abort revoke refund capture delete close end retry resume pause approve reject verify
    validate`,
  assignment: "set change update modify edit patch switch adjust toggle",
  reversal: `cancel refund reverse revert stop abort terminate kill end remove revoke reject decline deny dismiss detach
    kick leave close archive reset purge prune clear flush empty discard void expire invalidate withdraw resume retry
    restore reopen rollback disable deactivate deregister deprovision disconnect disassociate`,
  interruption: "cancel stop abort terminate kill pause suspend",
  decision: "approve reject deny decline accept",
  unfinishedObject: "cancel stop abort pause resume approve reject deny decline confirm complete finish",
  initiation: "start submit send schedule queue request create add make trigger run upload",
  validation: "test ping validate verify check",
};

/** Verbs that in an identifier are usually nouns: `pull_request`, `log_level`. */
const USUAL_NOUNS =
  createWordSet(`index preview filter pull push test post review log link report release tag stream list
  request record call contact book store schedule queue charge refund transfer scan block pin star vote rate flag view
  query trigger stage invite ban claim track show play share purchase export import trace back use build run`);
/** Verbs that as a path segment may be nouns: `/post`, `/check-runs`. */
export const NOUN_LIKE_VERBS = USUAL_NOUNS.union(
  createWordSet(`place change patch check estimate download upload like favorite fork copy lock deploy grant end open new
    count sync capture pay ship load drop set move merge dispatch follow start stop make register watch connect`),
);

/** Verbs for lifecycle transitions. A status field with no enum can take their result state. */
export const LIFECYCLE_VERBS = createWordSet(`cancel approve reject deny decline accept close reopen complete pause
  resume suspend publish merge resolve dismiss confirm refund ship pay start stop revoke terminate expire`);
/** Verbs that set a boolean flag and have an inverse that clears it. */
export const TOGGLE_VERBS = createWordSet("archive enable activate lock star pin like favorite block mute hide follow");
/** Verbs that in a path add or remove a relation between existing items. */
export const ASSOCIATION_VERBS = createWordSet("add assign attach link invite grant request");
export const DISSOCIATION_VERBS = createWordSet("remove unassign detach unlink kick revoke delete");
/** Verbs that do not identify a specific action. */
export const VAGUE_VERBS = createWordSet("manage perform handle use provide allow");

/** Verb → the particles that belong to it. */
const PARTICLES = new Map(
  Object.entries({
    log: "in out",
    sign: "in out up",
    set: "up",
    add: "up",
    look: "up",
    back: "up",
    clean: "up",
    turn: "on off",
    check: "in out",
    roll: "back out",
    shut: "down",
    kick: "off",
    search: "for",
    wait: "for",
  }).map(([verb, particles]) => [verb, createWordSet(particles)]),
);

const INVERSE_VERBS = new Map(
  Object.entries({
    disable: "enable",
    deactivate: "activate",
    reopen: "close",
    open: "close",
    resume: "pause",
    restore: "archive",
    disconnect: "connect",
    detach: "attach",
  }),
);

const RESULT_STATES: Record<string, string> = {
  cancel: "cancelled canceled cancelling canceling",
  activate: "active activated enabled",
  deactivate: "inactive deactivated disabled",
  enable: "enabled active",
  disable: "disabled inactive",
  reopen: "open opened reopened",
  open: "open opened",
  resume: "active running resumed",
  unpause: "active running",
  unsuspend: "active",
  unarchive: "active open",
  restore: "active restored",
  start: "running started inprogress active",
  stop: "stopped cancelled canceled",
  complete: "completed complete done",
  finish: "finished completed done",
  reject: "rejected denied declined",
  deny: "denied rejected",
  decline: "declined rejected",
  unpublish: "unpublished draft",
  pay: "paid",
  send: "sent",
  hide: "hidden",
  follow: "following followed",
  void: "voided void",
};

/** The alternatives of a regular expression, since Chinese text has no word boundaries. */
export const CHINESE_VERBS =
  "初始化|创建|新建|新增|添加|增加|删除|移除|清空|清除|清理|修改|更新|编辑|更改|设置|重置|获取|查询|查看|查找|搜索|读取|导出|导入|上传|下载|" +
  "同步|刷新|拷贝|复制|克隆|发送|生成|预览|回滚|安装|卸载|打包|重启|重载|启动|停止|暂停|恢复|启用|禁用|开启|关闭|提交|审核|审批|取消|确认|发布|撤回|" +
  "绑定|解绑|分配|授权|忽略|注册|登录|退出|校验|验证(?!码)|检查|检测|测试|执行|合并|支付|切换|保存|统计";
/** Pattern of a Chinese summary → the generic verb that it declares. The first match decides. */
export const CHINESE_GENERIC_VERBS: [RegExp, string][] = [
  [/列表|分页/, "list"],
  [/^(获取|查询|查看)/, "get"],
  [/^(批量)?删除/, "delete"],
  [/^(更新|修改|编辑|设置)/, "update"],
  [/^(创建|新增|添加|新建)/, "create"],
];

const indexByVerb = <Key extends string>(table: Record<Key, string>): ReadonlyMap<string, Key> =>
  new Map(
    Object.entries<string>(table).flatMap(([key, verbs]) =>
      [...createWordSet(verbs)].map((verb) => [verb, key as Key]),
    ),
  );
const INTENTS = indexByVerb(VERBS_BY_INTENT);
const GENERIC_INTENTS = indexByVerb(GENERIC_VERBS);
const TRAIT_MEMBERS = VERB_TRAITS.map((trait) => [trait, createWordSet(VERBS_BY_TRAIT[trait])] as const);
const KNOWN_VERBS = OTHER_VERBS.union(INTENTS).difference(NON_IMPERATIVES);
const VERB_PREFIX = /^(un|re|de|dis)-?(?=...)/;

export const getVerbIntent = (verb: string | undefined): Intent | undefined => INTENTS.get(verb ?? "");

/** Returns "read", "create", "update" or "delete" if `verb` is a mere synonym of it. */
export const getGenericIntent = (verb: string): GenericIntent | undefined =>
  GENERIC_INTENTS.get(verb === "look up" ? "look" : verb);

export const isVerb = (word = ""): boolean => KNOWN_VERBS.has(word) || KNOWN_VERBS.has(word.replace(VERB_PREFIX, ""));

export const isParticleOf = (verb: string, word = ""): boolean => PARTICLES.get(verb)?.has(word) ?? false;

/** Whether the first of `words` is unambiguously a verb. */
export const startsWithVerb = ([first = "", ...rest]: Words): boolean =>
  isVerb(first) && (!USUAL_NOUNS.has(first) || (rest.length > 0 && /^(list|export|import|run)$/.test(first)));

export function hasVerbTrait(lemma: string, trait: VerbTrait): boolean {
  const word = lemma.replace(/^(roll|log) (back|out)$/, "$1$2");
  if (trait === "reversal" && (word === "logout" || (word.startsWith("un") && isVerb(word.slice(2))))) return true;
  return TRAIT_MEMBERS.some(([candidate, members]) => candidate === trait && members.has(word));
}

const listVerbTraits = memoize((lemma: string) => VERB_TRAITS.filter((trait) => hasVerbTrait(lemma, trait)));

export const createVerb = (lemma: string): Verb => ({ lemma, traits: listVerbTraits(lemma) });

/** The imperative of "creates" or "create"; undefined for a word that is not a known verb. */
export const toImperative = (word = ""): string | undefined =>
  [word, word.replace(/s$/, ""), word.replace(/es$/, ""), word.replace(/ies$/, "y")].find(isVerb);

/** The imperative of "cancelling" or "marked". */
export function convertParticipleToImperative(word: string): string | undefined {
  const stem = word.replace(/(ing|ed)$/, "");
  return stem === word ? undefined : [stem, `${stem}e`, stem.slice(0, -1)].find(isVerb);
}

/** Returns the verb that `verb` undoes: `archive` for `unarchive`. */
export const getInverseVerb = (verb: string): string | undefined =>
  INVERSE_VERBS.get(verb) ?? (verb.startsWith("un") && INTENTS.has(verb.slice(2)) ? verb.slice(2) : undefined);

/** Returns the names of an item's state after `verb`, the most likely first. */
export function getResultStates(verb: string): string[] {
  if (Object.hasOwn(RESULT_STATES, verb)) return (RESULT_STATES[verb] as string).split(" ");
  if (verb.endsWith("e")) return [`${verb}d`];
  return /^[^aeiou]*[aeiou][^aeiouwxy]$|mit$/.test(verb.replace(/^un/, ""))
    ? [`${verb}${verb.at(-1)}ed`]
    : [`${verb}ed`];
}

/**
 * Returns the index of the verb among the `words` of an identifier, or -1. It is not always the first: `issue_read`,
 * `admin.users.setOwner`. `isCandidate` restricts the verbs that count.
 */
export function findVerbIndex(words: Words, isCandidate: (word: string) => unknown = isVerb): number {
  const isVerbAt = (index: number) => Boolean(isCandidate(words[index] ?? ""));
  const lastIndex = words.length - 1;
  const unambiguousIndex = words.findIndex((_, index) => isVerbAt(index) && startsWithVerb(words.slice(index)));
  const firstIndex = words.findIndex((word) => word !== "bulk" && word !== "batch");
  if (isVerbAt(firstIndex))
    return unambiguousIndex === lastIndex || (words[firstIndex] === "post" && unambiguousIndex > 0)
      ? unambiguousIndex
      : firstIndex;
  const genericIndex = words.findIndex(
    (word, index) => isVerbAt(index) && word !== "post" && (getGenericIntent(word) ?? "read") !== "read",
  );
  return [genericIndex, unambiguousIndex, lastIndex].find((index) => index >= 0 && isVerbAt(index)) ?? -1;
}
