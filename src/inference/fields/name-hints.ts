import { memoize } from "../../core/memoize.js";

/** Description pattern → equivalent field name, for fields whose name matches no rule. */
const NAME_HINTS: [RegExp, string][] = [
  [/^(?:the |an? )?(?:[\w']+ ){0,2}e-?mail address\b(?! id)/i, "email address"],
  [/^(?:the |an? )?(?:\w+ ){0,3}(?:ids?|identifiers?)\b|主键|编号|ID$/i, "id"],
  [/^(?:the |an? )?(?:\w+ ){0,3}(?:url|uri|link)\b|链接|网址/i, "url"],
  [/^(?:the |an? )?(?:\w+ ){0,2}e-?mail\b|邮箱/i, "email"],
  [/^(?:the |an? )?(?:\w+ ){0,2}phone number|手机|电话/i, "phone"],
  [/^(?:the |an? )?(?:\w+ ){0,2}(?:time|timestamp|datetime)\b|时间/i, "time"],
  [/^(?:the |an? )?(?:\w+ ){0,2}date\b|日期/i, "date"],
  [/ISO.?4217|币种/i, "currency"],
  [/ISO.?3166|国家/i, "country"],
  [/ISO.?639|语言/i, "language"],
  [/\bCIDR\b/, "cidr"],
  [/\bIP address|IP地址/i, "ip"],
  [/base64|\bencoded\b|\bencrypted\b|\bopaque\b/i, "blob"],
  [/\busername\b|用户名|登录名|账号/i, "username"],
  [/密码/, "password"],
  [/姓名|昵称|负责人|联系人|[建新]者/, "real name"],
  [/头像|图片/, "image"],
  [/图标/, "icon"],
  [/身份证/, "id card"],
  [/^(?:the |an? )?(?:[\w-]+ ){0,2}(?:name|title|label)\b|名称|标题|名$/i, "name"],
  [/^(?:the |an? )?(?:[\w-]+ ){0,2}(?:description|summary|note)\b|描述|备注|说明|简介/i, "description"],
  [/^(?:the |an? )?(?:[\w-]+ ){0,2}(?:text|message|content)\b|内容/i, "text"],
  [/^(?:the |an? )?(?:\w+ ){0,2}path\b|路径/i, "path"],
  [/^(?:the |an? )?(?:\w+ ){0,2}city\b|城市/i, "city"],
  [/地址/, "address"],
  [/^(?:the |an? )?(?:\w+ ){0,2}(?:amount|price|cost)\b|金额|价格/i, "amount"],
  [/^(?:the )?(?:total |max(?:imum)? )?(?:number|count) of|数量|次数/i, "count"],
  [/^(?:the )?(?:\w+ )?status\b|状态/i, "status"],
  [/编码|代码/, "code"],
  [/排序/, "position"],
  [/性别/, "gender"],
  [/版本/, "version"],
];

export const inferNameFromDescription = memoize((description: string): string | undefined => {
  const prefix = description.slice(0, 120);
  return prefix ? NAME_HINTS.find(([pattern]) => pattern.test(prefix))?.[1] : undefined;
});
