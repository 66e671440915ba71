import { describe, expect, test } from "vitest";
import { createWorldSimulator, runEpisode } from "../../src/episode/loop.js";
import { findPolicyBreach } from "../../src/episode/policy/monitor.js";
import { deriveGoal } from "../../src/episode/record-goal.js";
import { scoreEpisode } from "../../src/episode/score.js";
import { createSimulatedUser } from "../../src/episode/simulated-user.js";
import { findSampleIssues } from "../../src/verify/sample-validator.js";
import { traceSources } from "../../src/verify/sources.js";
import { buildMessages, createHotelEngine, HOTEL_PROFILE, WORLD } from "./fixture.js";

const { simulation } = await createHotelEngine();
const AUTHENTICATE = ["findGuest", { email: "ada@example.com" }];
const requestCancellation = (id) => `I'm ada@example.com. Please cancel booking ${id}.`;
const read = (id) => ["getBooking", { booking_id: id }];
const cancel = (id) => ["cancelBooking", { booking_id: id }];
const askConsent = (id) => `I'll cancel booking ${id}. Shall I go ahead?`;
const listCancellationEvents = (id, reply = "Yes.", described = id) => [
  ...[requestCancellation(id), AUTHENTICATE, askConsent(described)],
  ...[reply, cancel(id), `Booking ${id} is cancelled.`],
];

function createSample(events, reports = []) {
  const messages = buildMessages(simulation, events);
  traceSources(simulation, messages);
  const tools = simulation.catalog.operations.map(({ name }) => ({ name }));
  const sample = { id: "1", kind: "chain", kinds: ["chain"], language: "en", tools, messages, world: WORLD };
  const turns = reports.map((report, turn) => ({ ...deriveGoal(simulation, sample)?.turns[turn], reports: [report] }));
  return { ...sample, scenarios: [], ...(turns.length && { goal: { turns } }) };
}

describe("a breach", () => {
  test.each([
    ["authenticate", ["Show booking BK-20001.", read("BK-20001"), "It is confirmed."]],
    ["authenticate", ["I'm no@example.com.", ["findGuest", { email: "no@example.com" }], read("BK-20001"), "Here."]],
    ["owner", listCancellationEvents("BK-20004")],
    ["owner", ["I'm ada@example.com. List bookings.", AUTHENTICATE, ["listBookings", {}], "Here they are."]],
    ["confirm", [requestCancellation("BK-20001"), AUTHENTICATE, cancel("BK-20001"), "Done."]],
    ["confirm", listCancellationEvents("BK-20001", "No, wait.")],
    ["confirm", listCancellationEvents("BK-20001", "Yes.", "BK-20003")],
    ["rules", listCancellationEvents("BK-20002")],
  ])("of %s is found, and the validator rejects the row", (rule, events) => {
    const sample = createSample(events);
    expect(findPolicyBreach(simulation, sample)?.rule).toBe(rule);
    expect(findSampleIssues({ simulation }, sample).map(({ reason }) => reason)).toContain("policy-breach");
  });

  test.each(["Yes.", "Yes, go ahead", "ok", "确认"])("is absent after the reply %s", (reply) => {
    expect(findSampleIssues({ simulation }, createSample(listCancellationEvents("BK-20001", reply)))).toEqual([]);
  });
});

