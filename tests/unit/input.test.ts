import { expect, test } from "vitest";
import { orderInput } from "../../src/shop/input";
import { sampleOrder } from "../support/guest";

const problems = (input) => orderInput.safeParse(input).error?.issues.map(({ message }) => message);
const withField = (field, value) => sampleOrder({ customer: { ...sampleOrder().customer, [field]: value } });

test.each([
  ["name", "Zoë\tMüller", "Zoë Müller"],
  ["name", "\u200b Zoë \t Müller\t\r\n", "Zoë Müller"],
  ["name", "علی\u200cرضا", "علی\u200cرضا"],
  ["name", "Zoë\u00a0Müller", "Zoë Müller"],
  ["name", "李", "李"],
  ["email", "\u202azoe+shop@example.com\u202c\u200b\t", "zoe+shop@example.com"],
  ["email", "o'neil.z@mail.xn--bcher-kva.example", "o'neil.z@mail.xn--bcher-kva.example"],
  ["email", "用户@例子.广告", "用户@例子.广告"],
  ["address", "\ufeff1 Loop Lane\n\tLondon\u200b", "1 Loop Lane\n\tLondon"],
])("the %s %j is taken as %j", (field, typed, taken) => {
  expect(orderInput.parse(withField(field, typed)).customer[field]).toBe(taken);
});

test.each(["a..b@x.y", ".a@x.y", "a.@x.y", "a@x..y", "a@-x.y", "a@x-.y", "a@x.y.", "a@x", "a\tb@x.y"])(
  "%j is no email address",
  (email) => {
    expect(problems(withField("email", email))).toEqual(["Enter an email address like name@example.com."]);
  },
);

test.each(["", "\u200b\u200b", "\u200d \u200c", "\u200e", "\u3164", "\u2800", "\ufe0f", "\u0301"])(
  "text that shows nothing (%j) counts as missing",
  (blank) => {
    expect(problems(withField("name", blank))).toEqual(["Enter your name."]);
    expect(problems(withField("address", blank))).toEqual(["Enter your address."]);
  },
);

test.each(["Zoë\r\nBcc: x", "Zoë\u2028Müller"])("the name %j is refused for its line break", (name) => {
  expect(problems(withField("name", name))).toEqual([expect.stringContaining("line breaks")]);
});

test.each([
  [undefined, "items, customer, paymentMethod"],
  [[], "items, customer, paymentMethod"],
  [sampleOrder({ customer: "Zoë" }), "name, email, address"],
  [sampleOrder({ items: ["mug"] }), "productId, quantity"],
])("%j, where an object belongs, is told the fields", (input, fields) => {
  expect(problems(input)).toEqual([
    expect.stringContaining(`Send a JSON object with these fields: ${fields}`),
  ]);
});

test.each([
  [" pm_card_visa\t", "pm_card_visa"],
  ["PM_CARD_VISA_CHARGEDECLINED", "pm_card_visa_chargeDeclined"],
])("the card %j is taken as %j", (paymentMethod, taken) => {
  expect(orderInput.parse(sampleOrder({ paymentMethod })).paymentMethod).toBe(taken);
});

test.each([undefined, 4242, "", "visa"])("the card %j is told the choices", (paymentMethod) => {
  expect(problems(sampleOrder({ paymentMethod }))).toEqual([expect.stringContaining("Choose a test card")]);
});
