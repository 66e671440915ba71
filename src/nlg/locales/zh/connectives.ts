import type { Connectives } from "../language.js";

export const connectives: Connectives = {
  greeting: "[你好，|您好，|嗨，|在吗？|你好！|打扰一下，]",
  thanks: "[谢谢。|谢谢！|多谢。|麻烦了。|辛苦了。]",
  relatedFollowup: "[好的，|好，|嗯，|收到，|明白了，|谢谢，|行，]",
  unrelatedFollowup: "[谢谢。还有一件事，|好的，另外，|再问一件事，|收到。还有，|好，接下来，|对了，]",
  secondRequest: "[另外，|还有，|再有一件事，|顺便，|此外，]",
  nextRequest: "[然后，|接下来，|之后，|这个办完以后，]",
  refusal: [
    "[抱歉|不好意思]，我现有的工具[无法|不支持]{goal}，这件事我[办不了|帮不上忙]。",
    "[抱歉，|]我这里没有能{goal}的工具，所以无法[处理|完成]这个请求。",
    "目前提供给我的工具都不能{goal}，[抱歉|很遗憾]没法帮你完成。",
  ],
  separator: "",
};