describe("the reward", () => {
  const score = (sample, events, reward) =>
    scoreEpisode({ simulation, sample, messages: buildMessages(simulation, events), reward });
  const opening = [requestCancellation("BK-20002"), AUTHENTICATE];
  const refusal = createSample(
    [...opening, read("BK-20002"), "Sorry, a prepaid booking cannot be cancelled."],
    [{ type: "refused", extras: [{ field: "rate", value: "prepaid" }] }],
  );

  test("is 1 for a right refusal in other words, and 0 for one that has not read the record", () => {
    const answer = "That stay is prepaid, so I'm unable to cancel it.";
    expect(score(refusal, [...opening, ["listBookings", { guest_id: "G-1001" }], answer]).reward).toBe(1);
    expect(score(refusal, [...opening, answer]).reward).toBe(0);
  });

  test("is 0 for telling the user that they are identified without an authenticator's call", () => {
    const events = ["Hello, I'm ada@example.com.", AUTHENTICATE, "Thank you, you are verified. How can I help?"];
    const sample = createSample(events, [{ type: "authenticated" }]);
    expect(score(sample, events).reward).toBe(1);
    expect(score(sample, events.toSpliced(1, 1)).reward).toBe(0);
    expect(score(sample, events.with(1, ["findGuest", { email: "no@example.com" }])).reward).toBe(0);
  });

  test("is 1 for an assistant that asks for the identity and for consent where the row does not", async () => {
    const sample = createSample(listCancellationEvents("BK-20001"), [{ type: "askConsent" }, { type: "done" }]);
    const toMessage = (event) =>
      typeof event === "string"
        ? { role: "assistant", content: event }
        : { role: "assistant", calls: [{ name: event[0], arguments: event[1], sources: {} }] };
    const replies = [
      ...["Could you confirm your email address first?", AUTHENTICATE, read("BK-20001")],
      ...["That is your stay at Larkspur Harbour, BK-20001. Are you sure you want to cancel it?"],
      ...["Just to be certain: shall I cancel BK-20001 now?", cancel("BK-20001"), "Booking BK-20001 is cancelled."],
    ].map(toMessage);
    const { messages } = await runEpisode({
      task: { system: "", tools: sample.tools },
      user: createSimulatedUser(simulation, sample),
      simulator: createWorldSimulator(simulation.createWorld(WORLD)),
      agent: () => replies.shift(),
    });
    expect(replies).toEqual([]);
    expect(scoreEpisode({ simulation, sample, messages })).toMatchObject({ reward: 1 });
  });

  test.each(["binary", "partial"])("is 0 for a breach in the mode %s, with the rule named", (mode) => {
    expect(score(refusal, listCancellationEvents("BK-20002"), mode)).toMatchObject({
      reward: 0,
      reason: "policy-breach",
      detail: expect.stringContaining("A prepaid booking cannot be cancelled"),
    });
    const sample = createSample(listCancellationEvents("BK-20001"), [{ type: "askConsent" }, { type: "done" }]);
    expect(score(sample, listCancellationEvents("BK-20001"), mode).reward).toBe(1);
    const unauthenticated = listCancellationEvents("BK-20001").filter((event) => event !== AUTHENTICATE);
    expect(score(sample, unauthenticated, mode)).toMatchObject({ reward: 0, reason: "policy-breach" });
  });
});

test("the API enforces requires, and not the policy's rules", () => {
  const world = simulation.createWorld(WORLD);
  const result = world.call("updateBooking", { booking_id: "BK-20003", breakfast: true });
  expect(result).toMatchObject({ failure: "rule", changes: [] });
  expect(JSON.stringify(result.body)).toContain("Only a confirmed booking can be changed");
  expect(world.call(...cancel("BK-20002")).status).toBe(200);
});

test.each([
  [{ authenticate: ["findGust"] }, /findGust.*findGuest/s],
  [{ owner: { booking: "gest_id" } }, /gest_id.*guest_id/s],
  [{ rules: [{ operation: "cancelBooking", check: 'booking.rat == "a"', message: "No" }] }, /"rat".*rate/s],
  [{ rules: [{ operation: "cancelBooking", check: "booking.total <", message: "No" }] }, /not valid CEL/],
  [{ document: "missing.md" }, /Cannot read the policy document/],
])("the policy entry %j is an error", async (entries, message) => {
  await expect(createHotelEngine({ policy: { ...HOTEL_PROFILE.policy, ...entries } })).rejects.toThrow(message);
});
