import type { Connectives } from "../language.js";

export const connectives: Connectives = {
  greeting: "[Hi.|Hi there.|Hello.|Hey.|Hi!|Hello!|Hey there.|Hey!]",
  thanks: "[Thanks.|Thanks!|Thank you.|Thanks in advance.|Cheers.|Much appreciated.]",
  relatedFollowup: "[Thanks.|OK.|Got it.|Great.|Okay, thanks.|Alright.|Good.]",
  unrelatedFollowup:
    "[Thanks. One more thing.|OK, next one.|Another thing.|Thanks. Something else now.|Thanks!|Got it.]",
  secondRequest: "[Also:|And another thing.|One more thing.|Separately:|Second thing:|And while you're at it:]",
  nextRequest:
    "[After that:|Next:|Then:|And once that's done:|Then one more thing.|When that's done, I have another request.]",
  refusal: [
    "[Sorry, |I'm afraid |Unfortunately, |]I can't {goal} [here|from here], [because|since] none of my tools [does|supports|can do] that.",
    "[Sorry, |I'm sorry, but |]I don't have a tool to {goal}, so I can't do that [here|for you].",
    "None of the tools [available to me|I have here|I have access to] can {goal}, so I can't [help with|do] that.",
    "I'm not able to {goal} here: [there's no tool for it|I have no tool for that].",
  ],
  separator: " ",
};
